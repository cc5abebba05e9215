#include "reference.h"

#include "base/number.h"

#include <stdlib.h>
#include <string.h>

/* ---- Names ---- */

enum { OWN, FLAT, INC, WORLD, TARGET, HAS, STACKS_OF, STACKS, PARAM, POOL };

static bool resolve(rpg_scope *scope, rpg_reference reference, rpg_input *input, rpg_type *type) {
  static const char *const PREFIXES[] = {"v",   "flat",      "inc",    "world.v", "target.v",
                                         "has", "stacks_of", "stacks", "p",       "pool"};
  const model *self = (const model *)scope;
  const char *name = reference.argument != NULL ? reference.argument : reference.path;
  const size_t length = strcspn(reference.path, "0123456789");
  for (uint32_t source = OWN; source <= POOL; source++) {
    if (strlen(PREFIXES[source]) == length && !strncmp(PREFIXES[source], reference.path, length)) {
      *input = (rpg_input){source, (uint32_t)strtoul(name + strcspn(name, "0123456789"), NULL, 10)};
      const bool is_flag = source <= TARGET && self->values[input->index].kind == RPG_VALUE_FLAG;
      *type = is_flag || source == HAS ? RPG_TYPE_BOOLEAN : RPG_TYPE_NUMBER;
      return true;
    }
  }
  return false;
}

const rpg_formula *model_compile(model *self, const char *text) {
  self->scope.resolve = resolve;
  return text == NULL ? NULL : rpg_formula_compile(&self->region, text, RPG_TYPE_ANY, &self->scope);
}

/* ---- Cycles ---- */

static uint64_t bit(int value) { return (uint64_t)1 << value; }

static uint64_t named_by(const model *self, const model_entity *entity,
                         const rpg_formula *formula) {
  uint64_t named = 0;
  for (uint32_t i = 0; formula != NULL && i < formula->input_count; i++) {
    const rpg_input input = formula->inputs[i];
    if (input.source < WORLD || (input.source == WORLD && entity == self->entities))
      named |= bit((int)input.index);
  }
  return named;
}

static bool modifies(const model *self, const model_modifier *modifier, int stat) {
  return modifier->tag != 0 ? (self->values[stat].tags & modifier->tag) != 0
                            : modifier->stat == stat;
}

static void find_what_leads_where(const model *self, model_entity *entity, model_cycle kind) {
  uint64_t *reaches = entity->reaches[kind];
  for (int stat = 0; stat < self->value_count; stat++) {
    const model_value *value = &self->values[stat];
    uint64_t named = named_by(self, entity, entity->stored[stat] == RPG_NONE ? value->base : NULL) |
                     named_by(self, entity, value->min) | named_by(self, entity, value->max);
    for (int held = 0; held < entity->holder_count; held++) {
      const model_modifiers *list = &entity->holders[held].modifiers;
      for (const model_modifier *each = list->items; each < list->items + list->count; each++) {
        if (modifies(self, each, stat)) {
          named |= named_by(self, entity, each->formula) |
                   named_by(self, entity, kind == MODEL_CONDITIONS ? each->when : NULL);
        }
      }
    }
    reaches[stat] = named;
  }
  for (int through = 0; through < self->value_count; through++)
    for (int from = 0; from < self->value_count; from++)
      reaches[from] |= reaches[from] & bit(through) ? reaches[through] : 0;
}

/* The stats that `stat` leads to and that lead back to it. */
static uint64_t cycle_of(const model *self, const model_entity *entity, int stat,
                         model_cycle kind) {
  uint64_t cycle = 0;
  for (int other = 0; other < self->value_count; other++)
    cycle |= entity->reaches[kind][other] & bit(stat) ? bit(other) : 0;
  return cycle & entity->reaches[kind][stat];
}

/* ---- Formulas ---- */

typedef struct reading {
  rpg_reader reader;
  model *self;
  model_entity *entity;
  const model_holder *holder;
  /* These stats are read as they would be without those of their cycle's modifiers. */
  uint64_t unconverted, unconditional;
} reading;

