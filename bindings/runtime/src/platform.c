#define _DEFAULT_SOURCE
#define _DARWIN_C_SOURCE

#include "platform.h"

#include <errno.h>
#include <stdlib.h>

#ifdef _WIN32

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

#else

#include <sys/stat.h>

FILE *rpg_platform_open_file(const char *path) { return fopen(path, "rb"); }

char *rpg_platform_real_path(const char *path) { return realpath(path, NULL); }

bool rpg_platform_is_ordinary_file(const char *path) {
  struct stat facts;
  return stat(path, &facts) == 0 && S_ISREG(facts.st_mode);
}

#endif
