/* The sync test: runs each tick twice, and names what differs. */
#include "replay/recording.h"
#include "replay/replay.h"
#include "rpg/internal/tree.h"
#include "rpg/snapshots.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

enum { FIRST, SECOND, RUNS };

typedef struct sync_test {
  rpg_runtime *runtime;
  rpg_status status;
  json_t *calls[RUNS];          /* of host functions */
  rpg_snapshot *outcomes[RUNS]; /* null if they are the same to the byte */
} sync_test;

typedef struct phrase {
  char text[400];
} phrase;

#define SAY(said, ...) ((void)snprintf((said)->text, sizeof(said)->text, __VA_ARGS__))

rpg_status rpg_runtime_set_sync_test(rpg_runtime *runtime, bool is_on) {
  rpg_status status = rpg_runtime_check_entry(runtime);
  if (status == RPG_OK)
    runtime->replay.tests_sync = is_on;
  return status;
}

/* ---- Naming a value, effect, display or entity that differs ---- */

static phrase describe_side(const rpg_diff_side *side, rpg_diff_part part) {
  phrase said = {"absent"};
  if (side->value && side->value->is_boolean)
    SAY(&said, "%s", side->value->value ? "true" : "false");
  else if (side->value)
    rpg_number_format(side->value->value, said.text);
  else if (side->effect)
    SAY(&said, "%" PRId32 " stacks until tick %" PRId64, side->effect->stacks,
        side->effect->expiry);
  else if (side->display)
    SAY(&said, "\"%.80s\"", side->display->text);
  else if (side->entity && part == RPG_DIFF_ENTITY)
    SAY(&said, "there");
  return said;
}

static bool describe_difference(const rpg_difference *found, phrase *said) {
  const rpg_diff_side *side = found->kind == RPG_DIFF_ADDED ? &found->after : &found->before;
  const char *part = side->value     ? side->value->name
                     : side->effect  ? side->effect->name
                     : side->display ? side->display->kind
                                     : NULL;
  phrase first = describe_side(&found->before, found->part);
  phrase second = describe_side(&found->after, found->part);
  SAY(said, "%.80s%s%.80s (id %" PRIu64 ") was %.90s, then %.90s", part ? part : "",
      part ? " of " : "", side->entity->name, found->entity, first.text, second.text);
  return strcmp(first.text, second.text) != 0;
}

static bool name_from_diff(sync_test *self, phrase *said) {
  rpg_world *world = self->runtime->world;
  rpg_snapshot *readable[RUNS] = {0};
  for (int run = FIRST; run < RUNS; run++)
    if (rpg_restore(world, self->outcomes[run], NULL) == RPG_OK)
      rpg_take_snapshot(world, RPG_SNAPSHOT_READABLE, &readable[run]);
  rpg_diff *diff = NULL;
  bool is_named = false;
  if (readable[FIRST] && rpg_snapshot_diff(readable[FIRST], readable[SECOND], &diff) == RPG_OK)
    for (size_t i = 0; !is_named && i < diff->count; i++)
      is_named = describe_difference(&diff->items[i], said);
  rpg_diff_free(diff);
  rpg_snapshot_release(readable[FIRST]);
  rpg_snapshot_release(readable[SECOND]);
  return is_named;
}

/* ---- Naming anything else that a save would hold, by its place there ---- */

typedef struct outline {
  json_t *lines;
  phrase paths[RPG_TREE_MAX_DEPTH + 2];
  unsigned counts[RPG_TREE_MAX_DEPTH + 2];
  size_t depth;
} outline;

static void put_line(void *context, const char *key, const rpg_tree_value *value) {
  outline *self = context;
  if (value->kind == RPG_TREE_NOTHING) {
    assert(self->depth > 0);
    self->depth--;
    return;
  }
  phrase path = {""};
  const char *parent = self->paths[self->depth].text;
  if (key)
    SAY(&path, "%.200s%s%.80s", parent, *parent ? "." : "", key);
  else if (self->depth > 0)
    SAY(&path, "%.200s[%u]", parent, self->counts[self->depth]++);
  if (value->kind >= RPG_TREE_ARRAY) {
    self->paths[++self->depth] = path;
    self->counts[self->depth] = 0;
    return;
  }
  double number = value->kind == RPG_TREE_REAL ? value->real : (double)value->integer;
  json_array_append_new(self->lines, value->kind == RPG_TREE_TEXT
                                         ? json_sprintf("%s = \"%s\"", path.text, value->text)
                                         : json_sprintf("%s = %.16g", path.text, number));
}

static size_t first_unequal(json_t *const lists[RUNS]) {
  size_t at = 0;
  while (json_equal(json_array_get(lists[FIRST], at), json_array_get(lists[SECOND], at)))
    at++;
  return at;
}

