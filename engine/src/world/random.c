/* The world's generator. Saves and recordings depend on every bit of it: it may never change. */
#include "world/world.h"

static uint64_t rotate_left(uint64_t bits, int by) { return bits << by | bits >> (64 - by); }

void rpg_random_seed(rpg_world *world, uint64_t seed) {
  for (size_t i = 0; world != NULL && i < RPG_COUNT(world->generator); i++) {
    seed += UINT64_C(0x9E3779B97F4A7C15);
    uint64_t mixed = (seed ^ seed >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    mixed = (mixed ^ mixed >> 27) * UINT64_C(0x94D049BB133111EB);
    world->generator[i] = mixed ^ mixed >> 31;
  }
}

uint64_t rpg_random_bits(rpg_world *world) {
  if (world == NULL) {
    return 0;
  }
  uint64_t *words = world->generator;
  const uint64_t drawn = rotate_left(words[1] * 5, 7) * 9;
  const uint64_t even = words[2] ^ words[0];
  const uint64_t odd = words[3] ^ words[1];
  words[2] = even ^ words[1] << 17;
  words[3] = rotate_left(odd, 45);
  words[1] ^= even;
  words[0] ^= odd;
  return drawn;
}

int64_t rpg_random_between(rpg_world *world, int64_t low, int64_t high) {
  if (high < low) {
    return low;
  }
  /* Draws just enough bits, and again while they overshoot, so that no value is favoured. */
  const uint64_t span = (uint64_t)high - (uint64_t)low;
  uint64_t mask = span;
  for (int shift = 1; shift < 64; shift *= 2) {
    mask |= mask >> shift;
  }
  uint64_t offset = rpg_random_bits(world) & mask;
  while (offset > span) {
    offset = rpg_random_bits(world) & mask;
  }
  return (int64_t)((uint64_t)low + offset);
}

bool rpg_chance(rpg_world *world, rpg_number probability) {
  return rpg_random_between(world, 0, RPG_ONE - 1) < probability;
}
