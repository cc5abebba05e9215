/* Spawning, tagging and despawning entities. */
#include "api/api.h"

#include <string.h>

#include "api/definitions.h"
#include "api/entities.h"

const rpgl_word rpgl_spawn_options[] = {WORD_ARCHETYPE, WORD_TAGS,  WORD_TRAITS,
                                        WORD_BUFFS,     WORD_ITEMS, NO_WORD};

static bool is_value(rpgl_frame *frame, int key) { return rpgl_find_value(frame, key) != NULL; }

static void offer_values(rpgl_frame *frame, rpg_speller *speller) {
  rpgl_offer_definitions(frame, speller, RPG_DEFINITION_VALUE);
}

static const rpgl_schema spawn_schema = {.kind = "stat or spawn option",
                                         .words = rpgl_spawn_options,
                                         .allows = is_value,
                                         .offer = offer_values};

/* No value is a string, so a game's own stat `label` or `text` keeps its place in an archetype. */
static bool is_wording(rpgl_frame *frame, int key) {
  const char *name = lua_tostring(frame->lua, key);
  return lua_type(frame->lua, key + 1) == LUA_TSTRING &&
         (strcmp(name, "label") == 0 || strcmp(name, "text") == 0);
}

static void offer_wording(rpgl_frame *frame, rpg_speller *speller) {
  (void)frame;
  rpg_speller_offer(speller, "label");
  rpg_speller_offer(speller, "text");
}

static const rpgl_schema archetype_schema = {.kind = "stat or spawn option",
                                             .words = rpgl_spawn_options,
                                             .allows = is_wording,
                                             .offer = offer_wording,
                                             .parent = &spawn_schema};

static void read_values(rpgl_frame *frame, rpgl_input table, bool has_wording, rpg_spawn_def *def) {
  const rpgl_keys keys = rpgl_sorted_keys(frame, table);
  rpg_named_number *values = RPGL_SCRATCH(frame, rpg_named_number, keys.count);
  size_t count = 0;
  for (size_t i = 0; i < keys.count; i++) {
    const rpgl_input entry = rpgl_entry(frame, table, keys.items[i]);
    if (has_wording && is_wording(frame, rpgl_key_of(entry).index)) {
      *(strcmp(keys.items[i].text, "label") == 0 ? &def->label : &def->text) =
          rpgl_text(frame, entry);
    } else if (!rpgl_has_word(rpgl_spawn_options, rpgl_word_at(frame, rpgl_key_of(entry).index))) {
      const rpgl_symbol symbol = rpgl_value_name(frame, rpgl_key_of(entry));
      values[count++] = (rpg_named_number){symbol.name, rpgl_value(frame, entry, &symbol)};
    }
    lua_pop(frame->lua, 2);
  }
  def->values = (rpg_number_list){values, count};
}

/* Reads arguments 1 and 2. */
static rpg_spawn_def read_spawn_def(rpgl_frame *frame, const rpgl_schema *schema) {
  rpg_spawn_def def = rpg_default_spawn_def();
  def.name = rpgl_text(frame, rpgl_argument(frame, 1, "name"));
  rpgl_options options;
  rpgl_read_options(frame, rpgl_argument(frame, 2, "options"), schema, &options);
  def.archetype = rpgl_optional_name(frame, rpgl_option(&options, WORD_ARCHETYPE));
  def.tags = rpgl_names(frame, rpgl_option(&options, WORD_TAGS));
  def.traits = rpgl_names(frame, rpgl_option(&options, WORD_TRAITS));
  def.buffs = rpgl_names(frame, rpgl_option(&options, WORD_BUFFS));
  def.items = rpgl_list(frame, rpgl_option(&options, WORD_ITEMS), sizeof(rpg_item), rpgl_read_item,
                        &def.item_count);
  read_values(frame, options.table, schema == &archetype_schema, &def);
  return def;
}

static int define_archetype(rpgl_frame *frame) {
  const rpg_spawn_def def = read_spawn_def(frame, &archetype_schema);
  const char *place = rpgl_definition_place(frame);
  rpgl_copy_definition(frame);
  return rpgl_end_definition(frame, rpg_define_archetype(frame->world, &def, place));
}

static int spawn(rpgl_frame *frame) {
  const rpg_spawn_def def = read_spawn_def(frame, &spawn_schema);
  rpg_entity_id entity;
  const rpg_status status = rpg_spawn(frame->world, &def, &entity);
  if (status != RPG_OK)
    return rpgl_refuse(frame, status);
  rpgl_push_entity(frame, entity);
  return 1;
}

bool rpgl_is_host_owned(const rpgl_frame *frame, rpg_entity_id entity) {
  rpg_entity_info info;
  return rpg_inspect_entity(frame->world, entity, &info) == RPG_OK && info.valid && info.host_owned;
}

static int despawn(rpgl_frame *frame) {
  if (rpgl_is_host_owned(frame, rpgl_self(frame)))
    return rpgl_refuse(frame, RPG_REFUSED_PROTECTED);
  return rpgl_return_status(frame, rpg_despawn(frame->world, rpgl_self(frame)));
}

/* ---- Tags ---- */

static rpg_name read_tag(rpgl_frame *frame) {
  return rpgl_name(frame, rpgl_argument(frame, 2, "tag"));
}

static int has_tag(rpgl_frame *frame) {
  bool is = false;
  rpgl_check_read(frame, 1, rpg_is(frame->world, rpgl_self(frame), read_tag(frame), &is));
  lua_pushboolean(frame->lua, is);
  return 1;
}

static int add_tag(rpgl_frame *frame) {
  return rpgl_return_status(frame, rpg_add_tag(frame->world, rpgl_self(frame), read_tag(frame)));
}

static int remove_tag(rpgl_frame *frame) {
  return rpgl_return_status(frame, rpg_remove_tag(frame->world, rpgl_self(frame), read_tag(frame)));
}

void rpgl_open_spawning(rpgl_frame *frame) {
  static const rpgl_function functions[] = {
      {"archetype", define_archetype, 2}, {"spawn", spawn, 2}, {0}};
  static const rpgl_function methods[] = {{"despawn", despawn, 1},
                                          {"is", has_tag, 2},
                                          {"add_tag", add_tag, 2},
                                          {"remove_tag", remove_tag, 2},
                                          {0}};
  rpgl_add_functions(frame, functions);
  rpgl_add_methods(frame, RPGL_ENTITY, methods);
}
