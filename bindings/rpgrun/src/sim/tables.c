/* A summary as tables of text, and printing them on the terminal. */
#include "sim/summary.h"
#include "support.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FAILURES_SHOWN = 10, MOST_DECIMALS = 6 };

static const struct {
  const char *title, *measure;
  figure_kind first, last;
} topics[TOPICS] = {
    [TOPIC_OUTCOMES] = {"Outcome", "share", FIGURE_OUTCOME, FIGURE_OUTCOME},
    [TOPIC_METRICS] = {"Metric", "mean", FIGURE_DURATION, FIGURE_METRIC},
    [TOPIC_SOURCES] = {"Damage by source", "per run", FIGURE_DAMAGE_BY_SOURCE,
                       FIGURE_DAMAGE_BY_SOURCE},
    [TOPIC_TYPES] = {"Damage by type", "per run", FIGURE_DAMAGE_BY_TYPE, FIGURE_DAMAGE_BY_TYPE},
    [TOPIC_UPTIMES] = {"Buff", "uptime", FIGURE_UPTIME, FIGURE_UPTIME},
};

/* ---- Numbers ---- */

static void write_decimals(char *text, size_t size, double value, int decimals, bool has_sign) {
  snprintf(text, size, has_sign ? "%+.*f" : "%.*f", decimals, value);
  if (strspn(text, "+-0.") == strlen(text)) /* a zero has no sign */
    snprintf(text, size, "%.*f", decimals, 0.0);
}

/* Four significant digits. */
static int decimals_for(double scale) {
  int decimals = 0;
  for (scale = fabs(scale); scale > 0 && scale < 1000 && decimals < MOST_DECIMALS; decimals++)
    scale *= 10;
  return decimals;
}

void write_amount(char text[CELL_SIZE], double value, double scale) {
  write_decimals(text, CELL_SIZE, value, decimals_for(scale), false);
  size_t length = strlen(text);
  while (strchr(text, '.') && strchr("0.", text[length - 1]))
    text[--length] = '\0';
}

static char *add_cell(table_row *row, const char *text) {
  assert(row->cell_count < MOST_CELLS);
  snprintf(row->cells[row->cell_count], CELL_SIZE, "%s", text);
  return row->cells[row->cell_count++];
}

static void write_value(char *text, size_t size, const finding *found, double value,
                        bool has_sign) {
  double scale = fmax(fabs(found->sides[0].value), fabs(found->sides[1].value));
  write_decimals(text, size - 1, is_share(found) ? 100 * value : value,
                 is_share(found) ? 1 : decimals_for(scale), has_sign);
  if (is_share(found))
    memcpy(text + strlen(text), "%", sizeof "%");
}

static void add_value(table_row *row, double value, bool has_sign) {
  write_value(add_cell(row, ""), CELL_SIZE, row->found, value, has_sign);
}

static void add_estimate(table_row *row, estimate made, bool has_sign) {
  char ends[2][CELL_SIZE / 2 - 2];
  add_value(row, made.value, has_sign);
  write_value(ends[0], sizeof ends[0], row->found, made.low, has_sign);
  write_value(ends[1], sizeof ends[1], row->found, made.high, has_sign);
  char *interval = add_cell(row, "-");
  if (made.has_interval)
    snprintf(interval, CELL_SIZE, "%s to %s", ends[0], ends[1]);
}

/* ---- Rows ---- */

static const struct {
  const char *name;
  double percent;
} ranks[] = {{"min", 0}, {"p5", 5}, {"median", 50}, {"p95", 95}, {"max", 100}};

#define RANK_COUNT (sizeof ranks / sizeof *ranks)