/* Bits: what a stat is computed without. */
enum { IN_FULL = 0, NO_CONVERSIONS = 1, NO_CONDITIONALS = 2 };

static model_result compute(model *self, model_entity *entity, int stat, unsigned without,
                            rpg_number base);

static model_result result_of(model *self, model_entity *entity, int value, unsigned without) {
  if ((entity->known[without] & bit(value)) == 0) {
    entity->results[without][value] = compute(self, entity, value, without, RPG_NONE);
    entity->known[without] |= bit(value);
    self->cyclic_reads += without != IN_FULL;
  }
  return entity->results[without][value];
}

static rpg_number read_input(rpg_reader *reader, rpg_input input, rpg_number level) {
  (void)level;
  const reading *from = (const reading *)reader;
  const int index = (int)input.index;
  if (input.source <= WORLD) {
    model_entity *entity = input.source == WORLD ? from->self->entities : from->entity;
    const uint64_t own = entity == from->entity ? bit(index) : 0;
    const unsigned without = (from->unconverted & own ? NO_CONVERSIONS : 0U) |
                             (from->unconditional & own ? NO_CONDITIONALS : 0U);
    const model_result result = result_of(from->self, entity, index, without);
    return input.source == FLAT ? result.flat : input.source == INC ? result.inc : result.value;
  }
  if (input.source == TARGET)
    return from->self->of_target[index];
  if (input.source >= STACKS) {
    return input.source == POOL    ? from->entity->pool
           : input.source == PARAM ? from->holder->param
                                   : RPG_INT(from->holder->stacks);
  }
  int stacks = 0;
  for (int held = 0; held < from->entity->holder_count; held++)
    stacks += from->entity->holders[held].buff == index ? from->entity->holders[held].stacks : 0;
  return RPG_INT(input.source == HAS ? stacks > 0 : stacks);
}

static rpg_number run(reading from, const rpg_formula *formula, rpg_number otherwise) {
  from.reader.read = read_input;
  return formula == NULL ? otherwise : rpg_formula_run(formula, &from.reader);
}

static bool holds(model *self, model_entity *entity, const rpg_formula *condition) {
  return run((reading){.self = self, .entity = entity}, condition, RPG_ONE) != 0;
}

/* ---- One stat ---- */

typedef struct term {
  const model_modifier *modifier;
  int slot;
  rpg_number value;
} term;

typedef struct terms {
  term items[MODEL_HOLDERS * MODEL_MODIFIERS]; /* oldest first */
  int count;
} terms;

/* The values of one operation on one part. A slot takes only what stays within that item; 0 the
 * rest. */
static terms those(const terms *all, rpg_operation operation, rpg_part part, int slot) {
  terms chosen;
  chosen.count = 0;
  for (const term *each = all->items; each < all->items + all->count; each++) {
    const bool is_local = each->modifier->item_scope || operation == RPG_OP_ADD;
    if (each->modifier->operation == operation && each->modifier->part == part &&
        (is_local ? each->slot : 0) == slot)
      chosen.items[chosen.count++] = *each;
  }
  return chosen;
}

static rpg_number sum(rpg_wide total, terms list) {
  for (int i = 0; i < list.count; i++)
    rpg_sum_add(&total, list.items[i].value);
  return rpg_sum_total(total);
}

static rpg_wide just(rpg_number value) {
  rpg_wide total = {0};
  rpg_sum_add(&total, value);
  return total;
}

static rpg_number times_one_plus(rpg_number value, rpg_number fraction) {
  return rpg_multiply(value, rpg_max(0, rpg_add(RPG_ONE, fraction)));
}

static int compare_terms(const void *left, const void *right) {
  const rpg_number a = ((const term *)left)->value;
  const rpg_number b = ((const term *)right)->value;
  return (a > b) - (a < b);
}

static rpg_number more(rpg_number value, terms list) {
  qsort(list.items, (size_t)list.count, sizeof *list.items, compare_terms);
  for (int i = 0; i < list.count; i++)
    value = times_one_plus(value, list.items[i].value);
  return value;
}

