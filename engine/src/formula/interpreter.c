/* The plain copy of the interpreter, which reads every input through its reader. */
#include "formula/interpreter.h"

static bool peek_at_nothing(rpg_reader *reader, rpg_input input, rpg_number *number) {
  (void)reader;
  (void)input;
  *number = 0;
  return false;
}

rpg_number rpg_formula_run(const rpg_formula *formula, rpg_reader *reader) {
  return formula->is_constant ? formula->constant : rpg_interpret(formula, reader, peek_at_nothing);
}
