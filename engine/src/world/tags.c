/* Sets of tags. Adding a tag to a set is a look-up after the first time. */
#include "world/entering.h"
#include "world/world.h"

#include <string.h>

static const rpg_symbol *tag_at(const rpg_world *world, const rpg_tags *tags, uint32_t at) {
  return world->names->symbols.items[tags->names[at].index];
}

bool rpg_tags_cover(const rpg_tags *tags, const rpg_tags *wanted) {
  uint32_t found = 0;
  for (uint32_t i = 0; i < tags->count && found < wanted->count; i++) {
    found += tags->names[i].index == wanted->names[found].index;
  }
  return found == wanted->count;
}

bool rpg_tags_have_any(const rpg_tags *tags, rpg_name_list wanted) {
  for (size_t i = 0; i < wanted.count; i++) {
    for (uint32_t j = 0; j < tags->count; j++) {
      if (tags->names[j].index == wanted.items[i].index) {
        return true;
      }
    }
  }
  return false;
}

static rpg_status widen(rpg_world *world, const rpg_tags *tags, const rpg_symbol *tag,
                        rpg_tags **wider) {
  uint32_t count = tags->count;
  for (const rpg_symbol *new = tag; new != NULL && !rpg_tags_have(tags, new); new = new->parent) {
    count++;
  }
  if (count > RPG_MAX_TAGS) {
    return rpg_fail(world, RPG_ERROR_ARGUMENT, "too many tags: at most %d, parents included",
                    RPG_MAX_TAGS);
  }
  RPG_TRY(rpg_admit(world));
  /* Sets are never freed, so a world that they took past its limit would stay there. */
  RPG_TRY(rpg_admit_block(world, rpg_map_growth(&world->names->wider_tags)));
  rpg_tags *set = rpg_alloc(world->names->zone, sizeof *set + count * sizeof(rpg_name));
  set->serial = ++world->names->tag_set_count;
  set->count = tags->count;
  memcpy(set->names, tags->names, tags->count * sizeof(rpg_name));
  for (; set->count < count; tag = tag->parent) {
    uint32_t at = set->count++;
    for (; at > 0 && strcmp(tag_at(world, set, at - 1)->text, tag->text) > 0; at--) {
      set->names[at] = set->names[at - 1];
    }
    set->names[at] = tag->name;
  }
  *wider = set;
  return RPG_OK;
}

rpg_status rpg_tags_add(rpg_world *world, const rpg_tags **tags, const rpg_symbol *tag) {
  if (rpg_tags_have(*tags, tag)) {
    return RPG_OK;
  }
  rpg_names *names = world->names;
  const uint64_t key = (uint64_t)(*tags)->serial << 32 | tag->name.index;
  rpg_tags *wider = rpg_map_get(&names->wider_tags, key);
  if (wider == NULL) {
    RPG_TRY(widen(world, *tags, tag, &wider));
    rpg_map_put(names->zone, &names->wider_tags, key)->pointer = wider;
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
  for (uint32_t i = 0; i < tags->count && reduced != tags; i++) {
    if (tag_at(world, tags, i)->is_filtered_by &&
        (!rpg_heap_admit_block(world->heap, rpg_map_growth(&world->names->wider_tags)) ||
         rpg_tags_add(world, &reduced, tag_at(world, tags, i)) != RPG_OK)) {
      reduced = tags;
    }
  }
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
  while (tag != NULL && tag != outer) {
    tag = tag->parent;
  }
  return tag != NULL;
}

rpg_status rpg_tags_remove(rpg_world *world, const rpg_tags **tags, const rpg_symbol *tag) {
  if (!rpg_tags_have(*tags, tag)) {
    return RPG_OK;
  }
  /* The tag's parents come back with any other child that they have. */
  const rpg_tags *rest = world->names->no_tags;
  for (uint32_t i = 0; i < (*tags)->count; i++) {
    const rpg_symbol *other = tag_at(world, *tags, i);
    if (!is_within(other, tag) && !is_within(tag, other)) {
      RPG_TRY(rpg_tags_add(world, &rest, other));
    }
  }
  *tags = rest;
  return RPG_OK;
}

rpg_status rpg_each_from_text(rpg_world *world, const char *text, rpg_each *each) {
  each->given = text != NULL;
  const bool names_tag = text != NULL && text[0] != '\0';
  return rpg_optional_symbol_from_text(world, names_tag ? text : NULL, "`each`", &each->tag);
}
