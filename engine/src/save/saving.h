/* One walk over the state of play, for a save, an export or a checksum.
 *
 * It allocates nothing in the world and evaluates nothing, though motions catch up. What it writes
 * owes nothing to slots, serials, caches or the order of a map, so a world and its loaded copy
 * write the same. */
#ifndef RPG_SAVING_H
#define RPG_SAVING_H

#include "save/format.h"
#include "sim/rules/run.h"

/* The lists that only the engine refers to follow the public ones. */
enum {
  RPG_SAVED_CHASES = RPG_SAVED_LISTS,
  RPG_SAVED_TRUE_RULES,
  RPG_SAVED_AURA_TARGETS,      /* those of one aura at a time */
  RPG_SAVED_TRIGGER_COOLDOWNS, /* those of one entity at a time */
  RPG_SAVED_UNTESTED_RULES,
  RPG_CATALOGUE_LISTS
};

typedef struct rpg_catalogue_list {
  rpg_sort_item *items;
  size_t count, capacity;
} rpg_catalogue_list;

struct rpg_saving {
  rpg_world *world;
  rpg_tree_writer writer;
  bool is_checksum;
  rpg_entity_list exported; /* empty unless it is an export */
  rpg_status status;
  /* Of the first failure. The walk goes on, and a read that fails would replace the world's. */
  char message[RPG_MESSAGE_SIZE];
  rpg_catalogue_list lists[RPG_CATALOGUE_LISTS];
  struct rpg_note *notes;
  size_t note_count, note_capacity;
  rpg_arena arena;
};

/* ---- Working memory ---- */

/* Frees it, and gives the status of the walk. */
rpg_status rpg_saving_end(rpg_saving *saving);
void rpg_saving_push(rpg_saving *saving, int list, rpg_sort_item member);
void rpg_saving_sort(rpg_saving *saving, int list);

/* ---- The catalogue ---- */

/* Whether the walk writes what belongs to the entity. An export only refers to the others, as if
 * they had been despawned. */
bool rpg_saving_holds(const rpg_saving *saving, const rpg_entity *entity);
/* Whether it is written as live. */
bool rpg_saving_holds_effect(const rpg_saving *saving, const rpg_effect *effect);
bool rpg_saving_holds_entry(const rpg_saving *saving, const rpg_queue_entry *entry);

/* Fills and orders the lists. What has ended is in them only if something saved refers to it. */
void rpg_catalogue_build(rpg_saving *saving);
/* Sorted by subject, then by rule, then by the age of the effect. */
void rpg_catalogue_add_rule(rpg_saving *saving, int list, rpg_rule_instance *instance);
/* Of an object or event instance in its list; below 0 if it is in none. */
int64_t rpg_catalogue_position(rpg_saving *saving, const void *member);
/* Of a run in the catalogue: whether the save holds its place; how many stand before it in the run
 * list of its rule and subject. */
bool rpg_catalogue_is_resumable(rpg_saving *saving, const rpg_run *run);
uint64_t rpg_catalogue_runs_ahead(rpg_saving *saving, const rpg_run *run);
/* Notes that a run in the catalogue owns the object. False if that is in no list. */
bool rpg_catalogue_claim(rpg_saving *saving, const rpg_object *object);
/* For a member of a list of objects, once all runs have claimed theirs. */
bool rpg_catalogue_is_orphan(const rpg_sort_item *member);
/* How many queue entries the walk visits. */
uint32_t rpg_catalogue_queue_length(const rpg_world *world);

/* ---- Writing. Each of the first two leaves out null. ---- */

void rpg_put_entity(rpg_saving *saving, const char *key, const rpg_entity *entity);
void rpg_put_position(rpg_saving *saving, const char *key, const void *member);
void rpg_put_value(rpg_saving *saving, const char *key, rpg_number number, bool is_boolean);
void rpg_put_unless_zero(rpg_saving *saving, const char *key, rpg_number number);
void rpg_put_formula(rpg_saving *saving, const char *key, const rpg_formula *formula);

/* Writes the members of one object. */
typedef void rpg_write_fn(rpg_saving *saving, const void *member);

/* switched_off.c. It writes nothing while no callback is. */
void rpg_write_switched_off(rpg_saving *saving);

/* write_entities.c */
rpg_write_fn rpg_write_entity, rpg_write_chase, rpg_write_display, rpg_write_watcher;
rpg_write_fn rpg_write_gear, rpg_write_effect;

#endif
