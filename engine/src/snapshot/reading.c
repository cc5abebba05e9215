/* Fetching structures from a snapshot's image, and pairing two snapshots' entities. */
#include "snapshot/snapshot.h"

#include <string.h>

enum { TEXT_STEP = 32 };

/* ---- Fetching ---- */

void rpg_reading_begin(rpg_reading *reading, const rpg_snapshot *snapshot, rpg_arena *arena) {
  reading->image = snapshot == NULL ? NULL : snapshot->image;
  reading->arena = arena;
  RPG_FETCH(reading, snapshot == NULL ? NULL : snapshot->world, &reading->world);
}

void rpg_fetch(const rpg_reading *reading, const void *address, void *out, size_t size) {
  if (address == NULL || !rpg_image_read(reading->image, address, out, size))
    memset(out, 0, size);
}

void *rpg_fetch_pointer(const rpg_reading *reading, const void *address) {
  void *pointer = NULL;
  RPG_FETCH(reading, address, &pointer);
  return pointer;
}

const rpg_node *rpg_fetch_next(const rpg_reading *reading, const rpg_node *node) {
  rpg_node copy;
  RPG_FETCH(reading, node, &copy);
  return copy.next == 0 ? NULL : node + copy.next;
}

rpg_handle rpg_fetch_handle(const rpg_reading *reading, rpg_object object) {
  rpg_object_slot slot;
  RPG_FETCH(reading, rpg_slot_at(&reading->world.objects, object.slot), &slot);
  return (rpg_handle){object.slot, slot.generation};
}

const rpg_symbol *rpg_fetch_symbol(const rpg_reading *reading, rpg_name name) {
  rpg_names names;
  RPG_FETCH(reading, reading->world.names, &names);
  if (name.index >= names.symbols.count)
    return NULL;
  const rpg_symbol *symbol = rpg_fetch_pointer(reading, names.symbols.items + name.index);
  rpg_name found;
  RPG_FETCH(reading, &symbol->name, &found);
  return RPG_SAME(found, name) ? symbol : NULL;
}

static size_t fetch_length(const rpg_reading *reading, const char *address) {
  for (size_t length = 0;;) {
    /* An aligned step never runs over the end of the image. */
    char step[TEXT_STEP];
    const size_t size = TEXT_STEP - ((uintptr_t)address + length) % TEXT_STEP;
    rpg_fetch(reading, address + length, step, size);
    const char *end = memchr(step, '\0', size);
    if (end != NULL)
      return length + (size_t)(end - step);
    length += size;
  }
}

const char *rpg_fetch_text(const rpg_reading *reading, const char *address) {
  const size_t length = address == NULL ? 0 : fetch_length(reading, address);
  char *text = length == 0 ? NULL : rpg_arena_alloc(reading->arena, length + 1, 1);
  if (text == NULL)
    return "";
  rpg_fetch(reading, address, text, length);
  return text;
}

/* Its value is all zeros if the map has no such key. */
static rpg_map_entry fetch_entry(const rpg_reading *reading, rpg_map map, uint64_t key) {
  uint32_t at = rpg_map_home(key, map.capacity);
  for (uint32_t probes = map.capacity; probes > 0; probes--) {
    rpg_map_entry entry;
    RPG_FETCH(reading, map.entries + at, &entry);
    if (entry.key == key || entry.key == 0)
      return entry;
    at = (at + 1) & (map.capacity - 1);
  }
  return (rpg_map_entry){0};
}

/* ---- Entities ---- */

/* `entity` is a copy. */
static const rpg_node *fetch_first(const rpg_reading *reading, const rpg_entity *entity,
                                   rpg_list_kind kind) {
  const rpg_list_key key = rpg_key(kind, 0, 0);
  return rpg_keyed_list_may_exist(entity, key)
             ? fetch_entry(reading, entity->keyed_lists, key).list.first
             : NULL;
}

