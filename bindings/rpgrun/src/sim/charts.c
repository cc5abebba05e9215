#include "sim/charts.h"

#include "sim/tables.h"

#include <math.h>
#include <string.h>

/* As many as the style sheet has. */
enum { TYPE_COLOURS = 8 };

void write_escaped(FILE *page, const char *text) {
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
    char amount[CELL_SIZE];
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

void draw_bars(FILE *page, const summary *made, const finding *found, double scale) {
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
    char text[CELL_SIZE];
    write_amount(text, value, step);
    fprintf(page, "<text x='%.1f' y='%d' text-anchor='middle'>%s</text>", LEFT + bin * pitch,
            TOP + PLOT_HEIGHT + 16, text);
  }
}

void draw_histogram(FILE *page, const summary *made, const finding *found) {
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
