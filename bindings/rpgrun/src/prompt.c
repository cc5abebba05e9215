/* The prompt: its line editor, commands and loop. lua/prompt.lua evaluates and completes. */
#include "host.h"
#include "platform.h"
#include "rpg/history.h"
#include "rpg/internal/script.h"
#include "rpg/internal/tooling.h"
#include "rpg/save_files.h"
#include "support.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* ---- Reading lines: with libedit, a terminal has editing, history and completion ---- */

/* Gives the ways to go on from `line`, each ended by a newline, after a first line that is the part
 * of them that has been typed; or null. The caller frees it. */
typedef char *completer(void *context, const char *line);

typedef struct line_reader line_reader;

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

static line_reader *open_line_reader(completer *complete, void *context) {
  line_reader *reader = allocate(sizeof *reader);
  reader->complete = complete;
  reader->context = context;
  reader->prompt = "";
  open_editor(reader);
  return reader;
}

/* Without its end; the caller frees it. Null at the end of the input, or on Ctrl-C. */
static char *read_line(line_reader *reader, const char *prompt) {
  fflush(stdout);
  reader->prompt = prompt;
  let_interrupts_end_waits(true);
  char *line = read_best_line(reader);
  let_interrupts_end_waits(false);
  return line;
}

static void close_line_reader(line_reader *reader) {
  close_editor(reader);
  free(reader);
}

/* ---- Calling prompt.lua, as a main script ---- */

#define INSTRUCTIONS_BETWEEN_LOOKS 10000
#define BLANKS " \t"

typedef struct prompt {
  session *playing;
  rpg_history *history;
  bool is_over;
  /* The call of prompt.lua that is in progress. */
  const char *function, *argument;
  lua_State *thread;
  char *answer;
} prompt;

/* The registry's key for what prompt.lua returned. */
static const char functions_key[] = "rpgrun prompt";

/* Once it has fired it does so at every instruction, so that `pcall` cannot go on from it. */
static void stop_if_interrupted(lua_State *lua, lua_Debug *frame) {
  (void)frame;
  if (lua_gethookcount(lua) == 1 || take_interrupt()) {
    lua_sethook(lua, stop_if_interrupted, LUA_MASKCOUNT, 1);
    lua_pushliteral(lua, "interrupted");
    lua_error(lua);
  }
}

static int store_answer(lua_State *lua, int result, lua_KContext context) {
  (void)result, (void)context;
  prompt *self = lua_touserdata(lua, 1);
  if (lua_type(lua, -1) == LUA_TSTRING)
    self->answer = copy_text(lua_tostring(lua, -1));
  return 0;
}

static int start_call(lua_State *lua) {
  prompt *self = lua_touserdata(lua, 1);
  self->thread = lua;
  lua_sethook(lua, stop_if_interrupted, LUA_MASKCOUNT, INSTRUCTIONS_BETWEEN_LOOKS);
  lua_getfield(lua, LUA_REGISTRYINDEX, functions_key);
  lua_getfield(lua, -1, self->function);
  lua_pushstring(lua, self->argument);
  lua_callk(lua, 1, 1, 0, store_answer);
  return store_answer(lua, LUA_OK, 0);
}

/* A command is no Lua, so neither its line nor one of prompt.lua is a place to go to. */
static const char *without_own_place(const char *message, bool is_command) {
  const char *const sources[] = {"rpg/(prompt):", is_command ? "stdin:" : NULL, NULL};
  for (const char *const *source = sources; *source; source++)
    if (strncmp(message, *source, strlen(*source)) == 0 && strstr(message, ": "))
      return strstr(message, ": ") + strlen(": ");
  return message;
}

/* Of a traceback, only the frames in the designer's files say anything new. */
static void show_error(const char *message) {
  const char *traceback = strstr(message, "\nstack traceback:");
  complain("%.*s", (int)(traceback ? (size_t)(traceback - message) : strlen(message)), message);
  for (const char *frame = traceback; frame; frame = strchr(frame + 1, '\n')) {
    int length = (int)strcspn(frame + 1, "\n");
    const char *file = strstr(frame, ".lua:");
    if (file && file < frame + length)
      fprintf(stderr, "%.*s\n", length, frame + 1);
  }
}

