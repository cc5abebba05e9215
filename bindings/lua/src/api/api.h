/* Each concept adds its functions to the module, and its methods to the handles; and what the
 * concepts need of each other. */
#ifndef RPGL_API_H
#define RPGL_API_H

#include "base/handles.h"
#include "base/options.h"
#include "base/outputs.h"

/* These define the classes that the others add methods to. */
void rpgl_open_entities(rpgl_frame *frame);
void rpgl_open_effects(rpgl_frame *frame);

void rpgl_open_abilities(rpgl_frame *frame);
void rpgl_open_buffs(rpgl_frame *frame);
void rpgl_open_combat(rpgl_frame *frame);
void rpgl_open_definitions(rpgl_frame *frame);
void rpgl_open_displays(rpgl_frame *frame);
void rpgl_open_event_tables(rpgl_frame *frame);
void rpgl_open_events(rpgl_frame *frame);
void rpgl_open_items(rpgl_frame *frame);
void rpgl_open_modifiers(rpgl_frame *frame);
void rpgl_open_queries(rpgl_frame *frame);
void rpgl_open_rules(rpgl_frame *frame);
void rpgl_open_spawning(rpgl_frame *frame);
void rpgl_open_text(rpgl_frame *frame);
void rpgl_open_values(rpgl_frame *frame);
void rpgl_open_what_if(rpgl_frame *frame);
void rpgl_open_world(rpgl_frame *frame);

/* ---- rules.c ---- */

/* A rule's `when`. */
rpg_condition_list rpgl_rule_conditions(rpgl_frame *frame, rpgl_input input);

/* Gives the thread `count` places, all 0, for the anchors of its wait_until's functions.
 * They are dropped with its wait or with the thread, so that an error on the way loses none. */
uint32_t *rpgl_hold_conditions(rpgl_frame *frame, const lua_State *thread, size_t count);
/* It neither allocates nor raises. */
const uint32_t *rpgl_held_conditions(const rpgl_binding *binding, const lua_State *thread,
                                     size_t *count);
void rpgl_drop_conditions(rpgl_binding *binding, const lua_State *thread);

/* ---- modifiers.c ---- */

/* Nil, one modifier or a list. Each operation of each becomes a definition of its own. */
rpg_modifier_list rpgl_modifiers(rpgl_frame *frame, rpgl_input input);

/* ---- abilities.c ---- */

/* Pushes the value that was given as the target. */
void rpgl_push_target(rpgl_frame *frame, const rpg_target *target);

/* ---- spawning.c ---- */

/* Those that are not the names of values. */
extern const rpgl_word rpgl_spawn_options[];

/* ---- items.c ---- */

/* An rpgl_reader of an rpg_item, from its table or the name of its base. */
void rpgl_read_item(rpgl_frame *frame, rpgl_input input, void *result);
/* Whether a key that is none of the engine's is a script's own, and no typo. */
bool rpgl_is_own_item_field(const char *key);
/* The table that was equipped; one is made for gear that had none. Nil for a null id. */
void rpgl_push_gear(rpgl_frame *frame, rpg_gear_id gear);
/* Whether the table on top holds just what one made for the gear would. It neither allocates nor
 * raises. */
bool rpgl_is_item_of(rpgl_frame *frame, rpg_gear_id gear);

/* ---- plain_items.c ---- */

/* False if the value at `index` takes rpgl_read_item(). */
bool rpgl_read_plain_item(rpgl_frame *frame, int index, rpg_item *item);
/* The same for a what-if's `{ equip = item, slot = }`. It anchors the item, and leaves it pushed.
 */
bool rpgl_read_plain_equip(rpgl_frame *frame, int index, rpg_change *change);

/* ---- displays.c ---- */

/* Always the same handle. */
void rpgl_push_display(rpgl_frame *frame, rpg_display_id display);

/* ---- world.c ---- */

/* Raises inside a callback or a reload. */
void rpgl_check_not_in_callback(rpgl_frame *frame);

#endif
