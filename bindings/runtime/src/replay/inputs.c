/* Checking, scheduling and applying the host's inputs. */
#include "older_defs.h"
#include "replay/input_copy.h"
#include "replay/recording.h"
#include "replay/replay.h"
#include "rpg/engine.h"
#include "rpg/save_files.h"

#include <assert.h>
#include <string.h>

/* A load or a reset that sets the clock back begins a new era, in which the same tick numbers come
 * again. An input belongs to the era in which it was added. Those of earlier eras are kept, since a
 * restore can go back to them. */
typedef struct rpg_scheduled_input {
  uint64_t era;
  int64_t tick;
  uint32_t player;
  rpg_input_def *input;
} rpg_scheduled_input;

rpg_input_def rpg_default_input_def(void) { return (rpg_input_def){.size = sizeof(rpg_input_def)}; }

/* ---- Checking ---- */

/* Players may make names up without end, so these are not kept. */
static rpg_status borrow(rpg_world *world, const char *text, rpg_name *name) {
  return rpg_borrow_name(world, text, strlen(text), name);
}

/* It interns no name, since one peer may be given an input that another never sees. */
static rpg_status check_declared(rpg_runtime *runtime, const rpg_input_def *input) {
  bool is_event = input->kind == RPG_INPUT_EVENT;
  rpg_name_list names = {0};
  rpg_status status = rpg_list_definitions(
      runtime->world, is_event ? RPG_DEFINITION_EVENT : RPG_DEFINITION_VALUE, &names);
  if (status != RPG_OK)
    return status;
  for (size_t i = 0; i < names.count; i++)
    if (strcmp(rpg_name_text(runtime->world, names.items[i]), input->name) == 0)
      return RPG_OK;
  rpg_speller speller = rpg_speller_start(input->name);
  for (size_t i = 0; i < names.count; i++)
    rpg_speller_offer(&speller, rpg_name_text(runtime->world, names.items[i]));
  const char *noun = is_event ? "event" : "value";
  if (!speller.best)
    return rpg_runtime_error(runtime, RPG_ERROR_UNKNOWN, "unknown %s '%s'", noun, input->name);
  return rpg_runtime_error(runtime, RPG_ERROR_UNKNOWN, "unknown %s '%s' (did you mean '%s'?)", noun,
                           input->name, speller.best);
}

static rpg_status check_part(rpg_runtime *runtime, const char *part, rpg_plain value) {
  const char *fault = rpg_plain_fault(&value);
  return fault ? rpg_runtime_error(runtime, RPG_ERROR_ARGUMENT, "the input's '%s' %s", part, fault)
               : RPG_OK;
}

static const char *shape_fault(const rpg_input_def *input) {
  if ((unsigned)input->kind > RPG_INPUT_IMPORT)
    return "the input's kind is none of its choices";
  if (input->kind == RPG_INPUT_CODE)
    return input->code ? NULL : "the input's code is missing";
  if (input->kind == RPG_INPUT_IMPORT)
    return input->exported ? NULL : "the input's export is missing";
  if (input->field_count > RPG_MAX_INPUT_FIELDS)
    return "the input has too many fields";
  for (size_t i = 0; i < input->field_count; i++)
    if (!input->fields || !input->fields[i].name || !*input->fields[i].name)
      return "a field of the input has no name";
  return input->name ? NULL : "the input's name is missing";
}

static rpg_status check(rpg_runtime *runtime, const rpg_input_def *input) {
  const char *fault = shape_fault(input);
  if (fault || input->kind == RPG_INPUT_CODE || input->kind == RPG_INPUT_IMPORT)
    return fault ? rpg_set_error(runtime->world, RPG_ERROR_ARGUMENT, fault) : RPG_OK;
  rpg_status status =
      check_part(runtime, "entity", (rpg_plain){.type = RPG_PLAIN_ENTITY, .entity = input->entity});
  if (status == RPG_OK)
    status =
        check_part(runtime, "value", (rpg_plain){.type = RPG_PLAIN_NUMBER, .number = input->value});
  for (size_t i = 0; status == RPG_OK && i < input->field_count; i++)
    status = check_part(runtime, input->fields[i].name, input->fields[i].value);
  return status == RPG_OK ? check_declared(runtime, input) : status;
}

