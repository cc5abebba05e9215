/* An entity: the fields that all entities use, its keyed lists, and the indexes that find it. */
#ifndef RPG_ENTITY_H
#define RPG_ENTITY_H

#include "base/age_index.h"
#include "base/sort_buffer.h"
#include "core/names.h"
#include "core/object.h"

/* The listeners for a change to a value, each served at its own moment (sim/stats/change.h). */
typedef enum rpg_channel {
  RPG_CHANNEL_SETTLE,   /* the end of the call: resources, watchers, effects' `when` */
  RPG_CHANNEL_LIVE,     /* the start of a tick: live buffs that it is the source of */
  RPG_CHANNEL_WAITS,    /* step 3 */
  RPG_CHANNEL_RULES,    /* step 4 */
  RPG_CHANNEL_DISPLAYS, /* step 6 */
  RPG_CHANNEL_NOTICES,  /* the end of a tick: values that the host follows */
  RPG_CHANNELS
} rpg_channel;

/* The lists of an entity. Each costs nothing until it has a member. Members that are objects, runs
 * aside, have their node right after their header. */
typedef enum rpg_list_kind {
  RPG_LIST_INSTANCES = 1,  /* by effect type: rpg_effect, oldest first */
  RPG_LIST_BY_SOURCE,      /* by effect type and source: rpg_link */
  RPG_LIST_HOOKS,          /* by event: rpg_link, by priority and age */
  RPG_LIST_EVENT_RULES,    /* by event: rpg_link */
  RPG_LIST_SHIELDS,        /* rpg_link, by priority and age */
  RPG_LIST_IMMUNITIES,     /* rpg_link */
  RPG_LIST_CONDITIONAL,    /* rpg_link: effects with a `when` */
  RPG_LIST_GROUP,          /* by group: rpg_link, strongest first */
  RPG_LIST_AURAS,          /* rpg_link: those that it carries */
  RPG_LIST_DEPENDANTS,     /* rpg_link: buffs anywhere that follow it as their source */
  RPG_LIST_AURA_TARGETS,   /* by effect type: rpg_aura_target */
  RPG_LIST_GEAR,           /* rpg_gear, in the order equipped */
  RPG_LIST_MODIFIERS,      /* rpg_loose_modifiers */
  RPG_LIST_WATCHERS,       /* rpg_watcher, by value and age */
  RPG_LIST_MOTIONS,        /* rpg_motion: chases and regeneration */
  RPG_LIST_COOLDOWNS,      /* rpg_motion */
  RPG_LIST_CASTS_AT,       /* rpg_cast: those that have it as their target */
  RPG_LIST_RULE_INSTANCES, /* rpg_rule_instance */
  RPG_LIST_RUNS,           /* by rule and effect: rpg_run, waiting before held */
  RPG_LIST_SENSING_RUNS,   /* rpg_run: waits that follow a condition */
  RPG_LIST_AWAITED,        /* by event: rpg_run, in the order the waits began */
  RPG_LIST_DELAYS,         /* rpg_delay */
  RPG_LIST_DISPLAYS,       /* rpg_display */
  /* Counts, not lists; both by effect type. */
  RPG_TALLY_INSTANCES,
  RPG_TALLY_CLEARED,
  /* Single pointers and numbers. */
  RPG_KEPT_TAG_CELLS, /* by tag: the cells of its modifiers by that tag */
  RPG_KEPT_VARIANTS,  /* by stat: its cached reads with tags */
  RPG_KEPT_TRIGGER,   /* by effect type and trigger: the tick at which its cooldown is over */
  RPG_KEPT_CAST_END,  /* when its last cast or channel ended, in exact ticks */
  RPG_KEPT_COMPONENT, /* by name: a pointer */
  RPG_KEPT_NOTICED    /* by value: the number in its last notice */
} rpg_list_kind;

