/* The globals and modules that the scripts' code mentions.
 *
 * The host's table of globals is no content. A table that has just the scripts' globals stands for
 * it: that is brought up to date before each walk, and copied back after a load or a reload. */
#include <string.h>

#include "api/definitions.h"
#include "attached/attached.h"
#include "content/files.h"
#include "content/loading.h"
#include "vm/bytecode.h"

static const rpgv_value PRESENT = {.tag = RPGV_TRUE};

static rpgv_table *hosts_globals(const rpgl_frame *frame) {
  return rpgl_table_in_ref(frame, LUA_RIDX_GLOBALS);
}

static rpgv_table *mentioned_of(const rpgl_frame *frame) {
  return rpgl_table_in_ref(frame, rpgl_attached_of(frame->binding)->mentioned_ref);
}

static rpgv_table *modules_of(rpgl_frame *frame) {
  rpgl_push_modules(frame);
  return rpgv_pop(frame->lua).as.table;
}

/* ---- The scripts' table of globals ---- */

void rpgl_forget_globals(rpgl_frame *frame) {
  rpgl_attached *self = rpgl_attached_of(frame->binding);
  RPGV_EACH_PAIR (pair, frame->binding->content.globals)
    rpgv_set(frame->lua, frame->binding->content.globals, pair.at.key, RPGV_NIL);
  self->has_all_globals = false;
  lua_newtable(frame->lua);
  rpgl_store(frame->lua, &self->mentioned_ref);
  lua_newtable(frame->lua);
  rpgl_store(frame->lua, &self->awaited_ref);
}

static void copy_mentioned(const rpgl_frame *frame, rpgv_table *from, rpgv_table *to) {
  const rpgv_table *mentioned = mentioned_of(frame);
  RPGV_EACH_PAIR (pair, mentioned)
    rpgv_set(frame->lua, to, pair.at.key, rpgv_get(frame->lua, from, pair.at.key));
}

void rpgl_forget_mention(rpgl_frame *frame, rpgv_value name) {
  rpgv_set(frame->lua, mentioned_of(frame), name, RPGV_NIL);
}

void rpgl_fetch_globals(rpgl_frame *frame, void *unused) {
  (void)unused;
  rpgv_table *globals = frame->binding->content.globals;
  const rpgv_table *all =
      rpgl_attached_of(frame->binding)->has_all_globals ? hosts_globals(frame) : globals;
  RPGV_EACH_PAIR (pair, all)
    rpgv_set(frame->lua, mentioned_of(frame), pair.at.key, PRESENT);
  copy_mentioned(frame, hosts_globals(frame), globals);
}

/* With its present value as its baseline. Play may have changed that already, if `is_in_play`. */
static void take_over(rpgl_frame *frame, rpgv_pair global, bool is_in_play) {
  rpgl_content *globals = rpgl_content_at(frame, frame->binding->content.globals);
  rpgv_set(frame->lua, mentioned_of(frame), global.key, PRESENT);
  rpgl_add_content_field(frame, globals, global);
  if (is_in_play && !rpgv_is_object(global.value))
    rpgl_set_mark(frame, globals, global.key, RPGL_OVERWRITTEN);
  globals->holds_state = true; /* That is always safe, and a loading's end looks again. */
}

/* A save may have globals that only a watcher of its own mentions. */
void rpgl_store_globals(rpgl_frame *frame, void *unused) {
  (void)unused;
  lua_State *lua = frame->lua;
  rpgv_table *globals = frame->binding->content.globals;
  RPGV_EACH_PAIR (pair, globals) {
    if (rpgv_is_nil(rpgv_get(lua, mentioned_of(frame), pair.at.key))) {
      const rpgv_value hosts = rpgv_get(lua, hosts_globals(frame), pair.at.key);
      rpgv_push(lua, pair.at.value);
      take_over(frame, (rpgv_pair){pair.at.key, hosts}, true);
      rpgv_set(lua, globals, pair.at.key, pair.at.value);
      lua_pop(lua, 1);
    }
  }
  copy_mentioned(frame, globals, hosts_globals(frame));
}

