/* What writing and reading share. docs/saves.md describes the format. */
#ifndef RPG_SAVE_FORMAT_H
#define RPG_SAVE_FORMAT_H

#include "core/world.h"
#include "rpg/internal/tree.h"

/* An export is a save of some entities, and shares its version. */
#define RPG_SAVE_VERSION 2

typedef struct rpg_format {
  const char *name; /* in the file */
  int64_t first_version;
  const char *keys;                       /* of the root, as for rpg_branch_has_only() */
  const char *noun, *with_article, *verb; /* for messages */
} rpg_format;

extern const rpg_format rpg_save_format, rpg_export_format;

/* Each is in the order of its enum, and ends with null. */
extern const char *const rpg_effect_words[];
extern const char *const rpg_part_words[];
extern const char *const rpg_audience_words[];
extern const char *const rpg_relation_words[];
extern const char *const rpg_shape_words[];
extern const char *const rpg_queue_entry_words[];
extern const char *const rpg_wait_mode_words[];
extern const char *const rpg_work_words[];

/* What an entry of the backlog waits for. */
typedef enum rpg_saved_work {
  RPG_WORK_EFFECT, /* firings and an expiry */
  RPG_WORK_AURA,
  RPG_WORK_GRANTS,
  RPG_WORK_TIMER,
  RPG_WORK_WAIT,
  RPG_WORK_RULE,
  RPG_WORK_REGENERATION,
  RPG_WORK_CHASE,
  RPG_WORK_COOLDOWN
} rpg_saved_work;

/* `member` is an object or, in the list of events, an event instance; it may be null. A run's
 * `state` is left to the caller. */
rpg_saved_member rpg_saved_member_of(const rpg_world *world, rpg_saved_list list, size_t index,
                                     const void *member);

/* The serial of a member of RPG_SAVED_EFFECTS, which is an effect or loose modifiers. */
uint64_t rpg_saved_effect_serial(const rpg_object *member);
/* How the list of waiting rules and a load's options name a rule: an effect's rule without a name
 * goes by its effect's. */
const rpg_symbol *rpg_rule_public_name(const rpg_rule *rule);

/* A save names things by text. Neither of these makes a name, and `name` may be null. The first is
 * null if there is no such definition; the second is the param's place, or else the count. */
void *rpg_definition_called(const rpg_world *world, rpg_definition_kind kind, const char *name);
uint32_t rpg_param_called(const rpg_world *world, const rpg_effect_type *type, const char *name);

#endif
