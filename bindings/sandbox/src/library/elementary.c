/* Elementary functions in double-double arithmetic.
 *
 * Each function reduces its argument to a small range and sums a Taylor series there, to about 70
 * bits, so nearly every result is the correctly rounded one. Of <math.h>, only what is exact or
 * correctly rounded by IEEE 754 is used. Each constant is the double nearest to its value, and the
 * double nearest to the rest. */
#include "library/elementary.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

/* ---- Double-double arithmetic ----
 * A number of about 106 bits, as the unevaluated sum of two doubles. It
 * uses only operations whose results IEEE 754 fixes, and needs each to be rounded on its own, as
 * -ffp-contract=off has it. Operands must be far from overflow and underflow. */

typedef struct dd {
  double high; /* the number, rounded */
  double low;
} dd;

static inline dd dd_of(double x) { return (dd){x, 0}; }
static inline dd dd_negate(dd x) { return (dd){-x.high, -x.low}; }

static inline dd dd_normalize(double larger, double smaller) {
  double sum = larger + smaller;
  return (dd){sum, smaller - (sum - larger)};
}

/* Knuth's exact sum. */
static inline dd dd_sum(double a, double b) {
  double sum = a + b;
  double of_b = sum - a;
  return (dd){sum, (a - (sum - of_b)) + (b - of_b)};
}

/* Into halves of 26 bits, whose products are exact. */
static inline dd dd_split(double x) {
  double scaled = x * (0x1p27 + 1);
  double high = scaled - (scaled - x);
  return (dd){high, x - high};
}

/* Dekker's exact product. */
static inline dd dd_product(double a, double b) {
  dd x = dd_split(a);
  dd y = dd_split(b);
  double product = a * b;
  return (dd){product, x.high * y.high - product + x.high * y.low + x.low * y.high + x.low * y.low};
}

static inline dd dd_add(dd a, dd b) {
  dd sum = dd_sum(a.high, b.high);
  return dd_normalize(sum.high, sum.low + (a.low + b.low));
}

static inline dd dd_subtract(dd a, dd b) { return dd_add(a, dd_negate(b)); }

static inline dd dd_multiply(dd a, dd b) {
  dd product = dd_product(a.high, b.high);
  return dd_normalize(product.high, product.low + (a.high * b.low + a.low * b.high));
}

static inline dd dd_divide(dd a, dd b) {
  double quotient = a.high / b.high;
  dd rest = dd_subtract(a, dd_multiply(b, dd_of(quotient)));
  return dd_normalize(quotient, rest.high / b.high);
}

static inline dd dd_sqrt(dd x) {
  double root = sqrt(x.high);
  if (root == 0)
    return dd_of(0);
  return dd_normalize(root, dd_subtract(x, dd_product(root, root)).high / (2 * root));
}

/* ---- Constants and series ---- */

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))
/* Below this, the sine, the tangent and the arc sine all round to their argument. */
#define TINY 0x1p-27

static const dd ONE = {1, 0};
static const dd HALF_PI = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};
static const dd LOG_OF_2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
static const dd LOG_OF_10 = {0x1.26bb1bbb55516p+1, -0x1.f48ad494ea3e9p-53};

/* 1 / n! */
static const dd INVERSE_FACTORIALS[] = {{0x1.0000000000000p+0, 0},
                                        {0x1.0000000000000p+0, 0},
                                        {0x1.0000000000000p-1, 0},
                                        {0x1.5555555555555p-3, 0x1.5555555555555p-57},
                                        {0x1.5555555555555p-5, 0x1.5555555555555p-59},
                                        {0x1.1111111111111p-7, 0x1.1111111111111p-63},
                                        {0x1.6c16c16c16c17p-10, -0x1.f49f49f49f49fp-65},
                                        {0x1.a01a01a01a01ap-13, 0x1.a01a01a01a01ap-73},
                                        {0x1.a01a01a01a01ap-16, 0x1.a01a01a01a01ap-76},
                                        {0x1.71de3a556c734p-19, -0x1.c154f8ddc6c00p-73},
                                        {0x1.27e4fb7789f5cp-22, 0x1.cbbc05b4fa99ap-76},
                                        {0x1.ae64567f544e4p-26, -0x1.c062e06d1f209p-80},
                                        {0x1.1eed8eff8d898p-29, -0x1.2aec959e14c06p-83},
                                        {0x1.6124613a86d09p-33, 0x1.f28e0cc748ebep-87},
                                        {0x1.93974a8c07c9dp-37, 0x1.05d6f8a2efd1fp-92},
                                        {0x1.ae7f3e733b81fp-41, 0x1.1d8656b0ee8cbp-97},
                                        {0x1.ae7f3e733b81fp-45, 0x1.1d8656b0ee8cbp-101},
                                        {0x1.952c77030ad4ap-49, 0x1.ac981465ddc6cp-103},
                                        {0x1.6827863b97d97p-53, 0x1.eec01221a8b0bp-107},
                                        {0x1.2f49b46814157p-57, 0x1.2650f61dbdcb4p-112},
                                        {0x1.e542ba4020225p-62, 0x1.ea72b4afe3c2fp-120},
                                        {0x1.71b8ef6dcf572p-66, -0x1.d043ae40c4647p-120}};

