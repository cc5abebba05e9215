/* The entry point: the tables of options and commands, parsing by them, and --help. */
#include "command_line.h"
#include "paths.h"
#include "platform.h"
#include "rpg/internal/script.h"
#include "support.h"

#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ---- Options ---- */

#define MEGABYTE ((uint64_t)1 << 20)
#define MOST_MEGABYTES 4096
#define MOST_RUNS 100000000
#define MOST_JOBS 1024
#define HIGHEST_TICK_RATE RPG_INT(10000)

static bool parse_whole(const char *text, uint64_t most, uint64_t *whole) {
  *whole = 0;
  for (const char *at = text; *at; at++) {
    unsigned digit = (unsigned)(*at - '0');
    if (digit > 9 || *whole > (most - digit) / 10)
      return false;
    *whole = *whole * 10 + digit;
  }
  return *text != '\0';
}

static const char *set_ticks(request *asked, const char *value) {
  uint64_t ticks = 0;
  if (!parse_whole(value, INT64_MAX, &ticks))
    return "a whole number, 0 or more";
  asked->ticks = (int64_t)ticks;
  return NULL;
}

static const char *set_seconds(request *asked, const char *value) {
  bool is_valid = rpg_number_parse(value, strlen(value), &asked->seconds) && asked->seconds >= 0;
  return is_valid ? NULL : "a number, 0 or more";
}

static const char *add_chunk(request *asked, const char *value) {
  asked->chunks.items[asked->chunks.count++] = value;
  return NULL;
}

/* A negative seed means what it does to rpg.reset. */
static const char *set_seed(request *asked, const char *value) {
  bool is_negative = value[0] == '-';
  if (!parse_whole(value + is_negative, UINT64_MAX, &asked->world.seed))
    return "a whole number";
  if (is_negative)
    asked->world.seed = 0 - asked->world.seed;
  return NULL;
}

static const char *set_tick_rate(request *asked, const char *value) {
  rpg_number *rate = &asked->world.tick_rate;
  bool is_valid =
      rpg_number_parse(value, strlen(value), rate) && *rate > 0 && *rate <= HIGHEST_TICK_RATE;
  return is_valid ? NULL : "a number above 0, and at most 10000";
}

static const char *add_folder(request *asked, const char *value) {
  asked->folders.items[asked->folders.count++] = value;
  return kind_of_path(value) == PATH_FOLDER ? NULL : "a folder that exists";
}

static const char *set_budget(request *asked, const char *value) {
  rpg_limits *limits = &asked->world.limits;
  if (!parse_whole(value, INT64_MAX, &limits->call_instructions))
    return "a whole number of instructions, or 0";
  /* A cascade and a tick have room for as many whole budgets as by default. */
  const rpg_limits usual = rpg_default_world_def().limits;
  const uint64_t calls = usual.tick_instructions / usual.call_instructions;
  const uint64_t budget = limits->call_instructions;
  limits->tick_instructions = budget == 0                         ? 0
                              : budget <= usual.call_instructions ? usual.tick_instructions
                              : budget <= INT64_MAX / calls       ? budget * calls
                                                                  : INT64_MAX;
  limits->cascade_instructions = limits->tick_instructions;
  return NULL;
}

static const char *set_memory(request *asked, const char *value) {
  uint64_t megabytes = 0;
  if (!parse_whole(value, MOST_MEGABYTES, &megabytes) || megabytes == 0)
    return "a whole number of megabytes from 1 to 4096";
  asked->world.limits.memory = megabytes * MEGABYTE;
  return NULL;
}

static const char *set_runs(request *asked, const char *value) {
  bool is_valid = parse_whole(value, MOST_RUNS, &asked->runs) && asked->runs > 0;
  return is_valid ? NULL : "a whole number from 1 to 100000000";
}

static const char *set_jobs(request *asked, const char *value) {
  bool is_valid = parse_whole(value, MOST_JOBS, &asked->jobs) && asked->jobs > 0;
  return is_valid ? NULL : "a whole number from 1 to 1024";
}

static const char *set_seeds(request *asked, const char *value) {
  const char *dots = strstr(value, "..");
  char *first = format_text("%.*s", dots ? (int)(dots - value) : 0, value);
  uint64_t last = 0;
  bool is_valid = dots && parse_whole(first, INT64_MAX, &asked->first_seed) &&
                  parse_whole(dots + 2, INT64_MAX, &last) && last >= asked->first_seed;
  free(first);
  asked->seed_count = last - asked->first_seed + 1;
  return is_valid && asked->seed_count <= MOST_RUNS ? NULL : "a range such as 1..1000";
}

