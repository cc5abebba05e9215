#include "rules/post.h"

#include "effects/effect.h"
#include "rules/event.h"
#include "stats/change.h"
#include "world/backlog.h"
#include "world/each_index.h"

static void list_for_testing(rpg_world *world, rpg_post *post) {
  if (!post->listed) {
    post->listed = true;
    rpg_retain(post);
    RPG_PUSH(world->zone, world->posts_to_test,
             (rpg_ranked){post,
                          {post->rule->order, post->subject->number,
                           post->effect == NULL ? 0 : post->effect->serial}});
  }
}

rpg_post *rpg_post_create(rpg_world *world, rpg_rule *rule, rpg_entity *subject,
                          rpg_effect *effect) {
  rpg_post *post = rpg_object_create(world, RPG_OBJECT_POST, sizeof *post);
  post->rule = rule;
  post->subject = subject;
  post->effect = effect;
  post->inputs = rule->when.inputs;
  rpg_roster_join(world, subject, rpg_key(RPG_ROSTER_POSTS, 0, 0), &post->in_subject);
  rpg_take_interest(subject, RPG_CHANNEL_RULES, post->inputs);
  list_for_testing(world, post);
  return post;
}

void rpg_post_dismiss(rpg_world *world, rpg_post *post) {
  if (post != NULL && post->object.live) {
    rpg_roster_leave(post->subject, rpg_key(RPG_ROSTER_POSTS, 0, 0), &post->in_subject);
    rpg_object_end(world, &post->object);
  }
}

void rpg_post_rearm(rpg_world *world, rpg_post *post) {
  if (post != NULL && post->object.live) {
    post->was_true = false;
    list_for_testing(world, post);
  }
}

void rpg_post_free(rpg_world *world, rpg_object *object) {
  rpg_free(world->zone, object, sizeof(rpg_post));
}

/* ---- Who has which ---- */

rpg_post *rpg_post_for(const rpg_occasion *occasion) {
  const rpg_effect *effect = occasion->effect;
  if (effect != NULL) {
    return rpg_effect_posts(effect)[occasion->rule - effect->type->rules];
  }
  RPG_EACH (rpg_post, post, rpg_roster_of(occasion->subject, RPG_ROSTER_POSTS), in_subject) {
    if (post->rule == occasion->rule) {
      return post;
    }
  }
  return NULL;
}

void rpg_post_if_selected(rpg_world *world, rpg_entity *entity, void *rule) {
  if (rpg_each_selects(((rpg_rule *)rule)->each, entity)) {
    (void)rpg_post_create(world, rule, entity, NULL);
  }
}

void rpg_posts_enrol(rpg_world *world, rpg_entity *entity) {
  rpg_map kept = {0};
  RPG_EACH (rpg_post, post, rpg_roster_of(entity, RPG_ROSTER_POSTS), in_subject) {
    rpg_charge(world, 1);
    if (post->effect == NULL && rpg_each_selects(post->rule->each, entity)) {
      (void)rpg_map_put(world->zone, &kept, (uint64_t)post->rule->order + 1);
    } else if (post->effect == NULL) {
      rpg_post_dismiss(world, post);
    }
  }
  rpg_ranking rules = rpg_borrow_ranking(world);
  rpg_each_index_gather(world, (rpg_each_list){RPG_EACH_ONGOING_RULES, 1}, entity->tags, &rules);
  for (uint32_t i = 0; i < rules.count; i++) {
    rpg_rule *rule = rules.items[i].item;
    if (rpg_map_find(&kept, (uint64_t)rule->order + 1) == NULL) {
      rpg_post_if_selected(world, entity, rule);
    }
  }
  rpg_return_ranking(world, rules);
  rpg_map_free(world->zone, &kept);
}

void rpg_posts_dismiss(rpg_world *world, rpg_entity *entity) {
  RPG_EACH (rpg_post, post, rpg_roster_of(entity, RPG_ROSTER_POSTS), in_subject) {
    if (post->effect == NULL) {
      rpg_post_dismiss(world, post);
    }
  }
}

/* ---- The step ---- */

static bool holds(rpg_world *world, const rpg_post *post, bool *polled) {
  const rpg_occasion occasion = {post->rule, post->subject, post->effect, NULL};
  return !post->rule->site.off && (post->effect == NULL || post->effect->active) &&
         rpg_conditions_hold(world, &post->rule->when, &occasion, polled);
}

/* Formulas can be tested in any order, so only those that turn true need to be put in order. */
static void sift(rpg_world *world, rpg_node *member, rpg_mask changed) {
  rpg_post *post = RPG_CONTAINER(rpg_post, in_subject, member);
  if ((post->inputs & changed) == 0 || post->listed) {
    return;
  }
  const bool calls_scripts = post->rule->when.call_scripts;
  if (!calls_scripts && !holds(world, post, NULL)) {
    post->was_true = false;
  } else if (calls_scripts || !post->was_true) {
    post->is_sifted = !calls_scripts && (post->inputs & RPG_MASK_POLLED) == 0;
    list_for_testing(world, post);
  }
}

static void test(rpg_world *world, rpg_post *post) {
  /* An earlier condition that is a script may have changed its inputs, or made its effect dormant.
   */
  const bool is_known = post->is_sifted && post->effect == NULL && !post->rule->site.off &&
                        (post->subject->changed[RPG_CHANNEL_RULES] & post->inputs) == 0;
  post->is_sifted = false;
  if (!rpg_has_time_for(world, RPG_OBJECT_POST, post) ||
      !rpg_admit_or_report(world, post->subject)) {
    list_for_testing(world, post);
    return;
  }
  rpg_backlog_forget(world, RPG_OBJECT_POST, post);
  /* A condition may end both, and then sweep them away with another call. */
  rpg_entity *subject = rpg_retain(post->subject);
  rpg_effect *effect = rpg_retain(post->effect);
  bool polled = false;
  const bool is_true = is_known || holds(world, post, &polled);
  if (post->object.live) {
    if (is_true && !post->was_true) {
      rpg_queue_push(world, (rpg_turn){.kind = RPG_TURN_POST, .subject = post});
    }
    post->was_true = is_true;
    if (polled) {
      list_for_testing(world, post);
    }
  }
  rpg_release(world, subject);
  rpg_release(world, effect);
}

void rpg_posts_step(rpg_world *world) {
  rpg_channel_drain(world, RPG_CHANNEL_RULES, RPG_ROSTER_POSTS, sift);
  if (world->posts_to_test.count == 0) {
    return;
  }
  const rpg_ranking spare = world->due;
  world->due = world->posts_to_test;
  world->posts_to_test = spare;
  rpg_ranking_sort(world->zone, &world->due);
  rpg_backlog_sort(world, RPG_OBJECT_POST, &world->due);
  rpg_begin_step(world, RPG_STEP_RULE_TESTS);
  for (uint32_t i = 0; i < world->due.count; i++) {
    rpg_post *post = world->due.items[i].item;
    post->listed = false;
    if (post->object.live) {
      test(world, post);
    }
    rpg_release(world, post);
  }
  world->due.count = 0;
}
