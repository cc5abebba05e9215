/* Packs the affixes of a sheet into one string without pointers, for a world to keep.
 *
 * It begins with their count and the offset of each, in the order of their names. An affix is a
 * byte that counts its rows, and then those. In a row, each cell follows a mark that gives its
 * column and its form, and a last mark says what kind of row it was. Tiers repeat most of their
 * texts, so a text that was packed lately is given by its offset. */
#include "affix_rows.h"

#include <string.h>

/* A cell's mark is its form times AFFIX_COLUMNS, plus its column. */
enum { FORM_TEXT, FORM_REPEAT, FORM_NUMBER, FORMS };
enum { END_OF_MODIFIER = FORMS * AFFIX_COLUMNS, END_OF_TRIGGER };

typedef uint32_t offset; /* no world has room for a longer string */

enum { RECENT_TEXTS = 256 };

typedef struct packer {
  char *packed; /* null: it only measures */
  size_t length;
  struct recent_text {
    const char *text;
    offset at;
  } recent[RECENT_TEXTS]; /* by hash */
} packer;

static void put(packer *self, unsigned mark, const void *bytes, size_t size) {
  if (self->packed) {
    self->packed[self->length] = (char)mark;
    memcpy(self->packed + self->length + 1, bytes, size);
  }
  self->length += 1 + size;
}

static void put_text(packer *self, unsigned column, const char *text) {
  const size_t size = strlen(text) + 1;
  unsigned hash = 0;
  for (size_t i = 0; i < size; i++)
    hash = hash * 31 + (unsigned char)text[i];
  struct recent_text *recent = &self->recent[hash % RECENT_TEXTS];
  if (recent->text && size > sizeof(offset) && strcmp(recent->text, text) == 0) {
    put(self, FORM_REPEAT * AFFIX_COLUMNS + column, &recent->at, sizeof recent->at);
    return;
  }
  *recent = (struct recent_text){text, (offset)self->length + 1};
  put(self, FORM_TEXT * AFFIX_COLUMNS + column, text, size);
}

static void put_row(packer *self, const rpg_affix_row *row) {
  for (unsigned column = 0; column < AFFIX_COLUMNS; column++)
    if (row->numbers[column] != RPG_NONE)
      put(self, FORM_NUMBER * AFFIX_COLUMNS + column, &row->numbers[column], sizeof(rpg_number));
    else if (row->texts[column])
      put_text(self, column, row->texts[column]);
  put(self, row->is_trigger ? END_OF_TRIGGER : END_OF_MODIFIER, "", 0);
}

static void set_header(const packer *self, size_t index, size_t value) {
  const offset word = (offset)value;
  if (self->packed)
    memcpy(self->packed + index * sizeof word, &word, sizeof word);
}

static size_t pack_into(char *packed, const rpg_sheet_affix *affixes, size_t count) {
  packer self = {.length = (1 + count) * sizeof(offset)};
  self.packed = packed;
  set_header(&self, 0, count);
  for (size_t i = 0; i < count; i++) {
    set_header(&self, 1 + i, self.length);
    put(&self, (unsigned)affixes[i].row_count, "", 0);
    for (const rpg_affix_row *row = affixes[i].first; row; row = row->next)
      put_row(&self, row);
  }
  return self.length;
}

rpg_bytes rpg_pack_affixes(const rpg_sheet *sheet, const rpg_sheet_affix *affixes, size_t count) {
  char *packed = RPG_SHEET_NEW(sheet, char, pack_into(NULL, affixes, count));
  return (rpg_bytes){packed, pack_into(packed, affixes, count)};
}

/* ---- Unpacking ---- */

static offset read_offset(const char *bytes) {
  offset word = 0;
  memcpy(&word, bytes, sizeof word);
  return word;
}

/* Gives where the next row begins. */
static const char *read_row(const char *all, const char *at, rpg_affix_row *row) {
  *row = (rpg_affix_row){0};
  for (size_t column = 0; column < AFFIX_COLUMNS; column++)
    row->numbers[column] = RPG_NONE;
  while (*at < END_OF_MODIFIER) {
    const int form = *at / AFFIX_COLUMNS;
    const int column = *at++ % AFFIX_COLUMNS;
    if (form == FORM_NUMBER) {
      memcpy(&row->numbers[column], at, sizeof(rpg_number));
      at += sizeof(rpg_number);
    } else {
      row->texts[column] = form == FORM_TEXT ? at : all + read_offset(at);
      at += form == FORM_TEXT ? strlen(at) + 1 : sizeof(offset);
    }
  }
  row->is_trigger = *at == END_OF_TRIGGER;
  return at + 1;
}

static rpg_packed_affix affix_at(const char *all, size_t index) {
  const char *start = all + read_offset(all + (1 + index) * sizeof(offset));
  return (rpg_packed_affix){all, start + 1, (size_t)*start};
}

rpg_packed_affix rpg_find_packed_affix(const char *all, const char *name) {
  size_t first = 0;
  for (size_t end = read_offset(all); end - first > 1;) {
    const size_t middle = first + (end - first) / 2;
    rpg_affix_row row;
    read_row(all, affix_at(all, middle).rows, &row);
    *(strcmp(row.texts[COLUMN_NAME], name) <= 0 ? &first : &end) = middle;
  }
  return affix_at(all, first);
}

rpg_sheet_affix rpg_unpack_affix(rpg_packed_affix packed, rpg_affix_row *rows) {
  rpg_affix_row *last = rows + packed.row_count - 1;
  for (rpg_affix_row *row = rows; row <= last; row++) {
    packed.rows = read_row(packed.all, packed.rows, row);
    row->next = row < last ? row + 1 : NULL;
  }
  return (rpg_sheet_affix){.first = rows, .last = last, .row_count = packed.row_count};
}
