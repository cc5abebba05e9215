/* Products as sums of fixed-point logarithms. */
#include "base/product.h"

#include "base/wide.h"

#include <assert.h>

enum { FRACTION_BITS = 56 };

/* Squaring a mantissa doubles its logarithm, which brings the next bit before the point. */
static int64_t log2_of(uint64_t whole) {
  const int zeros = rpg_leading_zeros(whole);
  uint64_t mantissa = whole << zeros; /* from 1 to 2, with 63 bits of fraction */
  int64_t logarithm = 63 - zeros;
  for (int bit = 0; bit < FRACTION_BITS; bit++) {
    const rpg_wide square = rpg_wide_product(mantissa, mantissa);
    const int carry = (int)(square.high >> 63);
    mantissa = rpg_wide_shift_right(square, 63 + carry).low;
    logarithm = 2 * logarithm + carry;
  }
  return logarithm;
}

/* Taylor's series. `fraction` has 64 bits of fraction, and the result 62. */
static uint64_t exp2_of(uint64_t fraction) {
  const uint64_t ln2 = UINT64_C(0xB17217F7D1CF79AC);
  const uint64_t x = rpg_wide_product(fraction, ln2).high;
  uint64_t sum = 0;
  for (uint64_t term = UINT64_C(1) << 62, n = 1; term != 0; n++) {
    sum += term;
    term = rpg_wide_product(term, x).high / n;
  }
  return sum;
}

void rpg_product_change(rpg_product *product, rpg_number factor, int change) {
  assert(factor >= 0 && (change == 1 || (change == -1 && product->count > 0)));
  const int64_t log2_of_one = INT64_C(0x13EE7B471B3A9507); /* log2_of(RPG_ONE) */
  product->count += (uint32_t)change;
  if (factor == 0)
    product->zeros += (uint32_t)change;
  else
    rpg_sum_add(&product->logarithm, change * (log2_of((uint64_t)factor) - log2_of_one));
}

void rpg_product_join(rpg_product *product, const rpg_product *other) {
  product->logarithm = rpg_wide_add(product->logarithm, other->logarithm);
  product->count += other->count;
  product->zeros += other->zeros;
}

rpg_number rpg_product_times(const rpg_product *product, rpg_number value) {
  const int64_t exponent = (int64_t)rpg_wide_shift_right(product->logarithm, FRACTION_BITS).low;
  if (product->zeros > 0 || value == 0 || exponent < -64)
    return 0;
  if (exponent > 61)
    return rpg_signed(UINT64_MAX, value < 0);
  const rpg_wide scaled = rpg_wide_product(rpg_magnitude(value),
                                           exp2_of(product->logarithm.low << (64 - FRACTION_BITS)));
  const rpg_wide halves = rpg_wide_shift_right(scaled, (int)(61 - exponent));
  return rpg_signed(halves.high != 0 ? UINT64_MAX : halves.low / 2 + halves.low % 2, value < 0);
}
