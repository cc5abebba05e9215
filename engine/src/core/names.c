/* Interning names and sets of tags. */
#include "core/world.h"

#include <assert.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { LEAST_BUCKETS = 128, MOST_BUCKETS_FOR_A_SYMBOL = 8 };

/* Hashes are odd. */
static rpg_symbol **bucket_of(const rpg_names *names, uint32_t hash) {
  return &names->buckets[hash / 2 & (names->bucket_count - 1)];
}

static void add_to_bucket(const rpg_names *names, rpg_symbol *symbol) {
  rpg_symbol **bucket = bucket_of(names, symbol->name.generation);
  symbol->same_bucket = *bucket;
  *bucket = symbol;
}

void rpg_names_fit_buckets(rpg_names *names) {
  uint32_t count = LEAST_BUCKETS;
  while (count < names->symbols.count)
    count *= 2;
  if (count <= names->bucket_count && count > names->bucket_count / MOST_BUCKETS_FOR_A_SYMBOL)
    return;
  rpg_free(names->zone, (void *)names->buckets, names->bucket_count * sizeof(rpg_symbol *));
  names->buckets = (rpg_symbol **)rpg_alloc(names->zone, count * sizeof(rpg_symbol *));
  names->bucket_count = count;
  for (uint32_t i = 0; i < names->symbols.count; i++)
    if (names->symbols.items[i] != names->vacancy)
      add_to_bucket(names, names->symbols.items[i]);
}

rpg_names *rpg_names_create(rpg_heap *heap) {
  rpg_zone *zone = rpg_zone_create(heap);
  rpg_names *names = rpg_alloc(zone, sizeof *names);
  names->zone = zone;
  rpg_tags *no_tags = rpg_alloc(zone, sizeof *no_tags);
  no_tags->serial = ++names->tag_set_count;
  names->no_tags = no_tags;
  names->filtered_by_count = 1;
  names->vacancy = rpg_alloc(zone, rpg_symbol_size(0));
  names->vacancy->name.generation = UINT32_MAX - 1; /* hashes are odd */
  names->allowance = RPG_FIRST_ALLOWANCE / 4;       /* the smallest worlds have room for no more */
  rpg_names_fit_buckets(names);
  return names;
}

static uint32_t hash_text(const char *text, size_t length) {
  assert(text != NULL);
  return XXH32(text, length, 0) | 1U;
}

rpg_symbol *rpg_names_look_up(const rpg_names *names, const char *text, size_t length) {
  const uint32_t hash = hash_text(text, length);
  rpg_symbol *symbol = *bucket_of(names, hash);
  while (symbol != NULL && (symbol->name.generation != hash || symbol->length != length ||
                            memcmp(symbol->text, text, length) != 0))
    symbol = symbol->same_bucket;
  return symbol;
}

static uint32_t vacant_index(rpg_names *names) {
  while (names->first_vacant < names->symbols.count &&
         names->symbols.items[names->first_vacant] != names->vacancy)
    names->first_vacant++;
  if (names->first_vacant == names->symbols.count)
    RPG_PUSH(names->zone, names->symbols, names->vacancy);
  return names->first_vacant;
}

static rpg_symbol *add_symbol(rpg_names *names, const char *text, size_t length,
                              rpg_symbol *parent) {
  rpg_symbol *symbol = rpg_alloc(names->zone, rpg_symbol_size(length));
  symbol->name = (rpg_name){vacant_index(names), hash_text(text, length)};
  symbol->parent = parent;
  symbol->length = (uint32_t)length;
  memcpy(symbol->text, text, length);
  if (names->symbols.count > names->bucket_count)
    rpg_names_fit_buckets(names);
  add_to_bucket(names, symbol);
  names->symbols.items[symbol->name.index] = symbol;
  names->new_name_bytes += rpg_symbol_size(length);
  rpg_names_note_growth(names);
  return symbol;
}

void rpg_symbol_free(rpg_names *names, rpg_symbol *symbol) {
  assert(names->symbols.items[symbol->name.index] == symbol);
  rpg_symbol **link = bucket_of(names, symbol->name.generation);
  while (*link != symbol)
    link = &(*link)->same_bucket;
  *link = symbol->same_bucket;
  names->symbols.items[symbol->name.index] = names->vacancy;
  names->first_vacant = (uint32_t)rpg_lesser(names->first_vacant, symbol->name.index);
  while (names->symbols.items[names->symbols.count - 1] == names->vacancy)
    names->symbols.count--;
  rpg_free(names->zone, symbol, rpg_symbol_size(symbol->length));
}

