/* Counting the worn pieces of sets, and granting their bonuses. */
#include "sim/items/sets.h"

#include "sim/effects/trait.h"

/* Its count if the set lacks it. */
static uint32_t place_in(const rpg_set_spec *set, const rpg_symbol *piece) {
  uint32_t place = 0;
  while (place < set->piece_count && set->pieces[place] != piece)
    place++;
  return place;
}

/* ---- Defining ---- */

static rpg_status add_piece(rpg_world *world, rpg_set_spec *set, const char *name) {
  rpg_symbol *symbol = NULL;
  const rpg_definition *base = NULL;
  RPG_TRY(rpg_symbol_from_text(world, name, "a piece", &symbol));
  if (!rpg_is_defined(world, RPG_DEFINITION_AFFIX, symbol->name))
    RPG_FIND_TEXT(base, world, RPG_DEFINITION_ITEM, name);
  if (place_in(set, symbol) < set->piece_count)
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "the piece '%s' is listed twice", name);
  set->pieces[set->piece_count++] = symbol;
  return RPG_OK;
}

rpg_status rpg_set_compile(rpg_world *world, rpg_effect_type *trait, const rpg_trait_def *def) {
  const size_t count = def->pieces.count;
  RPG_TRY(rpg_need_items(world, def->pieces.items, count, "pieces"));
  if (def->pieces_needed > count) {
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "pieces_needed is %u, but the count of pieces is %u",
                    (unsigned)def->pieces_needed, (unsigned)count);
  }
  if (count == 0)
    return RPG_OK;
  rpg_set_spec *set =
      rpg_region_alloc(&trait->definition.region, sizeof *set + count * sizeof(rpg_symbol *));
  set->pieces_needed = def->pieces_needed == 0 ? (uint32_t)count : def->pieces_needed;
  for (size_t i = 0; i < count; i++)
    RPG_TRY(add_piece(world, set, def->pieces.items[i]));
  trait->set = set;
  return RPG_OK;
}

void rpg_set_enlist(rpg_world *world, rpg_effect_type *bonus) {
  rpg_definitions *definitions = &world->definitions;
  for (uint32_t i = 0; i < bonus->set->piece_count; i++) {
    const rpg_name piece = bonus->set->pieces[i]->name;
    rpg_names_find(world->names, piece)->is_piece = true;
    rpg_age_index_add(definitions->zone, &definitions->bonuses_by_piece, piece.index,
                      (rpg_aged){bonus, bonus->definition.position});
  }
}

/* ---- Counting ---- */

rpg_effect_type *rpg_bonus_at(const rpg_world *world, const rpg_symbol *piece, uint32_t index) {
  const rpg_age_list *bonuses =
      piece == NULL ? NULL
                    : rpg_age_index_find(&world->definitions.bonuses_by_piece, piece->name.index);
  return bonuses != NULL && index < bonuses->members.count ? bonuses->members.items[index].item
                                                           : NULL;
}

const rpg_symbol *rpg_piece_of(const rpg_world *world, const rpg_item *item) {
  rpg_symbol *const *symbols = world->names->symbols.items;
  for (size_t i = 0; i < item->affix_count; i++) {
    const rpg_symbol *affix = symbols[item->affixes[i].name.index];
    if (affix->is_piece && rpg_definition_of(affix, RPG_DEFINITION_ITEM) == NULL)
      return affix;
  }
  return symbols[item->base.index]->is_piece ? symbols[item->base.index] : NULL;
}

/* A bit for each of a set's pieces. */
typedef struct piece_bits {
  uint64_t words[RPG_MAX_LIST_LENGTH / 64];
} piece_bits;

/* Whether it is one of the set's that has not been seen. */
static bool is_new_piece(const rpg_set_spec *set, piece_bits *seen, const rpg_symbol *piece) {
  const uint32_t place = piece == NULL ? set->piece_count : place_in(set, piece);
  if (place == set->piece_count || (seen->words[place / 64] >> place % 64 & 1) != 0)
    return false;
  seen->words[place / 64] |= UINT64_C(1) << place % 64;
  return true;
}

bool rpg_earns_bonus(rpg_world *world, const rpg_entity *entity, const rpg_effect_type *bonus,
                     const rpg_gear *leaving, const rpg_symbol *coming) {
  const rpg_set_spec *set = bonus->set;
  piece_bits seen = {{0}};
  uint32_t count = is_new_piece(set, &seen, coming);
  uint64_t passed = 0;
  RPG_EACH (rpg_gear, gear, rpg_keyed_list_of(entity, RPG_LIST_GEAR), in_owner) {
    passed++;
    count += gear != leaving && is_new_piece(set, &seen, rpg_piece_of(world, &gear->item));
  }
  rpg_charge(world, passed);
  return count >= set->pieces_needed;
}

/* ---- Granting. A bonus's hooks may change the gear, so each is judged afresh. ---- */

void rpg_update_bonuses(rpg_world *world, const rpg_gear *gear) {
  rpg_entity *entity = gear->owner;
  const rpg_symbol *piece = rpg_piece_of(world, &gear->item);
  rpg_effect_type *bonus = NULL;
  for (uint32_t i = 0; rpg_is_valid(entity) && (bonus = rpg_bonus_at(world, piece, i)); i++) {
    if (!rpg_earns_bonus(world, entity, bonus, NULL, NULL)) {
      (void)rpg_revoke_trait(world, entity, bonus);
    } else if (rpg_oldest_instance(entity, bonus) == NULL) {
      rpg_status status = rpg_aura_check(world, bonus);
      if (status == RPG_OK)
        status = rpg_grant_trait(world, entity, bonus, (rpg_number_list){0}, NULL);
      rpg_report_status(world, status, bonus->definition.symbol->text, entity);
    }
  }
}
