/* Writing one value, and numbering the objects that values refer to. */
#include <math.h>
#include <string.h>

#include "content/naming.h"
#include "persist/writer.h"
#include "vm/stack.h"

/* ---- Objects ---- */

rpgv_value rpgl_value_of_node(const rpgl_node *node) {
  return node->is_content ? ((const rpgl_content *)node->address)->object
                          : (rpgv_value){{.object = (void *)node->address}, node->tag};
}

rpgl_class rpgl_class_of(const rpgl_writer *out, rpgv_value value) {
  if (rpgv_type(value) != LUA_TUSERDATA)
    return RPGL_NO_CLASS;
  rpgv_push(out->frame->lua, value);
  int found = RPGL_ENTITY;
  while (found < RPGL_CLASS_COUNT && !rpgl_to_handle(out->frame, -1, (rpgl_class)found))
    found++;
  lua_pop(out->frame->lua, 1);
  return found < RPGL_CLASS_COUNT ? (rpgl_class)found : RPGL_NO_CLASS;
}

/* A guest has no ages for content and for effects' handles, which a load does not make anew; and
 * finding the others takes a pass over the host's objects, which an export is spared. */
static uint64_t age_in_guest(const rpgl_writer *out, rpgv_value object) {
  const rpgl_content *record = rpgl_content_of(out->frame, object);
  if (record)
    return record->hash | UINT64_C(1) << 63U;
  if (rpgl_class_of(out, object) == RPGL_EFFECT) {
    const rpgl_handle *effect = rpgv_memory_of(object.as.userdata);
    const int64_t position = rpg_saving_position(out->saving, effect->id);
    if (position >= 0)
      return (uint64_t)position + 1;
  }
  return UINT32_MAX + (out->is_export ? (uint64_t)(uintptr_t)object.as.object
                                      : out->frame->binding->guest->age_of(&out->work, object));
}

uint64_t rpgl_age_of(const rpgl_writer *out, rpgv_value object) {
  if (out->frame->binding->guest)
    return age_in_guest(out, object);
  rpgv_push(out->frame->lua, object);
  const uint64_t age = out->frame->binding->host.age(out->frame->lua, -1);
  lua_pop(out->frame->lua, 1);
  return age;
}

static rpgl_node *add_node(rpgl_writer *out, const void *address, unsigned char tag) {
  rpgl_node *node = RPGL_WORK_NEW(&out->work, rpgl_node, 1);
  *node =
      (rpgl_node){address, NULL, out->parent, out->last ? out->last->number + 1 : 0, .tag = tag};
  *(out->last ? &out->last->next : &out->first) = node;
  out->last = node;
  rpgl_note(&out->work, address, node);
  return node;
}

const rpgl_content *rpgl_record_in_save(const rpgl_writer *out, rpgv_value object) {
  if (!rpgl_is_builtin(out->frame, object))
    return rpgl_content_of(out->frame, object);
  rpgl_content *record = rpgl_recall(&out->work, object.as.object);
  if (!record) {
    record = RPGL_WORK_NEW(&out->work, rpgl_content, 1);
    *record = rpgl_describe_builtin(out->frame, object);
    rpgl_note(&out->work, object.as.object, record);
  }
  return record;
}

rpgl_node *rpgl_node_of(const rpgl_writer *out, rpgv_value object) {
  const rpgl_content *record = rpgl_record_in_save(out, object);
  return rpgl_recall(&out->work, record ? (const void *)record : object.as.object);
}

/* A checksum needs no second way to find a local. */
const rpgl_content *rpgl_saved_parent_of(const rpgl_writer *out, const rpgl_content *record) {
  const rpgl_content *user = out->is_checksum ? NULL : rpgl_user_of(out->frame, record);
  return user && !user->is_incidental && !record->is_incidental ? user : record->path.parent;
}

/* A name goes on from its parent's, so a parent gets the lower number. */
rpgl_node *rpgl_reach_content(rpgl_writer *out, const rpgl_content *record) {
  size_t count = 0;
  for (const rpgl_content *at = record; at && !rpgl_recall(&out->work, at);
       at = rpgl_saved_parent_of(out, at))
    count++;
  const rpgl_content **chain = RPGL_WORK_NEW(&out->work, const rpgl_content *, count);
  for (size_t i = 0; i < count; i++)
    chain[i] = i == 0 ? record : rpgl_saved_parent_of(out, chain[i - 1]);
  while (count-- > 0) {
    const rpgl_content *at = chain[count];
    rpgl_node *node = add_node(out, at, at->upvalue ? RPGL_VARIABLE : at->object.tag);
    node->is_content = true;
    node->needs_copy = at->is_incidental;
  }
  return rpgl_recall(&out->work, record);
}

rpgl_node *rpgl_reach(rpgl_writer *out, rpgv_value object) {
  const rpgl_content *record = rpgl_record_in_save(out, object);
  rpgl_node *node =
      record ? rpgl_reach_content(out, record) : rpgl_recall(&out->work, object.as.object);
  return node ? node : add_node(out, object.as.object, object.tag);
}

