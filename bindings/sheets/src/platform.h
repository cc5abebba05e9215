/* What sheets need of the operating system. */
#ifndef RPG_SHEETS_PLATFORM_H
#define RPG_SHEETS_PLATFORM_H

#include "rpg/base.h"

/* An encoding, as iconv names it and as Windows numbers it. 0 is no code page. */
typedef struct rpg_encoding {
  const char *name;
  unsigned code_page;
} rpg_encoding;

enum { RPG_CODE_PAGE_UTF16LE = 1200, RPG_CODE_PAGE_UTF16BE = 1201, RPG_CODE_PAGE_UTF8 = 65001 };

typedef enum rpg_conversion {
  RPG_CONVERTED,
  RPG_UNKNOWN_ENCODING,
  RPG_MALFORMED_TEXT /* the text is what came before the fault, where the system tells that */
} rpg_conversion;

/* To UTF-8. `size` gives the room in `text`, and takes the length. */
rpg_conversion rpg_platform_convert_text(rpg_encoding encoding, rpg_bytes bytes, char *text,
                                         size_t *size);

#endif
