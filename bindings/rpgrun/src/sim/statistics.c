#include "sim/statistics.h"

#include <math.h>

/* The 97.5th percentile of the normal distribution. */
#define NORMAL_QUANTILE 1.959963984540054

/* The same of Student's t, to six decimals: beyond the table, by the Cornish-Fisher expansion. */
static double student_quantile(size_t freedom) {
  static const double table[] = {12.706205, 4.302653, 3.182446, 2.776445, 2.570582, 2.446912,
                                 2.364624,  2.306004, 2.262157, 2.228139, 2.200985, 2.178813,
                                 2.160369,  2.144787, 2.131450, 2.119905, 2.109816, 2.100922};
  if (freedom <= sizeof table / sizeof *table)
    return table[freedom - 1];
  double x = 1 / (double)freedom;
  return NORMAL_QUANTILE + x * (2.37227123 + x * (2.82249862 + x * (2.55584968 + x * 1.58953405)));
}

double ratio_of_sums(const double *amounts, const double *weights, size_t count, double *pulls) {
  double amount = 0;
  double weight = 0;
  for (size_t i = 0; i < count; i++) {
    amount += amounts[i];
    weight += weights ? weights[i] : 1;
  }
  double ratio = weight > 0 ? amount / weight : 0;
  double mean_weight = weight / (double)count;
  for (size_t i = 0; i < count; i++)
    pulls[i] = weight > 0 ? (amounts[i] - ratio * (weights ? weights[i] : 1)) / mean_weight : 0;
  return ratio;
}

estimate student_estimate(double value, const double *pulls, size_t count) {
  if (count < 2)
    return (estimate){value, value, value, false};
  double squares = 0;
  for (size_t i = 0; i < count; i++)
    squares += pulls[i] * pulls[i];
  double margin = student_quantile(count - 1) * sqrt(squares / (double)(count - 1) / (double)count);
  return (estimate){value, value - margin, value + margin, true};
}

estimate wilson_estimate(size_t hits, size_t count) {
  double square = NORMAL_QUANTILE * NORMAL_QUANTILE;
  double share = (double)hits / (double)count;
  double centre = ((double)hits + square / 2) / ((double)count + square);
  double margin =
      NORMAL_QUANTILE * sqrt((double)hits * (1 - share) + square / 4) / ((double)count + square);
  return (estimate){share, hits > 0 ? centre - margin : 0, hits < count ? centre + margin : 1,
                    true};
}

/* Bonett and Price's interval: one run of each kind is added, so that it is never empty. */
estimate paired_share_estimate(size_t gained, size_t lost, size_t count) {
  double runs = (double)count + 2;
  double up = ((double)gained + 1) / runs;
  double down = ((double)lost + 1) / runs;
  double centre = up - down;
  double margin = NORMAL_QUANTILE * sqrt((up + down - centre * centre) / runs);
  return (estimate){((double)gained - (double)lost) / (double)count, fmax(centre - margin, -1),
                    fmin(centre + margin, 1), true};
}

double percentile(const double *sorted, size_t count, double percent) {
  double rank = (double)(count - 1) * percent / 100;
  size_t below = (size_t)rank;
  if (below + 1 >= count)
    return sorted[count - 1];
  return sorted[below] + (rank - (double)below) * (sorted[below + 1] - sorted[below]);
}
