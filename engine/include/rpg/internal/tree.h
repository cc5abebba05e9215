/* The state of play, or some entities' part of it, as a tree of plain values in which definitions
 * appear by name. A file format stands on one side of this, and a language binding adds its own
 * branch on the other. Games use rpg/saves.h instead. */
#ifndef RPG_TREE_H
#define RPG_TREE_H

#include "rpg/callbacks.h"
#include "rpg/entities.h"
#include "rpg/saves.h"
#include "rpg/world.h"

typedef enum rpg_tree_kind {
  RPG_TREE_NOTHING, /* to a writer: the innermost object or array ends */
  RPG_TREE_BOOLEAN,
  RPG_TREE_INTEGER,
  RPG_TREE_REAL,
  RPG_TREE_TEXT,
  RPG_TREE_ARRAY,
  RPG_TREE_OBJECT
} rpg_tree_kind;

/* Integers stay within this and reals within 15 digits, so that no tool that reads them as doubles
 * changes them. */
#define RPG_TREE_MAX_INTEGER (INT64_C(1) << 53)
/* A tree that is written is no deeper. */
#define RPG_TREE_MAX_DEPTH 16

typedef struct rpg_tree_value {
  rpg_tree_kind kind;
  int64_t integer; /* or the boolean; from a reader, of an object: the rpg_key_bit() of each key
                      that it may have */
  double real;
  const char *text; /* UTF-8, terminated */
  size_t size;      /* of the text; to a reader's caller, also of an array or object */
} rpg_tree_value;

/* A load mostly asks for keys that are absent, which this Bloom filter answers without a call. */
static inline uint32_t rpg_key_bit(const char *key) {
  return (uint32_t)1 << (key[0] == '\0' ? 0 : ((uint8_t)key[0] * 7U + (uint8_t)key[1]) % 32);
}

/* ---- For a file format ---- */

typedef struct rpg_tree_writer {
  void *context;
  /* `key` is null for the root and in an array. Nothing that it is given outlasts the call. */
  void (*put)(void *context, const char *key, const rpg_tree_value *value);
} rpg_tree_writer;

/* Between ticks only. `waiting_rules` is borrowed until the next list of names. */
rpg_status rpg_write_state(rpg_world *world, const rpg_tree_writer *writer,
                           rpg_name_list *waiting_rules);
/* The same for all that belongs to these entities. */
rpg_status rpg_write_export(rpg_world *world, rpg_entity_list entities,
                            const rpg_tree_writer *writer, rpg_name_list *waiting_rules);
/* The second half of rpg_export_and_despawn(), straight after their export has succeeded. */
rpg_status rpg_despawn_exported(rpg_world *world, rpg_entity_list entities);
/* Whether it has left so, or stayed behind in the world that an import came from. */
bool rpg_is_elsewhere(const rpg_world *world, rpg_entity_id id);

/* Nodes are the format's own. Each function is given only nodes of the kind that it is for. A tool
 * may have written 3 as 3.0, so a whole number up to RPG_TREE_MAX_INTEGER must be an integer. */
typedef struct rpg_tree_reader {
  const void *root;
  rpg_tree_value (*value)(const void *node);
  const char *(*key)(const void *member);
  /* The children of an array or object, in order; null after the last. */
  const void *(*first)(const void *parent);
  const void *(*next)(const void *child);
  const void *(*member)(const void *object, const char *key); /* or null */
  /* Null, or an object whose keys are definitions that a migration has done away with. */
  const void *obsolete;
} rpg_tree_reader;

/* Replaces the state of play, or else changes nothing. Between ticks only. `def` may be null.
 * RPG_ERROR_UNKNOWN lists names that are not defined; RPG_ERROR_FILE is any other flaw. */
rpg_status rpg_read_state(rpg_world *world, const rpg_tree_reader *reader, const rpg_load_def *def);
/* The same for an export, which is added to the state of play. */
rpg_status rpg_read_export(rpg_world *world, const rpg_tree_reader *reader,
                           const rpg_import_def *def, rpg_entity_list *entities);

/* An import's def and the one that it points to, each at today's size. */
typedef struct rpg_import_options {
  rpg_import_def def;
  rpg_load_def patch;
} rpg_import_options;

