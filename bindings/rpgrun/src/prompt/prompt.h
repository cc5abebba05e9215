/* rpgrun -i. What it evaluates, shows and completes is in lua/prompt.lua. */
#ifndef RPGRUN_PROMPT_H
#define RPGRUN_PROMPT_H

#include "session.h"

/* Until the input ends, or the session must start over. It fails only if it cannot begin. */
rpg_status run_prompt(session *playing);

#endif