/* The name is new, and so may its parents be. */
static rpg_symbol *add_with_parents(rpg_names *names, const char *text, size_t length) {
  rpg_symbol *parent = NULL;
  for (size_t end = 1; end < length; end++) {
    if (text[end] == '.') {
      rpg_symbol *known = rpg_names_look_up(names, text, end);
      parent = known != NULL ? known : add_symbol(names, text, end, parent);
    }
  }
  return add_symbol(names, text, length, parent);
}

static rpg_status intern(rpg_world *world, const char *text, size_t length, const char *what,
                         rpg_symbol **symbol) {
  if (text == NULL || length == 0)
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "%s is %s", what, text ? "empty" : "missing");
  if (length > RPG_MAX_NAME_LENGTH) {
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "%s is too long: at most %d bytes", what,
                    RPG_MAX_NAME_LENGTH);
  }
  *symbol = rpg_names_look_up(world->names, text, length);
  if (*symbol != NULL)
    return RPG_OK;
  if (!rpg_is_utf8(text, length))
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "%s is not UTF-8 text", what);
  RPG_TRY(rpg_admit(world));
  *symbol = add_with_parents(world->names, text, length);
  return RPG_OK;
}

rpg_symbol *rpg_symbol_of(rpg_world *world, const char *text) {
  rpg_symbol *known = rpg_names_look_up(world->names, text, strlen(text));
  return known != NULL ? known : add_with_parents(world->names, text, strlen(text));
}

rpg_status rpg_symbol_from_text(rpg_world *world, const char *text, const char *what,
                                rpg_symbol **symbol) {
  return intern(world, text, text == NULL ? 0 : strlen(text), what, symbol);
}

rpg_status rpg_symbol_from_name(rpg_world *world, rpg_name name, const char *what,
                                rpg_symbol **symbol) {
  *symbol = rpg_names_find(world->names, name);
  if (*symbol == NULL) {
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "%s is a %s name", what,
                    RPG_IS_NULL(name) ? "null" : "stale");
  }
  return RPG_OK;
}

rpg_status rpg_optional_symbol_from_text(rpg_world *world, const char *text, const char *what,
                                         rpg_symbol **symbol) {
  *symbol = NULL;
  return text == NULL ? RPG_OK : rpg_symbol_from_text(world, text, what, symbol);
}

rpg_status rpg_optional_symbol_from_name(rpg_world *world, rpg_name name, const char *what,
                                         rpg_symbol **symbol) {
  *symbol = NULL;
  return RPG_IS_NULL(name) ? RPG_OK : rpg_symbol_from_name(world, name, what, symbol);
}

rpg_status rpg_borrow_name(rpg_world *world, const char *text, size_t length, rpg_name *name) {
  RPG_TRY(rpg_need_world(world));
  rpg_symbol *symbol = NULL;
  RPG_TRY(intern(world, text, length, "a name", &symbol));
  if (!symbol->looked_up) {
    symbol->looked_up = true;
    if (symbol->value != NULL)
      rpg_value_show(world, symbol->value);
  }
  RPG_OUT(name, symbol->name);
  return RPG_OK;
}

rpg_status rpg_intern_text(rpg_world *world, const char *text, size_t length, rpg_name *name) {
  rpg_name found = {0};
  RPG_TRY(rpg_borrow_name(world, text, length, &found));
  rpg_host_keep_name(world->host, found);
  RPG_OUT(name, found);
  return RPG_OK;
}

rpg_name rpg_intern(rpg_world *world, const char *text) {
  rpg_name name = {0};
  (void)rpg_intern_text(world, text, text == NULL ? 0 : strlen(text), &name);
  return name;
}

const char *rpg_borrow_text(const rpg_world *world, rpg_name name) {
  const rpg_symbol *symbol = world == NULL ? NULL : rpg_names_find(world->names, name);
  return symbol == NULL ? NULL : symbol->text;
}

const char *rpg_name_text(const rpg_world *world, rpg_name name) {
  const char *text = rpg_borrow_text(world, name);
  if (text != NULL)
    rpg_host_keep_name(world->host, name);
  return text;
}

void rpg_unintern(rpg_world *world, const char *text) {
  const rpg_symbol *symbol =
      world == NULL || text == NULL ? NULL : rpg_names_look_up(world->names, text, strlen(text));
  if (symbol != NULL)
    rpg_host_release_name(world->host, symbol->name);
}

void rpg_keep_name(rpg_world *world, rpg_name name) {
  rpg_symbol *symbol = rpg_names_find(world->names, name);
  if (symbol != NULL)
    symbol->is_kept = true;
}

/* ---- Sets of tags. Adding a tag to a set is a look-up after the first time. ---- */