struct rpg_entity {
  rpg_object object;  /* live until it is despawned */
  rpg_cell *cells;    /* sorted by key */
  uint64_t cell_bits; /* the `cell_bit` of each value that it has had a cell for */
  uint32_t cell_count;
  bool alive : 1;
  bool readable : 1;
  bool host_owned : 1;
  bool dying : 1;
  bool spawning : 1;
  bool is_logged : 1;    /* it is among the change log's `pending` */
  bool cycles_stale : 1; /* its modifiers have changed since cycles were looked for */
  bool cache_shed : 1;   /* see rpg_shed_cache() */
  bool has_totals : 1;   /* sim/stats/running_totals.h */
  bool in_grid : 1;
  bool indexes_effects : 1;   /* sim/effects/tag_index.h */
  bool departure_handled : 1; /* its `despawned` event has left the queue */
  bool settle_listed : 1;
  bool is_world : 1;
  bool is_elsewhere : 1;      /* it lives in another world, and is despawned in this one */
  bool has_tag_modifiers : 1; /* or has ever had */
  uint16_t holds;             /* calls in progress that will settle it */
  rpg_mask any_interest;      /* the union of its inputs and interests, for an early exit */
  rpg_mask keen_interest;     /* of the channels that hear every change */
  uint16_t deaths;            /* wraps round; a hit compares it across its hooks */
  uint16_t spare_cells;       /* room beyond `cell_count` */
  uint32_t last_hit;          /* the slot of its last target, as a hint: sim/entities/prefetch.h */
  uint64_t keyed_list_bits;   /* rpg_keyed_list_bit() of each that it has ever had */
  rpg_map keyed_lists;
  rpg_mask changed[RPG_CHANNELS], interest[RPG_CHANNELS];
  rpg_mask stat_inputs;
  rpg_mask world_inputs;       /* unless 0, it is among the world's readers */
  uint32_t backward_modifiers; /* that read a stat no older than theirs: a cycle needs one */
  uint32_t effect_count;
  rpg_list effects; /* oldest first */
  const rpg_tags *tags;
  uint64_t user_id;
  rpg_node in_world;
  /* What a range query reads. */
  rpg_node in_cell;
  rpg_point position;
  rpg_number team;
  uint64_t number;
  char name[];
};

/* What nearly all work on an entity reads. */
#define RPG_ENTITY_HOT_BYTES offsetof(rpg_entity, changed[RPG_CHANNEL_SETTLE + 1])

/* Where its cells lie (sim/stats/cell.h). All zeros for an entity that cannot be read. */
typedef struct rpg_cell_index {
  const rpg_cell *cells;
  uint32_t cell_count;
  uint32_t generation; /* of its id */
} rpg_cell_index;

/* Entities with consecutive numbers share one entry of the map, to keep the map small.
 */
enum { RPG_NUMBERS_PER_PAGE = 8 };

typedef struct rpg_number_page {
  rpg_entity *entities[RPG_NUMBERS_PER_PAGE];
} rpg_number_page;

static inline uint64_t rpg_page_key(uint64_t number) { return number / RPG_NUMBERS_PER_PAGE + 1; }

typedef struct rpg_entities {
  rpg_entity *world;
  rpg_list all; /* the valid ones but the world's, oldest first */
  uint32_t count;
  rpg_map by_number; /* rpg_page_key() -> an rpg_number_page */
  rpg_map by_user_id;
  uint64_t last_number;
  uint32_t scripted_count;
  RPG_ARRAY(rpg_entity *) departed; /* their values go at the end of this tick */
} rpg_entities;

_Static_assert(RPG_KEPT_NOTICED < 32, "each kind has a bit in the low half of `keyed_list_bits`");

typedef uint64_t rpg_list_key;

/* `index` is a definition's, below 2^24; `slot` an object's. */
static inline rpg_list_key rpg_key(rpg_list_kind kind, uint32_t index, uint32_t slot) {
  return (uint64_t)kind << 56 | (uint64_t)slot << 24 | (index & 0xFFFFFF);
}

static inline rpg_list_kind rpg_kind_of_key(rpg_list_key key) { return (rpg_list_kind)(key >> 56); }

/* A bit for each kind, and one for the hooks of each event. Most look-ups find nothing, and this
 * filter ends them before they reach the map. */
static inline uint64_t rpg_keyed_list_bit(rpg_list_key key) {
  const rpg_list_kind kind = rpg_kind_of_key(key);
  return UINT64_C(1) << (kind == RPG_LIST_HOOKS ? 32 + key % 32 : kind);
}

static RPG_INLINE bool rpg_keyed_list_may_exist(const rpg_entity *entity, rpg_list_key key) {
  return (entity->keyed_list_bits & rpg_keyed_list_bit(key)) != 0;
}

rpg_list rpg_keyed_list_find(const rpg_entity *entity, rpg_list_key key);

static RPG_INLINE rpg_list rpg_keyed_list_at(const rpg_entity *entity, rpg_list_key key) {
  return rpg_keyed_list_may_exist(entity, key) ? rpg_keyed_list_find(entity, key)
                                               : (rpg_list){NULL};
}

/* For a kind of which an entity has only one list. */
static RPG_INLINE rpg_list rpg_keyed_list_of(const rpg_entity *entity, rpg_list_kind kind) {
  return rpg_keyed_list_at(entity, rpg_key(kind, 0, 0));
}

/* The entry, which is added if need be, or its list. The pointer is good until the entity's keyed
 * lists next change. */
rpg_map_entry *rpg_keyed_list_entry(rpg_world *world, rpg_entity *entity, rpg_list_key key);
rpg_list *rpg_keyed_list_open(rpg_world *world, rpg_entity *entity, rpg_list_key key);