static rpg_number winner(rpg_number base, terms list, bool is_flag) {
  rpg_number value = base;
  rpg_number best = RPG_NONE;
  for (const term *each = list.items; each < list.items + list.count; each++) {
    const rpg_number priority = each->modifier->priority;
    if (priority > best || (priority == best && (!is_flag || each->value != base))) {
      best = priority;
      value = each->value;
    }
  }
  return value;
}

static model_result fold(const terms *all, rpg_number base, bool is_flag) {
  if (all->count == 0)
    return (model_result){base, base, 0};
  const rpg_part whole = RPG_PART_WHOLE;
  rpg_wide flat = just(winner(base, those(all, RPG_OP_BASE, whole, 0), false));
  for (int slot = 1; slot <= 2; slot++) {
    const rpg_number increased = times_one_plus(sum(just(0), those(all, RPG_OP_ADD, whole, slot)),
                                                sum(just(0), those(all, RPG_OP_INC, whole, slot)));
    rpg_sum_add(&flat, more(increased, those(all, RPG_OP_MORE, whole, slot)));
  }
  rpg_number parts[] = {[RPG_PART_FLAT] = sum(flat, those(all, RPG_OP_ADD, whole, 0)),
                        [RPG_PART_INC] = sum(just(0), those(all, RPG_OP_INC, whole, 0))};
  for (rpg_part part = RPG_PART_FLAT; part <= RPG_PART_INC; part++) {
    parts[part] = winner(more(parts[part], those(all, RPG_OP_MORE, part, 0)),
                         those(all, RPG_OP_SET, part, 0), false);
  }
  rpg_number value = times_one_plus(parts[RPG_PART_FLAT], parts[RPG_PART_INC]);
  value = more(value, those(all, RPG_OP_MORE, whole, 0));
  value = sum(just(value), those(all, RPG_OP_FINAL, whole, 0));
  for (rpg_operation bound = RPG_OP_AT_LEAST; bound <= RPG_OP_AT_MOST; bound++) {
    const terms bounds = those(all, bound, whole, 0);
    for (int i = 0; i < bounds.count; i++)
      value = (bound == RPG_OP_AT_LEAST ? rpg_max : rpg_min)(value, bounds.items[i].value);
  }
  value = winner(value, those(all, RPG_OP_SET, whole, 0), is_flag);
  return (model_result){value, parts[RPG_PART_FLAT], parts[RPG_PART_INC]};
}

/* Only an item that scales its own `add`s sums them apart, which shows at the ends of the range. */
static int scaled_slot(const model_entity *entity, const model_holder *holder) {
  for (int held = 0; holder->slot != 0 && held < entity->holder_count; held++) {
    const model_holder *part = &entity->holders[held];
    for (int i = 0; part->slot == holder->slot && i < part->modifiers.count; i++)
      if (part->modifiers.items[i].item_scope)
        return holder->slot;
  }
  return 0;
}

static bool reads_target(const rpg_formula *formula) {
  return formula != NULL && strstr(formula->text, "target.") != NULL;
}

static bool counts_in_read(const model *self, const model_modifier *modifier) {
  const model_tags tags = self->tags;
  if (!self->has_target && (reads_target(modifier->formula) || reads_target(modifier->when)))
    return false;
  return (modifier->only & ~tags) == 0 && (modifier->none_of & tags) == 0 &&
         (modifier->any_of == 0 || (modifier->any_of & tags) != 0);
}