enum { BYTES_PER_MAP_ENTRY = 2 * sizeof(rpg_map_entry) }; /* with its share of the vacancies */

static const rpg_symbol *tag_at(const rpg_world *world, const rpg_tags *tags, uint32_t at) {
  return world->names->symbols.items[tags->names[at].index];
}

bool rpg_tags_have_all(const rpg_tags *tags, const rpg_tags *wanted) {
  uint32_t found = 0;
  for (uint32_t i = 0; i < tags->count && found < wanted->count; i++)
    found += tags->names[i].index == wanted->names[found].index;
  return found == wanted->count;
}

bool rpg_tags_have_any(const rpg_tags *tags, rpg_name_list wanted) {
  for (size_t i = 0; i < wanted.count; i++) {
    for (uint32_t j = 0; j < tags->count; j++)
      if (tags->names[j].index == wanted.items[i].index)
        return true;
  }
  return false;
}

static uint64_t hash_tags(rpg_name_list tags) {
  uint64_t hash = 0;
  for (size_t i = 0; i < tags.count; i++)
    hash = (hash ^ hash >> 29 ^ tags.items[i].generation) * UINT64_C(0x9E3779B97F4A7C15);
  return hash | 1U;
}

/* The one set of these tags, which are in order. */
static rpg_status intern_set(rpg_world *world, rpg_name_list tags, const rpg_tags **found) {
  rpg_names *names = world->names;
  const uint64_t hash = hash_tags(tags);
  const size_t bytes = tags.count * sizeof(rpg_name);
  const rpg_tags *known =
      tags.count == 0 ? names->no_tags : rpg_map_get(&names->sets_by_hash, hash);
  while (known != NULL &&
         (known->count != tags.count || memcmp(known->names, tags.items, bytes) != 0))
    known = known->same_hash;
  if (known != NULL) {
    *found = known;
    return RPG_OK;
  }
  RPG_TRY(rpg_admit(world));
  RPG_TRY(rpg_admit_block(world, rpg_map_growth(&names->sets_by_hash)));
  rpg_tags *set = rpg_alloc(names->zone, rpg_tags_size(tags.count));
  set->serial = ++names->tag_set_count;
  set->count = (uint32_t)tags.count;
  memcpy(set->names, tags.items, bytes);
  rpg_map_entry *bucket = rpg_map_put(names->zone, &names->sets_by_hash, hash);
  set->same_hash = bucket->pointer;
  bucket->pointer = set;
  set->older = names->newest_set;
  names->newest_set = set;
  names->new_set_bytes += rpg_tags_size(tags.count) + BYTES_PER_MAP_ENTRY;
  rpg_names_note_growth(names);
  *found = set;
  return RPG_OK;
}

void rpg_tags_free(rpg_names *names, rpg_tags *set) {
  assert(set != names->no_tags);
  rpg_map_entry *bucket = rpg_map_find(&names->sets_by_hash, hash_tags(rpg_tags_list(set)));
  rpg_tags *first = bucket->pointer;
  rpg_tags **link = &first;
  while (*link != set)
    link = &(*link)->same_hash;
  *link = set->same_hash;
  bucket->pointer = first;
  if (first == NULL)
    rpg_map_erase(&names->sets_by_hash, bucket);
  rpg_free(names->zone, set, rpg_tags_size(set->count));
}

RPG_OUT_OF_LINE static rpg_status widen(rpg_world *world, const rpg_tags *tags,
                                        const rpg_symbol *tag, const rpg_tags **wider) {
  uint32_t count = tags->count;
  for (const rpg_symbol *new = tag; new != NULL && !rpg_tags_have(tags, new); new = new->parent)
    count++;
  if (count > RPG_MAX_TAGS) {
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "too many tags: at most %d, parents included",
                    RPG_MAX_TAGS);
  }
  rpg_symbol *const *symbols = world->names->symbols.items;
  rpg_name all[RPG_MAX_TAGS];
  memcpy(all, tags->names, tags->count * sizeof *all);
  for (uint32_t filled = tags->count; filled < count; filled++, tag = tag->parent) {
    uint32_t at = filled;
    for (; at > 0 && strcmp(symbols[all[at - 1].index]->text, tag->text) > 0; at--)
      all[at] = all[at - 1];
    all[at] = tag->name;
  }
  return intern_set(world, (rpg_name_list){all, count}, wider);
}

