#include "api/triggers.h"

#include "base/options.h"
#include "calls/callbacks.h"

static void read_roll(rpgl_frame *frame, rpgl_input roll, rpg_event_changes_def *changes) {
  if (roll.type != LUA_TTABLE) {
    changes->roll_min = changes->roll_max = rpgl_formula_or(frame, roll, NULL);
    return;
  }
  if (rpgl_list_length(frame, roll) != 2)
    rpgl_fail(frame, "'roll' must be a formula or { low, high }");
  changes->roll_min = rpgl_formula(frame, rpgl_element(frame, roll, 0));
  changes->roll_max = rpgl_formula(frame, rpgl_element(frame, roll, 1));
}

static void read_changes(rpgl_frame *frame, const rpgl_options *options,
                         rpg_event_changes_def *changes) {
  read_roll(frame, rpgl_option(options, WORD_ROLL), changes);
  changes->tags = rpgl_texts(frame, rpgl_option(options, WORD_TAG));
  changes->convert = rpgl_formula_or(frame, rpgl_option(options, WORD_CONVERT), NULL);
  changes->extra = rpgl_formula_or(frame, rpgl_option(options, WORD_EXTRA), NULL);
  changes->order = rpgl_texts(frame, rpgl_option(options, WORD_ORDER));
  changes->part = rpgl_formula_or(frame, rpgl_option(options, WORD_PART), NULL);
  changes->type = rpgl_text_or(frame, rpgl_option(options, WORD_TYPE), NULL);
  changes->amount = rpgl_formula_or(frame, rpgl_option(options, WORD_AMOUNT), NULL);
  changes->duration = rpgl_formula_or(frame, rpgl_option(options, WORD_DURATION), NULL);
  changes->cancel = rpgl_boolean_or(frame, rpgl_option(options, WORD_CANCEL), false);
}

static void read_life_action(rpgl_frame *frame, rpgl_input input, const rpgl_schema *schema,
                             rpg_life_action_def *action) {
  if (input.type != LUA_TTABLE) {
    action->amount = rpgl_formula_or(frame, input, NULL);
    return;
  }
  rpgl_options options;
  rpgl_read_options(frame, input, schema, &options);
  action->amount = rpgl_formula(frame, rpgl_option(&options, WORD_AMOUNT));
  action->tags = rpgl_texts(frame, rpgl_option(&options, WORD_TAGS));
  action->type = rpgl_text_or(frame, rpgl_option(&options, WORD_TYPE), NULL);
  action->raw = rpgl_boolean_or(frame, rpgl_option(&options, WORD_RAW), false);
}

static void read_buff_action(rpgl_frame *frame, rpgl_input input, rpg_buff_action_def *action) {
  if (input.type != LUA_TTABLE) {
    action->buff = rpgl_text_or(frame, input, NULL);
    return;
  }
  const rpgl_schema schema = {
      .kind = "apply option",
      .words = RPGL_WORD_LIST(WORD_BUFF, WORD_DURATION, WORD_STACKS, WORD_PARAMS)};
  rpgl_options options;
  rpgl_read_options(frame, input, &schema, &options);
  action->buff = rpgl_text(frame, rpgl_option(&options, WORD_BUFF));
  action->duration = rpgl_formula_or(frame, rpgl_option(&options, WORD_DURATION), NULL);
  action->stacks = rpgl_formula_or(frame, rpgl_option(&options, WORD_STACKS), NULL);
  action->params =
      rpgl_named_formulas(frame, rpgl_option(&options, WORD_PARAMS), &action->param_count);
}

static void read_actions(rpgl_frame *frame, const rpgl_options *options, rpg_trigger_def *def) {
  static const char *const recipients[] = {"owner", "source", "target", NULL};
  const rpgl_schema damage = {.kind = "damage option",
                              .words = RPGL_WORD_LIST(WORD_AMOUNT, WORD_TAGS, WORD_TYPE, WORD_RAW)};
  const rpgl_schema heal = {.kind = "heal option", .words = RPGL_WORD_LIST(WORD_AMOUNT, WORD_TAGS)};
  def->to = rpgl_choice_or(frame, rpgl_option(options, WORD_TO), recipients, def->to);
  read_life_action(frame, rpgl_option(options, WORD_DAMAGE), &damage, &def->damage);
  read_life_action(frame, rpgl_option(options, WORD_HEAL), &heal, &def->heal);
  read_buff_action(frame, rpgl_option(options, WORD_APPLY), &def->apply);
  def->emit = rpgl_text_or(frame, rpgl_option(options, WORD_EMIT), NULL);
  if (rpgl_given(rpgl_option(options, WORD_RUN)))
    def->run = rpgl_callback(frame, rpgl_option(options, WORD_RUN));
}

static void read_either(rpgl_frame *frame, rpgl_input input, const char *kind,
                        rpg_trigger_def *def) {
  const rpgl_schema schema = {
      .kind = kind,
      .words = RPGL_WORD_LIST(WORD_NAME, WORD_ON, WORD_WHEN, WORD_CHANCE, WORD_COOLDOWN, WORD_ROLL,
                              WORD_TAG, WORD_CONVERT, WORD_EXTRA, WORD_ORDER, WORD_PART, WORD_TYPE,
                              WORD_AMOUNT, WORD_DURATION, WORD_CANCEL, WORD_TO, WORD_DAMAGE,
                              WORD_HEAL, WORD_APPLY, WORD_EMIT, WORD_RUN)};
  rpgl_options options;
  rpgl_table(frame, input);
  rpgl_read_options(frame, input, &schema, &options);
  *def = rpg_default_trigger_def();
  def->name = rpgl_text_or(frame, rpgl_option(&options, WORD_NAME), NULL);
  def->on = rpgl_text_or(frame, rpgl_option(&options, WORD_ON), NULL);
  def->when = rpgl_formula_or(frame, rpgl_option(&options, WORD_WHEN), NULL);
  def->chance = rpgl_formula_or(frame, rpgl_option(&options, WORD_CHANCE), NULL);
  def->cooldown = rpgl_formula_or(frame, rpgl_option(&options, WORD_COOLDOWN), NULL);
  read_changes(frame, &options, &def->changes);
  read_actions(frame, &options, def);
}

static void read_step(rpgl_frame *frame, rpgl_input input, void *result) {
  rpg_trigger_def *def = result;
  read_either(frame, input, "step option", def);
  if (!def->on && !def->changes.roll_min)
    def->on = "dealing_damage";
}

static void read_trigger(rpgl_frame *frame, rpgl_input input, void *result) {
  read_either(frame, input, "trigger option", result);
}

const rpg_trigger_def *rpgl_triggers(rpgl_frame *frame, rpgl_input steps, rpgl_input triggers,
                                     size_t *count) {
  size_t step_count = 0;
  size_t trigger_count = 0;
  const rpg_trigger_def *first = rpgl_list(frame, steps, sizeof *first, read_step, &step_count);
  const rpg_trigger_def *rest =
      rpgl_list(frame, triggers, sizeof *rest, read_trigger, &trigger_count);
  *count = step_count + trigger_count;
  rpg_trigger_def *all = RPGL_SCRATCH(frame, rpg_trigger_def, *count);
  for (size_t i = 0; i < *count; i++)
    all[i] = i < step_count ? first[i] : rest[i - step_count];
  return all;
}
