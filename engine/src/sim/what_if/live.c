/* Having the live buffs that an entity is the source of follow a what-if, as they would at the next
 * tick. */
#include "sim/effects/source.h"
#include "sim/what_if/what_if.h"

#include <string.h>

static rpg_list dependants_of(const rpg_entity *source) {
  return rpg_keyed_list_of(source, RPG_LIST_DEPENDANTS);
}

bool rpg_follows_source(const rpg_effect *buff) {
  return buff->type->live && buff->object.live && !rpg_is_world(buff->owner);
}

static bool is_behind(rpg_world *world, const rpg_effect *buff, rpg_entity *source) {
  const rpg_effect_type *type = buff->type;
  rpg_charge(world, 1 + type->capture_count);
  for (uint32_t i = 0; rpg_follows_source(buff) && i < type->capture_count; i++)
    if (rpg_source_read(world, buff, source, i) != buff->numbers[type->param_count + i])
      return true;
  return false;
}

bool rpg_live_buffs_are_behind(rpg_world *world, rpg_entity *source) {
  RPG_EACH (rpg_link, link, dependants_of(source), node)
    if (is_behind(world, link->effect, source))
      return true;
  return false;
}

rpg_status rpg_list_recaptures(rpg_world *world, bool of_others_too, const rpg_recapture **first) {
  rpg_supposition *self = world->what_ifs.innermost;
  *first = NULL;
  RPG_EACH (rpg_link, link, dependants_of(self->entity), node) {
    rpg_effect *buff = link->effect;
    const rpg_effect_type *type = buff->type;
    if ((buff->owner != self->entity && !of_others_too) || !is_behind(world, buff, self->entity))
      continue;
    RPG_TRY(rpg_admit(world));
    const size_t size = rpg_number_count(type) * sizeof *buff->numbers;
    rpg_recapture *it = rpg_region_alloc(&self->region, sizeof *it + size);
    it->next = *first;
    it->buff = buff;
    memcpy(it->numbers, buff->numbers, size);
    for (uint32_t i = 0; i < type->capture_count; i++)
      it->numbers[type->param_count + i] = rpg_source_read(world, buff, self->entity, i);
    *first = it;
  }
  return RPG_OK;
}
