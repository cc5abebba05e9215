/* Interned names and sets of tags.
 * Each exists once, so both compare by address. sim/entities/name_collector.h frees unused ones. */
#ifndef RPG_NAMES_H
#define RPG_NAMES_H

#include "base/array.h"
#include "base/map.h"
#include "core/types.h"

#define RPG_MAX_TAGS 128

struct rpg_symbol {
  rpg_name name;      /* its generation is its hash, so a name outlives a restore if it can */
  rpg_symbol *parent; /* "debuff", for "debuff.stun" */
  rpg_symbol *same_bucket;
  /* What has this name: see rpg_definition_of(). Values are looked up most, so theirs is apart. */
  struct rpg_definition *value, *definitions;
  rpg_symbol *against; /* the tag that a hit gets if its target has this one; or null */
  bool looked_up;      /* by the host or a script, through rpg_intern() */
  bool tags_effect;    /* some buff or trait has it as a tag */
  bool is_filtered_by; /* some modifier has it in its `only`, `any_of` or `none_of` */
  bool is_kept;        /* never freed, since scripts' handles outlive what they name */
  bool is_piece;       /* of a set whose bonus is defined */
  bool is_asked_for;   /* some formula has had it in `has` or `stacks_of` */
  bool warned_of;      /* as a likely typo */
  uint32_t length;
  char text[];
};

/* Holds the parents of its tags too, in bytewise order. */
struct rpg_tags {
  rpg_tags *older, *same_hash;
  bool is_kept;           /* never freed, as rpg_inspect_effect() promises */
  uint32_t serial, count; /* a collection gives it another serial */
  /* See rpg_serial_for_filters(). It holds while the names' `filtered_by_count` is
   * `filtered_as_of`. */
  uint32_t serial_for_filters, filtered_as_of;
  rpg_name names[];
};

typedef struct rpg_names {
  rpg_zone *zone;
  RPG_ARRAY(rpg_symbol *) symbols;
  rpg_symbol **buckets;  /* by hash */
  uint32_t bucket_count; /* a power of two, and no fewer than `symbols` */
  rpg_map wider_tags;    /* (set, tag) -> the set with that tag */
  uint32_t tag_set_count;
  uint32_t filtered_by_count; /* from 1 */
  const rpg_tags *no_tags;
  rpg_name source, target, ability; /* fields of the events that the engine emits */

  rpg_symbol *vacancy;   /* stands in `symbols` for each that was freed; no name leads to it */
  uint32_t first_vacant; /* no index below this is vacant */
  rpg_map sets_by_hash;
  rpg_tags *newest_set;                 /* all but `no_tags`, through `older` */
  size_t new_name_bytes, new_set_bytes; /* since they were last collected */
  size_t allowance;                     /* for the two together; 0 once memory has run out */
  bool is_collection_due;
} rpg_names;

enum { RPG_FIRST_ALLOWANCE = 256 << 10 };

static inline void rpg_names_note_growth(rpg_names *names) {
  names->is_collection_due = names->new_name_bytes + names->new_set_bytes > names->allowance;
}

static inline size_t rpg_symbol_size(size_t length) { return sizeof(rpg_symbol) + length + 1; }

static inline size_t rpg_tags_size(size_t count) {
  return sizeof(rpg_tags) + count * sizeof(rpg_name);
}

/* For the collector. */
void rpg_symbol_free(rpg_names *names, rpg_symbol *symbol);
void rpg_names_fit_buckets(rpg_names *names);
void rpg_tags_free(rpg_names *names, rpg_tags *set);

rpg_names *rpg_names_create(rpg_heap *heap);

/* `what` names the argument in a message: "a tag". */
rpg_status rpg_symbol_from_text(rpg_world *world, const char *text, const char *what,
                                rpg_symbol **symbol);
rpg_status rpg_symbol_from_name(rpg_world *world, rpg_name name, const char *what,
                                rpg_symbol **symbol);
/* The same, but null text or a null name gives a null symbol. */
rpg_status rpg_optional_symbol_from_text(rpg_world *world, const char *text, const char *what,
                                         rpg_symbol **symbol);
rpg_status rpg_optional_symbol_from_name(rpg_world *world, rpg_name name, const char *what,
                                         rpg_symbol **symbol);
/* Null if it has not been interned. */
rpg_symbol *rpg_names_look_up(const rpg_names *names, const char *text, size_t length);
/* For the engine's own names, which are valid. */
rpg_symbol *rpg_symbol_of(rpg_world *world, const char *text);

static inline rpg_symbol *rpg_names_find(const rpg_names *names, rpg_name name) {
  const bool is_found = name.index < names->symbols.count &&
                        names->symbols.items[name.index]->name.generation == name.generation;
  return is_found ? names->symbols.items[name.index] : NULL;
}

static inline bool rpg_tags_have(const rpg_tags *tags, const rpg_symbol *tag) {
  for (uint32_t i = 0; i < tags->count; i++)
    if (tags->names[i].index == tag->name.index)
      return true;
  return false;
}

static inline rpg_name_list rpg_tags_list(const rpg_tags *tags) {
  return (rpg_name_list){tags->names, tags->count};
}

/* Whether `tags` has every one of `wanted`. */
bool rpg_tags_have_all(const rpg_tags *tags, const rpg_tags *wanted);

bool rpg_tags_have_any(const rpg_tags *tags, rpg_name_list wanted);
/* Each replaces `*tags` with the wider set. */
rpg_status rpg_tags_add(rpg_world *world, const rpg_tags **tags, const rpg_symbol *tag);
rpg_status rpg_tags_add_names(rpg_world *world, const rpg_tags **tags, rpg_name_list names);
rpg_status rpg_tags_from_texts(rpg_world *world, rpg_text_list texts, const rpg_tags **tags);
/* Drops the tag, those nested in it, and parents that are left with no child. */
rpg_status rpg_tags_remove(rpg_world *world, const rpg_tags **tags, const rpg_symbol *tag);

/* For the tags of a modifier's filter. */
void rpg_note_filter_tags(rpg_names *names, rpg_name_list tags);
void rpg_reduce_for_filters(rpg_world *world, const rpg_tags *tags);

/* A serial that is equal for sets that differ only in tags that no modifier filters by, so that
 * those sets share their cached reads. */
static inline uint32_t rpg_serial_for_filters(rpg_world *world, const rpg_names *names,
                                              const rpg_tags *tags) {
  if (tags->filtered_as_of != names->filtered_by_count)
    rpg_reduce_for_filters(world, tags);
  return tags->serial_for_filters;
}

/* Which entities an `each` selects. */
typedef struct rpg_each {
  bool given;
  rpg_symbol *tag; /* null: every entity */
} rpg_each;

rpg_status rpg_each_from_text(rpg_world *world, const char *text, rpg_each *each);

#endif
