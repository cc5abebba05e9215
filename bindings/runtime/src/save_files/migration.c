/* Migrates a save from format version 1 to 2.
 *
 * In version 1 abilities were a script's: a cooldown was a chase and the trait "recharging NAME",
 * and the target of a cast lay in the `data` of its buff. Sets were counted by the hooks of a
 * trait. */
#include "save_files/migration.h"

#include <ctype.h>
#include <string.h>

#define READY_IN "_ready_in"
#define TRUE_VALUE ((rpg_tree_value){.kind = RPG_TREE_BOOLEAN, .integer = true})
#define EMPTY_OBJECT ((rpg_tree_value){.kind = RPG_TREE_OBJECT})

#define EACH_CHILD(child, save, parent)                                                            \
  for (rpg_offset child = rpg_document_first(save, parent); (child) != 0;                          \
       (child) = rpg_document_next(save, child))

/* ---- Reading and adding ---- */

static rpg_tree_value value_at(const rpg_document *save, rpg_offset object, const char *key) {
  return rpg_document_value(save, rpg_document_member(save, object, key));
}

static rpg_offset array_at(const rpg_document *save, rpg_offset object, const char *key) {
  const rpg_offset array = rpg_document_member(save, object, key);
  return rpg_document_value(save, array).kind == RPG_TREE_ARRAY ? array : 0;
}