static rpg_status accept(rpg_runtime *runtime, const rpg_input_def *input, rpg_input_def **copy) {
  rpg_status status = rpg_runtime_check_entry(runtime);
  if (status != RPG_OK)
    return status;
  rpg_input_def current;
  input = input ? rpg_current_input_def(input, &current) : NULL;
  if (!input) {
    (void)rpg_set_error(runtime->world, RPG_ERROR_ARGUMENT,
                        "an input must start from rpg_default_input_def()");
    return RPG_ERROR_ARGUMENT;
  }
  current = *input;
  status = check(runtime, &current);
  rpg_import_options options;
  if (status == RPG_OK && current.kind == RPG_INPUT_IMPORT) {
    status = rpg_accept_import_def(runtime->world, current.import_options, &options);
    current.import_options = &options.def;
  }
  return status == RPG_OK ? rpg_copy_input(runtime->world, &current, copy) : status;
}

/* ---- Applying ---- */

static rpg_status emit(rpg_world *world, rpg_entity_id entity, rpg_name event,
                       const rpg_input_def *input) {
  static const rpg_field_type types[] = {[RPG_PLAIN_NUMBER] = RPG_FIELD_NUMBER,
                                         [RPG_PLAIN_BOOLEAN] = RPG_FIELD_BOOLEAN,
                                         [RPG_PLAIN_TEXT] = RPG_FIELD_TEXT,
                                         [RPG_PLAIN_ENTITY] = RPG_FIELD_ENTITY};
  rpg_field fields[RPG_MAX_INPUT_FIELDS];
  rpg_emit_def def = rpg_default_emit_def();
  def.fields.items = fields;
  for (size_t i = 0; i < input->field_count; i++) {
    const rpg_plain *value = &input->fields[i].value;
    rpg_field field = {.type = types[value->type], .number = value->number, .text = value->text};
    if (value->type == RPG_PLAIN_ENTITY)
      field.entity = rpg_entity_by_number(world, value->entity);
    if (value->type == RPG_PLAIN_NIL ||
        (value->type == RPG_PLAIN_ENTITY && RPG_IS_NULL(field.entity)))
      continue;
    rpg_status status = borrow(world, input->fields[i].name, &field.name);
    if (status != RPG_OK)
      return status;
    fields[def.fields.count++] = field;
  }
  return rpg_emit(world, entity, event, &def);
}

static rpg_status assign(rpg_world *world, rpg_entity_id entity, rpg_name name, rpg_number value) {
  rpg_value_info info;
  rpg_status status = rpg_inspect_value(world, name, &info);
  if (status != RPG_OK)
    return status;
  bool has_base = info.kind == RPG_VALUE_STAT || info.kind == RPG_VALUE_FLAG;
  return (has_base ? rpg_set_base : rpg_set)(world, entity, name, value);
}

static int run_code(lua_State *lua) {
  const rpg_input_def *input = lua_touserdata(lua, 1);
  if (rpg_compile_script(lua, (rpg_bytes){input->code, strlen(input->code)}, "=(input)", 0) !=
      LUA_OK)
    return lua_error(lua);
  lua_call(lua, 0, 0);
  return 0;
}

static rpg_status execute(rpg_runtime *runtime, const rpg_input_def *input) {
  if (input->kind == RPG_INPUT_IMPORT)
    return rpg_import(runtime->world, input->exported, strlen(input->exported),
                      input->import_options, NULL);
  if (input->kind == RPG_INPUT_CODE)
    return rpg_runtime_protect(runtime, run_code, (void *)input);
  rpg_name name;
  rpg_status status = borrow(runtime->world, input->name, &name);
  rpg_entity_id entity = rpg_entity_by_number(runtime->world, input->entity);
  if (status != RPG_OK || RPG_IS_NULL(entity))
    return status == RPG_OK ? RPG_REFUSED_GONE : status;
  return input->kind == RPG_INPUT_EVENT ? emit(runtime->world, entity, name, input)
                                        : assign(runtime->world, entity, name, input->value);
}

rpg_status rpg_inputs_apply(rpg_runtime *runtime, const rpg_input_def *input, bool is_scheduled) {
  rpg_record_input(runtime, input, is_scheduled);
  const rpg_status status = execute(runtime, input);
  if (is_scheduled)
    rpg_report_error(runtime->world, status, "an input");
  return status;
}

rpg_status rpg_runtime_apply_input(rpg_runtime *runtime, const rpg_input_def *input) {
  rpg_input_def *copy = NULL;
  rpg_status status = accept(runtime, input, &copy);
  if (status != RPG_OK)
    return status;
  status = rpg_inputs_apply(runtime, copy, false);
  rpg_host_free(copy);
  return status;
}

