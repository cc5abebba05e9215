#include "sim/settings.h"

#include "messages.h"
#include "platform.h"
#include "text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define PLAIN_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@%"

/* As a POSIX shell would need it typed. */
static void append_word(char **line, const char *word) {
  const char *quote = !*word || word[strspn(word, PLAIN_CHARACTERS)] ? "'" : "";
  append_text(line, "%s%s", **line ? " " : "", quote);
  for (; *word; word++)
    append_text(line, *word == '\'' ? "'\\%c'" : "%c", *word);
  append_text(line, "%s", quote);
}

static void note_number(json_t *settings, const char *name, rpg_number value, rpg_number usual) {
  char text[RPG_NUMBER_TEXT_SIZE];
  rpg_number_format(value, text);
  json_object_set_new(settings, name, value == usual ? json_null() : json_string(text));
}

static void note_whole(json_t *settings, const char *name, int64_t value, int64_t usual) {
  json_object_set_new(settings, name,
                      value == usual ? json_null() : json_sprintf("%" PRId64, value));
}

/* An option is null where it has its default. Folders are left out: the files' hashes say more. */
static json_t *settings_of(const request *asked) {
  const rpg_world_def usual = rpg_default_world_def();
  const rpg_limits *limits = &asked->world.limits;
  json_t *arguments = json_array();
  for (size_t i = 1; i < asked->operands.count; i++)
    json_array_append_new(arguments, text_as_json(asked->operands.items[i]));
  json_t *settings =
      json_pack("{ss so so so}", "rpgrun", RPG_VERSION, "script",
                text_as_json(base_name(asked->operands.items[0])), "vs",
                asked->other_script ? text_as_json(base_name(asked->other_script)) : json_null(),
                "arguments", arguments);
  note_whole(settings, "--ticks", asked->ticks, -1);
  note_number(settings, "--seconds", asked->seconds, -1);
  note_number(settings, "--tick-rate", asked->world.tick_rate, usual.tick_rate);
  note_whole(settings, "--budget", (int64_t)limits->call_instructions,
             (int64_t)usual.limits.call_instructions);
  note_whole(settings, "--memory", (int64_t)(limits->memory >> 20),
             (int64_t)(usual.limits.memory >> 20));
  return settings;
}

static scenario new_scenario(const request *asked, json_t *settings, const char *script) {
  char *line = allocate(1);
  const char *name = NULL;
  json_t *value = NULL;
  json_object_foreach(settings, name, value) {
    if (name[0] == '-' && json_is_string(value)) {
      append_word(&line, name);
      append_word(&line, json_string_value(value));
    }
  }
  for (size_t i = 0; i < asked->folders.count; i++) {
    append_word(&line, "--path");
    append_word(&line, asked->folders.items[i]);
  }
  bool has_ended_options = false;
  for (size_t i = 0; i < asked->operands.count; i++) {
    const char *word = i == 0 ? script : asked->operands.items[i];
    if (word[0] == '-' && !has_ended_options)
      append_word(&line, "--");
    has_ended_options |= word[0] == '-';
    append_word(&line, word);
  }
  scenario side = {printable_copy(script, strlen(script)), printable_copy(line, strlen(line)),
                   json_object()};
  free(line);
  return side;
}

job new_job(const request *asked) {
  job whole = {.settings = settings_of(asked)};
  whole.sides[whole.side_count++] = new_scenario(asked, whole.settings, asked->operands.items[0]);
  if (asked->other_script)
    whole.sides[whole.side_count++] = new_scenario(asked, whole.settings, asked->other_script);
  return whole;
}
