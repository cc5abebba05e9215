/* Forward declarations of the engine's types, so that no header needs another for a pointer. */
#ifndef RPG_TYPES_H
#define RPG_TYPES_H

#include "rpg/engine.h"
#include "rpg/internal/script.h"

/* Definitions. */
typedef struct rpg_symbol rpg_symbol;
typedef struct rpg_tags rpg_tags;
typedef struct rpg_value rpg_value;
typedef struct rpg_event_type rpg_event_type;
typedef struct rpg_damage_type rpg_damage_type;
typedef struct rpg_effect_type rpg_effect_type;
typedef struct rpg_rule rpg_rule;
typedef struct rpg_trigger_spec rpg_trigger_spec;
typedef struct rpg_ability rpg_ability;

/* What exists during play. */
typedef struct rpg_entity rpg_entity;
typedef struct rpg_cell rpg_cell;
typedef struct rpg_watcher rpg_watcher;
typedef struct rpg_effect rpg_effect;
typedef struct rpg_gear rpg_gear;
typedef struct rpg_event_instance rpg_event_instance;
typedef struct rpg_rule_instance rpg_rule_instance;
typedef struct rpg_run rpg_run;
typedef struct rpg_cast rpg_cast;

/* A set of inputs, one bit for each, where several may share a bit. A false match only costs an
 * evaluation that changes nothing. */
typedef uint32_t rpg_mask;

/* Returns from the calling function unless the status is RPG_OK. */
#define RPG_TRY(...)                                                                               \
  do {                                                                                             \
    const rpg_status tried = (__VA_ARGS__);                                                        \
    if (tried != RPG_OK)                                                                           \
      return tried;                                                                                \
  } while (false)

/* Stores through an out-pointer, which may be null. */
#define RPG_OUT(pointer, ...) ((pointer) == NULL ? (void)0 : (void)(*(pointer) = (__VA_ARGS__)))

#endif
