/* Mark and sweep for names and tag sets. */
#include "sim/entities/name_collector.h"

#include "base/heap_poison.h"
#include "core/world.h"
#include "sim/effects/trigger.h"
#include "sim/stats/cell.h"

enum {
  WORD = sizeof(uint64_t),
  /* New names and sets may take this fraction of the engine's memory, or of the room that is left.
   * The binding's strings and the maps' growth come on top. */
  SHARE_OF_ENGINE = 4,
  SHARE_OF_ROOM = 16,
  LEAST_ALLOWANCE = 8 << 10
};

/* The marks lie outside the world, so that a collection dirties few of a snapshot's pages. */
typedef struct collector {
  rpg_world *world;
  const rpg_names *names;
  uintptr_t start;
  size_t extent;
  uint8_t *marks; /* a bit for each word of the heap */
} collector;

/* ---- Marking ---- */

static void mark_address(collector *self, uintptr_t address) {
  const size_t offset = address - self->start;
  if (offset < self->extent)
    self->marks[offset / WORD / 8] |= (uint8_t)(1U << offset / WORD % 8);
}

static bool is_marked(const collector *self, const void *block, size_t size) {
  const size_t offset = (uintptr_t)block - self->start;
  for (size_t word = offset / WORD; word * WORD < offset + size; word++)
    if ((self->marks[word / 8] >> word % 8 & 1U) != 0)
      return true;
  return false;
}

static void mark_name(collector *self, rpg_name name) {
  mark_address(self, (uintptr_t)rpg_names_find(self->names, name));
}

static void mark_names(collector *self, rpg_name_list names) {
  for (size_t i = 0; i < names.count; i++)
    mark_name(self, names.items[i]);
}

/* A block is read to the end of its size class. A name may stand at any multiple of four bytes. */
RPG_READS_POISON static void mark_block(void *context, const void *block, size_t size) {
  collector *self = context;
  const uint32_t name_count = self->names->symbols.count;
  const rpg_any_word *words = block;
  uint32_t previous = UINT32_MAX;
  for (size_t i = 0; i < size / WORD; i++) {
    const union {
      uint64_t whole;
      uint32_t halves[2];
      uintptr_t addresses[WORD / sizeof(uintptr_t)];
    } word = {words[i]};
    for (size_t k = 0; k < WORD / sizeof(uintptr_t); k++)
      mark_address(self, word.addresses[k]);
    if (word.halves[0] % 2 == 1 && previous < name_count)
      mark_name(self, (rpg_name){previous, word.halves[0]});
    if (word.halves[1] % 2 == 1 && word.halves[0] < name_count)
      mark_name(self, (rpg_name){word.halves[0], word.halves[1]});
    previous = word.halves[1];
  }
}

/* A trigger's key holds the name of a definition, which is kept anyway. */
static void mark_keyed_lists(collector *self, const rpg_entity *entity) {
  RPG_EACH_ENTRY (entry, entity, RPG_KEPT_COMPONENT)
    mark_address(self, (uintptr_t)self->names->symbols.items[(uint32_t)(entry->key >> 24)]);
}

static void mark_notices(collector *self, const rpg_batch *batch) {
  for (size_t at = 0; at < batch->count; at++) {
    const rpg_notice *notice = &batch->items[at];
    mark_name(self, notice->name);
    if (notice->event != NULL) {
      mark_name(self, notice->event->name);
      mark_names(self, notice->event->tags);
      for (size_t i = 0; i < notice->event->fields.count; i++)
        mark_name(self, notice->event->fields.items[i].name);
    }
    for (size_t i = 0; notice->shown != NULL && i < notice->shown->value_count; i++)
      mark_name(self, notice->shown->values[i].name);
  }
}

static void mark_world(collector *self) {
  rpg_world *world = self->world;
  const rpg_objects *objects = &world->objects;
  for (uint32_t row = 0; row < objects->ids[RPG_ENTITY_IDS].rows.count; row++) {
    rpg_entity *entity = rpg_object_in_slot(objects, row * RPG_ID_TABLES + RPG_ENTITY_IDS);
    if (entity != NULL) {
      rpg_variants_free(world, entity); /* their keys are serials, which are dealt anew */
      rpg_tag_cells_free_empty(world, entity);
      mark_keyed_lists(self, entity);
    }
  }
  mark_block(self, world, sizeof *world);
  mark_name(self, self->names->source);
  mark_name(self, self->names->target);
  mark_name(self, self->names->ability);
  rpg_zone_visit(world->zone, mark_block, self);
  rpg_zone_visit(world->definitions.zone, mark_block, self);
  mark_notices(self, &world->host->mailbox.waiting);
  mark_notices(self, &world->host->mailbox.polled);
}

