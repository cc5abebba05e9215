/* Triggers: what an effect does on an event of its owner, declared as formulas.
 * They need no callback. One that changes the event itself, before it lands, is called a step.
 *
 * The formulas are those of an event rule's condition, with the effect's params. They read stats
 * with the event's tags, and against its target. Those marked "by part" are evaluated for each part
 * of a hit: `amount` is that part, its type is among the tags, and TYPE in a name stands for it. */
#ifndef RPG_TRIGGERS_H
#define RPG_TRIGGERS_H

#include "rpg/callbacks.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rpg_named_formula {
  const char *name, *formula;
} rpg_named_formula;

/* They are made in this order. */
typedef struct rpg_event_changes_def {
  /* By part, for a hit that is rolled, before any event; then the trigger has no `on`. */
  const char *roll_min, *roll_max;
  rpg_text_list tags;
  /* The shares of a part that turn into another type, and that are gained as it. TYPE is that other
   * type. Between the types of `order` damage goes only forwards, but from one on to the next, and
   * is still scaled as each type that it has been. */
  const char *convert, *extra;
  rpg_text_list order;
  const char *part;     /* by part: what it becomes */
  const char *type;     /* confines `roll` and `part` to this type; for `convert`, the new one */
  const char *amount;   /* of a whole hit or heal */
  const char *duration; /* of a buff that is being received, unless it is permanent */
  bool cancel;
} rpg_event_changes_def;

typedef enum rpg_recipient { RPG_TO_OWNER, RPG_TO_SOURCE, RPG_TO_TARGET } rpg_recipient;

typedef struct rpg_buff_action_def {
  const char *buff; /* null: none. It may be defined later */
  const char *duration, *stacks;
  const rpg_named_formula *params;
  size_t param_count;
} rpg_buff_action_def;

/* A formula that reads `amount` is by part, and the results are added up. 0 or less does nothing.
 */
typedef struct rpg_life_action_def {
  const char *amount; /* null: none */
  rpg_text_list tags;
  const char *type; /* of damage */
  bool raw;         /* likewise */
} rpg_life_action_def;

typedef struct rpg_trigger_def {
  uint32_t size;
  const char *name; /* for messages and explanations; may be null */
  const char *on;
  const char *when, *chance;
  const char *cooldown; /* seconds. It is the owner's, and outlasts the effect */
  rpg_event_changes_def changes;

  /* What it then does, in this order, with the owner as the source. */
  rpg_recipient to;
  rpg_life_action_def damage, heal;
  rpg_buff_action_def apply;
  const char *emit; /* a declared event, with the `source` and `target` of this one as fields */
  rpg_callback run; /* called as a hook is */
} rpg_trigger_def;

RPG_API rpg_trigger_def rpg_default_trigger_def(void);

#ifdef __cplusplus
}
#endif

#endif
