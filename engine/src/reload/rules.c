/* A reloaded module's new rules take over the old ones' turns, and remember where those were true.
 * The rules of other modules go on under new numbers. */
#include "reload/reload.h"
#include "rules/post.h"
#include "rules/run.h"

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

/* Runs and turns outlast their subject's tag, so only a change of `each` can leave them behind. */
static bool keeps_subject(const rpg_rule *old, const rpg_rule *rule, const rpg_entity *subject) {
  if (old->each.given == rule->each.given && old->each.tag == rule->each.tag) {
    return true;
  }
  return rule->each.given ? rpg_each_selects(rule->each, subject)
                          : rule->on != NULL || rpg_is_world(subject);
}

rpg_rule *rpg_rule_heir(rpg_world *world, const rpg_rule *rule, const rpg_entity *subject) {
  rpg_rule *heir = successor_of(rule);
  const bool fits = world->host->script.carry_run != NULL && heir != NULL && !rule->site.off &&
                    heir->on == rule->on && keeps_subject(rule, heir, subject) &&
                    rpg_is_script_callback(world, rule->run) &&
                    rpg_is_script_callback(world, heir->run);
  return fits ? heir : NULL;
}

static void hand_on_post(rpg_world *world, rpg_post *post, uint32_t place, rpg_changeover *change) {
  if (!post->object.live || !rpg_rule_is_outdated(post->rule)) {
    return;
  }
  if (rpg_rule_heir(world, post->rule, post->subject) != NULL) {
    RPG_PUSH(world->zone, change->post_turns, (rpg_ranked){post, {place}});
  } else {
    post->was_true = false; /* its turn ends with it, so the new rule must turn true for itself */
  }
}

/* An event that has been raised is not lost: the new rule gets it, if it wants it too. */
static bool hand_on_trigger(rpg_world *world, rpg_turn *turn) {
  const rpg_rule *old = turn->rule;
  if (!rpg_rule_is_outdated(old)) {
    return true;
  }
  rpg_rule *rule = turn->rule = successor_of(old);
  return rule != NULL && rule->on == old->on &&
         (turn->effect == NULL || turn->effect->object.live) &&
         (!rule->each.given || rpg_each_selects(rule->each, turn->subject) ||
          rpg_rule_heir(world, old, turn->subject) != NULL);
}

static void hand_on_turns(rpg_world *world, rpg_changeover *change) {
  rpg_queue *queue = &world->queue;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < queue->turns.count; i++) {
    rpg_turn turn = queue->turns.items[i];
    if (turn.kind == RPG_TURN_POST) {
      hand_on_post(world, turn.subject, kept, change);
    }
    if (turn.kind != RPG_TURN_TRIGGER || hand_on_trigger(world, &turn)) {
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

/* A rule whose run is cut short, by the reload or by its budget, starts again instead. So does one
 * that gains `loop` and has no run whose end would start it. */
static bool stays_true(rpg_world *world, const rpg_post *post, const rpg_rule *rule) {
  if (!post->was_true || post->rule->site.off || rule == NULL || rule->on != NULL) {
    return false;
  }
  const bool is_busy =
      rpg_roster_at(post->subject, rpg_runs_key(post->rule, post->effect)).first != NULL;
  if (rpg_rule_heir(world, post->rule, post->subject) != NULL) {
    return is_busy || !rule->loop || post->rule->loop;
  }
  return !rule->loop && (!is_busy || rule->on_load == RPG_ON_LOAD_DROP);
}

static void dismiss_post(rpg_world *world, rpg_post *post, rpg_changeover *change) {
  rpg_rule *rule = successor_of(post->rule);
  if (stays_true(world, post, rule)) {
    RPG_PUSH(world->zone, change->true_rules,
             (rpg_occasion){rule, post->subject, post->effect, NULL});
  }
  rpg_post_dismiss(world, post);
}

void rpg_reload_dismiss_rules(rpg_world *world, rpg_changeover *change) {
  hand_on_turns(world, change);
  for (uint32_t i = 0; i < change->entities.count; i++) {
    rpg_entity *entity = change->entities.items[i].item;
    rpg_reload_note_runs(world, entity, change);
    RPG_EACH (rpg_post, post, rpg_roster_of(entity, RPG_ROSTER_POSTS), in_subject) {
      if (rpg_rule_is_outdated(post->rule)) {
        dismiss_post(world, post, change);
      }
    }
    rpg_reload_withdraw_runs(world, entity, change);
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

rpg_post *rpg_reload_station(rpg_world *world, const rpg_occasion *occasion) {
  const rpg_effect *effect = occasion->effect;
  if (effect != NULL) {
    return effect->object.live && effect->active ? rpg_post_for(occasion) : NULL;
  }
  if (rpg_post_for(occasion) == NULL) {
    rpg_post_if_selected(world, occasion->subject, occasion->rule);
  }
  return rpg_post_for(occasion);
}

/* A turn whose post has no successor keeps the dismissed one, and lapses. */
static void restore_post_turn(rpg_world *world, rpg_post *old, rpg_turn *turn) {
  const rpg_occasion occasion = {successor_of(old->rule), old->subject, old->effect, NULL};
  rpg_post *post = rpg_reload_station(world, &occasion);
  if (post != NULL) {
    post->was_true = old->was_true;
    turn->subject = rpg_retain(post);
    rpg_release(world, old);
  }
}

void rpg_reload_restore_true_rules(rpg_world *world, const rpg_changeover *change) {
  for (uint32_t i = 0; i < change->true_rules.count; i++) {
    rpg_post *post = rpg_reload_station(world, &change->true_rules.items[i]);
    if (post != NULL) {
      post->was_true = true;
    }
  }
  for (uint32_t i = 0; i < change->post_turns.count; i++) {
    const rpg_ranked *noted = &change->post_turns.items[i];
    restore_post_turn(world, noted->item, &world->queue.turns.items[noted->keys[0]]);
  }
}
