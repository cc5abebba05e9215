#define _DEFAULT_SOURCE
#define _DARWIN_C_SOURCE

#include "platform.h"

#include <errno.h>
#include <stdlib.h>

#ifdef _WIN32

#include <string.h>
#include <windows.h>

#define PATH_CAPACITY 4096

static bool widen(const char *path, wchar_t wide[PATH_CAPACITY]) {
  errno = ENOENT;
  return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, PATH_CAPACITY) > 0;
}

/* Asks for no access, so it opens folders and files that are in use. */
static HANDLE open_to_inspect(const char *path) {
  wchar_t wide[PATH_CAPACITY];
  if (!widen(path, wide))
    return INVALID_HANDLE_VALUE;
  return CreateFileW(wide, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                     OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

FILE *rpg_platform_open_file(const char *path) {
  wchar_t wide[PATH_CAPACITY];
  return widen(path, wide) ? _wfopen(wide, L"rb") : NULL;
}

char *rpg_platform_real_path(const char *path) {
  HANDLE file = open_to_inspect(path);
  if (file == INVALID_HANDLE_VALUE)
    return NULL;
  wchar_t wide[PATH_CAPACITY];
  DWORD length = GetFinalPathNameByHandleW(file, wide, PATH_CAPACITY, FILE_NAME_NORMALIZED);
  CloseHandle(file);
  if (length == 0 || length >= PATH_CAPACITY)
    return NULL;
  int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
  char *real = size > 0 ? malloc((size_t)size) : NULL;
  if (!real)
    return NULL;
  WideCharToMultiByte(CP_UTF8, 0, wide, -1, real, size, NULL, NULL);
  for (char *at = real; *at; at++)
    if (*at == '\\')
      *at = '/';
  return real;
}

bool rpg_platform_is_ordinary_file(const char *path) {
  HANDLE file = open_to_inspect(path);
  if (file == INVALID_HANDLE_VALUE)
    return false;
  BY_HANDLE_FILE_INFORMATION facts;
  bool is_ordinary = GetFileType(file) == FILE_TYPE_DISK &&
                     GetFileInformationByHandle(file, &facts) &&
                     !(facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY);
  CloseHandle(file);
  return is_ordinary;
}

/* 0 if there is none. */
static UINT code_page_of(const char *encoding) {
  static const struct {
    const char *name;
    UINT page;
  } names[] = {{"gbk", 936},      {"gb2312", 936},    {"gb18030", 54936},  {"big5", 950},
               {"euc-kr", 949},   {"shift_jis", 932}, {"sjis", 932},       {"euc-jp", 20932},
               {"latin1", 28591}, {"koi8-r", 20866},  {"macintosh", 10000}},
    families[] = {{"windows-", 0}, {"cp", 0}, {"iso-8859-", 28590}};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    if (_stricmp(encoding, names[i].name) == 0)
      return names[i].page;
  for (size_t i = 0; i < sizeof families / sizeof *families; i++) {
    size_t length = strlen(families[i].name);
    if (_strnicmp(encoding, families[i].name, length) == 0)
      return families[i].page + (UINT)strtoul(encoding + length, NULL, 10);
  }
  return 0;
}

/* A character at a time: Windows does not say where in a longer text it failed. */
bool rpg_platform_convert_text(const char *encoding, rpg_bytes bytes, char stand_in, char *text,
                               size_t *size) {
  enum { LONGEST_CHARACTER = 4 };
  UINT page = code_page_of(encoding);
  if (page == 0 || !IsValidCodePage(page))
    return false;
  char *out = text;
  for (size_t at = 0; at < bytes.size && out + LONGEST_CHARACTER <= text + *size;) {
    wchar_t wide[2];
    int units = 0;
    int length = 0;
    while (units == 0 && length < LONGEST_CHARACTER && at + (size_t)length < bytes.size)
      units = MultiByteToWideChar(page, MB_ERR_INVALID_CHARS, bytes.data + at, ++length, wide, 2);
    if (units > 0)
      out += WideCharToMultiByte(CP_UTF8, 0, wide, units, out, LONGEST_CHARACTER, NULL, NULL);
    else
      *out++ = stand_in;
    at += units > 0 ? (size_t)length : 1;
  }
  *size = (size_t)(out - text);
  return true;
}

#else

#include <iconv.h>
#include <sys/stat.h>

FILE *rpg_platform_open_file(const char *path) { return fopen(path, "rb"); }

char *rpg_platform_real_path(const char *path) { return realpath(path, NULL); }

bool rpg_platform_is_ordinary_file(const char *path) {
  struct stat facts;
  return stat(path, &facts) == 0 && S_ISREG(facts.st_mode);
}

bool rpg_platform_convert_text(const char *encoding, rpg_bytes bytes, char stand_in, char *text,
                               size_t *size) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if ((intptr_t)converter == -1)
    return false;
  char *in = (char *)bytes.data; /* iconv only reads it */
  char *out = text;
  size_t room = *size;
  while (bytes.size > 0 && iconv(converter, &in, &bytes.size, &out, &room) == (size_t)-1 &&
         bytes.size > 0 && room > 0) {
    *out++ = stand_in;
    room--;
    in++;
    bytes.size--;
  }
  iconv(converter, NULL, NULL, &out, &room); /* a letter may be waiting for its accent */
  iconv_close(converter);
  *size = (size_t)(out - text);
  return true;
}

#endif
