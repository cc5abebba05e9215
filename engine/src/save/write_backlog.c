/* Writing what an overload has put off (core/backlog.h). */
#include "core/backlog.h"
#include "save/saving.h"
#include "sim/effects/effect.h"
#include "sim/rules/rule_instance.h"
#include "sim/stats/motion.h"

typedef struct backlog_writer {
  rpg_saving *saving;
  bool is_open; /* the list is left out until it has an entry */
} backlog_writer;

/* False unless the object is put off. The caller says which object it is, and ends the entry. */
static bool begin_entry(backlog_writer *self, rpg_saved_work work, const rpg_object *object) {
  rpg_saving *saving = self->saving;
  const unsigned kind = work == RPG_WORK_AURA ? RPG_BACKLOG_AURAS : object->kind;
  const int64_t since = rpg_backlog_since(saving->world, kind, object);
  if (since < 0 || !object->live)
    return false;
  if (!self->is_open) {
    self->is_open = true;
    rpg_put_array(saving, "backlog");
  }
  rpg_put_object(saving, NULL);
  rpg_put_text(saving, "work", rpg_work_words[work]);
  rpg_put_integer(saving, "since", since);
  return true;
}

static void write_members(backlog_writer *self, rpg_saved_work work, int list, const char *key) {
  const rpg_catalogue_list *members = &self->saving->lists[list];
  for (size_t i = 0; i < members->count; i++) {
    if (begin_entry(self, work, members->items[i].item)) {
      rpg_put_position(self->saving, key, members->items[i].item);
      rpg_put_end(self->saving);
    }
  }
}

static void write_motion(backlog_writer *self, const rpg_motion *motion) {
  const rpg_saved_work work = motion->kind == RPG_MOTION_REGENERATION ? RPG_WORK_REGENERATION
                              : motion->kind == RPG_MOTION_COOLDOWN   ? RPG_WORK_COOLDOWN
                                                                      : RPG_WORK_CHASE;
  if (begin_entry(self, work, &motion->object)) {
    rpg_put_entity(self->saving, "subject", motion->entity);
    rpg_put_text(self->saving, "value", rpg_value_name(motion->value));
    rpg_put_integer(self->saving, "steps", motion->steps_owed);
    rpg_put_end(self->saving);
  }
}

static void write_motions(backlog_writer *self) {
  const rpg_catalogue_list *lists = self->saving->lists;
  const rpg_definitions *definitions = &self->saving->world->definitions;
  for (size_t i = 0; i < lists[RPG_SAVED_CHASES].count; i++)
    write_motion(self, lists[RPG_SAVED_CHASES].items[i].item);
  for (size_t i = 0; i < lists[RPG_SAVED_ENTITIES].count; i++) {
    for (uint32_t at = 0; at < definitions->resources.count; at++) {
      const rpg_motion *motion =
          rpg_motion_on(lists[RPG_SAVED_ENTITIES].items[i].item, definitions->resources.items[at],
                        RPG_MOTION_REGENERATION);
      if (motion != NULL)
        write_motion(self, motion);
    }
  }
}

static void write_rules(backlog_writer *self) {
  rpg_saving *saving = self->saving;
  const rpg_sort_buffer *listed = &saving->world->rule_instances_to_test;
  for (uint32_t i = 0; i < listed->count; i++) {
    rpg_rule_instance *rule_instance = listed->items[i].item;
    if (rule_instance->object.live) {
      const uint64_t effect_age = rule_instance->effect == NULL ? 0 : rule_instance->effect->serial;
      rpg_saving_push(saving, RPG_SAVED_UNTESTED_RULES,
                      (rpg_sort_item){rule_instance,
                                      {rule_instance->subject->number, rule_instance->rule->order,
                                       effect_age}});
    }
  }
  rpg_saving_sort(saving, RPG_SAVED_UNTESTED_RULES);
  for (size_t i = 0; i < saving->lists[RPG_SAVED_UNTESTED_RULES].count; i++) {
    const rpg_rule_instance *rule_instance = saving->lists[RPG_SAVED_UNTESTED_RULES].items[i].item;
    if (begin_entry(self, RPG_WORK_RULE, &rule_instance->object)) {
      rpg_write_true_rule(saving, rule_instance);
      rpg_put_end(saving);
    }
  }
}

void rpg_write_backlog(rpg_saving *saving) {
  const rpg_world *world = saving->world;
  if (world->queue.intake > 0)
    rpg_put_integer(saving, "queue_intake", world->queue.intake);
  bool has_any = false;
  for (unsigned kind = 0; kind < RPG_BACKLOGS; kind++)
    has_any |= rpg_has_backlog(world, kind);
  if (!has_any)
    return;
  backlog_writer self = {.saving = saving};
  write_motions(&self);
  write_members(&self, RPG_WORK_AURA, RPG_SAVED_EFFECTS, "effect");
  write_members(&self, RPG_WORK_GRANTS, RPG_SAVED_ENTITIES, "subject");
  write_members(&self, RPG_WORK_EFFECT, RPG_SAVED_EFFECTS, "effect");
  write_members(&self, RPG_WORK_TIMER, RPG_SAVED_TIMERS, "timer");
  write_members(&self, RPG_WORK_WAIT, RPG_SAVED_RUNS, "run");
  write_rules(&self);
  if (self.is_open)
    rpg_put_end(saving);
}
