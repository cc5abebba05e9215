/* Saves and exports, as JSON text; and saves as files.
 *
 * They work on any world, with scripts or without, between ticks only: elsewhere they give
 * RPG_ERROR_STATE. The conventions of rpg/base.h hold. */
#ifndef RPG_SAVE_FILES_H
#define RPG_SAVE_FILES_H

#include "rpg/entities.h"
#include "rpg/saves.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The caller frees `saved` with rpg_saved_free(). RPG_ERROR_ARGUMENT gives the path of something
 * that a script keeps and a save cannot hold. */
RPG_API rpg_status rpg_save(rpg_world *world, rpg_saved *saved);
/* Replaces the state of play, and makes every id but the names stale; or else changes nothing.
 * `def` may be null. RPG_ERROR_UNKNOWN lists the names that are no longer defined, and
 * RPG_ERROR_FILE names any other flaw of the text. Both functions give RPG_ERROR_LIMIT for lack of
 * memory, and for a text of more than 2 GiB or 16 times the memory limit. */
RPG_API rpg_status rpg_load(rpg_world *world, const char *text, size_t size,
                            const rpg_load_def *def);

/* As those two, and RPG_ERROR_FILE if the file cannot be written or read. It is replaced whole, or
 * else stays as it was. Paths are UTF-8. */
RPG_API rpg_status rpg_save_file(rpg_world *world, const char *path, rpg_name_list *waiting_rules);
RPG_API rpg_status rpg_load_file(rpg_world *world, const char *path, const rpg_load_def *def);

/* As rpg_save(), for all that belongs to these entities. RPG_ERROR_STALE if one was despawned. */
RPG_API rpg_status rpg_export(rpg_world *world, rpg_entity_list entities, rpg_saved *exported);
/* The same, and despawns them, for an export that goes on in another world: none of their hooks,
 * watchers or rules runs here again. If it gives no text, it has changed nothing. RPG_REFUSED_BUSY
 * while an event between one of them and an entity that stays is queued: try again after a tick. */
RPG_API rpg_status rpg_export_and_despawn(rpg_world *world, rpg_entity_list entities,
                                          rpg_saved *exported);
/* Adds them to the world under new ids, or else changes nothing. `entities` is in the order that
 * rpg_export() was given. `def` and `entities` may be null. It fails as rpg_load() does, and with
 * RPG_ERROR_DUPLICATE if one's user id is in use. */
RPG_API rpg_status rpg_import(rpg_world *world, const char *text, size_t size,
                              const rpg_import_def *def, rpg_entity_list *entities);

#ifdef __cplusplus
}
#endif
#endif
