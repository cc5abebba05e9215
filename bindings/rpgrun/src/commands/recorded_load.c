#include "commands/recorded_load.h"

#include "messages.h"
#include "rpg/inputs.h"
#include "rpg/internal/script.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST_ESCAPE 4

/* As the inside of a Lua string. The caller frees it. */
static char *read_quoted(FILE *stream) {
  size_t capacity = BUFSIZ;
  size_t length = 0;
  char *text = allocate(capacity);
  for (int byte = getc(stream); byte != EOF; byte = getc(stream)) {
    if (length + LONGEST_ESCAPE >= capacity) {
      capacity *= 2;
      text = reallocate(text, capacity);
    }
    bool is_plain = byte >= ' ' && byte <= '~' && byte != '\'' && byte != '\\';
    length += (size_t)snprintf(text + length, capacity - length, is_plain ? "%c" : "\\%03d", byte);
  }
  return text;
}

rpg_status load_as_input(rpg_runtime *runtime, const char *path) {
  FILE *stream = fopen(path, "rb");
  char *save = stream ? read_quoted(stream) : NULL;
  bool is_read = stream && !ferror(stream);
  char *text = is_read ? format_text("require('rpg').load('%s')", save)
                       : format_text("cannot read '%s': %s", path, strerror(errno));
  if (stream)
    fclose(stream);
  rpg_input_def input = rpg_default_input_def();
  input.kind = RPG_INPUT_CODE;
  input.code = text;
  rpg_status status = is_read ? rpg_runtime_apply_input(runtime, &input)
                              : rpg_set_error(rpg_runtime_world(runtime), RPG_ERROR_FILE, text);
  free(text);
  free(save);
  return status;
}
