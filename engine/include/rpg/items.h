/* Item bases and affixes; rolling items, and wearing them. */
#ifndef RPG_ITEMS_H
#define RPG_ITEMS_H

#include "rpg/effects.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Definitions ---- */

typedef struct rpg_item_def {
  uint32_t size;
  rpg_effect_def effect;
  const char *slot;
  uint32_t max_prefixes, max_suffixes;
  const char *label, *text; /* rpg/text.h */
} rpg_item_def;

typedef enum rpg_affix_kind { RPG_AFFIX_PREFIX, RPG_AFFIX_SUFFIX } rpg_affix_kind;

typedef struct rpg_tag_weight {
  const char *tag;
  rpg_number weight;
} rpg_tag_weight;

typedef struct rpg_affix_def {
  uint32_t size;
  rpg_effect_def effect;
  rpg_affix_kind kind;
  const char *group;             /* null: its own name */
  rpg_number level, max_level;   /* RPG_NONE: no upper end */
  rpg_number weight;             /* on every item, if there are no `weights` */
  const rpg_tag_weight *weights; /* the first tag that the item has decides */
  size_t weight_count;
  const char *text; /* with {formula}s of its params */
  const char *label;
} rpg_affix_def;

RPG_API rpg_item_def rpg_default_item_def(void);
RPG_API rpg_affix_def rpg_default_affix_def(void);
RPG_API rpg_status rpg_define_item(rpg_world *world, const rpg_item_def *def);
RPG_API rpg_status rpg_define_affix(rpg_world *world, const rpg_affix_def *def);

/* ---- Items: plain data. Those handed out are borrowed until the next is. ---- */

typedef struct rpg_item_affix {
  rpg_name name;
  rpg_number_list params;
} rpg_item_affix;

typedef struct rpg_item {
  rpg_name base;
  rpg_number level;
  const rpg_item_affix *affixes;
  size_t affix_count;
} rpg_item;

/* Copies `item`, rolling the params that it leaves out. */
RPG_API rpg_status rpg_make_item(rpg_world *world, const rpg_item *item, rpg_item *made);
/* Draws up to `affix_count` affixes by weight; fewer when none is left. */
RPG_API rpg_status rpg_roll_item(rpg_world *world, rpg_name base, rpg_number level,
                                 size_t affix_count, rpg_item *rolled);
/* A line for each affix: its text, or else its label. Borrowed until the next description. */
RPG_API rpg_status rpg_describe_item(rpg_world *world, const rpg_item *item, rpg_text_list *lines);

/* ---- Rolling with limits, tags and kept affixes ---- */

typedef struct rpg_roll_def {
  uint32_t size;
  rpg_item item; /* its affixes are kept: they take up room, and rule out their groups */
  size_t draws;  /* how many affixes to add; fewer when none is left */
  uint32_t max_prefixes, max_suffixes; /* the base's own limits hold too */
  rpg_name_list tags;                  /* that weights see beside the base's */
  bool force;                          /* refuse a roll that would add no affix */
  rpg_name forced_tag;                 /* or null: as `force`, and the first drawn has this tag */
} rpg_roll_def;

typedef struct rpg_affix_chance {
  rpg_name name;
  double chance; /* millionths would be too coarse for a rare affix */
} rpg_affix_chance;

typedef struct rpg_affix_chance_list {
  const rpg_affix_chance *items;
  size_t count;
} rpg_affix_chance_list;

RPG_API rpg_roll_def rpg_default_roll_def(void);

/* Refusals, which draw no random number: full, if the kept affixes pass a limit or a forced roll
 * has no room; unavailable, if no affix fits a forced roll. */
RPG_API rpg_status rpg_roll_affixes(rpg_world *world, const rpg_roll_def *def, rpg_item *rolled);
/* The chance that such a roll has each affix: the kept ones, then in order of definition those that
 * it can draw. It changes nothing, and refuses as the roll would. RPG_ERROR_LIMIT if it takes more
 * than 250,000 states or 16 million steps (docs/items.md). Borrowed until the next explanation. */
RPG_API rpg_status rpg_affix_odds(rpg_world *world, const rpg_roll_def *def,
                                  rpg_affix_chance_list *odds);

/* ---- Equipment ---- */

typedef struct rpg_equip_def {
  uint32_t size;
  rpg_item item;       /* a param that it leaves out takes its default */
  rpg_name slot;       /* null: the base's own */
  uint32_t attachment; /* the Lua binding's: leave it 0 */
} rpg_equip_def;

RPG_API rpg_equip_def rpg_default_equip_def(void);

/* `displaced` and `removed` are null if the slot was empty. Refusals: gone; loop, for equipping. */
RPG_API rpg_status rpg_equip(rpg_world *world, rpg_entity_id entity, const rpg_equip_def *def,
                             rpg_gear_id *displaced);
RPG_API rpg_status rpg_unequip(rpg_world *world, rpg_entity_id entity, rpg_name slot,
                               rpg_gear_id *removed);
/* Null if the slot is empty. */
RPG_API rpg_status rpg_find_gear(rpg_world *world, rpg_entity_id entity, rpg_name slot,
                                 rpg_gear_id *gear);
/* The slots in use, in the order they were filled. Borrowed until the next list of names. */
RPG_API rpg_status rpg_list_slots(rpg_world *world, rpg_entity_id entity, rpg_name_list *slots);
RPG_API rpg_status rpg_inspect_gear(rpg_world *world, rpg_gear_id gear, rpg_item *item,
                                    rpg_name *slot);

#ifdef __cplusplus
}
#endif
#endif
