#include "messages.h"
#include "workbench/json_values.h"
#include "workbench/sections.h"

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

/* `bars` has a list of [from, to] for each buff. One that reaches `from` is made longer. */
static void extend_bars(json_t *bars, const rpg_entity_view *entity, int64_t from, int64_t to) {
  for (size_t i = 0; entity && i < entity->effect_count; i++) {
    const rpg_effect_view *effect = &entity->effects[i];
    if (effect->kind != RPG_EFFECT_BUFF)
      continue;
    if (!json_object_get(bars, effect->name))
      json_object_set_new(bars, effect->name, json_array());
    json_t *spans = json_object_get(bars, effect->name);
    json_t *last = json_array_get(spans, json_array_size(spans) - 1);
    if (last && json_integer_value(json_array_get(last, 1)) >= from)
      json_array_set_new(last, 1, json_integer(to));
    else
      json_array_append_new(spans, json_pack("[I, I]", (json_int_t)from, (json_int_t)to));
  }
}

json_t *describe_timeline(const reel *kept, int64_t entity, const char *value) {
  json_t *edits = json_array();
  for (size_t i = 0; i < kept->length; i++)
    if (frame_at(kept, i)->is_edit)
      json_array_append_new(edits, json_integer(tick_at(kept, i)));

  /* A power of two, so that the samples stay where they are while the line grows. */
  size_t stride = 1;
  while (kept->length / stride > MOST_SAMPLES)
    stride *= 2;
  json_t *samples = json_array();
  json_t *bars = json_object();
  size_t last = kept->length - 1;
  for (size_t i = 0, next = 0; entity >= 0 && i <= last; i = i == last ? i + 1 : next) {
    next = i + stride < last ? i + stride : last;
    rpg_entity_view *view = NULL;
    rpg_snapshot_view(frame_at(kept, i)->snapshot, (uint64_t)entity, &view);
    json_array_append_new(
        samples, json_pack("[I, o]", (json_int_t)tick_at(kept, i), sample_value(view, value)));
    extend_bars(bars, view, tick_at(kept, i), tick_at(kept, next));
    rpg_entity_view_free(view);
  }
  return json_pack("{s:I, s:I, s:o, s:o, s:o}", "first", (json_int_t)tick_at(kept, 0), "last",
                   (json_int_t)tick_at(kept, last), "edits", edits, "samples", samples, "bars",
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

json_t *describe_log(const reel *kept, int64_t entity, const char *filter) {
  json_t *lines = json_array();
  size_t searched = 0;
  for (size_t position = kept->position + 1; position-- > 0 && searched < MOST_LINES_SEARCHED;) {
    const log_lines *log = &frame_at(kept, position)->log;
    if (log->left_out > 0) {
      log_line gap = {tick_at(kept, position), 0, "log",
                      format_text("%.0f more lines were not kept", (double)log->left_out)};
      add_line(lines, kept->line[position], log->count, &gap);
      free(gap.text);
    }
    for (size_t i = log->count; i-- > 0; searched++) {
      const log_line *line = &log->items[i];
      if (json_array_size(lines) >= MOST_LINES_SHOWN)
        return lines;
      if ((entity < 0 || line->entity == (uint64_t)entity) && passes(line, filter))
        add_line(lines, kept->line[position], i, line);
    }
  }
  return lines;
}
