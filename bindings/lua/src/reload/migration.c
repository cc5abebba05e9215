/* Moving state and waiting runs from a module's old code to its new. */
#include "reload/migration.h"

#include "base/callbacks.h"
#include "base/outputs.h"
#include "base/protected_calls.h"
#include "calls/runs.h"
#include "content/files.h"
#include "content/lists.h"
#include "content/loading.h"
#include "content/naming.h"
#include "places/functions.h"
#include "places/stacks.h"
#include "vm/borders.h"
#include "vm/tables.h"
#include "vm/threads.h"

/* A closure that has a variable. */
typedef struct holder {
  rpgv_closure *closure;
  int upvalue;
} holder;

/* The workspace notes what each piece of old content has become, by its record; and the new holder
 * of each variable that has moved, by the address of its value. */
typedef struct carrier {
  rpgl_workspace work;
  rpgl_frame *frame;
  rpgv_value module;
  rpgv_table *successors; /* by each object that has been replaced */
  rpgl_worklist objects;  /* that may refer to replaced objects */
  bool needs_old_code;
} carrier;

/* What is noted for content that is gone. */
static const rpgl_content gone;

static rpgl_content *successor_of(const carrier *self, rpgl_content *record) {
  rpgl_content *successor = rpgl_recall(&self->work, record);
  return successor == &gone ? NULL : successor ? successor : record;
}

/* The new object takes the old one's turn in `pairs`. */
static void replace(carrier *self, rpgv_value old, rpgv_value new) {
  lua_State *lua = self->frame->lua;
  rpgv_set(lua, self->successors, old, new);
  rpgl_set_shown_number(self->frame, new, rpgl_shown_number(self->frame, old));
  const rpg_lua_host *host = &self->frame->binding->host;
  rpgv_push(lua, old);
  rpgv_push(lua, new);
  if (host->set_age)
    host->set_age(lua, -1, host->age(lua, -2));
  lua_pop(lua, 2);
}

static void move_variable(carrier *self, const void *value, holder to) {
  holder *note = RPGL_WORK_NEW(&self->work, holder, 1);
  *note = to;
  rpgl_note(&self->work, value, note);
}

/* ---- Content ---- */

static void carry_variable(carrier *self, const rpgl_content *old, rpgl_content *new) {
  rpgl_frame *frame = self->frame;
  if (old->mark != RPGL_OWN || rpgl_is_state_variable(frame, old)) {
    rpgl_set_upvalue(frame->lua, new->object.as.closure, new->upvalue,
                     *rpgl_upvalue_of(old)->value);
  }
  if (old->mark != RPGL_OWN) {
    new->mark = old->mark;
    rpgl_set_baseline(frame, new, old->baseline);
  }
  move_variable(self, rpgl_upvalue_of(old)->value, (holder){new->object.as.closure, new->upvalue});
}

/* What other files have added or overwritten. In a list, their items follow the module's own. */
static void carry_marked_fields(carrier *self, const rpgl_content *old, rpgl_content *new) {
  rpgl_frame *frame = self->frame;
  rpgv_table *baseline = old->baseline.as.table;
  lua_Integer own_items = 0;
  RPGV_EACH_PAIR (pair, baseline) {
    own_items +=
        pair.at.key.tag == RPGV_INTEGER && rpgl_mark_of(frame, old, pair.at.key) != RPGL_ADDED;
  }
  const bool are_lists = rpgl_sequence_of(&self->work, baseline).items &&
                         rpgl_sequence_of(&self->work, new->baseline.as.table).items;
  const lua_Integer growth = are_lists ? (lua_Integer) new->item_count - own_items : 0;
  RPGV_EACH_PAIR (pair, baseline) {
    const rpgl_mark mark = rpgl_mark_of(frame, old, pair.at.key);
    rpgv_value key = pair.at.key;
    if (key.tag == RPGV_INTEGER && key.as.integer > own_items)
      key.as.integer += growth;
    if (mark != RPGL_OWN) {
      rpgl_set_mark(frame, new, key, mark);
      new->item_count +=
          key.tag == RPGV_INTEGER &&rpgv_is_nil(rpgv_get(frame->lua, new->baseline.as.table, key));
      rpgv_set(frame->lua, new->baseline.as.table, key, pair.at.value);
    }
  }
}

