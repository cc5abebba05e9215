#include "workbench/delta.h"

#include "text.h"
#include "workbench/json_values.h"
#include "workbench/sections.h"

void forget_sent(sent_snapshots *sent) {
  for (size_t i = 0; i < REMEMBERED_VERSIONS; i++) {
    rpg_snapshot_release(sent->ring[i]);
    sent->ring[i] = NULL;
  }
}

static const rpg_snapshot *find_sent(const sent_snapshots *sent, int64_t version) {
  bool is_kept =
      version > 0 && version <= sent->version && version > sent->version - REMEMBERED_VERSIONS;
  return is_kept ? sent->ring[version % REMEMBERED_VERSIONS] : NULL;
}

static void remember(sent_snapshots *sent, rpg_snapshot *snapshot) {
  if (find_sent(sent, sent->version) != snapshot) {
    rpg_snapshot **place = &sent->ring[++sent->version % REMEMBERED_VERSIONS];
    rpg_snapshot_release(*place);
    *place = rpg_snapshot_retain(snapshot);
  }
}

static json_t *describe_status(const edit_session *scene) {
  return json_pack("{s:I, s:o, s:b, s:b, s:o, s:o, s:o, s:o}", "tick",
                   (json_int_t)rpg_now(scene->world), "tickRate",
                   number_as_json(rpg_world_settings(scene->world).tick_rate), "isPlaying",
                   scene->is_playing, "canTick", can_tick(scene), "outcome",
                   text_as_json(rpg_outcome(scene->world)), "undo", text_as_json(undo_label(scene)),
                   "redo", text_as_json(redo_label(scene)), "replayTicks",
                   scene->replay_ticks < 0 ? json_null() : json_integer(scene->replay_ticks));
}

static json_t *describe_problems(const edit_session *scene) {
  json_t *problems = json_deep_copy(scene->problems);
  rpg_report_list reports = rpg_reports(scene->world);
  for (size_t i = 0; i < reports.count; i++)
    json_array_append_new(problems, json_pack("{s:b, s:o, s:I}", "isError", true, "message",
                                              text_as_json(reports.items[i].message), "count",
                                              (json_int_t)reports.items[i].count));
  return problems;
}

static void add_sections(json_t *delta, edit_session *scene, const json_t *query) {
  int64_t selected = whole_member(query, "selected");
  bool logs_all = !json_is_true(json_object_get(query, "logsSelected"));
  json_object_set_new(delta, "auras", describe_auras(scene->world));
  json_object_set_new(delta, "catalogue", describe_catalogue(scene->world));
  json_object_set_new(delta, "details", describe_entity(scene->world, scene->present, selected));
  json_object_set_new(delta, "timeline",
                      describe_timeline(&scene->kept, selected, text_member(query, "charted")));
  json_object_set_new(delta, "log",
                      describe_log(&scene->kept, logs_all ? -1 : selected,
                                   text_member(query, "logFilter"),
                                   whole_member(query, "logLines")));
  return_to_present(scene);
}

json_t *gather_delta(edit_session *scene, sent_snapshots *sent, const json_t *poll) {
  const rpg_snapshot *drawn = find_sent(sent, whole_member(poll, "since"));
  bool has_changed = drawn != scene->present;
  json_t *changes = has_changed ? describe_changes(drawn, scene->present) : NULL;
  if (has_changed && !changes)
    return json_pack("{s:s}", "error", "there is not enough memory to show this world");
  remember(sent, scene->present);
  json_t *delta =
      json_pack("{s:I, s:o*, s:o, s:o}", "version", (json_int_t)sent->version, "changes", changes,
                "status", describe_status(scene), "problems", describe_problems(scene));
  if (has_changed || json_is_true(json_object_get(poll, "isNewQuery")))
    add_sections(delta, scene, json_object_get(poll, "query"));
  return delta;
}
