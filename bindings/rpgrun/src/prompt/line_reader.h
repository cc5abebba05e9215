/* Lines from standard input: with libedit, a terminal has editing, history and completion. */
#ifndef RPGRUN_PROMPT_LINE_READER_H
#define RPGRUN_PROMPT_LINE_READER_H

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