/* So that a forgotten value cannot overwrite a script, and a long run does not end in vain. */
static const char *check_file_to_write(const char *path) {
  char *folder = folder_of(path);
  bool is_valid = *path && kind_of_path(path) != PATH_FOLDER && !is_script_name(path) &&
                  kind_of_path(folder) == PATH_FOLDER;
  free(folder);
  return is_valid ? NULL : "a file to write that is not a script, in a folder that exists";
}

/* The ending guards the results that may follow a forgotten value. */
static const char *check_page(const char *path) {
  bool is_page = has_ending(path, ".html") || has_ending(path, ".htm");
  return is_page && !check_file_to_write(path) ? NULL
                                               : "a name ending in .html, in a folder that exists";
}

static const char *check_file_to_read(const char *path) {
  return kind_of_path(path) == PATH_FILE ? NULL : "a file that exists";
}

static const char *ask_for_trace(request *asked, const char *value) {
  asked->wants_trace = true;
  asked->trace_filter = value;
  return !value || *value ? NULL : "a filter after its '='";
}

static const char *set_port(request *asked, const char *value) {
  return parse_whole(value, UINT16_MAX, &asked->port) ? NULL : "a whole number from 0 to 65535";
}

typedef struct option {
  const char *name;
  const char *value; /* its placeholder in the help; null if it takes none, in [] if optional */
  const char *help;
  enum option_group group;
  /* Each of these gives null, or what the value should have been. */
  const char *(*apply)(request *asked, const char *value);
  const char *(*check)(const char *value);
  size_t
      member; /* without `apply`: the offset in the request of the bool or the text that it sets */
} option;

#define CALLS(function) function, NULL, 0
#define STORES(member, check) NULL, check, offsetof(request, member)
#define SETS(member) STORES(member, NULL)

/* In the order of the help. It ends with a null name. */
static const option options[] = {
    {"--ticks", "N", "after the script returns, run exactly N ticks", OPTIONS_RUN | OPTIONS_SIM,
     CALLS(set_ticks)},
    {"--seconds", "S", "the same, in simulated seconds", OPTIONS_RUN | OPTIONS_SIM,
     CALLS(set_seconds)},
    {"-e", "CODE", "run CODE before the script; may be repeated", OPTIONS_RUN, CALLS(add_chunk)},
    {"-i", NULL, "after the script, open the prompt", OPTIONS_RUN, SETS(wants_prompt)},
    {"--watch", NULL, "reload a module when it is saved; start over when SCRIPT is", OPTIONS_RUN,
     SETS(watches_files)},
    {"--realtime", NULL, "keep pace with the clock, and show displays", OPTIONS_PLAY,
     SETS(is_realtime)},
    {"--trace", "[=FILTER]", "print what happens and why; FILTER: topics, entities or words",
     OPTIONS_PLAY, CALLS(ask_for_trace)},
    {"--trace-file", "F", "write the same as a Chrome trace, for Perfetto", OPTIONS_PLAY,
     STORES(trace_path, check_file_to_write)},
    {"--profile", NULL, "print calls and time for each rule, condition and hook", OPTIONS_PLAY,
     SETS(wants_profile)},
    {"--runs", "N", "run N seeds, from --seed on (default 1000)", OPTIONS_SIM, CALLS(set_runs)},
    {"--seeds", "A..B", "run these seeds, both included", OPTIONS_SIM, CALLS(set_seeds)},
    {"--jobs", "N", "threads (default: one for each processor)", OPTIONS_SIM, CALLS(set_jobs)},
    {"--vs", "OTHER", "compare with the script OTHER, on the same seeds", OPTIONS_SIM,
     SETS(other_script)},
    {"--report", "F.html", "also write a page with charts", OPTIONS_RESULTS,
     STORES(page_path, check_page)},
    {"--json", NULL, "print JSON in place of text", OPTIONS_RESULTS | OPTIONS_PLAY,
     SETS(wants_json)},
    {"--load", "F", "load this save once the script has returned", OPTIONS_RUN,
     STORES(load_path, check_file_to_read)},
    {"--save", "F", "write a save at the end", OPTIONS_PLAY,
     STORES(save_path, check_file_to_write)},
    {"--checksum", NULL, "print the final rpg.checksum() as the last line", OPTIONS_PLAY,
     SETS(wants_checksum)},
    {"--record", "F", "write a recording, for 'rpgrun replay' and 'rpgrun test'", OPTIONS_PLAY,
     STORES(record_path, check_file_to_write)},
    {"--sync-test", NULL, "run each tick twice, and name the first value that differs",
     OPTIONS_PLAY, SETS(tests_sync)},
    {"--port", "N", "listen on this port (default: any that is free)", OPTIONS_EDIT,
     CALLS(set_port)},
    {"--no-open", NULL, "only print the address, and open no browser", OPTIONS_EDIT,
     SETS(keeps_browser_closed)},
    {"--seed", "N", "seed the world's generator (default 1)", OPTIONS_WORLD, CALLS(set_seed)},
    {"--tick-rate", "HZ", "ticks a second (default 60)", OPTIONS_WORLD, CALLS(set_tick_rate)},
    {"--path", "DIR", "also look for modules in DIR; may be repeated", OPTIONS_WORLD,
     CALLS(add_folder)},
    {"--budget", "N", "instructions for one call (default 10000000; 0: no counting)", OPTIONS_WORLD,
     CALLS(set_budget)},
    {"--memory", "MB", "the world's memory limit (default 1024; 64 on 32 bits)", OPTIONS_WORLD,
     CALLS(set_memory)},
    {"--help", NULL, "show this help", OPTIONS_GENERAL, SETS(wants_help)},
    {"--version", NULL, "show the version", OPTIONS_GENERAL, SETS(wants_version)},
    {0},
};

