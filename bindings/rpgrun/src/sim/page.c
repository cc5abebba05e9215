/* A summary as one HTML file with inline SVG. It has no scripts, and may load nothing. */
#include "rpg/internal/embedded.h"
#include "sim/summary.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* As many as the style sheet has. */
enum { TYPE_COLOURS = 8 };

/* The one way into the page for what a script has named. Good in text and in quoted attributes. */
static void write_escaped(FILE *page, const char *text) {
  for (; *text; text++)
    if (strchr("<>&\"'", *text))
      fprintf(page, "&#%d;", *text);
    else
      fputc(*text, page);
}

/* ---- Bars, in percent of the width ---- */

enum { BAR_HEIGHT = 12, BAR_PITCH = 14 };

static int colour_of_type(const summary *made, const char *type) {
  finding_list types = findings_of(made, FIGURE_DAMAGE_BY_TYPE, FIGURE_DAMAGE_BY_TYPE);
  size_t index = 0;
  while (index < types.count && strcmp(types.items[index].about->name, type) != 0)
    index++;
  return (int)(index % TYPE_COLOURS);
}

static void open_bar(FILE *page, const char *palette, int colour, size_t side, double start,
                     double length) {
  fprintf(page, "<rect class='%s%d' x='%.2f%%' width='%.2f%%' y='%d' height='%d'>", palette, colour,
          100 * start, 100 * length, (int)side * BAR_PITCH, BAR_HEIGHT);
}

static void draw_parts(FILE *page, const summary *made, const char *source, size_t side,
                       double scale) {
  finding_list parts = findings_of(made, FIGURE_DAMAGE, FIGURE_DAMAGE);
  double start = 0;
  for (const finding *part = parts.items; part < parts.items + parts.count; part++) {
    if (strcmp(part->about->name, source) != 0)
      continue;
    double value = part->sides[side].value;
    char amount[NUMBER_SIZE];
    write_amount(amount, value, value);
    open_bar(page, "type", colour_of_type(made, part->about->detail), side, start, value / scale);
    fputs("<title>", page);
    write_escaped(page, part->about->detail);
    fprintf(page, ": %s</title></rect>", amount);
    start += value / scale;
  }
}

static void draw_interval(FILE *page, estimate made, size_t side, double scale) {
  int middle = (int)side * BAR_PITCH + BAR_HEIGHT / 2;
  if (made.has_interval)
    fprintf(page, "<line class='interval' x1='%.2f%%' x2='%.2f%%' y1='%d' y2='%d'/>",
            100 * made.low / scale, 100 * made.high / scale, middle, middle);
}

/* A bar with its interval for each side; `scale` is the value that fills the width. A source's
 * damage is divided by type. */
static void draw_bars(FILE *page, const summary *made, const finding *found, double scale) {
  const figure *about = found->about;
  fprintf(page, "<svg height='%d' aria-hidden='true'>",
          (int)(made->of->side_count - 1) * BAR_PITCH + BAR_HEIGHT);
  for (size_t side = 0; side < made->of->side_count; side++) {
    bool is_type = about->kind == FIGURE_DAMAGE_BY_TYPE;
    if (is_share(found)) {
      open_bar(page, "track", 0, side, 0, 1);
      fputs("</rect>", page);
    }
    if (about->kind == FIGURE_DAMAGE_BY_SOURCE) {
      draw_parts(page, made, about->name, side, scale);
    } else {
      open_bar(page, is_type ? "type" : "side",
               is_type ? colour_of_type(made, about->name) : (int)side, side, 0,
               found->sides[side].value / scale);
      fputs("</rect>", page);
    }
    draw_interval(page, found->sides[side], side, scale);
  }
  fputs("</svg>", page);
}

/* ---- Histograms, in the units of their view box ---- */

enum { MOST_BINS = 40, WIDEST_BIN = 64 };
enum { LEFT = 40, TOP = 8, PLOT_WIDTH = 400, PLOT_HEIGHT = 130, MARGIN = 22 };

typedef struct histogram {
  double start, width; /* of the first bin */
  bool is_by_value;    /* each bin holds one whole number */
  size_t bin_count;
  double shares[MOST_SIDES][MOST_BINS + 2];
  double highest;
} histogram;