rpgl_node *rpgl_reach_variable(rpgl_writer *out, const void *value) {
  rpgl_node *node = rpgl_recall(&out->work, value);
  return node ? node : add_node(out, value, RPGL_VARIABLE);
}

static const char *flaw_of_function(const rpgl_writer *out, rpgv_value function) {
  if (function.tag != RPGV_CLOSURE) {
    return rpgl_native_of(out->frame->binding, function) ? NULL
           : rpgv_wraps_thread(function)                 ? "a coroutine"
                                                         : "a function of the host's";
  }
  return rpgl_name_code(&out->work, function.as.closure->proto)
             ? NULL
             : "a function that is written in no script's file, such as one from `load`";
}

const char *rpgl_flaw_of(const rpgl_writer *out, rpgv_value value) {
  switch (rpgv_type(value)) {
  case LUA_TFUNCTION:
    return rpgl_is_content(out->frame, value) ? NULL : flaw_of_function(out, value);
  case LUA_TUSERDATA:
  case LUA_TLIGHTUSERDATA:
    return rpgl_class_of(out, value) != RPGL_NO_CLASS || rpgl_content_of(out->frame, value)
               ? NULL
               : "a userdata";
  case LUA_TTHREAD:
    return "a thread";
  default:
    return NULL;
  }
}

/* ---- Values ---- */

static void write_bytes(const rpgl_writer *out, const rpgv_string *string) {
  static const char digits[] = "0123456789abcdef";
  char *text = RPGL_WORK_NEW(&out->work, char, 2 * rpgv_length(string) + 1);
  for (size_t i = 0; i < rpgv_length(string); i++) {
    text[2 * i] = digits[(unsigned char)string->text[i] >> 4U];
    text[2 * i + 1] = digits[(unsigned char)string->text[i] & 15U];
  }
  rpg_put_text(out->saving, "bytes", text);
}

/* False if the tree's own values cannot stand for it. A whole number always means an integer. */
static bool write_plain(rpg_saving *saving, const char *key, rpgv_value value) {
  rpg_number number = 0;
  if (rpgv_type(value) == LUA_TBOOLEAN)
    rpg_put_boolean(saving, key, value.tag == RPGV_TRUE);
  else if (value.tag == RPGV_INTEGER && value.as.integer <= RPG_TREE_MAX_INTEGER &&
           value.as.integer >= -RPG_TREE_MAX_INTEGER)
    rpg_put_integer(saving, key, value.as.integer);
  else if (value.tag == RPGV_FLOAT && rpg_tree_takes_real(value.as.real, &number) &&
           number % RPG_ONE != 0)
    rpg_put_number(saving, key, number);
  else if (rpgv_type(value) == LUA_TSTRING &&
           rpg_tree_takes_text(value.as.string->text, rpgv_length(value.as.string)))
    rpg_put_text(saving, key, value.as.string->text);
  else
    return false;
  return true;
}

static void write_reference(rpgl_writer *out, rpgv_value object) {
  if (rpgl_class_of(out, object) == RPGL_ENTITY) {
    rpgv_push(out->frame->lua, object);
    const rpgl_handle *handle = lua_touserdata(out->frame->lua, -1);
    lua_pop(out->frame->lua, 1);
    const int64_t number = rpg_saving_position(out->saving, handle->id);
    if (number >= 0) {
      rpg_put_integer(out->saving, "entity", number);
      return;
    }
  }
  rpgl_node *node = rpgl_reach(out, object);
  /* A function's variables are not `data`'s own, and neither is a class. */
  node->needs_copy |= out->parent->needs_copy && out->parent->tag != RPGL_VARIABLE &&
                      rpgv_type(object) != LUA_TFUNCTION;
  rpg_put_integer(out->saving, "object", node->number);
}

void rpgl_write_value(rpgl_writer *out, const char *key, rpgv_value value, rpgl_path step) {
  rpg_saving *saving = out->saving;
  if (write_plain(saving, key, value))
    return;
  const char *flaw = rpgl_flaw_of(out, value);
  if (flaw)
    rpgl_refuse_to_save(out, step, "is", flaw);
  rpg_put_object(saving, key);
  if (flaw || rpgv_is_nil(value)) {
    rpg_put_flag(saving, "nil", true);
  } else if (value.tag == RPGV_INTEGER) {
    rpg_put_bits(saving, "integer", (uint64_t)value.as.integer);
  } else if (value.tag == RPGV_FLOAT) { /* processors differ in the bits of a NaN */
    rpg_put_bits(saving, "float",
                 isnan(value.as.real) ? UINT64_C(0x7FF8000000000000) : (uint64_t)value.as.integer);
  } else if (rpgv_type(value) == LUA_TSTRING) {
    write_bytes(out, value.as.string);
  } else {
    write_reference(out, value);
  }
  rpg_put_end(saving);
}
