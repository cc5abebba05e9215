/* A job as JSON, and merging the parts of one. */
#include "sim/job.h"
#include "support.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define FORMAT "rpgrun sim"
#define FORMAT_VERSION 1

static const char *const kind_names[FIGURE_KINDS] = {
    [FIGURE_OUTCOME] = "outcome",
    [FIGURE_DURATION] = "duration",
    [FIGURE_METRIC] = "metric",
    [FIGURE_TEAM_MEMBER] = "team_member",
    [FIGURE_TEAM_DAMAGE] = "team_damage",
    [FIGURE_TEAM_DAMAGE_TAKEN] = "team_damage_taken",
    [FIGURE_TEAM_HEALING_TAKEN] = "team_healing_taken",
    [FIGURE_TEAM_DEATHS] = "team_deaths",
    [FIGURE_DEATHS] = "deaths",
    [FIGURE_DAMAGE_BY_SOURCE] = "damage_by_source",
    [FIGURE_DAMAGE_BY_TYPE] = "damage_by_type",
    [FIGURE_DAMAGE] = "damage",
    [FIGURE_DAMAGE_BY_CAUSE] = "damage_by_cause",
    [FIGURE_DAMAGE_TAKEN] = "damage_taken",
    [FIGURE_HEALING_BY_SOURCE] = "healing_by_source",
    [FIGURE_HEALING_TAKEN] = "healing_taken",
    [FIGURE_UPTIME] = "uptime",
    [FIGURE_LIFETIME] = "lifetime",
};

/* ---- Writing ---- */

/* A failure's message, or else each figure's place in the list followed by its value. */
static json_t *result_to_json(const run_result *result, const size_t *places) {
  if (result->failure)
    return json_string(result->failure);
  json_t *values = json_array();
  for (size_t i = 0; i < result->sample_count; i++) {
    json_array_append_new(values, json_integer((json_int_t)places[result->samples[i].figure]));
    json_array_append_new(values, json_integer(result->samples[i].value));
  }
  return values;
}

static void dump(json_t *value, FILE *stream) {
  json_dumpf(value, stream, JSON_COMPACT | JSON_SORT_KEYS);
  json_decref(value);
}

void write_job(const job *whole, json_t *figures, FILE *stream) {
  size_t *order = figures_in_order(&whole->figures);
  size_t *places = allocate(whole->figures.count * sizeof *places);
  for (size_t place = 0; place < whole->figures.count; place++) {
    const figure *listed = &whole->figures.items[order[place]];
    places[order[place]] = place;
    json_object_update_new(json_array_get(figures, place),
                           json_pack("{ss ss ss}", "kind", kind_names[listed->kind], "name",
                                     listed->name, "detail", listed->detail));
  }
  json_t *scenarios = json_array();
  for (const scenario *side = whole->sides; side < whole->sides + whole->side_count; side++)
    json_array_append_new(scenarios, json_pack("{ss ss sO}", "script", side->script, "command",
                                               side->command, "files", side->files));

  /* Piece by piece: as one tree, the runs would take ten times their memory. */
  fprintf(stream, "{\"format\":\"" FORMAT "\",\"version\":%d,\"settings\":", FORMAT_VERSION);
  dump(json_incref(whole->settings), stream);
  fputs(",\"scenarios\":", stream);
  dump(scenarios, stream);
  fputs(",\"figures\":", stream);
  dump(figures, stream);
  fputs(",\"runs\":[", stream);
  for (size_t i = 0; i < whole->trial_count; i++) {
    json_t *results = json_array();
    for (size_t side = 0; side < whole->side_count; side++)
      json_array_append_new(results, result_to_json(&whole->trials[i].sides[side], places));
    fputs(i > 0 ? "," : "", stream);
    dump(json_pack("{sI so}", "seed", (json_int_t)whole->trials[i].seed, "results", results),
         stream);
  }
  fputs("]}\n", stream);
  free(places);
  free(order);
}

/* ---- Reading: each function is false once it has said what is wrong ---- */

typedef struct merger {
  job *whole;
  const char *path;
  size_t *indices; /* by a figure's place in the part: its index in the whole */
  size_t index_count;
} merger;

static bool refuse_damaged(const merger *merging, const char *what) {
  complain("'%s' is damaged: %s is not as 'rpgrun sim --json' writes it", merging->path, what);
  return false;
}

static bool refuse_stranger(const merger *merging, const char *kind, const char *name) {
  complain("'%s' belongs to another simulation than the results before it: %s '%s' differs",
           merging->path, kind, name);
  return false;
}

static bool merge_settings(const merger *merging, json_t *settings) {
  job *whole = merging->whole;
  if (!json_is_object(settings))
    return refuse_damaged(merging, "'settings'");
  if (!whole->settings)
    whole->settings = json_incref(settings);
  const char *name = NULL;
  json_t *value = NULL;
  json_object_foreach(whole->settings, name, value) {
    if (!json_equal(value, json_object_get(settings, name)))
      return refuse_stranger(merging, "the setting", name);
  }
  return json_equal(settings, whole->settings) || refuse_damaged(merging, "'settings'");
}

static bool merge_scenario(const merger *merging, scenario *side, json_t *part) {
  const char *script = NULL;
  const char *words = NULL;
  json_t *files = NULL;
  if (json_unpack(part, "{ss ss so}", "script", &script, "command", &words, "files", &files) != 0)
    return refuse_damaged(merging, "a scenario");
  if (!side->files)
    *side = (scenario){printable_copy(script), printable_copy(words), json_object()};
  const char *name = NULL;
  json_t *hash = NULL;
  json_object_foreach(files, name, hash) {
    if (!json_is_string(hash))
      return refuse_damaged(merging, "a file's hash");
    if (!note_file(side, name, json_string_value(hash)))
      return refuse_stranger(merging, "the file", name);
  }
  return true;
}

