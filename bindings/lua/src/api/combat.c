/* Damage, healing and revival. */
#include "api/api.h"
#include "api/definitions.h"
#include "api/entities.h"
#include "api/event_tables.h"
#include "api/late_declarations.h"

static int define_damage_type(rpgl_frame *frame) {
  rpg_damage_type_def def = rpg_default_damage_type_def();
  rpgl_begin_definition(frame, &rpgl_damage_type_schema, &def, &def.name, &def.place);
  rpgl_copy_definition(frame);
  return rpgl_end_definition(frame, rpg_define_damage_type(frame->world, &def));
}

static int tag_damage_type(rpgl_frame *frame) {
  const rpg_name type = rpgl_name(frame, rpgl_argument(frame, 1, "damage type"));
  const rpg_name_list tags = rpgl_names(frame, rpgl_argument(frame, 2, "tags"));
  rpgl_check(frame, rpg_set_module(frame->world, rpgl_running_module(frame)));
  const rpg_status status = rpg_tag_damage_type(frame->world, type, tags);
  rpg_set_module(frame->world, NULL);
  rpgl_check(frame, status);
  for (size_t i = 0; i < tags.count; i++) {
    rpgl_note_declaration(frame, (rpgl_declaration){RPGL_DECLARES_DAMAGE_TAG,
                                                    rpg_borrow_text(frame->world, type),
                                                    rpg_borrow_text(frame->world, tags.items[i])});
  }
  return 0;
}

static int against(rpgl_frame *frame) {
  const rpg_name tag = rpgl_name(frame, rpgl_argument(frame, 1, "tag"));
  rpg_name hit_tag = {0, 0};
  rpgl_check(frame, rpg_tag_hits_against(frame->world, tag, &hit_tag));
  rpgl_note_declaration(
      frame, (rpgl_declaration){RPGL_DECLARES_AGAINST, rpg_borrow_text(frame->world, tag), ""});
  rpgl_push_name(frame, hit_tag);
  return 1;
}

static int return_amount(rpgl_frame *frame, rpg_status status, rpg_number amount) {
  if (status != RPG_OK)
    return rpgl_refuse(frame, status);
  rpgl_push_number(frame->lua, amount);
  return 1;
}

/* Reads arguments 2 and 3. */
static inline rpg_hit_def read_damage(rpgl_frame *frame) {
  static const rpgl_word words[] = {WORD_SOURCE, WORD_TYPE, WORD_TAGS, WORD_RAW, NO_WORD};
  static const rpgl_schema schema = {.kind = "damage option", .words = words};
  rpgl_options options;
  rpgl_read_options(frame, rpgl_argument(frame, 3, "options"), &schema, &options);
  rpg_hit_def def = rpg_default_hit_def();
  def.type = rpgl_optional_name(frame, rpgl_option(&options, WORD_TYPE));
  def.source = rpgl_source(frame, rpgl_option(&options, WORD_SOURCE));
  def.tags = rpgl_names(frame, rpgl_option(&options, WORD_TAGS));
  def.raw = rpgl_boolean_or(frame, rpgl_option(&options, WORD_RAW), def.raw);

  const rpgl_input amount = rpgl_argument(frame, 2, "amount");
  if (amount.type != LUA_TTABLE)
    def.amount = rpgl_number(frame, amount);
  else if (RPG_IS_NULL(def.type))
    def.parts = rpgl_named_numbers(frame, amount);
  else
    rpgl_fail(frame, "a hit that is given in parts takes no 'type'");
  return def;
}

static int deal(rpgl_frame *frame, rpg_entity_id target, const rpg_hit_def *def) {
  rpg_number removed = 0;
  const rpg_status status = rpg_damage(frame->world, target, def, &removed);
  return return_amount(frame, status, removed);
}

static int take_damage(rpgl_frame *frame) {
  const rpg_hit_def def = read_damage(frame);
  return deal(frame, rpgl_self(frame), &def);
}

