/* Saving and loading which callbacks are switched off for having blown their budget.
 *
 * They stay off under the same scripts, as in the unbroken run. Under any others they are on again,
 * since the patch may be what mends them.
 *
 * A site goes by its label, and by its number among those with that label: two rules or triggers of
 * one effect may have the same name. */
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

/* Those of all definitions. Within one, their order follows from the scripts. */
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

/* Goes through the sites with a label, until it has either the site or the number that it seeks. */
typedef struct namesakes {
  const char *label;
  rpg_site *site;
  int64_t number; /* from 1 */
  int64_t passed;
} namesakes;

static void count_namesake(rpg_site *site, void *context) {
  namesakes *search = context;
  if (strcmp(site->label, search->label) == 0 &&
      (++search->passed == search->number || site == search->site)) {
    search->site = site;
    search->number = search->passed;
  }
}

/* ---- Writing ---- */

static void note_if_off(rpg_site *site, void *is_any_off) { *(bool *)is_any_off |= site->off; }

static void write_if_off(rpg_site *site, void *context) {
  rpg_saving *saving = context;
  if (!site->off)
    return;
  namesakes search = {site->label, .site = site};
  visit_sites(saving->world, count_namesake, &search);
  rpg_put_object(saving, NULL);
  rpg_put_text(saving, "name", site->label);
  rpg_put_integer(saving, "number", search.number);
  rpg_put_end(saving);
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

static namesakes read_site(const rpg_branch *saved) {
  (void)rpg_branch_has_only(saved, " name number ");
  const char *label = rpg_branch_text(rpg_branch_member(saved, "name"));
  return (namesakes){label, .number = rpg_require_integer(saved, "number", 1, INT32_MAX)};
}

bool rpg_load_keeps_switched_off(const rpg_world *world, const rpg_branch *root) {
  if (!rpg_branch_has(root, "switched_off"))
    return false;
  const rpg_branch sites = rpg_branch_member(root, "switched_off");
  RPG_EACH_ITEM (saved, &sites)
    (void)read_site(&saved);
  return rpg_branch_bits(rpg_branch_member(root, "scripts_hash")) == world->scripts_hash;
}

static void switch_on(rpg_site *site, void *unused) {
  (void)unused;
  site->off = false;
}

void rpg_load_switched_off(rpg_world *world, const rpg_branch *root, bool keeps) {
  world->definitions.has_switched_off = keeps;
  visit_sites(world, switch_on, NULL);
  if (!keeps)
    return;
  const rpg_branch sites = rpg_branch_member(root, "switched_off");
  RPG_EACH_ITEM (saved, &sites) {
    namesakes search = read_site(&saved);
    visit_sites(world, count_namesake, &search);
    if (search.site != NULL)
      search.site->off = true;
  }
}
