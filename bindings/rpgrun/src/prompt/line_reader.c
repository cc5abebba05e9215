/* Reading lines, plainly or through libedit. */
#include "prompt/line_reader.h"

#include "platform.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

#ifdef RPGRUN_HAS_LIBEDIT
#include <histedit.h>
#include <locale.h>
#endif

struct line_reader {
  completer *complete;
  void *context;
  const char *prompt;
#ifdef RPGRUN_HAS_LIBEDIT
  EditLine *editor; /* null unless on a terminal */
  History *history;
  char *history_path; /* or null */
#endif
};

static char *without_line_end(const char *line) {
  return format_text("%.*s", (int)strcspn(line, "\r\n"), line);
}

static char *read_plain_line(const line_reader *reader) {
  if (is_terminal(stdin))
    fputs(reader->prompt, stderr);
  char *text = copy_text("");
  char part[BUFSIZ];
  while (!strchr(text, '\n') && fgets(part, sizeof part, stdin))
    append_text(&text, "%s", part);
  char *line = *text && !ferror(stdin) ? without_line_end(text) : NULL;
  if (ferror(stdin))
    clearerr(stdin);
  free(text);
  return line;
}

#ifdef RPGRUN_HAS_LIBEDIT

#define HISTORY_LINES 1000
#define LIST_WIDTH 78

static line_reader *reader_of(EditLine *editor) {
  void *reader = NULL;
  el_get(editor, EL_CLIENTDATA, &reader);
  return reader;
}

static const char *prompt_of(EditLine *editor) { return reader_of(editor)->prompt; }

static const char *next_line(const char *text) { return text + strcspn(text, "\n") + 1; }

/* It ends between two characters. */
static size_t shared_length(const char *choices) {
  size_t length = strcspn(choices, "\n");
  for (const char *other = next_line(choices); *other; other = next_line(other))
    while (strncmp(choices, other, length) != 0 || (choices[length] & 0xC0) == 0x80)
      length--;
  return length;
}

static void list_choices(const char *choices) {
  size_t column = LIST_WIDTH;
  for (const char *choice = choices; *choice; choice = next_line(choice)) {
    size_t length = strcspn(choice, "\n");
    bool fits = column + length < LIST_WIDTH;
    printf("%s%.*s", fits ? "  " : "\n", (int)length, choice);
    column = (fits ? column + 2 : 0) + length;
  }
  putchar('\n');
}

static unsigned char complete_word(EditLine *editor, int key) {
  (void)key;
  const line_reader *reader = reader_of(editor);
  const LineInfo *line = el_line(editor);
  char *before = format_text("%.*s", (int)(line->cursor - line->buffer), line->buffer);
  char *answer = reader->complete(reader->context, before);
  free(before);
  unsigned char outcome = CC_REFRESH_BEEP;
  if (answer && *next_line(answer)) {
    const char *choices = next_line(answer);
    size_t typed = strcspn(answer, "\n");
    char *addition = format_text("%.*s", (int)(shared_length(choices) - typed), choices + typed);
    if (*addition)
      el_insertstr(editor, addition);
    else
      list_choices(choices);
    outcome = *addition ? CC_REFRESH : CC_REDISPLAY;
    free(addition);
  }
  free(answer);
  return outcome;
}

static void open_editor(line_reader *reader) {
  if (!is_terminal(stdin) || !is_terminal(stdout))
    return;
  /* Names may be in any script, and libedit drops what the locale cannot hold. */
  if (!setlocale(LC_CTYPE, "") || MB_CUR_MAX == 1)
    setlocale(LC_CTYPE, "C.UTF-8");
  reader->history = history_init();
  reader->editor = reader->history ? el_init("rpgrun", stdin, stdout, stderr) : NULL;
  if (!reader->editor)
    return;
  HistEvent event;
  history(reader->history, &event, H_SETSIZE, HISTORY_LINES);
  history(reader->history, &event, H_SETUNIQUE, 1);
  const char *home = getenv("HOME");
  if (home && *home) {
    reader->history_path = format_text("%s/.rpgrun_history", home);
    history(reader->history, &event, H_LOAD, reader->history_path);
  }
  el_set(reader->editor, EL_CLIENTDATA, reader);
  el_set(reader->editor, EL_EDITOR, "emacs");
  el_set(reader->editor, EL_PROMPT, prompt_of);
  el_set(reader->editor, EL_HIST, history, reader->history);
  el_set(reader->editor, EL_SIGNAL, 1);
  el_set(reader->editor, EL_ADDFN, "complete", "Complete a name", complete_word);
  el_set(reader->editor, EL_BIND, "^I", "complete", NULL);
  el_set(reader->editor, EL_BIND, "^R", "em-inc-search-prev", NULL);
  el_set(reader->editor, EL_BIND, "^W", "ed-delete-prev-word", NULL);
  el_source(reader->editor, NULL);
}

static char *read_best_line(line_reader *reader) {
  if (!reader->editor)
    return read_plain_line(reader);
  int length = 0;
  const char *typed = el_gets(reader->editor, &length);
  char *line = typed && length > 0 ? without_line_end(typed) : NULL;
  HistEvent event;
  if (line && *line)
    history(reader->history, &event, H_ENTER, line);
  return line;
}

static void close_editor(line_reader *reader) {
  HistEvent event;
  if (reader->history_path)
    history(reader->history, &event, H_SAVE, reader->history_path);
  if (reader->editor)
    el_end(reader->editor);
  if (reader->history)
    history_end(reader->history);
  free(reader->history_path);
}

#else

static void open_editor(line_reader *reader) { (void)reader; }
static char *read_best_line(line_reader *reader) { return read_plain_line(reader); }
static void close_editor(line_reader *reader) { (void)reader; }

#endif

line_reader *open_line_reader(completer *complete, void *context) {
  line_reader *reader = allocate(sizeof *reader);
  reader->complete = complete;
  reader->context = context;
  reader->prompt = "";
  open_editor(reader);
  return reader;
}

char *read_line(line_reader *reader, const char *prompt) {
  fflush(stdout);
  reader->prompt = prompt;
  let_interrupts_end_waits(true);
  char *line = read_best_line(reader);
  let_interrupts_end_waits(false);
  return line;
}

void close_line_reader(line_reader *reader) {
  close_editor(reader);
  free(reader);
}