/* ---- Hits that are rolled ---- */

static void read_range(rpgl_frame *frame, rpgl_input entry, void *result) {
  lua_State *lua = frame->lua;
  rpg_damage_range *range = result;
  range->type = rpgl_name(frame, rpgl_key_of(entry));
  const bool is_pair = entry.type == LUA_TTABLE && lua_rawlen(lua, entry.index) == 2;
  const int low = is_pair ? rpgl_element(frame, entry, 0).index : entry.index;
  const int high = is_pair ? rpgl_element(frame, entry, 1).index : entry.index;
  if (!rpgl_to_number(lua, low, &range->low) || !rpgl_to_number(lua, high, &range->high) ||
      range->low > range->high)
    rpgl_fail(frame, "'%s' must be a number or { low, high }, with the low end first", entry.name);
}

/* Reads the arguments attacker, target and options. */
static rpg_hit_def read_hit(rpgl_frame *frame, rpg_entity_id *target) {
  static const rpgl_word words[] = {WORD_DAMAGE, WORD_TAGS, NO_WORD};
  static const rpgl_schema schema = {.kind = "hit option", .words = words};
  static const rpg_damage_range no_ranges[1];
  rpg_hit_def def = rpg_default_hit_def();
  def.roll = true;
  def.source = rpgl_entity(frame, rpgl_argument(frame, 1, "attacker"));
  *target = rpgl_entity(frame, rpgl_argument(frame, 2, "target"));
  rpgl_options options;
  rpgl_read_options(frame, rpgl_argument(frame, 3, "options"), &schema, &options);
  const rpgl_input tags = rpgl_option(&options, WORD_TAGS);
  def.tags =
      rpgl_given(tags) ? rpgl_names(frame, tags) : (rpg_name_list){&frame->binding->attack_tag, 1};
  const rpgl_input damage = rpgl_option(&options, WORD_DAMAGE);
  if (rpgl_given(damage)) {
    def.ranges = rpgl_entries(frame, damage, sizeof *def.ranges, read_range, &def.range_count);
    def.ranges = def.range_count == 0 ? no_ranges : def.ranges;
  }
  return def;
}

static int hit(rpgl_frame *frame) {
  rpg_entity_id target;
  const rpg_hit_def def = read_hit(frame, &target);
  return deal(frame, target, &def);
}

/* ---- Explanations and means ---- */

static void set_parts(rpgl_frame *frame, const char *key, const rpg_number *parts, size_t count) {
  const rpg_name_list types = rpgl_damage_types(frame);
  lua_newtable(frame->lua);
  for (size_t i = 0; parts && i < count; i++)
    if (parts[i] != 0)
      rpgl_set_value(frame->lua, rpg_borrow_text(frame->world, types.items[i]), parts[i], false);
  lua_setfield(frame->lua, -2, key);
}

static int return_explanation(rpgl_frame *frame, rpg_entity_id target, const rpg_hit_def *def) {
  lua_State *lua = frame->lua;
  rpg_hit_explanation explanation;
  const rpg_status status = rpg_explain_damage(frame->world, target, def, &explanation);
  if (status != RPG_OK)
    return rpgl_refuse(frame, status);
  lua_createtable(lua, 0, 3);
  rpgl_set_value(lua, "removed", explanation.removed, false);
  rpgl_set_value(lua, "cancelled", explanation.outcome != RPG_OK, true);
  rpg_create_list(lua, rpgl_size_hint(explanation.step_count));
  for (size_t i = 0; i < explanation.step_count; i++) {
    const rpg_explained_step *step = &explanation.steps[i];
    lua_newtable(lua);
    rpgl_set_text(lua, "name", step->name);
    rpgl_set_text(lua, "from", step->from);
    rpgl_set_value(lua, "active", step->active, true);
    rpgl_set_text(lua, "note", step->note);
    rpgl_set_value(lua, "before", step->before, false);
    rpgl_set_value(lua, "after", step->after, false);
    set_parts(frame, "parts", step->parts, explanation.part_count);
    lua_rawseti(lua, -2, (lua_Integer)i + 1);
  }
  rpgl_set_field(frame, WORD_STEPS);
  rpgl_set_tostring(lua, explanation.text);
  return 1;
}

