/* --help, written from the tables. */
#include "command_line.h"

#include <stdio.h>

#define NAME_COLUMN 20

static void print_row(const char *name, const char *placeholder, const char *text) {
  bool is_joined = placeholder && placeholder[0] == '[' && placeholder[1] == '=';
  int width = printf("  %s%s%s", name, is_joined ? "" : " ", placeholder ? placeholder : "");
  printf("%*s %s\n", width < NAME_COLUMN ? NAME_COLUMN - width : 0, "", text);
}

void print_help(const command *about) {
  if (about->name) {
    printf("Usage: rpgrun %s [OPTION...] %s\n", about->name, about->operands);
  } else {
    printf("Usage: rpgrun [OPTION...] %s\n", about->operands);
    puts("       rpgrun COMMAND [OPTION...] ...");
  }
  printf("\n%s\n\nOptions:\n", about->details);
  for (const option *each = options; each->name; each++)
    if (each->group & about->option_groups)
      print_row(each->name, each->value, each->help);
  if (!about->name) {
    puts("\nCommands, each with a --help of its own:");
    for (const command *const *each = commands + 1; *each; each++)
      print_row((*each)->name, (*each)->operands, (*each)->summary);
  }
  printf("\nExample:\n  %s\n\n", about->example);
  puts("Exit status: 0 all well, 1 a script, test or check failed, 2 a wrong command line.");
}
