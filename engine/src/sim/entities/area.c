/* Making areas, and testing points and boxes against them. */
#include "sim/entities/area.h"

#include "base/wide.h"

#include <assert.h>

enum { FRACTION_BITS = 62, COSINE_TERMS = 12 };

#define WHOLE (INT64_C(1) << FRACTION_BITS)
/* In fractions. */
#define HALF_PI UINT64_C(0x6487ED5110B4611A)
/* Angles are counted in half steps of a degree, so that half a cone's angle is exact. */
#define DEGREES(count) (2 * RPG_INT(count))

/* ---- Arithmetic ---- */

static rpg_wide square(rpg_number value) {
  return rpg_wide_product(rpg_magnitude(value), rpg_magnitude(value));
}

static rpg_wide squared_length(const int64_t vector[RPG_AXES]) {
  return rpg_squared_length(vector[0], vector[1], vector[2]);
}

static rpg_wide difference(rpg_wide greater, rpg_wide lesser) {
  assert(!rpg_wide_less(greater, lesser));
  return (rpg_wide){greater.low - lesser.low,
                    greater.high - lesser.high - (uint64_t)(greater.low < lesser.low)};
}

/* 256 bits. */
typedef struct full_product {
  rpg_wide low, high;
} full_product;

static full_product multiply(rpg_wide a, rpg_wide b) {
  const rpg_wide low = rpg_wide_product(a.low, b.low);
  const rpg_wide first = rpg_wide_add(rpg_wide_product(a.high, b.low), rpg_widen(low.high));
  const rpg_wide second = rpg_wide_add(rpg_wide_product(a.low, b.high), rpg_widen(first.low));
  const rpg_wide carry = rpg_wide_add(rpg_widen(first.high), rpg_widen(second.high));
  return (full_product){{low.low, second.low},
                        rpg_wide_add(rpg_wide_product(a.high, b.high), carry)};
}

static bool is_at_most(full_product a, full_product b) {
  return rpg_wide_less(a.high, b.high) ||
         (!rpg_wide_less(b.high, a.high) && !rpg_wide_less(b.low, a.low));
}

/* Rounds down, as the next does. */
static uint64_t unsigned_part(uint64_t value, uint64_t fraction) {
  return rpg_wide_shift_right(rpg_wide_product(value, fraction), FRACTION_BITS).low;
}

static rpg_wide wide_part(rpg_wide value, uint64_t fraction) {
  const full_product product = multiply(value, rpg_widen(fraction));
  return rpg_wide_add(rpg_wide_shift_right(product.low, FRACTION_BITS),
                      (rpg_wide){0, product.high.low << (64 - FRACTION_BITS)});
}

static int64_t signed_part(int64_t value, int64_t fraction) {
  return rpg_signed(unsigned_part(rpg_magnitude(value), rpg_magnitude(fraction)),
                    (value < 0) != (fraction < 0));
}

/* In fractions, by Taylor's series. It is exact at the angles whose cosine is rational. */
static int64_t cosine_of(int64_t angle) {
  assert(angle >= 0 && angle <= DEGREES(360));
  if (angle > DEGREES(180))
    return cosine_of(DEGREES(360) - angle);
  if (angle > DEGREES(90))
    return -cosine_of(DEGREES(180) - angle);
  if (angle == DEGREES(90) || angle == DEGREES(60))
    return angle == DEGREES(60) ? WHOLE / 2 : 0;
  const uint64_t radians =
      rpg_wide_quotient(rpg_wide_product(HALF_PI, (uint64_t)angle), DEGREES(90));
  const uint64_t squared = unsigned_part(radians, radians);
  uint64_t sum = WHOLE;
  for (uint64_t term = COSINE_TERMS; term > 0; term--)
    sum = WHOLE - unsigned_part(squared, sum) / (2 * term * (2 * term - 1));
  return (int64_t)sum;
}

/* ---- Making ---- */

