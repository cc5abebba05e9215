/* Writing closures and waiting runs, with the names of their code and of the places where they
 * stand.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/api.h"
#include "calls/runs.h"
#include "content/naming.h"
#include "persist/writer.h"
#include "places/stacks.h"

static const rpgl_path HERE = {.route = RPGL_BY_VALUE};

/* Gives a code, place or outline the next number of its list, unless it has one. */
#define ENLIST(first, last, item)                                                                  \
  do {                                                                                             \
    if ((item)->number == 0) {                                                                     \
      (item)->number = (last) ? (last)->number + 1 : 1;                                            \
      *((last) ? &(last)->next : &(first)) = (item);                                               \
      (last) = (item);                                                                             \
    }                                                                                              \
  } while (0)

static void enlist_outline(rpgl_writer *out, rpgl_outline *outline) {
  ENLIST(out->first_outline, out->last_outline, outline);
}

static int64_t position_of_code(rpgl_writer *out, rpgl_code *code) {
  if (code->function)
    rpgl_reach_content(out, code->function);
  else if (code->parent)
    position_of_code(out, code->parent);
  enlist_outline(out, code->point.outline);
  ENLIST(out->first_code, out->last_code, code);
  return code->number - 1;
}

static int64_t position_of_place(rpgl_writer *out, rpgl_place *place) {
  enlist_outline(out, place->point.outline);
  ENLIST(out->first_place, out->last_place, place);
  return place->number - 1;
}

/* ---- Closures ---- */

static void write_values(rpgl_writer *out, const char *key, const rpgv_value *values,
                         size_t count) {
  rpg_put_array(out->saving, key);
  for (size_t i = 0; i < count; i++)
    rpgl_write_value(out, NULL, values[i], HERE);
  rpg_put_end(out->saving);
}

/* The next in the order of names after `name`, from 1; or 0. Upvalues are numbered as the code
 * first mentions them, which the sandbox's own code and the Lua version have a say in. */
static int next_upvalue(const rpgv_proto *proto, const char *name) {
  int found = 0;
  for (int i = 0; i < proto->capture_count; i++) {
    const char *candidate = proto->captures[i].name->text;
    if (strcmp(candidate, name) > 0 &&
        (found == 0 || strcmp(candidate, proto->captures[found - 1].name->text) < 0))
      found = i + 1;
  }
  return found;
}

void rpgl_write_code(rpgl_writer *out, rpgl_code *code) {
  if (code)
    rpg_put_integer(out->saving, "function", position_of_code(out, code));
}

static void write_native(rpgl_writer *out, rpgv_value function, const rpg_native_closure *native) {
  rpg_put_text(out->saving, "native", native->name);
  rpg_put_array(out->saving, "items");
  for (int i = 0; i < native->saved_upvalues; i++)
    rpgl_write_value(out, NULL, function.as.c_closure->upvalues[i], HERE);
  if (native->progress) {
    rpgv_push(out->frame->lua, function);
    rpg_put_integer(out->saving, NULL, native->progress(out->frame->lua));
    lua_pop(out->frame->lua, 1);
  }
  rpg_put_end(out->saving);
}

void rpgl_write_function(rpgl_writer *out, rpgv_value function) {
  const rpg_native_closure *native = rpgl_native_of(out->frame->binding, function);
  if (native) {
    write_native(out, function, native);
    return;
  }
  const rpgv_closure *closure = function.as.closure;
  rpgl_write_code(out, rpgl_name_code(&out->work, closure->proto));
  rpg_put_object(out->saving, "upvalues");
  const char *name = "";
  for (int position = 0; (position = next_upvalue(closure->proto, name)) != 0;) {
    const rpgv_upvalue *upvalue = closure->upvalues[position - 1];
    name = closure->proto->captures[position - 1].name->text;
    if (!rpgl_is_implicit_upvalue(out->frame, closure, position)) {
      const rpgl_content *record = rpgl_content_at(out->frame, upvalue);
      rpg_put_integer(
          out->saving, name,
          (record ? rpgl_reach_content(out, record) : rpgl_reach_variable(out, upvalue->value))
              ->number);
    }
  }
  rpg_put_end(out->saving);
}

/* ---- Runs ---- */

/* A local that the run is done with need not keep the world from being saved. */
static rpgv_value value_to_save(const rpgl_writer *out, const rpgl_named_value *local) {
  return local->is_spent && rpgl_flaw_of(out, local->value) ? RPGV_NIL : local->value;
}

static void write_locals(rpgl_writer *out, rpgl_named_values locals) {
  rpg_put_object(out->saving, "locals");
  for (size_t i = 0; i < locals.count; i++) {
    const rpgl_named_value *local = &locals.items[i];
    if (local->variable) {
      rpg_put_object(out->saving, local->name);
      rpg_put_integer(out->saving, "variable", rpgl_reach_variable(out, local->variable)->number);
      rpg_put_end(out->saving);
    } else {
      rpgl_write_value(out, local->name, value_to_save(out, local), HERE);
    }
  }
  rpg_put_end(out->saving);
}

static void write_pending(rpgl_writer *out, rpgl_named_values pending) {
  rpg_put_array(out->saving, "pending");
  for (size_t i = 0; i < pending.count; i++) {
    rpg_put_object(out->saving, NULL);
    rpg_put_text(out->saving, "name", pending.items[i].name);
    rpgl_write_value(out, "value", pending.items[i].value, HERE);
    rpg_put_end(out->saving);
  }
  rpg_put_end(out->saving);
}

