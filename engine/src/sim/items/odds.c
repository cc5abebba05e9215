/* The exact chance of each affix in a roll.
 *
 * A roll is a Markov chain, which this file follows one draw at a time. A *state* is the room that
 * is left and the groups that are taken; a *layer* holds the states after some number of draws,
 * each with its probability. Three things keep the layers small:
 * - a state does not record the order of its draws;
 * - groups with the same weights form a *class*, and a state records only the classes drawn from;
 * - once a kind is full, a state forgets the groups that had affixes of that kind alone. */
#include "core/world.h"
#include "sim/items/pool.h"

#include <assert.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* A step is one class looked at in one state. */
enum { MAX_STATES = 250000, MAX_STEPS = 16000000, STEPS_PER_INSTRUCTION = 4, COST_OF_A_MERGE = 4 };

/* The first draw has weights of its own, since a forced tag narrows it. */
typedef enum draw_phase { FIRST_DRAW, LATER_DRAW, PHASES } draw_phase;

typedef struct affix_group {
  rpg_number weights[PHASES][RPG_AFFIX_KINDS];
  struct group_class *alike;
} affix_group;

typedef struct group_class {
  const affix_group *example;
  uint32_t size;  /* in groups */
  uint32_t taken; /* in the state that is being expanded */
  /* The chance of one affix, for each unit of its weight, times `size`. */
  double exposure[PHASES][RPG_AFFIX_KINDS];
} group_class;

/* A state is an array: the room of each kind, and from PICKS on the numbers of the classes drawn
 * from. Those count from 1 and descend, and zeros fill the rest. */
enum { PICKS = RPG_AFFIX_KINDS, LONGEST_STATE = PICKS + RPG_MAX_AFFIXES };

typedef struct layer {
  RPG_ARRAY(uint32_t) states; /* end to end */
  RPG_ARRAY(double) chances;
  rpg_map places; /* a state's hash -> its place + 1 */
} layer;

typedef struct chain {
  rpg_world *world;
  affix_group **groups; /* of each candidate */
  group_class *classes;
  uint32_t class_count, state_length;
  uint64_t states, steps, merges;
  layer next;
} chain;

/* ---- Classes ---- */

static void classify(chain *self, rpg_map *by_weights, affix_group *group) {
  for (uint64_t key = XXH3_64bits(group->weights, sizeof group->weights); !group->alike; key += 2) {
    rpg_map_entry *entry = rpg_map_put(self->world->zone, by_weights, key | 1);
    if (entry->pointer == NULL) {
      self->classes[self->class_count].example = group;
      entry->pointer = &self->classes[self->class_count++];
    }
    group_class *alike = entry->pointer;
    if (memcmp(alike->example->weights, group->weights, sizeof group->weights) == 0) {
      group->alike = alike;
      alike->size++;
    }
  }
}

static void find_classes(chain *self, const rpg_pool *pool, rpg_region *region) {
  rpg_zone *zone = self->world->zone;
  const uint32_t count = pool->candidates.count;
  affix_group *unused = RPG_REGION_NEW(region, affix_group, count);
  self->groups = RPG_REGION_NEW(region, affix_group *, count);
  self->classes = RPG_REGION_NEW(region, group_class, count);
  rpg_map by_name = {0};
  for (uint32_t i = 0; i < count; i++) {
    const rpg_candidate *candidate = &pool->candidates.items[i];
    const rpg_affix_type *affix = candidate->affix;
    rpg_map_entry *entry = rpg_map_put(zone, &by_name, (uint64_t)affix->group->name.index + 1);
    if (entry->pointer == NULL)
      entry->pointer = unused++;
    affix_group *group = self->groups[i] = entry->pointer;
    group->weights[FIRST_DRAW][affix->kind] += candidate->may_be_first ? candidate->weight : 0;
    group->weights[LATER_DRAW][affix->kind] += candidate->weight;
  }
  rpg_map_free(zone, &by_name);
  rpg_map by_weights = {0};
  for (uint32_t i = 0; i < count; i++)
    classify(self, &by_weights, self->groups[i]);
  rpg_map_free(zone, &by_weights);
}

/* Of one group of the class, in a state. */
static rpg_number open_weight(const group_class *alike, draw_phase phase, const uint32_t *state) {
  const rpg_number *weights = alike->example->weights[phase];
  return (state[RPG_AFFIX_PREFIX] > 0 ? weights[RPG_AFFIX_PREFIX] : 0) +
         (state[RPG_AFFIX_SUFFIX] > 0 ? weights[RPG_AFFIX_SUFFIX] : 0);
}

