/* What the list and the map show of the entities that differ between two snapshots. */
#include "support.h"
#include "workbench/workbench.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A bar is some tens of pixels long, so finer changes of it are not sent. */
#define GAUGE_STEPS 200

/* What the page keeps of every entity. The parts that change in most ticks come first. */
enum { MARK_X, MARK_Y, MARK_GAUGE, MARK_TEAM, MARK_ALIVE, MARKS };
static const char *const mark_names[MARKS] = {"x", "y", "gauge", "team", "alive"};

/* Where a crowd moves this is most of an answer, and a JSON node for each number would be most of
 * its cost. */
typedef struct number_text {
  char *text;
  size_t length, capacity;
} number_text;

static void write_number(number_text *numbers, rpg_number number) {
  if (numbers->length + RPG_NUMBER_TEXT_SIZE > numbers->capacity) {
    numbers->capacity = 2 * numbers->capacity + RPG_NUMBER_TEXT_SIZE;
    numbers->text = reallocate(numbers->text, numbers->capacity);
  }
  numbers->length += rpg_number_format(number, numbers->text + numbers->length);
  numbers->text[numbers->length++] = ',';
}

/* The gauge is below 0 if it has none. */
static void read_marks(const rpg_entity_view *entity, rpg_number marks[MARKS]) {
  enum { ALIVE, X, Y, Z, TEAM, FIRST_DECLARED };
  marks[MARK_X] = entity->values[X].value;
  marks[MARK_Y] = entity->values[Y].value;
  marks[MARK_TEAM] = entity->values[TEAM].value;
  marks[MARK_ALIVE] = entity->values[ALIVE].value;
  marks[MARK_GAUGE] = -RPG_ONE;
  for (size_t i = FIRST_DECLARED; i < entity->value_count && marks[MARK_GAUGE] < 0; i++) {
    const rpg_value_view *value = &entity->values[i];
    if (value->max > 0) {
      double share = fmax(0, (double)value->value / (double)value->max);
      marks[MARK_GAUGE] = (rpg_number)ceil(share * GAUGE_STEPS) * (RPG_ONE / GAUGE_STEPS);
    }
  }
}

static json_t *describe_displays(const rpg_entity_view *entity) {
  json_t *displays = json_array();
  for (size_t i = 0; i < entity->display_count; i++) {
    const rpg_display_view *display = &entity->displays[i];
    json_t *values = json_object();
    for (size_t j = 0; j < display->value_count; j++)
      json_object_set_new(values, display->values[j].name,
                          value_as_json(display->values[j].value, display->values[j].is_boolean));
    json_array_append_new(
        displays, json_pack("{s:I, s:o, s:o, s:b, s:o}", "key", (json_int_t)display->key, "kind",
                            text_as_json(display->kind), "text", text_as_json(display->text),
                            "isVisible", display->visible, "values", values));
  }
  return displays;
}

static json_t *summarize(const rpg_entity_view *entity, const rpg_number marks[MARKS]) {
  json_t *summary = json_pack("{s:I, s:o, s:o}", "id", (json_int_t)entity->key.number, "name",
                              text_as_json(entity->name), "tags", texts_as_json(entity->tags));
  for (size_t mark = 0; mark < MARKS; mark++)
    json_object_set_new(summary, mark_names[mark], value_as_json(marks[mark], mark == MARK_ALIVE));
  if (entity->display_count > 0)
    json_object_set_new(summary, "displays", describe_displays(entity));
  return summary;
}

/* Of the entity whose change stands at `place`. Its parts that changed follow it; those that came
 * or went are listed elsewhere, but show in the keys. */
static bool has_other_displays(const rpg_diff *diff, size_t place) {
  const rpg_entity_view *before = diff->items[place].before.entity;
  const rpg_entity_view *after = diff->items[place].after.entity;
  if (!before || before->display_count != after->display_count)
    return true;
  for (size_t i = 0; i < after->display_count; i++)
    if (before->displays[i].key != after->displays[i].key ||
        strcmp(before->displays[i].kind, after->displays[i].kind) != 0)
      return true;
  for (place++; place < diff->count && diff->items[place].part != RPG_DIFF_ENTITY; place++)
    if (diff->items[place].part == RPG_DIFF_DISPLAY)
      return true;
  return false;
}

static bool has_same_tags(const rpg_entity_view *before, const rpg_entity_view *after) {
  bool is_same = before->tags.count == after->tags.count;
  for (size_t i = 0; is_same && i < after->tags.count; i++)
    is_same = strcmp(before->tags.items[i], after->tags.items[i]) == 0;
  return is_same;
}

static void describe_change(const rpg_difference *difference, bool has_new_displays,
                            json_t *updated, number_text *moved) {
  rpg_number before[MARKS] = {0};
  rpg_number after[MARKS] = {0};
  read_marks(difference->after.entity, after);
  if (difference->before.entity)
    read_marks(difference->before.entity, before);
  if (!difference->before.entity || has_new_displays || before[MARK_TEAM] != after[MARK_TEAM] ||
      before[MARK_ALIVE] != after[MARK_ALIVE] ||
      !has_same_tags(difference->before.entity, difference->after.entity)) {
    json_array_append_new(updated, summarize(difference->after.entity, after));
  } else if (memcmp(before, after, sizeof after) != 0) {
    write_number(moved, RPG_INT(difference->entity));
    for (size_t mark = 0; mark <= MARK_GAUGE; mark++)
      write_number(moved, after[mark]);
  }
}

json_t *describe_changes(const rpg_snapshot *drawn, const rpg_snapshot *present) {
  rpg_diff *diff = NULL;
  if (rpg_snapshot_diff(drawn, present, &diff) != RPG_OK)
    return NULL;
  json_t *removed = json_array();
  json_t *updated = json_array();
  number_text moved = {0};
  for (size_t i = 0; i < diff->count; i++) {
    const rpg_difference *difference = &diff->items[i];
    if (difference->part == RPG_DIFF_ENTITY && difference->kind == RPG_DIFF_REMOVED)
      json_array_append_new(removed, json_integer((json_int_t)difference->entity));
    else if (difference->part == RPG_DIFF_ENTITY)
      describe_change(difference, has_other_displays(diff, i), updated, &moved);
  }
  rpg_diff_free(diff);
  json_t *numbers =
      json_stringn_nocheck(moved.text ? moved.text : "", moved.length > 0 ? moved.length - 1 : 0);
  free(moved.text);
  return json_pack("{s:b, s:o, s:o, s:o}", "isWhole", drawn == NULL, "removed", removed, "updated",
                   updated, "moved", numbers);
}
