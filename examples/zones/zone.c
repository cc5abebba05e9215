/* A zone's world, and the hand-over of characters. README.md explains the order of its steps. */
#include "zone.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TICK_RATE = 10, AUTOSAVE_TICKS = 5 * TICK_RATE };

static void check(const zone *self, rpg_status status) {
  if (RPG_IS_ERROR(status))
    die(self->name, rpg_error_message(self->world));
}

static void show_print(void *context, const char *text, size_t length) {
  printf("%s: %.*s", ((const zone *)context)->name, (int)length, text);
}

static void show_log(void *context, rpg_log_level level, const char *message) {
  fprintf(stderr, "%s: %s: %s\n", ((const zone *)context)->name,
          level == RPG_LOG_ERROR ? "error" : "warning", message);
}

void open_zone(zone *self, server *shared, size_t index) {
  *self = (zone){.server = shared, .name = shared->zone_names.items[index]};
  rpg_runtime_def def = rpg_default_runtime_def();
  def.world.tick_rate = RPG_INT(TICK_RATE);
  def.world.seed = (uint64_t)shared->seed * shared->zone_names.count + index;
  def.world.limits.memory = 64 << 20;
  def.context = self;
  def.print = show_print;
  def.log = show_log;
  check(self, rpg_runtime_create(&def, &self->runtime));
  self->world = rpg_runtime_world(self->runtime);

  if (shared->patch.folder != NULL) /* first, so that `require` prefers its modules */
    check(self, rpg_runtime_add_folder(self->runtime, shared->patch.folder));
  const char *const arguments[] = {shared->script, self->name};
  check(self, rpg_runtime_set_arguments(self->runtime, (rpg_text_list){arguments, 2}));
  check(self, rpg_runtime_run_file(self->runtime, shared->script));
  check(self, rpg_subscribe(self->world, RPG_NOTICE_EVENT, rpg_intern(self->world, "leave")));
}

void close_zone(zone *self) { check(self, rpg_runtime_destroy(self->runtime)); }

/* ---- Arriving: after a move, a login and a restart alike ---- */

static void spawn_character(zone *self, uint64_t id, const char *name) {
  rpg_spawn_def def = rpg_default_spawn_def();
  def.name = name;
  def.archetype = rpg_intern(self->world, "adventurer");
  def.user_id = id;
  def.host_owned = true; /* a script that despawned it would bring back its last save */
  rpg_entity_id entity;
  check(self, rpg_spawn(self->world, &def, &entity));
}

static void import_character(zone *self, const stored_character *stored) {
  rpg_load_def renames = rpg_default_load_def();
  renames.renamings = self->server->patch.renamings;
  renames.renaming_count = self->server->patch.renaming_count;
  rpg_import_def def = rpg_default_import_def();
  def.elapsed = rpg_number_of(stored->elapsed);
  def.patch = &renames;
  if (rpg_import(self->world, stored->exported, strlen(stored->exported), &def, NULL) != RPG_OK)
    die(stored->name, rpg_error_message(self->world));
  log_step(&self->server->crash, self->name, stored->name, "imported");
}

void admit_characters(zone *self) {
  uint64_t ids[MAX_CHARACTERS];
  const size_t count = store_list(&self->server->store, self->name, ids);
  for (size_t i = 0; i < count; i++) {
    if (!RPG_IS_NULL(rpg_entity_by_user_id(self->world, ids[i])))
      continue;
    const stored_character stored = store_read(&self->server->store, ids[i]);
    if (stored.exported == NULL)
      spawn_character(self, ids[i], stored.name);
    else
      import_character(self, &stored);
    free(stored.exported);
  }
}

/* ---- Saving and leaving ---- */

typedef struct character {
  rpg_entity_id entity;
  uint64_t id;
  char name[64];
  rpg_saved exported;
  const char *zone; /* this and `online` are what its row is to say */
  bool online, leaves;
} character;

