/* Formulas: expressions compiled once to a small bytecode whose inputs are known.
 * This folder knows the language. What a name means is up to the scope that it is compiled in. */
#ifndef RPG_FORMULA_H
#define RPG_FORMULA_H

#include "base/region.h"
#include "rpg/base.h"

#define RPG_MAX_FORMULA_LENGTH 4096
#define RPG_MAX_FORMULA_DEPTH 48
#define RPG_FORMULA_MESSAGE_SIZE 768

typedef enum rpg_type {
  RPG_TYPE_NUMBER,
  RPG_TYPE_BOOLEAN,
  /* As the wanted type: either will do. Of an input: the type its context needs, or a number. */
  RPG_TYPE_ANY
} rpg_type;

/* Something that a formula reads. Both members mean what the scope wants them to. */
typedef struct rpg_input {
  uint32_t source, index;
} rpg_input;

/* A name as it was written: `hp`, `source.attack`, `ev.tags.fire`; or `has("burning")`. */
typedef struct rpg_reference {
  const char *path;     /* the dotted name without spaces, or the function's name */
  const char *argument; /* the quoted text of has, stacks_of, flat or inc; else null */
} rpg_reference;

typedef struct rpg_scope rpg_scope;
struct rpg_scope {
  /* False, with the cause in `message`, if the name means nothing here. `distance` asks for
   * x, y and z. */
  bool (*resolve)(rpg_scope *scope, rpg_reference reference, rpg_input *input, rpg_type *type);
  char message[RPG_FORMULA_MESSAGE_SIZE];
};

typedef struct rpg_formula {
  const char *text;
  rpg_type type;     /* never RPG_TYPE_ANY */
  bool is_constant;  /* then `constant` is its value, and it has no inputs */
  bool is_one_input; /* and nothing else */
  rpg_number constant;
  const rpg_input *inputs; /* each once */
  uint32_t input_count;
  uint32_t mask; /* left 0, for the scope's owner to fill */
  uint32_t code_length;
  const struct rpg_instruction *code;
} rpg_formula;

/* Null, with the cause and its column in `scope->message`, if it does not compile to `type`. */
rpg_formula *rpg_formula_compile(rpg_region *region, const char *text, rpg_type type,
                                 rpg_scope *scope);

typedef struct rpg_reader rpg_reader;
/* `level` is what the input will be compared with, if it is read only for that; else RPG_NONE. */
typedef rpg_number rpg_read_fn(rpg_reader *reader, rpg_input input, rpg_number level);
struct rpg_reader {
  rpg_read_fn *read;
};

/* Reads only the inputs that it needs: `and`, `or` and `pick` skip what cannot matter. */
rpg_number rpg_formula_run(const rpg_formula *formula, rpg_reader *reader);

#endif
