#include "formula/interpreter.h"

rpg_number rpg_formula_run(const rpg_formula *formula, rpg_reader *reader) {
  if (formula->is_constant) {
    return formula->constant;
  }
  return rpg_interpret(formula, reader, reader == NULL ? NULL : reader->read);
}
