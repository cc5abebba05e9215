#include "draw.h"

#include "sprites.h"

#include <SDL2_gfxPrimitives.h>
#include <stdio.h>
#include <string.h>

enum { LETTER = 8, LINE = 11, BAR = 18, FLASH_TICKS = 5, NUMBER_TICKS = 28 };

static const SDL_Color WHITE = {240, 240, 245, 255}, GREY = {135, 130, 155, 255},
                       GOLD = {250, 205, 70, 255}, BLUE = {140, 185, 255, 255},
                       RED = {230, 70, 55, 255}, GREEN = {105, 205, 85, 255},
                       INK = {14, 12, 22, 255};

static int pixels(rpg_number tiles) { return (int)(tiles * TILE / RPG_ONE); }

static void fill(SDL_Renderer *renderer, SDL_Rect area, SDL_Color colour) {
  SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);
  SDL_SetRenderDrawColor(renderer, colour.r, colour.g, colour.b, colour.a);
  SDL_RenderFillRect(renderer, &area);
}

/* Up to the end of its first line. */
static void write_line(SDL_Renderer *renderer, int x, int y, const char *text, SDL_Color colour) {
  for (; *text != '\0' && *text != '\n'; text++, x += LETTER) {
    characterRGBA(renderer, (Sint16)(x + 1), (Sint16)(y + 1), *text, INK.r, INK.g, INK.b, 255);
    characterRGBA(renderer, (Sint16)x, (Sint16)y, *text, colour.r, colour.g, colour.b, 255);
  }
}

static void draw_map(SDL_Renderer *renderer) {
  for (int row = 0; row < MAP_HEIGHT; row++) {
    for (int column = 0; column < MAP_WIDTH; column++) {
      const int x = column * TILE, y = row * TILE;
      const Uint8 shade = (Uint8)(36 + (column * 7 + row * row * 3) % 5 * 2);
      if (is_wall(column, row)) {
        fill(renderer, (SDL_Rect){x, y, TILE - 1, TILE - 1}, (SDL_Color){62, 56, 84, 255});
        fill(renderer, (SDL_Rect){x, y, TILE - 1, TILE - 6}, (SDL_Color){88, 82, 114, 255});
      } else {
        fill(renderer, (SDL_Rect){x, y, TILE, TILE},
             (SDL_Color){shade, (Uint8)(shade - 2), (Uint8)(shade + 12), 255});
      }
    }
  }
}

/* ---- Entities ---- */

/* A row of icons centred on `at`, with a pip for each stack. */
static void draw_buffs(SDL_Renderer *renderer, const game *crypt, rpg_entity_id id, SDL_Point at,
                       int scale) {
  const int half = 5 * scale, pitch = 11 * scale;
  rpg_effect_list buffs;
  check(crypt, rpg_list_buffs(crypt->world, id, (rpg_name){0}, &buffs));
  for (size_t i = 0; i < buffs.count; i++) {
    rpg_effect_info buff;
    check(crypt, rpg_inspect_effect(crypt->world, buffs.items[i], &buff));
    const int x = at.x + (int)i * pitch - (int)(buffs.count - 1) * pitch / 2;
    fill(renderer, (SDL_Rect){x - half, at.y - half, 2 * half, 2 * half}, INK);
    draw_sprite(renderer, rpg_name_text(crypt->world, buff.name), x, at.y, scale, NULL);
    for (int stack = 0; buff.stacks > 1 && stack < buff.stacks; stack++)
      fill(renderer, (SDL_Rect){x - half + 2 * stack * scale, at.y + half, scale, scale}, WHITE);
  }
}

static void draw_health(SDL_Renderer *renderer, const game *crypt, rpg_entity_id id, SDL_Point at) {
  rpg_number hp = 0, most = 0;
  check(crypt, rpg_get(crypt->world, id, crypt->names.hp, &hp));
  check(crypt, rpg_get_max(crypt->world, id, crypt->names.hp, &most));
  if (hp > 0) {
    fill(renderer, (SDL_Rect){at.x - BAR / 2 - 1, at.y - 1, BAR + 2, 4}, INK);
    fill(renderer, (SDL_Rect){at.x - BAR / 2, at.y, (int)((hp * BAR + most - 1) / most), 2},
         hp * 3 > most ? GREEN : RED);
  }
}

static void draw_entity(SDL_Renderer *renderer, const game *crypt, rpg_entity_id id) {
  rpg_world *world = crypt->world;
  wound latest = {.tick = -NUMBER_TICKS};
  if (rpg_component_size(world, id, crypt->names.wound) > 0)
    check(crypt, rpg_get_component(world, id, crypt->names.wound, &latest, sizeof latest));
  const int64_t age = rpg_now(world) - latest.tick;
  rpg_point position;
  rpg_entity_info entity;
  check(crypt, rpg_get_position(world, id, &position));
  check(crypt, rpg_inspect_entity(world, id, &entity));
  const int x = pixels(position.x), y = pixels(position.y);
  fill(renderer, (SDL_Rect){x - 7, y + 7, 14, 3}, (SDL_Color){0, 0, 0, 90});
  const SDL_Color *tint = age < FLASH_TICKS ? &WHITE : NULL;
  draw_sprite(renderer, entity.name, x, y, 2, entity.alive ? tint : &GREY);
  draw_health(renderer, crypt, id, (SDL_Point){x, y - 13});
  if (entity.number == HERO) /* out of the fray */
    draw_buffs(renderer, crypt, id, (SDL_Point){SCREEN_WIDTH / 2, TILE / 2}, 2);
  else
    draw_buffs(renderer, crypt, id, (SDL_Point){x, y - 20}, 1);
  if (age < NUMBER_TICKS) {
    char amount[RPG_NUMBER_TEXT_SIZE];
    const int length = (int)rpg_number_format(latest.amount / RPG_ONE * RPG_ONE, amount);
    write_line(renderer, x - length * LETTER / 2, y - 30 - (int)age / 2, amount,
               entity.number == HERO ? RED : WHITE);
  }
}

