/* `ev`: one plain table for each event, made when a script first needs it and kept in step. */
#ifndef RPGL_EVENT_TABLES_H
#define RPGL_EVENT_TABLES_H

#include "api/event_members.h"

/* Nil for a null event. */
void rpgl_push_event(rpgl_frame *frame, const rpg_event *event);

/* For a callback that only reads these fields of an event that is not plain, and keeps nothing
 * (base/callbacks.h): pushes a table that has them, and that the next such callback will get too.
 */
void rpgl_push_reused_event(rpgl_frame *frame, const rpg_event *event, const uint8_t *words,
                            size_t count);

/* These are for an event that has its table. */

/* Writes the event's members into it. The fields that scripts have added stay. */
void rpgl_update_event(rpgl_frame *frame, const rpg_event *event);
/* The same after a bad change, which is dropped with all that was in `parts` and `tags`. */
void rpgl_restore_event(rpgl_frame *frame, const rpg_event *event);
/* Tells the engine what a hook has changed in it: all, or, if it raises, nothing. */
void rpgl_read_event_changes(rpgl_frame *frame, const rpg_event *event);
/* A number or boolean field; 0 for any other. */
rpg_number rpgl_event_field(rpgl_frame *frame, const rpg_event *event, rpg_name field);

/* Whether the table on top holds just what a new one for the event would. Never of a plain event,
 * whose table may be a script's own. It neither allocates nor raises. */
bool rpgl_is_table_of(rpgl_frame *frame, const rpg_event *event);
/* Whether the table on top is one of parts that the binding made. */
bool rpgl_is_own_parts(rpgl_frame *frame);

rpg_name_list rpgl_damage_types(rpgl_frame *frame);
/* The place of the damage type at `key` among rpg_event.parts. Raises if there is none such. */
size_t rpgl_part_position(rpgl_frame *frame, rpg_name_list types, int key);
/* As rpg_script's `plain_fields`. */
size_t rpgl_plain_fields(void *binding, const rpg_event *event, rpg_field *fields, size_t room);
/* After the engine has collected its sets of tags. It neither allocates nor raises. */
void rpgl_forget_reused_tags(const rpgl_binding *binding);

#endif
