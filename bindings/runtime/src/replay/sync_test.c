/* The sync test: runs each tick twice, and names what differs. */
#include "replay/recording.h"
#include "replay/replay.h"
#include "rpg/internal/tree.h"
#include "rpg/snapshots.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

enum { FIRST, SECOND, RUNS };

typedef struct call_note {
  rpg_recorded_result result;
  struct call_note *next;
} call_note;

/* The calls of host functions in one run of the tick. */
typedef struct rpg_tested_run {
  rpg_arena *arena;
  call_note *first, *last;
} rpg_tested_run;

typedef struct sync_test {
  rpg_runtime *runtime;
  rpg_status status;
  rpg_arena arena;
  rpg_tested_run runs[RUNS];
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

typedef struct line {
  const char *path, *value;
  bool is_text;
  struct line *next;
} line;

typedef struct outline {
  rpg_arena *arena;
  line **end; /* where the next line goes */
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
  phrase number;
  SAY(&number, "%.16g", value->kind == RPG_TREE_REAL ? value->real : (double)value->integer);
  const bool is_text = value->kind == RPG_TREE_TEXT;
  const char *shown = is_text ? value->text : number.text;
  const line made = {rpg_arena_copy(self->arena, path.text, strlen(path.text)),
                     rpg_arena_copy(self->arena, shown, strlen(shown)), is_text, NULL};
  *self->end = rpg_arena_copy(self->arena, &made, sizeof made);
  self->end = *self->end ? &(*self->end)->next : self->end;
}

static bool are_same_lines(const line *one, const line *other) {
  return one->is_text == other->is_text && strcmp(one->path, other->path) == 0 &&
         strcmp(one->value, other->value) == 0;
}

static phrase describe_line(const line *shown) {
  phrase said;
  const char *quote = shown->is_text ? "\"" : "";
  SAY(&said, "%.190s = %s%.190s%s", shown->path, quote, shown->value, quote);
  return said;
}

static bool name_from_state(sync_test *self, phrase *said) {
  rpg_world *world = self->runtime->world;
  line *lines[RUNS] = {NULL, NULL};
  for (int run = FIRST; run < RUNS; run++) {
    outline written = {.arena = &self->arena, .end = &lines[run]};
    if (rpg_restore(world, self->outcomes[run], NULL) == RPG_OK)
      rpg_write_state(world, &(rpg_tree_writer){&written, put_line}, NULL);
  }
  for (const line *first = lines[FIRST], *second = lines[SECOND];
       !self->arena.failed && first && second; first = first->next, second = second->next) {
    if (!are_same_lines(first, second)) {
      SAY(said, "a save would have %.170s, then %.170s", describe_line(first).text,
          describe_line(second).text);
      return true;
    }
  }
  return false;
}

/* ---- Naming a host function. Its answer may have gone only into a script's locals. ---- */

void rpg_sync_test_note_call(rpg_runtime *runtime, const char *function,
                             const rpg_host_call *call) {
  rpg_tested_run *run = runtime->replay.tested_run;
  call_note *note = run ? rpg_arena_alloc(run->arena, 1, sizeof *note) : NULL;
  if (note) {
    note->result = rpg_copy_result(run->arena, function, call);
    *(run->last ? &run->last->next : &run->first) = note;
    run->last = note;
  }
}

static bool are_same_texts(const char *one, const char *other) {
  return one && other ? strcmp(one, other) == 0 : one == other;
}

static bool are_same_results(const rpg_recorded_result *one, const rpg_recorded_result *other) {
  bool are_same = are_same_texts(one->function, other->function) &&
                  are_same_texts(one->error, other->error) && one->count == other->count;
  for (size_t i = 0; are_same && i < one->count; i++) {
    const rpg_plain *a = &one->values[i];
    const rpg_plain *b = &other->values[i];
    are_same = a->type == b->type && a->number == b->number && a->entity == b->entity &&
               are_same_texts(a->text, b->text);
  }
  return are_same;
}

static phrase describe_plain(const rpg_plain *value) {
  phrase said = {"nil"};
  if (value->type == RPG_PLAIN_NUMBER)
    rpg_number_format(value->number, said.text);
  else if (value->type == RPG_PLAIN_BOOLEAN)
    SAY(&said, "%s", value->number ? "true" : "false");
  else if (value->type == RPG_PLAIN_TEXT)
    SAY(&said, "\"%.80s\"", value->text);
  else if (value->type == RPG_PLAIN_ENTITY)
    SAY(&said, "entity %" PRIu64, value->entity);
  return said;
}

static phrase describe_call(const call_note *note) {
  if (!note)
    return (phrase){"no call"};
  const rpg_recorded_result *result = &note->result;
  phrase values = {""};
  for (size_t i = 0; i < result->count; i++) {
    const phrase before = values;
    SAY(&values, "%.120s%s%.90s", before.text, i > 0 ? ", " : "",
        describe_plain(&result->values[i]).text);
  }
  phrase said;
  if (result->error)
    SAY(&said, "rpg.host.%.60s gave \"%.110s\"", result->function, result->error);
  else
    SAY(&said, "rpg.host.%.60s gave [%.110s]", result->function, values.text);
  return said;
}

static bool calls_differ(const sync_test *self, phrase *said) {
  const call_note *first = self->runs[FIRST].first;
  const call_note *second = self->runs[SECOND].first;
  while (first && second && are_same_results(&first->result, &second->result)) {
    first = first->next;
    second = second->next;
  }
  if (first || second)
    SAY(said, "%.190s, then %.190s", describe_call(first).text, describe_call(second).text);
  return first || second;
}

/* ---- The test ---- */

static void run_step(void *context, bool is_repeat) {
  sync_test *self = context;
  rpg_runtime *runtime = self->runtime;
  rpg_print_fn *print = runtime->sandbox.print;
  runtime->sandbox.print = is_repeat ? NULL : print;
  assert(!runtime->replay.tested_run);
  runtime->replay.tested_run = &self->runs[is_repeat ? SECOND : FIRST];
  rpg_status status = rpg_runtime_step(runtime);
  runtime->replay.tested_run = NULL;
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
  if (self->arena.failed)
    return rpg_set_error(self->runtime->world, RPG_ERROR_LIMIT,
                         "not enough memory for the sync test");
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
  sync_test self = {.runtime = runtime, .arena = {.allocator = rpg_allocator_of(runtime->world)}};
  self.runs[FIRST].arena = self.runs[SECOND].arena = &self.arena;
  rpg_status status = rpg_run_twice(runtime->world, run_step, &self, self.outcomes);
  if (status == RPG_OK)
    status = compare_runs(&self);
  for (int run = FIRST; run < RUNS; run++)
    rpg_snapshot_release(self.outcomes[run]);
  rpg_arena_free(self.arena);
  return status;
}