/* Checks all that does not depend on the world's definitions. `def` may be null. */
rpg_status rpg_accept_import_def(rpg_world *world, const rpg_import_def *def,
                                 rpg_import_options *options);

/* ---- For a binding (rpg/internal/script.h): both directions ---- */

/* The lists whose members can be referred to: an entity by its number, the rest by position. */
typedef enum rpg_saved_list {
  RPG_SAVED_ENTITIES,
  RPG_SAVED_GEAR,
  RPG_SAVED_EFFECTS, /* with the modifiers that belong to no effect */
  RPG_SAVED_GRANTS,
  RPG_SAVED_TIMERS,
  RPG_SAVED_DISPLAYS,
  RPG_SAVED_EVENTS,
  RPG_SAVED_WATCHERS, /* those of rpg_watch() that have an attachment */
  RPG_SAVED_RUNS,
  RPG_SAVED_LISTS
} rpg_saved_list;

typedef struct rpg_saved_member {
  int64_t position;
  /* Null for an event or a run, for what a load has left out, and for an entity that an export only
   * refers to. */
  rpg_handle handle;
  const rpg_event *event; /* of an event; of a run, the one that triggered it, or null */
  /* The rest is of a run. A save gives the state of a resumable run; a load gives 1 if the run
   * awaits its place. Otherwise the state is 0. */
  uint64_t state;
  const char *label; /* its rule, as in "rule 'quest'" */
  int awaits;        /* 0 time, 1 a condition, 2 an event */
} rpg_saved_member;

/* ---- For a binding: writing. After a failure these do nothing. ---- */

typedef struct rpg_saving rpg_saving;

/* A checksum skips what a save would refuse. */
bool rpg_saving_is_checksum(const rpg_saving *saving);
/* An export leaves the scripts' own state behind. */
bool rpg_saving_is_export(const rpg_saving *saving);
void rpg_saving_fail(rpg_saving *saving, rpg_status status, const char *message);
/* False past the end of the list. */
bool rpg_saving_member(const rpg_saving *saving, rpg_saved_list list, size_t index,
                       rpg_saved_member *member);
/* Below 0 if the save does not hold the object. */
int64_t rpg_saving_position(rpg_saving *saving, rpg_handle handle);
/* Whether the world that is being saved has such a definition; and such a param of an affix. */
bool rpg_saving_defines(const rpg_saving *saving, rpg_definition_kind kind, const char *name);
bool rpg_saving_defines_param(const rpg_saving *saving, const char *affix, const char *name);
/* Working memory that lies outside the world, and lasts until the walk ends. The first is zeroed;
 * the second is one slot for each address, null at first and good until the next is asked for.
 * Both are null, and the walk has failed, if there is no memory. */
void *rpg_saving_alloc(rpg_saving *saving, size_t count, size_t size);
void **rpg_saving_note(rpg_saving *saving, const void *address);
/* What is in that slot, without making one. */
void *rpg_saving_recall(const rpg_saving *saving, const void *address);

void rpg_put_object(rpg_saving *saving, const char *key);
void rpg_put_array(rpg_saving *saving, const char *key);
void rpg_put_end(rpg_saving *saving);
void rpg_put_boolean(rpg_saving *saving, const char *key, bool value);
void rpg_put_integer(rpg_saving *saving, const char *key, int64_t value);
/* All 64 bits, as hexadecimal text. */
void rpg_put_bits(rpg_saving *saving, const char *key, uint64_t bits);
/* An object with a name and a value for each, which keeps their order. */
void rpg_put_number_array(rpg_saving *saving, const char *key, rpg_number_list numbers);
/* These leave out what is false, RPG_NONE, null or empty. */
void rpg_put_flag(rpg_saving *saving, const char *key, bool value);
void rpg_put_number(rpg_saving *saving, const char *key, rpg_number number);
void rpg_put_text(rpg_saving *saving, const char *key, const char *text);
void rpg_put_name(rpg_saving *saving, const char *key, rpg_name name);
void rpg_put_names(rpg_saving *saving, const char *key, rpg_name_list names);
void rpg_put_numbers(rpg_saving *saving, const char *key, rpg_number_list numbers);
/* Whether bytes can be a key or a text; and whether a double comes back from a number as it is. */
bool rpg_tree_takes_text(const char *bytes, size_t size);
bool rpg_tree_takes_real(double real, rpg_number *number);

