/* Opening the `rpg` module, connecting it to the engine, and rpg.reset. */
#include <string.h>

#include "api/api.h"
#include "api/definitions.h"
#include "api/entities.h"
#include "api/transients.h"
#include "base/outputs.h"
#include "base/protected_calls.h"
#include "calls/handlers.h"
#include "calls/runs.h"
#include "content/loading.h"
#include "persist/persist.h"
#include "reload/migration.h"

enum { OPENING_SLOTS = 2 * LUA_MINSTACK, MODULE_FIELDS = 128 };

static bool owns_callback(void *context, rpg_callback callback) {
  const rpgl_binding *binding = context;
  return callback.handler == binding->callback.handler &&
         !(binding->guest && binding->guest->is_hosts_watcher(binding, callback.ref));
}

/* A run that cannot be held has the save refused. */
static bool can_resume(void *binding, rpg_callback run, uint64_t state) {
  (void)state;
  return owns_callback(binding, run);
}

static void end_loading(void *binding) { rpgl_end_loading(binding, NULL); }

static void connect_to_engine(rpgl_frame *frame) {
  rpg_script script = rpgl_open_handlers(frame);
  script.save = rpgl_save_script;
  script.prepare_load = rpgl_prepare_load;
  script.load = rpgl_load_script;
  script.end_load = rpgl_end_load;
  script.owns_callback = owns_callback;
  script.can_resume = can_resume;
  script.commit_reload = rpgl_commit_reload;
  script.carry_run = rpgl_carry_run;
  if (frame->is_sandbox) {
    script.run_places = rpgl_run_places;
    script.attachment_footprint = rpgl_attachment_footprint;
  } else { /* A sandbox's owner says when the main script has loaded. */
    script.end_loading = end_loading;
  }
  rpg_set_script(frame->world, &script);
}

/* For a new or emptied world: forgets all that the binding knew of the one before. */
static void start_world(rpgl_frame *frame) {
  rpgl_binding *binding = frame->binding;
  binding->resets++;
  rpgl_empty_memos(frame);
  rpgl_drop_all_anchors(binding);
  rpgl_forget_values(binding);
  rpgl_forget_runs(frame);
  binding->effect_ages.size = 0;
  rpgl_forget_entity_handles(frame);
  rpgl_forget_definitions(frame);
  rpgl_start_content(frame);
  rpgl_push_ref(frame->lua, binding->module_ref);
  lua_pushliteral(frame->lua, "world");
  rpgl_push_entity(frame, rpg_world_entity(frame->world));
  lua_rawset(frame->lua, -3);
  lua_pop(frame->lua, 1);
}

static int reset(rpgl_frame *frame) {
  const rpgl_schema schema = {.kind = "reset option",
                              .words = RPGL_WORD_LIST(WORD_TICK_RATE, WORD_SEED)};
  rpgl_options options;
  rpgl_read_options(frame, rpgl_argument(frame, 1, "options"), &schema, &options);
  rpg_world_def settings = frame->binding->first_settings;
  settings.tick_rate =
      rpgl_number_or(frame, rpgl_option(&options, WORD_TICK_RATE), settings.tick_rate);
  const rpgl_input seed = rpgl_option(&options, WORD_SEED);
  if (rpgl_given(seed))
    settings.seed = (uint64_t)rpgl_integer(frame, seed, LUA_MININTEGER, LUA_MAXINTEGER);
  rpgl_check_not_in_callback(frame);
  rpgl_check(frame, rpg_script_reset(frame->world, settings.tick_rate, settings.seed));
  start_world(frame);
  const rpg_lua_host *host = &frame->binding->host;
  if (host->reset)
    host->reset(host->context, frame->lua);
  return 0;
}

static void open_reset(rpgl_frame *frame) {
  static const rpgl_function functions[] = {{"reset", reset, 1}, {0}};
  rpgl_add_functions(frame, functions);
}

