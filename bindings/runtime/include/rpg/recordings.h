/* Recordings, replays and the sync test: repeating a run, and proving that it repeats. */
#ifndef RPG_RECORDINGS_H
#define RPG_RECORDINGS_H

#include "rpg/runtime.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Recording ---- */

/* From now on keeps the main scripts, arguments, inputs, reloads, host functions' results and
 * checksums. What the host does to the world by other calls is not kept. RPG_ERROR_STATE once any
 * of these has happened. */
RPG_API rpg_status rpg_runtime_start_recording(rpg_runtime *runtime);
/* Writes, to a temporary name that is then renamed, exactly what led to the world as it is now:
 * what a restore has undone is left out. Recording goes on. RPG_ERROR_FILE if it cannot be written;
 * RPG_ERROR_STATE if something could not be recorded. */
RPG_API rpg_status rpg_runtime_write_recording(rpg_runtime *runtime, const char *path);

/* ---- Replaying ---- */

typedef struct rpg_recording rpg_recording;

#define RPG_RECORDING_MESSAGE_SIZE 512

/* The caller frees the recording. There is no world yet to hold the cause of RPG_ERROR_FILE, so it
 * goes to `message`, which may be null. */
RPG_API rpg_status rpg_recording_read_file(const char *path, rpg_recording **recording,
                                           char message[RPG_RECORDING_MESSAGE_SIZE]);
/* The same from memory. Its paths start from `folder`; null leaves them as they are, which is what
 * a runtime with a file loader of its own needs. */
RPG_API rpg_status rpg_recording_read_text(rpg_bytes text, const char *folder,
                                           rpg_recording **recording,
                                           char message[RPG_RECORDING_MESSAGE_SIZE]);
/* The same two with the host's memory, which its settings then name as their `allocator`. That must
 * last until the recording is freed, and each runtime that has replayed it is destroyed. */
RPG_API rpg_status rpg_recording_read_file_using(const rpg_allocator *allocator, const char *path,
                                                 rpg_recording **recording,
                                                 char message[RPG_RECORDING_MESSAGE_SIZE]);
RPG_API rpg_status rpg_recording_read_text_using(const rpg_allocator *allocator, rpg_bytes text,
                                                 const char *folder, rpg_recording **recording,
                                                 char message[RPG_RECORDING_MESSAGE_SIZE]);
RPG_API void rpg_recording_free(rpg_recording *recording);
/* What to create its runtime with. A replay sets the instructions of a cascade and a tick itself.
 */
RPG_API rpg_world_def rpg_recording_settings(const rpg_recording *recording);
RPG_API int64_t rpg_recording_ticks(const rpg_recording *recording);

/* Adds the recording's script folders to a runtime that has run nothing, and plays all that came
 * before the first tick; each rpg_runtime_tick() then plays one more. Either gives RPG_ERROR_DESYNC
 * where the world differs from the recorded one, and any error ends the replay. The log is warned
 * of each file that has changed. The recording may be freed at once.
 *
 * The checksums of a version 1 recording cannot be compared: the log is warned once, and only its
 * calls of host functions must match. A runtime that records while it replays writes the same run
 * in the present version. */
RPG_API rpg_status rpg_runtime_start_replay(rpg_runtime *runtime, const rpg_recording *recording);
/* Whether ticks are left to play. A restore goes back in the replay too. */
RPG_API bool rpg_runtime_is_replaying(const rpg_runtime *runtime);

/* ---- The sync test ---- */

/* While it is on, rpg_runtime_tick() runs its tick, restores, runs it again in silence, and keeps
 * the first outcome. It gives RPG_ERROR_DESYNC, and names the value, if the two differ. */
RPG_API rpg_status rpg_runtime_set_sync_test(rpg_runtime *runtime, bool is_on);

#ifdef __cplusplus
}
#endif
#endif