/* ---- Layers ---- */

static rpg_status admit_block(rpg_world *world, size_t size) {
  return rpg_heap_admit_block(world->heap, size) ? RPG_OK : rpg_admit_after_reclaiming(world, size);
}

static rpg_status refuse_work(rpg_world *world) {
  return rpg_fail(world, RPG_ERROR_LIMIT,
                  "these odds take too much work: at most %d states and %d steps. Ask about fewer "
                  "affixes, or count many rolls",
                  MAX_STATES, MAX_STEPS);
}

static void free_layer(rpg_zone *zone, layer *states) {
  RPG_ARRAY_FREE(zone, states->states);
  RPG_ARRAY_FREE(zone, states->chances);
  rpg_map_free(zone, &states->places);
}

static rpg_status append_state(chain *self, uint64_t key, const uint32_t *state, double chance) {
  enum { STATES_PER_CHECK = 256, BYTES_BESIDE_A_STATE = 80 };
  rpg_zone *zone = self->world->zone;
  layer *next = &self->next;
  const size_t size = self->state_length * sizeof *state;
  if (++self->states > MAX_STATES)
    return refuse_work(self->world);
  if (next->chances.count % STATES_PER_CHECK == 0) /* for the layer to grow, which copies it */
    RPG_TRY(admit_block(self->world, next->chances.count * (2 * size + BYTES_BESIDE_A_STATE)));
  RPG_RESERVE(zone, next->states, (size_t)next->states.count + self->state_length);
  memcpy(&next->states.items[next->states.count], state, size);
  next->states.count += self->state_length;
  RPG_PUSH(zone, next->chances, chance);
  rpg_map_put(zone, &next->places, key)->count = next->chances.count;
  return RPG_OK;
}

/* Adds to the probability of a state of the next layer. States whose hashes collide take the
 * following odd keys. */
static rpg_status merge_state(chain *self, const uint32_t *state, double chance) {
  layer *next = &self->next;
  const size_t size = self->state_length * sizeof *state;
  self->merges++;
  for (uint64_t key = XXH3_64bits(state, size) | 1;; key += 2) {
    const rpg_map_entry *entry = rpg_map_find(&next->places, key);
    if (entry == NULL)
      return append_state(self, key, state, chance);
    const size_t place = (size_t)entry->count - 1;
    if (memcmp(&next->states.items[place * self->state_length], state, size) == 0) {
      next->chances.items[place] += chance;
      return RPG_OK;
    }
  }
}

/* Leads from a state to the one after a draw. `pick` is 0 for a group that is forgotten at once. */
static rpg_status follow(chain *self, const uint32_t *state, unsigned kind, uint32_t pick,
                         double chance) {
  uint32_t after[LONGEST_STATE] = {state[RPG_AFFIX_PREFIX], state[RPG_AFFIX_SUFFIX]};
  after[kind]--;
  uint32_t length = PICKS;
  for (const uint32_t *earlier = &state[PICKS]; *earlier != 0; earlier++) {
    if (pick > *earlier) {
      after[length++] = pick;
      pick = 0;
    }
    if (open_weight(&self->classes[*earlier - 1], LATER_DRAW, after) > 0)
      after[length++] = *earlier;
  }
  assert(length + (pick != 0) < self->state_length); /* a zero ends the picks */
  after[length] = pick;
  return merge_state(self, after, chance);
}

/* ---- Draws ---- */

/* `unit` is the probability of reaching the state and then drawing one unit of weight. */
static rpg_status draw_kind(chain *self, const uint32_t *state, draw_phase phase, unsigned kind,
                            double unit, bool is_last) {
  const unsigned other = RPG_AFFIX_SUFFIX - kind;
  double forgotten = 0;
  for (uint32_t i = 0; i < self->class_count; i++) {
    group_class *alike = &self->classes[i];
    const rpg_number weight = alike->example->weights[phase][kind];
    if (weight == 0 || alike->taken == alike->size)
      continue;
    const double exposure = unit * (alike->size - alike->taken);
    alike->exposure[phase][kind] += exposure;
    if (is_last)
      continue;
    if (state[kind] == 1 && (state[other] == 0 || alike->example->weights[LATER_DRAW][other] == 0))
      forgotten += exposure * (double)weight;
    else
      RPG_TRY(follow(self, state, kind, i + 1, exposure * (double)weight));
  }
  return forgotten > 0 ? follow(self, state, kind, 0, forgotten) : RPG_OK;
}

