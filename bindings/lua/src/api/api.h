/* Each concept adds its functions to the module, and its methods to the handles. */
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
void rpgl_open_reload(rpgl_frame *frame);
void rpgl_open_rules(rpgl_frame *frame);
void rpgl_open_saves(rpgl_frame *frame);
void rpgl_open_spawning(rpgl_frame *frame);
void rpgl_open_traits(rpgl_frame *frame);
void rpgl_open_values(rpgl_frame *frame);
void rpgl_open_world(rpgl_frame *frame);

/* For a new or emptied world: forgets all that the binding knew of the one before. */
void rpgl_start_world(rpgl_frame *frame);

#endif
