/* Checking the memory limit between the rounds of a call. */
#include "core/growth.h"

#include "core/world.h"

enum { UNCHECKED_BYTES = 64 << 10 };

rpg_growth rpg_growth_begin(const rpg_world *world) {
  return (rpg_growth){rpg_zone_bytes(world->zone) + UNCHECKED_BYTES, RPG_OK};
}

bool rpg_may_grow(rpg_world *world, rpg_growth *growth, size_t size) {
  if (growth->status == RPG_OK && rpg_zone_bytes(world->zone) + size > growth->unchecked_end) {
    growth->status = rpg_admit(world);
    if (growth->status == RPG_OK)
      growth->status = rpg_admit_block(world, size);
  }
  return growth->status == RPG_OK;
}

const char *rpg_keep_text(rpg_world *world, rpg_growth *growth, rpg_region *region,
                          rpg_text *text) {
  const bool is_kept = text->bytes != NULL && rpg_may_grow(world, growth, text->length);
  const char *kept = is_kept ? rpg_region_text(region, text->bytes) : "";
  rpg_text_free(world->zone, text);
  return kept;
}

rpg_status rpg_end_result(rpg_world *world, const rpg_growth *growth, rpg_region *region) {
  if (growth->status != RPG_OK)
    (void)rpg_results_reuse(world, region);
  return growth->status;
}
