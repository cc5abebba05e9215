/* Checksums, saving and loading. */
#include <inttypes.h>
#include <stdio.h>

#include "api/api.h"

/* A checksum's walk costs about an instruction for this many bytes in use. */
enum { BYTES_PER_INSTRUCTION = 32 };

static int checksum(rpgl_frame *frame) {
  uint64_t sum = 0;
  rpg_charge(frame->world, rpg_world_memory(frame->world).engine / BYTES_PER_INSTRUCTION);
  rpgl_check(frame, rpg_checksum(frame->world, &sum));
  char digits[2 * sizeof sum + 1];
  snprintf(digits, sizeof digits, "%016" PRIx64, sum);
  lua_pushstring(frame->lua, digits);
  return 1;
}

void rpgl_open_saves(rpgl_frame *frame) {
  static const rpgl_function functions[] = {{"checksum", checksum, 0}, {0}};
  rpgl_add_functions(frame, functions);
}
