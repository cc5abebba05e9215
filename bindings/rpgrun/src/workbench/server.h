/* The workbench's HTTP server, on loopback.
 *
 * Its threads serve the page's files and refuse what is not the page's; they hand each command to
 * the one thread that calls answer_commands(). */
#ifndef RPGRUN_WORKBENCH_SERVER_H
#define RPGRUN_WORKBENCH_SERVER_H

#include <jansson.h>

typedef struct server server;

/* The server frees the answer, which may share nothing with what the function keeps. */
typedef json_t *answer_fn(void *context, const json_t *command);

/* Port 0 takes one that is free. Null once it has said what is wrong. It lasts until the program
 * ends, since CivetWeb takes up to two seconds to notice that it should stop. */
server *start_server(unsigned port);
/* With the token. */
const char *server_address(const server *serving);
/* Answers the command that is waiting, if one is. */
void answer_commands(server *serving, answer_fn *answer, void *context);

#endif
