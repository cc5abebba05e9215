/* Merging the changes that play and a patch have made to one list. */
#include "content/lists.h"

#include <string.h>

#include "vm/tables.h"

static rpgv_value key_of(size_t index) {
  return (rpgv_value){{.integer = (lua_Integer)index + 1}, RPGV_INTEGER};
}

rpgl_sequence rpgl_sequence_of(const rpgl_workspace *work, rpgv_table *table) {
  size_t count = 0;
  RPGV_EACH_PAIR (pair, table)
    count += pair.at.key.tag == RPGV_INTEGER;
  const rpgl_sequence list = {RPGL_WORK_NEW(work, rpgv_value, count + 1), count};
  for (size_t i = 0; i < count; i++) {
    list.items[i] = rpgv_get(work->frame->lua, table, key_of(i));
    if (rpgv_is_nil(list.items[i]))
      return (rpgl_sequence){0};
  }
  return list;
}

/* The same for equal values, so a sum of these does not depend on their order. */
static uint64_t hash_of(rpgv_value value) {
  const uint64_t bits =
      rpgv_type(value) == LUA_TNUMBER || rpgv_is_object(value) || value.tag == RPGV_SHORT_STRING
          ? (uint64_t)value.as.integer
      : rpgv_type(value) == LUA_TSTRING ? rpgv_length(value.as.string)
                                        : 0;
  const uint64_t hash = (bits + value.tag) * UINT64_C(0x9E3779B97F4A7C15);
  return (hash ^ hash >> 29U) * hash;
}

bool rpgl_is_rearranged(rpgl_sequence before, rpgl_sequence after) {
  if (!before.items || !after.items || before.count != after.count)
    return before.items && after.items;
  uint64_t difference = 0;
  bool is_same = true;
  for (size_t i = 0; i < before.count; i++) {
    difference += hash_of(before.items[i]) - hash_of(after.items[i]);
    is_same &= rpgv_is_same(before.items[i], after.items[i]);
  }
  return !is_same && difference == 0;
}

/* It starts at `from`, where the item mostly is, and goes round. `list.count` if there is none. */
static size_t find(rpgl_sequence list, size_t from, rpgv_value item) {
  for (size_t i = 0; i < list.count; i++)
    if (rpgv_is_same(list.items[(from + i) % list.count], item))
      return (from + i) % list.count;
  return list.count;
}

static rpgl_sequence copy_of(const rpgl_workspace *work, rpgl_sequence list, size_t room) {
  rpgv_value *items = RPGL_WORK_NEW(work, rpgv_value, list.count + room + 1);
  return (rpgl_sequence){memcpy(items, list.items, list.count * sizeof *items), list.count};
}

rpgl_sequence rpgl_merge_lists(const rpgl_workspace *work, rpgl_sequence base, rpgl_sequence played,
                               rpgl_sequence patched) {
  const rpgl_sequence removed = copy_of(work, base, 0);
  rpgl_sequence merged = copy_of(work, played, patched.count);
  /* An added item goes after the last one before it that is still there. */
  for (size_t i = 0, in_base = 0, next = 0; i < patched.count; i++) {
    const rpgv_value item = patched.items[i];
    const size_t old = find(removed, in_base, item);
    if (old < removed.count) {
      const size_t kept = find(merged, next, item);
      next = kept < merged.count ? kept + 1 : next;
      removed.items[in_base = old] = RPGV_NIL;
    } else {
      memmove(merged.items + next + 1, merged.items + next, (merged.count++ - next) * sizeof item);
      merged.items[next++] = item;
    }
  }
  for (size_t i = 0; i < removed.count; i++)
    if (!rpgv_is_nil(removed.items[i]))
      merged.items[find(merged, i, removed.items[i])] = RPGV_NIL; /* there is one spare slot */
  size_t count = 0;
  for (size_t i = 0; i < merged.count; i++) {
    merged.items[count] = merged.items[i];
    count += !rpgv_is_nil(merged.items[i]);
  }
  return (rpgl_sequence){merged.items, count};
}

void rpgl_set_items(lua_State *lua, rpgv_table *table, rpgl_sequence list) {
  rpgv_push_copy(lua, table); /* keeps the items meanwhile */
  RPGV_EACH_PAIR (pair, table)
    if (pair.at.key.tag == RPGV_INTEGER)
      rpgv_set(lua, table, pair.at.key, RPGV_NIL);
  for (size_t i = 0; i < list.count; i++)
    rpgv_set(lua, table, key_of(i), list.items[i]);
  lua_pop(lua, 1);
}