/* ---- The schedule ---- */

/* How many inputs go before a new one for this tick and player, in the present era. Player -1 is
 * before all. */
static size_t place_after(const rpg_runtime *runtime, int64_t tick, int64_t player) {
  const rpg_replay_state *replay = &runtime->replay;
  const uint64_t era = rpg_clock_rewinds(runtime->world);
  size_t low = 0;
  for (size_t high = replay->scheduled_count; low < high;) {
    size_t middle = (low + high) / 2;
    const rpg_scheduled_input *other = &replay->schedule[middle];
    bool goes_before = other->era != era     ? other->era < era
                       : other->tick != tick ? other->tick < tick
                                             : other->player <= player;
    if (goes_before)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

rpg_status rpg_runtime_add_input(rpg_runtime *runtime, const rpg_input_def *input) {
  rpg_input_def *copy = NULL;
  rpg_status status = accept(runtime, input, &copy);
  if (status != RPG_OK)
    return status;
  rpg_replay_state *replay = &runtime->replay;
  if (input->tick < 1) {
    rpg_host_free(copy);
    return rpg_set_error(runtime->world, RPG_ERROR_ARGUMENT, "an input's tick is 1 or more");
  }
  rpg_scheduled_input *schedule = rpg_grow_array(rpg_allocator_of(runtime->world), replay->schedule,
                                                 replay->scheduled_count, sizeof *schedule);
  replay->schedule = schedule ? schedule : replay->schedule;
  if (!schedule) {
    rpg_host_free(copy);
    return rpg_set_error(runtime->world, RPG_ERROR_LIMIT, "not enough memory for an input");
  }
  size_t at = place_after(runtime, input->tick, input->player);
  rpg_scheduled_input *place = &replay->schedule[at];
  memmove(place + 1, place, (replay->scheduled_count++ - at) * sizeof *place);
  *place =
      (rpg_scheduled_input){rpg_clock_rewinds(runtime->world), input->tick, input->player, copy};
  return RPG_OK;
}

static void drop(rpg_replay_state *replay, size_t first, size_t end) {
  assert(first <= end && end <= replay->scheduled_count);
  if (first == end)
    return;
  for (size_t i = first; i < end; i++)
    rpg_host_free(replay->schedule[i].input);
  memmove(replay->schedule + first, replay->schedule + end,
          (replay->scheduled_count - end) * sizeof *replay->schedule);
  replay->scheduled_count -= end - first;
}

rpg_status rpg_runtime_remove_inputs(rpg_runtime *runtime, int64_t tick, uint32_t player) {
  rpg_status status = rpg_runtime_check_entry(runtime);
  if (status == RPG_OK)
    drop(&runtime->replay, place_after(runtime, tick, (int64_t)player - 1),
         place_after(runtime, tick, player));
  return status;
}

rpg_status rpg_runtime_forget_inputs(rpg_runtime *runtime, int64_t last_tick) {
  rpg_status status = rpg_runtime_check_entry(runtime);
  if (status == RPG_OK)
    drop(&runtime->replay, 0, place_after(runtime, last_tick, UINT32_MAX));
  return status;
}

/* Only a snapshot leads back to a past tick. Waiting for half of the schedule keeps the cost of
 * moving the rest in step with what is freed. */
static void forget_unreachable(rpg_runtime *runtime) {
  const size_t past = place_after(runtime, rpg_now(runtime->world), UINT32_MAX);
  if (!rpg_has_taken_snapshot(runtime->world) && past >= runtime->replay.scheduled_count / 2)
    drop(&runtime->replay, 0, past);
}

void rpg_inputs_apply_due(rpg_runtime *runtime) {
  const rpg_replay_state *replay = &runtime->replay;
  if (replay->scheduled_count == 0)
    return;
  forget_unreachable(runtime);
  int64_t tick = rpg_now(runtime->world) + 1;
  uint64_t era = rpg_clock_rewinds(runtime->world);
  size_t end = place_after(runtime, tick, UINT32_MAX);
  /* An input that is code can itself end the era. */
  for (size_t i = place_after(runtime, tick, -1);
       i < end && rpg_clock_rewinds(runtime->world) == era; i++)
    rpg_inputs_apply(runtime, replay->schedule[i].input, true);
}

void rpg_inputs_close(rpg_replay_state *replay) {
  drop(replay, 0, replay->scheduled_count);
  rpg_host_free(replay->schedule);
}
