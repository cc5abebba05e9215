/* A server with a thread for each zone. The main thread plays the login service. */
#include "zone.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { ZONES = 3, PLAYERS = 9, TICKS_OFFLINE = 20 };

static const char *const zone_names[ZONES] = {"town", "forest", "mine"};
static const char *const player_names[PLAYERS] = {"archer", "bard", "cleric", "druid", "knight",
                                                  "mage",   "monk", "ranger", "thief"};

static _Noreturn void usage(void) {
  die("usage", "zones [OPTION...] DATABASE SCRIPT\n"
               "  -p FOLDER  patch the content\n"
               "  -t TICKS   run for so many ticks (100)\n"
               "  -w MS      wait so long after each tick (100)\n"
               "  -s SEED    seed the zones (0)\n"
               "  -k STEP    kill the process at this step of a move:\n"
               "             exported, written, committed or imported\n"
               "  -n COUNT   kill it when the step is logged for this time (1)");
}

static long count_of(const char *text) {
  char *end = NULL;
  const long count = strtol(text, &end, 10);
  if (end == text || *end != '\0' || count < 0)
    usage();
  return count;
}

static void read_options(server *self, int argc, char **argv) {
  for (int option; (option = getopt(argc, argv, "p:t:w:s:k:n:")) != -1;)
    if (option == 'p')
      read_patch(&self->patch, optarg);
    else if (option == 't')
      self->ticks = count_of(optarg);
    else if (option == 'w')
      self->pause = count_of(optarg);
    else if (option == 's')
      self->seed = count_of(optarg);
    else if (option == 'k')
      self->crash.step = optarg;
    else if (option == 'n')
      self->crash.countdown = count_of(optarg);
    else
      usage();
  if (argc - optind != 2)
    usage();
}

static void wait_for_next_tick(const server *self) {
  const struct timespec time = {self->pause / 1000, self->pause % 1000 * 1000000};
  nanosleep(&time, NULL);
}

static void *run_zone(void *context) {
  zone *self = context;
  for (long tick = 0; tick < self->server->ticks; tick++) {
    tick_zone(self);
    wait_for_next_tick(self->server);
  }
  save_zone(self);
  return NULL;
}

static void run_zones(server *self, zone zones[ZONES]) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 4 << 20); /* some systems' default is too small for Lua */
  pthread_t threads[ZONES];
  for (size_t i = 0; i < ZONES; i++)
    if (pthread_create(&threads[i], &attributes, run_zone, &zones[i]) != 0)
      die(zone_names[i], "its thread cannot be started");
  pthread_attr_destroy(&attributes);

  for (long tick = 0; tick < self->ticks; tick++) {
    wait_for_next_tick(self);
    store_log_in(&self->store, TICKS_OFFLINE * (double)self->pause / 1000);
  }
  for (size_t i = 0; i < ZONES; i++)
    pthread_join(threads[i], NULL);
}

int main(int argc, char **argv) {
  setvbuf(stdout, NULL, _IOLBF, BUFSIZ); /* so that a kill loses no line of the log */
  server self = {
      .zone_names = {zone_names, ZONES}, .ticks = 100, .pause = 100, .crash.countdown = 1};
  read_options(&self, argc, argv);
  self.script = argv[optind + 1];

  /* There is no recovery after a kill: the zones admit what the rows say, as they do every tick. */
  store_open(&self.store, argv[optind]);
  for (size_t i = 0; i < PLAYERS; i++)
    store_register(&self.store, player_names[i], zone_names[i % ZONES]);
  store_log_in(&self.store, 0);
  zone zones[ZONES];
  for (size_t i = 0; i < ZONES; i++)
    open_zone(&zones[i], &self, i);

  run_zones(&self, zones);

  store_log_in(&self.store, 0); /* so that the census has everyone */
  for (size_t i = 0; i < ZONES; i++) {
    admit_characters(&zones[i]);
    take_census(&zones[i]);
    close_zone(&zones[i]);
  }
  store_close(&self.store);
  free_patch(&self.patch);
  return EXIT_SUCCESS;
}