/* 1 / (2n + 1) */
static const dd INVERSE_ODD_NUMBERS[] = {{0x1.0000000000000p+0, 0},
                                         {0x1.5555555555555p-2, 0x1.5555555555555p-56},
                                         {0x1.999999999999ap-3, -0x1.999999999999ap-57},
                                         {0x1.2492492492492p-3, 0x1.2492492492492p-57},
                                         {0x1.c71c71c71c71cp-4, 0x1.c71c71c71c71cp-58},
                                         {0x1.745d1745d1746p-4, -0x1.745d1745d1746p-59},
                                         {0x1.3b13b13b13b14p-4, -0x1.3b13b13b13b14p-58},
                                         {0x1.1111111111111p-4, 0x1.1111111111111p-60},
                                         {0x1.e1e1e1e1e1e1ep-5, 0x1.e1e1e1e1e1e1ep-61},
                                         {0x1.af286bca1af28p-5, 0x1.af286bca1af28p-59},
                                         {0x1.8618618618618p-5, 0x1.8618618618618p-59},
                                         {0x1.642c8590b2164p-5, 0x1.642c8590b2164p-60},
                                         {0x1.47ae147ae147bp-5, -0x1.eb851eb851eb8p-61},
                                         {0x1.2f684bda12f68p-5, 0x1.2f684bda12f68p-59},
                                         {0x1.1a7b9611a7b96p-5, 0x1.1a7b9611a7b96p-61}};

/* atan(n / 8) */
static const dd ARC_TANGENTS[] = {{0, 0},
                                  {0x1.fd5ba9aac2f6ep-4, -0x1.cd37686760c17p-59},
                                  {0x1.f5b75f92c80ddp-3, 0x1.8ab6e3cf7afbdp-57},
                                  {0x1.6f61941e4def1p-2, -0x1.c63aae6f6e918p-56},
                                  {0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56},
                                  {0x1.1e00babdefeb4p-1, -0x1.928df287a668fp-58},
                                  {0x1.4978fa3269ee1p-1, 0x1.2419a87f2a458p-56},
                                  {0x1.700a7c5784634p-1, -0x1.8c34d25aadef6p-56},
                                  {0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55}};

/* The fraction of 2 / pi, as far as the largest double needs it. */
static const uint32_t TWO_OVER_PI[] = {
    0xA2F9836E, 0x4E441529, 0xFC2757D1, 0xF534DDC0, 0xDB629599, 0x3C439041, 0xFE5163AB, 0xDEBBC561,
    0xB7246E3A, 0x424DD2E0, 0x06492EEA, 0x09D1921C, 0xFE1DEB1C, 0xB129A73E, 0xE88235F5, 0x2EBB4484,
    0xE99C7026, 0xB45F7E41, 0x3991D639, 0x835339F4, 0x9C845F8B, 0xBDF9283B, 0x1FF897FF, 0xDE05980F,
    0xEF2F118B, 0x5A0A6D1F, 0x6D367ECF, 0x27CB09B7, 0x4F463F66, 0x9E5FEA2D, 0x7527BAC7, 0xEBE5F17B,
    0x3D0739F7, 0x8A5292EA, 0x6BFB5FB1, 0x1F8D5D08, 0x56033046};

/* A polynomial with every `stride`th coefficient. The later terms are small enough for doubles. */
static inline dd sum_series(dd x, const dd *coefficients, int stride, int terms,
                            int precise_terms) {
  double tail = 0;
  while (terms > precise_terms)
    tail = tail * x.high + coefficients[--terms * stride].high;
  dd sum = dd_of(tail);
  while (terms > 0)
    sum = dd_add(dd_multiply(sum, x), coefficients[--terms * stride]);
  return sum;
}

/* x * 2^exponent, for an x near 1. A product does the rounding, since ldexp() need not round well.
 */
static double scale(double x, int exponent) {
  exponent = exponent > 1800 ? 1800 : exponent < -1800 ? -1800 : exponent;
  return ldexp(x, exponent / 2) * ldexp(1, exponent - exponent / 2);
}

