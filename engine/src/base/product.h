/* A product of many factors that is rounded only once, and does not depend on their order.
 * It is the exact sum of their logarithms, so a factor can be taken out again. */
#ifndef RPG_PRODUCT_H
#define RPG_PRODUCT_H

#include "base/number.h"

/* All zeros is the empty product. */
typedef struct rpg_product {
  rpg_wide logarithm; /* of the factors above 0, to base 2, with 56 bits of fraction */
  uint32_t count, zeros;
} rpg_product;

/* `factor` is at least 0. `change` is 1 to multiply by it, or -1 to undo that. */
void rpg_product_change(rpg_product *product, rpg_number factor, int change);
void rpg_product_join(rpg_product *product, const rpg_product *other);
/* Saturates. The relative error is below 10^-16 for each factor. */
rpg_number rpg_product_times(const rpg_product *product, rpg_number value);

#endif
