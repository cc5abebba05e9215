/* Writing, parsing and migrating a save's JSON.
 *
 * It is done a piece at a time: Jansson works only on whole trees, which take ten times the memory
 * of their text. */
#ifndef RPG_RUNTIME_SAVE_FILES_JSON_H
#define RPG_RUNTIME_SAVE_FILES_JSON_H

#include "rpg/runtime.h"
#include "save_files/document.h"

#include <stdio.h>

#define RPG_JSON_BUFFER_SIZE ((size_t)64 << 10)

/* The most bytes of text that the world writes or reads. */
uint64_t rpg_save_size_limit(const rpg_world *world);
/* Each sets the world's message, and gives RPG_ERROR_LIMIT. */
rpg_status rpg_refuse_large_save(rpg_world *world);
rpg_status rpg_fail_for_memory(rpg_world *world);

/* Writes an export, or with null a save, to `stream`, or to `saved->text` if that is null. The
 * caller frees `saved`, after a failure too. RPG_ERROR_FILE is the stream's failure, with only the
 * cause as its message. */
rpg_status rpg_write_json(rpg_world *world, const rpg_entity_list *exported, FILE *stream,
                          rpg_saved *saved);

/* Parses `stream`, or `text` if that is null. For a stream, `text.size` is its size, or 0 if that
 * is unknown. Only the world's message changes. If the stream fails, the message is the cause. */
rpg_status rpg_parse_json(rpg_world *world, bool is_export, FILE *stream, rpg_bytes text,
                          rpg_document *document, rpg_offset *root);

/* Brings a save of an earlier format version up to date, in place. Gives 0, or an object in the
 * empty document `obsolete` with a member for each name that the load must leave out. A save with
 * flaws keeps them, for the engine to name. Either document may run out of memory. */
rpg_offset rpg_migrate_save(rpg_document *save, rpg_offset root, rpg_document *obsolete);

#endif