rpg_area rpg_circle_area(rpg_point origin, rpg_number radius) {
  assert(radius >= 0);
  return (rpg_area){.origin = {origin.x, origin.y, origin.z},
                    .reach = radius,
                    .squared_reach = rpg_squared_reach(radius)};
}

static void aim(rpg_area *area, rpg_point toward) {
  const rpg_number given[RPG_AXES] = {toward.x, toward.y, toward.z};
  const uint64_t bits = rpg_magnitude(toward.x) | rpg_magnitude(toward.y) | rpg_magnitude(toward.z);
  const int64_t scale = INT64_C(1) << rpg_max(0, rpg_leading_zeros(bits) - (64 - FRACTION_BITS));
  int64_t *direction = area->direction;
  for (int axis = 0; axis < RPG_AXES; axis++)
    direction[axis] = given[axis] * scale;
  area->squared_direction = squared_length(direction);
  /* The whole length could be beyond the range of numbers. */
  const rpg_number half_length = rpg_length(direction[0] / 2, direction[1] / 2, direction[2] / 2);
  for (int axis = 0; axis < RPG_AXES; axis++)
    area->unit[axis] = rpg_scale(direction[axis] / 2, WHOLE, half_length);
}

rpg_area rpg_cone_area(rpg_point origin, rpg_number radius, rpg_point toward, rpg_number degrees) {
  rpg_area area = rpg_circle_area(origin, radius);
  area.shape = RPG_AREA_CONE;
  aim(&area, toward);
  const int64_t half_angle = degrees; /* in half steps */
  area.cosine = cosine_of(half_angle);
  area.sine = cosine_of((int64_t)rpg_magnitude(DEGREES(90) - half_angle));
  /* By the formula for a double angle, which makes it exact wherever it is rational. */
  const int64_t squared_cosine = WHOLE / 2 + cosine_of(2 * half_angle) / 2;
  /* It is rounded so that the edge is inside: down, or up for a cone that opens backwards. */
  area.squared_edge = rpg_wide_add(wide_part(area.squared_direction, (uint64_t)squared_cosine),
                                   rpg_widen(area.cosine < 0));
  return area;
}

rpg_area rpg_line_area(rpg_point origin, rpg_number length, rpg_point toward, rpg_number width) {
  assert(length >= 0 && width >= 0);
  rpg_area area = rpg_circle_area(origin, rpg_add(length, width / 2 + 1));
  area.shape = RPG_AREA_LINE;
  aim(&area, toward);
  area.length = length;
  area.width = width;
  return area;
}

/* ---- Points ---- */

/* The magnitude of the offset's dot product with the direction. It is below 2^127, since the offset
 * is within the reach. */
static rpg_wide project(const rpg_area *area, const rpg_number offset[RPG_AXES], bool *is_behind) {
  rpg_wide ahead = {0};
  rpg_wide behind = {0};
  for (int axis = 0; axis < RPG_AXES; axis++) {
    rpg_wide *sum = (offset[axis] < 0) == (area->direction[axis] < 0) ? &ahead : &behind;
    *sum = rpg_wide_add(
        *sum, rpg_wide_product(rpg_magnitude(offset[axis]), rpg_magnitude(area->direction[axis])));
  }
  *is_behind = rpg_wide_less(ahead, behind);
  return *is_behind ? difference(behind, ahead) : difference(ahead, behind);
}

static bool is_in_cone(const rpg_area *area, const rpg_number offset[RPG_AXES], rpg_wide squared) {
  bool is_behind = false;
  const rpg_wide dot = project(area, offset, &is_behind);
  const full_product edge = multiply(area->squared_edge, squared);
  return area->cosine < 0 ? !is_behind || is_at_most(multiply(dot, dot), edge)
                          : !is_behind && is_at_most(edge, multiply(dot, dot));
}

