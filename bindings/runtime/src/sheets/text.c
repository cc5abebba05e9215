#include "sheets/text.h"

#include "platform.h"

#include <string.h>

#define UNDECODABLE '\xFF'
#define UTF8_MARK "\xEF\xBB\xBF"

/* No encoding needs more than this in UTF-8 for one of its bytes. */
enum { MOST_GROWTH = 4, SHORT_KEY_SIZE = 32 };

/* ---- Characters ---- */

static bool is_surrogate(uint32_t code) { return code >= 0xD800 && code <= 0xDFFF; }

size_t rpg_character_length(const char *text) {
  static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
  const unsigned char *bytes = (const unsigned char *)text;
  if (bytes[0] < 0x80)
    return 1;
  if (bytes[0] < 0xC0 || bytes[0] > 0xF4)
    return 0;
  size_t length = (size_t)2 + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
  uint32_t code = bytes[0] & (0x7FU >> length);
  for (size_t i = 1; i < length; i++) {
    if ((bytes[i] & 0xC0) != 0x80)
      return 0;
    code = code << 6 | (bytes[i] & 0x3F);
  }
  return code >= least[length] && code <= 0x10FFFF && !is_surrogate(code) ? length : 0;
}

bool rpg_is_valid_text(const char *text) {
  for (size_t length = 1; *text && length > 0; text += length)
    length = rpg_character_length(text);
  return !*text;
}

static char *write_character(char *out, uint32_t code) {
  static const unsigned char leads[] = {0, 0xC0, 0xE0, 0xF0};
  int following = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  *out++ = (char)(leads[following] | code >> 6 * following);
  while (following-- > 0)
    *out++ = (char)(0x80 | (code >> 6 * following & 0x3F));
  return out;
}

size_t rpg_space_length(const char *text) {
  /* No-break, thin, zero-width, narrow no-break, ideographic; and a stray byte-order mark. */
  static const char *const wide[] = {"\xC2\xA0",     "\xE2\x80\x89", "\xE2\x80\x8B",
                                     "\xE2\x80\xAF", "\xE3\x80\x80", UTF8_MARK};
  if ((unsigned char)*text < 0x80)
    return *text == ' ' || *text == '\t' || *text == '\n';
  for (size_t i = 0; i < sizeof wide / sizeof *wide; i++)
    if (strncmp(text, wide[i], strlen(wide[i])) == 0)
      return strlen(wide[i]);
  return 0;
}

rpg_bytes rpg_trim(rpg_bytes text) {
  rpg_bytes trimmed = {text.data, 0};
  for (const char *at = text.data; at < text.data + text.size;) {
    size_t space = rpg_space_length(at);
    if (space == 0 && trimmed.size == 0)
      trimmed.data = at;
    if (space == 0)
      trimmed.size = (size_t)(at + 1 - trimmed.data);
    at += space > 0 ? space : 1;
  }
  return trimmed;
}

/* The capitals of ASCII, Latin-1, Greek and Cyrillic. Each is as long as its small letter. */
static uint32_t lower_case(uint32_t code) {
  static const struct {
    uint32_t first, last, distance;
  } capitals[] = {{'A', 'Z', 32},     {0xC0, 0xD6, 32},   {0xD8, 0xDE, 32},
                  {0x391, 0x3A9, 32}, {0x400, 0x40F, 80}, {0x410, 0x42F, 32}};
  for (size_t i = 0; i < sizeof capitals / sizeof *capitals; i++)
    if (code >= capitals[i].first && code <= capitals[i].last)
      return code + capitals[i].distance;
  return code;
}

void rpg_make_key(char *text) {
  char *out = text;
  for (bool follows_space = false; *text;) {
    size_t space = rpg_space_length(text);
    size_t length = rpg_character_length(text);
    if (space > 0) {
      if (!follows_space)
        *out++ = '_';
      text += space;
    } else if (length == 1 || length == 2) {
      uint32_t code = (uint32_t)(length == 1 ? text[0] : (text[0] & 0x1F) << 6 | (text[1] & 0x3F));
      out = write_character(out, lower_case(code));
      text += length;
    } else {
      *out++ = *text++;
    }
    follows_space = space > 0;
  }
  *out = '\0';
}

bool rpg_spells_one_of(rpg_bytes text, rpg_text_list keys) {
  char copy[SHORT_KEY_SIZE] = "";
  if (text.size >= sizeof copy || keys.count == 0)
    return false;
  rpg_make_key(memcpy(copy, text.data, text.size));
  for (size_t i = 0; i < keys.count; i++)
    if (strcmp(copy, keys.items[i]) == 0)
      return true;
  return false;
}

bool rpg_spells_key(rpg_bytes text, const char *key) {
  return rpg_spells_one_of(text, (rpg_text_list){&key, 1});
}

/* ---- Encodings ---- */

static bool starts_with(rpg_bytes bytes, const char *prefix, size_t size) {
  return bytes.size >= size && memcmp(bytes.data, prefix, size) == 0;
}

#define STARTS_WITH(bytes, literal) starts_with(bytes, literal, sizeof(literal) - 1)