static void write_lua_frame(rpgl_writer *out, const rpgl_stack_frame *frame) {
  rpgl_write_value(out, "function", frame->function, HERE);
  rpg_put_integer(out->saving, "place", position_of_place(out, frame->place));
  rpg_put_flag(out->saving, "tail_call", frame->is_tail_call);
  write_locals(out, frame->locals);
  if (frame->pending.count > 0)
    write_pending(out, frame->pending);
  if (frame->is_vararg)
    write_values(out, "varargs", frame->varargs.items, frame->varargs.count);
}

static void write_frame(rpgl_writer *out, const rpgl_stack_frame *frame) {
  if (frame->place)
    write_lua_frame(out, frame);
  else if (frame->is_forwarded)
    rpg_put_text(out->saving, "returns", rpgl_forwarding_words[frame->forwarding]);
  else
    rpg_put_flag(out->saving, "protected", true);
  if (!rpgv_is_nil(frame->handler))
    rpgl_write_value(out, "handler", frame->handler, HERE);
  if (frame->operands.count > 0)
    write_values(out, "operands", frame->operands.items, frame->operands.count);
  if (frame->closing.count > 0)
    write_values(out, "closing", frame->closing.items, frame->closing.count);
}

static void write_conditions(rpgl_writer *out, const lua_State *thread) {
  size_t count = 0;
  const uint32_t *anchors = rpgl_held_conditions(out->frame->binding, thread, &count);
  if (count == 0)
    return;
  rpg_put_array(out->saving, "conditions");
  for (size_t i = 0; i < count; i++) {
    if (anchors[i] != 0) {
      rpgl_push_ref(out->frame->lua, anchors[i]);
      rpgl_write_value(out, NULL, rpgv_pop(out->frame->lua), HERE);
    }
  }
  rpg_put_end(out->saving);
}

static void write_run(rpgl_writer *out, rpg_saved_member run) {
  lua_State *thread = rpgl_thread_of(run.state);
  out->parent = RPGL_WORK_NEW(&out->work, rpgl_node, 1);
  *out->parent = (rpgl_node){.address = run.label, .tag = RPGL_RUN};
  if (!rpgl_can_take_stack(out->frame->binding, thread)) {
    rpgl_refuse_to_save_run(out, run.label);
    return;
  }
  const rpgl_stack stack = rpgl_take_stack(&out->work, thread);
  rpg_put_object(out->saving, NULL);
  rpg_put_integer(out->saving, "run", run.position);
  rpg_put_array(out->saving, "frames");
  for (size_t i = 0; i < stack.count; i++) {
    rpg_put_object(out->saving, NULL);
    write_frame(out, &stack.frames[i]);
    rpg_put_end(out->saving);
  }
  rpg_put_end(out->saving);
  write_conditions(out, thread);
  rpg_put_end(out->saving);
}

void rpgl_write_runs(rpgl_writer *out) {
  bool is_begun = false;
  rpg_saved_member run;
  for (size_t i = 0; rpg_saving_member(out->saving, RPG_SAVED_RUNS, i, &run); i++) {
    if (run.state != 0 && !is_begun) {
      rpg_put_array(out->saving, "stacks");
      is_begun = true;
    }
    if (run.state != 0)
      write_run(out, run);
  }
  if (is_begun)
    rpg_put_end(out->saving);
}

/* ---- The lists ---- */

static void write_point(rpg_saving *saving, rpgl_point point) {
  rpg_put_integer(saving, "outline", point.outline->number - 1);
  rpg_put_integer(saving, "site", (int64_t)point.position);
}

static void write_listed_code(const rpgl_writer *out, const rpgl_code *code) {
  if (code->function) {
    const rpgl_node *node = rpgl_recall(&out->work, code->function);
    rpg_put_integer(out->saving, "in_object", node->number);
  } else if (code->parent) {
    rpg_put_integer(out->saving, "in_function", code->parent->number - 1);
  } else {
    rpg_put_text(out->saving, "in_module", code->module.as.string->text);
  }
  write_point(out->saving, code->point);
}

/* A checksum leaves the branch out: it only breaks ties, and where a jump ends is up to Lua. */
static void write_outline(const rpgl_writer *out, const rpgl_outline *outline) {
  rpg_saving *saving = out->saving;
  rpg_put_array(saving, NULL);
  for (const rpgl_site *site = outline->sites; site < outline->sites + outline->count; site++) {
    char text[sizeof site->label + 1 + RPGL_DIGEST_DIGITS + RPGL_BRANCH_DIGITS];
    const rpgl_digest digest = site->digest;
    const int length = snprintf(text, sizeof text, "%s %04x%04x%04x%04x", site->label.text,
                                digest.names, digest.numbers, digest.texts, digest.loop);
    if (digest.branch != 0 && !out->is_checksum)
      snprintf(text + length, sizeof text - (size_t)length, "%04x", digest.branch);
    rpg_put_text(saving, NULL, text);
  }
  rpg_put_end(saving);
}

void rpgl_write_code_lists(const rpgl_writer *out) {
  rpg_saving *saving = out->saving;
  if (!out->first_outline)
    return;
  rpg_put_array(saving, "functions");
  for (const rpgl_code *code = out->first_code; code; code = code->next) {
    rpg_put_object(saving, NULL);
    write_listed_code(out, code);
    rpg_put_end(saving);
  }
  rpg_put_end(saving);
  rpg_put_array(saving, "places");
  for (const rpgl_place *place = out->first_place; place; place = place->next) {
    rpg_put_object(saving, NULL);
    write_point(saving, place->point);
    rpg_put_end(saving);
  }
  rpg_put_end(saving);
  rpg_put_array(saving, "outlines");
  for (const rpgl_outline *outline = out->first_outline; outline; outline = outline->next)
    write_outline(out, outline);
  rpg_put_end(saving);
}
