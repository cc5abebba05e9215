/* The text of a save: its bytes, the JSON that a load takes and refuses, and its size. */
#include "scene.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

enum { PARSER_BUFFER_SIZE = 64 << 10, MIB = 1 << 20 };

static void open_with_memory(scene *self, uint64_t memory) {
  rpg_runtime_def def = rpg_default_runtime_def();
  def.world.limits.memory = memory;
  def.world.limits.call_instructions = 0;
  open_scene_with(self, &def);
}

static uint64_t checksum_of(const scene *self) {
  uint64_t checksum = 0;
  OK(rpg_checksum(self->world, &checksum));
  return checksum;
}

/* A save in which the world's `data.v` is `json`, which starts `offset` bytes in, or else as early
 * as it can. The caller frees it. */
static char *save_with(scene *self, const char *json, size_t offset) {
  static const char placeholder[] = "\"placeholder\"";
  rpg_saved saved;
  run_script(self, "rpg.world.data.v = 'placeholder'");
  OK(rpg_save(self->world, &saved));
  const char *place = strstr(saved.text, placeholder);
  const int head = (int)(place - saved.text);
  const size_t size = saved.size + offset + strlen(json);
  char *text = malloc(size);
  snprintf(text, size, "%.*s%*s%s%s", head, saved.text, offset ? (int)offset - head : 0, "", json,
           place + strlen(placeholder));
  rpg_saved_free(&saved);
  return text;
}

static void the_bytes_are_those_that_jansson_writes(void **state) {
  (void)state;
  scene self;
  open_scene(&self);
  run_script(&self, "local data = rpg.spawn('h\\u{e9}ro \\u{1F5E1}').data\n"
                    "data.numbers = { 0, -1, 1 << 31, -(1 << 53), 0.1, -999999999.999999, {} }\n"
                    "for steps = -120, 120 do table.insert(data.numbers, steps / 1000000) end\n"
                    "for byte = 1, 127 do data[string.char(byte)] = '<' .. string.char(byte) end\n"
                    "data[''], data.long, data.flags = '', ('ab\\n'):rep(90000), { true, false }");
  rpg_saved saved;
  OK(rpg_save(self.world, &saved));
  json_t *root = json_loads(saved.text, JSON_REJECT_DUPLICATES, NULL);
  char *expected = json_dumps(root, JSON_INDENT(1) | JSON_REAL_PRECISION(15));
  assert_int_equal(saved.size, strlen(expected) + 1);
  assert_memory_equal(saved.text, expected, saved.size - 1);
  assert_string_equal(saved.text + saved.size - 2, "}\n");

  const uint64_t checksum = checksum_of(&self);
  char *rewritten = json_dumps(root, JSON_COMPACT | JSON_SORT_KEYS | JSON_ENSURE_ASCII);
  OK(rpg_load(self.world, rewritten, strlen(rewritten), NULL));
  assert_int_equal(checksum_of(&self), checksum);
  free(rewritten);
  free(expected);
  json_decref(root);
  rpg_saved_free(&saved);
  rpg_runtime_destroy(self.runtime);
}

static void each_value_is_read_wherever_a_buffer_ends(void **state) {
  static const char *const cases[][2] = {
      {"\"a\\\"\\\\\\/\\b\\f\\n\\r\\t\"", "'a\"\\\\/\\b\\f\\n\\r\\t'"},
      {"\"\\u0041\\u00e9\\u20AC\\ud83d\\uDDE1\"", "'A\\u{e9}\\u{20ac}\\u{1f5e1}'"},
      {"\"\xC3\xA9\xF0\x9F\x97\xA1\"", "'\\u{e9}\\u{1f5e1}'"},
      {"true", "true"},
      {"false", "false"},
      {"-0", "0"},
      {"-2147483649", "-2147483649"},
      {"9223372036854775807", "math.maxinteger"},
      {"-12.375", "-12.375"},
      {"0.30000000000000004", "0.1 + 0.2"},
      {"2.5E+1", "25"},
      {"3.0", "3"},
      {"1e-6", "0.000001"},
      {"{\r\n\t\"entity\" : 0 }", "rpg.world"}};
  const char *path = *state;
  scene self;
  open_scene(&self);
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    char check[256];
    snprintf(check, sizeof check,
             "local v, w = rpg.world.data.v, %s; assert(v == w and tostring(v) == tostring(w))",
             cases[i][1]);
    for (size_t before_end = 0; before_end <= strlen(cases[i][0]); before_end++) {
      char *text = save_with(&self, cases[i][0], PARSER_BUFFER_SIZE - before_end);
      FILE *file = fopen(path, "wb");
      assert_non_null(file);
      fputs(text, file);
      fclose(file);
      free(text);
      OK(rpg_load_file(self.world, path, NULL));
      run_script(&self, check);
    }
  }
  remove(path);
  rpg_runtime_destroy(self.runtime);
}

