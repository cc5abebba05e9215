/* A summary on standard output. */
#include "sim/tables.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ROWS = 40, GUTTER = 2 };

/* In a terminal's columns: East Asian characters, from U+3000 on, take two. */
static int width_of(const char *text) {
  int width = 0;
  for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++)
    width += ((*byte & 0xC0) != 0x80) + (*byte >= 0xE3);
  return width;
}

static int wider(int width, const char *text) {
  return width_of(text) > width ? width_of(text) : width;
}

static void print_table(const table *shown, int label_width) {
  int widths[MOST_CELLS] = {0};
  for (const table_row *row = shown->rows; row < shown->rows + shown->row_count; row++)
    for (size_t i = 0; i < row->cell_count; i++)
      widths[i] = wider(widths[i], row->cells[i]);
  putchar('\n');
  for (const table_row *row = shown->rows; row < shown->rows + shown->row_count; row++) {
    int indent = row->found ? GUTTER : 0;
    printf("%*s%s%*s", indent, "", row->label, label_width + GUTTER - indent - width_of(row->label),
           "");
    for (size_t i = 0; i < row->cell_count && *row->cells[i]; i++)
      printf("%*s", widths[i] + GUTTER, row->cells[i]);
    putchar('\n');
  }
  if (shown->left_out > 0)
    printf("  and %lu smaller (--json has them all)\n", (unsigned long)shown->left_out);
}

void print_summary(const summary *made) {
  const scenario *sides = made->of->sides;
  char *runs = describe_runs(made);
  if (made->of->side_count > 1)
    printf("A: %s\nB: %s\n%s\n", sides[0].script, sides[1].script, runs);
  else
    printf("%s: %s\n", sides[0].script, runs);
  free(runs);

  table tables[TOPICS];
  int label_width = 0;
  for (topic about = 0; about < TOPICS; about++) {
    tables[about] = make_table(made, about, MOST_ROWS);
    for (size_t i = 0; i < tables[about].row_count; i++)
      label_width = wider(label_width, tables[about].rows[i].label);
  }
  for (topic about = 0; about < TOPICS; about++) {
    if (tables[about].row_count > 1)
      print_table(&tables[about], label_width);
    free_table(&tables[about]);
  }
}
