/* --realtime: pacing ticks, and drawing displays. */
#include "platform.h"
#include "rpg/displays.h"
#include "rpg/entities.h"
#include "rpg/internal/script.h"
#include "support.h"
#include "tools/tools.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>

/* Further behind than this, the lost time is given up rather than raced through. */
#define LONGEST_LAG_SECONDS 0.25
/* Moving back up the panel must not reach past the top of a small terminal. */
#define PANEL_LINES 16

#define WRAPPING_OFF "\033[?7l"
#define WRAPPING_ON "\033[?7h"
#define UP_AND_ERASE "\033[%zuA\033[J"

struct pacer {
  rpg_world *world;
  bool has_panel;
  bool is_resting;
  double due;
  json_t *shown; /* by a display's id: its line */
};

/* ---- Displays ---- */

static char *describe(rpg_world *world, const rpg_display_info *display) {
  rpg_entity_info owner = {.name = "world"};
  (void)rpg_inspect_entity(world, display->of, &owner);
  char *line = format_text("[%s] %s:", rpg_borrow_text(world, display->kind), owner.name);
  if (display->text)
    append_text(&line, " %s", display->text);
  for (size_t i = 0; i < display->value_count; i++) {
    const rpg_display_value *value = &display->values[i];
    char digits[RPG_NUMBER_TEXT_SIZE];
    rpg_number_format(value->value, digits);
    append_text(&line, " %s=%s", rpg_borrow_text(world, value->name),
                !value->is_boolean ? digits
                : value->value     ? "true"
                                   : "false");
  }
  for (char *at = line; *at; at++)
    if ((unsigned char)*at < ' ')
      *at = ' ';
  return line;
}

static json_t *visible_displays(rpg_world *world) {
  json_t *lines = json_object();
  rpg_display_list displays = {0};
  (void)rpg_list_displays(world, (rpg_entity_id){0}, &displays);
  for (size_t i = 0; i < displays.count; i++) {
    rpg_display_info display;
    if (rpg_inspect_display(world, displays.items[i], &display) != RPG_OK || !display.visible)
      continue;
    char *id = format_text("%" PRIu32, displays.items[i].generation);
    char *line = describe(world, &display);
    json_object_set_new(lines, id, json_string_nocheck(line));
    free(id);
    free(line);
  }
  return lines;
}

static void print_changes(pacer *pacing, json_t *lines) {
  int64_t now = rpg_now(pacing->world);
  const char *id = NULL;
  json_t *line = NULL;
  json_object_foreach(pacing->shown, id, line) {
    if (!json_object_get(lines, id))
      printf("%6" PRId64 "  %s (gone)\n", now, json_string_value(line));
  }
  json_object_foreach(lines, id, line) {
    if (!json_equal(line, json_object_get(pacing->shown, id)))
      printf("%6" PRId64 "  %s\n", now, json_string_value(line));
  }
}

static size_t print_panel(json_t *lines) {
  size_t height = 0;
  const char *id = NULL;
  json_t *line = NULL;
  json_object_foreach(lines, id, line) {
    if (++height == PANEL_LINES && json_object_size(lines) > height) {
      printf("... and %zu more\n", json_object_size(lines) - height + 1);
      break;
    }
    printf(WRAPPING_OFF "%s" WRAPPING_ON "\n", json_string_value(line));
  }
  return height;
}

/* Gives the height of the panel. */
static size_t show_displays(pacer *pacing) {
  json_t *lines = visible_displays(pacing->world);
  size_t height = 0;
  if (pacing->has_panel)
    height = print_panel(lines);
  else
    print_changes(pacing, lines);
  json_decref(pacing->shown);
  pacing->shown = lines;
  fflush(stdout);
  return height;
}

/* ---- Pacing ---- */

pacer *open_pacer(rpg_world *world) {
  pacer *pacing = allocate(sizeof *pacing);
  *pacing = (pacer){world, understands_escapes(stdout), true, 0, json_object()};
  return pacing;
}

void keep_pace(pacer *pacing) {
  if (!pacing)
    return;
  size_t height = show_displays(pacing);
  double now = clock_seconds();
  if (pacing->is_resting || now - pacing->due > LONGEST_LAG_SECONDS)
    pacing->due = now;
  pacing->is_resting = false;
  pacing->due += 1 / rpg_number_to_double(rpg_world_settings(pacing->world).tick_rate);
  sleep_seconds(pacing->due - now);
  /* This waits in the buffer for the tick's output or the next panel, so nothing flickers. */
  if (height > 0)
    printf("\r" UP_AND_ERASE, height);
}

void rest_pacer(pacer *pacing) {
  if (pacing && !pacing->is_resting) {
    show_displays(pacing);
    pacing->is_resting = true;
  }
}

void close_pacer(pacer *pacing) {
  if (!pacing)
    return;
  if (!pacing->has_panel || rpg_now(pacing->world) == 0)
    pacing->is_resting = false; /* what was made without a tick has not been shown */
  rest_pacer(pacing);
  json_decref(pacing->shown);
  free(pacing);
}
