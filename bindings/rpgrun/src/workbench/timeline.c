/* The timeline's chart and bars, and the log, read from the frame history. */
#include "support.h"
#include "workbench/workbench.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define MOST_SAMPLES 512
#define MOST_LINES_SHOWN 200
#define MOST_LINES_SEARCHED 100000

/* ---- The chart and the bars ---- */

static json_t *sample_value(const rpg_entity_view *entity, const char *name) {
  for (size_t i = 0; entity && i < entity->value_count; i++)
    if (strcmp(entity->values[i].name, name) == 0)
      return number_as_json(entity->values[i].value);
  return json_null();
}

/* A frame never changes, and each poll wants most of those that the one before did. */
static const json_t *sample_of(frame *sampled, int64_t entity, const char *name) {
  if (whole_member(sampled->sample, "entity") == entity &&
      strcmp(text_member(sampled->sample, "name"), name) == 0)
    return sampled->sample;
  rpg_entity_view *view = NULL;
  rpg_snapshot_view(sampled->snapshot, (uint64_t)entity, &view);
  json_t *buffs = json_array();
  for (size_t i = 0; view && i < view->effect_count; i++)
    if (view->effects[i].kind == RPG_EFFECT_BUFF)
      json_array_append_new(buffs, text_as_json(view->effects[i].name));
  json_decref(sampled->sample);
  sampled->sample = json_pack("{s:I, s:s, s:o, s:o}", "entity", (json_int_t)entity, "name", name,
                              "value", sample_value(view, name), "buffs", buffs);
  rpg_entity_view_free(view);
  return sampled->sample;
}

/* `bars` has a list of [from, to] for each buff. One that reaches `from` is made longer. */
static void extend_bars(json_t *bars, const json_t *buffs, int64_t from, int64_t to) {
  for (size_t i = 0; i < json_array_size(buffs); i++) {
    const char *name = json_string_value(json_array_get(buffs, i));
    if (!json_object_get(bars, name))
      json_object_set_new(bars, name, json_array());
    json_t *spans = json_object_get(bars, name);
    json_t *last = json_array_get(spans, json_array_size(spans) - 1);
    if (last && json_integer_value(json_array_get(last, 1)) >= from)
      json_array_set_new(last, 1, json_integer(to));
    else
      json_array_append_new(spans, json_pack("[I, I]", (json_int_t)from, (json_int_t)to));
  }
}

json_t *describe_timeline(const frame_history *frames, int64_t entity, const char *value) {
  json_t *edits = json_array();
  for (size_t i = 0; i < frames->length; i++)
    if (frame_at(frames, i)->is_edit)
      json_array_append_new(edits, json_integer(tick_at(frames, i)));

  /* A power of two of the frames' ids, so that the samples stay as the branch grows or is cut. */
  size_t stride = 1;
  while (frames->length / stride > MOST_SAMPLES)
    stride *= 2;
  json_t *samples = json_array();
  json_t *bars = json_object();
  size_t last = frames->length - 1;
  for (size_t i = 0, next = 0; entity >= 0 && i <= last; i = i == last ? i + 1 : next) {
    for (next = i < last ? i + 1 : last; next < last && frames->branch[next] % stride != 0;)
      next++;
    const json_t *sample = sample_of(frame_at(frames, i), entity, value);
    json_array_append_new(samples, json_pack("[I, o]", (json_int_t)tick_at(frames, i),
                                             json_copy(json_object_get(sample, "value"))));
    extend_bars(bars, json_object_get(sample, "buffs"), tick_at(frames, i), tick_at(frames, next));
  }
  return json_pack("{s:I, s:I, s:o, s:o, s:o}", "first", (json_int_t)tick_at(frames, 0), "last",
                   (json_int_t)tick_at(frames, last), "edits", edits, "samples", samples, "bars",
                   bars);
}

/* ---- The log ---- */

static bool has_word(const char *text, const char *word, size_t length) {
  for (; *text; text++) {
    size_t same = 0;
    while (same < length &&
           tolower((unsigned char)text[same]) == tolower((unsigned char)word[same]))
      same++;
    if (same == length)
      return true;
  }
  return false;
}

static bool passes(const log_line *line, const char *filter) {
  while (*(filter += strspn(filter, " "))) {
    size_t length = strcspn(filter, " ");
    if (!has_word(line->topic, filter, length) && !has_word(line->text, filter, length))
      return false;
    filter += length;
  }
  return true;
}

static void add_line(json_t *lines, frame_id frame_key, size_t index, const log_line *line) {
  json_array_append_new(lines,
                        json_pack("{s:o, s:I, s:s, s:o}", "key",
                                  json_sprintf("%.0f.%.0f", (double)frame_key, (double)index),
                                  "tick", (json_int_t)line->tick, "topic", line->topic, "text",
                                  text_as_json(line->text)));
}

json_t *describe_log(const frame_history *frames, int64_t entity, const char *filter,
                     int64_t count) {
  size_t most = count > 0 && count < MOST_LINES_SHOWN ? (size_t)count : MOST_LINES_SHOWN;
  json_t *lines = json_array();
  size_t searched = 0;
  bool has_told_of_gap = false;
  for (size_t position = frames->position + 1; position-- > 0 && searched < MOST_LINES_SEARCHED;) {
    const log_lines *log = &frame_at(frames, position)->log;
    if (log->left_out > 0 && !has_told_of_gap) {
      has_told_of_gap = entity >= 0 || *filter; /* or gaps would crowd out the lines that match */
      log_line gap = {tick_at(frames, position), 0, "log",
                      format_text("%.0f more lines were not kept", (double)log->left_out)};
      add_line(lines, frames->branch[position], log->count, &gap);
      free(gap.text);
    }
    for (size_t i = log->count; i-- > 0; searched++) {
      const log_line *line = &log->items[i];
      if (json_array_size(lines) >= most)
        return lines;
      if ((entity < 0 || line->entity == (uint64_t)entity) && passes(line, filter))
        add_line(lines, frames->branch[position], i, line);
    }
  }
  return lines;
}
