/* Telling the tiers of an affix, and sharing their compiled parts. */
#include "sim/items/tiers.h"

#include "sim/text/wording.h"

#include <string.h>

static bool are_same_texts(const char *a, const char *b) {
  return a == b || (a != NULL && b != NULL && strcmp(a, b) == 0);
}

static bool are_same_lists(rpg_text_list a, rpg_text_list b) {
  bool are_same = a.count == b.count;
  for (size_t i = 0; are_same && i < a.count; i++)
    are_same = are_same_texts(a.items[i], b.items[i]);
  return are_same;
}

static bool are_same_modifiers(const rpg_modifier_def *a, const rpg_modifier_def *b) {
  _Static_assert(sizeof *a == offsetof(rpg_modifier_def, none_of) + sizeof a->none_of,
                 "a new member must be compared here");
  return a->operation == b->operation && a->value == b->value && a->part == b->part &&
         a->item_scope == b->item_scope && a->priority == b->priority &&
         are_same_texts(a->stat, b->stat) && are_same_texts(a->tag, b->tag) &&
         are_same_texts(a->formula, b->formula) && are_same_texts(a->when, b->when) &&
         are_same_lists(a->only, b->only) && are_same_lists(a->any_of, b->any_of) &&
         are_same_lists(a->none_of, b->none_of);
}

/* Formulas read params by their positions. */
bool rpg_is_tier_of(const rpg_affix_def *first, const rpg_affix_def *def) {
  const rpg_effect_def *a = &first->effect;
  const rpg_effect_def *b = &def->effect;
  bool is_tier = a->modifiers.count == b->modifiers.count && a->param_count == b->param_count &&
                 are_same_texts(first->text, def->text);
  for (size_t i = 0; is_tier && i < a->param_count; i++)
    is_tier = are_same_texts(a->params[i].name, b->params[i].name);
  for (size_t i = 0; is_tier && i < a->modifiers.count; i++)
    is_tier = are_same_modifiers(&a->modifiers.items[i], &b->modifiers.items[i]);
  return is_tier;
}

void rpg_tier_borrow(rpg_effect_type *tier, rpg_effect_type *first) {
  tier->definition.lender = &first->definition;
  first->definition.borrower_count++;
  rpg_effect_type_set_modifiers(tier, first->modifiers);
  rpg_wording_borrow_text(&tier->definition, &first->definition);
}
