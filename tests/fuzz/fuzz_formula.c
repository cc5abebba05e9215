/* Compiles any bytes as a formula of each type and as a template, and runs what compiles. */
#include "../engine/formula_bench.h"
#include "fuzz.h"

#include "base/number.h"

static void require_readable(const char *text) {
  REQUIRE(text[0] != '\0' && rpg_is_utf8(text, strlen(text)));
}

static void try_formula(formula_bench *bench, const char *text, rpg_type type) {
  bench->scope.message[0] = '\0';
  const rpg_formula *formula = rpg_formula_compile(&bench->region, text, type, &bench->scope);
  if (formula == NULL) {
    require_readable(bench->scope.message);
    return;
  }
  const rpg_number value = rpg_formula_run(formula, &bench->reader);
  REQUIRE(formula->type != RPG_TYPE_ANY && (type == RPG_TYPE_ANY || type == formula->type));
  REQUIRE(formula->is_constant == (formula->input_count == 0));
  REQUIRE(formula->type == RPG_TYPE_NUMBER ? rpg_in_range(value) : value == 0 || value == RPG_ONE);
}

static void try_template(formula_bench *bench, const char *text) {
  bench->scope.message[0] = '\0';
  const rpg_template *compiled = rpg_template_compile(&bench->region, text, &bench->scope);
  if (compiled == NULL) {
    require_readable(bench->scope.message);
    return;
  }
  rpg_text out = {0};
  rpg_template_render(compiled, &bench->reader, "name", bench->region.zone, &out);
  REQUIRE(rpg_is_utf8(out.bytes, out.length) && strlen(out.bytes) == out.length);
  rpg_text_free(bench->region.zone, &out);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char *text = calloc(size + 1, 1);
  REQUIRE(text != NULL);
  memcpy(text, data, size);
  formula_bench bench = bench_open();
  try_formula(&bench, text, RPG_TYPE_NUMBER);
  try_formula(&bench, text, RPG_TYPE_BOOLEAN);
  try_formula(&bench, text, RPG_TYPE_ANY);
  try_template(&bench, text);
  REQUIRE(bench_close(&bench));
  free(text);
  return 0;
}
