/* What the layers above need beyond the game's API.
 * Like all of rpg/internal/, it is neither
 * installed nor exported, and may change in any release. */
#ifndef RPG_SCRIPT_H
#define RPG_SCRIPT_H

#include "rpg/entities.h"
#include "rpg/internal/host_memory.h"
#include "rpg/items.h"
#include "rpg/world.h"

/* ---- Memory ---- */

/* realloc inside the world's block, so that snapshots hold the script's heap. Blocks are aligned
 * to 8 bytes. Null when it frees, or when growing would pass the limit; shrinking never fails. */
void *rpg_script_realloc(rpg_world *world, void *block, size_t old_size, size_t new_size);
/* So many new blocks of at most 2 KiB each. Gives how many it has had before the limit. */
size_t rpg_script_alloc_many(rpg_world *world, size_t size, void **blocks, size_t count);
/* Whether a new block of this size would fit under the limit. */
bool rpg_script_has_room(rpg_world *world, size_t size);
const void *rpg_block_start(const rpg_world *world);

/* Calls `note` with the memory limit raised. It returns the size of all that the binding
 * keeps only for the sake of saves, which does not count towards the limit, up to half the limit.
 * False if the rest leaves the world no room. */
bool rpg_note_for_saves(rpg_world *world, size_t (*note)(void *context), void *context);

/* While `*is_busy`, a script is on the C stack, so snapshots are refused. The pointer is kept. */
void rpg_set_script_busy_flag(rpg_world *world, const bool *is_busy);
bool rpg_has_taken_snapshot(const rpg_world *world);

/* ---- The C stack ---- */

/* Lua's words for its own limit on nesting. */
#define RPG_STACK_OVERFLOW "C stack overflow"

/* These stand around a script that the host, and not the engine, calls. The second takes what the
 * first gave. */
bool rpg_begin_nesting(rpg_world *world);
void rpg_end_nesting(rpg_world *world, bool is_outermost);
/* Whether only the reserve is left, so that nothing may nest further. */
bool rpg_is_stack_spent(const rpg_world *world);
/* RPG_ERROR_LIMIT if too little is left to begin a tick or a script. */
rpg_status rpg_check_stack(rpg_world *world);

/* ---- Owners ----
 * A world that belongs to a layer above refuses the calls that would go behind that layer's back.
 */

typedef enum rpg_owner {
  RPG_OWNER_HOST,
  RPG_OWNER_LUA_STATE, /* rpg_world_destroy() is refused */
  RPG_OWNER_RUNTIME    /* so is rpg_tick() */
} rpg_owner;

void rpg_set_owner(rpg_world *world, rpg_owner owner);
/* As rpg_tick(), for the runtime; and as rpg_world_reset(), for the binding. */
rpg_status rpg_script_tick(rpg_world *world);
rpg_status rpg_script_reset(rpg_world *world, rpg_number tick_rate, uint64_t seed);
/* For a world that has run nothing. */
void rpg_script_set_instruction_limits(rpg_world *world, uint64_t cascade, uint64_t tick);
/* How many loads and resets have set the clock back. A restore brings back the count of its time.
 */
uint64_t rpg_clock_rewinds(const rpg_world *world);
/* RPG_ERROR_STATE, with "cannot ACTION from inside...", if a call on the world is in progress. */
rpg_status rpg_need_rest(rpg_world *world, const char *action);

/* ---- Attachments ----
 * An attachment is the binding's number for its own half of an object: a handle, an event's
 * table, an item's table. 0 is none. A reset drops them all without a release. One in a def is
 * taken over unless the call gives an error or a refusal; one in an rpg_target, always. */

struct rpg_saving;
struct rpg_branch;
struct rpg_footprint;

enum { RPG_RUN_PLACES = 5, RPG_PLACE_SIZE = 128 };

/* What has become of all that a load or an import has built. */
typedef enum rpg_load_outcome {
  RPG_LOAD_DISCARDED,
  RPG_LOAD_REPLACED_PLAY,
  RPG_LOAD_JOINED_PLAY
} rpg_load_outcome;