static bool fetch_entity_at(const rpg_reading *reading, const rpg_entity *address,
                            rpg_found_entity *found) {
  found->address = address;
  if (address == NULL)
    return false;
  rpg_entity entity;
  RPG_FETCH(reading, address, &entity);
  const rpg_handle handle = rpg_fetch_handle(reading, entity.object);
  *found =
      (rpg_found_entity){.address = address,
                         .key = {entity.number, {handle.index, handle.generation}, entity.user_id},
                         .built_in = {rpg_truth(entity.alive), entity.position.x, entity.position.y,
                                      entity.position.z, entity.team},
                         .cells = entity.cells,
                         .cell_count = entity.cell_count,
                         .tags = entity.tags,
                         .has_tag_modifiers = entity.has_tag_modifiers,
                         .first_effect = entity.effects.first};
  found->first_display = fetch_first(reading, &entity, RPG_LIST_DISPLAYS);
  found->has_motions = fetch_first(reading, &entity, RPG_LIST_MOTIONS) != NULL ||
                       fetch_first(reading, &entity, RPG_LIST_COOLDOWNS) != NULL;
  return true;
}

bool rpg_fetch_entity(const rpg_reading *reading, uint64_t number, rpg_found_entity *found) {
  const rpg_entities *entities = &reading->world.entities;
  if (number == 0)
    return fetch_entity_at(reading, entities->world, found);
  const rpg_number_page *address =
      fetch_entry(reading, entities->by_number, rpg_page_key(number)).pointer;
  rpg_number_page page = {0};
  if (address != NULL)
    RPG_FETCH(reading, address, &page);
  return fetch_entity_at(reading, page.entities[number % RPG_NUMBERS_PER_PAGE], found);
}

/* The world's entity is followed by the oldest. */
static bool fetch_next_entity(const rpg_reading *reading, rpg_found_entity *found) {
  const rpg_node *next = found->key.number == 0
                             ? reading->world.entities.all.first
                             : rpg_fetch_next(reading, &found->address->in_world);
  return fetch_entity_at(reading, RPG_CONTAINER(rpg_entity, in_world, next), found);
}

size_t rpg_snapshot_entities(const rpg_snapshot *snapshot, rpg_entity_key *entities,
                             size_t capacity) {
  rpg_reading reading;
  rpg_reading_begin(&reading, snapshot, NULL);
  rpg_found_entity found;
  if (entities != NULL && rpg_fetch_entity(&reading, 0, &found))
    for (size_t i = 0; i < capacity && fetch_next_entity(&reading, &found); i++)
      entities[i] = found.key;
  return reading.world.entities.count;
}

/* ---- Pairing ---- */

void rpg_pairing_begin(rpg_pairing *pair, const rpg_snapshot *before, const rpg_snapshot *after,
                       rpg_arena *arena) {
  pair->was = pair->is = NULL;
  rpg_reading_begin(&pair->before, before, arena);
  rpg_reading_begin(&pair->after, after, arena);
  (void)rpg_fetch_entity(&pair->before, 0, &pair->old_entity);
  (void)rpg_fetch_entity(&pair->after, 0, &pair->new_entity);
}

/* Two lines of history that part at a restore give out the same numbers and ids. */
static bool is_one_entity(const rpg_pairing *pair) {
  const rpg_found_entity *was = &pair->old_entity;
  const rpg_found_entity *is = &pair->new_entity;
  if (!RPG_SAME(was->key.id, is->key.id) || was->key.user_id != is->key.user_id)
    return false;
  char names[2][RPG_MAX_NAME_LENGTH + 1];
  const size_t size = (size_t)rpg_min((int64_t)fetch_length(&pair->before, was->address->name) + 1,
                                      sizeof names[0]);
  rpg_fetch(&pair->before, was->address->name, names[0], size);
  rpg_fetch(&pair->after, is->address->name, names[1], size);
  return memcmp(names[0], names[1], size) == 0;
}

bool rpg_pairing_next(rpg_pairing *pair) {
  if (pair->was != NULL)
    (void)fetch_next_entity(&pair->before, &pair->old_entity);
  if (pair->is != NULL)
    (void)fetch_next_entity(&pair->after, &pair->new_entity);
  pair->was = pair->old_entity.address == NULL ? NULL : &pair->old_entity;
  pair->is = pair->new_entity.address == NULL ? NULL : &pair->new_entity;
  if (pair->was != NULL && pair->is != NULL) {
    if (pair->was->key.number > pair->is->key.number)
      pair->was = NULL;
    else if (pair->was->key.number < pair->is->key.number || !is_one_entity(pair))
      pair->is = NULL;
  }
  return pair->was != NULL || pair->is != NULL;
}
