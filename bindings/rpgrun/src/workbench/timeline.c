/* The timeline's chart and bars, read from the frame history. */
#include "support.h"
#include "workbench/workbench.h"

#include <string.h>

#define MOST_SAMPLES 512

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
    if (frame_at(frames, i)->origin != FROM_TICK)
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
