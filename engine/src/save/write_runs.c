/* Writing waiting runs and held triggers. The place where a run waits is the script's to write. */
#include "core/clock.h"
#include "save/saving.h"
#include "sim/rules/rule_instance.h"

static void write_owned(rpg_saving *saving, const rpg_run *run) {
  static const char *const KEYS[RPG_OBJECT_KINDS] = {
      [RPG_OBJECT_EFFECT] = "effect",   [RPG_OBJECT_MODIFIERS] = "effect",
      [RPG_OBJECT_GRANT] = "grant",     [RPG_OBJECT_DELAY] = "timer",
      [RPG_OBJECT_DISPLAY] = "display", [RPG_OBJECT_WATCHER] = "watcher"};
  rpg_put_array(saving, "owns");
  for (uint32_t i = 0; i < rpg_owned_count(run); i++) {
    const rpg_object *owned = run->extra->owned.items[i];
    if (owned->live && rpg_catalogue_position(saving, owned) >= 0) {
      rpg_put_object(saving, NULL);
      rpg_put_position(saving, KEYS[owned->kind], owned);
      rpg_put_end(saving);
    }
  }
  rpg_put_end(saving);
}

static void write_mode(rpg_saving *saving, const rpg_run *run) {
  if (run->wait == RPG_WAIT_TIME_OR_ABORT || run->wait == RPG_WAIT_TIME_OR_RESTART)
    rpg_put_text(saving, "mode", rpg_wait_mode_words[run->wait - RPG_WAIT_TIME]);
}

static void write_conditions(rpg_saving *saving, const rpg_conditions *conditions) {
  rpg_put_array(saving, "until");
  for (uint32_t i = 0; i < conditions->count; i++) {
    rpg_put_object(saving, NULL);
    rpg_put_formula(saving, "formula", conditions->items[i].formula);
    rpg_put_flag(saving, "function", conditions->items[i].formula == NULL);
    rpg_put_end(saving);
  }
  rpg_put_end(saving);
}

static void write_whole_wait(rpg_saving *saving, const rpg_run *run) {
  rpg_put_flag(saving, "resumable", true);
  /* A wait that is over has no timer: its turn is in the queue. */
  rpg_write_ticks_left(saving, rpg_timer_is_set(&run->timer) ? rpg_run_due(run) : RPG_NEVER);
  write_mode(saving, run);
  if (run->wait == RPG_WAIT_UNTIL) {
    write_conditions(saving, &run->extra->until->conditions);
    rpg_put_flag(saving, "satisfied", run->satisfied);
  } else if (run->wait == RPG_WAIT_EVENT) {
    rpg_put_object(saving, "awaits");
    rpg_put_text(saving, "name", run->extra->awaited_event->definition.symbol->text);
    rpg_put_entity(saving, "entity", run->extra->awaited_entity);
    rpg_put_end(saving);
  }
  rpg_put_flag(saving, "resumed", run->resumed);
  const uint64_t ahead = rpg_catalogue_runs_ahead(saving, run);
  if (ahead > 0)
    rpg_put_integer(saving, "ahead", (int64_t)ahead);
}

void rpg_write_run(rpg_saving *saving, const void *member) {
  const rpg_run *run = member;
  rpg_write_trigger_context(saving, run->trigger_context);
  rpg_put_flag(saving, "ongoing", run->rule_instance != NULL && run->rule_instance->object.live);
  if (run->phase == RPG_RUN_HELD) {
    rpg_put_flag(saving, "held", true);
    return;
  }
  if (rpg_catalogue_is_resumable(saving, run)) {
    write_whole_wait(saving, run);
  } else {
    /* What the run waited for is lost with its place, unless that was time. */
    rpg_write_ticks_left(saving,
                         run->wait < RPG_WAIT_UNTIL ? rpg_run_due(run) : saving->world->now);
    write_mode(saving, run);
  }
  write_owned(saving, run);
}