/* ---- Parsing. Options may stand anywhere before a `--`, even before the command's name. ---- */

#define LONGEST_OPTION 64

extern const command run_command, init_command, check_command, test_command, replay_command,
    sim_command, report_command, edit_command, strings_command;

/* Ends with null. The first is the one that needs no naming. */
static const command *const commands[] = {
    &run_command, &init_command,   &check_command, &test_command,    &replay_command,
    &sim_command, &report_command, &edit_command,  &strings_command, NULL};

typedef struct parser {
  request *asked;
  char **next, **end;
  const option **given; /* ends with null */
} parser;

static const command *find_command(const char *name) {
  for (const command *const *each = commands + 1; *each; each++)
    if (strcmp((*each)->name, name) == 0)
      return (*each)->yields_to_script && kind_of_path(name) == PATH_FILE ? NULL : *each;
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
  void *member = (char *)line->asked + found->member;
  const char *expected = found->check ? found->check(value) : NULL;
  if (found->apply)
    expected = found->apply(line->asked, value);
  else if (value)
    *(const char **)member = value;
  else
    *(bool *)member = true;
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

/* False once it has said what is wrong. Either way the request must be freed. */
static bool parse_command_line(int count, char **words, request *asked) {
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

static void free_request(request *asked) {
  free(asked->operands.items);
  free(asked->folders.items);
  free(asked->chunks.items);
}

/* ---- --help ---- */

#define NAME_COLUMN 20

static void print_row(const char *name, const char *placeholder, const char *text) {
  bool is_joined = placeholder && placeholder[0] == '[' && placeholder[1] == '=';
  int width = printf("  %s%s%s", name, is_joined ? "" : " ", placeholder ? placeholder : "");
  printf("%*s %s\n", width < NAME_COLUMN ? NAME_COLUMN - width : 0, "", text);
}

static void print_help(const command *about) {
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

/* ---- Running ---- */

static enum exit_status carry_out(const request *asked) {
  if (asked->wants_help)
    print_help(asked->command);
  else if (asked->wants_version)
    puts("rpgrun " RPG_VERSION);
  else
    return asked->command->run(asked);
  return STATUS_OK;
}

int main(int count, char **words) {
  prepare_streams();
  request asked;
  enum exit_status status =
      parse_command_line(count, words, &asked) ? carry_out(&asked) : STATUS_USAGE;
  free_request(&asked);
  if (fflush(stdout) != 0 || ferror(stdout)) {
    complain("cannot write to standard output");
    status = STATUS_FAILED;
  }
  finish_terminating();
  return (int)status;
}
