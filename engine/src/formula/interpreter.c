/* The plain copy of the interpreter, which reads every input through its reader. */
#include "formula/interpreter.h"

static rpg_number ask_reader(rpg_reader *reader, rpg_input input, rpg_number level) {
  return reader->read(reader, input, level);
}

rpg_number rpg_formula_run(const rpg_formula *formula, rpg_reader *reader) {
  return formula->is_constant ? formula->constant : rpg_interpret(formula, reader, ask_reader);
}