static model_result compute(model *self, model_entity *entity, int stat, unsigned without,
                            rpg_number base) {
  const model_value *value = &self->values[stat];
  if (value->kind == RPG_VALUE_VARIABLE)
    return (model_result){.value = entity->stored[stat]};
  const uint64_t conversions = cycle_of(self, entity, stat, MODEL_CONVERSIONS);
  const uint64_t conditions = cycle_of(self, entity, stat, MODEL_CONDITIONS);
  const reading own = {.self = self,
                       .entity = entity,
                       .unconverted = without & NO_CONVERSIONS ? conversions : 0,
                       .unconditional = without & NO_CONDITIONALS ? conditions : 0};
  terms all = {.count = 0};
  for (int held = 0; held < entity->holder_count; held++) {
    const model_holder *holder = &entity->holders[held];
    for (int i = 0; i < holder->modifiers.count; i++) {
      const model_modifier *modifier = &holder->modifiers.items[i];
      if (!modifies(self, modifier, stat) || !counts_in_read(self, modifier))
        continue;
      const uint64_t converted = named_by(self, entity, modifier->formula) & conversions;
      const uint64_t tested = named_by(self, entity, modifier->when) & conditions;
      reading from = own;
      from.holder = holder;
      from.unconverted = converted != 0 ? conversions : 0;
      reading testing = from;
      testing.unconditional = conditions;
      if ((converted & own.unconverted) == 0 && (tested & own.unconditional) == 0 &&
          run(testing, modifier->when, RPG_ONE) != 0) {
        all.items[all.count++] =
            (term){modifier, scaled_slot(entity, holder), run(from, modifier->formula, 0)};
      }
    }
  }
  base = base != RPG_NONE ? base : entity->stored[stat];
  base = base != RPG_NONE ? base : run(own, value->base, 0);
  model_result result = fold(&all, base, value->kind == RPG_VALUE_FLAG);
  result.value = rpg_max(result.value, run(own, value->min, RPG_NUMBER_MIN));
  result.value = rpg_min(result.value, run(own, value->max, RPG_NUMBER_MAX));
  const rpg_number rounded[] = {result.value, rpg_floor(result.value), rpg_ceil(result.value),
                                rpg_round(result.value)};
  result.value = rounded[value->round];
  return result;
}

/* The tags and the target of a read reach every stat that it is made of. The target's own values
 * are read plainly. */
static void read_with(model *self, model_tags tags, model_entity *target) {
  for (int value = 0; target != NULL && value < self->value_count; value++)
    self->of_target[value] = result_of(self, target, value, IN_FULL).value;
  if (tags != self->tags || target != NULL || self->has_target)
    for (int i = 0; i < MODEL_ENTITIES; i++)
      memset(self->entities[i].known, 0, sizeof self->entities[i].known);
  self->tags = tags;
  self->has_target = target != NULL;
}

rpg_number model_get(model *self, model_entity *entity, int value, model_tags tags, rpg_number base,
                     model_entity *target) {
  read_with(self, tags, target);
  const rpg_number number = compute(self, entity, value, IN_FULL, base).value;
  read_with(self, 0, NULL);
  return number;
}

/* ---- Changes ---- */

void model_settle(model *self) {
  for (model_entity *entity = self->entities; entity < self->entities + MODEL_ENTITIES; entity++) {
    memset(entity->known, 0, sizeof entity->known);
    find_what_leads_where(self, entity, MODEL_CONVERSIONS);
    find_what_leads_where(self, entity, MODEL_CONDITIONS);
    const rpg_number maximum = run((reading){.self = self, .entity = entity}, self->pool_max, 0);
    entity->pool = rpg_clamp(entity->pool, 0, rpg_max(0, maximum));
  }
}

void model_remove_holder(model_entity *entity, int index) {
  entity->holder_count--;
  memmove(&entity->holders[index], &entity->holders[index + 1],
          (size_t)(entity->holder_count - index) * sizeof(model_holder));
}

/* ---- The tick ---- */

static bool rule_holds(model *self, model_call call) {
  model_entity *entity = &self->entities[call.entity];
  const model_rule *rule = &self->rules[call.rule];
  return holds(self, entity, rule->when[0]) && holds(self, entity, rule->when[1]);
}

static model_rule_instance *rule_instance_of(model *self, model_call call) {
  return &self->entities[call.entity].rule_instances[call.rule];
}

static void end_run(model *self, model_call call) {
  rule_instance_of(self, call)->began = 0;
  rule_instance_of(self, call)->was_true &= !self->rules[call.rule].loop;
}

