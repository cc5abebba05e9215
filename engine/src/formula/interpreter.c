/* The plain copy of the interpreter, which reads every input through its reader. */
#include "formula/interpreter.h"

static rpg_number ask_reader(rpg_reader *reader, const rpg_instruction *step, rpg_number value) {
  return reader->read(reader, step->operand.input, rpg_level_of(step, value));
}

rpg_number rpg_formula_run(const rpg_formula *formula, rpg_reader *reader) {
  return formula->is_constant ? formula->constant : rpg_interpret(formula, reader, ask_reader);
}
