/* Comparing two snapshots. An entity is copied out only if it lies in a page that has changed. */
#include "snapshot/snapshot.h"

#include <string.h>

typedef struct listed_difference {
  rpg_difference difference;
  struct listed_difference *previous;
} listed_difference;

typedef struct comparison {
  rpg_arena arena;
  rpg_pairing pair;
  rpg_declared_values declared_before, declared_after;
  listed_difference *newest[RPG_DIFF_CHANGED + 1]; /* by kind */
  size_t count;
} comparison;

/* It is allocated in the arena that it holds. */
typedef struct owned_diff {
  rpg_diff diff;
  rpg_arena arena;
} owned_diff;

/* ---- What counts as the same ---- */

static bool same_value(const rpg_value_view *a, const rpg_value_view *b) {
  return a->value == b->value && a->max == b->max && a->kind == b->kind &&
         a->is_boolean == b->is_boolean && strcmp(a->name, b->name) == 0;
}

static bool same_values(const rpg_value_view *a, const rpg_value_view *b, size_t count) {
  size_t at = 0;
  while (at < count && same_value(a + at, b + at))
    at++;
  return at == count;
}

static bool same_effect(const rpg_effect_view *a, const rpg_effect_view *b) {
  return RPG_SAME(a->id, b->id) && a->source == b->source && a->active == b->active &&
         a->paused == b->paused && a->stacks == b->stacks && a->expiry == b->expiry &&
         a->shield == b->shield && a->param_count == b->param_count &&
         same_values(a->params, b->params, a->param_count);
}

static bool same_display(const rpg_display_view *a, const rpg_display_view *b) {
  return RPG_SAME(a->id, b->id) && strcmp(a->text, b->text) == 0 && a->audience == b->audience &&
         a->visible == b->visible && a->value_count == b->value_count &&
         same_values(a->values, b->values, a->value_count);
}

static bool same_tags(rpg_text_list a, rpg_text_list b) {
  size_t at = 0;
  while (at < a.count && at < b.count && strcmp(a.items[at], b.items[at]) == 0)
    at++;
  return at == a.count && at == b.count;
}

static bool same_abilities(const rpg_entity_view *a, const rpg_entity_view *b) {
  bool same = a->ability_count == b->ability_count;
  for (size_t i = 0; same && i < a->ability_count; i++) {
    const rpg_ability_view *was = &a->abilities[i];
    const rpg_ability_view *is = &b->abilities[i];
    same = was->level == is->level && was->charges == is->charges && was->spent == is->spent &&
           was->cooldown == is->cooldown && was->ready_in == is->ready_in &&
           strcmp(was->name, is->name) == 0;
  }
  return same;
}

static bool same_declarations(rpg_declared_values a, rpg_declared_values b) {
  size_t at = 0;
  while (at < a.count && at < b.count && same_value(&a.items[at].blank, &b.items[at].blank) &&
         a.items[at].has_maximum == b.items[at].has_maximum)
    at++;
  return at == a.count && at == b.count;
}

/* ---- The parts of one entity ---- */

static size_t part_count(const rpg_entity_view *entity, rpg_diff_part part) {
  return part == RPG_DIFF_VALUE    ? entity->value_count
         : part == RPG_DIFF_EFFECT ? entity->effect_count
                                   : entity->display_count;
}

static rpg_diff_side side_at(const rpg_entity_view *entity, rpg_diff_part part, size_t at) {
  return (rpg_diff_side){entity, part == RPG_DIFF_VALUE ? entity->values + at : NULL,
                         part == RPG_DIFF_EFFECT ? entity->effects + at : NULL,
                         part == RPG_DIFF_DISPLAY ? entity->displays + at : NULL};
}

/* 0 if they are one part; below 0 if the old part `was` is gone; above if the new part is new. */
static int match_parts(const rpg_entity_view *before, const rpg_entity_view *after,
                       rpg_diff_part part, size_t was, size_t is) {
  if (part == RPG_DIFF_VALUE) {
    for (size_t at = is; at < after->value_count; at++)
      if (strcmp(before->values[was].name, after->values[at].name) == 0)
        return at > is;
    return -1;
  }
  const bool is_effect = part == RPG_DIFF_EFFECT;
  const uint64_t old_key = is_effect ? before->effects[was].key : before->displays[was].key;
  const uint64_t new_key = is_effect ? after->effects[is].key : after->displays[is].key;
  if (old_key != new_key)
    return old_key < new_key ? -1 : 1;
  /* Two lines of history that part at a restore give out the same keys. */
  const int names = is_effect ? strcmp(before->effects[was].name, after->effects[is].name)
                              : strcmp(before->displays[was].kind, after->displays[is].kind);
  return names == 0 ? 0 : -1;
}

static bool same_part(const rpg_entity_view *before, const rpg_entity_view *after,
                      rpg_diff_part part, size_t was, size_t is) {
  return part == RPG_DIFF_VALUE    ? same_value(before->values + was, after->values + is)
         : part == RPG_DIFF_EFFECT ? same_effect(before->effects + was, after->effects + is)
                                   : same_display(before->displays + was, after->displays + is);
}