/* ---- For a binding: reading ----
 * The first flaw fails the load, with a message that says where it is. From then on every branch
 * is empty, and every value the least that was allowed. */

typedef struct rpg_loading rpg_loading;

typedef struct rpg_branch {
  rpg_loading *loading;
  const struct rpg_branch *parent;
  const char *key; /* null in an array */
  size_t index;
  const void *node;
  rpg_tree_value value;
} rpg_branch;

bool rpg_branch_is_sound(const rpg_branch *branch);
void rpg_branch_reject(const rpg_branch *branch, const char *flaw);

/* That it is an object, with no keys but these, which have a space before and after each. */
bool rpg_branch_has_only(const rpg_branch *object, const char *keys);
rpg_branch rpg_branch_member(const rpg_branch *object, const char *key);
/* Each steps `*child`, which starts as all zeros. What is missing counts as empty. */
bool rpg_branch_next_item(const rpg_branch *array, rpg_branch *child);
bool rpg_branch_next_member(const rpg_branch *object, rpg_branch *child);
/* An item that has been passed, from its `index` and `node`, which are smaller to keep. */
rpg_branch rpg_branch_item(const rpg_branch *array, size_t index, const void *node);

/* What is missing is a flaw, except that it is a false flag. */
bool rpg_branch_flag(rpg_branch branch);
int64_t rpg_branch_integer(rpg_branch branch, int64_t low, int64_t high);
uint64_t rpg_branch_bits(rpg_branch branch);
rpg_number rpg_branch_number(rpg_branch branch);
const char *rpg_branch_text(rpg_branch branch);
rpg_name rpg_branch_name(rpg_branch branch);
/* The text's place among `choices`, which null ends. */
int rpg_branch_choice(rpg_branch branch, const char *const *choices);
/* What the branch refers to. */
rpg_saved_member rpg_branch_reference(rpg_branch branch, rpg_saved_list list);

/* An import reads its tree twice: into a state of play that is then discarded, and into the running
 * one. */
bool rpg_loading_is_import(const rpg_loading *loading);
/* The number that an entity which is in no list has from now on. */
uint64_t rpg_loading_renumber(rpg_loading *loading, uint64_t saved);
/* The ticks to add to a reading of the clock that was taken before the tree was written. */
int64_t rpg_loading_shift(const rpg_loading *loading);
/* For `load`: zeroed working memory outside the world, until the load ends. Null if there is none.
 */
void *rpg_loading_alloc(rpg_loading *loading, size_t count, size_t size);
/* As rpg_saving_member(), for what has been loaded. */
bool rpg_loading_member(const rpg_loading *loading, rpg_saved_list list, size_t index,
                        rpg_saved_member *member);
/* What a saved name is now called; null if it is dropped. */
const char *rpg_loading_rename(rpg_loading *loading, rpg_definition_kind kind, const char *name);
/* The same for a param of an affix, which is given by its present name. */
const char *rpg_loading_rename_param(rpg_loading *loading, const char *affix, const char *name);
/* For a name that those two have given. If it is not defined, the load fails at its end, and lists
 * it with the other such names. */
void rpg_loading_require(rpg_loading *loading, rpg_definition_kind kind, const char *name);
void rpg_loading_require_param(rpg_loading *loading, const char *affix, const char *name);
/* As rpg_loading_rename(), for a name that is no definition's, such as a script's variable. */
const char *rpg_loading_rename_any(rpg_loading *loading, const char *name);
/* Fails the load with this very message, unless it has failed already. */
void rpg_loading_fail(rpg_loading *loading, rpg_status status, const char *message);

/* A run that awaits its place must get one of these two calls. `conditions` are the functions of
 * its wait_until, in order. If the load fails, the run is not aborted: `state` stays the caller's.
 */
bool rpg_loading_resume_run(rpg_branch position, uint64_t state, const rpg_callback *conditions,
                            size_t count);
/* The run's place is gone from the scripts. The load fails at its end, with the rule and `reason`.
 */
void rpg_loading_refuse_run(rpg_branch position, const char *reason);
/* False, and the attachment is not taken, if the load has left the watcher out. A watcher that gets
 * no callback is removed. */
bool rpg_loading_attach_watcher(rpg_branch position, rpg_callback callback, uint32_t attachment);

#endif
