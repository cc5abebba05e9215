/* Copying an input, with its fields, options and texts. */
#include "replay/input_copy.h"

#include "rpg/internal/script.h"
#include "rpg/internal/tree.h"

#include <string.h>

/* ---- Plain values ---- */

const char *rpg_plain_fault(const rpg_plain *value) {
  if ((unsigned)value->type > RPG_PLAIN_ENTITY)
    return "has none of the plain types";
  if (value->type == RPG_PLAIN_TEXT && !value->text)
    return "is a null text";
  bool is_out_of_range = value->type == RPG_PLAIN_NUMBER
                             ? value->number < RPG_NUMBER_MIN || value->number > RPG_NUMBER_MAX
                             : value->type == RPG_PLAIN_ENTITY && value->entity > INT64_MAX;
  return is_out_of_range ? "is out of range" : NULL;
}

rpg_plain rpg_normal_plain(rpg_plain value) {
  const bool is_true = value.type == RPG_PLAIN_BOOLEAN && value.number != 0;
  return (rpg_plain){value.type, value.type == RPG_PLAIN_NUMBER ? value.number : RPG_INT(is_true),
                     value.type == RPG_PLAIN_TEXT ? value.text : NULL,
                     value.type == RPG_PLAIN_ENTITY ? value.entity : 0};
}

/* ---- The parts ---- */

/* Hands out the parts of one block. Without a block, it only measures and checks them. */
typedef struct copier {
  char *block;
  size_t size;
  bool is_utf8; /* every text so far */
} copier;

static void *copy_part(copier *self, const void *part, size_t size) {
  void *place = self->block && size > 0 ? memcpy(self->block + self->size, part, size) : NULL;
  self->size += (size + sizeof(uint64_t) - 1) / sizeof(uint64_t) * sizeof(uint64_t);
  return place;
}

static const char *copy_text(copier *self, const char *text) {
  if (!text)
    return NULL;
  const size_t length = strlen(text);
  self->is_utf8 = self->is_utf8 && rpg_tree_takes_text(text, length);
  return copy_part(self, text, length + 1);
}

static void copy_names(copier *self, rpg_text_list *names) {
  const char **items = copy_part(self, (const void *)names->items, names->count * sizeof *items);
  for (size_t i = 0; i < names->count; i++) {
    const char *name = copy_text(self, names->items[i]);
    if (items)
      items[i] = name;
  }
  names->items = items;
}

static const rpg_import_def *copy_import_options(copier *self, rpg_import_def options) {
  rpg_load_def patch = *options.patch;
  rpg_renaming *renamings =
      copy_part(self, patch.renamings, patch.renaming_count * sizeof *renamings);
  for (size_t i = 0; i < patch.renaming_count; i++) {
    rpg_renaming renaming = patch.renamings[i];
    renaming.from = copy_text(self, renaming.from);
    renaming.to = copy_text(self, renaming.to);
    if (renamings)
      renamings[i] = renaming;
  }
  patch.renamings = renamings;
  copy_names(self, &patch.drop);
  copy_names(self, &patch.restart_runs);
  copy_names(self, &patch.drop_runs);
  options.patch = copy_part(self, &patch, sizeof patch);
  return copy_part(self, &options, sizeof options);
}

/* Gives the new count. */
static size_t insert_field(rpg_input_field *fields, size_t count, rpg_input_field field) {
  size_t at = 0;
  while (at < count && strcmp(fields[at].name, field.name) < 0)
    at++;
  if (at == count || strcmp(fields[at].name, field.name) != 0)
    memmove(fields + at + 1, fields + at, (count++ - at) * sizeof *fields);
  fields[at] = (rpg_input_field){field.name, rpg_normal_plain(field.value)};
  return count;
}

static void copy_fields(copier *self, const rpg_input_def *input, rpg_input_def *copy) {
  rpg_input_field fields[RPG_MAX_INPUT_FIELDS];
  size_t count = 0;
  for (size_t i = 0; i < input->field_count; i++)
    count = insert_field(fields, count, input->fields[i]);
  for (size_t i = 0; i < count; i++) {
    fields[i].name = copy_text(self, fields[i].name);
    fields[i].value.text = copy_text(self, fields[i].value.text);
  }
  copy->fields = copy_part(self, fields, count * sizeof *fields);
  copy->field_count = count;
}

/* ---- The whole ---- */

/* The def is first in the block. What its kind does not use is left out: no one has checked that.
 */
static copier copy_input(const rpg_input_def *input, void *block) {
  copier self = {block, 0, true};
  rpg_input_def *place = copy_part(&self, input, sizeof *input);
  rpg_input_def copy = {input->size,   input->kind,   input->tick,
                        input->player, input->entity, .value = input->value};
  if (input->kind == RPG_INPUT_CODE) {
    copy.code = copy_text(&self, input->code);
  } else if (input->kind == RPG_INPUT_IMPORT) {
    copy.exported = copy_text(&self, input->exported);
    copy.import_options = copy_import_options(&self, *input->import_options);
  } else {
    copy.name = copy_text(&self, input->name);
  }
  if (input->kind == RPG_INPUT_EVENT)
    copy_fields(&self, input, &copy);
  if (place)
    *place = copy;
  return self;
}

rpg_status rpg_copy_input(rpg_world *world, const rpg_input_def *input, rpg_input_def **copy) {
  const copier measured = copy_input(input, NULL);
  if (!measured.is_utf8)
    return rpg_set_error(world, RPG_ERROR_ARGUMENT, "a text of the input is not UTF-8");
  *copy = rpg_host_resize(rpg_allocator_of(world), NULL, measured.size);
  if (!*copy)
    return rpg_set_error(world, RPG_ERROR_LIMIT, "not enough memory for an input");
  copy_input(input, *copy);
  return RPG_OK;
}

const rpg_input_def *rpg_copy_input_to_arena(rpg_arena *arena, const rpg_input_def *input) {
  rpg_input_def *copy = rpg_arena_alloc(arena, 1, copy_input(input, NULL).size);
  if (copy)
    copy_input(input, copy);
  return copy;
}
