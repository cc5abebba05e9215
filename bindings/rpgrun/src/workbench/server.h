/* The HTTP server, on loopback.
 *
 * Its threads serve the page's files and refuse what is not the page's; they hand each command to
 * the one thread that calls answer_commands(). */
#ifndef RPGRUN_WORKBENCH_SERVER_H
#define RPGRUN_WORKBENCH_SERVER_H

#include <jansson.h>
#include <stdbool.h>

typedef struct server server;

/* The server frees the answer, which may share nothing with what the function keeps. */
typedef json_t *answer_fn(void *context, const json_t *message);

/* Port 0 takes one that is free. Gives null, or why it failed; the caller frees that. */
char *start_server(unsigned port, server **started);
/* CivetWeb takes up to two seconds to notice. Null is ignored. */
void stop_server(server *serving);
/* With the token. */
const char *server_address(const server *serving);
/* Answers the command that is waiting, if one is. */
void answer_commands(server *serving, answer_fn *answer, void *context);

#endif