static bool merge_scenarios(const merger *merging, const json_t *scenarios) {
  job *whole = merging->whole;
  size_t count = json_array_size(scenarios);
  if (count == 0 || count > MOST_SIDES || (whole->side_count > 0 && count != whole->side_count))
    return refuse_damaged(merging, "'scenarios'");
  whole->side_count = count;
  for (size_t side = 0; side < count; side++)
    if (!merge_scenario(merging, &whole->sides[side], json_array_get(scenarios, side)))
      return false;
  return true;
}

static bool merge_figures(merger *merging, const json_t *figures) {
  merging->index_count = json_array_size(figures);
  merging->indices = reallocate(merging->indices, merging->index_count * sizeof(size_t));
  for (size_t i = 0; i < merging->index_count; i++) {
    const char *kind = "";
    figure read = {0};
    int status = json_unpack(json_array_get(figures, i), "{ss ss ss}", "kind", &kind, "name",
                             &read.name, "detail", &read.detail);
    while (read.kind < FIGURE_KINDS && strcmp(kind, kind_names[read.kind]) != 0)
      read.kind++;
    if (status != 0 || read.kind == FIGURE_KINDS)
      return refuse_damaged(merging, "a figure");
    char *name = printable_copy(read.name);
    char *detail = printable_copy(read.detail);
    merging->indices[i] =
        index_of_figure(&merging->whole->figures, (figure){read.kind, name, detail});
    free(name);
    free(detail);
  }
  return true;
}

static bool result_from_json(const merger *merging, const json_t *values, run_result *result) {
  if (json_is_string(values))
    result->failure = printable_copy(json_string_value(values));
  for (size_t i = 0; i < json_array_size(values); i += 2) {
    const json_t *place = json_array_get(values, i);
    const json_t *value = json_array_get(values, i + 1);
    if (!json_is_integer(place) || !json_is_integer(value) || json_integer_value(place) < 0 ||
        (uint64_t)json_integer_value(place) >= merging->index_count)
      return false;
    PUSH(result->samples, result->sample_count,
         (sample){merging->indices[json_integer_value(place)], json_integer_value(value)});
  }
  return json_is_string(values) || json_is_array(values);
}

static bool merge_runs(const merger *merging, const json_t *runs) {
  job *whole = merging->whole;
  bool is_sound = json_is_array(runs);
  for (size_t i = 0; is_sound && i < json_array_size(runs); i++) {
    json_int_t seed = 0;
    json_t *results = NULL;
    is_sound = !json_unpack(json_array_get(runs, i), "{sI so}", "seed", &seed, "results", &results);
    trial read = {.seed = seed};
    for (size_t side = 0; is_sound && side < whole->side_count; side++)
      is_sound = result_from_json(merging, json_array_get(results, side), &read.sides[side]);
    PUSH(whole->trials, whole->trial_count, read);
  }
  return is_sound || refuse_damaged(merging, "a run");
}

static bool merge_part(merger *merging, json_t *part) {
  const char *format = "";
  json_int_t version = 0;
  if (json_unpack(part, "{ss sI}", "format", &format, "version", &version) != 0 ||
      strcmp(format, FORMAT) != 0) {
    complain("'%s' is not from 'rpgrun sim --json'", merging->path);
    return false;
  }
  if (version != FORMAT_VERSION) {
    complain("'%s' is from another version of rpgrun", merging->path);
    return false;
  }
  return merge_settings(merging, json_object_get(part, "settings")) &&
         merge_scenarios(merging, json_object_get(part, "scenarios")) &&
         merge_figures(merging, json_object_get(part, "figures")) &&
         merge_runs(merging, json_object_get(part, "runs"));
}

static bool has_more(FILE *stream) {
  int next = getc(stream);
  while (isspace(next))
    next = getc(stream);
  return ungetc(next, stream) != EOF;
}

static bool merge_stream(merger *merging, FILE *stream) {
  bool is_sound = true;
  do {
    json_error_t error;
    json_t *part = json_loadf(stream, JSON_DISABLE_EOF_CHECK, &error);
    if (!part)
      complain("'%s' is not from 'rpgrun sim --json', or is cut short: %s", merging->path,
               error.text);
    is_sound = part && merge_part(merging, part);
    json_decref(part);
  } while (is_sound && has_more(stream));
  return is_sound;
}

static bool merge_file(merger *merging) {
  bool is_standard_input = strcmp(merging->path, "-") == 0;
  FILE *stream = is_standard_input ? stdin : fopen(merging->path, "rb");
  if (!stream) {
    complain("cannot read '%s': %s", merging->path, strerror(errno));
    return false;
  }
  bool is_sound = merge_stream(merging, stream);
  if (!is_standard_input)
    fclose(stream);
  return is_sound;
}

bool read_jobs(job *whole, rpg_text_list paths) {
  merger merging = {.whole = whole};
  bool is_sound = true;
  for (size_t file = 0; is_sound && file < paths.count; file++) {
    merging.path = paths.items[file];
    is_sound = merge_file(&merging);
    sort_trials(whole);
    for (size_t i = 1; is_sound && i < whole->trial_count; i++)
      if (whole->trials[i].seed == whole->trials[i - 1].seed) {
        complain("the seeds overlap: '%s' has seed %" PRId64 " again", merging.path,
                 whole->trials[i].seed);
        is_sound = false;
      }
  }
  free(merging.indices);
  return is_sound;
}