static inline void rpg_keyed_list_join(rpg_world *world, rpg_entity *entity, rpg_list_key key,
                                       rpg_node *node) {
  rpg_list_append(rpg_keyed_list_open(world, entity, key), node);
}

static inline void rpg_keyed_list_leave(rpg_entity *entity, rpg_list_key key, rpg_node *node) {
  rpg_map_unlist(&entity->keyed_lists, key, node);
}

static inline uint64_t rpg_tally(const rpg_entity *entity, rpg_list_key key) {
  const rpg_map_entry *entry =
      rpg_keyed_list_may_exist(entity, key) ? rpg_map_find(&entity->keyed_lists, key) : NULL;
  return entry == NULL ? 0 : entry->count;
}

/* For the kinds that have an entry for each key: steps `*at`, from 0, over the entries of one. */
static inline rpg_map_entry *rpg_keyed_list_next(const rpg_entity *entity, rpg_list_kind kind,
                                                 uint32_t *at) {
  while (rpg_keyed_list_may_exist(entity, rpg_key(kind, 0, 0)) &&
         *at < entity->keyed_lists.capacity) {
    rpg_map_entry *entry = &entity->keyed_lists.entries[(*at)++];
    if (rpg_kind_of_key(entry->key) == kind)
      return entry;
  }
  return NULL;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): a declared name cannot be bracketed. */
#define RPG_EACH_ENTRY(entry, entity, kind)                                                        \
  for (uint32_t entry##_at = 0; entry##_at < (entity)->keyed_lists.capacity;                       \
       entry##_at = UINT32_MAX)                                                                    \
    for (rpg_map_entry *entry = rpg_keyed_list_next(entity, kind, &entry##_at); entry != NULL;     \
         entry = rpg_keyed_list_next(entity, kind, &entry##_at))
/* NOLINTEND(bugprone-macro-parentheses) */

/* Null if there is no such entry. */
static RPG_INLINE void *rpg_kept(const rpg_entity *entity, rpg_list_key key) {
  return rpg_keyed_list_may_exist(entity, key) ? rpg_map_get(&entity->keyed_lists, key) : NULL;
}

void rpg_tally_add(rpg_world *world, rpg_entity *entity, rpg_list_key key, int change);

/* Prefetches the cells and the keyed lists, which nearly all work on an entity reads next. */
static inline void rpg_entity_prefetch_parts(const rpg_entity *entity) {
  rpg_prefetch(entity->cells, (size_t)2 * RPG_CACHE_LINE);
  rpg_prefetch(entity->keyed_lists.entries, (size_t)2 * RPG_CACHE_LINE);
}

static inline bool rpg_is_valid(const rpg_entity *entity) {
  return entity != NULL && entity->object.live;
}

static inline bool rpg_is_world(const rpg_entity *entity) { return entity->is_world; }

/* During rpg_despawn_exported(), which runs none of its callbacks. */
static inline bool rpg_is_leaving(const rpg_entity *entity) {
  return entity->is_elsewhere && !entity->departure_handled;
}

/* An `each` that was given never selects the world's entity. */
static inline bool rpg_each_selects(rpg_each each, const rpg_entity *entity) {
  return each.given && !rpg_is_world(entity) &&
         (each.tag == NULL || rpg_tags_have(entity->tags, each.tag));
}

/* The valid one, or null. Not for the world's. */
rpg_entity *rpg_entity_numbered(const rpg_world *world, uint64_t number);

/* To read from: RPG_ERROR_STALE unless it is readable. */
rpg_status rpg_entity_to_read(rpg_world *world, rpg_entity_id id, rpg_entity **entity);

/* ---- Finding entities by name and by tag ----
 * A look-up walks the world's entities, until such walks have cost more than an index would. So a
 * game that seldom asks pays no memory. A look-up is charged for what it finds, however it found
 * it, so that budgets run out at the same point in a loaded world. */

typedef struct rpg_entity_index {
  rpg_age_index by_name; /* by the name's hash */
  rpg_map by_tag;        /* the tag's index + 1 -> an rpg_map of entities by number */
  bool has_names, has_tags;
  uint64_t name_waste, tag_waste; /* entities that walks have passed over */
} rpg_entity_index;

/* For a valid entity other than the world's. It is added while it has no tags. */
void rpg_entity_index_add(rpg_world *world, rpg_entity *entity);
void rpg_entity_index_remove(rpg_world *world, rpg_entity *entity);
void rpg_entity_set_tags(rpg_world *world, rpg_entity *entity, const rpg_tags *tags);

/* The oldest valid one, or null. */
rpg_entity *rpg_entity_named(rpg_world *world, const char *name);
/* Fills an empty sort buffer with the valid entities that have the tag, oldest first. */
void rpg_entities_tagged(rpg_world *world, const rpg_symbol *tag, rpg_sort_buffer *found);

bool rpg_entity_index_is_sound(const rpg_world *world);

#endif