/* ---- Sweeping ---- */

/* Those that stay are numbered from the start, so that serials never run out. */
static void sweep_tag_sets(collector *self) {
  rpg_names *names = self->world->names;
  rpg_map_free(names->zone, &names->wider_tags);
  names->tag_set_count = names->no_tags->serial;
  for (rpg_tags **link = &names->newest_set; *link != NULL;) {
    rpg_tags *set = *link;
    if (set->is_kept || is_marked(self, set, rpg_tags_size(set->count))) {
      set->serial = ++names->tag_set_count;
      set->filtered_as_of = 0;
      mark_names(self, rpg_tags_list(set));
      link = &set->older;
    } else {
      *link = set->older;
      rpg_tags_free(names, set);
    }
  }
  rpg_map_shrink(names->zone, &names->sets_by_hash);
  rpg_forget_screenings(self->world);
}

static bool is_used(const collector *self, const rpg_symbol *symbol) {
  return symbol->is_kept || symbol->against != NULL ||
         rpg_host_keeps_name(self->world->host, symbol->name) ||
         is_marked(self, symbol, rpg_symbol_size(symbol->length));
}

static void sweep_symbols(collector *self) {
  rpg_names *names = self->world->names;
  for (uint32_t i = 0; i < names->symbols.count; i++) {
    const rpg_symbol *symbol = names->symbols.items[i];
    if (symbol != names->vacancy && is_used(self, symbol)) {
      for (const rpg_symbol *up = symbol; up != NULL; up = up->parent)
        mark_address(self, (uintptr_t)up);
      for (const rpg_symbol *up = symbol->against; up != NULL; up = up->parent)
        mark_address(self, (uintptr_t)up);
    }
  }
  for (uint32_t i = names->symbols.count; i-- > 0;) {
    rpg_symbol *symbol = names->symbols.items[i];
    if (symbol != names->vacancy && !is_marked(self, symbol, 1))
      rpg_symbol_free(names, symbol);
  }
  rpg_names_fit_buckets(names);
}

/* ---- When ---- */

static void set_allowance(rpg_world *world) {
  const uint64_t by_work = rpg_world_memory(world).engine / SHARE_OF_ENGINE + RPG_FIRST_ALLOWANCE;
  world->names->allowance =
      (size_t)rpg_lesser(by_work, rpg_heap_room(world->heap) / SHARE_OF_ROOM + LEAST_ALLOWANCE);
}

static void collect(rpg_world *world, bool names_too) {
  rpg_names *names = world->names;
  collector self = {world, names, (uintptr_t)world->heap, rpg_heap_extent(world->heap), NULL};
  self.marks = rpg_host_alloc(rpg_allocator_of(world), self.extent / WORD / 8 + 1, 1);
  if (self.marks != NULL) {
    mark_world(&self);
    sweep_tag_sets(&self);
    if (names_too)
      sweep_symbols(&self);
    rpg_host_free(self.marks);
  }
  const rpg_script *script = &world->host->script;
  if (script->forget_names != NULL) {
    world->calls.frozen++;
    script->forget_names(script->context);
    world->calls.frozen--;
  }
  set_allowance(world);
  names->new_set_bytes = 0;
  names->new_name_bytes = names_too ? 0 : names->new_name_bytes;
  rpg_names_note_growth(names);
}

static bool is_at_rest(const rpg_world *world) {
  const rpg_calls *calls = &world->calls;
  return !calls->ticking && calls->entries == 0 && calls->frozen == 0 && calls->frame == NULL &&
         world->definitions.reload == NULL;
}

/* A world that has grown since the last collection may turn out to allow more. */
static bool is_still_due(rpg_world *world) {
  if (world->names->allowance != 0) {
    set_allowance(world);
    rpg_names_note_growth(world->names);
  }
  return world->names->is_collection_due;
}

void rpg_collect_names(rpg_world *world) {
  if (is_at_rest(world) && is_still_due(world))
    collect(world, true);
}

void rpg_collect_before_call(rpg_world *world) {
  const rpg_names *names = world->names;
  if (world->host->script.forget_names == NULL)
    rpg_collect_names(world);
  else if (is_at_rest(world) && is_still_due(world) && names->new_set_bytes > names->allowance / 2)
    collect(world, false);
}

const bool *rpg_names_due_flag(const rpg_world *world) { return &world->names->is_collection_due; }