static void each_flaw_of_syntax_is_named_with_its_place(void **state) {
  static const char *const cases[][2] = {
      {"{\n \"a\": 1,\n}", "not valid JSON (line 3, column 1: a key expected)"},
      {"{\"a\" 1}", "column 6: ':' expected"},
      {"{\"a\": [1 2]}", "column 10: ',' or ']' expected"},
      {"{\"a\": [1,]}", "column 10: a value expected"},
      {"{\"a\": 1]", "column 8: ',' or '}' expected"},
      {"{} {}", "column 4: end of file expected"},
      {"{\"a\": \"b\nc\"}", "column 9: '\"' expected"},
      {"{\"a\": \"b", "truncated"},
      {"{\"a\": \"\\x\"}", "invalid escape"},
      {"{\"a\": \"\\u12G4\"}", "invalid Unicode escape"},
      {"{\"a\": \"\\ud800b\"}", "invalid Unicode escape"},
      {"{\"a\": \"\\ud800\\u0041\"}", "invalid Unicode escape"},
      {"{\"a\": \"\\udc00\"}", "invalid Unicode escape"},
      {"{\"\\u0000\": 1}", "\\u0000 is not allowed"},
      {"{\"a\": \"\xE9\"}", "not UTF-8"},
      {"{\"a\": \"\xED\xA0\x80\"}", "not UTF-8"},
      {"{\"a\": 01}", "not valid JSON"},
      {"{\"a\": 1.}", "not valid JSON"},
      {"{\"a\": -}", "not valid JSON"},
      {"{\"a\": tru}", "not valid JSON"},
      {"{\"a\": 1e999}", "overflow"},
      {"{\"a\": 9223372036854775808}", "too big"},
      {"{\"a\": 1, \"\\u0061\": 2}", "duplicate key \"a\""},
      {"{\"a\":0,\"b\":0,\"c\":0,\"d\":0,\"e\":0,\"f\":0,\"g\":0,\"h\":0,\"i\":0,\"j\":0,\"k\":0,"
       "\"l\":0,\"m\":0,\"n\":0,\"o\":0,\"p\":0,\"q\":0,\"c\":0}",
       "duplicate key \"c\""},
      {"\xEF\xBB\xBF \n", "empty"}};
  (void)state;
  scene self;
  open_scene(&self);
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
    FAILS(self, rpg_load(self.world, cases[i][0], strlen(cases[i][0]), NULL), RPG_ERROR_FILE,
          cases[i][1]);
  char *text = save_with(&self, "null", 0);
  FAILS(self, rpg_load(self.world, text, strlen(text), NULL), RPG_ERROR_FILE,
        "script.objects[0].fields.v");
  free(text);
  rpg_runtime_destroy(self.runtime);
}

