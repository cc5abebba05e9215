/* The options of each kind of definition. `./dev types` writes scripts/types/options.lua from them.
 */
#ifndef RPGL_DEFINITION_OPTIONS_H
#define RPGL_DEFINITION_OPTIONS_H

#include "base/options.h"

/* Each fills the def of its name. Those of an effect leave its hooks to rpgl_read_hooks(). */
extern const rpgl_schema rpgl_stat_schema, rpgl_flag_schema, rpgl_resource_schema,
    rpgl_damage_type_schema, rpgl_buff_schema, rpgl_trait_schema, rpgl_item_schema,
    rpgl_affix_schema, rpgl_rule_schema, rpgl_ability_schema, rpgl_cooldown_schema,
    rpgl_display_schema, rpgl_variable_schema, rpgl_event_schema;
/* The words of rpg_audience. */
extern const char *const rpgl_audiences[];

/* Every schema that is neither the parent of another nor nested in one. Null ends it. */
extern const rpgl_schema *const rpgl_schemas[];

void rpgl_read_hooks(rpgl_frame *frame, rpgl_input table, rpg_effect_def *def);

#endif
