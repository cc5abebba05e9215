/* Compiling a trigger, and refusing what could never happen on its event. */
#include "core/arguments.h"
#include "sim/combat/damage.h"
#include "sim/effects/trigger.h"
#include "sim/events/event.h"

rpg_trigger_def rpg_default_trigger_def(void) {
  return (rpg_trigger_def){.size = sizeof(rpg_trigger_def)};
}

static rpg_status refuse_if(rpg_world *world, bool is_wrong, const char *message) {
  return is_wrong ? rpg_fail(world, RPG_ERROR_ARGUMENT, "%s", message) : RPG_OK;
}

static rpg_status compile_number(rpg_world *world, rpg_setting setting, bool by_part,
                                 const char *text, const char *option,
                                 const rpg_formula **formula) {
  setting.by_part = by_part;
  return rpg_compile(world, &setting, text, RPG_TYPE_NUMBER, option, formula);
}

static bool varies_by_type(const rpg_formula *formula) {
  for (uint32_t i = 0; formula != NULL && i < formula->input_count; i++)
    if ((formula->inputs[i].source & RPG_INPUT_BY_TYPE) != 0)
      return true;
  return false;
}

/* ---- Changes to the event ---- */

static rpg_status check_changes(rpg_world *world, const rpg_event_changes_def *def,
                                const rpg_event_type *on, bool rolls) {
  const bool is_open = on->hooks_only && on->definition.index != RPG_ON_DYING;
  const bool is_hit = is_open && on->shape == RPG_EVENT_HIT;
  const bool has_amount = is_open && on->shape != RPG_EVENT_NEW_BUFF;
  const bool converts = def->convert != NULL || def->extra != NULL;
  RPG_TRY(refuse_if(world, rolls && (def->roll_min == NULL || def->roll_max == NULL),
                    "`roll` needs both ends"));
  RPG_TRY(refuse_if(world, !is_hit && (converts || def->part != NULL),
                    "`convert`, `extra` and `part` need a hit that has yet to land"));
  RPG_TRY(refuse_if(world, !has_amount && (def->amount != NULL || def->tags.count > 0),
                    "`amount` and `tag` need a hit or heal that has yet to land"));
  RPG_TRY(refuse_if(world, def->duration != NULL && on->shape != RPG_EVENT_NEW_BUFF,
                    "`duration` needs the event 'receiving_buff'"));
  RPG_TRY(refuse_if(world, def->cancel && (!is_open || rolls),
                    "`cancel` needs a hit, heal or buff that has yet to land"));
  RPG_TRY(
      refuse_if(world, def->order.count > 0 && !converts, "`order` needs `convert` or `extra`"));
  return refuse_if(world, def->type != NULL && !(converts || rolls || def->part != NULL),
                   "`type` needs `roll`, `convert`, `extra` or `part`");
}

static rpg_status compile_order(rpg_world *world, rpg_text_list order, rpg_event_changes *changes) {
  RPG_TRY(rpg_need_items(world, order.items, order.count, "damage types"));
  if (order.count > RPG_MAX_ORDERED_TYPES) {
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "too many types in `order`: at most %d",
                    RPG_MAX_ORDERED_TYPES);
  }
  for (; changes->order_count < order.count; changes->order_count++) {
    const rpg_definition *type = NULL;
    RPG_FIND_TEXT(type, world, RPG_DEFINITION_DAMAGE_TYPE, order.items[changes->order_count]);
    for (uint32_t i = 0; i < changes->order_count; i++)
      RPG_TRY(refuse_if(world, changes->order[i] == type->index, "`order` has a type twice"));
    changes->order[changes->order_count] = (uint8_t)type->index;
  }
  return RPG_OK;
}

