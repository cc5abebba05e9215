/* A job's figures, trials and settings. */
#include "sim/job.h"

#include "platform.h"
#include "support.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* ---- Figures ---- */

size_t index_of_figure(figure_table *table, figure wanted) {
  if (!table->indices)
    table->indices = json_object();
  char *key = format_text("%d %s\n%s", (int)wanted.kind, wanted.name, wanted.detail);
  const json_t *known = json_object_get(table->indices, key);
  const size_t index = known ? (size_t)json_integer_value(known) : table->count;
  if (!known) {
    json_object_set_new_nocheck(table->indices, key, json_integer((json_int_t)index));
    PUSH(table->items, table->count,
         (figure){wanted.kind, copy_text(wanted.name), copy_text(wanted.detail)});
  }
  free(key);
  return index;
}

static int compare_figures(const void *left_place, const void *right_place) {
  const figure *left = *(const figure *const *)left_place;
  const figure *right = *(const figure *const *)right_place;
  if (left->kind != right->kind)
    return left->kind < right->kind ? -1 : 1;
  int order = strcmp(left->name, right->name);
  return order != 0 ? order : strcmp(left->detail, right->detail);
}

size_t *figures_in_order(const figure_table *table) {
  const figure **places = allocate(table->count * sizeof *places);
  for (size_t i = 0; i < table->count; i++)
    places[i] = &table->items[i];
  qsort(places, table->count, sizeof *places, compare_figures);
  size_t *order = allocate(table->count * sizeof *order);
  for (size_t i = 0; i < table->count; i++)
    order[i] = (size_t)(places[i] - table->items);
  free(places);
  return order;
}

void free_figures(figure_table *table) {
  for (size_t i = 0; i < table->count; i++) {
    free((char *)table->items[i].name);
    free((char *)table->items[i].detail);
  }
  free(table->items);
  json_decref(table->indices);
}

/* ---- Trials ---- */

static int compare_seeds(const void *left_trial, const void *right_trial) {
  const trial *left = left_trial;
  const trial *right = right_trial;
  return (left->seed > right->seed) - (left->seed < right->seed);
}

void sort_trials(job *whole) {
  if (whole->trial_count > 0)
    qsort(whole->trials, whole->trial_count, sizeof *whole->trials, compare_seeds);
}

bool has_failed(const trial *tried) { return tried->sides[0].failure || tried->sides[1].failure; }

bool note_file(scenario *side, const char *name, const char *hash) {
  const char *known = json_string_value(json_object_get(side->files, name));
  if (!known)
    json_object_set_new(side->files, name, json_string(hash));
  return !known || strcmp(known, hash) == 0;
}

static void free_trial(trial *tried) {
  for (size_t side = 0; side < MOST_SIDES; side++) {
    free(tried->sides[side].samples);
    free(tried->sides[side].failure);
  }
}

void free_job(job *whole) {
  for (size_t i = 0; i < whole->trial_count; i++)
    free_trial(&whole->trials[i]);
  free(whole->trials);
  for (size_t side = 0; side < MOST_SIDES; side++) {
    free(whole->sides[side].script);
    free(whole->sides[side].command);
    json_decref(whole->sides[side].files);
  }
  json_decref(whole->settings);
  free_figures(&whole->figures);
}

/* ---- Settings, in the form that the parts of a simulation are compared by ---- */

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
  scenario side = {printable_copy(script), printable_copy(line), json_object()};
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