/* ---- Modules ---- */

rpgv_value rpgl_name_of_module(const rpgl_frame *frame, rpgv_value value) {
  const int ref = rpgl_attached_of(frame->binding)->module_names_ref;
  return rpgv_get(frame->lua, rpgl_table_in_ref(frame, ref), value);
}

/* Of several names for one value, every process picks the same. */
static void index_modules(rpgl_frame *frame) {
  rpgl_push_weak_table(frame->lua, "k");
  rpgv_table *names = rpgv_at(frame->lua, -1).as.table;
  rpgl_store(frame->lua, &rpgl_attached_of(frame->binding)->module_names_ref);
  const rpgv_table *modules = modules_of(frame);
  RPGV_EACH_PAIR (pair, modules)
    if (rpgv_type(pair.at.key) == LUA_TSTRING && rpgv_is_object(pair.at.value) &&
        rpgv_compare(pair.at.key, rpgv_get(frame->lua, names, pair.at.value)) < 0)
      rpgv_set(frame->lua, names, pair.at.value, pair.at.key);
}

static rpgv_table *awaited_of(const rpgl_frame *frame) {
  return rpgl_table_in_ref(frame, rpgl_attached_of(frame->binding)->awaited_ref);
}

/* The first by name of those that have loaded, or nil. */
static rpgv_value next_awaited(rpgl_frame *frame) {
  const rpgv_table *awaited = awaited_of(frame);
  rpgv_value first = RPGV_NIL;
  RPGV_EACH_PAIR (pair, awaited)
    if (rpgv_compare(pair.at.key, first) < 0 &&
        !rpgv_is_nil(rpgv_get(frame->lua, modules_of(frame), pair.at.key)))
      first = pair.at.key;
  return first;
}

bool rpgl_has_awaited_module(rpgl_binding *binding) {
  return !rpgv_is_nil(next_awaited(&(rpgl_frame){.lua = binding->spare, .binding = binding}));
}

/* A watcher that the host has made does not make the host's own things the scripts'. */
static bool stays_the_hosts(const rpgl_naming *naming, rpgv_value value) {
  return naming->is_incidental && rpgl_reaches_host(naming->frame, value);
}

static void name_module(rpgl_naming *naming, rpgv_value name) {
  rpgl_frame *frame = naming->frame;
  const rpgv_value module = rpgv_get(frame->lua, modules_of(frame), name);
  rpgv_set(frame->lua, awaited_of(frame), name, rpgv_is_nil(module) ? PRESENT : RPGV_NIL);
  if (!stays_the_hosts(naming, module))
    rpgl_name_object(naming, module, (rpgl_path){.route = RPGL_BY_MODULE, .key = name});
}

void rpgl_name_roots(rpgl_naming *naming) {
  rpgl_frame *frame = naming->frame;
  rpgl_fetch_globals(frame, NULL);
  index_modules(frame);
  for (rpgv_value name; !rpgv_is_nil(name = next_awaited(frame));) {
    if (naming->is_in_play || frame->binding->content.loading_depth > 0)
      rpgl_note_late_module(frame, name);
    name_module(naming, name);
  }
}

/* ---- What code mentions ---- */

typedef struct scan {
  rpgl_naming *naming;
  bool is_in_script; /* a library that looks through the globals does not make them all content */
  bool has_found_any;
} scan;

static bool has_text(rpgv_value value, const char *text) {
  return rpgv_type(value) == LUA_TSTRING && strcmp(value.as.string->text, text) == 0;
}

static void mention(scan *self, rpgv_value name) {
  rpgl_frame *frame = self->naming->frame;
  const rpgv_pair global = {name, rpgv_get(frame->lua, hosts_globals(frame), name)};
  if (rpgv_is_nil(rpgv_get(frame->lua, mentioned_of(frame), name)) &&
      !stays_the_hosts(self->naming, global.value)) {
    take_over(frame, global, self->naming->is_in_play);
    self->has_found_any = true;
  }
}

