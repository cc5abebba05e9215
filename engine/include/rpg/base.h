/* Numbers, ids, names and statuses: what every other header is written in.
 *
 * Conventions of the whole API, unless a function says otherwise:
 * - A function that can fail returns an rpg_status and changes nothing when it is an error.
 *   rpg_error_message() then gives the cause. A null world gives RPG_ERROR_ARGUMENT.
 * - Pointers passed in are read during the call and not kept. A function and its `context` are the
 *   exception: they must last until they are replaced or the world is destroyed.
 * - Out-pointers may be null, and what they point to is good only after RPG_OK.
 * - Pointers handed out are borrowed from the world, until the next call on it. What the caller
 *   owns has a _destroy, _release or _free function, which ignores null.
 * - A def that begins with `size` starts from its rpg_default_ function, which also fills in the
 *   defs inside it. Any other struct starts from zeros. Set members by name: releases add more.
 *   A def of an earlier release is shorter, and the members that it lacks take their defaults.
 * - A definition's `place` is the "file:line" that messages show, and may be null.
 * - RPG_ERROR_ARGUMENT: a pointer, id or name that is needed is null; a number or enum is out of
 *   range; a name or id is of the wrong kind, as a stat is for rpg_set(); a def did not come from
 *   its rpg_default_ function.
 * - RPG_ERROR_UNKNOWN: a name is not defined. Defining one twice is RPG_ERROR_DUPLICATE, and a bad
 *   formula RPG_ERROR_FORMULA.
 * - An id whose object is no more gives RPG_ERROR_STALE to a read, RPG_REFUSED_GONE to a change.
 * - RPG_ERROR_LIMIT: the call would pass one of the world's limits.
 * - RPG_ERROR_STATE: a change from a callback that may only read, or during a reload.
 * - A function without a status cannot fail: for a null world or a stale id it gives zero or null.
 * - A world belongs to one thread at a time. Worlds share nothing. */
#ifndef RPG_BASE_H
#define RPG_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A DLL's list of exports is made from these marks when it is built. */
#if defined(__GNUC__) && !defined(_WIN32)
#define RPG_API __attribute__((visibility("default")))
#else
#define RPG_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The release of the library that is running, as "MAJOR.MINOR.PATCH". Static; never null. */
RPG_API const char *rpg_version(void);

typedef struct rpg_bytes {
  const char *data;
  size_t size;
} rpg_bytes;

typedef struct rpg_world rpg_world;

/* ---- Numbers ---- */

/* Decimal fixed point, in millionths. A boolean is 0 or RPG_ONE. */
typedef int64_t rpg_number;

#define RPG_ONE ((rpg_number)1000000)
#define RPG_NUMBER_MAX ((rpg_number)9000000000000000000)
#define RPG_NUMBER_MIN (-RPG_NUMBER_MAX)
/* Not a number: an option left out, a timeout that never comes, a permanent buff's time. */
#define RPG_NONE ((rpg_number)INT64_MIN)
/* A whole number as an rpg_number. */
#define RPG_INT(whole) ((rpg_number)(whole)*RPG_ONE)
#define RPG_NUMBER_TEXT_SIZE 24

/* Rounds to the nearest step. False for NaN, infinity and what is out of range. */
RPG_API bool rpg_number_from_double(double value, rpg_number *number);
/* The same as an expression. What does not fit gives a number that every function refuses. */
RPG_API rpg_number rpg_number_of(double value);
RPG_API double rpg_number_to_double(rpg_number number);
/* Writes the shortest exact decimal, such as "-37.5", and returns its length. */
RPG_API size_t rpg_number_format(rpg_number number, char text[RPG_NUMBER_TEXT_SIZE]);
/* Reads all of `text` as a signed decimal with an optional exponent, whatever the locale. */
RPG_API bool rpg_number_parse(const char *text, size_t length, rpg_number *number);

/* ---- Statuses ---- */

typedef enum rpg_status {
  RPG_OK,

  /* Refusals: what play can cause. They are no mistake, and leave no message. */
  RPG_REFUSED_GONE,
  RPG_REFUSED_DEAD,
  RPG_REFUSED_ALIVE,
  RPG_REFUSED_IMMUNE,
  RPG_REFUSED_CANCELLED,
  RPG_REFUSED_CLEARING,
  RPG_REFUSED_EXPIRED,
  RPG_REFUSED_PROTECTED,
  RPG_REFUSED_LOOP,
  RPG_REFUSED_OVERLOAD,
  RPG_REFUSED_BLOCKED, /* from here on, those of rpg/abilities.h */
  RPG_REFUSED_CASTING,
  RPG_REFUSED_UNLEARNED,
  RPG_REFUSED_UNAVAILABLE,
  RPG_REFUSED_COOLDOWN,
  RPG_REFUSED_COST,
  RPG_REFUSED_TARGET,
  RPG_REFUSED_RANGE,
  RPG_REFUSED_IDLE,
  RPG_REFUSED_FULL, /* of rpg/items.h */
  RPG_REFUSED_BUSY, /* of rpg/save_files.h */

  /* Errors: a mistake of the caller's, or a limit. */
  RPG_ERROR_ARGUMENT = 32, /* a null pointer, a wrong type, a value out of range */
  RPG_ERROR_UNKNOWN,       /* a name that is not defined */
  RPG_ERROR_DUPLICATE,     /* a name that is defined already */
  RPG_ERROR_FORMULA,       /* a formula that does not compile */
  RPG_ERROR_STALE,         /* reading through an id whose object is no more */
  RPG_ERROR_STATE,         /* a call at the wrong moment */
  RPG_ERROR_FILE,          /* a file that cannot be read or written, or is not what it should be */
  RPG_ERROR_SCRIPT,
  RPG_ERROR_BUDGET,
  RPG_ERROR_LOOP,
  RPG_ERROR_OVERLOAD,
  RPG_ERROR_LIMIT,
  RPG_ERROR_DESYNC /* a tick did not go as it went before */
} rpg_status;

