/* A summary as tables of text, and printing them on the terminal. */
#include "platform.h"
#include "sim/summary.h"
#include "support.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FAILURES_SHOWN = 10, MOST_MEMBERS_SHOWN = 8, MOST_DECIMALS = 6 };

static const struct {
  const char *title, *measure;
  figure_kind first, last;
} topics[TOPICS] = {
    [TOPIC_OUTCOMES] = {"Outcome", "share", FIGURE_OUTCOME, FIGURE_OUTCOME},
    [TOPIC_METRICS] = {"Metric", "mean", FIGURE_DURATION, FIGURE_METRIC},
    [TOPIC_METRICS_BY_OUTCOME] = {"Metric by outcome", NULL, FIGURE_DURATION, FIGURE_METRIC},
    [TOPIC_TEAMS] = {"Teams", "per run", FIGURE_TEAM_DAMAGE, FIGURE_TEAM_DEATHS},
    [TOPIC_DEATHS] = {"Deaths", "per run", FIGURE_DEATHS, FIGURE_DEATHS},
    [TOPIC_TYPES] = {"Damage by type", "per run", FIGURE_DAMAGE_BY_TYPE, FIGURE_DAMAGE_BY_TYPE},
    [TOPIC_SOURCES] = {"Damage by source", "per run", FIGURE_DAMAGE_BY_SOURCE,
                       FIGURE_DAMAGE_BY_SOURCE},
    [TOPIC_CAUSES] = {"Damage by cause", "per run", FIGURE_DAMAGE_BY_CAUSE, FIGURE_DAMAGE_BY_CAUSE},
    [TOPIC_DAMAGE_TAKEN] = {"Damage taken", "per run", FIGURE_DAMAGE_TAKEN, FIGURE_DAMAGE_TAKEN},
    [TOPIC_HEALERS] = {"Healing by source", "per run", FIGURE_HEALING_BY_SOURCE,
                       FIGURE_HEALING_BY_SOURCE},
    [TOPIC_HEALING_TAKEN] = {"Healing taken", "per run", FIGURE_HEALING_TAKEN,
                             FIGURE_HEALING_TAKEN},
    [TOPIC_UPTIMES] = {"Buff", "uptime", FIGURE_UPTIME, FIGURE_UPTIME},
};

/* ---- Numbers ---- */

static bool reads_as_zero(const char *number) { return !strpbrk(number, "123456789"); }

static void write_decimals(char text[NUMBER_SIZE], double value, int decimals, bool has_sign) {
  snprintf(text, NUMBER_SIZE, has_sign ? "%+.*f" : "%.*f", decimals, value);
  if (reads_as_zero(text)) /* a zero has no sign */
    snprintf(text, NUMBER_SIZE, "%.*f", decimals, 0.0);
}

/* Four significant digits. */
static int decimals_for(double scale) {
  int decimals = 0;
  for (scale = fabs(scale); scale > 0 && scale < 1000 && decimals < MOST_DECIMALS; decimals++)
    scale *= 10;
  return decimals;
}

void write_amount(char text[NUMBER_SIZE], double value, double scale) {
  write_decimals(text, value, decimals_for(scale), false);
  size_t length = strlen(text);
  while (strchr(text, '.') && strchr("0.", text[length - 1]))
    text[--length] = '\0';
}

/* The caller frees it. */
static char *format_value(const finding *found, double value, bool has_sign) {
  double scale = fmax(fabs(found->sides[0].value), fabs(found->sides[1].value));
  char text[NUMBER_SIZE];
  write_decimals(text, is_share(found) ? 100 * value : value,
                 is_share(found) ? 1 : decimals_for(scale), has_sign);
  return format_text("%s%s", text, is_share(found) ? "%" : "");
}

/* The row takes the text over. */
static const char *add_cell(table_row *row, char *text) {
  assert(row->cell_count < MOST_CELLS);
  return row->cells[row->cell_count++] = text;
}

static const char *add_value(table_row *row, double value, bool has_sign) {
  return add_cell(row, format_value(row->found, value, has_sign));
}

static void add_interval(table_row *row, estimate made, bool has_sign) {
  char *low = format_value(row->found, made.low, has_sign);
  char *high = format_value(row->found, made.high, has_sign);
  add_cell(row, made.has_interval ? format_text("%s to %s", low, high) : copy_text("-"));
  free(low);
  free(high);
}

/* ---- Rows ---- */

static const struct {
  const char *name;
  double percent;
} ranks[] = {{"min", 0}, {"p5", 5}, {"median", 50}, {"p95", 95}, {"max", 100}};

#define RANK_COUNT (sizeof ranks / sizeof *ranks)

static bool is_split(topic about) { return about != TOPIC_OUTCOMES && about != TOPIC_METRICS; }