/* Gives the string that it returns, or null; the caller frees it. */
static char *call(prompt *self, const char *function, const char *argument) {
  session *playing = self->playing;
  self->function = function;
  self->argument = argument;
  self->answer = NULL;
  rpg_status status = rpg_runtime_start_function(playing->runtime, start_call, self);
  while (status == RPG_OK && rpg_runtime_wants_tick(playing->runtime)) {
    status = tick_session(playing);
    if (is_cut_short(playing)) {
      lua_sethook(self->thread, stop_if_interrupted, LUA_MASKCOUNT, 1);
      status = rpg_runtime_end_wait(playing->runtime);
    }
  }
  playing->is_interrupted = is_terminating();
  rest_pacer(playing->pacing);
  if (status != RPG_OK)
    show_error(without_own_place(rpg_runtime_error_message(playing->runtime),
                                 strcmp(function, "evaluate") != 0));
  return self->answer;
}

/* ---- Commands. Each gives whether it may have changed the world. ---- */

static bool report(const prompt *self, rpg_status status) {
  if (status != RPG_OK)
    complain("%s", rpg_error_message(self->playing->world));
  return status == RPG_OK;
}

static bool tick(prompt *self, const char *count) {
  free(call(self, "tick", count));
  return true;
}

static bool show(prompt *self, const char *entity) {
  free(call(self, "show", entity));
  return false;
}

static bool explain(prompt *self, const char *entity_and_stat) {
  free(call(self, "explain", entity_and_stat));
  return false;
}

static bool undo(prompt *self, const char *nothing) {
  (void)nothing;
  rpg_history_info steps = rpg_history_inspect(self->history);
  if (!steps.can_undo)
    complain("nothing to undo");
  else if (report(self, rpg_history_undo(self->history, NULL)))
    printf("undone: %s\n", rpg_history_inspect(self->history).steps[steps.position].label);
  return false;
}

static bool redo(prompt *self, const char *nothing) {
  (void)nothing;
  if (!rpg_history_inspect(self->history).can_redo)
    complain("nothing to redo");
  else if (report(self, rpg_history_redo(self->history, NULL)))
    printf("redone: %s\n", rpg_history_inspect(self->history).present.label);
  return false;
}

static bool save(prompt *self, const char *path) {
  if (report(self, rpg_save_file(self->playing->world, path, NULL)))
    printf("saved tick %" PRId64 " to %s\n", rpg_now(self->playing->world), path);
  return false;
}

static bool load(prompt *self, const char *path) {
  if (!report(self, rpg_load_file(self->playing->world, path, NULL)))
    return false;
  printf("loaded tick %" PRId64 " from %s\n", rpg_now(self->playing->world), path);
  return true;
}

static bool reload(prompt *self, const char *module) {
  session *playing = self->playing;
  if (*module) {
    if (!report(self, rpg_runtime_reload(playing->runtime, module)))
      return false;
    complain("reloaded %s", module);
    return true;
  }
  file_change change = await_files(playing->watching);
  if (change == NOTHING_CHANGED)
    complain("no file has changed");
  if (change == SCRIPT_CHANGED)
    complain("the script has changed, but only modules can be reloaded; --watch starts over");
  reload_changed(playing->watching);
  return change != NOTHING_CHANGED;
}

static bool quit(prompt *self, const char *nothing) {
  (void)nothing;
  self->is_over = true;
  return false;
}

static bool help(prompt *self, const char *nothing);

static const struct prompt_command {
  const char *name;
  const char *operands; /* in brackets if they may be left out */
  const char *help;
  bool (*run)(prompt *self, const char *operands);
} prompt_commands[] = {
    {":tick", "[N]", "advance N ticks, or one", tick},
    {":show", "[E]", "an entity's values, effects and items; or list the entities", show},
    {":explain", "E STAT", "why the stat is what it is", explain},
    {":undo", "", "go back to before the last line that changed something", undo},
    {":redo", "", "go forward again", redo},
    {":save", "FILE", "write the world to a file", save},
    {":load", "FILE", "read it back", load},
    {":reload", "[MODULE]", "reload that module, or each whose file has changed", reload},
    {":help", "", "show this help", help},
    {":quit", "", "leave, as Ctrl-D does", quit},
    {0},
};

static bool help(prompt *self, const char *nothing) {
  (void)self, (void)nothing;
  puts("Type Lua, or an expression to see its value. An entity's name is a variable: hero.hp\n"
       "Tab completes names. Ctrl-C stops what is running, and keeps the world.\n");
  for (const struct prompt_command *each = prompt_commands; each->name; each++)
    printf("  %-8s %-8s  %s\n", each->name, each->operands, each->help);
  puts("\nE is a name, an id or an expression.");
  return false;
}

