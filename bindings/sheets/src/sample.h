/* The first rows of a sheet under one delimiter, and what kinds of cells they hold. The layout is
 * judged by them. */
#ifndef RPG_SHEETS_SHEET_SAMPLE_H
#define RPG_SHEETS_SHEET_SAMPLE_H

#include "scanner.h"

enum { RPG_SAMPLE_ROWS = 100 };

typedef struct rpg_row_shape {
  rpg_scanner start;
  size_t cells, filled;
  size_t numbers;
  size_t identifiers; /* cells such as `max_hp` or `MaxHp` */
  size_t lower_case;  /* cells that start with a small ASCII letter */
  size_t spaced;      /* cells with a space between them and the delimiter before */
  size_t wanted;      /* cells that name a column which the caller reads or renames */
  bool is_marked;     /* its first cell starts with `##`, and is in no count but the first two */
} rpg_row_shape;

typedef struct rpg_sample {
  rpg_row_shape rows[RPG_SAMPLE_ROWS]; /* none is blank */
  size_t count;
} rpg_sample;

void rpg_take_sample(rpg_sample *sample, rpg_scanner scanner, const rpg_sheet_source *source);

/* Each of a trimmed cell. */
bool rpg_looks_like_number(rpg_bytes cell);
bool rpg_is_row_marker(rpg_bytes cell);

#endif
