/* Reading closures and waiting runs, which get today's code. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/api.h"
#include "base/callbacks.h"
#include "calls/runs.h"
#include "content/files.h"
#include "content/naming.h"
#include "persist/reader.h"
#include "vm/threads.h"

/* Lua nests functions no deeper. */
enum { MOST_NESTED_FUNCTIONS = 200 };

/* ---- The lists ---- */

/* The next four digits, or 0 at the text's end. */
static uint16_t read_hash(const char *digits) {
  char four[5];
  snprintf(four, sizeof four, "%.4s", digits);
  return (uint16_t)strtoul(four, NULL, 16);
}

static rpgl_site read_site(rpg_branch saved) {
  const char *text = rpg_branch_text(saved);
  const char *space = strrchr(text, ' ');
  rpgl_site site = {0};
  const size_t digits = space ? strlen(space + 1) : 0;
  if ((digits != RPGL_DIGEST_DIGITS && digits != RPGL_DIGEST_DIGITS + RPGL_BRANCH_DIGITS) ||
      (size_t)(space - text) >= sizeof site.label.text) {
    rpg_branch_reject(&saved, "it must be a name, a space and 16 or 20 hexadecimal digits");
    return site;
  }
  memcpy(site.label.text, text, (size_t)(space - text));
  site.digest = (rpgl_digest){read_hash(space + 1), read_hash(space + 5), read_hash(space + 9),
                              read_hash(space + 13), read_hash(space + 17)};
  return site;
}

typedef struct outline_list {
  rpgl_outline *items;
  size_t count;
} outline_list;

static outline_list read_outlines(const rpgl_loader *in, rpg_branch saved) {
  outline_list list = {RPGL_WORK_NEW(&in->work, rpgl_outline, saved.value.size), 0};
  EACH_ITEM (sites, &saved) {
    rpgl_outline *outline = &list.items[list.count++];
    outline->sites = RPGL_WORK_NEW(&in->work, rpgl_site, sites.value.size);
    EACH_ITEM (site, &sites)
      outline->sites[outline->count++] = read_site(site);
  }
  return list;
}

/* False if it is no position among `count`. */
static bool read_index(const rpg_branch *object, const char *key, size_t count, size_t *index) {
  *index = (size_t)rpg_branch_integer(rpg_branch_member(object, key), 0, (int64_t)count - 1);
  return rpg_branch_is_sound(object);
}

static rpgl_point read_point(const rpg_branch *saved, outline_list outlines) {
  rpgl_point point = {0};
  size_t index = 0;
  if (read_index(saved, "outline", outlines.count, &index)) {
    point.outline = &outlines.items[index];
    read_index(saved, "site", point.outline->count, &point.position);
  }
  return point;
}

static void read_code(rpgl_loader *in, const rpg_branch *saved, outline_list outlines) {
  rpg_branch_has_only(saved, " in_object in_function in_module outline site ");
  rpgl_code code = {.point = read_point(saved, outlines)};
  size_t index = 0;
  if (rpg_branch_member(saved, "in_module").node) {
    const char *module = rpg_branch_text(rpg_branch_member(saved, "in_module"));
    const char *renamed = rpg_loading_rename_any(in->loading, module);
    code.module = rpgl_keep_text(in, module);
    if (renamed && !rpgl_chunk_of(in->frame, code.module, 0))
      code.module = rpgl_keep_text(in, renamed);
  } else if (!rpg_branch_member(saved, "in_object").node &&
             read_index(saved, "in_function", in->code_count, &index)) {
    code.parent = &in->codes[index];
    code.number = code.parent->number + 1; /* In a load, `number` is the nesting depth. */
  }
  if (code.number > MOST_NESTED_FUNCTIONS)
    rpg_branch_reject(saved, "it is nested too deep");
  in->codes[in->code_count++] = code;
}

void rpgl_read_code_lists(rpgl_loader *in, const rpg_branch *script) {
  const outline_list outlines = read_outlines(in, rpg_branch_member(script, "outlines"));
  const rpg_branch functions = rpg_branch_member(script, "functions");
  const rpg_branch places = rpg_branch_member(script, "places");
  in->codes = RPGL_WORK_NEW(&in->work, rpgl_code, functions.value.size);
  in->places = RPGL_WORK_NEW(&in->work, rpgl_call_point, places.value.size);
  EACH_ITEM (function, &functions)
    read_code(in, &function, outlines);
  EACH_ITEM (place, &places) {
    rpg_branch_has_only(&place, " outline site ");
    in->places[in->place_count++].point = read_point(&place, outlines);
  }
}

