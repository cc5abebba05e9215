/* Between bad_input.c and the calls that write_calls.lua makes from the headers. */
#ifndef RPG_TESTS_BAD_INPUT_H
#define RPG_TESTS_BAD_INPUT_H

#include "rpg/rpg.h"

/* What arguments are made from. */
typedef struct scene {
  rpg_runtime *runtime;
  rpg_world *world;
  rpg_snapshot *start;
  rpg_history *history;
  rpg_entity_id hero, despawned;
  rpg_effect_id buff;
  rpg_gear_id gear;
  rpg_display_id display;
  rpg_callback callback;
  const rpg_event *event; /* inside a hook */
} scene;

typedef enum fault {
  FAULT_NONE,
  FAULT_NULL,    /* all zeros */
  FAULT_STALE,   /* an id of what is no more; a name that nothing has */
  FAULT_GARBAGE, /* an id or name never made; out of range; a def without size; a list without items
                  */
  FAULTS
} fault;

typedef struct trial {
  const scene *from;
  const char *function;
  int victim; /* the parameter that gets the fault */
  fault fault;
  /* Set by fill(). */
  const char *victim_name;
  bool must_fail, has_world;
  const char *made_type; /* of an out-parameter that the caller must free */
  void *made;
  uint64_t outputs[8][512];
} trial;

typedef struct parameter {
  int index;
  const char *type, *name;
  void *value;
  size_t size;
  void *def; /* its type's default, for a pointer to a def */
} parameter;

typedef struct api_function {
  const char *name;
  rpg_status (*call)(trial *attempt);
  int parameter_count;
  bool has_status;
} api_function;

/* It ends with a null name. */
extern const api_function api_functions[];

/* Gives the parameter a good value or, if it is the victim, the trial's fault. */
void fill(trial *attempt, parameter given);
/* Frees what the call has handed to its caller. */
void tidy_up(trial *attempt);
/* Whether `word` is among the words, each of which has a space on either side. */
bool is_among(const char *word, const char *words);

#endif
