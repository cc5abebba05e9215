/* The save walk's working memory, its catalogue of what to write, and the forms of its values. */
#include "save/saving.h"

#include "rpg/internal/sorting.h"
#include "sim/abilities/cast.h"
#include "sim/effects/trait.h"
#include "sim/events/delay.h"
#include "sim/events/event.h"
#include "sim/rules/display.h"
#include "sim/rules/rule_instance.h"
#include "sim/stats/modifier.h"
#include "sim/stats/motion.h"
#include "sim/stats/watcher.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* ---- Status and working memory ---- */

/* A small table grows fourfold, to save time; a large one twofold, to save memory. */
enum { FIRST_NOTE_CAPACITY = 64, LARGE_NOTE_CAPACITY = 65536 };

typedef struct rpg_note {
  const void *address;
  void *value;
} rpg_note;

bool rpg_saving_is_checksum(const rpg_saving *saving) { return saving->is_checksum; }

bool rpg_saving_is_export(const rpg_saving *saving) { return saving->exported.count > 0; }

void rpg_saving_fail(rpg_saving *saving, rpg_status status, const char *message) {
  if (saving->status == RPG_OK) {
    saving->status = status;
    (void)snprintf(saving->message, sizeof saving->message, "%s", message);
  }
}

static void *checked(rpg_saving *saving, void *memory) {
  if (memory == NULL)
    rpg_saving_fail(saving, RPG_ERROR_LIMIT, "the process has run out of memory");
  return memory;
}

void *rpg_saving_alloc(rpg_saving *saving, size_t count, size_t size) {
  return checked(saving, rpg_arena_alloc(&saving->arena, count, size));
}

/* A walk meets objects much as they lie in memory, so those of one page get notes near each other.
 */
static rpg_note *probe(rpg_note *notes, size_t capacity, const void *address) {
  const uint64_t bits = (uintptr_t)address;
  size_t at = (rpg_map_home(bits >> 12, (uint32_t)capacity) + (bits >> 5 & 127)) & (capacity - 1);
  while (notes[at].address != NULL && notes[at].address != address)
    at = (at + 1) & (capacity - 1);
  return &notes[at];
}

static bool grow_notes(rpg_saving *saving) {
  const size_t growth = saving->note_capacity < LARGE_NOTE_CAPACITY ? 4 : 2;
  const size_t capacity =
      saving->note_capacity == 0 ? FIRST_NOTE_CAPACITY : saving->note_capacity * growth;
  rpg_note *notes =
      checked(saving, rpg_host_alloc(saving->arena.allocator, capacity, sizeof *notes));
  if (notes == NULL)
    return false;
  for (size_t i = 0; i < saving->note_capacity; i++)
    if (saving->notes[i].address != NULL)
      *probe(notes, capacity, saving->notes[i].address) = saving->notes[i];
  rpg_host_free(saving->notes);
  saving->notes = notes;
  saving->note_capacity = capacity;
  return true;
}

void **rpg_saving_note(rpg_saving *saving, const void *address) {
  if (saving->note_count >= saving->note_capacity / 2 && !grow_notes(saving))
    return NULL;
  rpg_note *note = probe(saving->notes, saving->note_capacity, address);
  saving->note_count += note->address == NULL;
  note->address = address;
  return &note->value;
}

void *rpg_saving_recall(const rpg_saving *saving, const void *address) {
  return saving->notes == NULL ? NULL : probe(saving->notes, saving->note_capacity, address)->value;
}

void rpg_saving_push(rpg_saving *saving, int list, rpg_sort_item member) {
  assert(list >= 0 && list < RPG_CATALOGUE_LISTS);
  rpg_catalogue_list *members = &saving->lists[list];
  rpg_sort_item *items = rpg_room_for_one_more(saving->arena.allocator, members->items,
                                               members->count, &members->capacity, sizeof *items);
  if (checked(saving, items) != NULL) {
    members->items = items;
    items[members->count++] = member;
  }
}

/* Not rpg_sort(), which would allocate in the world. */
void rpg_saving_sort(rpg_saving *saving, int list) {
  const rpg_catalogue_list *members = &saving->lists[list];
  rpg_stable_sort(members->items, members->count, sizeof *members->items, rpg_compare_sort_items);
}

rpg_status rpg_saving_end(rpg_saving *saving) {
  for (int list = 0; list < RPG_CATALOGUE_LISTS; list++)
    rpg_host_free(saving->lists[list].items);
  rpg_host_free(saving->notes);
  rpg_arena_free(saving->arena);
  return saving->status == RPG_OK ? RPG_OK
                                  : rpg_set_error(saving->world, saving->status, saving->message);
}