static bool name_from_state(sync_test *self, phrase *said) {
  rpg_world *world = self->runtime->world;
  json_t *lines[RUNS] = {json_array(), json_array()};
  for (int run = FIRST; run < RUNS; run++) {
    outline written = {.lines = lines[run]};
    if (rpg_restore(world, self->outcomes[run], NULL) == RPG_OK)
      rpg_write_state(world, &(rpg_tree_writer){&written, put_line}, NULL);
  }
  const char *first = json_string_value(json_array_get(lines[FIRST], first_unequal(lines)));
  const char *second = json_string_value(json_array_get(lines[SECOND], first_unequal(lines)));
  bool is_named = first && second;
  if (is_named)
    SAY(said, "a save would have %.170s, then %.170s", first, second);
  json_decref(lines[FIRST]);
  json_decref(lines[SECOND]);
  return is_named;
}

/* ---- Naming a host function. Its answer may have gone only into a script's locals. ---- */

static phrase describe_call(const json_t *call) {
  phrase said = {"no call"};
  char answer[120] = "";
  const json_t *results = json_object_get(call, "results");
  json_dumpb(results ? results : json_object_get(call, "error"), answer, sizeof answer - 1,
             JSON_ENCODE_ANY | RPG_RECORDING_PRECISION);
  if (call)
    SAY(&said, "rpg.host.%.60s gave %s", json_string_value(json_object_get(call, "call")), answer);
  return said;
}

static bool calls_differ(const sync_test *self, phrase *said) {
  if (json_equal(self->calls[FIRST], self->calls[SECOND]))
    return false;
  size_t at = first_unequal(self->calls);
  SAY(said, "%.190s, then %.190s", describe_call(json_array_get(self->calls[FIRST], at)).text,
      describe_call(json_array_get(self->calls[SECOND], at)).text);
  return true;
}

/* ---- The test ---- */

static void run_step(void *context, bool is_repeat) {
  sync_test *self = context;
  rpg_runtime *runtime = self->runtime;
  rpg_print_fn *print = runtime->sandbox.print;
  runtime->sandbox.print = is_repeat ? NULL : print;
  assert(!runtime->replay.calls);
  runtime->replay.calls = self->calls[is_repeat ? SECOND : FIRST];
  rpg_status status = rpg_runtime_step(runtime);
  runtime->replay.calls = NULL;
  runtime->sandbox.print = print;
  if (!is_repeat)
    self->status = status;
}

/* Says how the outcomes differ, if they do: bytes differ for harmless reasons too, such as padding.
 * The world is left at the first. */
static rpg_status compare_worlds(sync_test *self, phrase *said) {
  rpg_world *world = self->runtime->world;
  if (!self->outcomes[FIRST])
    return RPG_OK;
  rpg_digest first;
  rpg_digest second;
  rpg_status status = rpg_digest_of_world(world, true, &second);
  rpg_restore(world, self->outcomes[FIRST], NULL);
  if (status == RPG_OK)
    status = rpg_digest_of_world(world, true, &first);
  if (status != RPG_OK || strcmp(first.digits, second.digits) == 0)
    return status;
  if (!name_from_diff(self, said) && !name_from_state(self, said))
    SAY(said, "the checksum was %s, then %s", first.digits, second.digits);
  rpg_restore(world, self->outcomes[FIRST], NULL);
  return RPG_OK;
}

static rpg_status compare_runs(sync_test *self) {
  phrase value = {""};
  phrase call = {""};
  rpg_status status = compare_worlds(self, &value);
  if (status != RPG_OK)
    return status;
  bool has_value = value.text[0] != '\0';
  bool has_call = calls_differ(self, &call);
  if (!has_value && !has_call)
    return self->status;
  return rpg_runtime_error(self->runtime, RPG_ERROR_DESYNC,
                           "tick %" PRId64 " went another way when it was run again: %s%s%s",
                           rpg_now(self->runtime->world), value.text,
                           has_value && has_call ? "; " : "", call.text);
}

rpg_status rpg_sync_test_step(rpg_runtime *runtime) {
  sync_test self = {.runtime = runtime, .calls = {json_array(), json_array()}};
  rpg_status status =
      self.calls[FIRST] && self.calls[SECOND]
          ? rpg_run_twice(runtime->world, run_step, &self, self.outcomes)
          : rpg_set_error(runtime->world, RPG_ERROR_LIMIT, "not enough memory for the sync test");
  if (status == RPG_OK)
    status = compare_runs(&self);
  for (int run = FIRST; run < RUNS; run++) {
    json_decref(self.calls[run]);
    rpg_snapshot_release(self.outcomes[run]);
  }
  return status;
}