/* The old table's layout goes with its state, so the new content is written into a copy of it. */
static void carry_table(carrier *self, const rpgl_content *old, rpgl_content *new) {
  rpgl_frame *frame = self->frame;
  lua_State *lua = frame->lua;
  rpgv_table *old_baseline = old->baseline.as.table;
  rpgv_table *new_baseline = new->baseline.as.table;
  rpgv_table *result = rpgv_push_copy(lua, old->object.as.table);
  carry_marked_fields(self, old, new);
  RPGV_EACH_PAIR (pair, old_baseline)
    if (!rpgl_is_state_field(frame, old, pair.at.key))
      rpgv_set(lua, result, pair.at.key, rpgv_get(lua, new_baseline, pair.at.key));
  RPGV_EACH_PAIR (pair, new_baseline)
    if (rpgv_is_nil(rpgv_get(lua, old_baseline, pair.at.key)) &&
        !rpgl_is_state_object(frame, pair.at.key) && !rpgl_is_state_field(frame, old, pair.at.key))
      rpgv_set(lua, result, pair.at.key, pair.at.value);
  if (result->metatable == old_baseline->metatable &&
      !rpgl_is_state_object(frame, rpgv_of_table(result->metatable)))
    rpgv_set_metatable(lua, result, new_baseline->metatable);
  if (rpgv_hint_of(lua, result) == rpgv_hint_of(lua, old_baseline))
    rpgv_set_hint(lua, result, rpgv_hint_of(lua, new_baseline));
  rpgv_exchange(lua, new->object.as.table, result);
  lua_pop(lua, 1);
}

/* Content that is gone becomes nil. */
static rpgl_sequence successors_in(const carrier *self, rpgv_table *table,
                                   const rpgl_content *list) {
  const rpgl_sequence items = rpgl_sequence_of(&self->work, table);
  for (size_t i = 0; i < items.count; i++) {
    rpgl_content *record = rpgl_content_of(self->frame, items.items[i]);
    const rpgl_content *successor = record ? successor_of(self, record) : NULL;
    if (successor || (record && record->path.parent == list))
      items.items[i] = successor ? successor->object : RPGV_NIL;
  }
  return items;
}

/* This needs the successors of the items, so it follows all of carry_record(). */
static void merge_items(const carrier *self, const rpgl_content *old, const rpgl_content *new) {
  const rpgl_workspace *work = &self->work;
  if (old->holds_state || !rpgl_is_rearranged(rpgl_sequence_of(work, old->baseline.as.table),
                                              rpgl_sequence_of(work, old->object.as.table)))
    return;
  const rpgl_sequence base = successors_in(self, old->baseline.as.table, old);
  const rpgl_sequence played = successors_in(self, old->object.as.table, old);
  const rpgl_sequence patched = rpgl_sequence_of(work, new->baseline.as.table);
  if (rpgl_is_rearranged(base, patched)) {
    rpgl_set_items(self->frame->lua, new->object.as.table,
                   rpgl_merge_lists(work, base, played, patched));
  }
}

/* Another file's item keeps its place in a list, but not always its position. */
static void renumber(const carrier *self, rpgl_content *item, const rpgl_content *list) {
  if (list->baseline.tag != RPGV_TABLE || list->upvalue ||
      rpgv_is_same(rpgv_get(self->frame->lua, list->baseline.as.table, item->path.key),
                   item->object) ||
      rpgl_was_made_by(self->frame, item, self->module))
    return;
  RPGV_EACH_PAIR (pair, list->baseline.as.table)
    if (pair.at.key.tag == RPGV_INTEGER && rpgv_is_same(pair.at.value, item->object))
      item->path.key = pair.at.key;
}

static bool is_of_same_kind(const rpgl_content *a, const rpgl_content *b) {
  return (a->upvalue != 0) == (b->upvalue != 0) && rpgv_type(a->object) == rpgv_type(b->object);
}

/* Old content is replaced only by what the module has just made: if its name now leads to something
 * older, it has merely lost that name. */
