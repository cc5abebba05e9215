/* Copying an input, with its fields and texts. */
#include "replay/input_copy.h"

#include "replay/recording.h"
#include "rpg/internal/tree.h"

#include <assert.h>
#include <string.h>

/* The input's name, code or export, and the name and text of each field. */
enum { MOST_TEXTS = 1 + 2 * RPG_MAX_INPUT_FIELDS };

static void put_field(rpg_decoded_input *input, rpg_input_field field) {
  if (field.value.type == RPG_PLAIN_BOOLEAN)
    field.value.number = field.value.number != 0 ? RPG_ONE : 0;
  if (field.value.type != RPG_PLAIN_NUMBER && field.value.type != RPG_PLAIN_BOOLEAN)
    field.value.number = 0;
  if (field.value.type != RPG_PLAIN_TEXT)
    field.value.text = NULL;
  rpg_input_field *place = input->fields;
  const rpg_input_field *end = place + input->def.field_count;
  while (place < end && strcmp(place->name, field.name) < 0)
    place++;
  if (place == end || strcmp(place->name, field.name) != 0) {
    memmove(place + 1, place, (size_t)(end - place) * sizeof *place);
    input->def.field_count++;
  }
  *place = field;
}

static const char **main_text(rpg_input_def *input) {
  return input->kind == RPG_INPUT_CODE     ? &input->code
         : input->kind == RPG_INPUT_IMPORT ? &input->exported
                                           : &input->name;
}

/* Leaves out what the input's kind does not use, which no one has checked. */
static void normalise(const rpg_input_def *input, rpg_decoded_input *normal) {
  normal->def = *input;
  normal->def.field_count = 0;
  const char *text = *main_text(&normal->def);
  normal->def.name = normal->def.code = normal->def.exported = NULL;
  *main_text(&normal->def) = text;
  normal->def.import_options = input->kind == RPG_INPUT_IMPORT ? input->import_options : NULL;
  for (size_t i = 0; input->kind == RPG_INPUT_EVENT && i < input->field_count; i++)
    put_field(normal, input->fields[i]);
}

static size_t list_texts(rpg_decoded_input *input, const char **places[MOST_TEXTS]) {
  size_t count = 0;
  places[count++] = main_text(&input->def);
  for (size_t i = 0; i < input->def.field_count; i++) {
    places[count++] = &input->fields[i].name;
    if (input->fields[i].value.text)
      places[count++] = &input->fields[i].value.text;
  }
  return count;
}

rpg_status rpg_copy_input(rpg_world *world, const rpg_input_def *input, rpg_input_def **copy) {
  rpg_decoded_input normal;
  normalise(input, &normal);
  const char **texts[MOST_TEXTS];
  const size_t text_count = list_texts(&normal, texts);
  const size_t fields_size = normal.def.field_count * sizeof *normal.fields;
  size_t size =
      sizeof **copy + fields_size + rpg_copy_import_options(&normal.def.import_options, NULL);
  for (size_t i = 0; i < text_count; i++) {
    assert(*texts[i]);
    const size_t length = strlen(*texts[i]);
    if (!rpg_tree_takes_text(*texts[i], length))
      return rpg_set_error(world, RPG_ERROR_ARGUMENT, "a text of the input is not UTF-8");
    size += length + 1;
  }
  rpg_input_def *made = rpg_host_resize(rpg_allocator_of(world), NULL, size);
  if (!made)
    return rpg_set_error(world, RPG_ERROR_LIMIT, "not enough memory for an input");
  char *room = (char *)(made + 1) + fields_size;
  room += rpg_copy_import_options(&normal.def.import_options, room);
  for (size_t i = 0; i < text_count; i++) {
    const size_t text_size = strlen(*texts[i]) + 1;
    *texts[i] = memcpy(room, *texts[i], text_size);
    room += text_size;
  }
  *made = normal.def;
  made->fields = memcpy(made + 1, normal.fields, fields_size);
  *copy = made;
  return RPG_OK;
}