static bool run_command(prompt *self, const char *line) {
  size_t length = strcspn(line, BLANKS);
  const char *operands = line + length + strspn(line + length, BLANKS);
  char *name = format_text("%.*s", (int)length, line);
  rpg_speller speller = rpg_speller_start(name);
  const struct prompt_command *found = prompt_commands;
  for (; found->name && strcmp(found->name, name) != 0; found++)
    rpg_speller_offer(&speller, found->name);
  bool has_changed = false;
  if (!found->name && speller.best)
    complain("unknown command '%s' (did you mean '%s'?)", name, speller.best);
  else if (!found->name)
    complain("unknown command '%s' (see :help)", name);
  else if (found->operands[0] != '[' && !*found->operands != !*operands)
    complain("usage: %s %s", name, found->operands);
  else
    has_changed = found->run(self, operands);
  free(name);
  return has_changed;
}

static char *complete(void *context, const char *line) {
  if (line[0] != ':' || line[strcspn(line, BLANKS)])
    return call(context, "complete", line);
  char *choices = format_text("%s\n", line);
  for (const struct prompt_command *each = prompt_commands; each->name; each++)
    if (strncmp(each->name, line, strlen(line)) == 0)
      append_text(&choices, "%s\n", each->name);
  return choices;
}

/* ---- The loop ---- */

static void commit_step(prompt *self, const char *label) {
  report(self, rpg_history_commit(self->history, label));
}

/* False if it is the beginning of a longer chunk. */
static bool carry_out(prompt *self, char *text) {
  for (size_t end = strlen(text); end > 0 && strchr(BLANKS, text[end - 1]); end--)
    text[end - 1] = '\0';
  text += strspn(text, BLANKS);
  bool has_changed = false;
  if (text[0] == ':' && text[1] != ':') {
    has_changed = run_command(self, text);
  } else if (*text) {
    char *outcome = call(self, "evaluate", text);
    bool is_incomplete = outcome && strcmp(outcome, "incomplete") == 0;
    has_changed = !outcome || strcmp(outcome, "changed") == 0;
    free(outcome);
    if (is_incomplete)
      return false;
  }
  if (has_changed)
    commit_step(self, text);
  return true;
}

static void follow_files(prompt *self) {
  file_change change = await_files(self->playing->watching);
  act_on(self->playing, change);
  if (change == MODULES_CHANGED)
    commit_step(self, ":reload");
}

static void read_and_evaluate(prompt *self) {
  line_reader *reader = open_line_reader(complete, self);
  char *pending = NULL;
  while (!self->is_over && !self->playing->must_start_over) {
    take_interrupt();
    if (is_terminating())
      break;
    char *line = read_line(reader, pending ? ">> " : "> ");
    bool is_cancelled = !line && take_interrupt();
    if (!line && is_terminal(stdin))
      fputc('\n', stderr);
    if (!line && !is_cancelled && pending)
      complain("the input ends in the middle of a chunk");
    char *text =
        line ? format_text("%s%s%s", pending ? pending : "", pending ? "\n" : "", line) : NULL;
    self->is_over = !line && !is_cancelled;
    free(line);
    free(pending);
    if (text && self->playing->asked->watches_files)
      follow_files(self);
    pending = text && !self->playing->must_start_over && !carry_out(self, text) ? text : NULL;
    if (!pending)
      free(text);
  }
  free(pending);
  close_line_reader(reader);
}

static int list_methods(lua_State *lua) {
  if (luaL_getmetafield(lua, 1, "__methods") == LUA_TNIL)
    lua_newtable(lua);
  return 1;
}

static int load_functions(lua_State *lua) {
  push_own_script(lua, "prompt");
  lua_pushcfunction(lua, list_methods);
  lua_call(lua, 1, 1);
  lua_setfield(lua, LUA_REGISTRYINDEX, functions_key);
  return 0;
}

rpg_status run_prompt(session *playing) {
  prompt self = {.playing = playing};
  rest_pacer(playing->pacing);
  await_files(playing->watching);
  rpg_status status = rpg_runtime_start_function(playing->runtime, load_functions, NULL);
  if (status == RPG_OK)
    status = rpg_history_create(playing->world, NULL, &self.history);
  if (status != RPG_OK)
    return status;
  if (is_terminal(stdin))
    fputs("rpgrun " RPG_VERSION " (:help for help)\n", stderr);
  read_and_evaluate(&self);
  rpg_history_destroy(self.history);
  return RPG_OK;
}