static void fill_heading(table_row *row, const summary *made, topic about) {
  static const char *const compared[] = {"A", "B", "B - A", "95% interval", ""};
  row->label = copy_text(topics[about].title);
  if (made->of->side_count > 1) {
    for (size_t i = 0; i < sizeof compared / sizeof *compared; i++)
      add_cell(row, copy_text(compared[i]));
    return;
  }
  if (topics[about].measure) {
    add_cell(row, copy_text(topics[about].measure));
    add_cell(row, copy_text("95% interval"));
  }
  for (size_t i = 0; about == TOPIC_METRICS && i < RANK_COUNT; i++)
    add_cell(row, copy_text(ranks[i].name));
  for (size_t i = 0; is_split(about) && i < made->split_count; i++)
    add_cell(row, format_text("if %s", made->splits[i]->about->name));
}

static char *label_of(const figure *about) {
  switch (about->kind) {
  case FIGURE_TEAM_DAMAGE:
    return format_text("damage by team %s", about->name);
  case FIGURE_TEAM_DAMAGE_TAKEN:
    return format_text("damage to team %s", about->name);
  case FIGURE_TEAM_HEALING_TAKEN:
    return format_text("healing of team %s", about->name);
  case FIGURE_TEAM_DEATHS:
    return format_text("deaths in team %s", about->name);
  case FIGURE_UPTIME:
    return format_text("%s on %s", about->name, about->detail);
  default:
    return *about->detail ? format_text("%s (%s)", about->name, about->detail)
                          : copy_text(about->name);
  }
}

static void add_comparison(table_row *row) {
  const estimate difference = row->found->difference;
  add_value(row, row->found->sides[0].value, false);
  add_value(row, row->found->sides[1].value, false);
  const char *shown = add_value(row, difference.value, true);
  add_interval(row, difference, true);
  row->is_marked = difference.has_interval && (difference.low > 0 || difference.high < 0) &&
                   !reads_as_zero(shown);
  const char *direction = difference.value > 0 ? "higher" : "lower";
  add_cell(row, copy_text(row->is_marked ? direction : ""));
}

static void fill_row(table_row *row, const summary *made, topic about, const finding *found) {
  row->found = found;
  row->label = label_of(found->about);
  if (made->of->side_count > 1) {
    add_comparison(row);
    return;
  }
  if (topics[about].measure) {
    add_value(row, found->sides[0].value, false);
    add_interval(row, found->sides[0], false);
  }
  for (size_t i = 0; about == TOPIC_METRICS && i < RANK_COUNT; i++)
    add_value(row, percentile(found->sorted[0], made->run_count, ranks[i].percent), false);
  for (size_t i = 0; is_split(about) && i < made->split_count; i++)
    add_value(row, found->by_outcome[0][i].value, false);
}

/* ---- Tables ---- */

/* A note for each team that has a row, with the names of its members. */
static void add_members(table *filled, const summary *made) {
  finding_list members = findings_of(made, FIGURE_TEAM_MEMBER, FIGURE_TEAM_MEMBER);
  for (size_t first = 0, end = 0; first < members.count; first = end) {
    const char *team = members.items[first].about->name;
    char *note = format_text("Team %s:", team);
    for (; end < members.count && strcmp(members.items[end].about->name, team) == 0; end++)
      if (end - first < MOST_MEMBERS_SHOWN)
        append_text(&note, "%s %s", end > first ? "," : "", members.items[end].about->detail);
    if (end - first > MOST_MEMBERS_SHOWN)
      append_text(&note, " and %lu more", (unsigned long)(end - first - MOST_MEMBERS_SHOWN));
    bool has_row = false;
    for (size_t i = 1; i < filled->row_count; i++)
      has_row |= strcmp(filled->rows[i].found->about->name, team) == 0;
    if (has_row)
      PUSH(filled->notes, filled->note_count, note);
    else
      free(note);
  }
}

/* False if its table would only repeat the others. */
static bool is_worth_showing(const summary *made, topic about) {
  if (about == TOPIC_TEAMS)
    return findings_of(made, FIGURE_TEAM_DEATHS, FIGURE_TEAM_DEATHS).count > 1;
  return about != TOPIC_METRICS_BY_OUTCOME || (made->split_count > 0 && made->of->side_count == 1);
}

static int compare_places(const void *left_place, const void *right_place) {
  const finding *left = *(const finding *const *)left_place;
  const finding *right = *(const finding *const *)right_place;
  return (left > right) - (left < right);
}

