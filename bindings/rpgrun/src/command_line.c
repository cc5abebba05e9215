/* Parsing. Options may stand anywhere before a `--`, even before the command's name. */
#include "command_line.h"

#include "messages.h"
#include "rpg/internal/script.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST_OPTION 64

typedef struct parser {
  request *asked;
  char **next, **end;
  const option **given; /* ends with null */
} parser;

static const command *find_command(const char *name) {
  for (const command *const *each = commands + 1; *each; each++)
    if (strcmp((*each)->name, name) == 0)
      return *each;
  return NULL;
}

const char *nearest_command(const char *word) {
  rpg_speller speller = rpg_speller_start(word);
  for (const command *const *each = commands + 1; *each; each++)
    rpg_speller_offer(&speller, (*each)->name);
  return speller.best;
}

static const option *find_option(const char *name) {
  for (const option *each = options; each->name; each++)
    if (strcmp(each->name, strcmp(name, "-h") == 0 ? "--help" : name) == 0)
      return each;
  return NULL;
}

static void refuse_unknown_option(const char *name) {
  rpg_speller speller = rpg_speller_start(name);
  for (const option *each = options; each->name; each++)
    if (each->name[1] == '-')
      rpg_speller_offer(&speller, each->name);
  if (speller.best)
    complain("unknown option '%s' (did you mean '%s'?)", name, speller.best);
  else
    complain("unknown option '%s' (see 'rpgrun --help')", name);
}

/* A lone dash is standard input, and a negative number is an argument. */
static bool is_option(const char *word) {
  return word[0] == '-' && word[1] != '\0' && !strchr("0123456789.", word[1]);
}

/* Takes `--name value`, `--name=value`, `-n value` and `-nvalue`. */
static const option *read_option(parser *line, const char *word) {
  char name[LONGEST_OPTION];
  size_t length = strcspn(word, "=");
  const char *value = word[length] ? word + length + 1 : NULL;
  snprintf(name, sizeof name, "%.2s", word);
  const option *found = find_option(name);
  if (found && found->value) {
    value = word[2] ? word + 2 : NULL;
  } else {
    snprintf(name, sizeof name, "%.*s", (int)length, word);
    found = find_option(name);
  }
  if (!found) {
    refuse_unknown_option(name);
    return NULL;
  }
  bool is_optional = found->value && found->value[0] == '[';
  if (found->value && !is_optional && !value && line->next < line->end)
    value = *line->next++;
  if (!is_optional && !found->value != !value) {
    if (value)
      complain("option '%s' takes no value", name);
    else
      complain("option '%s' needs a value: %s %s", name, name, found->value);
    return NULL;
  }
  if (!found->apply) {
    *(bool *)((char *)line->asked + found->flag) = true;
    return found;
  }
  const char *expected = found->apply(line->asked, value);
  if (expected)
    complain("option '%s' needs %s, not '%s'", name, expected, value);
  return expected ? NULL : found;
}

static bool read_words(parser *line) {
  request *asked = line->asked;
  const option **given = line->given;
  bool has_ended_options = false;
  while (line->next < line->end) {
    const char *word = *line->next++;
    bool may_be_command = !has_ended_options && !asked->command->name && asked->operands.count == 0;
    if (!has_ended_options && strcmp(word, "--") == 0) {
      has_ended_options = true;
    } else if (!has_ended_options && is_option(word)) {
      *given = read_option(line, word);
      if (!*given++)
        return false;
    } else if (may_be_command && find_command(word)) {
      asked->command = find_command(word);
    } else {
      asked->operands.items[asked->operands.count++] = word;
    }
  }
  return true;
}

static bool options_suit_command(const parser *line) {
  const command *chosen = line->asked->command;
  for (const option **given = line->given; *given; given++)
    if (!((*given)->group & chosen->option_groups)) {
      complain("option '%s' does not apply to %s", (*given)->name,
               chosen->name ? chosen->name : "running a script");
      return false;
    }
  return true;
}

static bool options_agree(const request *asked) {
  const char *objection = NULL;
  if (asked->ticks >= 0 && asked->seconds >= 0)
    objection = "give --ticks or --seconds, not both";
  else if (asked->wants_json && (asked->command->option_groups & OPTIONS_PLAY) &&
           !asked->wants_trace && !asked->wants_profile)
    objection = "--json is a form of --trace and --profile; give one of them";
  if (objection)
    complain("%s", objection);
  return !objection;
}

/* No list can be longer than the command line. */
static word_list new_word_list(int capacity) {
  return (word_list){allocate((size_t)capacity * sizeof(const char *)), 0};
}

bool parse_command_line(int count, char **words, request *asked) {
  *asked = (request){
      .command = commands[0],
      .operands = new_word_list(count),
      .world = rpg_default_world_def(),
      .folders = new_word_list(count),
      .chunks = new_word_list(count),
      .ticks = -1,
      .seconds = -1,
  };
  parser line = {asked, words + 1, words + count, allocate((size_t)count * sizeof(const option *))};
  bool is_valid = read_words(&line) && options_suit_command(&line) && options_agree(asked);
  free(line.given);
  return is_valid;
}

void free_request(request *asked) {
  free(asked->operands.items);
  free(asked->folders.items);
  free(asked->chunks.items);
}
