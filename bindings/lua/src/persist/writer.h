/* Writing the binding's branch of a save, or of a checksum.
 *
 * Objects are numbered as they are first reached and then written in that order, so the list is
 * flat and nothing is copied. The walk runs no script, raises no error and makes no Lua object. */
#ifndef RPGL_WRITER_H
#define RPGL_WRITER_H

#include "base/handles.h"
#include "persist/format.h"
#include "places/functions.h"
#include "places/registers.h"

/* Tags of nodes that are no Lua values. */
enum {
  RPGL_VARIABLE = LUA_NUMTYPES, /* its address is that of its value */
  RPGL_RUN                      /* only a parent, for messages; its address is a label */
};

typedef struct rpgl_node {
  const void *address;
  struct rpgl_node *next;
  struct rpgl_node *parent; /* through which it was first reached; null for a root */
  uint32_t number;
  unsigned char tag;
  bool is_content;
  bool needs_copy; /* if it is content: the process that loads it may lack it */
  bool is_key;
} rpgl_node;

typedef struct rpgl_ranked_pair {
  rpgv_pair pair;
  int rank; /* of a key that is an object */
  uint64_t order;
} rpgl_ranked_pair;

typedef struct rpgl_writer {
  rpgl_workspace work;
  rpgl_frame *frame;
  rpg_saving *saving;
  bool is_checksum; /* it skips what cannot be saved */
  bool is_export;   /* it names content, and leaves that content's state behind */
  rpgl_node *first, *last;
  rpgl_node *parent; /* of the values that are being written */
  rpgl_ranked_pair *entries;
  size_t entry_capacity;
  /* What objects and runs refer to, in lists of their own. */
  rpgl_code *first_code, *last_code;
  rpgl_place *first_place, *last_place;
  rpgl_outline *first_outline, *last_outline;
  struct rpgl_blank_data *blank_data; /* of finished effects */
} rpgl_writer;

typedef struct rpgl_blank_data {
  const rpgl_node *effect;
  rpgv_table *table;
  struct rpgl_blank_data *next;
} rpgl_blank_data;

/* ---- write_values.c ---- */

/* Content is its record's address, and tagged as the object or as a variable. */
rpgv_value rpgl_value_of_node(const rpgl_node *node);
rpgl_class rpgl_class_of(const rpgl_writer *out, rpgv_value value);
uint64_t rpgl_age_of(const rpgl_writer *out, rpgv_value object);
/* As rpgl_content_of(), but a built-in gets a record in the workspace. */
const rpgl_content *rpgl_record_in_save(const rpgl_writer *out, rpgv_value object);
/* Null if it has not been reached. */
rpgl_node *rpgl_node_of(const rpgl_writer *out, rpgv_value object);
rpgl_node *rpgl_reach(rpgl_writer *out, rpgv_value object);
/* What a load goes on from to find the content; null for a root. */
const rpgl_content *rpgl_saved_parent_of(const rpgl_writer *out, const rpgl_content *record);
rpgl_node *rpgl_reach_content(rpgl_writer *out, const rpgl_content *record);
/* `value` is where the variable's value lies. */
rpgl_node *rpgl_reach_variable(rpgl_writer *out, const void *value);
/* Null if the value can be saved, else what it is: "a thread". */
const char *rpgl_flaw_of(const rpgl_writer *out, rpgv_value value);
/* One that cannot be saved is refused, as lying at `step` from the parent; a checksum takes nil. */
void rpgl_write_value(rpgl_writer *out, const char *key, rpgv_value value, rpgl_path step);

/* ---- write_refusals.c ---- */

/* Fails a save: "cannot save PARENT STEP VERB WHAT". */
void rpgl_refuse_to_save(const rpgl_writer *out, rpgl_path step, const char *verb,
                         const char *what);
/* The same for a run whose stack cannot be taken. A checksum goes on after either. */
void rpgl_refuse_to_save_run(const rpgl_writer *out, const char *rule);

/* ---- write_tables.c ---- */

/* Whether it is what merely reading `data` would have made. */
bool rpgl_is_blank(const rpgl_writer *out, rpgv_table *table);
void rpgl_write_table(rpgl_writer *out, rpgv_table *table);
void rpgl_write_changes(rpgl_writer *out, const rpgl_content *table);
/* Whether `#` could tell a table of content from its baseline. */
bool rpgl_has_other_layout(const rpgl_writer *out, const rpgl_content *table);
void rpgl_write_layout(rpgl_writer *out, rpgv_table *table);
/* Whether a save must hold the hint for `#` (vm/borders.h) of a table that is no content. */
bool rpgl_has_own_hint(const rpgl_writer *out, rpgv_table *table);

/* ---- write_code.c ---- */

void rpgl_write_function(rpgl_writer *out, rpgv_value function);
/* It may be null. */
void rpgl_write_code(rpgl_writer *out, rpgl_code *code);
void rpgl_write_runs(rpgl_writer *out);
/* Once nothing more can refer to them. */
void rpgl_write_code_lists(const rpgl_writer *out);

/* ---- write_identities.c ---- */

/* Once all objects have been reached. */
void rpgl_write_ages(const rpgl_writer *out);
void rpgl_write_shown_numbers(const rpgl_writer *out);

/* ---- write.c ---- */

/* The table or handle that hangs on a member of the engine's state; nil if there is none. */
rpgv_value rpgl_object_of_member(const rpgl_writer *out, rpg_saved_list list,
                                 rpg_saved_member member);

/* ---- declarations.c ---- */

void rpgl_write_declarations(const rpgl_writer *out);

/* ---- items.c ---- */

/* Whether the table is an item that names what the world does not define. */
bool rpgl_is_outdated_item(const rpgl_writer *out, rpgv_table *table);

#endif
