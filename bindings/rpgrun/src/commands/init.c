/* rpgrun init DIR. The project is a copy of template/, with the definitions that editors read. */
#include "command_line.h"
#include "platform.h"
#include "rpg/internal/embedded.h"
#include "support.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

extern const rpg_embedded_file rpgrun_template[], rpgrun_definitions[];

#define DEFINITIONS_FOLDER ".rpg/"

typedef bool file_action(char *path, const rpg_embedded_file *file);

static bool for_each_file(const char *folder, file_action *act) {
  static const struct {
    const rpg_embedded_file *files;
    const char *prefix;
  } parts[] = {{rpgrun_template, ""}, {rpgrun_definitions, DEFINITIONS_FOLDER}};
  bool is_well = true;
  for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
    for (const rpg_embedded_file *file = parts[i].files; is_well && file->path; file++) {
      char *path = format_text("%s%s%s%s", folder, *base_name(folder) ? "/" : "", parts[i].prefix,
                               file->path);
      is_well = act(path, file);
      free(path);
    }
  return is_well;
}

static bool is_free(char *path, const rpg_embedded_file *file) {
  (void)file;
  bool is_taken = kind_of_path(path) != PATH_MISSING || is_link(path);
  if (is_taken)
    complain("'%s' exists already; nothing was written", path);
  return !is_taken;
}

static bool make_parents(char *path) {
  for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    if (!make_folder(path)) {
      complain("cannot make the folder '%s': %s", path, strerror(errno));
      return false;
    }
    *slash = '/';
  }
  return true;
}

static bool write_file(char *path, const rpg_embedded_file *file) {
  FILE *stream = make_parents(path) ? open_output(path) : NULL;
  if (stream)
    fwrite(file->bytes, 1, file->size, stream);
  return stream && close_output(stream, path);
}

static enum exit_status run(const request *asked) {
  if (asked->operands.count != 1 || !*asked->operands.items[0]) {
    complain("give one folder to make the project in: rpgrun init DIR");
    return STATUS_USAGE;
  }
  const char *folder = asked->operands.items[0];
  if (kind_of_path(folder) == PATH_FILE) {
    complain("'%s' is a file, not a folder", folder);
    return STATUS_FAILED;
  }
  if (!for_each_file(folder, is_free) || !for_each_file(folder, write_file))
    return STATUS_FAILED;
  printf("Made a project in %s. From there, try:\n"
         "  rpgrun main.lua\n"
         "  rpgrun test\n"
         "  rpgrun check\n"
         "Its README.md has more.\n",
         folder);
  return STATUS_OK;
}

const command init_command = {
    .name = "init",
    .operands = "DIR",
    .summary = "make a small working project",
    .details = "Makes a project in DIR: content, a scenario, a test, and settings for editors and\n"
               "luacheck. DIR may exist, but no file in it is overwritten.",
    .example = "rpgrun init my-game",
    .option_groups = OPTIONS_GENERAL,
    .run = run,
};
