/* Handles: the userdata through which scripts hold the world's objects. A handle keeps only an id,
 * so one that outlives its object meets a status from the engine, never freed memory. */
#ifndef RPGL_HANDLES_H
#define RPGL_HANDLES_H

#include "base/functions.h"
#include "base/inputs.h"

/* The start of every handle. */
typedef struct rpgl_handle {
  rpg_handle id;
} rpgl_handle;

#define RPGL_ID(type, handle) ((type){(handle)->id.index, (handle)->id.generation})

/* For a handle that never had an object: not null, which the engine would take for a mistake. */
#define RPGL_STALE_ID ((rpg_handle){UINT32_MAX, UINT32_MAX})

const char *rpgl_class_name(rpgl_class handle_class);
void rpgl_define_class(rpgl_frame *frame, rpgl_class handle_class,
                       const rpgl_function *metamethods);
/* Pushes a handle of `size` bytes, all zero. */
void *rpgl_new_handle(rpgl_frame *frame, rpgl_class handle_class, size_t size, int user_values);

/* Null unless the value is a handle of that class. */
static inline rpgl_handle *rpgl_to_handle(const rpgl_frame *frame, int index,
                                          rpgl_class handle_class) {
  return rpgl_userdata_at(frame, index, frame->binding->classes[handle_class].metatable);
}

/* Pushes the object's attachment, if it has one. */
bool rpgl_push_attachment(rpgl_frame *frame, rpg_handle id);
/* Makes the value on top, which stays there, the object's attachment. */
void rpgl_attach_top(rpgl_frame *frame, rpg_handle id);

/* ---- For __index and __newindex, whose key is argument 2 ---- */

/* Pushes the method of that name, if there is one. */
bool rpgl_push_method(rpgl_frame *frame, rpgl_class handle_class);
/* Starts a speller on the key, and offers it the class's fields and methods. */
rpg_speller rpgl_spell_member(rpgl_frame *frame, rpgl_class handle_class, const rpgl_word *fields);
_Noreturn void rpgl_fail_member(rpgl_frame *frame, rpgl_class handle_class,
                                const rpg_speller *speller);
/* For a key that is none of `fields`: returns its method, or raises. */
int rpgl_return_method(rpgl_frame *frame, rpgl_class handle_class, const rpgl_word *fields);
/* For a key that cannot be assigned. */
_Noreturn void rpgl_fail_assignment(rpgl_frame *frame, rpgl_class handle_class,
                                    const rpgl_word *fields);

/* `data`: a table in a user value of argument 1, made on first use; and assigning argument 3. */
int rpgl_return_data(rpgl_frame *frame, int user_value);
void rpgl_assign_data(rpgl_frame *frame, int user_value);

/* ---- Handles that have only `valid` and `:remove()` ---- */

void rpgl_open_removables(rpgl_frame *frame);
/* Gives a class `:remove()`. */
void rpgl_add_remove_method(rpgl_frame *frame, rpgl_class handle_class);

/* Made before its object, so that a lack of memory cannot leave an object without a handle. */
static inline rpgl_handle *rpgl_new_removable(rpgl_frame *frame, rpgl_class handle_class) {
  return rpgl_new_handle(frame, handle_class, sizeof(rpgl_handle), 0);
}

#endif
