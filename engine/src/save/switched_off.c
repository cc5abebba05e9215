/* Saving and loading which callbacks are switched off for having blown their budget.
 *
 * They stay off under the same scripts, as in the unbroken run. Under any others they are on again,
 * since the patch may be what mends them. */
#include "save/loading.h"
#include "save/saving.h"
#include "sim/abilities/ability.h"

#include <string.h>

typedef void site_fn(rpg_site *site, void *context);

static void visit_hook(rpg_hook *hook, site_fn *visit, void *context) {
  if (hook != NULL)
    visit(&hook->site, context);
}

static void visit_effect_type(const rpg_effect_type *type, site_fn *visit, void *context) {
  for (size_t i = 0; i < RPG_OWN_HOOKS; i++)
    visit_hook(type->own_hooks[i], visit, context);
  for (uint32_t i = 0; i < type->link_count; i++)
    visit_hook(type->links[i].hook, visit, context);
  for (uint32_t i = 0; i < type->watch_count; i++)
    visit_hook(&type->watches[i], visit, context);
  for (uint32_t i = 0; i < type->rule_count; i++)
    visit(&type->rules[i].site, context);
}

/* Those of all definitions, in an order that follows from the scripts. */
static void visit_sites(const rpg_world *world, site_fn *visit, void *context) {
  for (rpg_definition_kind kind = RPG_DEFINITION_BUFF; kind <= RPG_DEFINITION_AFFIX; kind++)
    for (uint32_t i = 0; i < rpg_definition_count(world, kind); i++)
      visit_effect_type(rpg_definition_at(world, kind, i), visit, context);
  for (uint32_t i = 0; i < rpg_definition_count(world, RPG_DEFINITION_RULE); i++)
    visit(&((rpg_rule *)rpg_definition_at(world, RPG_DEFINITION_RULE, i))->site, context);
  for (uint32_t i = 0; i < rpg_definition_count(world, RPG_DEFINITION_ABILITY); i++) {
    rpg_ability *ability = rpg_definition_at(world, RPG_DEFINITION_ABILITY, i);
    visit_hook(&ability->on_use, visit, context);
    visit_hook(&ability->on_channel, visit, context);
  }
}

void rpg_set_scripts_hash(rpg_world *world, uint64_t hash) { world->scripts_hash = hash; }

/* ---- Writing ---- */

static void note_if_off(rpg_site *site, void *is_any_off) { *(bool *)is_any_off |= site->off; }

static void write_if_off(rpg_site *site, void *saving) {
  if (site->off)
    rpg_put_text(saving, NULL, site->label);
}

void rpg_write_switched_off(rpg_saving *saving) {
  const rpg_world *world = saving->world;
  bool is_any_off = false;
  if (world->definitions.has_switched_off)
    visit_sites(world, note_if_off, &is_any_off);
  if (!is_any_off)
    return;
  rpg_put_array(saving, "switched_off");
  visit_sites(world, write_if_off, saving);
  rpg_put_end(saving);
  if (!saving->is_checksum)
    rpg_put_bits(saving, "scripts_hash", world->scripts_hash);
}

/* ---- Loading ---- */

bool rpg_load_keeps_switched_off(const rpg_world *world, const rpg_branch *root) {
  if (!rpg_branch_has(root, "switched_off"))
    return false;
  const rpg_branch labels = rpg_branch_member(root, "switched_off");
  RPG_EACH_ITEM (label, &labels)
    (void)rpg_branch_text(label);
  return rpg_branch_bits(rpg_branch_member(root, "scripts_hash")) == world->scripts_hash;
}

/* The saved labels are in the order of the visit. */
typedef struct label_cursor {
  rpg_branch labels, next;
  bool has_next;
} label_cursor;

static void switch_as_saved(rpg_site *site, void *context) {
  label_cursor *cursor = context;
  site->off = cursor->has_next && strcmp(rpg_branch_text(cursor->next), site->label) == 0;
  if (site->off)
    cursor->has_next = rpg_branch_next_item(&cursor->labels, &cursor->next);
}

void rpg_load_switched_off(rpg_world *world, const rpg_branch *root, bool keeps) {
  label_cursor cursor = {0};
  if (keeps) {
    cursor.labels = rpg_branch_member(root, "switched_off");
    cursor.has_next = rpg_branch_next_item(&cursor.labels, &cursor.next);
  }
  world->definitions.has_switched_off = cursor.has_next;
  visit_sites(world, switch_as_saved, &cursor);
}
