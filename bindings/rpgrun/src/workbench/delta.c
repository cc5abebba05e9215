/* Gathering the answer to a poll: the status, and what has changed since the page last drew. */
#include "support.h"
#include "workbench/workbench.h"

/* ---- The world's sections ---- */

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

static json_t *describe_permissions(const rpg_workbench *bench) {
  const unsigned shown = shown_permissions(bench);
  const unsigned to_load = MAY_EDIT | MAY_SCRUB;
  return json_pack("{s:b, s:b, s:b, s:b, s:b, s:b}", "pause", shown & MAY_PAUSE, "edit",
                   shown & MAY_EDIT, "scrub", shown & MAY_SCRUB, "useFiles", shown & MAY_USE_FILES,
                   "runAgain", shown & MAY_RUN_AGAIN, "load",
                   (bench->permissions & to_load) == to_load);
}

static json_t *describe_status(const rpg_workbench *bench) {
  const edit_session *editing = shown_session(bench);
  return json_pack(
      "{s:o, s:I, s:o, s:b, s:b, s:b, s:o, s:o, s:o, s:o, s:o}", "title",
      text_as_json(bench->title), "tick", (json_int_t)rpg_now(editing->world), "tickRate",
      number_as_json(rpg_world_settings(editing->world).tick_rate), "isAttached",
      editing->is_attached, "isPlaying", editing->is_playing, "canTick", can_tick(editing),
      "outcome", text_as_json(rpg_outcome(editing->world)), "undo",
      text_as_json(label_of_undo(bench)), "redo", text_as_json(label_of_redo(bench)), "replayTicks",
      editing->replay_ticks < 0 ? json_null() : json_integer(editing->replay_ticks), "outdated",
      bench->replayed || json_array_size(bench->script_errors) > 0 ? json_array()
                                                                   : list_outdated_scripts(bench));
}

static json_t *describe_problems(const rpg_workbench *bench) {
  json_t *shared = json_copy(bench->script_errors);
  json_array_extend(shared, shown_session(bench)->notes.errors);
  json_array_extend(shared, shown_session(bench)->warnings);
  json_t *problems = json_deep_copy(shared);
  json_decref(shared);
  return problems;
}

static json_t *describe_edits(const edit_session *editing) {
  json_t *edits = list_branch_edits(editing);
  for (size_t i = 0; i < json_array_size(edits); i++) {
    const json_t *edit = json_array_get(edits, i);
    json_array_set_new(edits, i,
                       json_pack("{s:I, s:s}", "tick", (json_int_t)whole_member(edit, "tick"),
                                 "label", text_member(edit, "label")));
  }
  return edits;
}

static void add_sections(json_t *delta, edit_session *editing, const json_t *query) {
  rpg_world *world = editing->world;
  int64_t selected = whole_member(query, "selected");
  json_object_set_new(delta, "auras", describe_auras(world));
  json_object_set_new(delta, "catalogue", describe_catalogue(world));
  json_object_set_new(delta, "details", describe_entity(editing, selected));
  json_object_set_new(delta, "buffOffer",
                      describe_buff_offer(world, json_object_get(query, "buff")));
  json_object_set_new(delta, "itemOffer",
                      describe_item_offer(world, json_object_get(query, "item")));
  json_object_set_new(delta, "timeline",
                      describe_timeline(&editing->frames, selected, text_member(query, "charted")));
  json_object_set_new(delta, "log", describe_log(&editing->frames, query));
  json_object_set_new(delta, "edits", describe_edits(editing));
  return_to_present(editing);
}

json_t *gather_delta(rpg_workbench *bench, const json_t *message) {
  edit_session *editing = shown_session(bench);
  const rpg_snapshot *drawn = find_sent(&bench->sent, whole_member(message, "since"));
  bool has_changed = drawn != editing->present;
  json_t *changes = has_changed ? describe_changes(drawn, editing->present) : NULL;
  if (has_changed && !changes)
    return refusal(copy_text("there is not enough memory to show this world"));
  remember(&bench->sent, editing->present);
  json_t *delta =
      json_pack("{s:I, s:o*, s:o, s:o, s:o}", "version", (json_int_t)bench->sent.version, "changes",
                changes, "status", describe_status(bench), "may", describe_permissions(bench),
                "problems", describe_problems(bench));
  if (has_changed || json_is_true(json_object_get(message, "isNewQuery")))
    add_sections(delta, editing, json_object_get(message, "query"));
  return delta;
}