static void carry_record(carrier *self, rpgl_content *old) {
  rpgl_path path = old->path;
  path.among = path.parent ? path.parent->item_count : 0;
  path.parent = path.parent ? successor_of(self, path.parent) : NULL;
  rpgl_content *user = rpgl_user_of(self->frame, old);
  if (path.route == RPGL_BY_ITEM && path.parent) {
    renumber(self, old, path.parent);
    path.key = old->path.key;
  }
  rpgl_path sought = path;
  sought.parent = user && successor_of(self, user) != user ? successor_of(self, user) : path.parent;
  rpgl_content *new = rpgl_follow_path(self->frame, sought);
  old->may_have_moved |=
      rpgl_may_have_moved(path) || (old->path.parent && old->path.parent->may_have_moved);
  rpgl_code *code =
      old->may_have_moved && new != old ? rpgl_name_code_in_list(&self->work, old) : NULL;
  new = code ? rpgl_find_moved_function(&self->work, code, new) : new;
  if (new == old) {
    old->path.parent = path.parent;
    old->hash = rpgl_hash_of_path(old->path);
    return;
  }
  if (!new || !new->is_new || !is_of_same_kind(old, new)) {
    rpgl_note(&self->work, old, (void *)&gone);
    return;
  }
  rpgl_note(&self->work, old, new);
  if (old->upvalue) {
    carry_variable(self, old, new);
    return;
  }
  replace(self, old->object, new->object);
  if (rpgl_is_tracked_table(self->frame, old) && rpgl_is_tracked_table(self->frame, new))
    carry_table(self, old, new);
}

/* ---- Closures ---- */

static bool is_outdated(const carrier *self, const rpgv_proto *proto) {
  const rpgl_file file = rpgl_file_of(self->frame, proto);
  return file.chunk && rpgv_is_same(file.module, self->module) &&
         file.chunk != rpgl_chunk_of(self->frame, self->module, 0);
}

/* Null if today's module has no such code. */
static const rpgl_code *new_code_of(const carrier *self, const rpgv_proto *proto) {
  rpgl_code *code = rpgl_name_code(&self->work, proto);
  for (rpgl_code *at = code; at; at = at->parent)
    at->function = at->function ? successor_of(self, at->function) : NULL;
  return code && rpgl_find_code(&self->work, code) ? code : NULL;
}

static bool take_upvalues(rpgl_frame *frame, rpgv_closure *new, rpgv_closure *old) {
  for (int i = 1; i <= new->upvalue_count; i++) {
    const int in_old = rpgl_position_of_upvalue(old->proto, new->proto->captures[i - 1].name->text);
    if (in_old > 0)
      rpgl_join_upvalues(frame->lua, new, i, old, in_old);
    else if (!rpgl_join_new_upvalue(frame, new, i))
      return false;
  }
  return true;
}

/* A closure that cannot be given the new code keeps the old. So does content that is gone, such as
 * the `on_finish` of a buff that has been deleted: another function in its place is not the same.
 */
static void renew_closure(carrier *self, rpgv_value old) {
  lua_State *lua = self->frame->lua;
  const rpgl_code *code =
      rpgl_content_of(self->frame, old) ? NULL : new_code_of(self, old.as.closure->proto);
  const int top = lua_gettop(lua);
  if (code && take_upvalues(self->frame, rpgl_push_closure_of(self->frame, code), old.as.closure)) {
    replace(self, old, rpgv_at(lua, -1));
  } else {
    rpgv_set(lua, self->successors, old, old);
    self->needs_old_code = true;
  }
  lua_settop(lua, top);
}

/* What takes the value's place. It is looked into later. */
static rpgv_value renewed(carrier *self, rpgv_value value) {
  lua_State *lua = self->frame->lua;
  if (!rpgv_is_object(value))
    return value;
  if (value.tag == RPGV_CLOSURE && rpgv_is_nil(rpgv_get(lua, self->successors, value)) &&
      is_outdated(self, value.as.closure->proto))
    renew_closure(self, value);
  const rpgv_value successor = rpgv_get(lua, self->successors, value);
  rpgl_add_work(lua, &self->objects, rpgv_is_nil(successor) ? value : successor);
  return rpgv_is_nil(successor) ? value : successor;
}

/* ---- Runs ---- */

static void renew_values(carrier *self, rpgl_values values) {
  for (size_t i = 0; i < values.count; i++)
    values.items[i] = renewed(self, values.items[i]);
}

static void renew_named_values(carrier *self, rpgl_named_values values) {
  for (size_t i = 0; i < values.count; i++)
    values.items[i].value = renewed(self, values.items[i].value);
}

/* Many runs wait at the same place, which need be sought only once. */
static rpgl_call_point *point_of(const carrier *self, const rpgl_place *place) {
  rpgl_call_point *point = rpgl_recall(&self->work, place);
  if (!point) {
    point = RPGL_WORK_NEW(&self->work, rpgl_call_point, 1);
    point->point = place->point;
    rpgl_note(&self->work, place, point);
  }
  return point;
}

