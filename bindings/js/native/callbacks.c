/* Gives the engine JavaScript's callbacks. */
#include "callbacks.h"

/* The module's imports, from src/wasm/callbacks.js. */
rpg_print_fn rpg_js_print;
rpg_log_fn rpg_js_log;
rpg_file_loader_fn rpg_js_load_file;
rpg_host_fn rpg_js_call_host;
rpg_listener_fn rpg_js_listen;
rpg_answer_fn rpg_js_take_answer;

rpg_status rpg_js_create_runtime(const rpg_world_def *settings, rpg_runtime **runtime) {
  rpg_runtime_def def = rpg_default_runtime_def();
  def.world = *settings;
  def.print = rpg_js_print;
  def.log = rpg_js_log;
  def.load_file = rpg_js_load_file;
  return rpg_runtime_create(&def, runtime);
}

rpg_status rpg_js_add_host_function(rpg_runtime *runtime, const char *name, size_t index) {
  void *context = (void *)index; /* NOLINT(performance-no-int-to-ptr): never followed */
  return rpg_runtime_add_host_function(runtime, name, rpg_js_call_host, context);
}

rpg_status rpg_js_ask(rpg_runtime *runtime, const char *code, rpg_js_arguments arguments) {
  return rpg_runtime_ask(runtime, code, arguments.items, arguments.count, rpg_js_take_answer, NULL);
}

void rpg_js_set_listener(rpg_world *world, bool is_on) {
  rpg_set_listener(world, is_on ? rpg_js_listen : NULL, NULL);
}
