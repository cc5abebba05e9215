#include "tuning.h"

#include <stdio.h>

#ifdef CRYPT_HAS_WORKBENCH

#include <rpg/workbench.h>

void open_workbench(game *crypt, bool may_change) {
  rpg_workbench_def def = rpg_default_workbench_def();
  def.title = "The Crypt";
  def.allow_pausing = def.allow_editing = def.allow_scrubbing = may_change;
  check(crypt, rpg_workbench_open(crypt->runtime, &def, &crypt->workbench));
  puts(rpg_workbench_address(crypt->workbench));
  fflush(stdout);
}

/* The game's own past may be of another branch than the one that the page has gone to. */
void serve_workbench(game *crypt) {
  if (rpg_workbench_serve(crypt->workbench))
    forget_past(crypt);
}

bool is_paused_by_workbench(game *crypt) { return !rpg_workbench_allows_tick(crypt->workbench); }

void close_workbench(game *crypt) { rpg_workbench_close(crypt->workbench); }

#else

void open_workbench(game *crypt, bool may_change) {
  (void)crypt, (void)may_change;
  fputs("crypt: this build has no workbench\n", stderr);
}

void serve_workbench(game *crypt) { (void)crypt; }

bool is_paused_by_workbench(game *crypt) {
  (void)crypt;
  return false;
}

void close_workbench(game *crypt) { (void)crypt; }

#endif