static void expire_buffs(model *self) {
  for (;;) {
    model_entity *owner = NULL;
    int oldest = 0;
    for (model_entity *each = self->entities; each < self->entities + MODEL_ENTITIES; each++) {
      for (int held = 0; held < each->holder_count; held++) {
        if (each->holders[held].expiry == self->now &&
            (owner == NULL || each->holders[held].serial < owner->holders[oldest].serial)) {
          owner = each;
          oldest = held;
        }
      }
    }
    if (owner == NULL)
      return;
    model_remove_holder(owner, oldest);
    model_settle(self);
  }
}

/* In the order in which they began. */
static model_calls list_waits(model *self) {
  model_calls waits = {.count = 0};
  for (int i = 0; i < self->rule_count * MODEL_ENTITIES; i++) {
    const model_call call = {i / MODEL_ENTITIES, i % MODEL_ENTITIES, RPG_CALL_RESUME, true};
    const uint64_t began = rule_instance_of(self, call)->began;
    if (began == 0)
      continue;
    int at = waits.count++;
    for (; at > 0 && rule_instance_of(self, waits.items[at - 1])->began > began; at--)
      waits.items[at] = waits.items[at - 1];
    waits.items[at] = call;
  }
  return waits;
}

static void poll_waits(model *self, model_calls *made, model_calls *queue) {
  const model_calls waits = list_waits(self);
  for (int i = 0; i < waits.count; i++) {
    model_call call = waits.items[i];
    const model_rule *rule = &self->rules[call.rule];
    const bool is_until = rule->wait == MODEL_WAIT_UNTIL;
    call.result = !is_until || holds(self, &self->entities[call.entity], rule->until);
    if (rule->wait == MODEL_WAIT_OR_ABORT && !rule_holds(self, call)) {
      made->items[made->count++] = (model_call){call.rule, call.entity, RPG_CALL_ABORT, false};
      end_run(self, call);
    } else if (rule_instance_of(self, call)->due == self->now || (is_until && call.result)) {
      queue->items[queue->count++] = call;
    }
  }
}

static void poll_rules(model *self, model_calls *queue) {
  for (int i = 0; i < self->rule_count * MODEL_ENTITIES; i++) {
    const model_call call = {i / MODEL_ENTITIES, i % MODEL_ENTITIES, RPG_CALL_START, false};
    const bool is_true =
        self->rules[call.rule].on_world == (call.entity == 0) && rule_holds(self, call);
    if (is_true && !rule_instance_of(self, call)->was_true)
      queue->items[queue->count++] = call;
    rule_instance_of(self, call)->was_true = is_true;
  }
}

static void start_run(model *self, model_call call) {
  const model_rule *rule = &self->rules[call.rule];
  model_entity *entity = &self->entities[call.entity];
  entity->stored[rule->variable] = RPG_INT(self->now % 5);
  model_settle(self);
  if (rule->wait == MODEL_NO_WAIT ||
      (rule->wait == MODEL_WAIT_UNTIL && holds(self, entity, rule->until))) {
    end_run(self, call);
  } else {
    rule_instance_of(self, call)->began = ++self->serial;
    rule_instance_of(self, call)->due = self->now + rule->ticks;
  }
}

model_calls model_tick(model *self) {
  model_calls made = {.count = 0};
  model_calls queue = {.count = 0};
  self->now++;
  expire_buffs(self);
  poll_waits(self, &made, &queue);
  poll_rules(self, &queue);
  for (int i = 0; i < queue.count; i++) {
    const model_call call = queue.items[i];
    if (call.kind == RPG_CALL_RESUME) {
      made.items[made.count++] = call;
      end_run(self, call);
    } else if (!rule_holds(self, call)) {
      rule_instance_of(self, call)->was_true = false;
    } else if (rule_instance_of(self, call)->began == 0) {
      made.items[made.count++] = call;
      start_run(self, call);
    }
  }
  return made;
}