/* What follows `prefix` in the object's text of that key, or null. */
static const char *text_after(const rpg_document *save, rpg_offset object, const char *key,
                              const char *prefix) {
  const char *text = value_at(save, object, key).text;
  return text && strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static bool has_text(const rpg_document *save, rpg_offset object, const char *key,
                     const char *text) {
  const char *rest = text_after(save, object, key, text);
  return rest && *rest == '\0';
}

static rpg_offset last_child(const rpg_document *save, rpg_offset parent) {
  rpg_offset last = 0;
  EACH_CHILD (child, save, parent)
    last = child;
  return last;
}

/* Gives 0, and adds nothing, if there is no object or it has the key. */
static rpg_offset add_member(rpg_document *save, rpg_offset object, const char *key,
                             rpg_tree_value value) {
  if (!object || rpg_document_member(save, object, key))
    return 0;
  const rpg_offset member = rpg_document_add(save, object, last_child(save, object), key, value);
  rpg_document_end_object(save, object);
  return member;
}

/* ---- Cooldowns ---- */

/* Whether `value` is the ability's NAME_ready_in, in which spaces and punctuation are underscores.
 */
static bool is_clock_of(const char *value, const char *ability) {
  value += isdigit((unsigned char)*ability) && *value == '_';
  for (; *ability != '\0'; ability++, value++) {
    const unsigned char byte = (unsigned char)*ability;
    if (*value != (byte >= 0x80 || isalnum(byte) ? *ability : '_'))
      return false;
  }
  return strcmp(value, READY_IN) == 0;
}

/* The engine goes on with a plain chase if the value turns out to be no cooldown's. */
static void mark_cooldowns(rpg_document *save, rpg_offset root) {
  EACH_CHILD (chase, save, array_at(save, root, "chases"))
    if (has_text(save, chase, "rate", "cooldown_rate") && has_text(save, chase, "target", "0"))
      add_member(save, chase, "cooldown", TRUE_VALUE);
}

static rpg_offset list_recharging_traits(const rpg_document *save, rpg_offset root,
                                         rpg_document *obsolete) {
  const rpg_offset names = rpg_document_add(obsolete, 0, 0, "", EMPTY_OBJECT);
  const rpg_offset defaults = rpg_document_member(save, root, "defaults");
  EACH_CHILD (effect, save, array_at(save, root, "effects")) {
    const char *ability = has_text(save, effect, "kind", "trait")
                              ? text_after(save, effect, "name", "recharging ")
                              : NULL;
    const char *name = ability ? text_after(save, effect, "name", "") : NULL;
    if (!name || rpg_document_member(obsolete, names, name))
      continue;
    EACH_CHILD (variable, save, defaults)
      if (is_clock_of(rpg_document_key(save, variable), ability))
        add_member(obsolete, names, name, TRUE_VALUE);
  }
  return names;
}

/* ---- Casts ---- */

/* An array, for finding its items by position. */
typedef struct item_list {
  rpg_offset *items;
  size_t count;
} item_list;

static item_list list_items(rpg_document *save, rpg_offset array) {
  item_list list = {
      rpg_host_alloc(save->allocator, rpg_document_value(save, array).size + 1, sizeof *list.items),
      0};
  if (!list.items) {
    save->is_out_of_memory = true;
    return list;
  }
  EACH_CHILD (item, save, array)
    list.items[list.count++] = item;
  return list;
}

static rpg_offset item_at(item_list list, rpg_tree_value position) {
  const bool is_there =
      position.kind == RPG_TREE_INTEGER && (uint64_t)position.integer < list.count;
  return is_there ? list.items[position.integer] : 0;
}

typedef struct cast_mover {
  rpg_document *save;
  item_list effects, objects;
  rpg_offset events, last_event;
  rpg_offset tables, last_table;
} cast_mover;

/* `table` says which effect has which object as its `data`. A target that is no entity stays in
 * that object, which becomes the attachment of an event, as version 2 keeps it. */
static void move_cast_target(cast_mover *mover, rpg_offset table) {
  rpg_document *save = mover->save;
  const rpg_offset effect = item_at(mover->effects, value_at(save, table, "effect"));
  if (!text_after(save, effect, "name", "casting ") &&
      !text_after(save, effect, "name", "channelling "))
    return;
  const rpg_tree_value object = value_at(save, table, "object");
  const rpg_offset fields = rpg_document_member(save, item_at(mover->objects, object), "fields");
  const rpg_offset target = rpg_document_member(save, fields, "target");
  const rpg_offset cast = target ? add_member(save, effect, "cast", EMPTY_OBJECT) : 0;
  if (!cast)
    return;
  const rpg_tree_value entity = value_at(save, target, "entity");
  if (entity.kind == RPG_TREE_INTEGER && rpg_document_value(save, target).size == 1) {
    add_member(save, cast, "target", entity);
    return;
  }
  const rpg_tree_value event = {.kind = RPG_TREE_INTEGER,
                                .integer = (int64_t)rpg_document_value(save, mover->events).size};
  const rpg_tree_value shape = {.kind = RPG_TREE_TEXT, .text = "plain", .size = strlen("plain")};
  add_member(save, cast, "event", event);
  mover->last_event = rpg_document_add(save, mover->events, mover->last_event, "", EMPTY_OBJECT);
  add_member(save, mover->last_event, "shape", shape);
  mover->last_table = rpg_document_add(save, mover->tables, mover->last_table, "", EMPTY_OBJECT);
  add_member(save, mover->last_table, "event", event);
  add_member(save, mover->last_table, "object", object);
}

static void move_cast_targets(rpg_document *save, rpg_offset root) {
  const rpg_offset script = rpg_document_member(save, root, "script");
  cast_mover mover = {.save = save,
                      .events = array_at(save, root, "events"),
                      .tables = array_at(save, script, "tables")};
  if (!mover.events)
    return;
  mover.effects = list_items(save, array_at(save, root, "effects"));
  mover.objects = list_items(save, array_at(save, script, "objects"));
  mover.last_event = last_child(save, mover.events);
  mover.last_table = last_child(save, mover.tables);
  EACH_CHILD (table, save, mover.tables)
    move_cast_target(&mover, table);
  rpg_host_free(mover.effects.items);
  rpg_host_free(mover.objects.items);
}

rpg_offset rpg_migrate_save(rpg_document *save, rpg_offset root, rpg_document *obsolete) {
  if (value_at(save, root, "version").integer != 1 ||
      value_at(save, root, "version").kind != RPG_TREE_INTEGER)
    return 0;
  mark_cooldowns(save, root);
  move_cast_targets(save, root);
  rpg_document_set_integer(save, rpg_document_member(save, root, "version"), 2);
  const rpg_offset names = list_recharging_traits(save, root, obsolete);
  add_member(obsolete, names, "set bonuses", TRUE_VALUE);
  return names;
}
