/* A summary as tables of text, which the terminal and the page both show. */
#ifndef RPGRUN_SIM_TABLES_H
#define RPGRUN_SIM_TABLES_H

#include "sim/summary.h"

enum { MOST_CELLS = 8, CELL_SIZE = 80 };

typedef enum topic {
  TOPIC_OUTCOMES,
  TOPIC_METRICS,
  TOPIC_TYPES, /* first, as the key to the colours of the next */
  TOPIC_SOURCES,
  TOPIC_UPTIMES,
  TOPICS
} topic;

typedef struct table_row {
  const finding *found; /* null in the heading */
  char *label;
  char cells[MOST_CELLS][CELL_SIZE];
  size_t cell_count;
} table_row;

typedef struct table {
  table_row *rows; /* the heading, then the findings */
  size_t row_count;
  size_t left_out; /* the smallest findings, for want of room */
} table;

table make_table(const summary *made, topic about, size_t most_rows);
void free_table(table *made);
/* With as many decimals as values of the size `scale` deserve. */
void write_amount(char text[CELL_SIZE], double value, double scale);
/* "1000 runs, seeds 1..1000, 2 failed". The caller frees it. */
char *describe_runs(const summary *made);

/* Calls `show` for the first few runs that failed, and gives the number of the others. */
size_t visit_failures(const job *whole,
                      void (*show)(FILE *stream, int64_t seed, const char *cause,
                                   const char *words),
                      FILE *stream);

void print_summary(const summary *made);
void write_page(const summary *made, FILE *page);

#endif