/* The least of 1, 2, 5, 10, 20 and so on, from a millionth, that is at least `least`. */
static double round_step(double least) {
  static const double factors[] = {1, 2, 5};
  for (double millionths = 1;; millionths *= 10) /* NOLINT(cert-flp30-c): whole numbers */
    for (size_t i = 0; i < sizeof factors / sizeof *factors; i++)
      if (factors[i] * millionths / 1e6 >= least)
        return factors[i] * millionths / 1e6;
}

static histogram sort_into_bins(const summary *made, const finding *found) {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  bool is_whole = true;
  for (size_t side = 0; side < made->of->side_count; side++)
    for (size_t run = 0; run < made->run_count; run++) {
      double value = found->sorted[side][run];
      low = fmin(low, value);
      high = fmax(high, value);
      is_whole &= value == floor(value);
    }
  double wanted = fmin(MOST_BINS, 8 + sqrt((double)made->run_count));
  double least = low < high ? (high - low) / wanted : fabs(low) / 100;
  histogram bins = {.width = round_step(fmax(least, is_whole ? 1 : 0))};
  bins.is_by_value = is_whole && bins.width == 1;
  bins.start = floor(low / bins.width + 1e-9) * bins.width;
  for (size_t side = 0; side < made->of->side_count; side++)
    for (size_t run = 0; run < made->run_count; run++) {
      double place = (found->sorted[side][run] - bins.start) / bins.width + 1e-9;
      size_t bin = (size_t)fmin(fmax(place, 0), MOST_BINS + 1);
      bins.shares[side][bin] += 1 / (double)made->run_count;
      bins.highest = fmax(bins.highest, bins.shares[side][bin]);
      bins.bin_count = bin >= bins.bin_count ? bin + 1 : bins.bin_count;
    }
  return bins;
}

static void draw_axes(FILE *page, const histogram *bins, double pitch, double top_share) {
  double share_step = round_step(top_share / 4);
  for (int line = 0; line * share_step <= top_share * 1.001; line++) {
    double y = TOP + PLOT_HEIGHT * (1 - line * share_step / top_share);
    fprintf(page,
            "<line class='grid' x1='%d' x2='%d' y1='%.1f' y2='%.1f'/>"
            "<text x='%d' y='%.1f' text-anchor='end'>%g%%</text>",
            LEFT, LEFT + PLOT_WIDTH, y, y, LEFT - 6, y + 4, 100 * line * share_step);
  }
  double span = bins->width * (double)bins->bin_count;
  double step = round_step(fmax(span / 7, bins->width));
  double last = bins->start + span - (bins->is_by_value ? 1 : 0);
  double first = ceil(bins->start / step - 1e-9);
  for (int label = 0; label <= MOST_BINS && (first + label) * step <= last + step / 1e6; label++) {
    double value = (first + label) * step;
    double bin = (value - bins->start) / bins->width + (bins->is_by_value ? 0.5 : 0);
    char text[NUMBER_SIZE];
    write_amount(text, value, step);
    fprintf(page, "<text x='%.1f' y='%d' text-anchor='middle'>%s</text>", LEFT + bin * pitch,
            TOP + PLOT_HEIGHT + 16, text);
  }
}

/* Of a finding that has its runs' values. */
static void draw_histogram(FILE *page, const summary *made, const finding *found) {
  histogram bins = sort_into_bins(made, found);
  double pitch = PLOT_WIDTH / (double)bins.bin_count;
  double share_step = round_step(bins.highest / 4 - 1e-9);
  double top_share = ceil(bins.highest / share_step - 1e-9) * share_step;
  double filled = fmin(0.88 * pitch, WIDEST_BIN);
  double width = filled / (double)made->of->side_count;
  fprintf(page, "<svg viewBox='0 0 %d %d' role='img' aria-label='Histogram'>",
          LEFT + PLOT_WIDTH + MARGIN, TOP + PLOT_HEIGHT + MARGIN);
  draw_axes(page, &bins, pitch, top_share);
  for (size_t side = 0; side < made->of->side_count; side++)
    for (size_t bin = 0; bin < bins.bin_count; bin++) {
      double share = bins.shares[side][bin];
      double height = fmax(PLOT_HEIGHT * share / top_share, 1);
      if (share > 0)
        fprintf(page,
                "<rect class='side%d' x='%.1f' y='%.1f' width='%.1f' height='%.1f'>"
                "<title>%.1f%% of runs</title></rect>",
                (int)side, LEFT + ((double)bin + 0.5) * pitch - filled / 2 + (double)side * width,
                TOP + PLOT_HEIGHT - height, width, height, 100 * share);
    }
  fputs("</svg>", page);
}

