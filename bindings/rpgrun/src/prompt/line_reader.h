/* Lines from standard input: on a terminal with editing, history and completion, if the program was
 * built with libedit. */
#ifndef RPGRUN_LINE_READER_H
#define RPGRUN_LINE_READER_H

#include <stdbool.h>

/* Gives the ways to go on from `line`, each ended by a newline, after a first line that is the part
 * of them that has been typed; or null. The caller frees it. */
typedef char *completer(void *context, const char *line);

typedef struct line_reader line_reader;

line_reader *open_line_reader(completer *complete, void *context);
/* Without its end; the caller frees it. Null at the end of the input, or on Ctrl-C. */
char *read_line(line_reader *reader, const char *prompt);
void close_line_reader(line_reader *reader);

#endif
