/* The walk that finds new content, names it and takes its baselines. It goes breadth first and by
 * sorted keys, so that the same files give the same names in every process. */
#ifndef RPGL_NAMING_H
#define RPGL_NAMING_H

#include "base/binding.h"
#include "content/content.h"

/* A set of objects, and a list of those among them that are still to be looked into. */
typedef struct rpgl_worklist {
  int seen, waiting; /* on the stack */
  lua_Integer added, taken;
} rpgl_worklist;

/* Pushes two values that must stay. */
rpgl_worklist rpgl_push_worklist(lua_State *lua);
/* Ignores all but tables, functions and userdata, and those that were added before. */
void rpgl_add_work(lua_State *lua, rpgl_worklist *list, rpgv_value object);
/* Nil once there are none left. */
rpgv_value rpgl_take_work(lua_State *lua, rpgl_worklist *list);

typedef struct rpgl_naming {
  rpgl_frame *frame;
  lua_State *main_script; /* or null: variables that are open on any other thread are state */
  uint64_t oldest;        /* tables made before this age are state */
  bool is_in_play;        /* the variables that it finds may have changed already */
  rpgl_worklist state;    /* objects that get no name, but may lead to a file's locals */
  rpgl_content *before;   /* the last record that there was at the start */

  bool is_incidental;
} rpgl_naming;

/* Pushes values that must stay. */
rpgl_naming rpgl_begin_naming(rpgl_frame *frame);
/* Makes the value content, if it can be and is not yet. */
void rpgl_name_object(rpgl_naming *self, rpgv_value value, rpgl_path path);
/* Whether the walk finds what play may have changed already, as tables of any age. */
static inline bool rpgl_is_after_loading(const rpgl_naming *self) {
  return self->oldest == UINT64_MAX;
}

/* Names all that the record's baseline holds. */
void rpgl_name_children(rpgl_naming *self, rpgl_content *record);
/* Follows what has been named to its end. */
void rpgl_name_reachable(rpgl_naming *self);
/* Names the files' locals and classes that only state leads to, and ends the walk. */
void rpgl_end_naming(rpgl_naming *self);

/* Both are null if there is no such kind. */
const rpg_native_closure *rpgl_native_of(const rpgl_binding *binding, rpgv_value function);
const rpg_native_closure *rpgl_native_named(const rpgl_binding *binding, const char *name);

#endif
