/* Explaining a hit: the pipeline reports each step. In a dry run it also skips each write. */
#include "sim/combat/explain.h"

#include "base/text.h"
#include "core/arguments.h"
#include "core/growth.h"
#include "sim/combat/expected.h"
#include "sim/effects/effect.h"
#include "sim/effects/hooks.h"
#include "sim/entities/api_entry.h"

#include <string.h>

typedef struct rpg_hit_explainer {
  rpg_region *region;
  rpg_growth growth;
  RPG_ARRAY(rpg_explained_step) steps;
  size_t part_count;
} rpg_hit_explainer;

void rpg_write_parts(const rpg_world *world, rpg_text *text, const rpg_number *parts,
                     size_t count) {
  const char *separator = "";
  rpg_text_append(world->zone, text, "", 0);
  for (size_t i = 0; i < count; i++) {
    if (parts[i] != 0) {
      const rpg_digits digits = rpg_digits_of(parts[i]);
      const char *words[] = {separator, digits.text, " ",
                             rpg_damage_type_at(world, i)->definition.symbol->text};
      for (size_t word = 0; word < RPG_COUNT(words); word++)
        rpg_text_append(world->zone, text, words[word], strlen(words[word]));
      separator = " + ";
    }
  }
}

static void add_step(rpg_world *world, const rpg_event_instance *hit, rpg_explained_step step) {
  const rpg_dry_run *dry_run = rpg_dry_run_of(hit);
  rpg_hit_explainer *self = dry_run != NULL ? dry_run->explainer : hit->work->account;
  if (self == NULL || !rpg_may_grow(world, &self->growth, 0))
    return;
  step.name = rpg_region_text(self->region, step.name);
  step.note = rpg_region_text(self->region, step.note);
  step.before = self->steps.count == 0 ? 0 : self->steps.items[self->steps.count - 1].after;
  step.after = hit->event.amount;
  self->part_count = hit->event.part_count;
  step.parts =
      rpg_region_copy(self->region, hit->event.parts, self->part_count * sizeof *step.parts);
  RPG_PUSH(world->zone, self->steps, step);
}

void rpg_note_step(rpg_world *world, const rpg_event_instance *hit, const char *name,
                   const rpg_effect *effect, const char *note) {
  const char *from = effect == NULL ? NULL : rpg_effect_name(effect);
  add_step(world, hit,
           (rpg_explained_step){.name = name, .from = from, .active = true, .note = note});
  if (rpg_dry_run_of(hit) == NULL && effect != NULL) {
    rpg_text parts = {0};
    rpg_write_parts(world, &parts, hit->event.parts, hit->event.part_count);
    RPG_TRACE(world, hit->target, "damage", "%s of '%s': %s%s%s", name, from,
              parts.length == 0 ? "0" : parts.bytes, note ? ", " : "", note ? note : "");
    rpg_text_free(world->zone, &parts);
  }
}

void rpg_note_skipped_step(rpg_world *world, const rpg_event_instance *hit, const char *name,
                           const rpg_effect *effect, const char *why) {
  add_step(world, hit,
           (rpg_explained_step){.name = name, .from = rpg_effect_name(effect), .note = why});
}

const char *rpg_stage_name(rpg_hit_stage stage) {
  static const char *const NAMES[] = {[RPG_STAGE_GIVEN] = "given",
                                      [RPG_STAGE_RANGE] = "range",
                                      [RPG_STAGE_SCALE] = "scale",
                                      [RPG_STAGE_TAKEN] = "taken"};
  return NAMES[stage];
}

void rpg_explain_stage(rpg_world *world, const rpg_event_instance *hit, rpg_hit_stage stage) {
  if (rpg_dry_run_of(hit) != NULL && rpg_dry_run_of(hit)->averager != NULL)
    rpg_average_stage(world, hit, stage);
  else
    rpg_note_step(world, hit, rpg_stage_name(stage), NULL, NULL);
}

void rpg_explain_landing(rpg_world *world, rpg_event_instance *hit, bool is_fatal) {
  if (rpg_dry_run_of(hit)->explainer == NULL)
    return;
  rpg_note_step(world, hit, "life", NULL, is_fatal ? "none is left" : NULL);
  rpg_dispatch(world, hit->target, rpg_built_in_event(world, RPG_ON_TOOK_DAMAGE), hit);
  if (rpg_is_valid(hit->source))
    rpg_dispatch(world, hit->source, rpg_built_in_event(world, RPG_ON_DEALT_DAMAGE), hit);
}

/* ---- The table for people ---- */

static void write_step(const rpg_world *world, const rpg_hit_explainer *self,
                       const rpg_explained_step *step, rpg_text *text) {
  rpg_zone *zone = world->zone;
  const size_t size = self->part_count * sizeof *step->parts;
  const bool changes =
      step == self->steps.items ? step->after != 0 : memcmp(step->parts, step[-1].parts, size) != 0;
  rpg_text_format(zone, text, "\n  %-16s %10s", step->name,
                  changes ? rpg_digits_of(step->after).text : "");
  rpg_text_format(zone, text, "%s%s", step->from ? "  " : "", step->from ? step->from : "");
  if (changes && step->after != 0) {
    rpg_text_append(zone, text, step->from ? ": " : "  ", 2);
    rpg_write_parts(world, text, step->parts, self->part_count);
  }
  if (step->note != NULL)
    rpg_text_format(zone, text, step->active ? "  (%s)" : "  [inactive: %s]", step->note);
  while (text->bytes[text->length - 1] == ' ')
    text->bytes[--text->length] = '\0';
}

