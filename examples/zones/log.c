/* The server's log, and the two ways in which it stops short. */
#include "log.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void log_step(crash_point *crash, const char *zone, const char *character, const char *step) {
  flockfile(stdout);
  printf("%s: %s %s\n", zone, character, step);
  if (crash->step != NULL && strcmp(step, crash->step) == 0 && --crash->countdown == 0)
    raise(SIGKILL);
  funlockfile(stdout);
}

_Noreturn void die(const char *subject, const char *cause) {
  fprintf(stderr, "%s: %s\n", subject, cause);
  _Exit(EXIT_FAILURE);
}
