/* Prints scripts/types/options.lua, from the tables that the script API reads options by. */
#include "api/definition_options.h"

#include <stdio.h>

enum { MOST_SCHEMAS = 64 };

typedef struct written {
  const rpgl_schema *schemas[MOST_SCHEMAS];
  size_t count;
} written;

static void write_comment(const char *text) {
  fputs("---", stdout);
  for (; *text != '\0'; text++)
    printf(*text == '\n' ? "%c---" : "%c", *text);
  putchar('\n');
}

static void write_field(const rpgl_field *field) {
  printf("---@field %s%s ", field->name, field->is_required ? "" : "?");
  if (field->nested && field->has_shorthand)
    printf("%s|", field->nested->fields[0].type);
  if (field->choices == NULL)
    fputs(field->nested ? field->nested->class_name : field->type, stdout);
  const char *separator = "";
  for (const char *const *choice = field->choices; choice && *choice; choice++) {
    if (**choice != '\0') {
      printf("%s\"%s\"", separator, *choice);
      separator = "|";
    }
  }
  printf("%s%s\n", field->description ? " " : "", field->description ? field->description : "");
}

/* After the classes that it names, and only once. */
static void write_class(written *done, const rpgl_schema *schema) {
  for (size_t i = 0; i < done->count; i++)
    if (done->schemas[i] == schema)
      return;
  done->schemas[done->count++] = schema;
  if (schema->parent)
    write_class(done, schema->parent);
  for (const rpgl_field *field = schema->fields; field->name; field++)
    if (field->nested)
      write_class(done, field->nested);

  putchar('\n');
  if (schema->description)
    write_comment(schema->description);
  printf("---@class %s", schema->class_name);
  if (schema->parent)
    printf(": %s", schema->parent->class_name);
  puts(schema->allows ? ": rpg.Hooks" : "");
  for (const rpgl_field *field = schema->fields; field->name; field++)
    if (field->type || !field->read)
      write_field(field);
}

#define ALTERNATIVE(constant, name, notation, description) "|\"" name "\""
#define OPERAND(constant, name, notation, description)                                             \
  "---@field " name "? rpg.Formula " description "\n"

int main(void) {
  puts(
      "---@meta _\n-- The options of definitions. `./dev types` writes this file: do not edit it.");
  printf("\n---@alias rpg.Operation %s\n", &RPG_EACH_OPERATION(ALTERNATIVE)[1]);
  printf("\n---The operations apply in the order listed here.\n---@class rpg.Operands\n%s",
         RPG_EACH_OPERATION(OPERAND));
  written done = {.count = 0};
  for (const rpgl_schema *const *schema = rpgl_schemas; *schema; schema++)
    write_class(&done, *schema);
  return ferror(stdout);
}
