/* What scripts can see of an object besides its contents: its age, by which `pairs` orders it, and
 * the number that `tostring` has shown for it. */

#include "api/effects.h"
#include "base/outputs.h"
#include "persist/writer.h"
#include "rpg/internal/sorting.h"

/* ---- Ages ---- */

/* Any object may yet become a key. But handles are made when they are first needed, which is no
 * part of the state, so a checksum takes only the objects that are keys. */
static bool takes_all_ages(const rpgl_writer *out) {
  return !out->is_checksum && (out->frame->is_sandbox || !out->is_export);
}

static const rpg_saved_list ATTACHED[] = {RPG_SAVED_GEAR, RPG_SAVED_EFFECTS};

typedef struct aged {
  uint64_t age;
  uint32_t position;
  uint32_t list; /* RPG_SAVED_LISTS for an object */
} aged;

static int compare_ages(const void *left, const void *right) {
  const uint64_t a = ((const aged *)left)->age;
  const uint64_t b = ((const aged *)right)->age;
  return (a > b) - (a < b);
}

/* An effect's handle or a worn item's table that nothing holds is in no other part of the save,
 * though a script may fetch it again. */
static size_t list_attached(const rpgl_writer *out, rpg_saved_list list, aged *items) {
  size_t count = 0;
  rpg_saved_member member;
  for (size_t i = 0; rpg_saving_member(out->saving, list, i, &member); i++) {
    const rpgv_value object =
        rpgl_push_attachment(out->frame, member.handle) ? rpgv_pop(out->frame->lua) : RPGV_NIL;
    const uint64_t age =
        rpgv_is_nil(object)
            ? (list == RPG_SAVED_EFFECTS ? rpgl_kept_age(out->frame->binding, member.handle) : 0)
        : rpgl_node_of(out, object) ? 0
                                    : rpgl_age_of(out, object);
    if (age != 0)
      items[count++] = (aged){age, (uint32_t)i, list};
  }
  return count;
}

static size_t count_members(const rpgl_writer *out, rpg_saved_list list) {
  size_t count = 0;
  for (rpg_saved_member member; rpg_saving_member(out->saving, list, count, &member);)
    count++;
  return count;
}

/* Those that follow one another both in their list and in age are written as one range. Effects
 * mostly go on from the last range of them, which ends at `*next_effect`, and are then only
 * counted. */
static size_t write_range(rpg_saving *saving, const aged *items, size_t most, size_t *next_effect) {
  size_t count = 1;
  while (count < most && items[count].list == items->list &&
         items[count].position == items->position + count)
    count++;
  if (count == 1 && items->list == RPG_SAVED_LISTS) {
    rpg_put_integer(saving, NULL, items->position);
  } else if (items->list == RPG_SAVED_EFFECTS && items->position == *next_effect) {
    rpg_put_integer(saving, NULL, -(int64_t)count);
  } else {
    rpg_put_object(saving, NULL);
    rpg_put_integer(saving, items->list == RPG_SAVED_LISTS ? "object" : rpgl_root_keys[items->list],
                    items->position);
    rpg_put_integer(saving, "count", (int64_t)count);
    rpg_put_end(saving);
  }
  *next_effect = items->list == RPG_SAVED_EFFECTS ? items->position + count : *next_effect;
  return count;
}

void rpgl_write_ages(const rpgl_writer *out) {
  const bool takes_all = takes_all_ages(out);
  size_t count =
      takes_all ? count_members(out, RPG_SAVED_GEAR) + count_members(out, RPG_SAVED_EFFECTS) : 0;
  for (const rpgl_node *node = out->first; node; node = node->next)
    count += takes_all || node->is_key;
  aged *items = RPGL_WORK_NEW(&out->work, aged, count);
  count = 0;
  for (const rpgl_node *node = out->first; node; node = node->next) {
    const bool has_age =
        !node->is_content && node->tag != RPGL_VARIABLE && node->tag != RPGV_C_CLOSURE;
    if (node->is_key || (takes_all && has_age)) {
      items[count++] =
          (aged){rpgl_age_of(out, rpgl_value_of_node(node)), node->number, RPG_SAVED_LISTS};
    }
  }
  for (size_t i = 0; items && takes_all && i < RPGL_COUNT(ATTACHED); i++)
    count += list_attached(out, ATTACHED[i], items + count);
  if (count < 2)
    return;
  rpg_stable_sort(items, count, sizeof *items, compare_ages);
  rpg_put_array(out->saving, "oldest_keys");
  for (size_t i = 0, next_effect = 0; i < count;)
    i += write_range(out->saving, items + i, count - i, &next_effect);
  rpg_put_end(out->saving);
}

/* ---- Shown numbers. A checksum leaves them out, since a tool that prints an object gives it one.
 * ---- */

void rpgl_write_shown_numbers(const rpgl_writer *out) {
  const lua_Integer last = out->frame->binding->last_shown;
  if (out->is_checksum || out->is_export || last == 0)
    return;
  rpg_put_integer(out->saving, "last_shown", last);
  rpg_put_array(out->saving, "shown");
  for (const rpgl_node *node = out->first; node; node = node->next) {
    const lua_Integer number =
        node->tag == RPGL_VARIABLE ? 0 : rpgl_shown_number(out->frame, rpgl_value_of_node(node));
    if (number != 0) {
      rpg_put_object(out->saving, NULL);
      rpg_put_integer(out->saving, "object", node->number);
      rpg_put_integer(out->saving, "number", number);
      rpg_put_end(out->saving);
    }
  }
  rpg_put_end(out->saving);
}
