/* From a file's bytes to UTF-8, and what counts as a space or a letter's case in it. */
#ifndef RPG_RUNTIME_SHEET_TEXT_H
#define RPG_RUNTIME_SHEET_TEXT_H

#include "sheets/sheet.h"

/* A terminated copy of the file, with '\n' for each line end. What cannot be decoded stays invalid
 * UTF-8, so that it can be reported by cell. Null after an error. */
char *rpg_sheet_decode(rpg_sheet *sheet);

/* The bytes of the first character of terminated text; 0 if it is not UTF-8. */
size_t rpg_character_length(const char *text);
bool rpg_is_valid_text(const char *text);
/* The bytes of the space that terminated text starts with, invisible ones included; or 0. */
size_t rpg_space_length(const char *text);
/* Part of a terminated text, without the spaces around it. */
rpg_bytes rpg_trim(rpg_bytes text);
/* In place: lower case, with one `_` for each run of spaces. */
void rpg_make_key(char *text);
/* Whether rpg_make_key() would make this short key of the text. */
bool rpg_spells_key(rpg_bytes text, const char *key);
bool rpg_spells_one_of(rpg_bytes text, rpg_text_list keys);

#endif