#define RPG_IS_ERROR(status) ((status) >= RPG_ERROR_ARGUMENT)

/* The word that scripts see: "immune", "budget". Static; never null. */
RPG_API const char *rpg_status_name(rpg_status status);
/* The cause of the latest error. Never null; good until the next error. For a null world, why this
 * thread's latest attempt to create a world or a runtime failed. */
RPG_API const char *rpg_error_message(const rpg_world *world);

/* ---- Ids ----
 * All zeros is null. An id never reaches another object than the one it was made for, and is stale
 * in another world. What has finished or been removed can still be read until the next call that
 * changes the world. */

/* An interned string: the name of a value, effect, event, damage type, tag or slot. One that is
 * read from the world, such as an entity's tag, goes stale some time after its last use there,
 * unless it names a definition or has been through rpg_intern() or rpg_name_text(). */
typedef struct rpg_name {
  uint32_t index, generation;
} rpg_name;

typedef struct rpg_entity_id {
  uint32_t index, generation;
} rpg_entity_id;

/* One buff, trait, item or affix at work on one entity. */
typedef struct rpg_effect_id {
  uint32_t index, generation;
} rpg_effect_id;

/* An item as it is worn. */
typedef struct rpg_gear_id {
  uint32_t index, generation;
} rpg_gear_id;

typedef struct rpg_modifier_id {
  uint32_t index, generation;
} rpg_modifier_id;

typedef struct rpg_watcher_id {
  uint32_t index, generation;
} rpg_watcher_id;

typedef struct rpg_grant_id {
  uint32_t index, generation;
} rpg_grant_id;

typedef struct rpg_timer_id {
  uint32_t index, generation;
} rpg_timer_id;

typedef struct rpg_display_id {
  uint32_t index, generation;
} rpg_display_id;

/* Any id but a name, for the few calls that take them all. */
typedef struct rpg_handle {
  uint32_t index, generation;
} rpg_handle;

RPG_API rpg_handle rpg_make_handle(uint32_t index, uint32_t generation);
#define RPG_HANDLE(id) rpg_make_handle((id).index, (id).generation)
#define RPG_IS_NULL(id) ((id).generation == 0)
#define RPG_SAME(a, b) ((a).index == (b).index && (a).generation == (b).generation)

/* Ends a buff, modifier, watcher, grant, timer or display. RPG_REFUSED_GONE if it has ended. */
RPG_API rpg_status rpg_remove(rpg_world *world, rpg_handle handle);
/* What scripts call `valid`: it has not yet finished, fired, despawned or been removed. */
RPG_API bool rpg_is_live(const rpg_world *world, rpg_handle handle);

/* ---- Names ---- */

#define RPG_MAX_NAME_LENGTH 255

/* Look a name up once and keep it: it stays good across resets and loads, and need not be
 * defined yet. Null, with a message, if it is empty, too long or not UTF-8, or memory is out. */
RPG_API rpg_name rpg_intern(rpg_world *world, const char *text);
/* The same for text that is not terminated, with the reason as a status. */
RPG_API rpg_status rpg_intern_text(rpg_world *world, const char *text, size_t length,
                                   rpg_name *name);
/* Good for the life of the world, as the name then is; null for a null or stale name. */
RPG_API const char *rpg_name_text(const rpg_world *world, rpg_name name);
/* Undoes what those three promise, for a word that the game has made up, such as "owner.1234": its
 * name goes stale, and its memory is freed, some time after its last use in the world. Any other
 * text, null too, is ignored. */
RPG_API void rpg_unintern(rpg_world *world, const char *text);

typedef struct rpg_name_list {
  const rpg_name *items;
  size_t count;
} rpg_name_list;

typedef struct rpg_text_list {
  const char *const *items;
  size_t count;
} rpg_text_list;

/* A number by name: a param, a spawn value, a metric. */
typedef struct rpg_named_number {
  rpg_name name;
  rpg_number value;
} rpg_named_number;

typedef struct rpg_number_list {
  const rpg_named_number *items;
  size_t count;
} rpg_number_list;

/* For an `each`: the tag that every entity has. */
#define RPG_EVERY_ENTITY ""

#ifdef __cplusplus
}
#endif
#endif
