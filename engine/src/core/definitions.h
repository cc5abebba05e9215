/* What all definitions share: a name in a namespace, a place, and the memory of their parts. */
#ifndef RPG_DEFINITIONS_H
#define RPG_DEFINITIONS_H

#include "base/age_index.h"
#include "base/region.h"
#include "base/text.h"
#include "core/names.h"

/* The first member of every kind of definition. */
typedef struct rpg_definition {
  rpg_symbol *symbol;
  rpg_definition_kind kind;
  uint32_t index;                  /* among those of its kind */
  struct rpg_definition *namesake; /* the next of its symbol's `definitions` */
  const char *place;
  const char *noun; /* "stat", "buff" */
  rpg_region region;
  const struct rpg_definer *definer;
  const struct rpg_wording *wording; /* null without a label or a text: sim/text/wording.h */
  /* It may point into its lender's region, which then outlasts it: sim/items/tiers.h. */
  struct rpg_definition *lender;

  /* For reloads (reload/reload.h). */
  rpg_symbol *module;          /* or null */
  uint32_t position, tiebreak; /* among all definitions; `tiebreak` is 0 except in a sort */
  bool outdated;               /* its module is being reloaded, or has been */
  bool is_discarded;           /* but not freed, while it has borrowers */
  uint32_t borrower_count;
  struct rpg_definition *predecessor, *successor; /* during the reload */
} rpg_definition;

typedef RPG_ARRAY(rpg_definition *) rpg_definition_array;

/* A reload in progress: reload/reload.h. */
typedef struct rpg_reload {
  rpg_symbol *module;
  rpg_definition_array outdated; /* the module's, in order */
  rpg_definition_array staged;   /* in order */
  rpg_map outdated_by_name;
  /* As they were at the beginning. */
  uint32_t counts[RPG_DEFINITION_KINDS], effect_type_count, tagging_count;
  uint64_t generator[4];
} rpg_reload;

/* The tags that one module has given to a damage type with rpg_tag_damage_type(). They belong to
 * that module, and come and go with its reloads, not with those of the type's. */
typedef struct rpg_type_tagging {
  const rpg_symbol *module; /* or null */
  uint32_t type;
  const rpg_tags *tags;
} rpg_type_tagging;

typedef struct rpg_definitions {
  rpg_zone *zone;
  rpg_definition_array by_kind[RPG_DEFINITION_KINDS];
  RPG_ARRAY(rpg_value *) resources;
  RPG_ARRAY(uint32_t) shown_values; /* the indices of those that snapshots list, in order */
  rpg_value *life;
  RPG_ARRAY(rpg_effect_type *) automatic_traits; /* those with an `each` */
  rpg_age_index by_each;                         /* core/each_index.h */
  rpg_age_index bonuses_by_piece;                /* by the index of its name: sim/items/sets.h */
  uint32_t rule_count, effect_type_count, position_count;
  RPG_ARRAY(const rpg_symbol *) type_patterns; /* the names with TYPE in them */
  RPG_ARRAY(rpg_type_tagging) type_taggings;
  const rpg_tags *periodic_tags;
  rpg_symbol *cooldown_rate, *casting; /* null until an ability or cooldown is defined */
  bool tags_targets;                   /* some symbol has an `against` */
  bool has_switched_off;               /* some rpg_site of theirs may be `off` */
  uint32_t cell_bits_dealt;            /* how many values have been given a `cell_bit` */
  uint64_t values_version;             /* grows when a value is defined, or gets its first cell */
  rpg_mask interrupting_flags;         /* of all abilities */
  rpg_symbol *module;                  /* whose definitions are being made, or null */
  struct rpg_reload *reload;           /* in progress, or null */
  rpg_definition_array retired;        /* the types of finished effects that outlived a reload */
} rpg_definitions;

/* Fills in a definition whose memory is zeroed and whose name is free. It may not change the world:
 * if it fails, freeing the definition's region must leave nothing behind. */
typedef rpg_status rpg_compile_fn(rpg_world *world, rpg_definition *definition, const void *def);
/* Puts a definition that has been accepted to work, on the entities that exist. */
typedef void rpg_install_fn(rpg_world *world, rpg_definition *definition);

