/* The workbench on a script that it runs itself, as `rpgrun edit` has it. */
#ifndef RPG_SCRIPT_WORKBENCH_H
#define RPG_SCRIPT_WORKBENCH_H

#include "rpg/workbench.h"

#define RPG_WORKBENCH_MESSAGE_SIZE 512

typedef struct rpg_workbench_script {
  rpg_text_list arguments; /* the first is the script's path. They must outlast the workbench */
  void *context;
  /* A new runtime with its script folders, for each run of the script. Null if there is none. */
  rpg_runtime *(*create_runtime)(void *context);
} rpg_workbench_script;

/* Everything is allowed, and rpg_workbench_serve() ticks the world. An error in the script is shown
 * in the page. Null, with the cause in `message`, on any other. Closing it does not wait for the
 * server's threads, so the program should end then. */
rpg_workbench *rpg_workbench_open_script(const rpg_workbench_script *script,
                                         const rpg_workbench_def *def,
                                         char message[RPG_WORKBENCH_MESSAGE_SIZE]);

#endif