static int explain_damage(rpgl_frame *frame) {
  const rpg_hit_def def = read_damage(frame);
  return return_explanation(frame, rpgl_self(frame), &def);
}

static int explain_hit(rpgl_frame *frame) {
  rpg_entity_id target;
  const rpg_hit_def def = read_hit(frame, &target);
  return return_explanation(frame, target, &def);
}

static int expected_hit(rpgl_frame *frame) {
  lua_State *lua = frame->lua;
  rpg_entity_id target;
  const rpg_hit_def def = read_hit(frame, &target);
  rpg_hit_expectation mean;
  const rpg_status status = rpg_expected_damage(frame->world, target, &def, &mean);
  if (status != RPG_OK)
    return rpgl_refuse(frame, status);
  lua_createtable(lua, 0, 5);
  rpgl_set_value(lua, "amount", mean.amount, false);
  set_parts(frame, "parts", mean.parts, mean.part_count);
  rpgl_set_value(lua, "hit_chance", mean.hit_chance, false);
  rpgl_set_value(lua, "exact", mean.exact, true);
  rpg_create_list(lua, rpgl_size_hint(mean.uncounted.count));
  for (size_t i = 0; i < mean.uncounted.count; i++) {
    lua_pushstring(lua, mean.uncounted.items[i]);
    lua_rawseti(lua, -2, (lua_Integer)i + 1);
  }
  lua_setfield(lua, -2, "uncounted");
  rpgl_set_tostring(lua, mean.text);
  return 1;
}

/* ---- Healing ---- */

static int heal(rpgl_frame *frame) {
  static const rpgl_word words[] = {WORD_SOURCE, WORD_TAGS, NO_WORD};
  static const rpgl_schema schema = {.kind = "heal option", .words = words};
  rpgl_options options;
  rpgl_read_options(frame, rpgl_argument(frame, 3, "options"), &schema, &options);
  rpg_heal_def def = rpg_default_heal_def();
  def.amount = rpgl_number(frame, rpgl_argument(frame, 2, "amount"));
  def.source = rpgl_source(frame, rpgl_option(&options, WORD_SOURCE));
  def.tags = rpgl_names(frame, rpgl_option(&options, WORD_TAGS));
  rpg_number restored = 0;
  const rpg_status status = rpg_heal(frame->world, rpgl_self(frame), &def, &restored);
  return return_amount(frame, status, restored);
}

static int revive(rpgl_frame *frame) {
  const rpg_number life = rpgl_number_or(frame, rpgl_argument(frame, 2, "life"), RPG_NONE);
  return rpgl_return_status(frame, rpg_revive(frame->world, rpgl_self(frame), life));
}

void rpgl_open_combat(rpgl_frame *frame) {
  static const rpgl_function functions[] = {{"damage_type", define_damage_type, 2},
                                            {"tag_damage_type", tag_damage_type, 2},
                                            {"against", against, 1},
                                            {"hit", hit, 3},
                                            {"explain_hit", explain_hit, 3},
                                            {"expected_hit", expected_hit, 3},
                                            {0}};
  static const rpgl_function methods[] = {{"take_damage", take_damage, 3},
                                          {"explain_damage", explain_damage, 3},
                                          {"heal", heal, 3},
                                          {"revive", revive, 2},
                                          {0}};
  rpgl_add_functions(frame, functions);
  rpgl_add_methods(frame, RPGL_ENTITY, methods);
  rpgl_push_word(frame, WORD_ATTACK);
  frame->binding->attack_tag = rpgl_intern(frame, -1)->name;
  rpg_keep_name(frame->world, frame->binding->attack_tag);
}
