/* Explaining a hit by a dry run: the pipeline reports each step, and skips each write. */
#include "sim/combat/explain.h"

#include "base/text.h"
#include "core/arguments.h"
#include "sim/combat/expected.h"
#include "sim/effects/effect.h"
#include "sim/effects/hooks.h"
#include "sim/entities/api_entry.h"

#include <string.h>

typedef struct rpg_hit_explainer {
  rpg_region *region;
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
  rpg_hit_explainer *self = rpg_dry_run_of(hit)->explainer;
  if (self == NULL)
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
  if (rpg_dry_run_of(hit) != NULL) {
    add_step(world, hit,
             (rpg_explained_step){.name = name, .from = from, .active = true, .note = note});
  } else if (effect != NULL) {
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

void rpg_note_dry_stage(rpg_world *world, const rpg_event_instance *hit, rpg_hit_stage stage) {
  if (rpg_dry_run_of(hit)->averager != NULL)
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

static const char *write_table(const rpg_world *world, const rpg_hit_explainer *self,
                               const rpg_hit *hit, const rpg_entity *target,
                               const rpg_hit_explanation *explanation) {
  rpg_text text = {0};
  rpg_text_format(world->zone, &text, "a hit on %s%s%s: %s", target->name,
                  hit->source ? " from " : "", hit->source ? hit->source->name : "",
                  explanation->outcome == RPG_OK ? rpg_digits_of(explanation->removed).text
                                                 : rpg_status_name(explanation->outcome));
  for (uint32_t i = 0; i < self->steps.count; i++)
    write_step(world, self, &self->steps.items[i], &text);
  const char *table = rpg_region_text(self->region, text.bytes);
  rpg_text_free(world->zone, &text);
  return table;
}

rpg_status rpg_explain_damage(rpg_world *world, rpg_entity_id id, const rpg_hit_def *def,
                              rpg_hit_explanation *explanation) {
  RPG_ACCEPT_DEF(world, hit, def);
  rpg_hit hit;
  rpg_entity *target = NULL;
  RPG_TRY(rpg_prepare_dry_run(world, id, def, &hit, &target));

  rpg_hit_explainer self = {.region = rpg_results_reuse(world, &world->results.explanation)};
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

  made.step_count = self.steps.count;
  made.part_count = self.part_count;
  made.steps = rpg_region_copy(self.region, self.steps.items, made.step_count * sizeof *made.steps);
  made.text = write_table(world, &self, &hit, target, &made);
  rpg_charge(world, strlen(made.text));
  RPG_ARRAY_FREE(world->zone, self.steps);
  RPG_OUT(explanation, made);
  return RPG_OK;
}
