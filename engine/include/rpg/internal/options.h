/* The modifier operations and the options of buffs, each described once. The engine's compiled
 * forms, the script API's parser and messages, and the definitions for editors all follow from
 * these. */
#ifndef RPG_OPTIONS_H
#define RPG_OPTIONS_H

/* How an explanation writes an operation's value. */
typedef enum rpg_notation { RPG_PLAIN, RPG_SIGNED, RPG_PERCENTAGE } rpg_notation;

// clang-format off

/* OPERATION(its rpg_operation without RPG_OP_, name, notation, description) */
#define RPG_EACH_OPERATION(OPERATION) \
  OPERATION(BASE, "base", RPG_PLAIN, "Replaces the base.") \
  OPERATION(ADD, "add", RPG_SIGNED, "Summed.") \
  OPERATION(INC, "inc", RPG_PERCENTAGE, "Summed, then multiplies as 1 + inc.") \
  OPERATION(MORE, "more", RPG_PERCENTAGE, "Each multiplies as 1 + more.") \
  OPERATION(FINAL, "final", RPG_SIGNED, "Added after multiplying.") \
  OPERATION(AT_LEAST, "at_least", RPG_PLAIN, "The highest counts.") \
  OPERATION(AT_MOST, "at_most", RPG_PLAIN, "The lowest counts.") \
  OPERATION(SET, "set", RPG_PLAIN, "Replaces the result. The only operation on a flag.")

/* Each is a member of rpg_buff_def, and becomes one of rpg_effect_type.
 * FORMULA(name, description), BOOLEAN(name, description), and
 * CHOICE(name, its enum, description, the enum's words in order...) */
#define RPG_EACH_BUFF_OPTION(FORMULA, BOOLEAN, CHOICE) \
  FORMULA(duration, "Seconds. None: permanent.") \
  FORMULA(strength, "What the buffs of a group are compared by.") \
  FORMULA(max_stacks, "Default 1. With `instances = \"many\"`, the most instances.") \
  CHOICE(instances, rpg_instances, NULL, "one", "per_source", "many") \
  CHOICE(refresh, rpg_refresh, "What applying again does to the time left.", \
         "longest", "restart", "keep", "extend", "pandemic") \
  BOOLEAN(reset_period, "Applying again starts the period afresh.") \
  BOOLEAN(keep_on_death, NULL) \
  BOOLEAN(live, "Reads `source.NAME` afresh each tick, not once when applied.") \
  BOOLEAN(ends_with_source, "It is removed when its source dies or despawns.")

// clang-format on

/* The operations' names, for a message: "base, add, ...". */
#define RPG_LIST_OPERATION(constant, name, notation, description) ", " name
#define RPG_OPERATION_NAMES (&RPG_EACH_OPERATION(RPG_LIST_OPERATION)[2])

#endif