static bool renew_frame(carrier *self, rpgl_stack_frame *frame) {
  frame->function = renewed(self, frame->function);
  frame->handler = renewed(self, frame->handler);
  frame->point = frame->place ? point_of(self, frame->place) : NULL;
  renew_named_values(self, frame->locals);
  renew_named_values(self, frame->pending);
  renew_values(self, frame->varargs);
  renew_values(self, frame->operands);
  renew_values(self, frame->closing);
  return !frame->place || (frame->function.tag == RPGV_CLOSURE &&
                           !is_outdated(self, frame->function.as.closure->proto));
}

static bool runs_old_code(const carrier *self, lua_State *thread) {
  for (const rpgv_call *call = rpgv_thread_of(thread)->call; call->caller; call = call->caller) {
    const rpgv_value function = rpgv_read(call->function);
    if (function.tag == RPGV_CLOSURE &&
        (is_outdated(self, function.as.closure->proto) ||
         !rpgv_is_nil(rpgv_get(self->frame->lua, self->successors, function))))
      return true;
  }
  return false;
}

/* For a thread that stays. Above the innermost call there is nothing that is still in use. */
static void renew_slots(carrier *self, lua_State *thread) {
  const rpgv_thread *stack = rpgv_thread_of(thread);
  for (const rpgv_call *call = stack->call; call->caller; call = call->caller)
    for (rpgv_slot *slot = call->caller->function + 1; slot < call->function; slot++)
      rpgv_write(slot, renewed(self, rpgv_read(slot)));
}

/* Pushes a new thread, or the reason why there is none. */
static void push_rebuilt(carrier *self, lua_State *thread, int stubs) {
  lua_State *lua = self->frame->lua;
  if (!rpgl_can_take_stack(self->frame->binding, thread)) {
    lua_pushliteral(lua, "it waits where no run can be taken up again");
    return;
  }
  const rpgl_stack stack = rpgl_take_stack(&self->work, thread);
  bool has_functions = true;
  for (size_t i = 0; i < stack.count; i++)
    has_functions &= renew_frame(self, &stack.frames[i]);
  if (!has_functions) {
    lua_pushliteral(lua, "a function that it waits in is gone");
  } else if (!rpgl_push_thread(&self->work, stubs, &stack, NULL)) {
    rpgv_set(lua, self->successors, rpgv_at(lua, -1),
             rpgv_at(lua, -1)); /* Keeps the table from the collector. */
    lua_pop(lua, 1);
    for (const rpgl_stack_frame *frame = stack.frames; frame < stack.frames + stack.count;
         frame++) {
      for (size_t i = 0; i < frame->locals.count; i++) {
        const rpgl_named_value *local = &frame->locals.items[i];
        if (local->holder)
          move_variable(self, local->variable, (holder){local->holder, local->upvalue});
      }
    }
  }
}

static void renew_runs(carrier *self) {
  lua_State *lua = self->frame->lua;
  const rpgl_binding *binding = self->frame->binding;
  rpgv_table *carried = rpgl_table_in_ref(self->frame, binding->content.carried_ref);
  const rpgv_table *threads = rpgl_table_in_ref(self->frame, binding->threads_ref);
  lua_newtable(lua); /* for the stubs */
  RPGV_EACH_PAIR (pair, threads) {
    lua_State *thread = pair.at.value.as.object;
    if (lua_status(thread) == LUA_YIELD && runs_old_code(self, thread)) {
      push_rebuilt(self, thread, lua_gettop(lua));
      rpgv_set(lua, carried, pair.at.key, rpgv_at(lua, -1));
      lua_pop(lua, 1);
    } else if (lua_status(thread) == LUA_YIELD) {
      renew_slots(self, thread);
    }
  }
  lua_pop(lua, 1);
}

/* ---- References ---- */

static void renew_table(carrier *self, rpgv_table *table) {
  lua_State *lua = self->frame->lua;
  const int top = lua_gettop(lua);
  const unsigned limit = table->limit; /* storing may raise it */
  rpgv_table *rekeyed = NULL;          /* a walk must not add keys */
  RPGV_EACH_PAIR (pair, table) {
    const rpgv_value key = renewed(self, pair.at.key);
    const rpgv_value value = renewed(self, pair.at.value);
    if (!rpgv_is_same(key, pair.at.key)) {
      if (!rekeyed) {
        lua_newtable(lua);
        rekeyed = rpgv_at(lua, -1).as.table;
      }
      rpgv_set(lua, rekeyed, key, value);
      rpgv_set(lua, table, pair.at.key, RPGV_NIL);
    } else if (!rpgv_is_same(value, pair.at.value)) {
      rpgv_set(lua, table, key, value);
    }
  }
  table->limit = limit;
  if (rekeyed)
    RPGV_EACH_PAIR (pair, rekeyed)
      rpgv_set(lua, table, pair.at.key, pair.at.value);
  if (table->metatable)
    rpgv_set_metatable(lua, table, renewed(self, rpgv_of_table(table->metatable)).as.table);
  lua_settop(lua, top);
}

