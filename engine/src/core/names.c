#include "core/world.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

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
  return names;
}

static uint32_t hash_of(const char *text, size_t length) { return XXH32(text, length, 0) | 1U; }

rpg_symbol *rpg_names_look_up(const rpg_names *names, const char *text, size_t length) {
  rpg_symbol *symbol = rpg_map_get(&names->by_hash, hash_of(text, length));
  while (symbol != NULL && (symbol->length != length || memcmp(symbol->text, text, length) != 0))
    symbol = symbol->same_hash;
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
  symbol->name = (rpg_name){vacant_index(names), hash_of(text, length)};
  symbol->parent = parent;
  symbol->length = (uint32_t)length;
  memcpy(symbol->text, text, length);
  rpg_map_entry *bucket = rpg_map_put(names->zone, &names->by_hash, symbol->name.generation);
  symbol->same_hash = bucket->pointer;
  bucket->pointer = symbol;
  names->symbols.items[symbol->name.index] = symbol;
  names->new_name_bytes += rpg_symbol_size(length);
  rpg_names_note_growth(names);
  return symbol;
}

void rpg_symbol_free(rpg_names *names, rpg_symbol *symbol) {
  rpg_map_entry *bucket = rpg_map_find(&names->by_hash, symbol->name.generation);
  rpg_symbol *first = bucket->pointer;
  rpg_symbol **link = &first;
  while (*link != symbol)
    link = &(*link)->same_hash;
  *link = symbol->same_hash;
  bucket->pointer = first;
  if (first == NULL)
    rpg_map_erase(&names->by_hash, bucket);
  names->symbols.items[symbol->name.index] = names->vacancy;
  names->first_vacant = (uint32_t)rpg_lesser(names->first_vacant, symbol->name.index);
  while (names->symbols.items[names->symbols.count - 1] == names->vacancy)
    names->symbols.count--;
  rpg_free(names->zone, symbol, rpg_symbol_size(symbol->length));
}

static rpg_symbol *intern_with_parents(rpg_names *names, const char *text, size_t length) {
  rpg_symbol *symbol = NULL;
  for (size_t end = 1; end <= length; end++) {
    if (end == length || text[end] == '.') {
      rpg_symbol *known = rpg_names_look_up(names, text, end);
      symbol = known != NULL ? known : add_symbol(names, text, end, symbol);
    }
  }
  return symbol;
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
  *symbol = intern_with_parents(world->names, text, length);
  return RPG_OK;
}

rpg_symbol *rpg_symbol_of(rpg_world *world, const char *text) {
  return intern_with_parents(world->names, text, strlen(text));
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
    if (symbol->definitions[RPG_DEFINITION_VALUE] != NULL)
      rpg_value_show(world, symbol->definitions[RPG_DEFINITION_VALUE]);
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

void rpg_keep_name(rpg_world *world, rpg_name name) {
  rpg_symbol *symbol = rpg_names_find(world->names, name);
  if (symbol != NULL)
    symbol->is_kept = true;
}
