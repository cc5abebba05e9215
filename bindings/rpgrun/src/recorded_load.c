#include "recorded_load.h"

#include "host.h"
#include "rpg/inputs.h"
#include "rpg/internal/script.h"
#include "text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

rpg_status load_as_input(rpg_runtime *runtime, const char *path) {
  FILE *stream = fopen(path, "rb");
  rpg_bytes save = stream ? read_all(stream) : (rpg_bytes){0};
  char *quoted = quoted_for_lua(save.data, save.size);
  bool is_read = stream && !ferror(stream);
  char *text = is_read ? format_text("require('rpg').load(%s)", quoted)
                       : format_text("cannot read '%s': %s", path, strerror(errno));
  if (stream)
    fclose(stream);
  rpg_input_def input = rpg_default_input_def();
  input.kind = RPG_INPUT_CODE;
  input.code = text;
  rpg_status status = is_read ? rpg_runtime_apply_input(runtime, &input)
                              : rpg_set_error(rpg_runtime_world(runtime), RPG_ERROR_FILE, text);
  free(text);
  free(quoted);
  free((void *)save.data);
  return status;
}