bool rpg_saving_defines(const rpg_saving *saving, rpg_definition_kind kind, const char *name) {
  return rpg_definition_called(saving->world, kind, name) != NULL;
}

bool rpg_saving_defines_param(const rpg_saving *saving, const char *affix, const char *name) {
  const rpg_effect_type *type = rpg_definition_called(saving->world, RPG_DEFINITION_AFFIX, affix);
  return type != NULL && rpg_param_called(saving->world, type, name) < type->param_count;
}

/* ---- The catalogue: what a save holds, and in which order ---- */

/* Once the runs are numbered, their first key alone orders them, and the others hold these. */
enum { RUN_IS_RESUMABLE = 1, RUNS_AHEAD = 2 };
/* Likewise for what a run can own. */
enum { IS_CLAIMED = 1 };

/* An exported entity has a second note, on the address of its number. */
bool rpg_saving_holds(const rpg_saving *saving, const rpg_entity *entity) {
  return !rpg_saving_is_export(saving) || rpg_saving_recall(saving, &entity->number) != NULL;
}

bool rpg_saving_holds_effect(const rpg_saving *saving, const rpg_effect *effect) {
  return effect->object.live && rpg_saving_holds(saving, effect->owner);
}

bool rpg_saving_holds_entry(const rpg_saving *saving, const rpg_queue_entry *entry) {
  const rpg_entity *subject =
      entry->kind == RPG_ENTRY_ONGOING  ? ((const rpg_rule_instance *)entry->subject)->subject
      : entry->kind == RPG_ENTRY_RESUME ? ((const rpg_run *)entry->subject)->trigger_context.subject
                                        : entry->subject;
  return rpg_queue_entry_is_pending(entry) && rpg_saving_holds(saving, subject);
}

/* A member's note is first `saving`, as a mark; once its list is sorted, its entry in that list. */
static bool add(rpg_saving *saving, int list, const void *member, uint64_t age) {
  void **note = member == NULL ? NULL : rpg_saving_note(saving, member);
  if (note == NULL || *note != NULL)
    return false;
  *note = saving;
  rpg_saving_push(saving, list, (rpg_sort_item){(void *)member, {age}});
  return true;
}

/* For a list whose order is that of first mention. */
static bool append(rpg_saving *saving, int list, const void *member) {
  return add(saving, list, member, saving->lists[list].count);
}

static void add_entity(rpg_saving *saving, const rpg_entity *entity) {
  if (entity != NULL)
    (void)add(saving, RPG_SAVED_ENTITIES, entity, entity->number);
}

static void add_effect(rpg_saving *saving, const rpg_effect *effect) {
  if (!add(saving, RPG_SAVED_EFFECTS, effect, effect->serial))
    return;
  add_entity(saving, effect->owner);
  add_entity(saving, effect->source);
  if (effect->object.live && effect->type->aura != NULL)
    RPG_EACH (rpg_aura_target, target, rpg_extra(effect)->aura.aura_targets, in_aura)
      add_entity(saving, rpg_saving_holds(saving, target->entity) ? target->entity : NULL);
}

static void add_event(rpg_saving *saving, const rpg_event_instance *instance) {
  if (!append(saving, RPG_SAVED_EVENTS, instance))
    return;
  add_entity(saving, instance->source);
  add_entity(saving, instance->target);
  add_entity(saving, instance->dispeller);
  for (size_t i = 0; i < instance->event.fields.count; i++) {
    add_entity(saving, RPG_LOOK_UP(saving->world, instance->event.fields.items[i].entity,
                                   RPG_OBJECT_ENTITY));
  }
  if (instance->event.shape == RPG_EVENT_BUFF)
    add_effect(saving, (const rpg_effect *)instance->thing);
  else if (instance->event.shape == RPG_EVENT_GEAR)
    (void)append(saving, RPG_SAVED_GEAR, instance->thing);
}

/* Waiting runs sort by the age of their wait. Held triggers follow, each run list in its own
 * order. */
static void add_runs(rpg_saving *saving, const rpg_entity *subject, rpg_list list) {
  const uint64_t list_age = RPG_CONTAINER(rpg_run, in_subject, rpg_list_last(list))->serial;
  uint64_t place = 0;
  RPG_EACH (rpg_run, run, list, in_subject) {
    if (run->phase != RPG_RUN_RUNNING) {
      const bool held = run->phase == RPG_RUN_HELD;
      add_entity(saving, subject);
      rpg_saving_push(saving, RPG_SAVED_RUNS,
                      (rpg_sort_item){run, {held, held ? list_age : run->serial, place++}});
    }
  }
}

