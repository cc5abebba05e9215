/* Converting text to UTF-8, with the system's converter. */
#include "platform.h"

#ifdef _WIN32

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

/* Gives the number of units, or 0. Windows has no converter from UTF-16, which is its own form. */
static int widen_text(UINT page, rpg_bytes bytes, wchar_t *wide) {
  const int size = (int)bytes.size;
  if (page == RPG_CODE_PAGE_UTF16LE)
    memcpy(wide, bytes.data, bytes.size);
  else if (page == RPG_CODE_PAGE_UTF16BE)
    _swab((char *)bytes.data, (char *)wide, size);
  else
    return MultiByteToWideChar(page, MB_ERR_INVALID_CHARS, bytes.data, size, wide, size);
  return size % 2 == 0 ? size / 2 : 0;
}

rpg_conversion rpg_platform_convert_text(rpg_encoding encoding, rpg_bytes bytes, char *text,
                                         size_t *size) {
  const UINT page = encoding.code_page;
  if (page != RPG_CODE_PAGE_UTF16LE && page != RPG_CODE_PAGE_UTF16BE && !IsValidCodePage(page))
    return RPG_UNKNOWN_ENCODING;
  wchar_t *wide = *size <= INT_MAX ? calloc(bytes.size + 1, sizeof *wide) : NULL;
  const int units = wide ? widen_text(page, bytes, wide) : 0;
  *size = (size_t)WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide, units, text, (int)*size,
                                      NULL, NULL);
  free(wide);
  return *size > 0 || bytes.size == 0 ? RPG_CONVERTED : RPG_MALFORMED_TEXT;
}

#else

#include <iconv.h>

rpg_conversion rpg_platform_convert_text(rpg_encoding encoding, rpg_bytes bytes, char *text,
                                         size_t *size) {
  iconv_t converter = iconv_open("UTF-8", encoding.name);
  if ((intptr_t)converter == -1)
    return RPG_UNKNOWN_ENCODING;
  char *in = (char *)bytes.data; /* iconv only reads it */
  size_t room = *size;
  iconv(converter, &in, &bytes.size, &text, &room);
  iconv(converter, NULL, NULL, &text, &room); /* a letter may be waiting for its accent */
  iconv_close(converter);
  *size -= room;
  return bytes.size == 0 ? RPG_CONVERTED : RPG_MALFORMED_TEXT;
}

#endif
