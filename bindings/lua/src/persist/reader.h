/* Reading the binding's branch into the state that is being built.
 *
 * Objects are first made empty, and then filled as the roots reach them: what only a dropped run
 * held is never looked at, and so cannot fail the load. Content changes in place, and each change
 * is logged, so that a load that fails can undo it. */
#ifndef RPGL_READER_H
#define RPGL_READER_H

#include "persist/format.h"
#include "places/functions.h"
#include "places/stacks.h"

#define EACH_ITEM(child, array) for (rpg_branch child = {0}; rpg_branch_next_item(array, &(child));)
#define RPGL_ID_OF(type, member) ((type){(member).handle.index, (member).handle.generation})

typedef enum rpgl_object_state {
  RPGL_UNMADE,
  RPGL_BEING_MADE,
  RPGL_MADE,
  RPGL_MISSING, /* today's scripts have no such content or code */
  RPGL_DROPPED  /* and the load's options say so */
} rpgl_object_state;

typedef struct rpgl_object {
  const void *node;
  rpgl_content *content;  /* today's, if it is named */
  rpgl_content *namesake; /* the same, but also where an import takes the copy */
  rpgv_closure *holder;   /* of a variable, once something has it */
  uint32_t next_to_fill;  /* its position + 1 */
  uint32_t run;           /* the position + 1 of the stack through which it was first reached */
  uint8_t upvalue, state;
  bool is_plain : 1; /* it is a table with nothing but items and fields, as most are */
  bool is_reached : 1, is_variable : 1, may_have_moved : 1;
} rpgl_object;

typedef struct rpgl_loader {
  rpgl_workspace work;
  rpgl_frame *frame;
  rpg_loading *loading;
  rpg_branch list, stacks;
  rpgl_object *objects;
  size_t count;
  int values; /* on the stack: each object by its position + 1 */
  int kept;   /* on the stack: a set of what must stay until the end */
  uint32_t first_to_fill, last_to_fill;
  uint32_t run;             /* as in rpgl_object, for what is being read */
  const void **stack_nodes; /* the items of `stacks` */
  rpgl_code *codes;
  rpgl_call_point *places;
  size_t code_count, place_count;
  bool is_import; /* it only refers to content, and changes none */
} rpgl_loader;

/* ---- read_values.c ---- */

rpg_branch rpgl_saved_object(const rpgl_loader *in, size_t position);
/* False if it is no position in the list. */
bool rpgl_read_position(const rpgl_loader *in, rpg_branch branch, size_t *position);
/* Makes it if need be, and pushes it; nil if it is left out. Only the second has it filled. */
int rpgl_push_unreached(rpgl_loader *in, size_t position);
int rpgl_push_object(rpgl_loader *in, size_t position);
int rpgl_push_saved(rpgl_loader *in, rpg_branch saved);
/* The same for a value that is kept in C. */
rpgv_value rpgl_read_saved(rpgl_loader *in, rpg_branch saved);
rpgv_value rpgl_keep_text(rpgl_loader *in, const char *text);
/* Fails the load, or the run that is being read, because today's scripts lack what `format` says.
 */
void rpgl_report_missing(const rpgl_loader *in, const char *format, const char *name);

/* ---- read_handles.c ---- */

void rpgl_push_saved_handle(rpgl_frame *frame, const rpg_branch *saved);
/* For the one on top. */
void rpgl_fill_handle(rpgl_loader *in, const rpg_branch *saved);

/* An effect's handle may have been made before its item was given the save's table. */
void rpgl_update_items_of_effects(const rpgl_loader *in);

/* ---- read_tables.c ---- */

void rpgl_push_saved_table(rpgl_frame *frame, const rpg_branch *saved);
/* These three are for the one on top. */
void rpgl_fill_table(rpgl_loader *in, const rpg_branch *saved);
void rpgl_read_entry(rpgl_loader *in, const rpg_branch *entry);
void rpgl_read_metatable(rpgl_loader *in, rpg_branch saved);
/* Gives the table on top the hint for `#` that it has unless its layout names one. */
void rpgl_set_default_hint(const rpgl_frame *frame, size_t item_count);
void rpgl_read_layout(rpgl_loader *in, const rpg_branch *saved, rpgv_table *table);

/* ---- read_content.c ---- */

/* Finds today's content for each object that has a name. */
void rpgl_find_saved_content(rpgl_loader *in);
/* Pushes its name, for a message. */
const char *rpgl_push_saved_name(rpgl_loader *in, size_t position);
/* Puts all content back to its baseline. */
void rpgl_revert_content(rpgl_frame *frame);
void rpgl_fill_content(rpgl_loader *in, const rpg_branch *saved, rpgl_content *record);
/* Follows the last of those. */
void rpgl_replace_placeholders(rpgl_frame *frame);
/* The closure on top uses content that this process lacks, since its main script has not made that
 * watcher. If the load succeeds, the closure is looked into as if the script had. */
void rpgl_adopt(rpgl_frame *frame);
void rpgl_end_adoptions(rpgl_binding *binding, bool succeeded);
/* Undoes the changes to content, or lets go of the log. It neither allocates nor raises. */
void rpgl_end_content_load(rpgl_binding *binding, bool succeeded);

/* ---- read_identities.c ---- */

void rpgl_make_in_order_of_age(rpgl_loader *in, const rpg_branch *script);
void rpgl_read_shown_numbers(rpgl_loader *in, const rpg_branch *script);
/* Puts the ages and the numbers in force, or lets go of them. It neither allocates nor raises. */
void rpgl_end_identities(rpgl_binding *binding, bool succeeded);

/* ---- declarations.c ---- */

void rpgl_read_declarations(rpgl_frame *frame, const rpg_branch *script);
/* Puts them in force, or lets go of them. It never raises. */
void rpgl_end_declarations(rpgl_binding *binding, rpg_load_outcome outcome);

/* ---- read_code.c ---- */

void rpgl_read_code_lists(rpgl_loader *in, const rpg_branch *script);
/* Once the content has been found: tells the code which functions it is written in. */
void rpgl_place_code(rpgl_loader *in, const rpg_branch *script);
/* The object's code, if it has any and that is written at the top of a file; else null. */
rpgl_code *rpgl_code_at_top(const rpgl_loader *in, const rpg_branch *saved);
/* False, with nothing pushed, if its code is gone; `*label` then names that. */
bool rpgl_push_saved_function(rpgl_loader *in, const rpg_branch *saved, const char **label);
/* For the closure on top. */
void rpgl_fill_closure(rpgl_loader *in, const rpg_branch *saved);
void rpgl_read_stacks(rpgl_loader *in);

#endif