void rpg_catalogue_add_rule(rpg_saving *saving, int list, rpg_rule_instance *instance) {
  const uint64_t effect_age = instance->effect == NULL ? 0 : instance->effect->serial;
  rpg_saving_push(
      saving, list,
      (rpg_sort_item){instance, {instance->subject->number, instance->rule->order, effect_age}});
}

static void add_keyed_lists(rpg_saving *saving, const rpg_entity *entity) {
  rpg_motions_catch_up(saving->world, entity);
  for (rpg_list_kind kind = RPG_LIST_MOTIONS; kind <= RPG_LIST_COOLDOWNS; kind++) {
    RPG_EACH (rpg_motion, motion, rpg_keyed_list_of(entity, kind), in_entity)
      if (motion->kind != RPG_MOTION_REGENERATION)
        rpg_saving_push(saving, RPG_SAVED_CHASES, (rpg_sort_item){motion, {motion->serial}});
  }
  RPG_EACH (rpg_rule_instance, instance, rpg_keyed_list_of(entity, RPG_LIST_RULE_INSTANCES),
            in_subject)
    if (instance->was_true)
      rpg_catalogue_add_rule(saving, RPG_SAVED_TRUE_RULES, instance);
  RPG_EACH_ENTRY (entry, entity, RPG_LIST_RUNS)
    if (entry->list.first != NULL)
      add_runs(saving, entity, entry->list);
}

/* A watcher's callback can come back only through a script that saves its own state. */
static void add_watcher(rpg_saving *saving, const rpg_watcher *watcher) {
  rpg_world *world = saving->world;
  if (world->host->script.can_resume != NULL &&
      rpg_slot_at(&world->objects, watcher->object.slot)->attachment != 0 &&
      (world->host->script.owns_callback == NULL ||
       rpg_is_script_callback(world, watcher->callback)))
    (void)add(saving, RPG_SAVED_WATCHERS, watcher, watcher->serial);
}

static void add_object(rpg_saving *saving, const rpg_object *object) {
  if (object->kind == RPG_OBJECT_ENTITY) {
    const rpg_entity *entity = (const rpg_entity *)object;
    add_entity(saving, entity->readable ? entity : NULL);
    add_keyed_lists(saving, entity);
  } else if (!object->live) {
    return;
  } else if (object->kind == RPG_OBJECT_EFFECT) {
    add_effect(saving, (const rpg_effect *)object);
  } else if (object->kind == RPG_OBJECT_MODIFIERS) {
    (void)add(saving, RPG_SAVED_EFFECTS, object, ((const rpg_loose_modifiers *)object)->serial);
  } else if (object->kind == RPG_OBJECT_DELAY) {
    (void)add(saving, RPG_SAVED_TIMERS, object, ((const rpg_delay *)object)->serial);
  } else if (object->kind == RPG_OBJECT_DISPLAY) {
    (void)add(saving, RPG_SAVED_DISPLAYS, object, ((const rpg_display *)object)->serial);
  } else if (object->kind == RPG_OBJECT_WATCHER) {
    add_watcher(saving, (const rpg_watcher *)object);
  }
}

static void add_all_objects(rpg_saving *saving) {
  const rpg_objects *objects = &saving->world->objects;
  for (uint32_t slot = 1; slot < rpg_slots_end(objects); slot++)
    if (rpg_object_in_slot(objects, slot) != NULL)
      add_object(saving, rpg_object_in_slot(objects, slot));
}

static void add_objects_of(rpg_saving *saving, const rpg_entity *entity) {
  static const rpg_list_kind KINDS[] = {RPG_LIST_MODIFIERS, RPG_LIST_DELAYS, RPG_LIST_DISPLAYS,
                                        RPG_LIST_WATCHERS};
  add_object(saving, &entity->object);
  RPG_EACH (rpg_effect, effect, entity->effects, in_owner)
    add_object(saving, &effect->object);
  for (size_t i = 0; i < RPG_COUNT(KINDS); i++)
    for (rpg_node *node = rpg_keyed_list_of(entity, KINDS[i]).first; node != NULL;
         node = rpg_node_next(node))
      add_object(saving, rpg_container(node, sizeof(rpg_object)));
}