typedef struct rpg_script {
  void *context;
  /* The object is about to be freed, and can still be read. `handle` is null for an event. */
  void (*release)(void *context, rpg_handle handle, uint32_t attachment);
  /* The members of an event with an attachment have changed. */
  void (*refresh_event)(void *context, const rpg_event *event);
  /* For `ev.NAME` in a formula: a number or boolean field of the attachment, else 0. */
  rpg_number (*event_field)(void *context, const rpg_event *event, rpg_name field);
  /* For notices: writes up to `room` of the attachment's numbers, booleans, texts and entities, and
   * says how many. With null `fields` it counts them all. */
  size_t (*plain_fields)(void *context, const rpg_event *event, rpg_field *fields, size_t room);
  /* Gives an ability's event a table, with the `target` that is in the table of `attachment`. */
  void (*share_target)(void *context, const rpg_event *event, uint32_t attachment);
  /* Memory is at its limit: collect garbage now, if that frees any of the world's block. */
  void (*reclaim)(void *context);
  /* Names and lists of tags may have been freed: drop what is cached for them. */
  void (*forget_names)(void *context);
  /* A reload has discarded the definition that had this callback, which may be another's. */
  void (*release_callback)(void *context, rpg_callback callback);
  /* The host is about to call rpg_tick(), or to have a save or a checksum written. */
  void (*end_loading)(void *context);
  /* Adds the member "script" to a save or a checksum (rpg/internal/tree.h). */
  void (*save)(void *context, struct rpg_saving *saving);
  /* Whether `save` is to hold the place where this waiting run stands; false for another's
   * callback. A run is resumable if it has not lost its place, its rule leaves on_load out, and
   * this is true. One walk may ask more than once. */
  bool (*can_resume)(void *context, rpg_callback run, uint64_t state);
  /* Sees the member "script" before a load replaces any state. The world is at rest, and may be
   * given definitions. An error or a rejected branch fails the load. */
  rpg_status (*prepare_load)(void *context, const struct rpg_branch *script);
  /* Reads that member, as the last step of a load or an import. The ids that it meets are the new
   * state's. */
  rpg_status (*load)(void *context, const struct rpg_branch *script);
  /* After `load`: the state that is not kept has been released. It cannot fail. */
  void (*end_load)(void *context, rpg_load_outcome outcome);
  bool (*owns_callback)(void *context, rpg_callback callback);
  /* A reload has passed its checks, and is about to swap the definitions. The world is frozen. */
  void (*commit_reload)(void *context);
  /* Follows `commit_reload`, for each of the script's waiting runs that the engine can keep. Null
   * if the run goes on, from `*state`; otherwise the reason why its place is gone, and
   * its old state is aborted. `run` is the callback that it has after the reload, and `event` the
   * one that triggered it, or null. */
  const char *(*carry_run)(void *context, rpg_callback run, const rpg_event *event,
                           uint64_t *state);
  /* Where the state of a waiting run lies, its stack last. Any address will do. */
  void (*run_places)(void *context, rpg_callback run, uint64_t state,
                     uintptr_t places[RPG_RUN_PLACES]);
  /* Adds the memory of an entity's or effect's attachment. */
  void (*attachment_footprint)(void *context, struct rpg_footprint *footprint, uint32_t attachment);
} rpg_script;

/* Has the memory prefetched before the run resumes. Any address will do. */
void rpg_footprint_add(const rpg_world *world, struct rpg_footprint *footprint, uintptr_t address,
                       size_t size);

/* Copied. These functions may read the world, but not change it. */
void rpg_set_script(rpg_world *world, const rpg_script *script);
rpg_status rpg_attach(rpg_world *world, rpg_handle handle, uint32_t attachment);
/* 0 for a stale handle too. */
uint32_t rpg_attachment(const rpg_world *world, rpg_handle handle);
void rpg_attach_to_event(const rpg_event *event, uint32_t attachment);

