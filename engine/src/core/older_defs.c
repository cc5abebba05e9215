/* Filling in today's defs from older ones. */
#include "rpg/internal/older_defs.h"

#include "rpg/engine.h"

#include <string.h>

/* Every def begins with its size. */
static size_t size_of_def(const void *def) { return *(const uint32_t *)def; }

static size_t inserted_bytes(const rpg_def_part *part) {
  size_t bytes = 0;
  for (; part != NULL && part->end > part->start; part++)
    bytes += part->end - part->start;
  return bytes;
}

/* Fills `current` up to `end`, but for its size and the parts to `skip`. */
static void copy_members(char *current, const char *older, size_t end, const rpg_def_part *skip) {
  size_t start = sizeof(uint32_t);
  older += start;
  for (; skip != NULL && skip->end > skip->start; start = skip++->end) {
    memcpy(current + start, older, skip->start - start);
    older += skip->start - start;
  }
  memcpy(current + start, older, end - start);
}

bool rpg_copy_older_def(void *current, const void *older, rpg_def_growth growth) {
  const size_t size = size_of_def(older);
  const size_t padded_end = growth.first_end + -growth.first_end % growth.alignment;
  /* 0.1.0 ran on 64 bits only. */
  const rpg_def_part *inserted = sizeof(void *) == sizeof(uint64_t) ? growth.inserted : NULL;
  if (size == padded_end - inserted_bytes(inserted)) {
    copy_members(current, older, growth.first_end, inserted);
    return true;
  }
  if (size < padded_end || size > size_of_def(current) || size % growth.alignment != 0)
    return false;
  /* A new member may lie where the first release had padding, which can hold anything. */
  copy_members(current, older, size == padded_end ? growth.first_end : size, NULL);
  return true;
}

/* A buff's, trait's, item's and affix's def each have `effect` first, after their size. */
#define IN_EFFECT(member) offsetof(rpg_buff_def, effect.member)
static const rpg_def_part GAINED_BY_EFFECT[] = {
    {IN_EFFECT(shield.given), IN_EFFECT(period)},
    {IN_EFFECT(partial), offsetof(rpg_buff_def, effect) + sizeof(rpg_effect_def)},
    {0, 0}};

RPG_EACH_ENGINE_DEF(RPG_DEFINE_CURRENT_DEF)
