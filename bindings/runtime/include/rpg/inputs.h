/* How a game talks to its scripts so that a run can be repeated: inputs, host functions, and
 * questions.
 *
 * The first two belong to the host, so a restore leaves them alone. They name things by text and
 * entities by number, which mean the same on every peer. */
#ifndef RPG_INPUTS_H
#define RPG_INPUTS_H

#include "rpg/runtime.h"
#include "rpg/saves.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum rpg_plain_type {
  RPG_PLAIN_NIL,
  RPG_PLAIN_NUMBER,
  RPG_PLAIN_BOOLEAN,
  RPG_PLAIN_TEXT,
  RPG_PLAIN_ENTITY
} rpg_plain_type;

typedef struct rpg_plain {
  rpg_plain_type type;
  rpg_number number; /* or the boolean, true unless it is 0 */
  const char *text;  /* UTF-8 */
  uint64_t entity;   /* its number; scripts get nil if there is no such entity */
} rpg_plain;

/* ---- Inputs ---- */

#define RPG_MAX_INPUT_FIELDS 64

typedef struct rpg_input_field {
  const char *name;
  rpg_plain value;
} rpg_input_field;

typedef enum rpg_input_kind {
  RPG_INPUT_EVENT,      /* emits the declared event `name` on `entity`, with `fields` */
  RPG_INPUT_ASSIGNMENT, /* gives `value` to the entity's `name`; of a stat or flag, to its base */
  RPG_INPUT_CODE,       /* runs `code`, which may not tick and has no budget: for a game's tools */
  RPG_INPUT_IMPORT      /* imports `exported`, with `import_options` */
} rpg_input_kind;

typedef struct rpg_input_def {
  uint32_t size;
  rpg_input_kind kind;
  int64_t tick;    /* it is applied just before that tick, when rpg_now() is one less */
  uint32_t player; /* a tick's inputs go by player, then as they were added */
  uint64_t entity; /* its number; 0 is the world's */
  const char *name;
  rpg_number value;
  const rpg_input_field *fields;
  size_t field_count;
  const char *code;
  const char *exported;                 /* the text that rpg_export() gave */
  const rpg_import_def *import_options; /* or null */
} rpg_input_def;

RPG_API rpg_input_def rpg_default_input_def(void);

/* Keeps a copy, and applies it each time that its tick is run: for a past tick, after a restore.
 * RPG_ERROR_UNKNOWN if its event or value is not declared. If its entity is gone by then it does
 * nothing, and if it fails that is a report. A load or a reset that sets the clock back abandons
 * the inputs added before it, unless a restore undoes that too. */
RPG_API rpg_status rpg_runtime_add_input(rpg_runtime *runtime, const rpg_input_def *input);
/* Drops one player's inputs for one tick, if any: a prediction, before the truth is added. */
RPG_API rpg_status rpg_runtime_remove_inputs(rpg_runtime *runtime, int64_t tick, uint32_t player);
/* Frees the inputs of every tick up to and including this one, to which no restore will go back,
 * and all that have been abandoned. */
RPG_API rpg_status rpg_runtime_forget_inputs(rpg_runtime *runtime, int64_t last_tick);
/* Applies it now, once, whatever its `tick`, and gives its error or refusal. It is recorded, and
 * undone by a restore, from the recording too: for an editor. */
RPG_API rpg_status rpg_runtime_apply_input(rpg_runtime *runtime, const rpg_input_def *input);

/* ---- Host functions ---- */

#define RPG_MAX_HOST_VALUES 16

typedef struct rpg_host_call {
  const rpg_plain *arguments;
  size_t argument_count;
  /* For the function to fill in. Texts must last until the next host function is called. */
  rpg_plain results[RPG_MAX_HOST_VALUES];
  size_t result_count;
  const char *error; /* raised in the script, in place of results */
} rpg_host_call;

/* It may read the world, but not change it. It is called again when a tick is run again, and should
 * then answer as before; a replay gives its recorded results without calling it. */
typedef void rpg_host_fn(void *context, rpg_world *world, rpg_host_call *call);

/* Scripts call it as `rpg.host.NAME(...)`. `context` must last as long as the runtime.
 * RPG_ERROR_DUPLICATE if the name is taken. */
RPG_API rpg_status rpg_runtime_add_host_function(rpg_runtime *runtime, const char *name,
                                                 rpg_host_fn *function, void *context);

/* ---- Questions ---- */

#define RPG_MAX_ANSWER_DEPTH 16

/* One value of an answer. It lasts until the function that is given it returns. */
typedef struct rpg_answer {
  const rpg_plain *keys; /* those that lead to it through the tables, outermost first */
  size_t key_count;
  rpg_plain value; /* a number that is out of range is RPG_NONE */
  double real;     /* a number before it was rounded, as odds need it */
} rpg_answer;

/* It may read the world, but not change it. */
typedef void rpg_answer_fn(void *context, const rpg_answer *answer);

/* Runs `code` with the arguments as `...`, and calls `take` with each number, boolean, text and
 * entity in what it returns: a table's one after another, a list's in order. After an error `take`
 * is not called.
 *
 * The code may only read, as inside a what-if, and has no budget. It has globals of its own, and
 * can require the modules that scripts have. A question is not recorded, so it must leave the
 * scripts' tables and variables as they are. */
RPG_API rpg_status rpg_runtime_ask(rpg_runtime *runtime, const char *code,
                                   const rpg_plain *arguments, size_t argument_count,
                                   rpg_answer_fn *take, void *context);

#ifdef __cplusplus
}
#endif
#endif