RPG_OUT_OF_LINE static void remember_wider(rpg_world *world, uint64_t key, const rpg_tags *wider) {
  rpg_names *names = world->names;
  if (rpg_heap_admit_block(world->heap, rpg_map_growth(&names->wider_tags))) {
    rpg_map_put(names->zone, &names->wider_tags, key)->pointer = (rpg_tags *)wider;
    names->new_set_bytes += BYTES_PER_MAP_ENTRY;
    rpg_names_note_growth(names);
  }
}

rpg_status rpg_tags_add(rpg_world *world, const rpg_tags **tags, const rpg_symbol *tag) {
  if (rpg_tags_have(*tags, tag))
    return RPG_OK;
  rpg_names *names = world->names;
  const uint64_t key = (uint64_t)(*tags)->serial << 32 | tag->name.index;
  const rpg_tags *wider = rpg_map_get(&names->wider_tags, key);
  if (wider == NULL) {
    RPG_TRY(widen(world, *tags, tag, &wider));
    remember_wider(world, key, wider);
  }
  *tags = wider;
  return RPG_OK;
}

rpg_status rpg_tags_add_names(rpg_world *world, const rpg_tags **tags, rpg_name_list names) {
  RPG_TRY(rpg_need_items(world, names.items, names.count, "tags"));
  for (size_t i = 0; i < names.count; i++) {
    rpg_symbol *tag = NULL;
    RPG_TRY(rpg_symbol_from_name(world, names.items[i], "a tag", &tag));
    RPG_TRY(rpg_tags_add(world, tags, tag));
  }
  return RPG_OK;
}

void rpg_note_filter_tags(rpg_names *names, rpg_name_list tags) {
  for (size_t i = 0; i < tags.count; i++) {
    rpg_symbol *tag = names->symbols.items[tags.items[i].index];
    names->filtered_by_count += !tag->is_filtered_by;
    tag->is_filtered_by = true;
  }
}

/* A read cannot fail, so without the memory for a smaller set, the set stands for itself. */
RPG_RARE void rpg_reduce_for_filters(rpg_world *world, const rpg_tags *tags) {
  const rpg_tags *reduced = world->names->no_tags;
  for (uint32_t i = 0; i < tags->count && reduced != tags; i++)
    if (tag_at(world, tags, i)->is_filtered_by &&
        (!rpg_heap_admit_block(world->heap, rpg_map_growth(&world->names->sets_by_hash)) ||
         rpg_tags_add(world, &reduced, tag_at(world, tags, i)) != RPG_OK))
      reduced = tags;
  rpg_tags *noted = (rpg_tags *)tags;
  noted->serial_for_filters = reduced->serial;
  noted->filtered_as_of = world->names->filtered_by_count;
}

rpg_status rpg_tags_from_texts(rpg_world *world, rpg_text_list texts, const rpg_tags **tags) {
  RPG_TRY(rpg_need_items(world, texts.items, texts.count, "tags"));
  *tags = world->names->no_tags;
  for (size_t i = 0; i < texts.count; i++) {
    rpg_symbol *tag = NULL;
    RPG_TRY(rpg_symbol_from_text(world, texts.items[i], "a tag", &tag));
    RPG_TRY(rpg_tags_add(world, tags, tag));
  }
  return RPG_OK;
}

static bool is_within(const rpg_symbol *tag, const rpg_symbol *outer) {
  while (tag != NULL && tag != outer)
    tag = tag->parent;
  return tag != NULL;
}

rpg_status rpg_tags_remove(rpg_world *world, const rpg_tags **tags, const rpg_symbol *tag) {
  if (!rpg_tags_have(*tags, tag))
    return RPG_OK;
  /* The tag's parents stay from the lowest that has another child. */
  const rpg_symbol *lowest_kept = NULL;
  for (uint32_t i = 0; i < (*tags)->count; i++) {
    const rpg_symbol *other = tag_at(world, *tags, i);
    if (other->parent != NULL && is_within(tag, other->parent) && !is_within(other, tag) &&
        !is_within(tag, other) && !is_within(lowest_kept, other->parent))
      lowest_kept = other->parent;
  }
  rpg_name rest[RPG_MAX_TAGS];
  uint32_t count = 0;
  for (uint32_t i = 0; i < (*tags)->count; i++) {
    const rpg_symbol *other = tag_at(world, *tags, i);
    if (!is_within(other, tag) && (!is_within(tag, other) || is_within(lowest_kept, other)))
      rest[count++] = other->name;
  }
  return intern_set(world, (rpg_name_list){rest, count}, tags);
}

rpg_status rpg_each_from_text(rpg_world *world, const char *text, rpg_each *each) {
  each->given = text != NULL;
  const bool names_tag = text != NULL && text[0] != '\0';
  return rpg_optional_symbol_from_text(world, names_tag ? text : NULL, "`each`", &each->tag);
}
