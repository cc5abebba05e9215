/* Inline SVG for the report's page. The style sheet gives the colours. */
#ifndef RPGRUN_SIM_CHARTS_H
#define RPGRUN_SIM_CHARTS_H

#include "sim/summary.h"

/* The one way into the page for what a script has named. Good in text and in quoted attributes. */
void write_escaped(FILE *page, const char *text);

/* A bar with its interval for each side; `scale` is the value that fills the width. A source's
 * damage is divided by type. */
void draw_bars(FILE *page, const summary *made, const finding *found, double scale);
/* Of a finding that has its runs' values. */
void draw_histogram(FILE *page, const summary *made, const finding *found);

#endif
