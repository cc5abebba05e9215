#include "saves/natives.h"

#include <string.h>

#include "base/outputs.h"

static const rpg_native_closure *find(const rpgl_binding *binding, lua_CFunction function,
                                      const char *name) {
  static const rpg_native_closure *const own[] = {&rpgl_view_iterator, &rpgl_fixed_text, NULL};
  const rpg_native_closure *const *const lists[] = {own, binding->natives};
  for (size_t i = 0; binding->content.is_tracked && i < RPGL_COUNT(lists); i++) {
    for (const rpg_native_closure *const *native = lists[i]; *native; native++)
      if (name ? strcmp((*native)->name, name) == 0 : (*native)->function == function)
        return *native;
  }
  return NULL;
}

const rpg_native_closure *rpgl_native_of(const rpgl_binding *binding, rpgv_value function) {
  return function.tag == RPGV_C_CLOSURE ? find(binding, function.as.c_closure->function, NULL)
                                        : NULL;
}

const rpg_native_closure *rpgl_native_named(const rpgl_binding *binding, const char *name) {
  return find(binding, NULL, name);
}