static rpg_status compile_changes(rpg_world *world, rpg_setting setting,
                                  const rpg_event_changes_def *def, rpg_event_changes *changes) {
  RPG_TRY(compile_number(world, setting, true, def->roll_min, "roll", &changes->roll_min));
  RPG_TRY(compile_number(world, setting, true, def->roll_max, "roll", &changes->roll_max));
  RPG_TRY(compile_number(world, setting, true, def->convert, "convert", &changes->convert));
  RPG_TRY(compile_number(world, setting, true, def->extra, "extra", &changes->extra));
  RPG_TRY(compile_number(world, setting, true, def->part, "part", &changes->part));
  RPG_TRY(compile_number(world, setting, false, def->amount, "amount", &changes->amount));
  RPG_TRY(compile_number(world, setting, false, def->duration, "duration", &changes->duration));
  RPG_TRY(def->tags.count == 0 ? RPG_OK : rpg_tags_from_texts(world, def->tags, &changes->tags));
  RPG_TRY(compile_order(world, def->order, changes));
  changes->cancel = def->cancel;
  if (def->type != NULL) {
    RPG_FIND_TEXT(changes->type, world, RPG_DEFINITION_DAMAGE_TYPE, def->type);
    return RPG_OK;
  }
  RPG_TRY(refuse_if(world,
                    (changes->convert != NULL && !varies_by_type(changes->convert)) ||
                        (changes->extra != NULL && !varies_by_type(changes->extra)),
                    "`convert` and `extra` need a `type` to turn into, or a name with TYPE in it"));
  if (changes->roll_min != NULL && !varies_by_type(changes->roll_min) &&
      !varies_by_type(changes->roll_max))
    changes->type = rpg_damage_type_at(world, 0);
  return RPG_OK;
}

/* ---- Actions ---- */

static rpg_status compile_life_action(rpg_world *world, rpg_setting setting,
                                      const rpg_life_action_def *def, const char *option,
                                      rpg_life_action *action) {
  const bool of_hit = setting.event->shape == RPG_EVENT_HIT;
  RPG_TRY(compile_number(world, setting, of_hit, def->amount, option, &action->amount));
  action->by_part =
      rpg_formula_reads(action->amount, RPG_INPUT_AMOUNT) || varies_by_type(action->amount);
  action->raw = def->raw;
  RPG_FIND_TEXT(action->type, world, RPG_DEFINITION_DAMAGE_TYPE,
                def->type == NULL ? RPG_UNTYPED : def->type);
  return rpg_tags_from_texts(world, def->tags, &action->tags);
}

static rpg_status compile_buff_action(rpg_world *world, rpg_setting setting,
                                      const rpg_buff_action_def *def, rpg_buff_action *action) {
  rpg_symbol *name = NULL;
  RPG_TRY(rpg_optional_symbol_from_text(world, def->buff, "the buff", &name));
  action->buff = name;
  RPG_TRY(rpg_need_items(world, def->params, def->param_count, "params"));
  RPG_TRY(rpg_need_room(world, def->param_count, RPG_MAX_PARAMS + 1, "params"));
  RPG_TRY(compile_number(world, setting, false, def->duration, "duration", &action->duration));
  RPG_TRY(compile_number(world, setting, false, def->stacks, "stacks", &action->stacks));
  action->param_names = RPG_REGION_NEW(setting.region, rpg_name, def->param_count);
  action->params = RPG_REGION_NEW(setting.region, const rpg_formula *, def->param_count);
  for (uint32_t i = 0; i < def->param_count; i++) {
    RPG_TRY(rpg_symbol_from_text(world, def->params[i].name, "a param's name", &name));
    RPG_TRY(rpg_need_pointer(world, def->params[i].formula != NULL, "a param's formula"));
    RPG_TRY(compile_number(world, setting, false, def->params[i].formula, name->text,
                           &action->params[i]));
    action->param_names[action->param_count++] = name->name;
  }
  return RPG_OK;
}

static rpg_status compile_actions(rpg_world *world, rpg_setting setting, const rpg_trigger_def *def,
                                  rpg_trigger_spec *trigger) {
  RPG_TRY(rpg_need_choice(world, def->to, RPG_TO_TARGET, "`to`"));
  RPG_TRY(refuse_if(world, def->to == RPG_TO_SOURCE && !rpg_event_has_source(setting.event),
                    "this event has no source"));
  RPG_TRY(refuse_if(world, def->to == RPG_TO_TARGET && !rpg_event_has_target(setting.event),
                    "this event has no target"));
  trigger->to = def->to;
  RPG_TRY(compile_life_action(world, setting, &def->damage, "damage", &trigger->damage));
  RPG_TRY(compile_life_action(world, setting, &def->heal, "heal", &trigger->heal));
  RPG_TRY(compile_buff_action(world, setting, &def->apply, &trigger->apply));
  if (def->emit != NULL) {
    RPG_FIND_TEXT(trigger->emit, world, RPG_DEFINITION_EVENT, def->emit);
    RPG_TRY(refuse_if(world, trigger->emit->is_built_in, "a built-in event cannot be emitted"));
  }
  trigger->acts = def->damage.amount || def->heal.amount || def->apply.buff || def->emit;
  return RPG_OK;
}