static rpg_status expand(chain *self, const uint32_t *state, double chance, draw_phase phase,
                         bool is_last) {
  self->steps += self->class_count;
  if (self->steps > MAX_STEPS)
    return refuse_work(self->world);
  for (const uint32_t *pick = &state[PICKS]; *pick != 0; pick++)
    self->classes[*pick - 1].taken++;
  rpg_number total = 0;
  for (const group_class *alike = self->classes; alike < self->classes + self->class_count; alike++)
    total += open_weight(alike, phase, state) * (alike->size - alike->taken);
  for (unsigned kind = 0; kind < RPG_AFFIX_KINDS && total > 0; kind++)
    if (state[kind] > 0)
      RPG_TRY(draw_kind(self, state, phase, kind, chance / (double)total, is_last));
  for (const uint32_t *pick = &state[PICKS]; *pick != 0; pick++)
    self->classes[*pick - 1].taken--;
  return RPG_OK;
}

/* Fills in the classes' exposures. */
static rpg_status run_chain(chain *self, const rpg_pool *pool) {
  const uint32_t start[LONGEST_STATE] = {pool->room[RPG_AFFIX_PREFIX],
                                         pool->room[RPG_AFFIX_SUFFIX]};
  rpg_status status = merge_state(self, start, 1);
  for (uint32_t draw = 0; draw < pool->draws && status == RPG_OK; draw++) {
    layer states = self->next;
    self->next = (layer){0};
    for (size_t i = 0; i < states.chances.count && status == RPG_OK; i++) {
      status = expand(self, &states.states.items[i * self->state_length], states.chances.items[i],
                      draw == 0 ? FIRST_DRAW : LATER_DRAW, draw + 1 == pool->draws);
    }
    free_layer(self->world->zone, &states);
  }
  free_layer(self->world->zone, &self->next);
  rpg_charge(self->world, self->steps / STEPS_PER_INSTRUCTION + self->merges * COST_OF_A_MERGE);
  return status;
}

/* ---- Results ---- */

static double chance_of(const rpg_candidate *candidate, const group_class *alike) {
  const rpg_affix_kind kind = candidate->affix->kind;
  const double exposure = alike->exposure[LATER_DRAW][kind] +
                          (candidate->may_be_first ? alike->exposure[FIRST_DRAW][kind] : 0);
  const double chance = exposure * (double)candidate->weight / alike->size;
  return chance < 1 ? chance : 1; /* a certainty may have been rounded up */
}

static rpg_affix_chance_list list_chances(const chain *self, const rpg_pool *pool,
                                          const rpg_item *kept) {
  rpg_region *region = rpg_results_reuse(self->world, &self->world->results.explanation);
  rpg_affix_chance *chances =
      RPG_REGION_NEW(region, rpg_affix_chance, kept->affix_count + pool->candidates.count);
  size_t count = 0;
  for (; count < kept->affix_count; count++)
    chances[count] = (rpg_affix_chance){kept->affixes[count].name, 1};
  for (uint32_t i = 0; i < pool->candidates.count; i++) {
    const rpg_candidate *candidate = &pool->candidates.items[i];
    const double chance = chance_of(candidate, self->groups[i]->alike);
    if (chance > 0)
      chances[count++] =
          (rpg_affix_chance){candidate->affix->effect.definition.symbol->name, chance};
  }
  return (rpg_affix_chance_list){chances, count};
}

rpg_status rpg_affix_odds(rpg_world *world, const rpg_roll_def *def, rpg_affix_chance_list *odds) {
  enum { BYTES_FOR_AN_AFFIX = 256 };
  RPG_ACCEPT_DEF(world, roll, def);
  RPG_TRY(admit_block(world, (size_t)rpg_definition_count(world, RPG_DEFINITION_AFFIX) *
                                 BYTES_FOR_AN_AFFIX));
  rpg_pool pool;
  RPG_TRY(rpg_pool_gather(world, def, &pool));
  rpg_pool_charge(world, def->item.affix_count);
  rpg_charge(world, (uint64_t)pool.candidates.count * COST_OF_A_MERGE);
  rpg_region region = {world->zone, NULL};
  chain self = {.world = world, .state_length = PICKS + pool.draws};
  find_classes(&self, &pool, &region);
  const rpg_status status = self.class_count > 0 ? run_chain(&self, &pool) : RPG_OK;
  if (status == RPG_OK)
    RPG_OUT(odds, list_chances(&self, &pool, &def->item));
  rpg_region_free(region);
  RPG_ARRAY_FREE(world->zone, pool.candidates);
  return status;
}