/* A despawned entity is freed once the engine no longer refers to it, but a script can still name
 * it as a source. This makes `*entity` an id that is good until the end of a tick, and that reads
 * as despawned. RPG_REFUSED_GONE if the number is another entity's, or was never given out. */
rpg_status rpg_recall_entity(rpg_world *world, uint64_t number, const char *name, bool is_elsewhere,
                             rpg_entity_id *entity);

/* The hit's part of the damage type with this name; 0 for any other text, and for null. */
rpg_number rpg_event_part(const rpg_world *world, const rpg_event *event, const char *type);

/* A value, buff or event that abilities bring with them. A formula that it lacks is null. */
typedef struct rpg_ability_part {
  rpg_name name;
  rpg_name_list tags;
  const char *base, *min; /* of a stat or flag */
  rpg_rounding round;
  const char *duration, *period; /* of a buff */
} rpg_ability_part;

/* Its `name` is null unless the text names such a definition. */
rpg_ability_part rpg_ability_part_named(const rpg_world *world, rpg_definition_kind kind,
                                        const char *text);

/* ---- Names ----
 * A name that nothing in the engine uses is freed at the next collection, unless the host has it
 * from rpg_intern() or has asked rpg_name_text() for it. */

/* As rpg_intern_text() and rpg_name_text(), but the name is not kept for that. */
rpg_status rpg_borrow_name(rpg_world *world, const char *text, size_t length, rpg_name *name);
const char *rpg_borrow_text(const rpg_world *world, rpg_name name);
/* Keeps the name for ever, as each definition's is kept. A null name is ignored. */
void rpg_keep_name(rpg_world *world, rpg_name name);
/* True while a collection is due. The pointer is good for the life of the world. */
const bool *rpg_names_due_flag(const rpg_world *world);
/* For a caller that holds no borrowed name. It does nothing while a call is in progress. The end of
 * a tick calls it too. */
void rpg_collect_names(rpg_world *world);

/* ---- Changes, for scripts' caches ---- */

typedef struct rpg_changed_entities {
  bool is_known;            /* false if the mark is too old: any entity may have changed */
  rpg_entity_list entities; /* valid ones, oldest first; borrowed as from rpg_list_entities() */
  uint64_t mark;            /* for the next call */
} rpg_changed_entities;

/* Those that have spawned, died, revived, or changed a tag or one of `values` since the call that
 * gave `mark`; and perhaps others. UINT64_MAX is no mark. */
rpg_status rpg_list_changed(rpg_world *world, rpg_name_list values, uint64_t mark,
                            rpg_changed_entities *changed);
/* Makes rpg_list_changed() list the entity, for a change to the script's half of it. */
void rpg_note_script_change(rpg_world *world, rpg_entity_id id);

/* ---- Budgets ---- */

/* Charges the callback that is running. True once it is over its budget, which it then stays:
 * it should unwind and call rpg_fail_call(RPG_ERROR_BUDGET). A module that is being
 * reloaded is charged likewise. Otherwise it is always false. */
bool rpg_charge(rpg_world *world, uint64_t instructions);
/* For work that a loaded world, or one with another word size, may not do alike: what a cache can
 * spare, and what follows the heap. It is counted apart, and changes nothing until it alone passes
 * the tick's limit, or the running callback's shares pass its budget. */
void rpg_charge_overhead(rpg_world *world, uint64_t work, uint64_t callers_share);
/* The overhead of a full collection of the scripts' heap. */
#define RPG_BYTES_COLLECTED_PER_INSTRUCTION 16
/* Counts a full collection with this overhead, which the memory limit calls for. False if the call
 * in progress has waited for enough of them, and should be refused its memory instead. */
bool rpg_allow_collection(rpg_world *world, uint64_t cost);
/* 0 if nothing is counted. */
uint64_t rpg_call_budget(const rpg_world *world);
/* For a world that has none. Callbacks that are running have it from now. */
void rpg_impose_call_budget(rpg_world *world, uint64_t instructions);
bool rpg_in_callback(const rpg_world *world);
/* Instructions that are added here count towards the tick's limit, and towards no budget. The
 * pointer is good for the life of the world. */
