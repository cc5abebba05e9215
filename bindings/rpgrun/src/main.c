/* The program's entry point, and its list of commands. */
#include "command_line.h"
#include "platform.h"
#include "support.h"

#include <stdio.h>

extern const command run_command, init_command, check_command, test_command, replay_command,
    sim_command, report_command, edit_command;

const command *const commands[] = {&run_command,    &init_command,   &check_command,
                                   &test_command,   &replay_command, &sim_command,
                                   &report_command, &edit_command,   NULL};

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
