/* Measuring one run, by observing its events. */
#ifndef RPGRUN_SIM_TALLY_H
#define RPGRUN_SIM_TALLY_H

#include "sim/job.h"

/* The sum of each figure of one run. Starts as all zeros. */
typedef struct totals {
  figure_table figures;
  rpg_number *values; /* by the figure's index */
} totals;

void add_to_total(totals *sums, figure measured, rpg_number amount);
void free_totals(totals *sums);

typedef struct tally tally;

/* The tally becomes the world's observer. */
tally *start_tally(rpg_world *world);
/* Adds what it saw, and the world's time and metrics, to `sums`; and frees it. */
void finish_tally(tally *counting, totals *sums);

#endif
