/* All that changes during play is in the world's block: restoring the block alone replays a run. */
#include "base/image.h"
#include "core/world.h"
#include "rpg/runtime.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static const char script[] = "local seen, beats = {}, 0\n"
                             "rpg.rule('heart', { run = function()\n"
                             "  while true do beats = beats + math.random(9); rpg.wait() end\n"
                             "end })\n"
                             "for round = 1, 4 do\n"
                             "  pcall(rpg.tick, 5)\n"
                             "  for i = 1, 3000 do seen[{}] = i end\n"
                             "  print(rpg.now(), beats, {}, (next(seen)))\n"
                             "end\n";

typedef struct transcript {
  char text[512];
  size_t length;
} transcript;

static void keep_printed(void *context, const char *text, size_t length) {
  transcript *printed = context;
  assert_true(printed->length + length < sizeof printed->text);
  memcpy(printed->text + printed->length, text, length);
  printed->length += length;
}

static int ticks_until_the_script_ends(rpg_runtime *runtime) {
  int ticks = 0;
  for (; rpg_runtime_wants_tick(runtime); ticks++)
    assert_int_equal(rpg_runtime_tick(runtime), RPG_OK);
  return ticks;
}

static void a_main_script_in_mid_wait_is_rolled_back(void **state) {
  (void)state;
  transcript printed = {0};
  rpg_runtime_def def = rpg_default_runtime_def();
  def.context = &printed;
  def.print = keep_printed;
  rpg_runtime *runtime = NULL;
  assert_int_equal(rpg_runtime_create(&def, &runtime), RPG_OK);
  rpg_heap *heap = rpg_runtime_world(runtime)->heap;
  assert_int_equal(rpg_runtime_start_text(runtime, "main", (rpg_bytes){script, strlen(script)}),
                   RPG_OK);
  assert_int_equal(rpg_runtime_tick(runtime), RPG_OK);
  rpg_image *image = rpg_image_take(heap, NULL);

  assert_int_equal(ticks_until_the_script_ends(runtime), 19);
  transcript first = printed;
  printed = (transcript){0};
  assert_true(rpg_image_restore(image, heap));
  assert_int_equal(ticks_until_the_script_ends(runtime), 19);
  assert_true(first.length > 0);
  assert_string_equal(printed.text, first.text);

  rpg_image_release(image);
  rpg_runtime_destroy(runtime);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_main_script_in_mid_wait_is_rolled_back)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