/* ---- Displays ---- */

static const char *next_line(const char *text) {
  const char *end = strchr(text, '\n');
  return end == NULL ? NULL : end + 1;
}

/* Centred on `centre`, as far as the floor allows. */
static void draw_panel(SDL_Renderer *renderer, SDL_Point centre, const char *text,
                       const char *hint) {
  SDL_Rect box = {.h = hint == NULL ? 7 : 7 + LINE};
  for (const char *line = text; line != NULL; line = next_line(line), box.h += LINE)
    box.w = SDL_max(box.w, (int)strcspn(line, "\n") * LETTER + 10);
  box.x = SDL_max(2, SDL_min(centre.x - box.w / 2, SCREEN_WIDTH - box.w - 2));
  box.y = SDL_min(centre.y - box.h / 2, FLOOR_HEIGHT - box.h - 3);
  fill(renderer, (SDL_Rect){box.x - 1, box.y - 1, box.w + 2, box.h + 2}, GREY);
  fill(renderer, box, INK);
  int y = box.y + 5;
  for (const char *line = text; line != NULL; line = next_line(line), y += LINE)
    write_line(renderer, box.x + 5, y, line, line == text ? GOLD : BLUE);
  write_line(renderer, box.x + 5, y, hint == NULL ? "" : hint, GREY);
}

static void draw_display(SDL_Renderer *renderer, const game *crypt, rpg_display_info display) {
  const char *kind = rpg_name_text(crypt->world, display.kind);
  rpg_point position;
  check(crypt, rpg_get_position(crypt->world, display.of, &position));
  const Sint16 x = (Sint16)pixels(position.x), y = (Sint16)pixels(position.y);
  if (strcmp(kind, "swing") == 0) {
    const Sint16 radius = (Sint16)pixels(display.values[0].value);
    filledCircleRGBA(renderer, x, y, radius, WHITE.r, WHITE.g, WHITE.b, 28);
    circleRGBA(renderer, x, y, radius, WHITE.r, WHITE.g, WHITE.b, 190);
  } else if (strcmp(kind, "tooltip") == 0) {
    rectangleRGBA(renderer, (Sint16)(x - 11), (Sint16)(y - 11), (Sint16)(x + 11), (Sint16)(y + 11),
                  GOLD.r, GOLD.g, GOLD.b, 200);
    /* In the far corner, where it hides no foe. */
    const SDL_Point corner = {x < SCREEN_WIDTH / 2 ? SCREEN_WIDTH : 0, FLOOR_HEIGHT};
    draw_panel(renderer, corner, display.text, "E: take");
  } else if (strcmp(kind, "banner") == 0) {
    draw_panel(renderer, (SDL_Point){SCREEN_WIDTH / 2, 2 * TILE}, display.text, NULL);
  } else {
    write_line(renderer, 6, FLOOR_HEIGHT + 4, display.text, WHITE);
  }
}

void draw_game(SDL_Renderer *renderer, const game *crypt) {
  fill(renderer, (SDL_Rect){0, 0, SCREEN_WIDTH, SCREEN_HEIGHT}, INK);
  draw_map(renderer);

  static const char *const layers[] = {"loot", "monster", "hero"};
  for (size_t layer = 0; layer < SDL_arraysize(layers); layer++) {
    rpg_entity_list entities;
    check(crypt,
          rpg_list_entities(crypt->world, rpg_intern(crypt->world, layers[layer]), &entities));
    for (size_t i = 0; i < entities.count; i++)
      draw_entity(renderer, crypt, entities.items[i]);
  }
  rpg_display_list displays;
  check(crypt, rpg_list_displays(crypt->world, (rpg_entity_id){0}, &displays));
  for (size_t i = 0; i < displays.count; i++) {
    rpg_display_info display;
    check(crypt, rpg_inspect_display(crypt->world, displays.items[i], &display));
    if (display.visible)
      draw_display(renderer, crypt, display);
  }

  write_line(renderer, 6, FLOOR_HEIGHT + 17, "WASD: move  Space: attack  E: take  Hold R: rewind",
             GREY);
  if (crypt->is_rewinding) {
    fill(renderer, (SDL_Rect){0, 0, SCREEN_WIDTH, FLOOR_HEIGHT}, (SDL_Color){70, 130, 255, 50});
    write_line(renderer, SCREEN_WIDTH - 10 * LETTER, FLOOR_HEIGHT + 4, "<< REWIND", BLUE);
  }
}
