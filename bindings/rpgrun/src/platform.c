#define _DEFAULT_SOURCE

#include "platform.h"

#include <string.h>
#include <sys/stat.h>

#ifdef _WIN32

#include "messages.h"

#include <io.h>
#include <stdlib.h>
#include <windows.h>

#define SEPARATORS "/\\:"

bool is_link(const char *path) {
  DWORD attributes = GetFileAttributesA(path);
  return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_REPARSE_POINT);
}

bool list_folder(const char *folder, void (*visit)(void *context, const char *name),
                 void *context) {
  char *pattern = format_text("%s/*", folder);
  WIN32_FIND_DATAA entry;
  HANDLE listing = FindFirstFileA(pattern, &entry);
  free(pattern);
  if (listing == INVALID_HANDLE_VALUE)
    return false;
  do
    visit(context, entry.cFileName);
  while (FindNextFileA(listing, &entry));
  FindClose(listing);
  return true;
}

bool is_terminal(FILE *stream) { return _isatty(_fileno(stream)); }

#else

#include <dirent.h>
#include <unistd.h>

#define SEPARATORS "/"

bool is_link(const char *path) {
  struct stat facts;
  return lstat(path, &facts) == 0 && S_ISLNK(facts.st_mode);
}

bool list_folder(const char *folder, void (*visit)(void *context, const char *name),
                 void *context) {
  DIR *listing = opendir(folder);
  if (!listing)
    return false;
  for (const struct dirent *entry; (entry = readdir(listing)) != NULL;)
    visit(context, entry->d_name);
  closedir(listing);
  return true;
}

bool is_terminal(FILE *stream) { return isatty(fileno(stream)); }

#endif

enum path_kind kind_of_path(const char *path) {
  struct stat facts;
  if (stat(path, &facts) != 0)
    return PATH_MISSING;
  return (facts.st_mode & S_IFMT) == S_IFDIR ? PATH_FOLDER : PATH_FILE;
}

const char *base_name(const char *path) {
  const char *name = path;
  for (const char *at = path; *at; at++)
    if (strchr(SEPARATORS, *at))
      name = at + 1;
  return name;
}
