#define _DEFAULT_SOURCE
#define _DARWIN_C_SOURCE

#include "platform.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32

#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>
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

static FILE *open_to_read(const char *path) {
  wchar_t wide[PATH_CAPACITY];
  return widen(path, wide) ? _wfopen(wide, L"rb") : NULL;
}

/* With forward slashes after it, Wine cannot write through the prefix. */
static void drop_verbatim_prefix(char *path) {
  static const char share[] = "//?/UNC/";
  static const char drive[] = "//?/";
  if (strncmp(path, share, strlen(share)) == 0)
    memmove(path + strlen("//"), path + strlen(share), strlen(path) - strlen(share) + 1);
  else if (strncmp(path, drive, strlen(drive)) == 0)
    memmove(path, path + strlen(drive), strlen(path) - strlen(drive) + 1);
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
  drop_verbatim_prefix(real);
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

static bool is_device(const char *path) {
  (void)path;
  return false;
}

static FILE *open_to_write(const char *path, bool must_be_new) {
  wchar_t wide[PATH_CAPACITY];
  int flags = _O_WRONLY | _O_BINARY | _O_CREAT | (must_be_new ? _O_EXCL : _O_TRUNC);
  int file = widen(path, wide) ? _wopen(wide, flags, _S_IREAD | _S_IWRITE) : -1;
  return file < 0 ? NULL : _fdopen(file, "wb");
}

static bool flush_to_disk(FILE *stream) { return _commit(_fileno(stream)) == 0; }

static bool move_over(const char *from, const char *to) {
  wchar_t wide_from[PATH_CAPACITY];
  wchar_t wide_to[PATH_CAPACITY];
  if (!widen(from, wide_from) || !widen(to, wide_to))
    return false;
  errno = EACCES;
  return MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) != 0;
}

static void remove_file(const char *path) {
  wchar_t wide[PATH_CAPACITY];
  if (widen(path, wide))
    _wremove(wide);
}

#else

#include <iconv.h>
#include <sys/stat.h>
#include <unistd.h>

static FILE *open_to_read(const char *path) { return fopen(path, "rb"); }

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

static bool is_device(const char *path) {
  struct stat facts;
  return stat(path, &facts) == 0 && !S_ISREG(facts.st_mode);
}

static FILE *open_to_write(const char *path, bool must_be_new) {
  return fopen(path, must_be_new ? "wbx" : "wb");
}

static bool flush_to_disk(FILE *stream) { return fsync(fileno(stream)) == 0 || errno == EINVAL; }

static bool move_over(const char *from, const char *to) {
  struct stat facts;
  if (stat(to, &facts) == 0)
    chmod(from, facts.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
  return rename(from, to) == 0;
}

static void remove_file(const char *path) { remove(path); }

#endif

/* ---- On every system ---- */

#define FIRST_BUFFER_SIZE ((size_t)16 << 10)
#define TEMPORARY_NAMES 1000

size_t rpg_folder_length(const char *path) {
  size_t length = strlen(path);
  while (length > 0 && path[length - 1] != '/' && path[length - 1] != '\\')
    length--;
  return length;
}

static const char *read_stream(FILE *stream, uint64_t most, bool is_json, rpg_file_text *text) {
  for (size_t capacity = FIRST_BUFFER_SIZE; text->size <= most; capacity *= 2) {
    char *data = realloc(text->data, capacity);
    if (!data)
      return "not enough memory";
    text->data = data;
    text->size += fread(data + text->size, 1, capacity - text->size, stream);
    if (text->size < capacity)
      return ferror(stream) ? strerror(errno) : NULL;
    if (is_json && memchr(data, '\0', FIRST_BUFFER_SIZE))
      return NULL;
  }
  return "it is too large for the memory limit";
}

const char *rpg_platform_read_file(const char *path, uint64_t most, bool is_json,
                                   rpg_file_text *text) {
  text->size = 0;
  FILE *stream = open_to_read(path);
  if (!stream)
    return strerror(errno);
  const char *failure = read_stream(stream, most, is_json, text);
  fclose(stream);
  return failure;
}

static bool write_and_close(FILE *stream, rpg_bytes contents) {
  if (!stream)
    return false;
  bool is_written = fwrite(contents.data, 1, contents.size, stream) == contents.size &&
                    fflush(stream) == 0 && flush_to_disk(stream);
  int cause = errno;
  if (fclose(stream) != 0)
    return false;
  errno = cause;
  return is_written;
}

static bool replace_through(const char *target, char *temporary, size_t size, rpg_bytes contents) {
  FILE *stream = NULL;
  errno = EEXIST;
  for (int attempt = 0; !stream && errno == EEXIST && attempt < TEMPORARY_NAMES; attempt++) {
    snprintf(temporary, size, "%s.%d.tmp", target, attempt);
    stream = open_to_write(temporary, true);
  }
  if (!stream)
    return false;
  if (write_and_close(stream, contents) && move_over(temporary, target))
    return true;
  int cause = errno;
  remove_file(temporary);
  errno = cause;
  return false;
}

bool rpg_platform_replace_file(const char *path, rpg_bytes contents) {
  if (is_device(path))
    return write_and_close(open_to_write(path, false), contents);
  char *real = rpg_platform_real_path(path); /* so that a link stays one */
  const char *target = real ? real : path;
  size_t size = strlen(target) + sizeof ".999.tmp";
  char *temporary = malloc(size);
  bool is_replaced = temporary && replace_through(target, temporary, size, contents);
  free(temporary);
  free(real);
  return is_replaced;
}
