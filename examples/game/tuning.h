/* The workbench on the running game. A build that does not link it has none of its code. */
#ifndef CRYPT_TUNING_H
#define CRYPT_TUNING_H

#include "game.h"

/* Prints its address. With `may_change` false the page can only look. */
void open_workbench(game *crypt, bool may_change);
/* These three do nothing while none is open. */
void serve_workbench(game *crypt);
bool is_paused_by_workbench(game *crypt);
void close_workbench(game *crypt);

#endif