static void add_exported_objects(rpg_saving *saving) {
  rpg_world *world = saving->world;
  const rpg_entity_list exported = saving->exported;
  add_entity(saving, world->entities.world);
  for (size_t i = 0; i < exported.count; i++) {
    const rpg_entity *entity = RPG_LOOK_UP(world, exported.items[i], RPG_OBJECT_ENTITY);
    void **note = rpg_saving_note(saving, &entity->number);
    if (note != NULL && *note != NULL)
      rpg_saving_fail(saving, RPG_ERROR_ARGUMENT, "cannot export one entity twice");
    RPG_OUT(note, saving);
  }
  for (size_t i = 0; i < exported.count && saving->status == RPG_OK; i++)
    add_objects_of(saving, RPG_LOOK_UP(world, exported.items[i], RPG_OBJECT_ENTITY));
}

static void add_gear_and_grants(rpg_saving *saving, const rpg_object *holder) {
  if (holder->kind != RPG_OBJECT_EFFECT)
    return;
  const rpg_effect *effect = (const rpg_effect *)holder;
  (void)append(saving, RPG_SAVED_GEAR, rpg_effect_gear(effect));
  if (effect->type->kind == RPG_EFFECT_TRAIT)
    RPG_EACH (rpg_trait_grant, grant, rpg_extra(effect)->grants, in_trait)
      (void)append(saving, RPG_SAVED_GRANTS, grant);
}

/* While the queue is being worked, its front is spent; only a checksum can look then. */
uint32_t rpg_catalogue_queue_length(const rpg_world *world) {
  return world->queue.generation == 0 ? world->queue.entries.count : 0;
}

static void add_events(rpg_saving *saving) {
  const rpg_catalogue_list *lists = saving->lists;
  for (size_t i = 0; i < lists[RPG_SAVED_EFFECTS].count; i++) {
    const rpg_effect *effect = lists[RPG_SAVED_EFFECTS].items[i].item;
    if (effect->object.kind == RPG_OBJECT_EFFECT && rpg_saving_holds_effect(saving, effect) &&
        effect->type->cast_phase) {
      add_entity(saving, rpg_extra(effect)->cast->aim.entity);
      add_event(saving, rpg_extra(effect)->cast->aim.holder);
    }
  }
  for (size_t i = 0; i < lists[RPG_SAVED_TIMERS].count; i++)
    add_event(saving, ((const rpg_delay *)lists[RPG_SAVED_TIMERS].items[i].item)->instance);
  for (size_t i = 0; i < lists[RPG_SAVED_RUNS].count; i++) {
    add_event(saving,
              ((const rpg_run *)lists[RPG_SAVED_RUNS].items[i].item)->trigger_context.instance);
  }
  for (uint32_t i = 0; i < rpg_catalogue_queue_length(saving->world); i++) {
    const rpg_queue_entry *entry = &saving->world->queue.entries.items[i];
    if (!rpg_saving_holds_entry(saving, entry))
      continue;
    if (entry->kind == RPG_ENTRY_TRIGGER || entry->kind == RPG_ENTRY_AWAITED) {
      add_entity(saving, entry->subject);
      add_event(saving, entry->instance);
    } else if (entry->kind == RPG_ENTRY_RESUME &&
               rpg_catalogue_is_resumable(saving, entry->subject)) {
      add_event(saving, entry->instance);
    }
  }
}

static void number_members(rpg_saving *saving, int list) {
  rpg_saving_sort(saving, list);
  for (size_t i = 0; i < saving->lists[list].count && saving->status == RPG_OK; i++) {
    rpg_sort_item *member = &saving->lists[list].items[i];
    void **note = rpg_saving_note(saving, member->item);
    member->keys[0] = list == RPG_SAVED_ENTITIES ? member->keys[0] : i;
    RPG_OUT(note, member);
  }
}

static bool can_resume(rpg_world *world, const rpg_run *run) {
  const rpg_script *script = &world->host->script;
  const rpg_rule *rule = run->trigger_context.rule;
  if (script->can_resume == NULL || run->phase != RPG_RUN_WAITING || run->lost_place ||
      rule->on_load != RPG_ON_LOAD_DEFAULT)
    return false;
  world->calls.frozen++;
  rpg_heap_raise_limit(world->heap); /* the binding's stack grows, in a full world too */
  const bool answer = script->can_resume(script->context, rule->run, run->state);
  rpg_heap_restore_limit(world->heap);
  world->calls.frozen--;
  return answer;
}