/* ---- The page ---- */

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
  if (made->of->side_count > 1) {
    char *files = describe_differing_files(made->of);
    write_element(page, "p", files);
    free(files);
  }
  char *runs = describe_runs(made);
  write_element(page, "p", runs);
  free(runs);
  fprintf(page, "</header>\n<main class='%s'>\n", made->of->side_count > 1 ? "versus" : "single");
}

static void write_failure(FILE *page, int64_t seed, const char *cause, const char *words) {
  fprintf(page, "<p><b>Seed %" PRId64 ":</b> ", seed);
  write_escaped(page, cause);
  write_element(page, "code", words);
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

/* The value that fills a bar: the whole for a share, else the most that the table shows of that
 * kind of figure. */
static double scale_of(const table *shown, figure_kind kind) {
  double scale = 0;
  for (size_t i = 1; i < shown->row_count; i++) {
    const finding *found = shown->rows[i].found;
    if (found->about->kind == kind)
      scale = fmax(scale, is_share(found) ? 1 : fmax(found->sides[0].high, found->sides[1].high));
  }
  return scale > 0 ? scale : 1;
}

static void write_table(FILE *page, const summary *made, const table *shown, bool has_bars) {
  fprintf(page, "<div class='scrolls'><table%s>\n", has_bars ? " class='bars'" : "");
  for (const table_row *row = shown->rows; row < shown->rows + shown->row_count; row++) {
    fputs(row->is_marked ? "<tr class='clear'>" : "<tr>", page);
    write_element(page, "th", row->label);
    if (has_bars) {
      fputs("<td class='chart'>", page);
      if (row->found)
        draw_bars(page, made, row->found, scale_of(shown, row->found->about->kind));
      fputs("</td>", page);
    }
    for (size_t i = 0; i < row->cell_count; i++)
      write_element(page, row->found ? "td" : "th", row->cells[i]);
    fputs("</tr>\n", page);
  }
  fputs("</table></div>\n", page);
  if (shown->left_out > 0)
    fprintf(page, "<p>And %lu smaller.</p>\n", (unsigned long)shown->left_out);
  for (size_t i = 0; i < shown->note_count; i++)
    write_element(page, "p", shown->notes[i]);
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
      [TOPIC_METRICS_BY_OUTCOME] = {"split", "Metrics by outcome",
                                    "The mean of the runs that ended so, here and below."},
      [TOPIC_TEAMS] = {"teams", "Teams", "Life removed, life restored and deaths in a run."},
      [TOPIC_DEATHS] = {"deaths", "Deaths", "Of the entities of each name, in a run."},
      [TOPIC_TYPES] = {"types", "Damage by type", "Life removed in a run."},
      [TOPIC_SOURCES] = {"sources", "Damage by source", "Life removed in a run, coloured by type."},
      [TOPIC_CAUSES] = {"causes", "Damage by cause",
                        "Life removed in a run, by the ability, effect or rule that dealt it."},
      [TOPIC_DAMAGE_TAKEN] = {"damage-taken", "Damage taken", "Life lost to hits in a run."},
      [TOPIC_HEALERS] = {"healers", "Healing by source", "Life restored in a run."},
      [TOPIC_HEALING_TAKEN] = {"healing-taken", "Healing taken",
                               "Life regained by heals in a run."},
      [TOPIC_UPTIMES] = {"uptimes", "Buff uptimes", "Of the time that the holder is alive."},
  };
  table shown = make_table(made, about, MOST_ROWS);
  if (shown.row_count > 1) {
    fprintf(page, "<section id='%s'><h2>%s</h2><p>%s</p>\n", sections[about].id,
            sections[about].title, sections[about].note);
    write_table(page, made, &shown, about != TOPIC_METRICS && about != TOPIC_METRICS_BY_OUTCOME);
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
                                     "its interval leaves out 0, unless it rounds to nothing."
                                   : "");
}
