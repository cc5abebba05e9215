/* The things that a run is measured by, each known by its index in a table. */
#ifndef RPGRUN_SIM_FIGURES_H
#define RPGRUN_SIM_FIGURES_H

#include "rpg/base.h"

/* In the order of a report. */
typedef enum figure_kind {
  FIGURE_OUTCOME,          /* 1 in each run that ends with it */
  FIGURE_DURATION,         /* simulated seconds */
  FIGURE_METRIC,           /* from rpg.metric */
  FIGURE_DAMAGE_BY_SOURCE, /* life removed by the entities of a name */
  FIGURE_DAMAGE_BY_TYPE,
  FIGURE_DAMAGE,   /* by source; the detail is the type */
  FIGURE_UPTIME,   /* seconds that a buff was on the living; the detail is their name */
  FIGURE_LIFETIME, /* seconds that the entities of a name were alive */
  FIGURE_KINDS
} figure_kind;

typedef struct figure {
  figure_kind kind;
  const char *name, *detail; /* the detail is empty where it has none */
} figure;

/* Owns its texts. Starts as all zeros. */
typedef struct figure_table {
  figure *items;
  size_t count, capacity;
  size_t *slots; /* a hash table of twice the capacity: an index + 1, or 0 */
} figure_table;

/* Adds it if it is new. */
size_t index_of_figure(figure_table *table, figure wanted);
/* The indices by kind, then by name; the caller frees them. All that is shown or saved goes in this
 * order, so that it does not matter which run came first. */
size_t *figures_in_order(const figure_table *table);
void free_figures(figure_table *table);

#endif