static const char *foreign_format(rpg_bytes bytes) {
  if (STARTS_WITH(bytes, "PK\3\4") || STARTS_WITH(bytes, "\xD0\xCF\x11\xE0"))
    return "a workbook";
  if (STARTS_WITH(bytes, "\xFF\xFE\0\0") || STARTS_WITH(bytes, "\0\0\xFE\xFF"))
    return "UTF-32";
  return NULL;
}

enum byte_order { NOT_UTF16 = -1, HIGH_BYTE_FIRST, HIGH_BYTE_SECOND };

/* Without a mark, it shows in the zero bytes of its delimiters and digits. */
static enum byte_order utf16_order(rpg_bytes bytes) {
  if (STARTS_WITH(bytes, "\xFE\xFF"))
    return HIGH_BYTE_FIRST;
  if (STARTS_WITH(bytes, "\xFF\xFE"))
    return HIGH_BYTE_SECOND;
  size_t zeros[2] = {0, 0};
  for (size_t i = 0; i < bytes.size; i++)
    zeros[i % 2] += bytes.data[i] == '\0';
  enum byte_order likelier = zeros[0] > zeros[1] ? HIGH_BYTE_FIRST : HIGH_BYTE_SECOND;
  bool is_clear = zeros[likelier] > bytes.size / 16 && zeros[likelier] > 4 * zeros[1 - likelier];
  return is_clear ? likelier : NOT_UTF16;
}

static uint32_t utf16_unit(rpg_bytes bytes, size_t at, enum byte_order order) {
  const unsigned char *unit = (const unsigned char *)bytes.data + at;
  return at + 2 <= bytes.size ? (uint32_t)unit[order] << 8 | unit[1 - order] : 0;
}

static size_t decode_utf16(rpg_bytes bytes, enum byte_order order, char *text) {
  char *out = text;
  for (size_t at = 0; at < bytes.size; at += 2) {
    uint32_t code = utf16_unit(bytes, at, order);
    if ((code & 0xFC00) == 0xD800 && (utf16_unit(bytes, at + 2, order) & 0xFC00) == 0xDC00) {
      at += 2;
      code = 0x10000 + ((code & 0x3FF) << 10 | (utf16_unit(bytes, at, order) & 0x3FF));
    }
    out = write_character(out, code); /* a lone surrogate comes out as invalid UTF-8 */
  }
  return (size_t)(out - text);
}

/* Also drops the mark at the start, and the padding that old programs leave at the end. */
static void unify_line_ends(char *text, size_t size) {
  while (size > 0 && text[size - 1] == '\x1A')
    size--;
  char *out = text;
  size_t start = STARTS_WITH(((rpg_bytes){text, size}), UTF8_MARK) ? strlen(UTF8_MARK) : 0;
  for (size_t at = start; at < size; at++) {
    char byte = text[at];
    if (byte == '\r' && at + 1 < size && text[at + 1] == '\n')
      continue;
    *out++ = byte == '\r' ? '\n' : byte == '\0' ? UNDECODABLE : byte;
  }
  *out = '\0';
}

static bool names_utf8(const char *encoding) {
  rpg_bytes name = {encoding, encoding ? strlen(encoding) : 0};
  return !encoding || rpg_spells_key(name, "utf-8") || rpg_spells_key(name, "utf8");
}

/* Text in another encoding is hardly ever valid UTF-8 by chance. */
static void doubt_encoding(rpg_sheet *sheet, const char *raw) {
  const char *at = raw;
  while (*at && (unsigned char)*at < 0x80)
    at++;
  if (*at && rpg_is_valid_text(at))
    rpg_sheet_report(sheet, RPG_LOG_WARNING, 1, RPG_SHEET_NO_COLUMN,
                     "the file is read as %s, but looks like UTF-8", sheet->source.encoding);
}

char *rpg_sheet_decode(rpg_sheet *sheet) {
  const rpg_bytes bytes = sheet->source.bytes;
  const char *encoding = sheet->source.encoding;
  if (foreign_format(bytes)) {
    rpg_sheet_report(sheet, RPG_LOG_ERROR, 1, RPG_SHEET_NO_COLUMN,
                     "the file is %s; save it as CSV in UTF-8", foreign_format(bytes));
    return NULL;
  }
  enum byte_order order = utf16_order(bytes);
  bool is_utf8 = order == NOT_UTF16 && (names_utf8(encoding) || STARTS_WITH(bytes, UTF8_MARK));
  size_t growth = is_utf8 ? 1 : MOST_GROWTH;
  char *text = rpg_sheet_allocate(sheet, bytes.size + 1, growth);
  size_t size = bytes.size;
  if (size > 0)
    memcpy(text, bytes.data, size);
  if (order != NOT_UTF16) {
    size = decode_utf16(bytes, order, text);
  } else if (!is_utf8) {
    doubt_encoding(sheet, text);
    size *= growth;
    if (!rpg_platform_convert_text(encoding, bytes, UNDECODABLE, text, &size)) {
      rpg_sheet_report(sheet, RPG_LOG_ERROR, 1, RPG_SHEET_NO_COLUMN,
                       "unknown encoding '%.60s' (try \"gbk\", \"shift_jis\" or \"windows-1252\")",
                       encoding);
      return NULL;
    }
  }
  unify_line_ends(text, size);
  return text;
}