static rpg_text write_table(rpg_world *world, rpg_hit_explainer *self, const rpg_hit *hit,
                            const rpg_entity *target, const rpg_hit_explanation *explanation) {
  rpg_text text = {0};
  rpg_text_format(world->zone, &text, "a hit on %s%s%s: %s", target->name,
                  hit->source ? " from " : "", hit->source ? hit->source->name : "",
                  explanation->outcome == RPG_OK ? rpg_digits_of(explanation->removed).text
                                                 : rpg_status_name(explanation->outcome));
  for (uint32_t i = 0; i < self->steps.count && rpg_may_grow(world, &self->growth, 0); i++)
    write_step(world, self, &self->steps.items[i], &text);
  return text;
}

/* ---- Real hits ---- */

typedef struct hit_account {
  rpg_hit_explainer explainer; /* first, so that a pointer to it is one to the account */
  rpg_region region;
} hit_account;

void rpg_open_account(rpg_world *world, rpg_hit_work *work) {
  hit_account *account = rpg_alloc(world->zone, sizeof *account);
  *account = (hit_account){{.region = &account->region, .growth = rpg_growth_begin(world)},
                           {world->zone, NULL}};
  work->account = &account->explainer;
}

/* The label of a hook's site ends in the name of the hook. */
void rpg_account_for_hook(rpg_world *world, const rpg_event_instance *hit, const rpg_effect *effect,
                          const rpg_site *site) {
  add_step(world, hit,
           (rpg_explained_step){.name = "hook",
                                .from = rpg_effect_name(effect),
                                .active = true,
                                .note = strrchr(site->label, ' ') + 1});
}

static void tell_tool(rpg_world *world, const rpg_event_instance *hit, const char *text) {
  const rpg_hit_account account = {hit->source ? hit->source->name : NULL,
                                   rpg_cause_of_hit(world, &hit->event), text};
  if (world->host->account != NULL)
    RPG_FROZEN(world, world->host->account(world->host->trace_context, &account));
}

void rpg_close_account(rpg_world *world, const rpg_event_instance *hit, rpg_status outcome) {
  hit_account *account = (hit_account *)hit->work->account;
  if (outcome == RPG_OK)
    rpg_note_step(world, hit, "life", NULL, hit->event.excess > 0 ? "no more was left" : NULL);
  const rpg_hit_explanation made = {.outcome = outcome, .removed = hit->event.amount};
  rpg_text text = write_table(world, &account->explainer, hit->work->given, hit->target, &made);
  if (!rpg_may_grow(world, &account->explainer.growth, 0))
    rpg_text_format(world->zone, &text, "\n  (there is not enough memory for the other steps)");
  for (uint32_t i = 0; i < hit->tags->count; i++) {
    rpg_text_format(world->zone, &text, "%s%s", i == 0 ? "\n  tags: " : ", ",
                    rpg_borrow_text(world, hit->tags->names[i]));
  }
  tell_tool(world, hit, text.bytes);
  rpg_text_free(world->zone, &text);
  hit->work->account = NULL;
  RPG_ARRAY_FREE(world->zone, account->explainer.steps);
  rpg_region_free(account->region);
  rpg_free(world->zone, account, sizeof *account);
}

void rpg_account_for_death(rpg_world *world, const rpg_event_instance *hit) {
  tell_tool(world, hit, NULL);
}

/* ---- Dry runs ---- */

rpg_status rpg_explain_damage(rpg_world *world, rpg_entity_id id, const rpg_hit_def *def,
                              rpg_hit_explanation *explanation) {
  RPG_ACCEPT_DEF(world, hit, def);
  rpg_hit hit;
  rpg_entity *target = NULL;
  RPG_TRY(rpg_prepare_dry_run(world, id, def, &hit, &target));

  rpg_hit_explainer self = {.region = rpg_results_reuse(world, &world->results.explanation)};
  self.growth = rpg_growth_begin(world);
  rpg_dry_run dry_run = {.explainer = &self};
  hit.dry_run = &dry_run;
  uint64_t generator[RPG_COUNT(world->generator)];
  memcpy(generator, world->generator, sizeof generator);
  /* Nothing here calls back, so the dice may roll even for a caller that may only read. */
  const uint32_t frozen = world->calls.frozen;
  world->calls.frozen = 0;
  rpg_hit_explanation made = {0};
  made.outcome = rpg_run_dry(world, target, &hit, &made.removed);
  world->calls.frozen = frozen;
  memcpy(world->generator, generator, sizeof generator);

  made.step_count = rpg_may_grow(world, &self.growth, 0) ? self.steps.count : 0;
  made.part_count = self.part_count;
  made.steps = rpg_region_copy(self.region, self.steps.items, made.step_count * sizeof *made.steps);
  rpg_text table = write_table(world, &self, &hit, target, &made);
  made.text = rpg_keep_text(world, &self.growth, self.region, &table);
  RPG_ARRAY_FREE(world->zone, self.steps);
  RPG_TRY(rpg_end_result(world, &self.growth, self.region));
  rpg_charge(world, strlen(made.text));
  RPG_OUT(explanation, made);
  return RPG_OK;
}
