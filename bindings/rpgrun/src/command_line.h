/* What was asked for on the command line, and what describes a command. */
#ifndef RPGRUN_COMMAND_LINE_H
#define RPGRUN_COMMAND_LINE_H

#include "rpg/runtime.h"

enum exit_status { STATUS_OK, STATUS_FAILED, STATUS_USAGE };

/* Each option belongs to a group, and each command takes some of the groups. */
enum option_group {
  OPTIONS_GENERAL = 1 << 0,
  OPTIONS_WORLD = 1 << 1,   /* how a world is made */
  OPTIONS_RUN = 1 << 2,     /* what one run of a script does */
  OPTIONS_PLAY = 1 << 3,    /* how a run or a replay is played, and what is told of it */
  OPTIONS_SIM = 1 << 4,     /* which runs a simulation makes */
  OPTIONS_RESULTS = 1 << 5, /* how they are shown */
  OPTIONS_EDIT = 1 << 6,    /* where the workbench is */
};

/* Words of the command line, which outlive the list. */
typedef struct word_list {
  const char **items;
  size_t count;
} word_list;

typedef struct request {
  const struct command *command;
  word_list operands;
  bool wants_help, wants_version;

  rpg_world_def world;
  word_list folders;

  word_list chunks;
  int64_t ticks;      /* below 0 if not given */
  rpg_number seconds; /* likewise */
  const char *save_path, *load_path;
  bool wants_checksum;
  const char *record_path;
  bool tests_sync;
  bool wants_prompt, watches_files, is_realtime, wants_trace, wants_profile;
  const char *trace_filter, *trace_path;

  uint64_t runs, jobs;             /* 0 if not given */
  uint64_t first_seed, seed_count; /* of --seeds; likewise */
  const char *other_script, *page_path;
  bool wants_json;

  uint64_t port; /* 0: any that is free */
  bool keeps_browser_closed;
} request;

typedef struct command {
  const char *name; /* null for the one that needs no naming */
  const char *operands;
  const char *summary; /* one line, for the list of commands */
  const char *details;
  const char *example;
  unsigned option_groups;
  enum exit_status (*run)(const request *asked);
  bool yields_to_script; /* it is newer than 0.1.0, in which its name ran a file of that name */
} command;

/* The name of the command that `word` may have been meant for, or null. */
const char *nearest_command(const char *word);

#endif
