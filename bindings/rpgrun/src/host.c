#include "host.h"

#include "messages.h"
#include "paths.h"

#include <stdio.h>
#include <stdlib.h>

static void print_to_standard_output(void *context, const char *text, size_t length) {
  (void)context;
  fwrite(text, 1, length, stdout);
}

void log_to_standard_error(void *context, rpg_log_level level, const char *message) {
  (void)context;
  complain("%s: %s", level == RPG_LOG_ERROR ? "error" : "warning", message);
}

rpg_runtime *open_runtime(const request *asked, const char *script, rpg_log_fn *log) {
  rpg_runtime_def def = rpg_default_runtime_def();
  def.world = asked->world;
  def.print = print_to_standard_output;
  def.log = log;
  rpg_runtime *runtime = NULL;
  rpg_status status = rpg_runtime_create(&def, &runtime);
  if (status != RPG_OK) {
    complain("cannot create a world: %s", status == RPG_ERROR_LIMIT
                                              ? "there is not enough memory or address space"
                                              : "the tick rate or a limit is out of range");
    return NULL;
  }
  char *folder = folder_of(script);
  status = rpg_runtime_add_folder(runtime, folder);
  free(folder);
  for (size_t i = 0; status == RPG_OK && i < asked->folders.count; i++)
    status = rpg_runtime_add_folder(runtime, asked->folders.items[i]);
  if (status == RPG_OK)
    return runtime;
  complain("%s", rpg_runtime_error(runtime));
  rpg_runtime_destroy(runtime);
  return NULL;
}
