/* Checks on what callers pass in. Each gives RPG_OK, or RPG_ERROR_ARGUMENT with a message. */
#ifndef RPG_ARGUMENTS_H
#define RPG_ARGUMENTS_H

#include "base/number.h"
#include "core/host.h"

/* No list in a definition or a call is longer, which bounds what one step can allocate. */
#define RPG_MAX_LIST_LENGTH 1024

static inline rpg_status rpg_need_world(const rpg_world *world) {
  return world == NULL ? RPG_ERROR_ARGUMENT : RPG_OK;
}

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

static inline rpg_status rpg_need_def(rpg_world *world, const uint32_t *size, size_t expected) {
  RPG_TRY(rpg_need_world(world));
  RPG_TRY(rpg_need_pointer(world, size != NULL, "the definition"));
  return *size == expected ? RPG_OK
                           : rpg_fail(world, RPG_ERROR_ARGUMENT,
                                      "a definition must start from its rpg_default_ function");
}

/* Every def begins with its size. */
#define RPG_NEED_DEF(world, def)                                                                   \
  RPG_TRY(rpg_need_def(world, (const uint32_t *)(def), sizeof *(def)))

rpg_status rpg_need_callback(rpg_world *world, rpg_callback callback, const char *what);

#endif