/* ---- Exponentials and logarithms ---- */

static double exponential(dd x) {
  if (fabs(x.high) > 800)
    return x.high > 0 ? HUGE_VAL : 0;
  double twos = floor(x.high / LOG_OF_2.high + 0.5);
  dd rest = dd_subtract(x, dd_multiply(LOG_OF_2, dd_of(twos)));
  return scale(sum_series(rest, INVERSE_FACTORIALS, 1, 18, 6).high, (int)twos);
}

double rpg_exp(double x) { return isnan(x) ? x : exponential(dd_of(x)); }

/* log(m) = 2 atanh((m - 1) / (m + 1)), for a positive and finite x = m * 2^twos. */
static dd logarithm(double x) {
  int twos = 0;
  double mantissa = frexp(x, &twos);
  if (mantissa * mantissa < 0.5) {
    mantissa *= 2;
    twos--;
  }
  dd ratio = dd_divide(dd_of(mantissa - 1), dd_sum(mantissa, 1));
  dd series =
      sum_series(dd_multiply(ratio, ratio), INVERSE_ODD_NUMBERS, 1, COUNT(INVERSE_ODD_NUMBERS), 4);
  return dd_add(dd_multiply(LOG_OF_2, dd_of(twos)),
                dd_multiply((dd){2 * ratio.high, 2 * ratio.low}, series));
}

static double logarithm_over(double x, dd divisor) {
  if (x > 0)
    return isinf(x) ? x : dd_divide(logarithm(x), divisor).high;
  return x == 0 ? -HUGE_VAL : (double)NAN;
}

double rpg_log(double x) { return logarithm_over(x, ONE); }
double rpg_log2(double x) { return logarithm_over(x, LOG_OF_2); }
double rpg_log10(double x) { return logarithm_over(x, LOG_OF_10); }

/* By repeated squaring, which is quicker, and exact for a result that lies halfway between two
 * doubles, as 10^23 does. */
static double small_whole_power(double base, int exponent) {
  int twos = 0;
  dd square = dd_of(frexp(base, &twos));
  dd power = ONE;
  for (int bits = exponent < 0 ? -exponent : exponent; bits > 0; bits /= 2) {
    power = bits % 2 == 1 ? dd_multiply(power, square) : power;
    square = dd_multiply(square, square);
  }
  return scale((exponent < 0 ? dd_divide(ONE, power) : power).high, twos * exponent);
}

static double positive_power(double base, double exponent) {
  if (base == 1 || exponent == 0.5)
    return sqrt(base);
  if (base == 0 || isinf(base) || fabs(exponent) > 0x1p64)
    return (base > 1) == (exponent > 0) ? HUGE_VAL : 0;
  if (fabs(exponent) <= 64 && exponent == floor(exponent))
    return small_whole_power(base, (int)exponent);
  return exponential(dd_multiply(logarithm(base), dd_of(exponent)));
}

double rpg_pow(double base, double exponent) {
  if (exponent == 2) /* as Lua has it */
    return base * base;
  if (base == 1 || exponent == 0)
    return 1;
  bool is_whole = exponent == floor(exponent);
  if (isnan(base) || isnan(exponent) || (base < 0 && !isinf(base) && !is_whole))
    return (double)NAN;
  double power = positive_power(fabs(base), exponent);
  return signbit(base) && is_whole && exponent / 2 != floor(exponent / 2) ? -power : power;
}

/* ---- Sine, cosine and tangent ---- */

typedef struct reduced_angle {
  unsigned quarter_turns; /* only the last two bits count */
  dd rest;                /* at most an eighth of a turn either way */
} reduced_angle;

/* The 32 bits of 2 / pi that follow the first `skipped` after the point, which may be down to -64.
 */
static uint32_t bits_of_two_over_pi(int skipped) {
  int word = (skipped + 64) / 32 - 2;
  uint64_t first = word >= 0 ? TWO_OVER_PI[word] : 0;
  uint64_t second = word >= -1 ? TWO_OVER_PI[word + 1] : 0;
  return (uint32_t)((first << 32 | second) >> (32 - (skipped + 64) % 32));
}

/* Payne and Hanek's reduction, of a finite angle that is not negative: its mantissa is multiplied
 * by only those bits of 2 / pi that do not give whole turns. */
