/* What decides a simulation's runs, in the form that its parts are compared by. */
#ifndef RPGRUN_SIM_SETTINGS_H
#define RPGRUN_SIM_SETTINGS_H

#include "command_line.h"
#include "sim/job.h"

/* Without trials. The first operand is the script. */
job new_job(const request *asked);

#endif
