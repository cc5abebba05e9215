/* Gives the engine JavaScript's callbacks, which it can only call through pointers that C takes. */
#ifndef RPG_JS_CALLBACKS_H
#define RPG_JS_CALLBACKS_H

#include "rpg/rpg.h"

/* As rpg_runtime_create(), with JavaScript's print, log and file loader. */
rpg_status rpg_js_create_runtime(const rpg_world_def *settings, rpg_runtime **runtime);
/* JavaScript is given `index` back with each call. */
rpg_status rpg_js_add_host_function(rpg_runtime *runtime, const char *name, size_t index);

typedef struct rpg_js_arguments {
  const rpg_plain *items;
  size_t count;
} rpg_js_arguments;

rpg_status rpg_js_ask(rpg_runtime *runtime, const char *code, rpg_js_arguments arguments);
void rpg_js_set_listener(rpg_world *world, bool is_on);

#endif
