/* The keys of options, fields and event tables: known by number, so that no call compares text. */
#ifndef RPGL_WORDS_H
#define RPGL_WORDS_H

// clang-format off
#define RPGL_WORDS(WORD) \
  WORD(ABSORBED, "absorbed") \
  WORD(ACTIVE, "active") \
  WORD(ADD, "add") \
  WORD(AFFECTS, "affects") \
  WORD(AFFIXES, "affixes") \
  WORD(ALIVE, "alive") \
  WORD(AMOUNT, "amount") \
  WORD(ANY_OF, "any_of") \
  WORD(APPLY, "apply") \
  WORD(ARCHETYPE, "archetype") \
  WORD(AT_LEAST, "at_least") \
  WORD(AT_MOST, "at_most") \
  WORD(ATTACK, "attack") \
  WORD(AUDIENCE, "audience") \
  WORD(AURA, "aura") \
  WORD(BASE, "base") \
  WORD(BLOCKED_BY, "blocked_by") \
  WORD(BUFF, "buff") \
  WORD(BUFFS, "buffs") \
  WORD(BUSY, "busy") \
  WORD(CANCEL, "cancel") \
  WORD(CAST_TIME, "cast_time") \
  WORD(CHANCE, "chance") \
  WORD(CHANNEL_PERIOD, "channel_period") \
  WORD(CHANNEL_TIME, "channel_time") \
  WORD(CHARGES, "charges") \
  WORD(CONVERT, "convert") \
  WORD(COOLDOWN, "cooldown") \
  WORD(COST, "cost") \
  WORD(DAMAGE, "damage") \
  WORD(DATA, "data") \
  WORD(DISPELLER, "dispeller") \
  WORD(DROP, "drop") \
  WORD(DURATION, "duration") \
  WORD(EACH, "each") \
  WORD(EMIT, "emit") \
  WORD(ENDS_WITH_SOURCE, "ends_with_source") \
  WORD(EXPIRE, "expire") \
  WORD(EXTRA, "extra") \
  WORD(FINAL, "final") \
  WORD(GROUP, "group") \
  WORD(HEAL, "heal") \
  WORD(ID, "id") \
  WORD(IMMUNE, "immune") \
  WORD(INC, "inc") \
  WORD(INSTANCES, "instances") \
  WORD(INTERRUPTED_BY, "interrupted_by") \
  WORD(ITEM, "item") \
  WORD(ITEMS, "items") \
  WORD(KEEP, "keep") \
  WORD(KEEP_ON_DEATH, "keep_on_death") \
  WORD(KIND, "kind") \
  WORD(LEARNED, "learned") \
  WORD(LEVEL, "level") \
  WORD(LIFE, "life") \
  WORD(LINGER, "linger") \
  WORD(LIVE, "live") \
  WORD(LOOP, "loop") \
  WORD(MAX, "max") \
  WORD(MAX_LEVEL, "max_level") \
  WORD(MAX_PREFIXES, "max_prefixes") \
  WORD(MAX_STACKS, "max_stacks") \
  WORD(MAX_SUFFIXES, "max_suffixes") \
  WORD(MIN, "min") \
  WORD(MODIFIERS, "modifiers") \
  WORD(MORE, "more") \
  WORD(NAME, "name") \
  WORD(NONE_OF, "none_of") \
  WORD(OF, "of") \
  WORD(ON, "on") \
  WORD(ON_CHANNEL, "on_channel") \
  WORD(ON_LOAD, "on_load") \
  WORD(ON_MAX_CHANGE, "on_max_change") \
  WORD(ON_USE, "on_use") \
  WORD(ONLY, "only") \
  WORD(ORDER, "order") \
  WORD(OVERHEAL, "overheal") \
  WORD(OVERKILL, "overkill") \
  WORD(OWNER, "owner") \
  WORD(PARAMS, "params") \
  WORD(PART, "part") \
  WORD(PARTIAL, "partial") \
  WORD(PARTS, "parts") \
  WORD(PAUSED, "paused") \
  WORD(PERIOD, "period") \
  WORD(PRIORITY, "priority") \
  WORD(RADIUS, "radius") \
  WORD(RANGE, "range") \
  WORD(RATE, "rate") \
  WORD(RAW, "raw") \
  WORD(REASON, "reason") \
  WORD(REENTRANT, "reentrant") \
  WORD(REFRESH, "refresh") \
  WORD(REGEN, "regen") \
  WORD(REMAINING, "remaining") \
  WORD(RENAME, "rename") \
  WORD(RESET_PERIOD, "reset_period") \
  WORD(RESOURCE, "resource") \
  WORD(ROLL, "roll") \
  WORD(ROUND, "round") \
  WORD(RULES, "rules") \
  WORD(RUN, "run") \
  WORD(SCALE, "scale") \
  WORD(SCOPE, "scope") \
  WORD(SEED, "seed") \
  WORD(SET, "set") \
  WORD(SHARE, "share") \
  WORD(SHARES, "shares") \
  WORD(SHIELD, "shield") \
  WORD(SLOT, "slot") \
  WORD(SOURCE, "source") \
  WORD(STACKS, "stacks") \
  WORD(START, "start") \
  WORD(STARTS_WITH_CAST, "starts_with_cast") \
  WORD(STEP, "step") \
  WORD(STEPS, "steps") \
  WORD(STRENGTH, "strength") \
  WORD(TAG, "tag") \
  WORD(TAGS, "tags") \
  WORD(TAKEN, "taken") \
  WORD(TARGET, "target") \
  WORD(TEXT, "text") \
  WORD(TICK_RATE, "tick_rate") \
  WORD(TIMEOUT, "timeout") \
  WORD(TO, "to") \
  WORD(TOGGLE, "toggle") \
  WORD(TRAITS, "traits") \
  WORD(TRIGGERS, "triggers") \
  WORD(TYPE, "type") \
  WORD(VALID, "valid") \
  WORD(VALUES, "values") \
  WORD(VISIBLE, "visible") \
  WORD(WATCH, "watch") \
  WORD(WEIGHT, "weight") \
  WORD(WHEN, "when") \
  WORD(X, "x") \
  WORD(Y, "y") \
  WORD(Z, "z")
// clang-format on

#define RPGL_WORD_CONSTANT(constant, text) WORD_##constant,

typedef enum rpgl_word { NO_WORD, RPGL_WORDS(RPGL_WORD_CONSTANT) RPGL_WORD_COUNT } rpgl_word;

/* A list of words, which NO_WORD ends. */
#define RPGL_WORD_LIST(...) ((const rpgl_word[]){__VA_ARGS__, NO_WORD})

extern const char *const rpgl_word_texts[RPGL_WORD_COUNT];

#endif
