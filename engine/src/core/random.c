/* The world's generator. Saves and recordings depend on every bit of it: it may never change. */
#include "core/world.h"

#include <string.h>

static uint64_t rotate_left(uint64_t bits, int by) { return bits << by | bits >> (64 - by); }

/* A reload is frozen too, but puts the generator back itself. */
static bool may_only_read(const rpg_world *world) {
  return world->calls.frozen > (world->definitions.reload != NULL ? 1U : 0U);
}

typedef struct spare_generator {
  uint64_t words[4];
} spare_generator;

/* A callback that may only read draws from a copy, or listening would change the simulation. */
static uint64_t *generator_for(rpg_world *world, spare_generator *spare) {
  return may_only_read(world) ? memcpy(spare->words, world->generator, sizeof spare->words)
                              : world->generator;
}

void rpg_random_seed(rpg_world *world, uint64_t seed) {
  if (world == NULL || may_only_read(world))
    return;
  for (size_t i = 0; i < RPG_COUNT(world->generator); i++) {
    seed += UINT64_C(0x9E3779B97F4A7C15);
    uint64_t mixed = (seed ^ seed >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    mixed = (mixed ^ mixed >> 27) * UINT64_C(0x94D049BB133111EB);
    world->generator[i] = mixed ^ mixed >> 31;
  }
}

static uint64_t undo_xor_shift(uint64_t value, unsigned shift) {
  return value ^ value >> shift ^ value >> 2 * shift;
}

/* Undoes the steps that make the first word. The factors are the inverses of those above. */
uint64_t rpg_random_reseed(rpg_world *world) {
  uint64_t seed = undo_xor_shift(world->generator[0], 31) * UINT64_C(0x319642B2D24D8EC3);
  seed = undo_xor_shift(seed, 27) * UINT64_C(0x96DE1B173F119089);
  seed = undo_xor_shift(seed, 30) - UINT64_C(0x9E3779B97F4A7C15);
  rpg_random_seed(world, seed);
  return seed;
}

static uint64_t draw(uint64_t *words) {
  const uint64_t drawn = rotate_left(words[1] * 5, 7) * 9;
  const uint64_t even = words[2] ^ words[0];
  const uint64_t odd = words[3] ^ words[1];
  words[2] = even ^ words[1] << 17;
  words[3] = rotate_left(odd, 45);
  words[1] ^= even;
  words[0] ^= odd;
  return drawn;
}

uint64_t rpg_random_bits(rpg_world *world) {
  spare_generator spare;
  return world == NULL ? 0 : draw(generator_for(world, &spare));
}

/* Draws just enough bits, and again while they overshoot, so that no value is favoured. */
static inline uint64_t draw_up_to(rpg_world *world, uint64_t most, uint64_t mask) {
  spare_generator spare;
  uint64_t *words = generator_for(world, &spare);
  uint64_t drawn = draw(words) & mask;
  while (drawn > most)
    drawn = draw(words) & mask;
  return drawn;
}

int64_t rpg_random_between(rpg_world *world, int64_t low, int64_t high) {
  if (world == NULL || high < low)
    return low;

  const uint64_t span = (uint64_t)high - (uint64_t)low;
  uint64_t mask = span;
  for (int shift = 1; shift < 64; shift *= 2)
    mask |= mask >> shift;
  return (int64_t)((uint64_t)low + draw_up_to(world, span, mask));
}

bool rpg_chance(rpg_world *world, rpg_number probability) {
  enum { MASK = (1 << 20) - 1 };
  _Static_assert(MASK >= RPG_ONE - 1 && MASK / 2 < RPG_ONE - 1, "it has just enough bits");
  return world != NULL && (rpg_number)draw_up_to(world, RPG_ONE - 1, MASK) < probability;
}