table make_table(const summary *made, topic about, size_t most_rows) {
  finding_list all = findings_of(made, topics[about].first, topics[about].last);
  if (!is_worth_showing(made, about))
    all.count = 0;
  size_t count = 0;
  bool has_metrics = topics[about].last == FIGURE_METRIC;
  const finding **chosen = largest_findings(all, has_metrics ? SIZE_MAX : most_rows, &count);
  if (has_metrics || about == TOPIC_TEAMS || about == TOPIC_UPTIMES) /* looked up by name */
    qsort(chosen, count, sizeof *chosen, compare_places);
  table filled = {.rows = allocate((count + 1) * sizeof(table_row)),
                  .row_count = count + 1,
                  .left_out = all.count - count};
  fill_heading(&filled.rows[0], made, about);
  for (size_t i = 0; i < count; i++)
    fill_row(&filled.rows[i + 1], made, about, chosen[i]);
  if (about == TOPIC_TEAMS)
    add_members(&filled, made);
  free(chosen);
  return filled;
}

void free_table(table *made) {
  for (table_row *row = made->rows; row < made->rows + made->row_count; row++) {
    free(row->label);
    for (size_t i = 0; i < row->cell_count; i++)
      free(row->cells[i]);
  }
  for (size_t i = 0; i < made->note_count; i++)
    free(made->notes[i]);
  free(made->rows);
  free(made->notes);
}

/* ---- The job ---- */

char *describe_runs(const summary *made) {
  const job *whole = made->of;
  uint64_t count = whole->trial_count;
  if (count == 0)
    return format_text("no runs");
  int64_t first = whole->trials[0].seed;
  int64_t last = whole->trials[count - 1].seed;
  char failures[2 * NUMBER_SIZE] = "";
  if (made->run_count < count)
    snprintf(failures, sizeof failures, "; %" PRIu64 " failed, and %s left out",
             count - made->run_count, count - made->run_count == 1 ? "is" : "are");
  return format_text("%" PRIu64 " run%s, seeds %" PRId64 "..%" PRId64 "%s%s", count,
                     count == 1 ? "" : "s", first, last,
                     (uint64_t)last - (uint64_t)first >= count ? " with gaps" : "", failures);
}

/* The hash of each file but the script itself. */
static json_t *modules_of(const scenario *side) {
  json_t *files = json_copy(side->files);
  json_object_del(files, base_name(side->script));
  return files;
}

static int compare_texts(const void *left, const void *right) {
  return strcmp(*(char *const *)left, *(char *const *)right);
}

char *describe_differing_files(const job *whole) {
  char **names = NULL;
  size_t count = 0;
  json_t *modules[MOST_SIDES] = {modules_of(&whole->sides[0]), modules_of(&whole->sides[1])};
  for (size_t side = 0; side < MOST_SIDES; side++) {
    const char *name = NULL;
    json_t *hash = NULL;
    json_object_foreach(modules[side], name, hash) {
      const json_t *other = json_object_get(modules[1 - side], name);
      if (!other)
        PUSH(names, count, format_text("%s (only in %c)", name, "AB"[side]));
      else if (side == 0 && !json_equal(hash, other))
        PUSH(names, count, copy_text(name));
    }
  }
  /* The two scripts are compared with each other, whatever their names. */
  const char *first = base_name(whole->sides[0].script);
  const char *second = base_name(whole->sides[1].script);
  if (strcmp(text_member(whole->sides[0].files, first),
             text_member(whole->sides[1].files, second)) != 0)
    PUSH(names, count,
         strcmp(first, second) == 0 ? copy_text(first) : format_text("%s and %s", first, second));

  char *line = copy_text(count > 0 ? "Files that differ:" : "No file differs.");
  if (count > 0)
    qsort(names, count, sizeof *names, compare_texts);
  for (size_t i = 0; i < count; i++) {
    append_text(&line, "%s %s", i > 0 ? "," : "", names[i]);
    free(names[i]);
  }
  free(names);
  json_decref(modules[0]);
  json_decref(modules[1]);
  return line;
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
      printf("%*s%s", widths[i] + GUTTER - width_of(row->cells[i]), "", row->cells[i]);
    putchar('\n');
  }
  if (shown->left_out > 0)
    printf("  and %lu smaller (--json has them all)\n", (unsigned long)shown->left_out);
  for (size_t i = 0; i < shown->note_count; i++)
    printf("  %s\n", shown->notes[i]);
}

void print_summary(const summary *made) {
  const scenario *sides = made->of->sides;
  char *runs = describe_runs(made);
  if (made->of->side_count > 1) {
    char *files = describe_differing_files(made->of);
    printf("A: %s\nB: %s\n%s\n%s\n", sides[0].script, sides[1].script, files, runs);
    free(files);
  } else {
    printf("%s: %s\n", sides[0].script, runs);
  }
  free(runs);

  table tables[TOPICS];
  int label_width = 0;
  for (topic about = 0; about < TOPICS; about++) {
    tables[about] = make_table(made, about, MOST_ROWS);
    for (size_t i = 0; tables[about].row_count > 1 && i < tables[about].row_count; i++)
      label_width = wider(label_width, tables[about].rows[i].label);
  }
  for (topic about = 0; about < TOPICS; about++) {
    if (tables[about].row_count > 1)
      print_table(&tables[about], label_width);
    free_table(&tables[about]);
  }
}