static void mention_all(scan *self) {
  rpgl_frame *frame = self->naming->frame;
  const rpgv_table *hosts = hosts_globals(frame);
  RPGV_EACH_PAIR (pair, hosts)
    mention(self, pair.at.key);
  rpgl_attached_of(frame->binding)->has_all_globals = true;
}

/* `environment` is the upvalue that has the globals, from 0. */
static bool loads_globals(const rpgv_proto *proto, int pc, int environment) {
  const rpgv_instruction at = rpgv_decode(proto, pc);
  return at.b == environment &&
         (at.op == OP_GETUPVAL || (at.op == OP_GETTABUP && has_text(proto->constants[at.c], "_G")));
}

/* Nil unless the instruction before `pc` that wrote the register has loaded a literal. */
static rpgv_value literal_in(const rpgv_proto *proto, int pc, int reg) {
  const int write = rpgv_local_in(proto, pc, reg) ? -1 : rpgv_last_write(proto, 0, pc, reg);
  rpgv_value literal = RPGV_NIL;
  return write >= 0 && rpgv_literal_at(proto, write, &literal) ? literal : RPGV_NIL;
}

/* False unless the instruction reads or assigns a global. `*name` is nil if that is computed. */
static bool accesses_global(const rpgv_proto *proto, int pc, int environment, bool may_be_indirect,
                            rpgv_value *name) {
  const rpgv_instruction at = rpgv_decode(proto, pc);
  if (!rpgv_is_among(at.op, OP_GETTABUP, OP_SETFIELD) || at.op == OP_GETI || at.op == OP_SETI)
    return false;
  const int table = at.op < OP_SETTABUP ? at.b : at.a;
  const int key = at.op < OP_SETTABUP ? at.c : at.b;
  const int write = may_be_indirect ? rpgv_last_write(proto, 0, pc, table) : -1;
  const bool is_direct = at.op == OP_GETTABUP || at.op == OP_SETTABUP;
  if (is_direct ? table != environment : write < 0 || !loads_globals(proto, write, environment))
    return false;
  *name = at.op == OP_GETTABLE || at.op == OP_SETTABLE ? literal_in(proto, pc, key)
                                                       : proto->constants[key];
  return true;
}

static void scan_code(scan *self, const rpgv_proto *proto, int environment) {
  bool may_be_indirect = false;
  for (int pc = 0; pc < proto->code_size; pc++) {
    rpgv_value name = RPGV_NIL;
    rpgv_value argument = RPGV_NIL;
    may_be_indirect |= loads_globals(proto, pc, environment);
    if (!accesses_global(proto, pc, environment, may_be_indirect, &name))
      continue;
    if (!rpgv_is_nil(name))
      mention(self, name);
    else if (self->is_in_script)
      mention_all(self);
    if (has_text(name, "require") && rpgv_literal_at(proto, pc + 1, &argument) &&
        rpgv_type(argument) == LUA_TSTRING)
      name_module(self->naming, argument);
  }
  for (int i = 0; i < proto->child_count; i++) {
    const rpgv_proto *child = proto->children[i];
    for (int n = 0; n < child->capture_count; n++)
      if (!child->captures[n].is_register && child->captures[n].index == environment)
        scan_code(self, child, n);
  }
}

void rpgl_name_mentioned(rpgl_naming *naming, const rpgv_closure *closure) {
  rpgl_frame *frame = naming->frame;
  const rpgv_proto *proto = closure->proto;
  scan self = {naming, .is_in_script = rpgl_file_of(frame, proto).chunk != NULL};
  for (int i = 0; i < closure->upvalue_count; i++)
    if (rpgl_is_implicit_upvalue(frame, closure, i + 1) ||
        has_text(rpgl_name_of_upvalue(proto, i + 1), "_ENV"))
      scan_code(&self, proto, i);
  if (self.has_found_any)
    rpgl_name_children(naming, rpgl_content_at(frame, frame->binding->content.globals));
}
