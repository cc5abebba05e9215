/* Checks on what callers pass in. Each gives RPG_OK, or RPG_ERROR_ARGUMENT with a message. */
#ifndef RPG_ARGUMENTS_H
#define RPG_ARGUMENTS_H

#include "base/number.h"
#include "core/host.h"
#include "rpg/internal/older_defs.h"

/* No list in a definition or a call is longer, which bounds what one step can allocate. */
#define RPG_MAX_LIST_LENGTH 1024

static inline rpg_status rpg_need_pointer(rpg_world *world, bool given, const char *what) {
  return given ? RPG_OK : rpg_fail(world, RPG_ERROR_ARGUMENT, "%s is missing", what);
}

static inline rpg_status rpg_need_items(rpg_world *world, const void *items, size_t count,
                                        const char *things) {
  if (count > RPG_MAX_LIST_LENGTH) {
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "too many %s: at most %d", things,
                    RPG_MAX_LIST_LENGTH);
  }
  return count == 0 || items != NULL
             ? RPG_OK
             : rpg_fail(world, RPG_ERROR_ARGUMENT, "the list of %s is null", things);
}

static inline rpg_status rpg_need_number(rpg_world *world, rpg_number number, const char *what) {
  return rpg_in_range(number) ? RPG_OK
                              : rpg_fail(world, RPG_ERROR_ARGUMENT, "%s is out of range", what);
}

static inline rpg_status rpg_need_number_or_none(rpg_world *world, rpg_number number,
                                                 const char *what) {
  return number == RPG_NONE ? RPG_OK : rpg_need_number(world, number, what);
}

static inline rpg_status rpg_need_not_negative(rpg_world *world, rpg_number number,
                                               const char *what) {
  RPG_TRY(rpg_need_number(world, number, what));
  return number >= 0 ? RPG_OK : rpg_fail(world, RPG_ERROR_ARGUMENT, "%s is negative", what);
}

/* For an enum whose values run from 0 to `last`. */
static inline rpg_status rpg_need_choice(rpg_world *world, unsigned choice, unsigned last,
                                         const char *what) {
  return choice <= last ? RPG_OK
                        : rpg_fail(world, RPG_ERROR_ARGUMENT, "%s is none of its choices", what);
}

/* For a def that is null, or whose size is of no release. */
rpg_status rpg_refuse_def(rpg_world *world, const void *def);

/* Checks a def. If it is an older, shorter one, `def` then points to a copy of today's size, which
 * lasts to the end of the block. */
#define RPG_ACCEPT_DEF(world, kind, def)                                                           \
  rpg_##kind##_def room_for_##kind;                                                                \
  do {                                                                                             \
    RPG_TRY(rpg_need_world(world));                                                                \
    if ((def) == NULL || (def)->size != sizeof *(def)) {                                           \
      const void *given_def = (def);                                                               \
      (def) = (def) == NULL ? NULL : rpg_current_##kind##_def(def, &room_for_##kind);              \
      if ((def) == NULL)                                                                           \
        return rpg_refuse_def(world, given_def);                                                   \
    }                                                                                              \
  } while (0)

/* Declares `def` as one of an array, and accepts it. Older defs lie closer together, so the first
 * one's size is the stride: take them in order. */
#define RPG_ACCEPT_DEF_AT(world, kind, def, items, index)                                          \
  const rpg_##kind##_def *def =                                                                    \
      (const void *)((const char *)(items) + (size_t)(index) * (items)->size);                     \
  if ((def)->size != (items)->size)                                                                \
    return rpg_refuse_def(world, def);                                                             \
  RPG_ACCEPT_DEF(world, kind, def)

rpg_status rpg_need_callback(rpg_world *world, rpg_callback callback, const char *what);

#endif