void rpgl_place_code(rpgl_loader *in, const rpg_branch *script) {
  const rpg_branch functions = rpg_branch_member(script, "functions");
  EACH_ITEM (saved, &functions) {
    size_t index = 0;
    if (rpg_branch_member(&saved, "in_object").node &&
        read_index(&saved, "in_object", in->count, &index))
      in->codes[saved.index].function = in->objects[index].namesake;
  }
}

rpgl_code *rpgl_code_at_top(const rpgl_loader *in, const rpg_branch *saved) {
  size_t index = 0;
  const bool has_code = rpg_branch_member(saved, "function").node &&
                        read_index(saved, "function", in->code_count, &index);
  return has_code && !rpgv_is_nil(in->codes[index].module) ? &in->codes[index] : NULL;
}

/* ---- Closures ---- */

static bool is_native(const rpgl_loader *in, rpg_branch value) {
  size_t position = 0;
  if (value.value.kind != RPG_TREE_OBJECT || !rpg_branch_member(&value, "object").node ||
      !rpgl_read_position(in, rpg_branch_member(&value, "object"), &position))
    return false;
  const rpg_branch object = rpgl_saved_object(in, position);
  return rpg_branch_member(&object, "native").node != NULL;
}

static void push_native(rpgl_loader *in, const rpg_branch *saved) {
  lua_State *lua = in->frame->lua;
  rpg_branch_has_only(saved, " native items ");
  const rpg_branch items = rpg_branch_member(saved, "items");
  const rpg_native_closure *native =
      rpgl_native_named(in->frame->binding, rpg_branch_text(rpg_branch_member(saved, "native")));
  const int result = lua_gettop(lua) + 1;
  bool is_sound =
      native && items.value.size == (size_t)native->saved_upvalues + (native->progress != NULL);
  if (is_sound) {
    lua_pushcfunction(lua, native->rebuild);
    EACH_ITEM (item, &items) {
      is_sound &= !is_native(in, item);
      rpgl_push_saved(in, is_sound ? item : (rpg_branch){.value.kind = RPG_TREE_BOOLEAN});
    }
    const int status = lua_pcall(lua, lua_gettop(lua) - result, 1, 0);
    if (status == LUA_ERRMEM)
      lua_error(lua);
    is_sound &= status == LUA_OK;
  }
  if (!is_sound) {
    rpg_branch_reject(saved, "this host cannot make such a function");
    lua_settop(lua, result - 1);
    lua_pushnil(lua);
  }
}

bool rpgl_push_saved_function(rpgl_loader *in, const rpg_branch *saved, const char **label) {
  size_t index = 0;
  if (rpg_branch_member(saved, "native").node) {
    push_native(in, saved);
  } else if (!rpg_branch_has_only(saved, " function upvalues content copied own ") ||
             !read_index(saved, "function", in->code_count, &index)) {
    lua_pushnil(in->frame->lua);
  } else if (rpgl_find_code(&in->work, &in->codes[index])) {
    rpgl_push_closure_of(in->frame, &in->codes[index]);
  } else {
    *label = rpgl_site_at(in->codes[index].point)->label.text;
    return false;
  }
  return true;
}

/* Null, with the load failed, unless the branch is the position of a variable. */
static rpgl_object *read_variable(const rpgl_loader *in, rpg_branch branch) {
  size_t position = 0;
  if (rpgl_read_position(in, branch, &position) && in->objects &&
      !in->objects[position].is_variable)
    rpg_branch_reject(&branch, "it is no variable");
  return rpg_branch_is_sound(&branch) ? &in->objects[position] : NULL;
}

static rpgv_value value_of_variable(rpgl_loader *in, const rpgl_object *variable) {
  const rpg_branch saved = rpgl_saved_object(in, (size_t)(variable - in->objects));
  rpg_branch_has_only(&saved, " variable value content copied own changed ");
  return rpgl_read_saved(in, rpg_branch_member(&saved, "value"));
}