static int fail_unknown_function(rpgl_frame *frame) {
  rpg_speller speller = rpg_speller_start(rpgl_text(frame, rpgl_argument(frame, 2, "field")));
  const rpgl_keys keys = rpgl_sorted_keys(frame, rpgl_argument(frame, 1, "rpg"));
  for (size_t i = 0; i < keys.count; i++)
    rpg_speller_offer(&speller, keys.items[i].text);
  rpgl_fail_unknown(frame, "rpg function", &speller);
}

/* Its argument is the binding. */
static int open_module(lua_State *lua) {
  static const rpgl_function metamethods[] = {{"__index", fail_unknown_function, 2}, {0}};
  static void (*const openers[])(rpgl_frame * frame) = {rpgl_open_symbols,
                                                        rpgl_open_protected_calls,
                                                        rpgl_open_entities,
                                                        rpgl_open_effects,
                                                        rpgl_open_removables,
                                                        rpgl_open_values,
                                                        rpgl_open_modifiers,
                                                        rpgl_open_spawning,
                                                        rpgl_open_combat,
                                                        rpgl_open_buffs,
                                                        rpgl_open_items,
                                                        rpgl_open_rules,
                                                        rpgl_open_events,
                                                        rpgl_open_displays,
                                                        rpgl_open_what_if,
                                                        rpgl_open_world,
                                                        open_reset,
                                                        rpgl_open_event_tables,
                                                        connect_to_engine,
                                                        rpgl_open_definitions,
                                                        rpgl_open_reload,
                                                        rpgl_open_transients,
                                                        rpgl_open_shown_numbers,
                                                        rpgl_open_saves,
                                                        rpgl_open_abilities,
                                                        rpgl_open_text,
                                                        rpgl_open_content,
                                                        rpgl_open_queries,
                                                        start_world};
  rpgl_frame frame;
  rpgl_begin(&frame, lua, lua_touserdata(lua, 1), 1);
  luaL_checkstack(lua, OPENING_SLOTS, NULL);

  lua_createtable(lua, 0, MODULE_FIELDS);
  rpgl_push_metatable(&frame, metamethods, RPGL_NO_CLASS);
  lua_setmetatable(lua, -2);
  rpgl_store(lua, &frame.binding->module_ref);
  for (size_t i = 0; i < RPGL_COUNT(openers); i++) {
    openers[i](&frame);
    lua_settop(lua, frame.scratch_slot);
  }
  rpgl_push_ref(lua, frame.binding->module_ref);
  return 1;
}

void rpg_lua_open(lua_State *lua, rpg_world *world, const rpg_lua_host *host) {
  if (!world) {
    luaL_error(lua, "rpg_lua_open needs a world");
    return;
  }
  luaL_checkstack(lua, RPGL_WORKING_SLOTS, NULL);
  lua_pushcfunction(lua, open_module);
  rpgl_binding *binding = lua_newuserdatauv(lua, sizeof *binding, 0);
  memset(binding, 0, sizeof *binding);
  binding->world = world;
  for (int i = RPGL_NO_CLASS; i < RPGL_CLASS_COUNT; i++)
    binding->classes[i].receiver = (rpgl_receiver){binding, (rpgl_class)i};
  binding->first_settings = rpg_world_settings(world);
  if (host)
    binding->host = *host;
  binding->tick_surcharge = rpg_tick_surcharge(world);
  if (binding->host.is_sandbox) {
    *(rpgl_binding **)lua_getextraspace(lua) = binding;
    rpg_note_thread_variable(lua, &binding->running);
    rpg_note_thread_variable(lua, &binding->caller);
    binding->host_locale = &rpg_sandbox_of(lua)->host_locale;
    binding->sample_steps_left = rpg_sample_steps_left(lua);
  }
  lua_pushvalue(lua, -1);
  luaL_ref(lua, LUA_REGISTRYINDEX);
  lua_call(lua, 1, 1);
}
