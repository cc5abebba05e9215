#include "base/number.h"

#include "base/wide.h"

#include <math.h>

rpg_number rpg_scale(rpg_number a, rpg_number b, rpg_number c) {
  if (c == 0)
    return 0;
  int64_t product = 0;
  if (rpg_narrow_product(a, b, &product))
    return rpg_narrow_quotient(product, c);
  const uint64_t divisor = rpg_magnitude(c);
  const rpg_wide dividend =
      rpg_wide_add(rpg_wide_product(rpg_magnitude(a), rpg_magnitude(b)), rpg_widen(divisor / 2));
  const uint64_t quotient =
      dividend.high < divisor ? rpg_wide_quotient(dividend, divisor) : UINT64_MAX;
  return rpg_signed(quotient, ((a < 0) != (b < 0)) != (c < 0));
}

rpg_number rpg_floor_divide(rpg_number a, rpg_number b) {
  if (b == 0)
    return 0;
  const int64_t whole = a / b - (int64_t)(a % b != 0 && (a < 0) != (b < 0));
  return RPG_INT(rpg_clamp(whole, RPG_NUMBER_MIN / RPG_ONE, RPG_NUMBER_MAX / RPG_ONE));
}

rpg_number rpg_modulo(rpg_number a, rpg_number b) {
  if (b == 0)
    return 0;
  const rpg_number remainder = a % b;
  return remainder != 0 && (remainder < 0) != (b < 0) ? remainder + b : remainder;
}

/* Both ends of the range are whole, so these three cannot leave it. */
rpg_number rpg_floor(rpg_number value) { return value - rpg_modulo(value, RPG_ONE); }

rpg_number rpg_ceil(rpg_number value) { return -rpg_floor(-value); }

rpg_number rpg_round(rpg_number value) {
  return RPG_INT((value < 0 ? value - RPG_ONE / 2 : value + RPG_ONE / 2) / RPG_ONE);
}

static rpg_wide square(rpg_number value) {
  return rpg_wide_product(rpg_magnitude(value), rpg_magnitude(value));
}

rpg_wide rpg_squared_length(rpg_number x, rpg_number y, rpg_number z) {
  return rpg_wide_add(rpg_wide_add(square(x), square(y)), square(z));
}

/* The whole part of (length + 1/2)^2. */
rpg_wide rpg_squared_reach(rpg_number length) {
  return rpg_wide_product((uint64_t)length, (uint64_t)length + 1);
}

/* The least root whose reach holds `squared`. The estimate decides only how soon it is found. */
static rpg_number rounded_root(rpg_wide squared) {
  if (rpg_wide_less(rpg_squared_reach(RPG_NUMBER_MAX), squared))
    return RPG_NUMBER_MAX;
  const double estimate = sqrt((double)squared.high * 0x1p64 + (double)squared.low);
  rpg_number root = (rpg_number)(estimate + 0.5);
  if (estimate > 0x1p52) {
    /* A double no longer holds every digit: one of Newton's steps brings back the rest. */
    root = (rpg_number)(((uint64_t)root + rpg_wide_quotient(squared, (uint64_t)root)) / 2);
  }
  while (rpg_wide_less(rpg_squared_reach(root), squared))
    root++;
  while (root > 0 && !rpg_wide_less(rpg_squared_reach(root - 1), squared))
    root--;
  return root;
}

rpg_number rpg_sqrt(rpg_number value) {
  return value <= 0 ? 0 : rounded_root(rpg_wide_product((uint64_t)value, RPG_ONE));
}

rpg_number rpg_length(rpg_number x, rpg_number y, rpg_number z) {
  return rounded_root(rpg_squared_length(x, y, z));
}
