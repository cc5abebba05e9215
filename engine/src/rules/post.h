/* A post is an ongoing rule stationed on one subject: it remembers whether the conditions were
 * true, and is tested again only when one of their inputs has changed. */
#ifndef RPG_POST_H
#define RPG_POST_H

#include "rules/rule.h"

struct rpg_post {
  rpg_object object;
  rpg_node in_subject;
  rpg_rule *rule;
  rpg_entity *subject;
  rpg_effect *effect; /* both are live for as long as the post is */
  rpg_mask inputs;
  bool was_true;
  bool listed;    /* to be tested at the next step, whatever has changed */
  bool is_sifted; /* it was listed because it had just been found true */
};

rpg_post *rpg_post_create(rpg_world *world, rpg_rule *rule, rpg_entity *subject,
                          rpg_effect *effect);
/* These two ignore null, and a post that has been dismissed. */
void rpg_post_dismiss(rpg_world *world, rpg_post *post);
/* As at first sight: it triggers at the next step if its conditions hold. */
void rpg_post_rearm(rpg_world *world, rpg_post *post);
void rpg_post_free(rpg_world *world, rpg_object *object);

/* Null if there is none. The occasion's effect, if it has one, is live. */
rpg_post *rpg_post_for(const rpg_occasion *occasion);
/* An rpg_visit_fn, for a new rule. */
void rpg_post_if_selected(rpg_world *world, rpg_entity *entity, void *rule);
/* Gives the entity the posts that its tags call for, and takes away those they no longer do. */
void rpg_posts_enrol(rpg_world *world, rpg_entity *entity);
/* All but its effects', which go with them. */
void rpg_posts_dismiss(rpg_world *world, rpg_entity *entity);

/* Whether its conditions were true at its last test, and nothing that they read has changed since.
 */
static inline bool rpg_post_is_still_true(const rpg_post *post) {
  return post->was_true && !post->listed && !post->rule->when.call_scripts &&
         ((post->subject->changed[RPG_CHANNEL_RULES] | RPG_MASK_POLLED) & post->inputs) == 0;
}

/* Queues those that have turned true, in order of definition, then oldest entity first. */
void rpg_posts_step(rpg_world *world);

#endif