typedef struct rpg_definer {
  rpg_definition_kind kind;
  const char *noun;
  size_t size;
  rpg_compile_fn *compile; /* each may be null */
  rpg_install_fn *install;
} rpg_definer;

/* "value", "buff". */
const char *rpg_definition_noun(rpg_definition_kind kind);
/* "unknown buff 'burnig' (did you mean 'burning'?)". A null `noun` is the kind's own. */
rpg_status rpg_fail_unknown(rpg_world *world, rpg_definition_kind kind, const char *noun,
                            const char *name);
/* The same, with the candidates that `speller` was offered. */
rpg_status rpg_fail_misspelt(rpg_world *world, const char *noun, const rpg_speller *speller);
void rpg_offer_definitions(rpg_world *world, rpg_definition_kind kind, rpg_speller *speller);

/* Null, with RPG_ERROR_UNKNOWN or another error in `*status`, if there is none. */
void *rpg_definition_by_text(rpg_world *world, rpg_definition_kind kind, const char *text,
                             rpg_status *status);
RPG_RARE rpg_status rpg_fail_undefined(rpg_world *world, rpg_definition_kind kind, rpg_name name);

/* Or null. */
static RPG_INLINE rpg_definition *rpg_definition_of(const rpg_symbol *symbol,
                                                    rpg_definition_kind kind) {
  if (kind == RPG_DEFINITION_VALUE)
    return symbol->value;
  rpg_definition *definition = symbol->definitions;
  while (definition != NULL && definition->kind != kind)
    definition = definition->namesake;
  return definition;
}

/* Makes it the definition of that name and kind, in the place of any other. Null leaves none. */
void rpg_symbol_bind(rpg_symbol *symbol, rpg_definition_kind kind, rpg_definition *definition);

/* Or null. */
static RPG_INLINE void *rpg_definition_named(const rpg_names *names, rpg_definition_kind kind,
                                             rpg_name name) {
  const rpg_symbol *symbol = rpg_names_find(names, name);
  return symbol == NULL ? NULL : rpg_definition_of(symbol, kind);
}

/* Each sets `pointer` to the definition, or returns from the calling function with the error. */
#define RPG_FIND_TEXT(pointer, world, kind, text)                                                  \
  do {                                                                                             \
    rpg_status missing = RPG_OK;                                                                   \
    (pointer) = rpg_definition_by_text(world, kind, text, &missing);                               \
    if ((pointer) == NULL)                                                                         \
      return missing == RPG_OK ? RPG_ERROR_UNKNOWN : missing;                                      \
  } while (false)
#define RPG_FIND_NAME(pointer, world, kind, name)                                                  \
  do {                                                                                             \
    (pointer) = rpg_definition_named((world)->names, kind, name);                                  \
    if ((pointer) == NULL) {                                                                       \
      const rpg_status missing = rpg_fail_undefined(world, kind, name);                            \
      return missing == RPG_OK ? RPG_ERROR_UNKNOWN : missing;                                      \
    }                                                                                              \
  } while (false)

/* Formats into a region. */
RPG_PRINTF(2, 3) const char *rpg_region_format(rpg_region *region, const char *format, ...);

/* Makes snapshots list the value from now on. */
void rpg_value_show(rpg_world *world, const rpg_definition *value);

/* Whether a reload writes the new definition over the old, so that its address stays. */
static inline bool rpg_is_pinned(rpg_definition_kind kind) { return kind <= RPG_DEFINITION_EVENT; }

static inline bool rpg_is_effect_kind(rpg_definition_kind kind) {
  return kind >= RPG_DEFINITION_BUFF && kind <= RPG_DEFINITION_AFFIX;
}

/* In a reload's `outdated_by_name`. */
static inline uint64_t rpg_definition_key(rpg_definition_kind kind, const rpg_symbol *symbol) {
  return ((uint64_t)symbol->name.index + 1) * RPG_DEFINITION_KINDS + kind;
}

/* The hidden definition that a new one of this name would replace, or null. */
rpg_definition *rpg_reload_predecessor(const rpg_world *world, rpg_definition_kind kind,
                                       const rpg_symbol *symbol);

#endif
