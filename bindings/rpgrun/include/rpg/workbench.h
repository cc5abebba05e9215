/* The workbench on a game's own runtime: a page in the browser that shows and edits the world.
 *
 * It is the static library rpg::workbench, which is for a game's development builds. It listens on
 * 127.0.0.1 only, and runs nothing on the world but inside these calls. They are for the world's
 * thread, between ticks. A null workbench is ignored, and holds no tick back.
 *
 * It takes its memory from malloc, and ends the program if there is none. */
#ifndef RPG_WORKBENCH_H
#define RPG_WORKBENCH_H

#include "rpg/runtime.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rpg_workbench rpg_workbench;

/* The defaults allow only looking. */
typedef struct rpg_workbench_def {
  uint32_t size;      /* set by rpg_default_workbench_def() */
  const char *title;  /* at the top of the page */
  const char *folder; /* for saves and recordings; null: the page has none */
  uint16_t port;      /* 0: any that is free */
  bool open_browser;
  bool allow_pausing;
  bool allow_editing; /* by inputs; and a module that is saved is reloaded */
  /* Restoring snapshots, which undo and the preview of a drag do too, and loading a save. It needs
   * `allow_pausing`. */
  bool allow_scrubbing;
} rpg_workbench_def;

rpg_workbench_def rpg_default_workbench_def(void);

/* The caller closes the workbench, before it destroys the runtime. `def` may be null. The game's
 * print, log and trace go on hearing all; set them first. RPG_ERROR_STATE inside a callback, and if
 * it cannot listen on the port. */
rpg_status rpg_workbench_open(rpg_runtime *runtime, const rpg_workbench_def *def,
                              rpg_workbench **workbench);
/* It may wait two seconds for the server's threads. */
void rpg_workbench_close(rpg_workbench *workbench);
/* For a browser, with its secret token. Good for the life of the workbench. */
const char *rpg_workbench_address(const rpg_workbench *workbench);

/* Call it in every frame, also while the game is paused. It answers the page, and waits for
 * nothing. True if the world has been edited, restored or loaded since the last call: the game
 * should then drop what it has derived from the world, and after a load its ids are stale. */
bool rpg_workbench_serve(rpg_workbench *workbench);
/* Call it before each tick, so that the timeline has them all. False while the page has paused the
 * game, which then leaves the tick out. */
bool rpg_workbench_allows_tick(rpg_workbench *workbench);

#ifdef __cplusplus
}
#endif
#endif