void rpgl_fill_closure(rpgl_loader *in, const rpg_branch *saved) {
  lua_State *lua = in->frame->lua;
  rpgv_closure *closure = rpgv_at(lua, -1).as.closure;
  const rpg_branch upvalues = rpg_branch_member(saved, "upvalues");
  for (int i = 1; i <= closure->upvalue_count; i++) {
    const char *name = closure->proto->captures[i - 1].name->text;
    const rpg_branch position = rpg_branch_member(&upvalues, name);
    rpgl_object *variable =
        position.node && !rpgl_is_sandbox_name(name) ? read_variable(in, position) : NULL;
    if (variable && variable->holder) {
      rpgl_join_upvalues(lua, closure, i, variable->holder, variable->upvalue);
    } else if (variable && variable->state == RPGL_UNMADE) {
      variable->holder = closure;
      variable->upvalue = (uint8_t)i;
      rpgl_set_upvalue(lua, closure, i, value_of_variable(in, variable));
      const rpg_branch of_variable = rpgl_saved_object(in, (size_t)(variable - in->objects));
      if (rpg_branch_member(&of_variable, "content").node)
        rpgl_adopt(in->frame);
    } else if (!rpgl_join_new_upvalue(in->frame, closure, i)) {
      rpgl_report_missing(in, "a function that now uses the local '%s', for which it has no value",
                          name);
    }
  }
}

/* ---- Runs ---- */

static rpgl_values read_values(rpgl_loader *in, const rpg_branch *frame, const char *key) {
  const rpg_branch list = rpg_branch_member(frame, key);
  rpgl_values values = {RPGL_WORK_NEW(&in->work, rpgv_value, list.value.size), 0};
  EACH_ITEM (item, &list)
    values.items[values.count++] = rpgl_read_saved(in, item);
  return values;
}

static rpgl_named_values read_locals(rpgl_loader *in, rpg_branch saved) {
  rpgl_named_values locals = {RPGL_WORK_NEW(&in->work, rpgl_named_value, saved.value.size), 0};
  for (rpg_branch local = {0}; rpg_branch_next_member(&saved, &local);) {
    const bool is_shared =
        local.value.kind == RPG_TREE_OBJECT && rpg_branch_member(&local, "variable").node;
    const rpgl_object *variable =
        is_shared ? read_variable(in, rpg_branch_member(&local, "variable")) : NULL;
    locals.items[locals.count++] = (rpgl_named_value){
        local.key, variable ? value_of_variable(in, variable) : rpgl_read_saved(in, local),
        .variable = variable};
  }
  return locals;
}

static rpgl_named_values read_pending(rpgl_loader *in, rpg_branch saved) {
  rpgl_named_values pending = {RPGL_WORK_NEW(&in->work, rpgl_named_value, saved.value.size), 0};
  EACH_ITEM (item, &saved) {
    rpg_branch_has_only(&item, " name value ");
    const char *name = rpg_branch_text(rpg_branch_member(&item, "name"));
    pending.items[pending.count++] =
        (rpgl_named_value){name, .value = rpgl_read_saved(in, rpg_branch_member(&item, "value"))};
  }
  return pending;
}

/* False if one of its functions is gone. */
static bool read_frame(rpgl_loader *in, const rpg_branch *saved, rpgl_stack_frame *frame) {
  const rpg_branch returns = rpg_branch_member(saved, "returns");
  if (returns.node) {
    rpg_branch_has_only(saved, " returns ");
    frame->is_forwarded = true;
    frame->forwarding = (rpg_forwarding)rpg_branch_choice(returns, rpgl_forwarding_words);
    return true;
  }
  frame->operands = read_values(in, saved, "operands");
  frame->closing = read_values(in, saved, "closing");
  if (rpg_branch_flag(rpg_branch_member(saved, "protected"))) {
    rpg_branch_has_only(saved, " protected handler operands closing ");
    const rpg_branch handler = rpg_branch_member(saved, "handler");
    frame->handler = handler.node ? rpgl_read_saved(in, handler) : RPGV_NIL;
    return !handler.node || rpgv_type(frame->handler) == LUA_TFUNCTION;
  }
  rpg_branch_has_only(saved, " function place tail_call locals pending varargs operands closing ");
  size_t place = 0;
  frame->point = read_index(saved, "place", in->place_count, &place) ? &in->places[place] : NULL;
  frame->function = rpgl_read_saved(in, rpg_branch_member(saved, "function"));
  frame->is_tail_call = rpg_branch_flag(rpg_branch_member(saved, "tail_call"));
  frame->locals = read_locals(in, rpg_branch_member(saved, "locals"));
  frame->pending = read_pending(in, rpg_branch_member(saved, "pending"));
  frame->is_vararg = rpg_branch_member(saved, "varargs").node != NULL;
  frame->varargs = read_values(in, saved, "varargs");
  return frame->function.tag == RPGV_CLOSURE &&
         !rpgv_is_stripped(frame->function.as.closure->proto);
}