static void fill_heading(table_row *row, const summary *made, topic about) {
  bool compares = made->of->side_count > 1;
  row->label = copy_text(topics[about].title);
  add_cell(row, compares ? "A" : topics[about].measure);
  if (compares) {
    add_cell(row, "B");
    add_cell(row, "B - A");
  }
  add_cell(row, "95% interval");
  if (compares)
    add_cell(row, "");
  for (size_t i = 0; !compares && about == TOPIC_METRICS && i < RANK_COUNT; i++)
    add_cell(row, ranks[i].name);
}

static void fill_row(table_row *row, const summary *made, const finding *found) {
  const figure *about = found->about;
  row->found = found;
  row->label =
      format_text("%s%s%s", about->name, about->kind == FIGURE_UPTIME ? " on " : "", about->detail);
  if (made->of->side_count > 1) {
    add_value(row, found->sides[0].value, false);
    add_value(row, found->sides[1].value, false);
    add_estimate(row, found->difference, true);
    const char *direction = found->difference.value > 0 ? "higher" : "lower";
    add_cell(row, is_clear_difference(found) ? direction : "");
    return;
  }
  add_estimate(row, found->sides[0], false);
  for (size_t i = 0; found->sorted[0] && i < RANK_COUNT; i++)
    add_value(row, percentile(found->sorted[0], made->run_count, ranks[i].percent), false);
}

static int compare_places(const void *left_place, const void *right_place) {
  const finding *left = *(const finding *const *)left_place;
  const finding *right = *(const finding *const *)right_place;
  return (left > right) - (left < right);
}

table make_table(const summary *made, topic about, size_t most_rows) {
  finding_list all = findings_of(made, topics[about].first, topics[about].last);
  size_t count = 0;
  const finding **chosen =
      largest_findings(all, about == TOPIC_METRICS ? SIZE_MAX : most_rows, &count);
  if (about == TOPIC_METRICS || about == TOPIC_UPTIMES) /* these are looked up by name */
    qsort(chosen, count, sizeof *chosen, compare_places);
  table filled = {allocate((count + 1) * sizeof(table_row)), count + 1, all.count - count};
  fill_heading(&filled.rows[0], made, about);
  for (size_t i = 0; i < count; i++)
    fill_row(&filled.rows[i + 1], made, chosen[i]);
  free(chosen);
  return filled;
}

void free_table(table *made) {
  for (size_t i = 0; i < made->row_count; i++)
    free(made->rows[i].label);
  free(made->rows);
}

/* ---- The job ---- */

char *describe_runs(const summary *made) {
  const job *whole = made->of;
  uint64_t count = whole->trial_count;
  if (count == 0)
    return format_text("no runs");
  int64_t first = whole->trials[0].seed;
  int64_t last = whole->trials[count - 1].seed;
  char failures[CELL_SIZE] = "";
  if (made->run_count < count)
    snprintf(failures, sizeof failures, "; %" PRIu64 " failed, and %s left out",
             count - made->run_count, count - made->run_count == 1 ? "is" : "are");
  return format_text("%" PRIu64 " run%s, seeds %" PRId64 "..%" PRId64 "%s%s", count,
                     count == 1 ? "" : "s", first, last,
                     (uint64_t)last - (uint64_t)first >= count ? " with gaps" : "", failures);
}

size_t visit_failures(const job *whole,
                      void (*show)(FILE *stream, int64_t seed, const char *cause,
                                   const char *words),
                      FILE *stream) {
  size_t count = 0;
  for (size_t i = 0; i < whole->trial_count; i++)
    for (size_t side = 0; side < whole->side_count; side++) {
      const trial *tried = &whole->trials[i];
      if (!tried->sides[side].failure || ++count > MOST_FAILURES_SHOWN)
        continue;
      char *words =
          format_text("rpgrun --seed %" PRId64 " %s", tried->seed, whole->sides[side].command);
      show(stream, tried->seed, tried->sides[side].failure, words);
      free(words);
    }
  return count > MOST_FAILURES_SHOWN ? count - MOST_FAILURES_SHOWN : 0;
}

/* ---- The terminal ---- */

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
