/* Reading a def that was compiled against the headers of an earlier release, and so is shorter.
 *
 * A def grows at its end, so an older one is the start of today's, and the members that it lacks
 * take their defaults. The exceptions are the structs inside a def that have grown since 0.1.0:
 * what they gained lies in the middle of today's def, and a def of 0.1.0 is copied around it. */
#ifndef RPG_INTERNAL_OLDER_DEFS_H
#define RPG_INTERNAL_OLDER_DEFS_H

#include "rpg/base.h"

/* Bytes [start, end) of today's def. */
typedef struct rpg_def_part {
  size_t start, end;
} rpg_def_part;

typedef struct rpg_def_growth {
  size_t alignment;
  size_t first_end;             /* where the last member of the def's first release ends today */
  const rpg_def_part *inserted; /* in order, up to an empty one; or null */
} rpg_def_growth;

/* Copies the members of `older` over `current`, which holds the defaults. False, with nothing
 * copied, if the def cannot have had that size. */
bool rpg_copy_older_def(void *current, const void *older, rpg_def_growth growth);

/* Each rpg_current_KIND_def() gives `def` itself if it is of today's size, and otherwise `room`,
 * filled in from it. Null if its size is of no release. */
#define RPG_DECLARE_CURRENT_DEF(kind)                                                              \
  struct rpg_##kind##_def;                                                                         \
  const struct rpg_##kind##_def *rpg_current_##kind##_def(const struct rpg_##kind##_def *def,      \
                                                          struct rpg_##kind##_def *room);

/* NOLINTBEGIN(bugprone-macro-parentheses): a member's name cannot be bracketed. */
#define RPG_DEFINE_CURRENT_DEF(kind, last_of_first_release, inserted)                              \
  const rpg_##kind##_def *rpg_current_##kind##_def(const rpg_##kind##_def *def,                    \
                                                   rpg_##kind##_def *room) {                       \
    if (def->size == sizeof *def)                                                                  \
      return def;                                                                                  \
    *room = rpg_default_##kind##_def();                                                            \
    const size_t end = (size_t)((char *)(&room->last_of_first_release + 1) - (char *)room);        \
    const rpg_def_growth growth = {_Alignof(rpg_##kind##_def), end, inserted};                     \
    return rpg_copy_older_def(room, def, growth) ? room : NULL;                                    \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

/* Every def of the engine, with the last member that it had when it was first released. */
#define RPG_EACH_ENGINE_DEF(X)                                                                     \
  X(ability, text, NULL)                                                                           \
  X(affix, text, GAINED_BY_EFFECT)                                                                 \
  X(apply, params, NULL)                                                                           \
  X(area, limit, NULL)                                                                             \
  X(buff, strength, GAINED_BY_EFFECT)                                                              \
  X(chase, duration, NULL)                                                                         \
  X(cooldown, text, NULL)                                                                          \
  X(damage_type, taken, NULL)                                                                      \
  X(describe, remaining, NULL)                                                                     \
  X(display, audience, NULL)                                                                       \
  X(emit, attachment, NULL)                                                                        \
  X(equip, attachment, NULL)                                                                       \
  X(event, text, NULL)                                                                             \
  X(flag, base, NULL)                                                                              \
  X(heal, tags, NULL)                                                                              \
  X(history, memory, NULL)                                                                         \
  X(hit, raw, NULL)                                                                                \
  X(import, patch, NULL)                                                                           \
  X(item, max_suffixes, GAINED_BY_EFFECT)                                                          \
  X(load, drop, NULL)                                                                              \
  X(modifier, priority, NULL)                                                                      \
  X(param, step, NULL)                                                                             \
  X(query, base, NULL)                                                                             \
  X(resource, each, NULL)                                                                          \
  X(roll, forced_tag, NULL)                                                                        \
  X(rule, run, NULL)                                                                               \
  X(spawn, user_id, NULL)                                                                          \
  X(stat, tags, NULL)                                                                              \
  X(trait, each, GAINED_BY_EFFECT)                                                                 \
  X(trigger, run, NULL)                                                                            \
  X(variable, is_boolean, NULL)                                                                    \
  X(world, limits, NULL)

#define RPG_DECLARE_ENGINE_DEF(kind, last, inserted) RPG_DECLARE_CURRENT_DEF(kind)
RPG_EACH_ENGINE_DEF(RPG_DECLARE_ENGINE_DEF)

#endif
