/* Content: the tables, functions and variables that the scripts' files made while they loaded.
 *
 * Another process that runs the same files makes them again, so a save only names them. A name is a
 * path from a root: the library, a module's value, a definition's options, or a local at the top of
 * a file. Each table and variable also has a baseline, which is what it held when the loading
 * ended. Where it differs from that, it is state, and is saved. So is every other object. */
#ifndef RPGL_CONTENT_H
#define RPGL_CONTENT_H

#include "api/transients.h"
#include "base/guest.h"

/* The last step of a name. */
typedef enum rpgl_route {
  RPGL_BY_LIBRARY,
  RPGL_BY_MODULE,
  RPGL_BY_DEFINITION, /* its scope is the kind */
  RPGL_BY_LOCAL,      /* its scope is the module */
  RPGL_BY_CLASS,      /* a local that no function captures, known by its methods */
  /* These go on from a parent. */
  RPGL_BY_FIELD,
  RPGL_BY_ITEM, /* of a list: its key is the position, and its scope the item's `name` or `id`, if
                   any */
  RPGL_BY_UPVALUE,
  RPGL_BY_METATABLE,
  RPGL_BY_VALUE, /* of a variable */
  RPGL_ROUTE_COUNT
} rpgl_route;

typedef struct rpgl_path {
  rpgv_value scope, key;
  struct rpgl_content *parent;
  rpgl_route route;
  uint32_t among; /* of an item that is sought: how many the list had */
} rpgl_path;

/* Who gave a field or variable its baseline. */
typedef enum rpgl_mark {
  RPGL_OWN,
  RPGL_ADDED,      /* a later file, as to a registry: a reload of its own file keeps it */
  RPGL_OVERWRITTEN /* a later file has changed it, so it is state */
} rpgl_mark;

/* A record lies in a userdata whose user values are its first four values, so the collector sees
 * those. An object is stored in one only through Lua's API, for the write barrier. */
typedef struct rpgl_content {
  rpgv_value object;   /* of a variable: a closure that has it */
  rpgv_value baseline; /* a copy of the table, or the variable's value */
  rpgl_path path;
  const void *address;       /* of the object, or of the variable's upvalue */
  uint64_t hash;             /* of the whole name: an order that every process agrees on */
  struct rpgl_content *next; /* a parent comes before its children */
  size_t size;               /* what it adds to the bytes of the set */
  uint64_t maker;            /* if a reload made it: a hash of the module's name */
  uint32_t item_count;       /* of a table: how many integer keys its baseline has */
  uint8_t upvalue;           /* of a variable: its position in `object`, from 1 */
  uint8_t mark;              /* of a variable */
  bool may_have_moved : 1;   /* during a reload: see rpgl_may_have_moved() */
  bool is_new : 1;           /* during a reload: the module has just made it */
  bool is_frozen : 1;        /* a definition's options: it is its own baseline */
  bool holds_state : 1; /* its baseline has fields that are saved even while they are the same */
  /* It was reached only through state, as through a watcher. A process that only loads the save may
   * lack it, so the save has a copy. */
  bool is_incidental : 1;
} rpgl_content;

#define RPGL_EACH_CONTENT(record, binding)                                                         \
  for (rpgl_content * (record) = (binding)->content.first; (record); (record) = (record)->next)

/* ---- Records. Those that only look neither allocate nor raise. ---- */

/* Forgets all but the main scripts' files. The main script is loading again. */
void rpgl_forget_content(rpgl_frame *frame);
/* `upvalue` is 0 unless it is a variable. It has no baseline yet. */
rpgl_content *rpgl_add_content(rpgl_frame *frame, rpgv_value object, int upvalue, rpgl_path path);
void rpgl_set_baseline(rpgl_frame *frame, rpgl_content *record, rpgv_value baseline);
/* For one that is not in the list any more. */
void rpgl_remove_content(rpgl_frame *frame, rpgl_content *record);

/* Null unless the object or the upvalue at that address has a record. */
rpgl_content *rpgl_content_at(const rpgl_frame *frame, const void *address);
rpgl_content *rpgl_content_of(const rpgl_frame *frame, rpgv_value value);
/* Whether it has a record, or is a built-in. */
bool rpgl_is_content(const rpgl_frame *frame, rpgv_value value);
/* What has that name today, or null; a built-in gets its record. A local that a patch has given a
 * namesake, or put into a block, has lost its name. It is still found if the path has
 * rpgl_user_of() as its parent. */
