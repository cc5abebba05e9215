/* A reloaded module's runs end, and its new rules remember where the old ones were true. The rules
 * of other modules go on under new numbers. */
#include "reload/reload.h"
#include "rules/post.h"
#include "rules/run.h"

static bool is_outdated(const rpg_rule *rule) {
  return rule->effect != NULL ? rule->effect->definition.outdated : rule->definition.outdated;
}

/* An effect's rules go by name, and by place where they have none or share one. */
static rpg_rule *successor_of(const rpg_rule *rule) {
  if (rule->effect == NULL) {
    return (rpg_rule *)rule->definition.successor;
  }
  const rpg_effect_type *type = rpg_successor_of(rule->effect);
  if (type == NULL) {
    return NULL;
  }
  const rpg_symbol *name = rule->definition.symbol;
  const ptrdiff_t place = rule - rule->effect->rules;
  if (place < (ptrdiff_t)type->rule_count && type->rules[place].definition.symbol == name) {
    return &type->rules[place];
  }
  for (uint32_t i = 0; name != NULL && i < type->rule_count; i++) {
    if (type->rules[i].definition.symbol == name) {
      return &type->rules[i];
    }
  }
  return NULL;
}

/* An event that has been raised is not lost: the new rule gets it, if it wants it too. */
static bool hand_on(rpg_turn *turn) {
  rpg_post *post = turn->kind == RPG_TURN_POST ? turn->subject : NULL;
  if (post != NULL && post->object.live && is_outdated(post->rule)) {
    post->was_true = false; /* its turn ends with it, so the new rule must turn true for itself */
  }
  if (turn->kind != RPG_TURN_TRIGGER || !is_outdated(turn->rule)) {
    return true;
  }
  const rpg_event_type *event = turn->rule->on;
  rpg_rule *rule = turn->rule = successor_of(turn->rule);
  return rule != NULL && rule->on == event && (turn->effect == NULL || turn->effect->object.live) &&
         (!rule->each.given || rpg_each_selects(rule->each, turn->subject));
}

static void hand_on_triggers(rpg_world *world) {
  rpg_queue *queue = &world->queue;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < queue->turns.count; i++) {
    rpg_turn turn = queue->turns.items[i];
    if (hand_on(&turn)) {
      queue->turns.items[kept++] = turn;
    } else {
      rpg_turn_release(world, &turn);
    }
  }
  queue->turns.count = kept;
  for (size_t i = 0; i < RPG_TRAIL_LENGTH; i++) {
    queue->trail[i] = NULL;
  }
}

static void withdraw_runs(rpg_world *world, rpg_entity *subject, rpg_changeover *change) {
  rpg_ranking runs = {0};
  rpg_runs_gather(world, subject, RPG_ROSTER_RUNS, &runs);
  for (uint32_t i = 0; i < runs.count; i++) {
    rpg_run *run = runs.items[i].item;
    if (is_outdated(run->occasion.rule)) {
      rpg_roster_leave(subject, rpg_runs_key(run->occasion.rule, run->occasion.effect),
                       &run->in_subject);
      run->enrolled = false;
      RPG_PUSH(world->zone, change->runs, runs.items[i]);
    }
  }
  RPG_ARRAY_FREE(world->zone, runs);
}

/* A rule whose run is cut short, by the reload or by its budget, starts again instead. */
static void note_if_true(rpg_world *world, const rpg_post *post, rpg_changeover *change) {
  rpg_rule *rule = successor_of(post->rule);
  if (!post->was_true || post->rule->site.off || rule == NULL || rule->on != NULL || rule->loop) {
    return;
  }
  const rpg_list runs = rpg_roster_at(post->subject, rpg_runs_key(post->rule, post->effect));
  if (runs.first == NULL || rule->on_load == RPG_ON_LOAD_DROP) {
    RPG_PUSH(world->zone, change->true_rules,
             (rpg_occasion){rule, post->subject, post->effect, NULL});
  }
}

void rpg_reload_dismiss_rules(rpg_world *world, rpg_changeover *change) {
  hand_on_triggers(world);
  for (uint32_t i = 0; i < change->entities.count; i++) {
    rpg_entity *entity = change->entities.items[i].item;
    RPG_EACH (rpg_post, post, rpg_roster_of(entity, RPG_ROSTER_POSTS), in_subject) {
      if (is_outdated(post->rule)) {
        note_if_true(world, post, change);
        rpg_post_dismiss(world, post);
      }
    }
    withdraw_runs(world, entity, change);
  }
  rpg_ranking_sort(world->zone, &change->runs);
}

static void renumber_runs(rpg_world *world, rpg_entity *subject) {
  rpg_ranking rosters = {0};
  for (uint32_t i = 0; i < subject->rosters.capacity; i++) {
    const rpg_map_entry *entry = &subject->rosters.entries[i];
    if (rpg_key_roster(entry->key) == RPG_ROSTER_RUNS) {
      RPG_PUSH(world->zone, rosters, (rpg_ranked){entry->list.first, {entry->key}});
    }
  }
  for (uint32_t i = 0; i < rosters.count; i++) {
    rpg_map_erase(&subject->rosters, rpg_map_find(&subject->rosters, rosters.items[i].keys[0]));
  }
  for (uint32_t i = 0; i < rosters.count; i++) {
    rpg_node *first = rosters.items[i].item;
    const rpg_occasion *occasion = &RPG_CONTAINER(rpg_run, in_subject, first)->occasion;
    rpg_roster_open(world, subject, rpg_runs_key(occasion->rule, occasion->effect))->first = first;
  }
  RPG_ARRAY_FREE(world->zone, rosters);
}

void rpg_reload_renumber_rules(rpg_world *world, const rpg_changeover *change) {
  for (uint32_t i = 0; i < change->entities.count; i++) {
    renumber_runs(world, change->entities.items[i].item);
  }
  rpg_ranking *listed = &world->posts_to_test;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < listed->count; i++) {
    rpg_post *post = listed->items[i].item;
    if (post->object.live) {
      listed->items[kept] = listed->items[i];
      listed->items[kept++].keys[0] = post->rule->order;
    } else {
      rpg_release(world, post);
    }
  }
  listed->count = kept;
}

void rpg_reload_restore_true_rules(rpg_world *world, const rpg_changeover *change) {
  for (uint32_t i = 0; i < change->true_rules.count; i++) {
    const rpg_occasion *occasion = &change->true_rules.items[i];
    const rpg_effect *effect = occasion->effect;
    if (effect != NULL && !(effect->object.live && effect->active)) {
      continue;
    }
    if (effect == NULL && occasion->rule->each.given) {
      rpg_post_if_selected(world, occasion->subject, occasion->rule);
    }
    rpg_post *post = rpg_post_for(occasion);
    if (post != NULL) {
      post->was_true = true;
    }
  }
}
