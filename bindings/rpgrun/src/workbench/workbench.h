/* The workbench: a world that a page in the browser shows and edits. */
#ifndef RPGRUN_WORKBENCH_WORKBENCH_H
#define RPGRUN_WORKBENCH_WORKBENCH_H

#include "command_line.h"

/* Serves until Ctrl-C. The first operand is the script. */
enum exit_status run_workbench(const request *asked);

#endif