static void note_resumable_runs(rpg_saving *saving) {
  for (size_t i = 0; i < saving->lists[RPG_SAVED_RUNS].count; i++) {
    rpg_sort_item *member = &saving->lists[RPG_SAVED_RUNS].items[i];
    const rpg_run *run = member->item;
    member->keys[RUN_IS_RESUMABLE] = can_resume(saving->world, run);
    if (member->keys[RUN_IS_RESUMABLE] && run->wait == RPG_WAIT_EVENT)
      add_entity(saving, run->extra->awaited_entity);
  }
}

void rpg_catalogue_build(rpg_saving *saving) {
  (rpg_saving_is_export(saving) ? add_exported_objects : add_all_objects)(saving);
  rpg_saving_sort(saving, RPG_SAVED_EFFECTS);
  for (size_t i = 0; i < saving->lists[RPG_SAVED_EFFECTS].count; i++)
    add_gear_and_grants(saving, saving->lists[RPG_SAVED_EFFECTS].items[i].item);
  rpg_saving_sort(saving, RPG_SAVED_TIMERS);
  number_members(saving, RPG_SAVED_RUNS);
  note_resumable_runs(saving);
  add_events(saving);
  for (int list = 0; list < RPG_CATALOGUE_LISTS; list++)
    if (list != RPG_SAVED_RUNS)
      number_members(saving, list);
}

int64_t rpg_catalogue_position(rpg_saving *saving, const void *member) {
  const rpg_sort_item *listed = saving->status != RPG_OK ? NULL : rpg_saving_recall(saving, member);
  return listed == NULL ? -1 : (int64_t)listed->keys[0];
}

bool rpg_catalogue_claim(rpg_saving *saving, const rpg_object *object) {
  rpg_sort_item *listed = saving->status != RPG_OK ? NULL : rpg_saving_recall(saving, object);
  if (listed != NULL)
    listed->keys[IS_CLAIMED] = true;
  return listed != NULL;
}

bool rpg_catalogue_is_orphan(const rpg_sort_item *member) {
  const rpg_object *object = member->item;
  return object->live && object->owned && !member->keys[IS_CLAIMED];
}

static uint64_t key_of_run(rpg_saving *saving, const rpg_run *run, int key) {
  const int64_t position = rpg_catalogue_position(saving, run);
  return position < 0 ? 0 : saving->lists[RPG_SAVED_RUNS].items[position].keys[key];
}

bool rpg_catalogue_is_resumable(rpg_saving *saving, const rpg_run *run) {
  return key_of_run(saving, run, RUN_IS_RESUMABLE) != 0;
}

uint64_t rpg_catalogue_runs_ahead(rpg_saving *saving, const rpg_run *run) {
  return key_of_run(saving, run, RUNS_AHEAD);
}

int64_t rpg_saving_position(rpg_saving *saving, rpg_handle handle) {
  return rpg_catalogue_position(saving, rpg_objects_find(&saving->world->objects, handle));
}

bool rpg_saving_member(const rpg_saving *saving, rpg_saved_list list, size_t index,
                       rpg_saved_member *member) {
  if (index >= saving->lists[list].count || saving->status != RPG_OK)
    return false;
  const rpg_sort_item *listed = &saving->lists[list].items[index];
  *member = rpg_saved_member_of(saving->world, list, index, listed->item);
  if (list == RPG_SAVED_ENTITIES && !rpg_saving_holds(saving, listed->item))
    member->handle = (rpg_handle){0};
  if (list == RPG_SAVED_RUNS && listed->keys[RUN_IS_RESUMABLE])
    member->state = ((const rpg_run *)listed->item)->state;
  return true;
}

/* ---- Values, in the forms that docs/saves.md gives them ---- */

/* A number of fewer steps has at most 15 digits. */
#define REAL_LIMIT INT64_C(1000000000000000)

static void put(rpg_saving *saving, const char *key, rpg_tree_value value) {
  if (saving->status == RPG_OK)
    saving->writer.put(saving->writer.context, key, &value);
}

void rpg_put_object(rpg_saving *saving, const char *key) {
  put(saving, key, (rpg_tree_value){.kind = RPG_TREE_OBJECT});
}

void rpg_put_array(rpg_saving *saving, const char *key) {
  put(saving, key, (rpg_tree_value){.kind = RPG_TREE_ARRAY});
}

void rpg_put_end(rpg_saving *saving) {
  put(saving, NULL, (rpg_tree_value){.kind = RPG_TREE_NOTHING});
}