rpgl_content *rpgl_follow_path(rpgl_frame *frame, rpgl_path path);

/* Of a local at the top of a file: the function through which it was first reached. Else null. */
static inline rpgl_content *rpgl_user_of(const rpgl_frame *frame, const rpgl_content *record) {
  return record->path.route == RPGL_BY_LOCAL ? rpgl_content_of(frame, record->object) : NULL;
}

uint64_t rpgl_hash_of_path(rpgl_path path);
/* Whether the step is to an item without a name, in a list that has another length today. */
bool rpgl_may_have_moved(rpgl_path path);
/* The string that an item of a list goes by, or nil. */
rpgv_value rpgl_name_of_item(const rpgl_frame *frame, rpgv_value item);

static inline const rpgv_upvalue *rpgl_upvalue_of(const rpgl_content *variable) {
  return variable->address;
}

/* The key of a path to it. */
rpgv_value rpgl_name_of_upvalue(const rpgv_proto *proto, int position);
/* Whether a closure's upvalue is the same in every process, and so needs no name: the globals, or
 * what the sandbox counts instructions with. */
bool rpgl_is_implicit_upvalue(const rpgl_frame *frame, const rpgv_closure *closure, int position);
void rpgl_set_upvalue(lua_State *lua, rpgv_closure *closure, int position, rpgv_value value);
void rpgl_join_upvalues(lua_State *lua, rpgv_closure *closure, int position, rpgv_closure *holder,
                        int holder_position);

/* ---- Built-ins ----
 * A built-in is a C function in a sandbox's library. They are most of a small world's content, and
 * have no state, so one has no record until a load names it, a later file moves it, or a module is
 * reloaded. Until then the index has its table, in whose baseline its name is found. */

/* For a function that is no content yet, and has a string as its key in the table's baseline. */
void rpgl_add_builtin(rpgl_frame *frame, rpgv_value function, rpgl_content *table);
/* Whether it is one that has no record. */
bool rpgl_is_builtin(const rpgl_frame *frame, rpgv_value value);
/* The record that it would have. */
rpgl_content rpgl_describe_builtin(const rpgl_frame *frame, rpgv_value function);
/* As rpgl_content_of(), but a built-in gets its record. */
rpgl_content *rpgl_need_record(rpgl_frame *frame, rpgv_value value);
/* Gives them all their records. */
void rpgl_record_builtins(rpgl_frame *frame);

/* ---- State ---- */

/* Whether it is a table whose changes are saved and put back. */
bool rpgl_is_tracked_table(const rpgl_frame *frame, const rpgl_content *record);
/* An object that is no content, such as a handle. A field that holds one is always saved. */
bool rpgl_is_state_object(const rpgl_frame *frame, rpgv_value value);

rpgl_mark rpgl_mark_of(const rpgl_frame *frame, const rpgl_content *table, rpgv_value key);
void rpgl_set_mark(rpgl_frame *frame, rpgl_content *table, rpgv_value key, rpgl_mark mark);
void rpgl_update_holds_state(const rpgl_frame *frame, rpgl_content *record);

bool rpgl_is_state_field(const rpgl_frame *frame, const rpgl_content *table, rpgv_value key);
bool rpgl_is_state_variable(const rpgl_frame *frame, const rpgl_content *variable);
/* Whether its key or its value is the host's (base/guest.h). */
bool rpgl_is_hosts_field(const rpgl_frame *frame, rpgv_pair field);
/* Counts the fields that a save holds, and lists them too unless `changes` is null. One that has
 * been removed has the value nil. */
size_t rpgl_list_changes(const rpgl_frame *frame, const rpgl_content *table, rpgv_pair *changes);
/* Whether it is a variable or a table with anything that a save holds. */
bool rpgl_has_state(const rpgl_frame *frame, const rpgl_content *record);
/* The same, or it holds something new of the host's. */
bool rpgl_has_changed(const rpgl_frame *frame, const rpgl_content *record);
/* Pushes a copy of the baseline, without the fields whose keys are state. */
rpgv_table *rpgl_push_unchanged(rpgl_frame *frame, const rpgl_content *table);

/* Whether it is a name that the sandbox writes into scripts, which is no part of their source. */
bool rpgl_is_sandbox_name(const char *name);

#endif