static void note_holders(const rpgl_stack *stack) {
  for (const rpgl_stack_frame *frame = stack->frames; frame < stack->frames + stack->count;
       frame++) {
    for (size_t i = 0; i < frame->locals.count; i++) {
      const rpgl_named_value *local = &frame->locals.items[i];
      rpgl_object *variable = (rpgl_object *)local->variable;
      if (local->holder && !variable->holder) {
        variable->holder = local->holder;
        variable->upvalue = (uint8_t)local->upvalue;
      }
    }
  }
}

static void resume_run(rpgl_loader *in, const rpg_branch *saved, lua_State *thread) {
  rpgl_frame *frame = in->frame;
  const rpg_branch conditions = rpg_branch_member(saved, "conditions");
  const size_t count = conditions.value.size;
  uint32_t *held = count > 0 ? rpgl_hold_conditions(frame, thread, count) : NULL;
  rpg_callback *callbacks = RPGL_WORK_NEW(&in->work, rpg_callback, count);
  EACH_ITEM (condition, &conditions) {
    if (!held || rpgl_push_saved(in, condition) != LUA_TFUNCTION) {
      rpg_loading_refuse_run(rpg_branch_member(saved, "run"), "a condition of its wait is gone");
      return;
    }
    callbacks[condition.index] = rpgl_plain_callback(frame, rpgl_top(frame, "condition"));
    held[condition.index] = callbacks[condition.index].ref;
    lua_pop(frame->lua, 1);
  }
  rpg_loading_resume_run(rpg_branch_member(saved, "run"), rpgl_state_of(thread), callbacks, count);
}

static void read_stack(rpgl_loader *in, const rpg_branch *saved, int stubs) {
  lua_State *lua = in->frame->lua;
  rpg_branch_has_only(saved, " run frames conditions ");
  const rpg_branch position = rpg_branch_member(saved, "run");
  const rpg_branch frames = rpg_branch_member(saved, "frames");
  const rpg_saved_member run = rpg_branch_reference(position, RPG_SAVED_RUNS);
  if (run.state == 0) /* The run restarts, or is dropped. */
    return;
  rpgl_stack stack = {RPGL_WORK_NEW(&in->work, rpgl_stack_frame, frames.value.size), 0, run.awaits};
  bool has_functions = true;
  EACH_ITEM (frame, &frames)
    has_functions &= read_frame(in, &frame, &stack.frames[stack.count++]);
  if (!rpg_branch_is_sound(saved))
    return;
  const char *reason = has_functions ? rpgl_push_thread(&in->work, stubs, &stack, run.event)
                                     : "a function that it waits in is gone";
  if (reason) {
    rpg_loading_refuse_run(position, reason);
    return;
  }
  lua_pushboolean(lua, true);
  lua_rawset(lua, in->kept);
  note_holders(&stack);
  rpgl_keep_loaded_thread(in->frame);
  resume_run(in, saved, lua_tothread(lua, -1));
}

void rpgl_read_stacks(rpgl_loader *in) {
  lua_State *lua = in->frame->lua;
  in->stack_nodes = RPGL_WORK_NEW(&in->work, const void *, in->stacks.value.size);
  lua_newtable(lua);
  const int stubs = lua_gettop(lua);
  EACH_ITEM (saved, &in->stacks) {
    in->stack_nodes[saved.index] = saved.node;
    in->run = (uint32_t)saved.index + 1;
    read_stack(in, &saved, stubs);
    lua_settop(lua, stubs);
  }
  in->run = 0;
  lua_pop(lua, 1);
}
