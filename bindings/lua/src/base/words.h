/* The keys of options, fields and event tables: known by number, so that no call compares text. */
#ifndef RPGL_WORDS_H
#define RPGL_WORDS_H

#include "rpg/internal/options.h"

/* The names of the modifier operations are words too. */
// clang-format off
#define RPGL_WORDS(WORD) \
  RPG_EACH_OPERATION(WORD) \
  WORD(ABSORBED, "absorbed") \
  WORD(ACTIVE, "active") \
  WORD(AFFECTS, "affects") \
  WORD(AFFIXES, "affixes") \
  WORD(AFTER, "after") \
  WORD(ALIVE, "alive") \
  WORD(AMOUNT, "amount") \
  WORD(ANGLE, "angle") \
  WORD(ANY_OF, "any_of") \
  WORD(APPLY, "apply") \
  WORD(ARCHETYPE, "archetype") \
  WORD(ATTACK, "attack") \
  WORD(AUDIENCE, "audience") \
  WORD(BEFORE, "before") \
  WORD(BUFF, "buff") \
  WORD(BUFFS, "buffs") \
  WORD(CANCEL, "cancel") \
  WORD(DAMAGE, "damage") \
  WORD(DATA, "data") \
  WORD(DISPELLER, "dispeller") \
  WORD(DROP, "drop") \
  WORD(DURATION, "duration") \
  WORD(ELAPSED, "elapsed") \
  WORD(EQUIP, "equip") \
  WORD(FOLLOW, "follow") \
  WORD(FORCE, "force") \
  WORD(FROM, "from") \
  WORD(GRANT, "grant") \
  WORD(ID, "id") \
  WORD(ITEM, "item") \
  WORD(ITEMS, "items") \
  WORD(KEEP, "keep") \
  WORD(KIND, "kind") \
  WORD(LEVEL, "level") \
  WORD(LIMIT, "limit") \
  WORD(MAX_PREFIXES, "max_prefixes") \
  WORD(MAX_SUFFIXES, "max_suffixes") \
  WORD(MIN, "min") \
  WORD(MODIFIERS, "modifiers") \
  WORD(MODIFY, "modify") \
  WORD(NAME, "name") \
  WORD(NONE_OF, "none_of") \
  WORD(OF, "of") \
  WORD(ONLY, "only") \
  WORD(ON_LOAD, "on_load") \
  WORD(OVERHEAL, "overheal") \
  WORD(OVERKILL, "overkill") \
  WORD(OWNER, "owner") \
  WORD(PARAMS, "params") \
  WORD(PART, "part") \
  WORD(PARTS, "parts") \
  WORD(PAUSED, "paused") \
  WORD(PERIOD, "period") \
  WORD(PRIORITY, "priority") \
  WORD(RADIUS, "radius") \
  WORD(RATE, "rate") \
  WORD(RAW, "raw") \
  WORD(REASON, "reason") \
  WORD(REMAINING, "remaining") \
  WORD(RENAME, "rename") \
  WORD(REVOKE, "revoke") \
  WORD(SCOPE, "scope") \
  WORD(SEED, "seed") \
  WORD(SHIELD, "shield") \
  WORD(SLOT, "slot") \
  WORD(SOURCE, "source") \
  WORD(STACKS, "stacks") \
  WORD(STEP, "step") \
  WORD(STEPS, "steps") \
  WORD(TAG, "tag") \
  WORD(TAGS, "tags") \
  WORD(TARGET, "target") \
  WORD(TEAM, "team") \
  WORD(TEXT, "text") \
  WORD(TICK_RATE, "tick_rate") \
  WORD(TIMEOUT, "timeout") \
  WORD(TOWARD, "toward") \
  WORD(TRAITS, "traits") \
  WORD(TYPE, "type") \
  WORD(UNEQUIP, "unequip") \
  WORD(VALID, "valid") \
  WORD(VALUES, "values") \
  WORD(VISIBLE, "visible") \
  WORD(WHEN, "when") \
  WORD(WIDTH, "width") \
  WORD(X, "x") \
  WORD(Y, "y") \
  WORD(Z, "z")
// clang-format on

#define RPGL_WORD_CONSTANT(constant, ...) WORD_##constant,

typedef enum rpgl_word { NO_WORD, RPGL_WORDS(RPGL_WORD_CONSTANT) RPGL_WORD_COUNT } rpgl_word;

/* A list of words, which NO_WORD ends. */
#define RPGL_WORD_LIST(...) ((const rpgl_word[]){__VA_ARGS__, NO_WORD})

extern const char *const rpgl_word_texts[RPGL_WORD_COUNT];

#endif
