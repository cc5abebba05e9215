/* --trace and --trace-file: filtering and writing lines. */
#include "rpg/snapshots.h"
#include "support.h"
#include "tools/tools.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MICROSECONDS 1e6

struct tracer {
  const request *asked;
  rpg_world *world;
  FILE *file;
  uint64_t resets; /* as of the latest line */
  json_t *tracks;  /* since that reset: the number of each, by its name */
  bool has_matched;
};

/* ---- The filter: words with commas between, of which one must match ---- */

static bool is_word(const char *text, const char *word, size_t length) {
  return strlen(text) == length && strncmp(text, word, length) == 0;
}

static bool has_word(const char *text, const char *word, size_t length) {
  for (; *text; text++)
    if (strncmp(text, word, length) == 0)
      return true;
  return false;
}

static bool matches(const rpg_trace_line *line, const char *word, size_t length) {
  static const char *const topics[] = {"entity", "damage", "heal", "effect",
                                       "hook",   "event",  "rule", "ability"};
  for (size_t i = 0; i < sizeof topics / sizeof *topics; i++)
    if (is_word(topics[i], word, length))
      return is_word(line->topic, word, length);
  return is_word(line->entity_name, word, length) || has_word(line->text, word, length);
}

static bool passes(const char *filter, const rpg_trace_line *line) {
  if (!filter)
    return true;
  for (const char *word = filter; *word;) {
    size_t length = strcspn(word, ",");
    if (length > 0 && matches(line, word, length))
      return true;
    word += length + strspn(word + length, ", ");
  }
  return false;
}

/* ---- Writing ---- */

/* Takes `value`. */
static void write_json(FILE *stream, const char *before, json_t *value, const char *after) {
  fputs(before, stream);
  json_dumpf(value, stream, JSON_COMPACT);
  fputs(after, stream);
  json_decref(value);
}

static void print_line(const tracer *tracing, const rpg_trace_line *line) {
  if (!tracing->asked->wants_json) {
    printf("%6" PRId64 "  %s #%" PRIu64 ": %s\n", line->tick, line->entity_name, line->entity,
           line->text);
    return;
  }
  json_t *object = json_pack("{sI so sI ss so}", "tick", (json_int_t)line->tick, "entity",
                             text_as_json(line->entity_name), "id", (json_int_t)line->entity,
                             "topic", line->topic, "text", text_as_json(line->text));
  if (line->resets > 0)
    json_object_set_new(object, "resets", json_integer((json_int_t)line->resets));
  write_json(stdout, "", object, "\n");
}

/* In the file, the world between two resets is a process, and each entity is a thread of it.
 * Viewers take 0 for the idle one, so both are numbered from 1. */
static json_int_t current_process(const tracer *tracing) { return (json_int_t)tracing->resets + 1; }

/* Frees `name`. */
static void write_name(const tracer *tracing, const char *kind, json_int_t track, char *name) {
  write_json(tracing->file, ",\n",
             json_pack("{ss ss sI sI s{so}}", "name", kind, "ph", "M", "pid",
                       current_process(tracing), "tid", track, "args", "name", text_as_json(name)),
             "");
  free(name);
}

static void mark_reset(tracer *tracing, uint64_t resets) {
  tracing->resets = resets;
  json_object_clear(tracing->tracks);
  if (tracing->has_matched && tracing->asked->wants_trace && !tracing->asked->wants_json)
    printf("------  reset %" PRIu64 "\n", resets);
  if (tracing->file)
    write_name(tracing, "process_name", 0, format_text("rpgrun, after reset %" PRIu64, resets));
}

/* An entity's number alone does not tell it: after a load, another entity can have the same. */
static json_int_t track_of(const tracer *tracing, const rpg_trace_line *line) {
  char *name = format_text("%s #%" PRIu64, line->entity_name, line->entity);
  json_int_t track = json_integer_value(json_object_get(tracing->tracks, name));
  if (track != 0) {
    free(name);
    return track;
  }
  track = (json_int_t)json_object_size(tracing->tracks) + 1;
  json_object_set_new_nocheck(tracing->tracks, name, json_integer(track));
  write_name(tracing, "thread_name", track, name);
  return track;
}

static void write_event(const tracer *tracing, const rpg_trace_line *line) {
  json_int_t track = track_of(tracing, line);
  double rate = rpg_number_to_double(rpg_world_settings(tracing->world).tick_rate);
  write_json(tracing->file, ",\n",
             json_pack("{so ss ss ss sI sI sI s{sI}}", "name", text_as_json(line->text), "cat",
                       line->topic, "ph", "i", "s", "t", "ts",
                       (json_int_t)((double)line->tick * MICROSECONDS / rate), "pid",
                       current_process(tracing), "tid", track, "args", "tick",
                       (json_int_t)line->tick),
             "");
}

static void take_line(void *context, const rpg_trace_line *line) {
  tracer *tracing = context;
  bool is_repeat = tracing->asked->tests_sync && rpg_is_resimulating(tracing->world);
  if (is_repeat || !passes(tracing->asked->trace_filter, line))
    return;
  if (line->resets != tracing->resets)
    mark_reset(tracing, line->resets);
  tracing->has_matched = true;
  if (tracing->asked->wants_trace)
    print_line(tracing, line);
  if (tracing->file)
    write_event(tracing, line);
}

tracer *open_tracer(const request *asked, rpg_world *world) {
  FILE *file = asked->trace_path ? open_output(asked->trace_path) : NULL;
  if (asked->trace_path && !file)
    return NULL;
  if (file)
    fputs("{\"traceEvents\":[\n"
          "{\"name\":\"process_name\",\"ph\":\"M\",\"pid\":1,\"args\":{\"name\":\"rpgrun\"}}",
          file);
  tracer *tracing = allocate(sizeof *tracing);
  *tracing = (tracer){asked, world, file, 0, json_object(), false};
  rpg_set_trace(world, take_line, tracing);
  return tracing;
}

bool close_tracer(tracer *tracing) {
  if (!tracing)
    return true;
  rpg_set_trace(tracing->world, NULL, NULL);
  if (tracing->asked->trace_filter && !tracing->has_matched)
    complain("no line of the trace matched '%s'", tracing->asked->trace_filter);
  if (tracing->file)
    fputs("\n]}\n", tracing->file);
  bool is_written = !tracing->file || close_output(tracing->file, tracing->asked->trace_path);
  json_decref(tracing->tracks);
  free(tracing);
  return is_written;
}