static void list(comparison *self, rpg_difference difference) {
  listed_difference *listed = rpg_arena_alloc(&self->arena, 1, sizeof *listed);
  if (listed != NULL) {
    *listed = (listed_difference){difference, self->newest[difference.kind]};
    self->newest[difference.kind] = listed;
    self->count++;
  }
}

static void compare_parts(comparison *self, const rpg_entity_view *before,
                          const rpg_entity_view *after, rpg_diff_part part) {
  const size_t old_count = part_count(before, part);
  const size_t new_count = part_count(after, part);
  for (size_t was = 0, is = 0; was < old_count || is < new_count;) {
    const int match = was == old_count  ? 1
                      : is == new_count ? -1
                                        : match_parts(before, after, part, was, is);
    if (match != 0 || !same_part(before, after, part, was, is)) {
      list(self, (rpg_difference){
                     match < 0   ? RPG_DIFF_REMOVED
                     : match > 0 ? RPG_DIFF_ADDED
                                 : RPG_DIFF_CHANGED,
                     part, after->key.number,
                     match > 0 ? (rpg_diff_side){.entity = before} : side_at(before, part, was),
                     match < 0 ? (rpg_diff_side){.entity = after} : side_at(after, part, is)});
    }
    was += match <= 0;
    is += match >= 0;
  }
}

/* ---- Entities ---- */

static const rpg_entity_view *view(const rpg_reading *reading, rpg_declared_values declared,
                                   const rpg_found_entity *entity) {
  rpg_entity_view *made = entity == NULL ? NULL : rpg_arena_alloc(reading->arena, 1, sizeof *made);
  if (made != NULL)
    rpg_view_entity(reading, declared, entity, made);
  return made;
}

static void compare_entity(comparison *self) {
  const rpg_pairing *pair = &self->pair;
  const rpg_arena mark = self->arena;
  const rpg_entity_view *before = view(&pair->before, self->declared_before, pair->was);
  const rpg_entity_view *after = view(&pair->after, self->declared_after, pair->is);
  const rpg_entity_view *either = before == NULL ? after : before;
  if (either == NULL || self->arena.failed)
    return;
  listed_difference *const earlier_change = self->newest[RPG_DIFF_CHANGED];
  list(self, (rpg_difference){after == NULL    ? RPG_DIFF_REMOVED
                              : before == NULL ? RPG_DIFF_ADDED
                                               : RPG_DIFF_CHANGED,
                              RPG_DIFF_ENTITY,
                              either->key.number,
                              {.entity = before},
                              {.entity = after}});
  if (before == NULL || after == NULL)
    return;
  const size_t count = self->count;
  for (rpg_diff_part part = RPG_DIFF_VALUE; part <= RPG_DIFF_DISPLAY; part++)
    compare_parts(self, before, after, part);
  if (self->count == count && same_tags(before->tags, after->tags) &&
      same_abilities(before, after)) {
    self->newest[RPG_DIFF_CHANGED] = earlier_change;
    self->count--;
    rpg_arena_rewind(&self->arena, mark);
  }
}

static bool is_shared(const rpg_pairing *pair) {
  return pair->was != NULL && pair->is != NULL && pair->was->address == pair->is->address &&
         pair->was->first_display == pair->is->first_display && !pair->was->has_motions &&
         rpg_entity_is_shared(&pair->after, pair->is, pair->before.image);
}

rpg_status rpg_snapshot_diff(const rpg_snapshot *before, const rpg_snapshot *after,
                             rpg_diff **diff) {
  if (after == NULL || diff == NULL)
    return RPG_ERROR_ARGUMENT;
  comparison self = {.arena.allocator = rpg_image_allocator(after->image)};
  rpg_pairing_begin(&self.pair, before, after, &self.arena);
  self.declared_before = rpg_fetch_declared_values(&self.pair.before);
  self.declared_after = rpg_fetch_declared_values(&self.pair.after);
  const bool may_skip = same_declarations(self.declared_before, self.declared_after);
  while (before != after && !self.arena.failed && rpg_pairing_next(&self.pair))
    if (!may_skip || !is_shared(&self.pair))
      compare_entity(&self);

  owned_diff *owned = rpg_arena_alloc(&self.arena, 1, sizeof *owned);
  rpg_difference *items = rpg_arena_alloc(&self.arena, self.count, sizeof *items);
  if (owned == NULL || items == NULL || self.arena.failed) {
    rpg_arena_free(self.arena);
    return RPG_ERROR_LIMIT;
  }
  *owned = (owned_diff){{items, self.count}, self.arena};
  for (int kind = RPG_DIFF_CHANGED; kind >= RPG_DIFF_REMOVED; kind--)
    for (const listed_difference *listed = self.newest[kind]; listed; listed = listed->previous)
      items[--self.count] = listed->difference;
  *diff = &owned->diff;
  return RPG_OK;
}

void rpg_diff_free(rpg_diff *diff) {
  if (diff != NULL)
    rpg_arena_free(((owned_diff *)diff)->arena);
}