static reduced_angle reduce(double angle) {
  enum { WORDS = 6 };
  if (angle <= HALF_PI.high / 2)
    return (reduced_angle){0, dd_of(angle)};
  int twos = 0;
  uint64_t mantissa = (uint64_t)(frexp(angle, &twos) * 0x1p53);
  uint32_t turns[WORDS] = {0}; /* a fraction of a turn, with its least word first */
  for (int half = 0; half < 2; half++) {
    uint64_t carry = 0;
    for (int i = half; i < WORDS; i++) {
      uint64_t bits = bits_of_two_over_pi(twos - 53 - 2 + 32 * (WORDS - 1 - i + half));
      carry += bits * (uint32_t)(mantissa >> 32 * half) + turns[i];
      turns[i] = (uint32_t)carry;
      carry >>= 32;
    }
  }
  uint32_t nearest = (turns[WORDS - 1] + (1U << 29)) >> 30;
  uint32_t past_nearest = turns[WORDS - 1] - (nearest << 30);
  dd quarters = dd_of(past_nearest * 0x1p-30 - (past_nearest >> 31 ? 4 : 0));
  double unit = 0x1p-62;
  for (int i = WORDS - 2; i >= 0; i--) {
    quarters = dd_add(quarters, dd_of(turns[i] * unit));
    unit *= 0x1p-32;
  }
  return (reduced_angle){nearest, dd_multiply(quarters, HALF_PI)};
}

static dd sine(reduced_angle angle, unsigned more_quarter_turns) {
  unsigned quarter = angle.quarter_turns + more_quarter_turns;
  bool is_cosine = quarter % 2 == 1;
  dd square = dd_negate(dd_multiply(angle.rest, angle.rest));
  dd series = sum_series(square, INVERSE_FACTORIALS + !is_cosine, 2, 11, 4);
  dd result = is_cosine ? series : dd_multiply(series, angle.rest);
  return quarter % 4 >= 2 ? dd_negate(result) : result;
}

double rpg_sin(double x) {
  if (!isfinite(x))
    return (double)NAN;
  return fabs(x) < TINY ? x : sine(reduce(fabs(x)), x < 0 ? 2 : 0).high;
}

double rpg_cos(double x) { return isfinite(x) ? sine(reduce(fabs(x)), 1).high : (double)NAN; }

double rpg_tan(double x) {
  if (!isfinite(x))
    return (double)NAN;
  reduced_angle angle = reduce(fabs(x));
  return fabs(x) < TINY ? x : dd_divide(sine(angle, x < 0 ? 2 : 0), sine(angle, 1)).high;
}

/* ---- Their inverses ---- */

/* atan(x) = atan(c) + atan((x - c) / (1 + x c)), for an x from 0 to 1 and the nearest eighth c. */
static dd arc_tangent(dd x) {
  int eighths = (int)(x.high * 8 + 0.5);
  dd near_x = dd_of(eighths / 8.0);
  dd rest = dd_divide(dd_subtract(x, near_x), dd_add(ONE, dd_multiply(x, near_x)));
  dd square = dd_negate(dd_multiply(rest, rest));
  dd series = sum_series(square, INVERSE_ODD_NUMBERS, 1, 9, 2);
  return dd_add(ARC_TANGENTS[eighths], dd_multiply(rest, series));
}

/* Of the point (x, y), or (-x, y). Neither is negative, and the larger is near 1. */
static double angle_of(dd y, dd x, bool is_leftward) {
  dd angle = y.high <= x.high ? arc_tangent(dd_divide(y, x))
                              : dd_subtract(HALF_PI, arc_tangent(dd_divide(x, y)));
  return is_leftward ? dd_subtract(dd_add(HALF_PI, HALF_PI), angle).high : angle.high;
}

/* sqrt(1 - x^2) */
static dd other_leg(double x) { return dd_sqrt(dd_multiply(dd_sum(1, x), dd_sum(1, -x))); }

double rpg_asin(double x) {
  if (isnan(x) || fabs(x) > 1)
    return (double)NAN;
  return fabs(x) < TINY ? x : copysign(angle_of(dd_of(fabs(x)), other_leg(x), false), x);
}

double rpg_acos(double x) {
  return fabs(x) <= 1 ? angle_of(other_leg(x), dd_of(fabs(x)), x < 0) : (double)NAN;
}

double rpg_atan2(double y, double x) {
  if (isnan(x) || isnan(y))
    return (double)NAN;
  bool has_infinity = isinf(x) || isinf(y);
  double height = has_infinity ? (isinf(y) ? 1 : 0) : fabs(y);
  double width = has_infinity ? (isinf(x) ? 1 : 0) : y == 0 ? 1 : fabs(x);
  if (!signbit(x) && height < width * 0x1p-60)
    return copysign(height / width, y);
  int twos = 0;
  frexp(height > width ? height : width, &twos);
  return copysign(angle_of(dd_of(ldexp(height, -twos)), dd_of(ldexp(width, -twos)), signbit(x)), y);
}
