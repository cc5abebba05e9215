/* A zone: one world, and the hand-over of characters between it and the database.
 *
 * A zone belongs to one thread at a time. An error ends the process. */
#ifndef ZONES_ZONE_H
#define ZONES_ZONE_H

#include "log.h"
#include "patch.h"
#include "store.h"

/* What the zones share. Only `store` and `crash` change while they run, each under its lock. */
typedef struct server {
  rpg_text_list zone_names;
  const char *script;
  patch patch;
  long seed, ticks, pause; /* the pause after each tick is in milliseconds */
  store store;
  crash_point crash;
} server;

typedef struct zone {
  server *server;
  const char *name;
  rpg_runtime *runtime;
  rpg_world *world;
} zone;

void open_zone(zone *self, server *shared, size_t index);
void close_zone(zone *self);

/* Brings into the world each character that the zone owns and does not hold yet. */
void admit_characters(zone *self);
/* Admits characters and runs a tick. Then it saves, if one leaves or an autosave is due. */
void tick_zone(zone *self);
void save_zone(zone *self);
/* Has each character in the world print what it carries. */
void take_census(zone *self);

#endif
