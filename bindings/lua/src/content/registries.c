/* What modules register in the tables of other modules. */
#include "content/registries.h"

#include "content/files.h"
#include "content/lists.h"
#include "vm/tables.h"

/* Without items unless `after` is `before` with some more. */
static rpgl_sequence added_to(const rpgl_workspace *work, rpgl_sequence before,
                              rpgl_sequence after) {
  rpgl_sequence added = {RPGL_WORK_NEW(work, rpgv_value, after.count + 1), 0};
  size_t kept = 0;
  for (size_t i = 0; i < after.count; i++)
    if (kept < before.count && rpgv_is_same(before.items[kept], after.items[i]))
      kept++;
    else
      added.items[added.count++] = after.items[i];
  return before.items && after.items && kept == before.count ? added : (rpgl_sequence){0};
}

static bool has_fields_of(lua_State *lua, rpgv_table *table, const rpgv_table *other) {
  RPGV_EACH_PAIR (pair, other)
    if (pair.at.key.tag != RPGV_INTEGER &&
        !rpgv_is_same(pair.at.value, rpgv_get(lua, table, pair.at.key)))
      return false;
  return table->metatable == other->metatable;
}

/* What has the record's name today, or null. */
static rpgl_content *namesake_of(rpgl_frame *frame, const rpgl_content *record, int depth) {
  rpgl_path path = record->path;
  path.among = path.parent ? path.parent->item_count : 0;
  path.parent = path.parent && depth > 0 ? namesake_of(frame, path.parent, depth - 1) : NULL;
  return rpgl_follow_path(frame, path);
}

static bool is_item_of(const rpgl_frame *frame, const rpgl_content *list, rpgv_value item,
                       rpgv_value module) {
  const rpgl_content *record = rpgl_content_of(frame, item);
  return record && record->path.parent == list && rpgl_was_made_by(frame, record, module);
}

bool rpgl_has_items_of(const rpgl_frame *frame, const rpgl_content *list, rpgv_value module) {
  if (rpgv_is_nil(module) || list->item_count == 0)
    return false;
  RPGV_EACH_PAIR (pair, list->baseline.as.table)
    if (pair.at.key.tag == RPGV_INTEGER && rpgl_mark_of(frame, list, pair.at.key) == RPGL_ADDED &&
        is_item_of(frame, list, pair.at.value, module))
      return !rpgl_was_made_by(frame, list, module);
  return false;
}

/* Whether the module had added this item before. One that it adds again is taken out of `again`. */
static bool is_former_item(rpgl_frame *frame, const rpgl_content *list, rpgv_value item,
                           rpgl_sequence again, rpgv_value module) {
  enum { MOST_STEPS = 32 };
  const rpgl_content *record = rpgl_content_of(frame, item);
  if (is_item_of(frame, list, item, module))
    return true;
  record = record ? namesake_of(frame, record, MOST_STEPS) : NULL;
  const rpgl_guest *guest = frame->binding->guest;
  for (size_t i = 0; i < again.count; i++) {
    if (rpgv_is_same(again.items[i], record ? record->object : item) ||
        (guest && guest->is_former_version(frame, item, again.items[i]))) {
      again.items[i] = RPGV_NIL;
      return true;
    }
  }
  return false;
}

static void mark_from(rpgl_frame *frame, rpgl_content *list, size_t index, size_t count) {
  for (; index < count; index++) {
    rpgl_set_mark(frame, list, (rpgv_value){{.integer = (lua_Integer)index + 1}, RPGV_INTEGER},
                  RPGL_ADDED);
  }
}

bool rpgl_register_items(rpgl_frame *frame, rpgl_content *list, rpgv_table *before,
                         rpgv_value reloaded) {
  lua_State *lua = frame->lua;
  rpgv_table *table = list->object.as.table;
  const rpgl_workspace work = {.frame = frame};
  const rpgl_sequence base = rpgl_sequence_of(&work, list->baseline.as.table);
  const rpgl_sequence played = rpgl_sequence_of(&work, before);
  const rpgl_sequence added = added_to(&work, played, rpgl_sequence_of(&work, table));
  if (!base.items || !added.items ||
      (added.count == 0 && !rpgl_has_items_of(frame, list, reloaded)) ||
      !has_fields_of(lua, table, before) || !has_fields_of(lua, before, table))
    return false;
  const rpgl_sequence again = added_to(&work, played, rpgl_sequence_of(&work, table));
  bool *is_former = RPGL_WORK_NEW(&work, bool, base.count + 1);
  size_t former_count = 0;
  for (size_t i = rpgv_is_nil(reloaded) ? 0 : base.count; i-- > 0;) {
    is_former[i] = is_former_item(frame, list, base.items[i], again, reloaded);
    former_count += is_former[i];
  }
  /* The last former item, or the end of the list, gives way to all that are left. */
  is_former[base.count] = true;
  rpgl_sequence renewed = {RPGL_WORK_NEW(&work, rpgv_value, base.count + added.count), 0};
  for (size_t i = 0, next = 0, passed = 0; i <= base.count; i++) {
    if (!is_former[i]) {
      renewed.items[renewed.count++] = base.items[i];
      continue;
    }
    for (const size_t end = ++passed < former_count ? passed : added.count;
         next < end && next < added.count;)
      renewed.items[renewed.count++] = added.items[next++];
  }
  rpgv_push_copy(lua, list->baseline.as.table); /* keeps the former items meanwhile */
  rpgl_set_items(lua, list->baseline.as.table, renewed);
  mark_from(frame, list, base.count, renewed.count);
  if (former_count == added.count) { /* the reload goes on to replace each by its successor */
    rpgv_exchange(lua, table, rpgv_push_copy(lua, before));
    lua_pop(lua, 1);
  } else if (former_count > 0) {
    rpgl_set_items(lua, table, rpgl_merge_lists(&work, base, played, renewed));
    list->may_have_moved = true;
  }
  lua_pop(lua, 1);
  return true;
}
