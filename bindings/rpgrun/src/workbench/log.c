/* Searching the log of the frame history: for the page's lines, and for when rules last ran. */
#include "support.h"
#include "workbench/workbench.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define MOST_LINES_SHOWN 200
#define MOST_LINES_SEARCHED 100000

/* ---- The filter ---- */

/* The letter under the accent of each character from U+00C0 to U+017F; a dot if it has none. */
static const char BASE_LETTERS[] =
    "aaaaaa.ceeeeiiii.nooooo.ouuuuy..aaaaaa.ceeeeiiii.nooooo.ouuuuy.y"
    "aaaaaaccccccccddddeeeeeeeeeegggggggghh..iiiiiiiiii..jjkk.llllll."
    ".llnnnnnn...oooooo..rrrrrrsssssssstttt..uuuuuuuuuuuuwwyyyzzzzzz.";

/* In lower case, and without accents. The caller frees it. */
static char *folded(const char *text) {
  enum { FIRST_ACCENTED = 0xC0, FIRST_MARK = 0x300, LAST_MARK = 0x36F };
  char *plain = allocate(strlen(text) + 1);
  char *end = plain;
  for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
    const size_t code = (*at & 0xE0) == 0xC0 && at[1] ? (at[0] & 0x1FU) << 6 | (at[1] & 0x3FU) : 0;
    const bool has_accent = code >= FIRST_ACCENTED &&
                            code - FIRST_ACCENTED < sizeof BASE_LETTERS - 1 &&
                            BASE_LETTERS[code - FIRST_ACCENTED] != '.';
    if (has_accent)
      *end++ = BASE_LETTERS[code - FIRST_ACCENTED];
    if (has_accent || (code >= FIRST_MARK && code <= LAST_MARK))
      at++;
    else
      *end++ = (char)(*at < 0x80 ? tolower(*at) : *at);
  }
  return plain;
}

static bool has_word(const char *text, const char *word, size_t length) {
  while (*text && strncmp(text, word, length) != 0)
    text++;
  return *text != '\0';
}

/* `words` are folded. */
static bool has_each_word(const log_line *line, const char *words) {
  if (!*words)
    return true;
  char *text = folded(line->text);
  bool has_each = true;
  while (has_each && *(words += strspn(words, " "))) {
    const size_t length = strcspn(words, " ");
    has_each = has_word(line->topic, words, length) || has_word(text, words, length);
    words += length;
  }
  free(text);
  return has_each;
}

/* ---- The page's lines ---- */

typedef struct log_query {
  int64_t entity; /* below 0: any */
  char *words;
  bool shows_rules;
  size_t most;
} log_query;

static bool passes(const log_line *line, const log_query *query) {
  const bool is_of_rule = strcmp(line->topic, "rule") == 0 || strcmp(line->topic, "hook") == 0 ||
                          strcmp(line->topic, "event") == 0;
  return (query->entity < 0 || line->entity == (uint64_t)query->entity) &&
         (query->shows_rules || !is_of_rule) && has_each_word(line, query->words);
}

static void add_line(json_t *lines, frame_id frame_key, size_t index, const log_line *line) {
  json_array_append_new(
      lines, json_pack("{s:o, s:I, s:s, s:o, s:o}", "key",
                       json_sprintf("%.0f.%.0f", (double)frame_key, (double)index), "tick",
                       (json_int_t)line->tick, "topic", line->topic, "text",
                       text_as_json(line->text), "account", text_as_json(line->account)));
}

static void add_lines(json_t *lines, const frame_history *frames, const log_query *query) {
  size_t searched = 0;
  bool has_told_of_gap = false;
  for (size_t position = frames->position + 1; position-- > 0 && searched < MOST_LINES_SEARCHED;) {
    const log_lines *log = &frame_at(frames, position)->log;
    if (log->left_out > 0 && !has_told_of_gap) {
      /* Or gaps would crowd out the lines that match. */
      has_told_of_gap = query->entity >= 0 || *query->words;
      log_line gap = {.tick = tick_at(frames, position),
                      .topic = "log",
                      .text = format_text("%.0f more lines were not kept", (double)log->left_out)};
      add_line(lines, frames->branch[position], log->count, &gap);
      free(gap.text);
    }
    for (size_t i = log->count; i-- > 0; searched++) {
      if (json_array_size(lines) >= query->most)
        return;
      if (passes(&log->items[i], query))
        add_line(lines, frames->branch[position], i, &log->items[i]);
    }
  }
}

json_t *describe_log(const frame_history *frames, const json_t *query) {
  const int64_t count = whole_member(query, "logLines");
  const bool is_of_one = json_is_true(json_object_get(query, "logsSelected"));
  const log_query asked = {
      is_of_one ? whole_member(query, "selected") : -1, folded(text_member(query, "logFilter")),
      json_is_true(json_object_get(query, "logsRules")),
      count > 0 && count < MOST_LINES_SHOWN ? (size_t)count : MOST_LINES_SHOWN};
  json_t *lines = json_array();
  add_lines(lines, frames, &asked);
  free(asked.words);
  return lines;
}

/* ---- When rules last ran ---- */

/* Each stretch of a run ends with one of these lines of the trace. */
static void note_run(json_t *runs, const log_line *line) {
  static const char *const endings[] = {" ended", " waits", " waits for a condition",
                                        " waits for an event"};
  for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
    if (!has_ending(line->text, endings[i]))
      continue;
    const char *said = line->text + line->name_length;
    char *label = format_text("%.*s", (int)(strlen(said) - strlen(endings[i])), said);
    if (!json_object_get(runs, label))
      json_object_set_new_nocheck(runs, label, json_integer(line->tick));
    free(label);
  }
}

json_t *find_last_runs(const frame_history *frames, uint64_t entity, int64_t *since) {
  json_t *runs = json_object();
  size_t searched = 0;
  *since = tick_at(frames, 0) > 0 ? tick_at(frames, 0) : -1;
  for (size_t position = frames->position + 1; position-- > 0;) {
    const log_lines *log = &frame_at(frames, position)->log;
    searched += log->count;
    if (log->left_out > 0 || searched > MOST_LINES_SEARCHED) {
      *since = tick_at(frames, position);
      break;
    }
    for (size_t i = log->count; i-- > 0;)
      if (log->items[i].entity == entity && strcmp(log->items[i].topic, "rule") == 0)
        note_run(runs, &log->items[i]);
  }
  return runs;
}
