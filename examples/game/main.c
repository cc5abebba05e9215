/* The Crypt: a small game whose rules are all in crypt.lua.
 *
 *   crypt SCRIPT                 play
 *   crypt SCRIPT --workbench     play, and print an address at which to tune the game meanwhile
 *   crypt SCRIPT --look          the same, but the page can change nothing
 *   crypt SCRIPT FRAMES:KEYS...  hold those keys ("_" is space) for that many frames each, and
 *                                print how things stand after each */
#include "draw.h"
#include "tuning.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static keys read_keyboard(void) {
  const Uint8 *down = SDL_GetKeyboardState(NULL);
  return (keys){.left = down[SDL_SCANCODE_A] || down[SDL_SCANCODE_LEFT],
                .right = down[SDL_SCANCODE_D] || down[SDL_SCANCODE_RIGHT],
                .up = down[SDL_SCANCODE_W] || down[SDL_SCANCODE_UP],
                .down = down[SDL_SCANCODE_S] || down[SDL_SCANCODE_DOWN],
                .attack = down[SDL_SCANCODE_SPACE],
                .take = down[SDL_SCANCODE_E],
                .rewind = down[SDL_SCANCODE_R]};
}

static bool wants_to_quit(void) {
  bool quit = false;
  for (SDL_Event event; SDL_PollEvent(&event);) {
    quit |= event.type == SDL_QUIT ||
            (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE);
  }
  return quit;
}

static void play(game *crypt, SDL_Renderer *renderer) {
  for (Uint32 last = SDL_GetTicks(); !wants_to_quit();) {
    const Uint32 now = SDL_GetTicks();
    rpg_pacing pacing;
    check(crypt, rpg_pace(crypt->world, (now - last) / 1000.0, &pacing));
    last = now;
    for (uint32_t i = 0; i < pacing.ticks && !is_paused_by_workbench(crypt); i++)
      step_game(crypt, read_keyboard());
    serve_workbench(crypt);
    if (pacing.ticks == 0) {
      SDL_Delay(1);
      continue;
    }
    SDL_SetRenderDrawColor(renderer, 0, 0, 0, 255);
    SDL_RenderClear(renderer);
    draw_game(renderer, crypt);
    SDL_RenderPresent(renderer);
  }
}

/* ---- Playing from the command line ---- */

static void print_state(const game *crypt) {
  rpg_world *world = crypt->world;
  uint64_t checksum = 0;
  rpg_point hero;
  check(crypt, rpg_checksum(world, &checksum));
  check(crypt, rpg_get_position(world, rpg_entity_by_number(world, HERO), &hero));
  printf("tick %" PRId64 ", checksum %016" PRIx64 ", hero at %.1f %.1f\n", rpg_now(world), checksum,
         rpg_number_to_double(hero.x), rpg_number_to_double(hero.y));
  rpg_display_list displays;
  check(crypt, rpg_list_displays(world, (rpg_entity_id){0}, &displays));
  for (size_t i = 0; i < displays.count; i++) {
    rpg_display_info display;
    check(crypt, rpg_inspect_display(world, displays.items[i], &display));
    if (display.visible && display.text != NULL)
      printf("%s: %s\n", rpg_name_text(world, display.kind), display.text);
  }
}

static bool play_move(game *crypt, SDL_Renderer *renderer, const char *move) {
  char *held = NULL;
  const long frames = strtol(move, &held, 10);
  if (frames < 1 || *held++ != ':' || held[strspn(held, "adws_er")] != '\0') {
    fprintf(stderr, "crypt: '%s' should be frames, a colon, and keys among wasd_er\n", move);
    return false;
  }
  for (long i = 0; i < frames; i++) {
    step_game(crypt,
              (keys){strchr(held, 'a'), strchr(held, 'd'), strchr(held, 'w'), strchr(held, 's'),
                     strchr(held, '_'), strchr(held, 'e'), strchr(held, 'r')});
  }
  draw_game(renderer, crypt);
  SDL_RenderPresent(renderer);
  print_state(crypt);
  return true;
}

int main(int argc, char **argv) {
  if (argc < 2) {
    fputs("usage: crypt examples/game/crypt.lua [--workbench | --look | FRAMES:KEYS...]\n", stderr);
    return EXIT_FAILURE;
  }
  game crypt;
  open_game(&crypt, argv[1]);
  SDL_Window *window = NULL;
  SDL_Renderer *renderer = NULL;
  bool is_well = SDL_Init(SDL_INIT_VIDEO) == 0 &&
                 SDL_CreateWindowAndRenderer(2 * SCREEN_WIDTH, 2 * SCREEN_HEIGHT,
                                             SDL_WINDOW_RESIZABLE, &window, &renderer) == 0;
  if (is_well) {
    SDL_SetWindowTitle(window, "The Crypt");
    SDL_RenderSetLogicalSize(renderer, SCREEN_WIDTH, SCREEN_HEIGHT);
    const bool may_change = argc == 3 && strcmp(argv[2], "--workbench") == 0;
    const bool is_attached = may_change || (argc == 3 && strcmp(argv[2], "--look") == 0);
    if (is_attached)
      open_workbench(&crypt, may_change);
    if (argc == 2 || is_attached)
      play(&crypt, renderer);
    close_workbench(&crypt);
    for (int i = 2; is_well && !is_attached && i < argc; i++)
      is_well = play_move(&crypt, renderer, argv[i]);
    SDL_DestroyRenderer(renderer);
    SDL_DestroyWindow(window);
  } else {
    fprintf(stderr, "crypt: %s\n", SDL_GetError());
  }
  SDL_Quit();
  is_well = is_well && rpg_reports(crypt.world).count == 0;
  close_game(&crypt);
  return is_well ? EXIT_SUCCESS : EXIT_FAILURE;
}