static bool is_in_line(const rpg_area *area, const rpg_number offset[RPG_AXES], rpg_wide squared) {
  bool is_behind = false;
  const rpg_wide dot = project(area, offset, &is_behind);
  if (is_behind || !is_at_most(multiply(dot, dot),
                               multiply(rpg_squared_reach(area->length), area->squared_direction)))
    return false;
  /* By Pythagoras, with every length doubled so that half the width is whole. */
  const rpg_wide hypotenuse = rpg_wide_shift_left(squared, 2);
  const rpg_wide side = square(area->width);
  const rpg_wide twice_dot = rpg_wide_shift_left(dot, 1);
  return !rpg_wide_less(side, hypotenuse) ||
         is_at_most(multiply(difference(hypotenuse, side), area->squared_direction),
                    multiply(twice_dot, twice_dot));
}

bool rpg_area_contains(const rpg_area *area, rpg_point point, rpg_wide *squared) {
  const rpg_number coordinates[RPG_AXES] = {point.x, point.y, point.z};
  rpg_number offset[RPG_AXES];
  for (int axis = 0; axis < RPG_AXES; axis++) {
    const rpg_number origin = area->origin[axis];
    if (coordinates[axis] < rpg_subtract(origin, area->reach) ||
        coordinates[axis] > rpg_add(origin, area->reach))
      return false;
    offset[axis] = coordinates[axis] - origin;
  }
  *squared = squared_length(offset);
  if (rpg_wide_less(area->squared_reach, *squared))
    return false;
  return area->shape == RPG_AREA_CIRCLE ||
         (area->shape == RPG_AREA_CONE ? is_in_cone : is_in_line)(area, offset, *squared);
}

/* ---- Boxes ---- */

/* Lengths are divided by SHRINK, so that no sum overflows. SLACK is more than all the roundings
 * can then add up to. */
enum { SHRINK = 4, SLACK = 64 };

static bool may_overlap_sphere(const rpg_area *area, const int64_t centre[RPG_AXES],
                               int64_t radius) {
  int64_t along = 0;
  for (int axis = 0; axis < RPG_AXES; axis++)
    along += signed_part(centre[axis], area->unit[axis]);
  int64_t aside[RPG_AXES];
  for (int axis = 0; axis < RPG_AXES; axis++)
    aside[axis] = centre[axis] - signed_part(along, area->unit[axis]);
  const int64_t across = rpg_length(aside[0], aside[1], aside[2]);
  if (area->shape == RPG_AREA_LINE) {
    return along >= -radius && along <= area->length / SHRINK + radius &&
           across <= area->width / 2 / SHRINK + radius;
  }
  /* Near 0 and 180 degrees, `squared_edge` stands for an angle that is off by up to 2^-34. */
  radius += ((int64_t)rpg_magnitude(along) + across) >> 32;
  /* Behind its apex, a narrow cone is further away than the line of its edge is. */
  return (area->cosine < 0 || along >= -radius) &&
         signed_part(across, area->cosine) - signed_part(along, area->sine) <= radius;
}

bool rpg_area_may_overlap(const rpg_area *area, const rpg_number low[RPG_AXES],
                          const rpg_number high[RPG_AXES], rpg_wide *squared) {
  rpg_number nearest[RPG_AXES];
  int64_t centre[RPG_AXES];
  int64_t corner[RPG_AXES]; /* from the centre */
  for (int axis = 0; axis < RPG_AXES; axis++) {
    assert(-area->reach <= low[axis] && low[axis] <= high[axis] && high[axis] <= area->reach);
    nearest[axis] = rpg_clamp(0, low[axis], high[axis]);
    centre[axis] = (low[axis] / SHRINK + high[axis] / SHRINK) / 2;
    corner[axis] = high[axis] / SHRINK - centre[axis];
  }
  *squared = squared_length(nearest);
  if (rpg_wide_less(area->squared_reach, *squared))
    return false;
  return area->shape == RPG_AREA_CIRCLE ||
         may_overlap_sphere(area, centre, rpg_length(corner[0], corner[1], corner[2]) + SLACK);
}