static void one_size_limit_holds_for_writing_and_loading(void **state) {
  const char *path = *state;
  scene self;
  open_with_memory(&self, MIB);
  char *text = save_with(&self, "1", 16 * MIB - 256);
  assert_in_range(strlen(text), 16 * MIB - 256, 16 * MIB);
  OK(rpg_load(self.world, text, strlen(text), NULL));
  free(text);
  text = save_with(&self, "1", 16 * MIB);
  FAILS(self, rpg_load(self.world, text, strlen(text), NULL), RPG_ERROR_LIMIT, "is 16 MiB");
  free(text);

  OK(rpg_save_file(self.world, path, NULL));
  run_script(&self, "local text = ('x'):rep(100000)\n"
                    "for i = 1, 170 do rpg.world.data[i] = text end");
  rpg_saved saved;
  FAILS(self, rpg_save(self.world, &saved), RPG_ERROR_LIMIT, "the limit is 16 MiB");
  FAILS(self, rpg_save_file(self.world, path, NULL), RPG_ERROR_LIMIT, "the limit is 16 MiB");
  OK(rpg_load_file(self.world, path, NULL));
  run_script(&self, "assert(rpg.world.data[1] == nil)");
  remove(path);
  rpg_runtime_destroy(self.runtime);
}

static void a_full_world_loads_under_its_limit_and_not_under_a_third(void **state) {
  static const char content[] =
      "rpg.stat('attack'); rpg.event('bell')\n"
      "rpg.buff('rage', { duration = 1000, modifiers = { { 'attack', inc = 0.1 } } })\n"
      "kept = {}\n"
      "function fill(add) local i = 0; pcall(function() while true do i = i + 1; add(i) end end) "
      "end";
  static const char *const fillings[] = {
      "fill(function(i) local e = rpg.spawn('e', { x = i }); e:apply('rage'); e.data.n = i end)",
      "fill(function() rpg.spawn('e') end)",
      "fill(function(i) kept[i] = rpg.spawn('e') end)",
      "local data = rpg.world.data; fill(function(i) data[i] = {} end)",
      "local data = rpg.world.data; fill(function(i) data['key' .. i] = { i } end)",
      "local data = rpg.world.data; fill(function(i) data.next = { next = data.next } end)",
      "fill(function(i) rpg.world:emit_after(9, 'bell', { n = i }) end)"};
  (void)state;
  for (size_t i = 0; i < sizeof fillings / sizeof *fillings; i++) {
    scene full;
    scene fresh;
    scene small;
    open_with_memory(&full, 6 * MIB);
    open_with_memory(&fresh, 6 * MIB);
    open_with_memory(&small, 2 * MIB);
    run_script(&full, content);
    run_script(&fresh, content);
    run_script(&small, content);
    run_script(&full, fillings[i]);
    const uint64_t checksum = checksum_of(&full);
    rpg_saved saved;
    OK(rpg_save(full.world, &saved));
    for (int round = 0; round < 4; round++) {
      const scene *loader = round == 0 ? &fresh : &full;
      if (rpg_load(loader->world, saved.text, saved.size, NULL) != RPG_OK)
        fail_msg("%s, in round %d of %s", rpg_error_message(loader->world), round, fillings[i]);
      assert_int_equal(checksum_of(loader), checksum);
    }
    const uint64_t empty = checksum_of(&small);
    FAILS(small, rpg_load(small.world, saved.text, saved.size, NULL), RPG_ERROR_LIMIT, "memory");
    assert_int_equal(checksum_of(&small), empty);
    run_script(&small, "assert(not pcall(string.rep, 'x', 2 << 20))");
    rpg_saved_free(&saved);
    rpg_runtime_destroy(full.runtime);
    rpg_runtime_destroy(fresh.runtime);
    rpg_runtime_destroy(small.runtime);
  }
}

int main(int count, char **words) {
  (void)count;
  char path[FILENAME_MAX];
  snprintf(path, sizeof path, "%s.json", words[0]);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_bytes_are_those_that_jansson_writes),
      cmocka_unit_test_prestate(each_value_is_read_wherever_a_buffer_ends, path),
      cmocka_unit_test(each_flaw_of_syntax_is_named_with_its_place),
      cmocka_unit_test_prestate(one_size_limit_holds_for_writing_and_loading, path),
      cmocka_unit_test(a_full_world_loads_under_its_limit_and_not_under_a_third)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