/* For the function on top. */
static void renew_upvalues(carrier *self, rpgv_value function) {
  lua_State *lua = self->frame->lua;
  for (int i = 1; lua_getupvalue(lua, -1, i); i++) {
    const holder *moved =
        function.tag == RPGV_CLOSURE
            ? rpgl_recall(&self->work, function.as.closure->upvalues[i - 1]->value)
            : NULL;
    if (moved) {
      lua_pop(lua, 1);
      rpgl_join_upvalues(lua, function.as.closure, i, moved->closure, moved->upvalue);
    } else {
      const rpgv_value value = renewed(self, rpgv_at(lua, -1));
      lua_pop(lua, 1);
      rpgv_push(lua, value);
      lua_setupvalue(lua, -2, i);
    }
  }
}

/* For the userdata on top. */
static void renew_user_values(carrier *self) {
  lua_State *lua = self->frame->lua;
  for (int i = 1; lua_getiuservalue(lua, -1, i) != LUA_TNONE; i++) {
    const rpgv_value value = renewed(self, rpgv_at(lua, -1));
    lua_pop(lua, 1);
    rpgv_push(lua, value);
    lua_setiuservalue(lua, -2, i);
  }
  lua_pop(lua, 1);
}

static void renew_reachable(carrier *self) {
  lua_State *lua = self->frame->lua;
  for (rpgv_value object; !rpgv_is_nil(object = rpgl_take_work(lua, &self->objects));) {
    rpgv_push(lua, object);
    if (rpgv_type(object) == LUA_TFUNCTION)
      renew_upvalues(self, object);
    else if (rpgv_type(object) == LUA_TUSERDATA)
      renew_user_values(self);
    else if (!rpgl_is_transient(self->frame, object))
      renew_table(self, object.as.table);
    lua_pop(lua, 1);
  }
}

static void renew_anchors(carrier *self) {
  lua_State *lua = self->frame->lua;
  rpgl_binding *binding = self->frame->binding;
  for (size_t i = 0; i < binding->anchor_count; i++) {
    const uint32_t anchor = ((const uint32_t *)binding->anchors.data)[i];
    rpgl_push_ref(lua, anchor);
    const rpgv_value old = rpgv_pop(lua);
    const rpgv_value new = renewed(self, old);
    if (!rpgv_is_same(old, new)) {
      rpgv_push(lua, new);
      lua_rawseti(lua, LUA_REGISTRYINDEX, anchor);
      rpgl_forget_usage(binding, anchor);
    }
  }
}

/* The main script may still hold the old functions, which then share the new ones' variables. */
static void renew_content(carrier *self) {
  lua_State *lua = self->frame->lua;
  RPGL_EACH_CONTENT (record, self->frame->binding) {
    if (successor_of(self, record) == record && record->upvalue)
      rpgl_set_baseline(self->frame, record, renewed(self, record->baseline));
    else if (successor_of(self, record) == record)
      rpgl_add_work(lua, &self->objects, record->baseline);
    if (successor_of(self, record) == record || record->object.tag == RPGV_CLOSURE)
      rpgl_add_work(lua, &self->objects, record->object);
  }
}

/* ---- The reload ---- */

static void carry_content(carrier *self, const rpgl_content *last_old) {
  rpgl_content_set *content = &self->frame->binding->content;
  for (rpgl_content *record = last_old->next; record; record = record->next)
    record->is_new = true;
  for (rpgl_content *record = content->first; record && !record->is_new; record = record->next)
    carry_record(self, record);
  for (rpgl_content *record = content->first; record && !record->is_new; record = record->next) {
    const rpgl_content *new = successor_of(self, record);
    if (new &&new != record && rpgl_is_tracked_table(self->frame, record) &&
        rpgl_is_tracked_table(self->frame, new))
      merge_items(self, record, new);
  }
}

