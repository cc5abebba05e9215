/* Decoding a file's bytes to UTF-8. */
#include "platform.h"
#include "rpg/internal/utf8.h"
#include "sheet.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* No character takes more bytes of UTF-8 than MOST_GROWTH for each of its own. */
enum { MOST_GROWTH = 3, NAME_SIZE = 32, LONGEST_QUOTE = 30 };

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define BYTES(literal)                                                                             \
  { literal, sizeof(literal) - 1 }
#define REFUSE(sheet, row, ...)                                                                    \
  rpg_sheet_report(sheet, RPG_LOG_ERROR, row, RPG_SHEET_NO_COLUMN, __VA_ARGS__)

static bool starts_with(rpg_bytes bytes, rpg_bytes prefix) {
  return bytes.size >= prefix.size && memcmp(bytes.data, prefix.data, prefix.size) == 0;
}

/* ---- Names ---- */

/* Sheets are saved on Windows, whose code pages extend the standards that they are known by. Read
 * by the standard, Shift JIS has no `~`, and EUC-KR lacks most of Korean's syllables. */
static const struct {
  const char *spellings; /* each between spaces, as spell_plainly() gives it */
  rpg_encoding encoding;
} encodings[] = {
    {" utf8 ", {"UTF-8", RPG_CODE_PAGE_UTF8}},
    {" utf16 utf16le ", {"UTF-16LE", RPG_CODE_PAGE_UTF16LE}},
    {" utf16be ", {"UTF-16BE", RPG_CODE_PAGE_UTF16BE}},
    {" shiftjis sjis mskanji ms932 windows31j ", {"CP932", 932}},
    {" gbk gb2312 euccn ms936 ", {"CP936", 936}},
    {" euckr uhc ksc56011987 ms949 ", {"CP949", 949}},
    {" big5 ms950 ", {"CP950", 950}},
    {" latin1 iso88591 ", {"CP1252", 1252}},
    {" latin5 iso88599 ", {"CP1254", 1254}},
    {" tis620 iso885911 ", {"CP874", 874}},
    {" gb18030 ", {"GB18030", 54936}},
    {" eucjp ", {"EUC-JP", 20932}},
    {" koi8r ", {"KOI8-R", 20866}},
    {" macintosh ", {"MACINTOSH", 10000}},
};

/* Between spaces: the letters and digits alone, in lower case. */
static void spell_plainly(const char *name, char plain[NAME_SIZE]) {
  size_t length = 0;
  plain[length++] = ' ';
  for (; *name && length + 2 < NAME_SIZE; name++)
    if (!strchr("-_ ", *name))
      plain[length++] = (char)(*name >= 'A' && *name <= 'Z' ? *name - 'A' + 'a' : *name);
  plain[length++] = ' ';
  plain[length] = '\0';
}

/* 0 unless the plain name is the family's, and a number. */
static unsigned number_in(const char *plain, const char *family) {
  char *end = NULL;
  if (strncmp(plain, family, strlen(family)) != 0)
    return 0;
  unsigned long number = strtoul(plain + strlen(family), &end, 10);
  return *end == ' ' && number <= UINT16_MAX ? (unsigned)number : 0;
}

/* The result's name may lie in `buffer`. */
static rpg_encoding encoding_called(const char *name, char buffer[NAME_SIZE]) {
  enum { ISO_8859_PAGES = 28590 };
  spell_plainly(name, buffer);
  for (size_t i = 0; i < COUNT(encodings); i++)
    if (strstr(encodings[i].spellings, buffer))
      return encodings[i].encoding;
  unsigned part = number_in(buffer, " iso8859");
  unsigned page = number_in(buffer, " windows") + number_in(buffer, " cp");
  if (page == 0)
    return (rpg_encoding){name, part > 0 ? ISO_8859_PAGES + part : 0};
  snprintf(buffer, NAME_SIZE, "CP%03u", page);
  return (rpg_encoding){buffer, page};
}

/* ---- What a file's first bytes say ---- */

