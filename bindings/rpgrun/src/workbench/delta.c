/* Gathering the answer to a poll: the entities that have changed, and the status. */
#include "rpg/internal/script.h"
#include "rpg/world.h"
#include "support.h"
#include "workbench/workbench.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* ---- Entities ---- */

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
  json_t *summary = json_pack("{s:I, s:o}", "id", (json_int_t)entity->key.number, "name",
                              text_as_json(entity->name));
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

static void describe_change(const rpg_difference *difference, bool has_new_displays,
                            json_t *updated, number_text *moved) {
  rpg_number before[MARKS] = {0};
  rpg_number after[MARKS] = {0};
  read_marks(difference->after.entity, after);
  if (difference->before.entity)
    read_marks(difference->before.entity, before);
  if (!difference->before.entity || has_new_displays || before[MARK_TEAM] != after[MARK_TEAM] ||
      before[MARK_ALIVE] != after[MARK_ALIVE]) {
    json_array_append_new(updated, summarize(difference->after.entity, after));
  } else if (memcmp(before, after, sizeof after) != 0) {
    write_number(moved, RPG_INT(difference->entity));
    for (size_t mark = 0; mark <= MARK_GAUGE; mark++)
      write_number(moved, after[mark]);
  }
}

/* What the list and the map show of those that differ. With `drawn` null, all do. Null if memory
 * is out. */
static json_t *describe_changes(const rpg_snapshot *drawn, const rpg_snapshot *present) {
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

static json_t *describe_auras(rpg_world *world) {
  json_t *circles = json_array();
  rpg_aura_list auras = {0};
  rpg_list_auras(world, &auras);
  for (size_t i = 0; i < auras.count; i++) {
    rpg_entity_info carrier = {0};
    rpg_inspect_entity(world, auras.items[i].carrier, &carrier);
    json_array_append_new(circles, json_pack("{s:I, s:o}", "carrier", (json_int_t)carrier.number,
                                             "radius", number_as_json(auras.items[i].radius)));
  }
  return circles;
}

static json_t *list_definitions(rpg_world *world, rpg_definition_kind kind) {
  json_t *list = json_array();
  rpg_name_list names = {0};
  rpg_list_definitions(world, kind, &names);
  for (size_t i = 0; i < names.count; i++)
    json_array_append_new(list, text_as_json(rpg_borrow_text(world, names.items[i])));
  return list;
}

/* The names that edits choose from. */
static json_t *describe_catalogue(rpg_world *world) {
  return json_pack("{s:o, s:o, s:o, s:o}", "buffs", list_definitions(world, RPG_DEFINITION_BUFF),
                   "items", list_definitions(world, RPG_DEFINITION_ITEM), "archetypes",
                   list_definitions(world, RPG_DEFINITION_ARCHETYPE), "abilities",
                   list_definitions(world, RPG_DEFINITION_ABILITY));
}

/* ---- The whole answer ---- */

void forget_sent(sent_snapshots *sent) {
  for (size_t i = 0; i < REMEMBERED_VERSIONS; i++) {
    rpg_snapshot_release(sent->ring[i]);
    sent->ring[i] = NULL;
  }
}

static const rpg_snapshot *find_sent(const sent_snapshots *sent, int64_t version) {
  bool is_stored =
      version > 0 && version <= sent->version && version > sent->version - REMEMBERED_VERSIONS;
  return is_stored ? sent->ring[version % REMEMBERED_VERSIONS] : NULL;
}

static void remember(sent_snapshots *sent, rpg_snapshot *snapshot) {
  if (find_sent(sent, sent->version) != snapshot) {
    rpg_snapshot **place = &sent->ring[++sent->version % REMEMBERED_VERSIONS];
    rpg_snapshot_release(*place);
    *place = rpg_snapshot_retain(snapshot);
  }
}

static json_t *describe_status(const edit_session *editing) {
  return json_pack(
      "{s:I, s:o, s:b, s:b, s:o, s:o, s:o, s:o}", "tick", (json_int_t)rpg_now(editing->world),
      "tickRate", number_as_json(rpg_world_settings(editing->world).tick_rate), "isPlaying",
      editing->is_playing, "canTick", can_tick(editing), "outcome",
      text_as_json(rpg_outcome(editing->world)), "undo", text_as_json(undo_label(editing)), "redo",
      text_as_json(redo_label(editing)), "replayTicks",
      editing->replay_ticks < 0 ? json_null() : json_integer(editing->replay_ticks));
}

static json_t *describe_problems(const edit_session *editing) {
  json_t *problems = json_deep_copy(editing->problems);
  rpg_report_list reports = rpg_reports(editing->world);
  for (size_t i = 0; i < reports.count; i++)
    json_array_append_new(problems, json_pack("{s:b, s:o, s:I}", "isError", true, "message",
                                              text_as_json(reports.items[i].message), "count",
                                              (json_int_t)reports.items[i].count));
  return problems;
}

static void add_sections(json_t *delta, edit_session *editing, const json_t *query) {
  int64_t selected = whole_member(query, "selected");
  bool logs_all = !json_is_true(json_object_get(query, "logsSelected"));
  json_object_set_new(delta, "auras", describe_auras(editing->world));
  json_object_set_new(delta, "catalogue", describe_catalogue(editing->world));
  json_object_set_new(delta, "details",
                      describe_entity(editing->world, editing->present, selected));
  json_object_set_new(delta, "timeline",
                      describe_timeline(&editing->frames, selected, text_member(query, "charted")));
  json_object_set_new(delta, "log",
                      describe_log(&editing->frames, logs_all ? -1 : selected,
                                   text_member(query, "logFilter"),
                                   whole_member(query, "logLines")));
  return_to_present(editing);
}

json_t *gather_delta(edit_session *editing, sent_snapshots *sent, const json_t *poll) {
  const rpg_snapshot *drawn = find_sent(sent, whole_member(poll, "since"));
  bool has_changed = drawn != editing->present;
  json_t *changes = has_changed ? describe_changes(drawn, editing->present) : NULL;
  if (has_changed && !changes)
    return json_pack("{s:s}", "error", "there is not enough memory to show this world");
  remember(sent, editing->present);
  json_t *delta =
      json_pack("{s:I, s:o*, s:o, s:o}", "version", (json_int_t)sent->version, "changes", changes,
                "status", describe_status(editing), "problems", describe_problems(editing));
  if (has_changed || json_is_true(json_object_get(poll, "isNewQuery")))
    add_sections(delta, editing, json_object_get(poll, "query"));
  return delta;
}