static void remove_old_content(const carrier *self) {
  rpgl_content_set *content = &self->frame->binding->content;
  rpgl_content **link = &content->first;
  for (rpgl_content *record = NULL; (record = *link) != NULL;) {
    if (record->is_new)
      rpgl_note_reloaded(self->frame, record, self->module);
    record->is_new = record->may_have_moved = false;
    if (successor_of(self, record) == record) {
      content->last = content->walked = record;
      link = &record->next;
    } else {
      *link = record->next;
      rpgl_remove_content(self->frame, record);
    }
  }
  RPGL_EACH_CONTENT (record, self->frame->binding)
    rpgl_update_holds_state(self->frame, record);
}

static void carry(rpgl_frame *frame, void *unused) {
  (void)unused;
  lua_State *lua = frame->lua;
  rpgl_content_set *content = &frame->binding->content;
  luaL_checkstack(lua, 4 * LUA_MINSTACK, NULL);
  /* A guest does not see the chunk of a module that defines nothing. */
  const bool has_chunk = rpgl_push_ref(lua, content->reloaded_ref) == LUA_TFUNCTION;
  rpgv_closure *chunk = has_chunk ? rpgv_at(lua, -1).as.closure : NULL;
  lua_pushstring(lua, content->reloaded_module);
  const rpgv_value module = rpgv_at(lua, -1);
  lua_newtable(lua);
  rpgl_store(lua, &content->carried_ref);
  lua_newtable(lua);
  rpgv_table *successors = rpgv_at(lua, -1).as.table;
  carrier self = {rpgl_push_workspace(frame, NULL), frame, module, .successors = successors};
  self.objects = rpgl_push_worklist(lua);

  rpgv_closure *old_chunk = rpgl_chunk_of(frame, module, 0);
  rpgl_record_builtins(frame); /* or those that get a record from here on would count as new */
  const rpgl_content *last_old = content->last;
  if (chunk)
    rpgl_use_file(frame, (rpgl_file){chunk, module});
  rpgl_name_reloaded(frame, module);
  carry_content(&self, last_old);
  renew_runs(&self);
  renew_anchors(&self);
  renew_content(&self);
  renew_reachable(&self);
  remove_old_content(&self);
  if (old_chunk && old_chunk != rpgl_chunk_of(frame, module, 0) && !self.needs_old_code)
    rpgl_drop_file(frame, old_chunk);
  if (frame->binding->guest)
    frame->binding->guest->store_globals(frame, NULL);
}

/* The collector would move the stacks whose slots are noted. */
void rpgl_commit_reload(void *context) {
  rpgl_binding *binding = context;
  if (binding->content.reloaded_module) {
    const bool collects = lua_gc(binding->spare, LUA_GCISRUNNING);
    lua_gc(binding->spare, LUA_GCSTOP);
    rpgl_try_to_note(binding, carry, NULL);
    if (collects)
      lua_gc(binding->spare, LUA_GCRESTART);
  }
}

typedef struct exchange {
  lua_State *old, *new;
  const rpg_event *event;
} exchange;

static void exchange_threads(rpgl_frame *frame, void *argument) {
  const exchange *threads = argument;
  rpgl_supply_event(frame, threads->old, threads->new, threads->event);
  rpgl_replace_thread(frame, threads->old, threads->new);
}

const char *rpgl_carry_run(void *context, rpg_callback run, const rpg_event *event,
                           uint64_t *state) {
  (void)run;
  rpgl_binding *binding = context;
  lua_State *lua = binding->spare;
  exchange threads = {rpgl_thread_of(*state), NULL, event};
  if (rpgl_push_ref(lua, binding->content.carried_ref) == LUA_TTABLE)
    lua_rawgetp(lua, 1, threads.old);
  const char *reason = lua_tostring(lua, -1);
  threads.new = lua_tothread(lua, -1);
  lua_settop(lua, 0);
  if (threads.new && !rpgl_try(binding, exchange_threads, &threads))
    return "there is not enough memory";
  *state = threads.new ? rpgl_state_of(threads.new) : *state;
  return reason;
}

void rpgl_end_reload(rpgl_binding *binding) {
  rpgl_content_set *content = &binding->content;
  if (content->reloaded_module)
    rpgl_close_loading(binding);
  content->reloaded_module = NULL;
  lua_pushboolean(binding->spare, false);
  rpgl_store(binding->spare, &content->carried_ref);
  lua_pushboolean(binding->spare, false);
  rpgl_store(binding->spare, &content->reloaded_ref);
}
