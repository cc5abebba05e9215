/* Estimates with 95% intervals. Only arithmetic and square roots, which every machine does alike.
 */
#ifndef RPGRUN_SIM_STATISTICS_H
#define RPGRUN_SIM_STATISTICS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct estimate {
  double value;
  double low, high;
  bool has_interval;
} estimate;

/* The sum of `amounts` over that of `weights`, or over `count` if that is null. It also gives each
 * run's pull on the result, which sums to 0, for student_estimate(). */
double ratio_of_sums(const double *amounts, const double *weights, size_t count, double *pulls);
/* No interval for fewer than two runs. */
estimate student_estimate(double value, const double *pulls, size_t count);
/* A share. `count` is above 0, here and below. */
estimate wilson_estimate(size_t hits, size_t count);
/* The difference of two shares of the same runs, from those in which the two disagree. */
estimate paired_share_estimate(size_t gained, size_t lost, size_t count);
/* Between the two nearest ranks, as spreadsheets do. */
double percentile(const double *sorted, size_t count, double percent);

#endif
