/* Double-double arithmetic: a number of about 106 bits, as the unevaluated sum of two doubles. It
 * uses only operations whose results IEEE 754 fixes, and needs each to be rounded on its own, as
 * -ffp-contract=off has it. Operands must be far from overflow and underflow. */
#ifndef RPG_SANDBOX_DOUBLE_DOUBLE_H
#define RPG_SANDBOX_DOUBLE_DOUBLE_H

#include <math.h>

typedef struct rpg_dd {
  double high; /* the number, rounded */
  double low;
} rpg_dd;

static inline rpg_dd rpg_dd_of(double x) { return (rpg_dd){x, 0}; }
static inline rpg_dd rpg_dd_negate(rpg_dd x) { return (rpg_dd){-x.high, -x.low}; }

static inline rpg_dd rpg_dd_normalize(double larger, double smaller) {
  double sum = larger + smaller;
  return (rpg_dd){sum, smaller - (sum - larger)};
}

/* Knuth's exact sum. */
static inline rpg_dd rpg_dd_sum(double a, double b) {
  double sum = a + b;
  double of_b = sum - a;
  return (rpg_dd){sum, (a - (sum - of_b)) + (b - of_b)};
}

/* Into halves of 26 bits, whose products are exact. */
static inline rpg_dd rpg_dd_split(double x) {
  double scaled = x * (0x1p27 + 1);
  double high = scaled - (scaled - x);
  return (rpg_dd){high, x - high};
}

/* Dekker's exact product. */
static inline rpg_dd rpg_dd_product(double a, double b) {
  rpg_dd x = rpg_dd_split(a);
  rpg_dd y = rpg_dd_split(b);
  double product = a * b;
  return (rpg_dd){product,
                  x.high * y.high - product + x.high * y.low + x.low * y.high + x.low * y.low};
}

static inline rpg_dd rpg_dd_add(rpg_dd a, rpg_dd b) {
  rpg_dd sum = rpg_dd_sum(a.high, b.high);
  return rpg_dd_normalize(sum.high, sum.low + (a.low + b.low));
}

static inline rpg_dd rpg_dd_subtract(rpg_dd a, rpg_dd b) { return rpg_dd_add(a, rpg_dd_negate(b)); }

static inline rpg_dd rpg_dd_multiply(rpg_dd a, rpg_dd b) {
  rpg_dd product = rpg_dd_product(a.high, b.high);
  return rpg_dd_normalize(product.high, product.low + (a.high * b.low + a.low * b.high));
}

static inline rpg_dd rpg_dd_divide(rpg_dd a, rpg_dd b) {
  double quotient = a.high / b.high;
  rpg_dd rest = rpg_dd_subtract(a, rpg_dd_multiply(b, rpg_dd_of(quotient)));
  return rpg_dd_normalize(quotient, rest.high / b.high);
}

static inline rpg_dd rpg_dd_sqrt(rpg_dd x) {
  double root = sqrt(x.high);
  if (root == 0)
    return rpg_dd_of(0);
  return rpg_dd_normalize(root, rpg_dd_subtract(x, rpg_dd_product(root, root)).high / (2 * root));
}

#endif
