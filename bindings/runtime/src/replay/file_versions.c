/* The versions of scripts and sheets that a recording holds itself.
 *
 * A recording names the files that it read. But a module that is reloaded is read twice, and the
 * disk has only its later text. So the journal notes each read, and a recording holds the text of
 * every read that the disk can no longer repeat. Such a version is found again by its name and its
 * moment: the tick, and how many inputs had begun. */
#include "replay/replay.h"

#include <string.h>

static const char HEX_DIGITS[] = "0123456789abcdef";

static const char *text_of(const json_t *object, const char *key) {
  return json_string_value(json_object_get(object, key));
}

/* ---- Recording ---- */

/* A sheet may be in any encoding, and JSON holds only UTF-8. */
static json_t *encode_contents(const rpg_runtime *runtime, rpg_bytes contents) {
  json_t *text =
      memchr(contents.data, 0, contents.size) ? NULL : json_stringn(contents.data, contents.size);
  if (text)
    return json_pack("{so}", "text", text);
  char *hex = rpg_host_alloc(rpg_allocator_of(runtime->world), contents.size, 2);
  for (size_t i = 0; hex && i < contents.size; i++) {
    hex[2 * i] = HEX_DIGITS[(unsigned char)contents.data[i] / 16];
    hex[2 * i + 1] = HEX_DIGITS[(unsigned char)contents.data[i] % 16];
  }
  json_t *encoded = hex ? json_pack("{ss%}", "hex", hex, 2 * contents.size) : NULL;
  rpg_host_free(hex);
  return encoded;
}

void rpg_record_read(rpg_runtime *runtime, const rpg_found_file *file, rpg_bytes contents,
                     uint64_t hash) {
  rpg_replay_state *replay = &runtime->replay;
  if (!replay->is_recording || !file->path)
    return;
  const rpg_digest digest = rpg_digest_of_hash(hash);
  replay->contents = replay->contents ? replay->contents : json_object();
  if (!json_object_get(replay->contents, digest.digits))
    json_object_set_new(replay->contents, digest.digits, encode_contents(runtime, contents));
  rpg_journal_add(runtime, RPG_JOURNAL_READS,
                  json_pack("{ss ss ss sO}", "name", file->name, "path", file->path, "hash",
                            digest.digits, "contents",
                            json_object_get(replay->contents, digest.digits)));
}

int rpg_put_read(rpg_runtime *runtime, json_t *root, const json_t *read, int64_t tick) {
  const char *name = text_of(read, "name");
  const json_t *inputs = json_object_get(root, "inputs");
  if (!json_object_get(json_object_get(root, "files"), name))
    return 0; /* a main script that was given as text, and is among the inputs */
  uint64_t hash = 0;
  if (rpg_runtime_hash_file(runtime, text_of(read, "path"), &hash) &&
      strcmp(rpg_digest_of_hash(hash).digits, text_of(read, "hash")) == 0)
    return json_object_set(json_object_get(root, "files"), name, json_object_get(read, "hash"));
  if (!json_object_get(root, "versions"))
    json_object_set_new(root, "versions", json_array());
  json_t *version = json_pack("{sI sI ss}", "tick", (json_int_t)tick, "inputs",
                              (json_int_t)json_array_size(inputs), "name", name);
  const int failures = json_object_update(version, json_object_get(read, "contents"));
  return failures | json_array_append_new(json_object_get(root, "versions"), version);
}

/* ---- Replaying ---- */

bool rpg_is_file_version(json_t *item) {
  const char *hex = text_of(item, "hex");
  const bool has_contents =
      hex ? strlen(hex) % 2 == 0 && !hex[strspn(hex, HEX_DIGITS)] : text_of(item, "text") != NULL;
  return has_contents && text_of(item, "name") && json_is_integer(json_object_get(item, "tick")) &&
         json_is_integer(json_object_get(item, "inputs"));
}

const json_t *rpg_replay_version(const rpg_runtime *runtime, const char *name) {
  const rpg_replay_position *position = &runtime->play->position;
  const json_t *versions = json_object_get(runtime->replay.source, "versions");
  for (size_t i = 0; position->is_replaying && i < json_array_size(versions); i++) {
    const json_t *version = json_array_get(versions, i);
    if (json_integer_value(json_object_get(version, "tick")) == position->ticks + 1 &&
        json_integer_value(json_object_get(version, "inputs")) ==
            (json_int_t)position->inputs_replayed &&
        strcmp(text_of(version, "name"), name) == 0)
      return version;
  }
  return NULL;
}

const char *rpg_read_version(rpg_runtime *runtime, const json_t *version, rpg_bytes *contents) {
  const char *hex = text_of(version, "hex");
  if (!hex) {
    *contents = (rpg_bytes){text_of(version, "text"), strlen(text_of(version, "text"))};
    return NULL;
  }
  rpg_file_text *decoded = &runtime->latest_file;
  rpg_host_free(decoded->data);
  decoded->size = strlen(hex) / 2;
  decoded->data = rpg_host_alloc(decoded->allocator, decoded->size + 1, 1);
  for (size_t i = 0; decoded->data && i < decoded->size; i++)
    decoded->data[i] = (char)(16 * (strchr(HEX_DIGITS, hex[2 * i]) - HEX_DIGITS) +
                              (strchr(HEX_DIGITS, hex[2 * i + 1]) - HEX_DIGITS));
  *contents = (rpg_bytes){decoded->data, decoded->size};
  return decoded->data ? NULL : "not enough memory";
}
