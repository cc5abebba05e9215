/* The characters' rows, in SQLite. */
#include "store.h"

#include "log.h"

#include <stdio.h>
#include <string.h>

/* Seconds since 1970. It is the wall clock, since it must go on while no server runs. */
#define NOW "((julianday('now') - 2440587.5) * 86400)"

static void check(const store *self, int result) {
  if (result != SQLITE_OK && result != SQLITE_ROW && result != SQLITE_DONE)
    die("database", sqlite3_errmsg(self->database));
}

static void execute(store *self, const char *sql) {
  check(self, sqlite3_exec(self->database, sql, NULL, NULL, NULL));
}

static sqlite3_stmt *prepare(store *self, const char *sql) {
  sqlite3_stmt *statement = NULL;
  check(self, sqlite3_prepare_v2(self->database, sql, -1, &statement, NULL));
  return statement;
}

static void bind_text(store *self, sqlite3_stmt *statement, int index, const char *text) {
  check(self, sqlite3_bind_text(statement, index, text, -1, SQLITE_STATIC));
}

static void run_once(store *self, sqlite3_stmt *statement) {
  check(self, sqlite3_step(statement));
  check(self, sqlite3_finalize(statement));
}

void store_open(store *self, const char *path) {
  pthread_mutex_init(&self->lock, NULL);
  check(self, sqlite3_open(path, &self->database));
  /* The exclusive lock stops a second server, whose zones would take the same rows for theirs. */
  execute(self, "PRAGMA locking_mode = EXCLUSIVE;"
                "PRAGMA journal_mode = WAL;"
                "PRAGMA synchronous = NORMAL;"
                "CREATE TABLE IF NOT EXISTS characters ("
                "  id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE,"
                "  zone TEXT NOT NULL, online INTEGER NOT NULL DEFAULT 0,"
                "  saved_at REAL NOT NULL DEFAULT 0, exported TEXT);"
                "CREATE INDEX IF NOT EXISTS by_place ON characters (online, zone)");
}

void store_close(store *self) {
  check(self, sqlite3_close(self->database));
  pthread_mutex_destroy(&self->lock);
}

void store_register(store *self, const char *name, const char *zone) {
  pthread_mutex_lock(&self->lock);
  sqlite3_stmt *insert =
      prepare(self, "INSERT OR IGNORE INTO characters (name, zone) VALUES (?, ?)");
  bind_text(self, insert, 1, name);
  bind_text(self, insert, 2, zone);
  run_once(self, insert);
  pthread_mutex_unlock(&self->lock);
}

void store_log_in(store *self, double seconds) {
  pthread_mutex_lock(&self->lock);
  sqlite3_stmt *update = prepare(self, "UPDATE characters SET online = 1"
                                       " WHERE online = 0 AND max(0, " NOW " - saved_at) >= ?");
  check(self, sqlite3_bind_double(update, 1, seconds));
  run_once(self, update);
  pthread_mutex_unlock(&self->lock);
}

size_t store_list(store *self, const char *zone, uint64_t ids[MAX_CHARACTERS]) {
  pthread_mutex_lock(&self->lock);
  sqlite3_stmt *query = prepare(self, "SELECT id FROM characters WHERE online = 1 AND zone = ?");
  bind_text(self, query, 1, zone);
  size_t count = 0;
  while (sqlite3_step(query) == SQLITE_ROW) {
    if (count == MAX_CHARACTERS)
      die(zone, "it has too many characters");
    ids[count++] = (uint64_t)sqlite3_column_int64(query, 0);
  }
  check(self, sqlite3_finalize(query));
  pthread_mutex_unlock(&self->lock);
  return count;
}

stored_character store_read(store *self, uint64_t id) {
  pthread_mutex_lock(&self->lock);
  /* The wall clock can be set back, and no time is negative. */
  sqlite3_stmt *query = prepare(self, "SELECT name, max(0, " NOW " - saved_at), exported"
                                      " FROM characters WHERE id = ?");
  check(self, sqlite3_bind_int64(query, 1, (sqlite3_int64)id));
  if (sqlite3_step(query) != SQLITE_ROW)
    die("database", "a character's row cannot be read");
  stored_character character = {.elapsed = sqlite3_column_double(query, 1)};
  snprintf(character.name, sizeof character.name, "%s", sqlite3_column_text(query, 0));
  if (sqlite3_column_type(query, 2) != SQLITE_NULL) {
    const char *text = (const char *)sqlite3_column_text(query, 2);
    character.exported = text != NULL ? strdup(text) : NULL;
    if (character.exported == NULL) /* or it would pass for a new character */
      die(character.name, "out of memory");
  }
  check(self, sqlite3_finalize(query));
  pthread_mutex_unlock(&self->lock);
  return character;
}

void store_begin(store *self) {
  pthread_mutex_lock(&self->lock);
  execute(self, "BEGIN");
}

void store_write(store *self, const char *owner, uint64_t id, const char *exported,
                 const char *zone, bool online) {
  sqlite3_stmt *update =
      prepare(self, "UPDATE characters SET exported = ?, zone = ?, online = ?, saved_at = " NOW
                    " WHERE id = ? AND zone = ? AND online = 1");
  bind_text(self, update, 1, exported);
  bind_text(self, update, 2, zone);
  check(self, sqlite3_bind_int(update, 3, online));
  check(self, sqlite3_bind_int64(update, 4, (sqlite3_int64)id));
  bind_text(self, update, 5, owner);
  run_once(self, update);
  if (sqlite3_changes(self->database) != 1)
    die(owner, "it holds a character that it does not own");
}

void store_commit(store *self) {
  execute(self, "COMMIT");
  pthread_mutex_unlock(&self->lock);
}