/* ---- The whole ---- */

static rpg_status compile(rpg_world *world, rpg_effect_type *type, const rpg_trigger_def *def,
                          rpg_trigger_spec *trigger, rpg_link_spec *link) {
  const bool rolls = def->changes.roll_min != NULL || def->changes.roll_max != NULL;
  RPG_TRY(refuse_if(world, rolls && def->on != NULL,
                    "`roll` comes before any event, and takes no `on`"));
  RPG_TRY(rpg_need_pointer(world, rolls || def->on != NULL, "`on`"));
  rpg_setting setting = rpg_effect_setting(type);
  setting.event = rpg_built_in_event(world, RPG_ON_DEALING_DAMAGE);
  if (!rolls)
    RPG_FIND_TEXT(setting.event, world, RPG_DEFINITION_EVENT, def->on);
  link->key = rolls ? RPG_ROLL_LIST : rpg_key(RPG_LIST_HOOKS, setting.event->definition.index, 0);
  RPG_TRY(rpg_compile(world, &setting, def->when, RPG_TYPE_BOOLEAN, "when", &trigger->when));
  RPG_TRY(compile_number(world, setting, false, def->chance, "chance", &trigger->chance));
  RPG_TRY(compile_number(world, setting, false, def->cooldown, "cooldown", &trigger->cooldown));
  RPG_TRY(check_changes(world, &def->changes, setting.event, rolls));
  RPG_TRY(compile_changes(world, setting, &def->changes, &trigger->changes));
  if (rolls)
    trigger->changes.not_rolled = RPG_REGION_NEW(setting.region, rpg_unused_types, 1);
  if (trigger->changes.convert != NULL || trigger->changes.extra != NULL)
    trigger->changes.not_gained = RPG_REGION_NEW(setting.region, rpg_unused_types, 1);
  RPG_TRY(compile_actions(world, setting, def, trigger));
  const bool calls = def->run.handler != 0;
  RPG_TRY(calls ? rpg_need_callback(world, def->run, "`run`") : RPG_OK);
  RPG_TRY(
      refuse_if(world, rolls && (calls || trigger->acts), "a step that rolls can do nothing else"));
  return refuse_if(world, !(trigger->changes_event || trigger->acts || calls), "it does nothing");
}

rpg_status rpg_trigger_compile(rpg_world *world, rpg_effect_type *type, const rpg_trigger_def *def,
                               uint32_t number, rpg_link_spec *link) {
  rpg_region *region = &type->definition.region;
  rpg_symbol *name = NULL;
  RPG_TRY(rpg_optional_symbol_from_text(world, def->name, "a trigger's name", &name));
  rpg_trigger_spec *trigger = RPG_REGION_NEW(region, rpg_trigger_spec, 1);
  const rpg_event_changes_def *changes = &def->changes;
  trigger->changes_event = changes->roll_min || changes->roll_max || changes->tags.count > 0 ||
                           changes->convert || changes->extra || changes->part || changes->amount ||
                           changes->duration || changes->cancel;
  const rpg_status status = compile(world, type, def, trigger, link);
  const char *noun = trigger->changes_event ? "step" : "trigger";
  const char *numbered = rpg_region_format(region, "%s %u", noun, (unsigned)number);
  const char *which = name ? rpg_region_format(region, "%s '%s'", noun, name->text) : numbered;
  if (status != RPG_OK)
    return rpg_fail_within(world, status, "%s", which);
  trigger->name = name ? name->text : numbered;
  trigger->kind = link->key;
  trigger->cooldown_key = rpg_trigger_key(type, number);
  link->hook = RPG_REGION_NEW(region, rpg_hook, 1);
  link->hook->trigger = trigger;
  link->hook->callback = def->run;
  link->hook->site.label = rpg_region_format(region, "%s '%s' %s", type->definition.noun,
                                             type->definition.symbol->text, which);
  return RPG_OK;
}