uint64_t *rpg_tick_surcharge(rpg_world *world);
/* Of the texts of all the scripts that have been read. A load keeps a callback that had blown its
 * budget switched off only if this is as it was at the save. */
void rpg_set_scripts_hash(rpg_world *world, uint64_t hash);

/* ---- Random numbers ---- */

/* Seeds the generator from its own state, and returns the seed. One that has drawn nothing since it
 * was seeded stays as it is. */
uint64_t rpg_random_reseed(rpg_world *world);

/* ---- Calling the host ---- */

typedef void rpg_reader_fn(void *context, rpg_world *world);
/* Calls `reader`, and meanwhile refuses all that would change the world. */
void rpg_call_reader(rpg_world *world, rpg_reader_fn *reader, void *context);

/* ---- Checking that a run repeats ---- */

struct rpg_snapshot;

typedef void rpg_step_fn(void *context, bool is_repeat);
/* Calls `step`, restores the world, and calls it again with the log and the trace off; the reports
 * stay those of the first call. The caller releases the two outcomes, which are null if they are
 * the same to the byte. Fails as rpg_take_snapshot() does. */
rpg_status rpg_run_twice(rpg_world *world, rpg_step_fn *step, void *context,
                         struct rpg_snapshot *outcomes[2]);
/* Far cheaper than rpg_checksum(). It covers time, the generator, which entities there are, their
 * positions, resources and variables, and their effects' stacks and expiry. */
uint32_t rpg_quick_checksum(rpg_world *world);

/* ---- For tools ---- */

/* Hears every event that rules could, as it is raised. It may read the world but not change it. */
typedef void rpg_observer_fn(void *context, rpg_name name, rpg_entity_id subject,
                             const rpg_event *event);
/* Null switches it off. */
void rpg_set_observer(rpg_world *world, rpg_observer_fn *observer, void *context);

typedef struct rpg_cause {
  const char *noun; /* "ability", "rule", "buff", "trait", "item" or "affix"; static */
  const char *name;
} rpg_cause;

/* For an observer of a hit or a death: the definition whose periodic damage, trigger or callback
 * dealt it. All null if none did, as for a hit from a main script or the host. */
rpg_cause rpg_cause_of_hit(const rpg_world *world, const rpg_event *hit);

typedef struct rpg_affix_batch {
  const rpg_affix_def *defs; /* none has a callback */
  size_t count;
  /* Stands in for the defs' places, since worlds may share the defs. Its text lasts until the next
   * call. */
  const char *(*place_of)(void *context, size_t index);
  void *context;
} rpg_affix_batch;

/* As rpg_define_affix() for each. If one fails, none is defined. */
rpg_status rpg_define_affixes(rpg_world *world, const rpg_affix_batch *batch);
/* Fails as rpg_define_affix() would, but defines nothing. */
rpg_status rpg_check_affix(rpg_world *world, const rpg_affix_def *def);

/* ---- Messages ---- */

/* Files the latest error as a report, if `status` is one: for work with no caller to return to. */
void rpg_report_error(rpg_world *world, rpg_status status, const char *site);
/* Logs a warning, unless this text was logged before. */
void rpg_warn(rpg_world *world, const char *message);
/* Sets what rpg_error_message() returns, and returns `status`. For the layers above the engine. */
rpg_status rpg_set_error(rpg_world *world, rpg_status status, const char *message);
/* The same for rpg_error_message(NULL), when a world or what owns it could not be created. */
rpg_status rpg_fail_creation(rpg_status status, const char *message);

/* Finds the known name nearest to a misspelt one: start it, offer each, read `best`. */
typedef struct rpg_speller {
  const char *word;
  const char *best; /* null while none is near enough */
  size_t distance;
} rpg_speller;

rpg_speller rpg_speller_start(const char *word);
/* Keeps the pointer. Of equally near names, the first stays. */
void rpg_speller_offer(rpg_speller *speller, const char *candidate);

#endif