void rpg_put_boolean(rpg_saving *saving, const char *key, bool value) {
  put(saving, key, (rpg_tree_value){.kind = RPG_TREE_BOOLEAN, .integer = value});
}

void rpg_put_flag(rpg_saving *saving, const char *key, bool value) {
  if (value)
    rpg_put_boolean(saving, key, true);
}

void rpg_put_integer(rpg_saving *saving, const char *key, int64_t value) {
  put(saving, key, (rpg_tree_value){.kind = RPG_TREE_INTEGER, .integer = value});
}

void rpg_put_text(rpg_saving *saving, const char *key, const char *text) {
  if (text != NULL)
    put(saving, key, (rpg_tree_value){.kind = RPG_TREE_TEXT, .text = text, .size = strlen(text)});
}

void rpg_put_bits(rpg_saving *saving, const char *key, uint64_t bits) {
  char digits[2 * sizeof bits + 1];
  (void)snprintf(digits, sizeof digits, "%016" PRIx64, bits);
  rpg_put_text(saving, key, digits);
}

void rpg_put_number(rpg_saving *saving, const char *key, rpg_number number) {
  if (number == RPG_NONE)
    return;
  if (number % RPG_ONE == 0)
    rpg_put_integer(saving, key, number / RPG_ONE);
  else if (rpg_magnitude(number) < REAL_LIMIT)
    put(saving, key, (rpg_tree_value){.kind = RPG_TREE_REAL, .real = rpg_number_to_double(number)});
  else
    rpg_put_text(saving, key, rpg_digits_of(number).text);
}

void rpg_put_value(rpg_saving *saving, const char *key, rpg_number number, bool is_boolean) {
  if (is_boolean)
    rpg_put_boolean(saving, key, number != 0);
  else
    rpg_put_number(saving, key, number);
}

void rpg_put_name(rpg_saving *saving, const char *key, rpg_name name) {
  rpg_put_text(saving, key, rpg_borrow_text(saving->world, name));
}

void rpg_put_names(rpg_saving *saving, const char *key, rpg_name_list names) {
  if (names.count == 0)
    return;
  rpg_put_array(saving, key);
  for (size_t i = 0; i < names.count; i++)
    rpg_put_name(saving, NULL, names.items[i]);
  rpg_put_end(saving);
}

void rpg_put_numbers(rpg_saving *saving, const char *key, rpg_number_list numbers) {
  if (numbers.count == 0)
    return;
  rpg_put_object(saving, key);
  for (size_t i = 0; i < numbers.count; i++) {
    /* A host may name an aura's param twice in a row, but a key stands once. The last counts. */
    if (!saving->is_checksum && i + 1 < numbers.count &&
        numbers.items[i].name.index == numbers.items[i + 1].name.index)
      continue;
    rpg_put_number(saving, rpg_borrow_text(saving->world, numbers.items[i].name),
                   numbers.items[i].value);
  }
  rpg_put_end(saving);
}

void rpg_put_number_array(rpg_saving *saving, const char *key, rpg_number_list numbers) {
  rpg_put_array(saving, key);
  for (size_t i = 0; i < numbers.count; i++) {
    rpg_put_object(saving, NULL);
    rpg_put_name(saving, "name", numbers.items[i].name);
    rpg_put_number(saving, "value", numbers.items[i].value);
    rpg_put_end(saving);
  }
  rpg_put_end(saving);
}

void rpg_put_formula(rpg_saving *saving, const char *key, const rpg_formula *formula) {
  rpg_put_text(saving, key, formula == NULL ? NULL : formula->text);
}

void rpg_put_entity(rpg_saving *saving, const char *key, const rpg_entity *entity) {
  if (entity != NULL)
    rpg_put_integer(saving, key, (int64_t)entity->number);
}

void rpg_put_position(rpg_saving *saving, const char *key, const void *member) {
  if (member != NULL)
    rpg_put_integer(saving, key, rpg_catalogue_position(saving, member));
}

bool rpg_tree_takes_text(const char *bytes, size_t size) { return rpg_is_utf8(bytes, size); }

bool rpg_tree_takes_real(double real, rpg_number *number) {
  return rpg_number_from_double(real, number) && rpg_magnitude(*number) < REAL_LIMIT &&
         rpg_number_to_double(*number) == real;
}

void rpg_put_unless_zero(rpg_saving *saving, const char *key, rpg_number number) {
  rpg_put_number(saving, key, number == 0 ? RPG_NONE : number);
}