static const char *foreign_format(rpg_bytes bytes) {
  static const struct {
    rpg_bytes start;
    const char *name;
  } formats[] = {{BYTES("PK\3\4"), "a workbook"},
                 {BYTES("\xD0\xCF\x11\xE0"), "a workbook"},
                 {BYTES("\xFF\xFE\0\0"), "UTF-32"},
                 {BYTES("\0\0\xFE\xFF"), "UTF-32"}};
  for (size_t i = 0; i < COUNT(formats); i++)
    if (starts_with(bytes, formats[i].start))
      return formats[i].name;
  return NULL;
}

/* Gives the encoding that it names, or null. */
static const char *take_byte_order_mark(rpg_bytes *bytes) {
  static const struct {
    rpg_bytes mark;
    const char *name;
  } marks[] = {{BYTES("\xEF\xBB\xBF"), "UTF-8"},
               {BYTES("\xFF\xFE"), "UTF-16LE"},
               {BYTES("\xFE\xFF"), "UTF-16BE"}};
  for (size_t i = 0; i < COUNT(marks); i++)
    if (starts_with(*bytes, marks[i].mark)) {
      *bytes = (rpg_bytes){bytes->data + marks[i].mark.size, bytes->size - marks[i].mark.size};
      return marks[i].name;
    }
  return NULL;
}

/* ---- Text ---- */

/* Up to the first zero, or the first number beyond Unicode: converters let both through. */
static size_t usable_size(const char *text, size_t size) {
  const char *end = text;
  for (const char *next = text; next < text + size; end = next) {
    uint32_t code = rpg_utf8_next(&next, text + size);
    if (code == 0 || code >= RPG_UTF8_MALFORMED)
      break;
  }
  return (size_t)(end - text);
}

/* Also drops the padding that old programs leave at the end. */
static void unify_line_ends(char *text, size_t size) {
  while (size > 0 && text[size - 1] == '\x1A')
    size--;
  char *out = text;
  for (size_t at = 0; at < size; at++)
    if (text[at] != '\r' || at + 1 == size || text[at + 1] != '\n')
      *out++ = text[at] == '\r' ? '\n' : text[at];
  *out = '\0';
}

/* `text` is what came before the fault. */
static void refuse_text(rpg_sheet *sheet, const char *text, const char *encoding) {
  size_t row = 1;
  const char *quote = text;
  bool is_in_quotes = false;
  for (; *text; text++) {
    is_in_quotes ^= *text == '"';
    row += *text == '\n' && !is_in_quotes;
    quote = *text == '\n' ? text + 1 : quote;
  }
  while (text - quote > LONGEST_QUOTE)
    rpg_utf8_next(&quote, text);
  REFUSE(sheet, row,
         "the text%s%s%s is not %.60s; save the file as UTF-8, or name its encoding, as in "
         "{ encoding = \"gbk\" }, { encoding = \"windows-1252\" } or { encoding = \"utf-16le\" }",
         *quote ? " after '" : "", quote, *quote ? "'" : "", encoding);
}

char *rpg_sheet_decode(rpg_sheet *sheet) {
  rpg_bytes bytes = sheet->source.bytes;
  if (foreign_format(bytes)) {
    REFUSE(sheet, 1, "the file is %s; save it as CSV in UTF-8", foreign_format(bytes));
    return NULL;
  }
  const char *name = take_byte_order_mark(&bytes);
  name = name ? name : sheet->source.encoding ? sheet->source.encoding : "UTF-8";
  char buffer[NAME_SIZE];
  rpg_encoding encoding = encoding_called(name, buffer);
  size_t growth = encoding.code_page == RPG_CODE_PAGE_UTF8 ? 1 : MOST_GROWTH;
  char *text = rpg_sheet_allocate(sheet, bytes.size + 1, growth);
  size_t size = bytes.size * growth;
  rpg_conversion result = rpg_platform_convert_text(encoding, bytes, text, &size);
  if (result == RPG_UNKNOWN_ENCODING) {
    REFUSE(sheet, 1, "unknown encoding '%.60s' (try \"gbk\", \"shift_jis\" or \"windows-1252\")",
           name);
    return NULL;
  }
  size_t usable = usable_size(text, size);
  unify_line_ends(text, usable);
  if (result == RPG_CONVERTED && usable == size)
    return text;
  refuse_text(sheet, text, name);
  return NULL;
}
