/* Snapshots: whole worlds, scripts in mid-wait included, to go back to, read and compare.
 *
 * A snapshot never changes, and shares every unchanged page with the one taken or restored before
 * it. Functions that take no world work on any thread, while the world ticks and after it is
 * destroyed; having no world, they leave no message. */
#ifndef RPG_SNAPSHOTS_H
#define RPG_SNAPSHOTS_H

#include "rpg/displays.h"
#include "rpg/entities.h"
#include "rpg/values.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rpg_snapshot rpg_snapshot;

/* ---- Taking and restoring ----
 * Both give RPG_ERROR_STATE inside a callback or a script, and in a world whose scripts live in a
 * Lua state of the host's. */

/* Stats are computed when they are read, and a snapshot can compute nothing. */
typedef enum rpg_snapshot_kind {
  /* First reads every stat that is out of date, as rpg_get() would. */
  RPG_SNAPSHOT_READABLE,
  /* Touches nothing, which is all that rollback needs. A stat that was out of date is RPG_NONE. */
  RPG_SNAPSHOT_BARE
} rpg_snapshot_kind;

/* The caller releases the snapshot. RPG_ERROR_LIMIT if memory is out. */
RPG_API rpg_status rpg_take_snapshot(rpg_world *world, rpg_snapshot_kind kind,
                                     rpg_snapshot **snapshot);
/* Gives `snapshot`, with one more release to be made. Both ignore null. */
RPG_API rpg_snapshot *rpg_snapshot_retain(rpg_snapshot *snapshot);
RPG_API void rpg_snapshot_release(rpg_snapshot *snapshot);

typedef struct rpg_entity_key {
  uint64_t number;
  rpg_entity_id id;
  uint64_t user_id;
} rpg_entity_key;

/* Each list is oldest first, and borrowed until the next restore. Numbers and ids are rewound too,
 * so one may be in both lists, for two entities: deal with those that went first. */
typedef struct rpg_restoration {
  const rpg_entity_key *went, *came_back;
  size_t went_count, came_back_count;
} rpg_restoration;

/* Makes the world what it was, and runs no callback. Ids made since are stale, as is the rpg_name
 * of a word that the world first met since. RPG_ERROR_ARGUMENT for another world's snapshot. */
RPG_API rpg_status rpg_restore(rpg_world *world, const rpg_snapshot *snapshot,
                               rpg_restoration *restoration);
/* Whether the tick in progress, or between ticks the next, has been run before a restore. */
RPG_API bool rpg_is_resimulating(const rpg_world *world);

/* ---- Reading. Entities go by number, and number 0 is the world's. ---- */

RPG_API int64_t rpg_snapshot_now(const rpg_snapshot *snapshot);
/* The memory that it holds and `other`, which may be null, does not. */
RPG_API size_t rpg_snapshot_bytes(const rpg_snapshot *snapshot, const rpg_snapshot *other);
/* Gives how many entities it has beside the world's, and writes the oldest `capacity` of them. */
RPG_API size_t rpg_snapshot_entities(const rpg_snapshot *snapshot, rpg_entity_key *entities,
                                     size_t capacity);
/* RPG_ERROR_STALE if it has no such entity, RPG_ERROR_UNKNOWN if no such value. */
RPG_API rpg_status rpg_snapshot_get(const rpg_snapshot *snapshot, uint64_t entity, rpg_name name,
                                    rpg_number *value);

/* A value of an entity or a display, or a param. */
typedef struct rpg_value_view {
  const char *name;
  rpg_value_kind kind; /* RPG_VALUE_VARIABLE unless it is an entity's */
  bool is_boolean;
  rpg_number value;
  rpg_number max; /* of a resource; else RPG_NONE */
} rpg_value_view;

typedef struct rpg_effect_view {
  uint64_t key; /* grows with each effect and display that is made */
  rpg_effect_id id;
  rpg_effect_kind kind;
  const char *name;
  uint64_t source; /* 0 if it has none */
  bool active, paused;
  int32_t stacks;
  int64_t expiry;    /* the tick; while it is paused, the ticks left; -1 if it is permanent */
  rpg_number shield; /* RPG_NONE if it has none */
  const rpg_value_view *params;
  size_t param_count;
} rpg_effect_view;

typedef struct rpg_display_view {
  uint64_t key;
  rpg_display_id id;
  const char *kind;
  const char *text; /* empty if it has none */
  rpg_audience audience;
  bool visible;
  const rpg_value_view *values;
  size_t value_count;
} rpg_display_view;

/* An ability that an entity has learned, or an ability or cooldown that it has spent a charge of.
 */
typedef struct rpg_ability_view {
  const char *name;
  rpg_number level; /* RPG_NONE unless it is `learned` */
  rpg_number charges, spent;
  rpg_number cooldown, ready_in;
} rpg_ability_view;

/* A copy, which needs neither the snapshot nor the world. */
typedef struct rpg_entity_view {
  rpg_entity_key key;
  const char *name;
  rpg_text_list tags;
  const rpg_value_view *values;   /* as declared, from `alive`; without resources that it lacks */
  const rpg_effect_view *effects; /* buffs, traits, items and affixes, oldest first */
  const rpg_display_view *displays;
  size_t value_count, effect_count, display_count;
  /* Of the values that are named after abilities, `values` has only those whose names have been
   * looked up, by rpg_intern() or by a script. */
  const rpg_ability_view *abilities;
  size_t ability_count;
} rpg_entity_view;

/* The caller frees the view. RPG_ERROR_STALE if there is no such entity, RPG_ERROR_LIMIT if memory
 * is out. */
RPG_API rpg_status rpg_snapshot_view(const rpg_snapshot *snapshot, uint64_t entity,
                                     rpg_entity_view **view);
RPG_API void rpg_entity_view_free(rpg_entity_view *view);

/* ---- Comparing ---- */

typedef enum rpg_diff_kind { RPG_DIFF_REMOVED, RPG_DIFF_ADDED, RPG_DIFF_CHANGED } rpg_diff_kind;

typedef enum rpg_diff_part {
  RPG_DIFF_ENTITY, /* listed whenever anything of it differs */
  RPG_DIFF_VALUE,
  RPG_DIFF_EFFECT,
  RPG_DIFF_DISPLAY
} rpg_diff_part;

/* The entity as it is on one side, and the part that the difference is about. */
typedef struct rpg_diff_side {
  const rpg_entity_view *entity;
  const rpg_value_view *value;
  const rpg_effect_view *effect;
  const rpg_display_view *display;
} rpg_diff_side;

typedef struct rpg_difference {
  rpg_diff_kind kind;
  rpg_diff_part part; /* the parts of an entity that was added or removed are not listed */
  uint64_t entity;
  rpg_diff_side before, after; /* null for what a side does not have */
} rpg_difference;

/* Removals, then additions, then changes; each by entity, with an entity before its parts. */
typedef struct rpg_diff {
  const rpg_difference *items;
  size_t count;
} rpg_diff;

/* With `before` null, every entity is added. The caller frees the diff, which needs neither
 * snapshot. RPG_ERROR_LIMIT if memory is out. */
RPG_API rpg_status rpg_snapshot_diff(const rpg_snapshot *before, const rpg_snapshot *after,
                                     rpg_diff **diff);
RPG_API void rpg_diff_free(rpg_diff *diff);

#ifdef __cplusplus
}
#endif
#endif
