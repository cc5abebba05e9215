/* The geometry of circles, cones and lines, in whole numbers.
 *
 * A point is tested by comparing products of squares, in 256 bits, so no rounding moves it across
 * an edge. Only a cone's cosine is rounded, and only where it is irrational: no point lies on such
 * an edge. A box is tested roughly, by the sphere around it. */
#ifndef RPG_AREA_H
#define RPG_AREA_H

#include "core/world.h"

typedef enum rpg_area_shape { RPG_AREA_CIRCLE, RPG_AREA_CONE, RPG_AREA_LINE } rpg_area_shape;

/* A fraction is a number of 2^-62ths. */
typedef struct rpg_area {
  rpg_area_shape shape;
  rpg_number origin[RPG_AXES];
  rpg_number reach; /* no point of the area is further from the origin */
  rpg_wide squared_reach;

  /* Of a cone or a line. */
  int64_t direction[RPG_AXES]; /* scaled up by a power of two, for precision */
  int64_t unit[RPG_AXES];      /* the direction at length 1, in fractions */
  rpg_wide squared_direction;

  /* Of a cone. */
  int64_t cosine, sine;  /* of half its angle, in fractions */
  rpg_wide squared_edge; /* squared_direction * cosine^2 */

  /* Of a line. */
  rpg_number length, width;
} rpg_area;

/* Every number is in range, no size is negative, `toward` is not all zeros, and `degrees` is at
 * most 360. */
rpg_area rpg_circle_area(rpg_point origin, rpg_number radius);
rpg_area rpg_cone_area(rpg_point origin, rpg_number radius, rpg_point toward, rpg_number degrees);
rpg_area rpg_line_area(rpg_point origin, rpg_number length, rpg_point toward, rpg_number width);

/* If so, `*squared` is the point's squared distance from the origin. */
bool rpg_area_contains(const rpg_area *area, rpg_point point, rpg_wide *squared);
/* False only if no point of the box is in the area. Otherwise none is nearer than `*squared`. The
 * corners are offsets from the origin, each within the reach. */
bool rpg_area_may_overlap(const rpg_area *area, const rpg_number low[RPG_AXES],
                          const rpg_number high[RPG_AXES], rpg_wide *squared);

#endif
