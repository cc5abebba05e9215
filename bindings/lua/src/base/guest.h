/* What saves and reloads need besides in a host's own Lua state. attached/ provides it.
 *
 * A sandbox says when its files begin and end, gives each object an age, and holds nothing but
 * scripts. A guest has to find all that out. */
#ifndef RPGL_GUEST_H
#define RPGL_GUEST_H

#include "base/workspace.h"

struct rpgl_content;
struct rpgl_naming;
struct rpgl_path;

typedef struct rpgl_guest {
  /* ---- Files ---- */
  /* For a new or reset world. */
  void (*start)(rpgl_frame *frame);
  /* The caller is making a definition or a watcher, so the files that are running are scripts. */
  void (*note_running_files)(rpgl_frame *frame, bool is_definition);
  /* Play begins or goes on, so they have loaded. It never raises. */
  void (*end_running_files)(rpgl_binding *binding);
  /* A loading other than the first begins. */
  void (*begin_loading)(rpgl_frame *frame);

  /* ---- Naming ---- */
  /* A walk has begun, and has named the library. */
  void (*name_roots)(struct rpgl_naming *naming);
  /* Names the globals and modules that the closure's code mentions. */
  void (*name_mentioned)(struct rpgl_naming *naming, const rpgv_closure *closure);
  /* Has the global named anew when code next mentions it, or else after the next fetch. */
  void (*forget_mention)(rpgl_frame *frame, rpgv_value name);
  /* For an object that is no content yet. It may give a better path. */
  bool (*can_be_content)(const struct rpgl_naming *naming, rpgv_value object,
                         struct rpgl_path *path);
  /* Whether the upvalue is open, and on another thread than a run's. */
  bool (*is_on_hosts_thread)(const rpgl_frame *frame, const rpgv_upvalue *upvalue);

  /* These stand in for ages: whether a module has made the content; and whether an item of a list
   * is an earlier version of one that the module has just added. */
  bool (*is_of_module)(const rpgl_frame *frame, const struct rpgl_content *record);
  bool (*is_former_version)(const rpgl_frame *frame, rpgv_value item, rpgv_value added);

  /* ---- What is the host's. The first two neither allocate nor raise. ---- */
  /* A field or variable that holds such a value is neither saved nor put back. */
  bool (*is_hosts)(const rpgl_frame *frame, rpgv_value value);
  bool (*is_hosts_watcher)(const rpgl_binding *binding, uint32_t anchor);
  /* Decides that for a watcher's function. False if it is the host's. */
  bool (*claim_watcher)(rpgl_frame *frame, rpgv_value function);

  /* ---- Saves, loads and reloads ---- */
  /* These are protected steps. The first takes the rpg_saving. */
  void (*prepare_save)(rpgl_frame *frame, void *saving);
  /* Copy the scripts' globals from the host's, and back. */
  void (*fetch_globals)(rpgl_frame *frame, void *unused);
  void (*store_globals)(rpgl_frame *frame, void *unused);
  /* Lower for an older object. It is good for this workspace alone. */
  uint64_t (*age_of)(const rpgl_workspace *work, rpgv_value object);
} rpgl_guest;

static inline bool rpgl_is_hosts(const rpgl_frame *frame, rpgv_value value) {
  return frame->binding->guest && frame->binding->guest->is_hosts(frame, value);
}

#endif