/* The characters are the entities with a user id. Each is listed as staying where it is. */
static size_t list_characters(zone *self, character characters[MAX_CHARACTERS]) {
  rpg_entity_list all;
  check(self, rpg_list_entities(self->world, (rpg_name){0}, &all));
  size_t count = 0;
  for (size_t i = 0; i < all.count && count < MAX_CHARACTERS; i++) {
    rpg_entity_info info;
    check(self, rpg_inspect_entity(self->world, all.items[i], &info));
    if (info.user_id == 0)
      continue;
    character *one = &characters[count++];
    *one = (character){.entity = all.items[i], .id = info.user_id, .zone = self->name};
    one->online = true;
    snprintf(one->name, sizeof one->name, "%s", info.name);
  }
  return count;
}

/* A `leave` with the field `to` is a move, and one without it a logout. */
static void plan_departure(zone *self, character *one, const rpg_event *leave) {
  const rpg_field *to = rpg_find_field(leave->fields, rpg_intern(self->world, "to"));
  if (to == NULL) {
    one->leaves = true;
    one->online = false;
    return;
  }
  const rpg_text_list names = self->server->zone_names;
  for (size_t i = 0; i < names.count; i++) {
    if (to->type == RPG_FIELD_TEXT && strcmp(to->text, names.items[i]) == 0) {
      one->leaves = true;
      one->zone = names.items[i];
      return;
    }
  }
  /* No zone would ever admit a character whose row named an unknown one. */
  fprintf(stderr, "%s: %s stays, since its destination is no zone\n", self->name, one->name);
}

static void log_departure(zone *self, const character *one, const char *step) {
  if (one->leaves)
    log_step(&self->server->crash, self->name, one->name, step);
}

/* A character that cannot leave in this tick stays, and may ask again. */
static void export_leaver(zone *self, character *one) {
  const rpg_status status =
      rpg_export_and_despawn(self->world, (rpg_entity_list){&one->entity, 1}, &one->exported);
  check(self, status);
  if (status != RPG_OK) {
    fprintf(stderr, "%s: %s stays: %s\n", self->name, one->name, rpg_status_name(status));
    one->leaves = false;
    one->zone = self->name;
    one->online = true;
  }
  log_departure(self, one, "exported");
}

/* Saves those who stay together with those who leave, since gold may have passed between them; and
 * after them, since a departure ends buffs on others. */
static void save_and_hand_over(zone *self, rpg_notice_list leaves) {
  character characters[MAX_CHARACTERS];
  character *const end = characters + list_characters(self, characters);
  for (character *one = characters; one < end; one++)
    for (size_t i = 0; i < leaves.count; i++)
      if (leaves.items[i].user_id == one->id)
        plan_departure(self, one, leaves.items[i].event);
  for (character *one = characters; one < end; one++)
    if (one->leaves)
      export_leaver(self, one);
  for (character *one = characters; one < end; one++)
    if (!one->leaves)
      check(self, rpg_export(self->world, (rpg_entity_list){&one->entity, 1}, &one->exported));

  store *const database = &self->server->store;
  store_begin(database);
  for (character *one = characters; one < end; one++) {
    store_write(database, self->name, one->id, one->exported.text, one->zone, one->online);
    log_departure(self, one, "written");
  }
  store_commit(database);
  for (character *one = characters; one < end; one++) {
    log_departure(self, one, "committed");
    rpg_saved_free(&one->exported);
  }
}

void save_zone(zone *self) { save_and_hand_over(self, (rpg_notice_list){0}); }

void tick_zone(zone *self) {
  admit_characters(self);
  check(self, rpg_runtime_tick(self->runtime));
  rpg_notice_list leaves;
  check(self, rpg_poll(self->world, &leaves));
  if (leaves.count > 0 || rpg_now(self->world) % AUTOSAVE_TICKS == 0)
    save_and_hand_over(self, leaves);
}

void take_census(zone *self) {
  character characters[MAX_CHARACTERS];
  const size_t count = list_characters(self, characters);
  for (size_t i = 0; i < count; i++)
    check(self,
          rpg_emit(self->world, characters[i].entity, rpg_intern(self->world, "census"), NULL));
}
