#include "sprites.h"

#include <string.h>

enum { SIZE = 8 };

/* clang-format off */
static const struct {
  const char *name, *rows[SIZE];
} SPRITES[] = {
  {"hero", {
    "..wwww..",
    ".wwwwww.",
    ".wskskw.",
    "..ssss..",
    "bbbyybbb",
    "sbbbbbbs",
    "..b..b..",
    ".dd..dd."}},
  {"slime", {
    "........",
    "...gg...",
    "..gggg..",
    ".gwgggg.",
    ".gkggkg.",
    "gggggggg",
    "gggkkggg",
    ".gggggg."}},
  {"bat", {
    "........",
    "p.p..p.p",
    "p.pppp.p",
    "ppyppypp",
    "pppppppp",
    "p.pwwp.p",
    "...pp...",
    "........"}},
  {"skeleton", {
    ".wwwwww.",
    ".wrwwrw.",
    ".wwwwww.",
    "..wkkw..",
    "w.wwww.w",
    ".w.ww.w.",
    "..wwww..",
    ".ww..ww."}},
  {"Sword", {
    "......ww",
    ".....www",
    "....www.",
    ".y.www..",
    "..yww...",
    "..dy....",
    ".d..y...",
    "d......."}},
  {"Amulet", {
    "..yyyy..",
    ".y....y.",
    ".y....y.",
    "..y..y..",
    "...yy...",
    "..rwrr..",
    "..rrrr..",
    "...rr..."}},
  {"burning", {
    "...r....",
    "...rr...",
    "..rrr.r.",
    ".rryrrr.",
    ".ryyyrr.",
    ".ryyyyr.",
    ".rywwyr.",
    "..rrrr.."}},
  {"poisoned", {
    "...g....",
    "...gg...",
    "..gggg..",
    "..gggg..",
    ".gwgggg.",
    ".gwgggg.",
    ".gggggg.",
    "..gggg.."}},
  {"chilled", {
    "...b....",
    ".b.b.b..",
    "..bwb...",
    "bbwwwbb.",
    "..bwb...",
    ".b.b.b..",
    "...b....",
    "........"}},
  {"frenzy", {
    "....yyy.",
    "...yyy..",
    "..yyy...",
    ".yyyyyy.",
    "...yyy..",
    "...yy...",
    "..yy....",
    "..y....."}},
};
/* clang-format on */

static const char LETTERS[] = "bdgkprswy";
static const SDL_Color COLOURS[] = {
    {80, 150, 245, 255},  {140, 95, 55, 255},   {105, 205, 85, 255},
    {20, 18, 28, 255},    {160, 105, 215, 255}, {230, 70, 55, 255},
    {245, 195, 155, 255}, {230, 232, 240, 255}, {250, 205, 70, 255}};

void draw_sprite(SDL_Renderer *renderer, const char *name, int x, int y, int scale,
                 const SDL_Color *tint) {
  size_t which = 0; /* a name without a picture gets the last one */
  while (which + 1 < SDL_arraysize(SPRITES) && strcmp(SPRITES[which].name, name) != 0)
    which++;
  for (int row = 0; row < SIZE; row++) {
    for (int column = 0; column < SIZE; column++) {
      const char *letter = strchr(LETTERS, SPRITES[which].rows[row][column]);
      if (letter != NULL) {
        const SDL_Color colour = tint != NULL ? *tint : COLOURS[letter - LETTERS];
        SDL_SetRenderDrawColor(renderer, colour.r, colour.g, colour.b, colour.a);
        SDL_RenderFillRect(renderer, &(SDL_Rect){x + (column - SIZE / 2) * scale,
                                                 y + (row - SIZE / 2) * scale, scale, scale});
      }
    }
  }
}
