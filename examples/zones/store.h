/* The database. A character has one row, which alone says where it is. A zone *owns* the rows that
 * name it and are online, and only the owner writes such a row.
 *
 * Any thread may call these functions. An error ends the process. */
#ifndef ZONES_STORE_H
#define ZONES_STORE_H

#include <pthread.h>
#include <sqlite3.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MAX_CHARACTERS = 256 }; /* in one zone */

typedef struct store {
  sqlite3 *database;
  pthread_mutex_t lock; /* held from store_begin() to store_commit(), and for each other call */
} store;

typedef struct stored_character {
  char name[64];
  char *exported; /* the caller frees it; null if the character has never been saved */
  double elapsed; /* seconds since it was saved */
} stored_character;

/* Creates the file if need be, and keeps other processes out of it until it is closed. */
void store_open(store *self, const char *path);
void store_close(store *self);

/* Adds an offline character, unless there is one of that name. */
void store_register(store *self, const char *name, const char *zone);
/* Puts online each offline character that was saved at least `seconds` ago; with 0, all of them. */
void store_log_in(store *self, double seconds);

/* Lists the ids of the characters that the zone owns, and returns their count. */
size_t store_list(store *self, const char *zone, uint64_t ids[MAX_CHARACTERS]);
stored_character store_read(store *self, uint64_t id);

/* The writes between these two take effect together or not at all. */
void store_begin(store *self);
void store_commit(store *self);
/* Replaces the state and the place of a character that the zone `owner` owns. */
void store_write(store *self, const char *owner, uint64_t id, const char *exported,
                 const char *zone, bool online);

#endif
