/* A summary as one HTML file. It has no scripts, and its policy lets it load nothing. */
#include "rpg/internal/embedded.h"
#include "sim/charts.h"
#include "sim/tables.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_ROWS = 200 };

extern const rpg_embedded_file rpgrun_report_style[];

static void write_element(FILE *page, const char *tag, const char *text) {
  fprintf(page, "<%s>", tag);
  write_escaped(page, text);
  fprintf(page, "</%s>", tag);
}

static void write_head(FILE *page, const summary *made) {
  const scenario *sides = made->of->sides;
  fputs("<!DOCTYPE html>\n<html lang='en'>\n<meta charset='utf-8'>\n"
        "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
        "<meta http-equiv='Content-Security-Policy' "
        "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n",
        page);
  write_element(page, "title", sides[0].script);
  fputs("\n<style>\n", page);
  fwrite(rpgrun_report_style->bytes, 1, rpgrun_report_style->size, page);
  fputs("</style>\n<header><h1>", page);
  for (size_t side = 0; side < made->of->side_count; side++) {
    if (made->of->side_count > 1)
      fprintf(page, "<span class='key side%d'>%c</span>", (int)side, "AB"[side]);
    write_escaped(page, sides[side].script);
  }
  fputs("</h1>", page);
  char *runs = describe_runs(made);
  write_element(page, "p", runs);
  free(runs);
  fputs("</header>\n<main>\n", page);
}

static void write_failure(FILE *page, int64_t seed, const char *cause, const char *command) {
  fprintf(page, "<p><b>Seed %" PRId64 ":</b> ", seed);
  write_escaped(page, cause);
  write_element(page, "code", command);
  fputs("</p>\n", page);
}

static void write_failures(FILE *page, const summary *made) {
  if (made->run_count == made->of->trial_count)
    return;
  fputs("<section class='failures'><h2>Failed seeds</h2>\n", page);
  size_t others = visit_failures(made->of, write_failure, page);
  if (others > 0)
    fprintf(page, "<p>And %lu more.</p>", (unsigned long)others);
  fputs("</section>\n", page);
}

/* The value that fills a bar: the whole for a share, else the most that the table shows. */
static double scale_of(const table *shown) {
  double scale = 0;
  for (size_t i = 1; i < shown->row_count; i++) {
    const finding *found = shown->rows[i].found;
    scale = fmax(scale, is_share(found) ? 1 : fmax(found->sides[0].high, found->sides[1].high));
  }
  return scale > 0 ? scale : 1;
}

static void write_table(FILE *page, const summary *made, const table *shown, bool has_bars) {
  double scale = scale_of(shown);
  fprintf(page, "<div class='scrolls'><table%s>\n", has_bars ? " class='bars'" : "");
  for (const table_row *row = shown->rows; row < shown->rows + shown->row_count; row++) {
    fputs(row->found && is_clear_difference(row->found) ? "<tr class='clear'>" : "<tr>", page);
    write_element(page, "th", row->label);
    if (has_bars) {
      fputs("<td class='chart'>", page);
      if (row->found)
        draw_bars(page, made, row->found, scale);
      fputs("</td>", page);
    }
    for (size_t i = 0; i < row->cell_count; i++)
      write_element(page, row->found ? "td" : "th", row->cells[i]);
    fputs("</tr>\n", page);
  }
  fputs("</table></div>\n", page);
  if (shown->left_out > 0)
    fprintf(page, "<p>And %lu smaller.</p>\n", (unsigned long)shown->left_out);
}

static void write_histograms(FILE *page, const summary *made, const table *shown) {
  fputs("<div class='histograms'>\n", page);
  for (size_t i = 1; i < shown->row_count; i++) {
    fputs("<figure>", page);
    write_element(page, "figcaption", shown->rows[i].label);
    draw_histogram(page, made, shown->rows[i].found);
    fputs("</figure>\n", page);
  }
  fputs("</div>\n", page);
}

static void write_topic(FILE *page, const summary *made, topic about) {
  static const struct {
    const char *id, *title, *note;
  } sections[TOPICS] = {
      [TOPIC_OUTCOMES] = {"outcomes", "Outcomes", "How the runs ended."},
      [TOPIC_METRICS] = {"metrics", "Metrics", "The histograms show shares of the runs."},
      [TOPIC_SOURCES] = {"sources", "Damage by source", "Life removed in a run, coloured by type."},
      [TOPIC_TYPES] = {"types", "Damage by type", "Life removed in a run."},
      [TOPIC_UPTIMES] = {"uptimes", "Buff uptimes", "Of the time that the holder is alive."},
  };
  table shown = make_table(made, about, MOST_ROWS);
  if (shown.row_count > 1) {
    fprintf(page, "<section id='%s'><h2>%s</h2><p>%s</p>\n", sections[about].id,
            sections[about].title, sections[about].note);
    write_table(page, made, &shown, about != TOPIC_METRICS);
    if (about == TOPIC_METRICS)
      write_histograms(page, made, &shown);
    fputs("</section>\n", page);
  }
  free_table(&shown);
}

void write_page(const summary *made, FILE *page) {
  write_head(page, made);
  write_failures(page, made);
  for (topic about = 0; about < TOPICS; about++)
    write_topic(page, made, about);
  fprintf(page, "</main>\n<footer>The line on a bar is its 95%% interval.%s</footer>\n</html>\n",
          made->of->side_count > 1 ? " Of two bars, A is the upper. A difference is marked where "
                                     "its interval leaves out 0."
                                   : "");
}
