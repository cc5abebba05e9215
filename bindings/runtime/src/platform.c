/* Reading files and replacing them safely, and mutexes, on Windows and POSIX. */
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
#include <limits.h>
#include <sys/stat.h>
#include <windows.h>

static bool widen(const char *path, wchar_t wide[RPG_PATH_CAPACITY]) {
  errno = ENOENT;
  return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, RPG_PATH_CAPACITY) > 0;
}

/* Asks for no access, so it opens folders and files that are in use. */
static HANDLE open_to_inspect(const char *path) {
  wchar_t wide[RPG_PATH_CAPACITY];
  if (!widen(path, wide))
    return INVALID_HANDLE_VALUE;
  return CreateFileW(wide, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                     OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

static FILE *open_to_read(const char *path) {
  wchar_t wide[RPG_PATH_CAPACITY];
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

bool rpg_platform_real_path(const char *path, char real[RPG_PATH_CAPACITY]) {
  HANDLE file = open_to_inspect(path);
  if (file == INVALID_HANDLE_VALUE)
    return false;
  wchar_t wide[RPG_PATH_CAPACITY];
  DWORD length = GetFinalPathNameByHandleW(file, wide, RPG_PATH_CAPACITY, FILE_NAME_NORMALIZED);
  CloseHandle(file);
  if (length == 0 || length >= RPG_PATH_CAPACITY ||
      WideCharToMultiByte(CP_UTF8, 0, wide, -1, real, RPG_PATH_CAPACITY, NULL, NULL) == 0)
    return false;
  for (char *at = real; *at; at++)
    if (*at == '\\')
      *at = '/';
  drop_verbatim_prefix(real);
  return true;
}

bool rpg_platform_is_file_without_links(const char *path, size_t from) {
  (void)path, (void)from;
  return false;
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

static bool is_device(const char *path) {
  (void)path;
  return false;
}

static FILE *open_to_write(const char *path, bool must_be_new) {
  wchar_t wide[RPG_PATH_CAPACITY];
  int flags = _O_WRONLY | _O_BINARY | _O_CREAT | (must_be_new ? _O_EXCL : _O_TRUNC);
  int file = widen(path, wide) ? _wopen(wide, flags, _S_IREAD | _S_IWRITE) : -1;
  return file < 0 ? NULL : _fdopen(file, "wb");
}

static bool flush_to_disk(FILE *stream) { return _commit(_fileno(stream)) == 0; }

static size_t size_of_file(FILE *stream) {
  struct _stat64 facts;
  const bool is_file = _fstat64(_fileno(stream), &facts) == 0 && (facts.st_mode & _S_IFREG);
  return is_file ? rpg_saturated_size(facts.st_size) : 0;
}

static bool move_over(const char *from, const char *to) {
  wchar_t wide_from[RPG_PATH_CAPACITY];
  wchar_t wide_to[RPG_PATH_CAPACITY];
  if (!widen(from, wide_from) || !widen(to, wide_to))
    return false;
  errno = EACCES;
  return MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) != 0;
}

/* Windows does not remove a file that its writer has open. False if nothing has the name. */
static bool remove_if_abandoned(const char *path) {
  wchar_t wide[RPG_PATH_CAPACITY];
  return widen(path, wide) && (_wremove(wide) == 0 || errno != ENOENT);
}

static FILE *create_temporary(const char *path) { return open_to_write(path, true); }

/* Closes the stream, and moves the file over `target` if it is whole, or else removes it. */
static bool finish_temporary(FILE *stream, const char *path, const char *target, bool is_whole) {
  int cause = errno;
  const bool is_closed = fclose(stream) == 0;
  if (is_whole && is_closed && move_over(path, target))
    return true;
  cause = is_whole ? errno : cause;
  remove_if_abandoned(path);
  errno = cause;
  return false;
}

struct rpg_mutex {
  SRWLOCK lock;
};

static bool open_mutex(rpg_mutex *mutex) {
  InitializeSRWLock(&mutex->lock);
  return true;
}

void rpg_platform_destroy_mutex(rpg_mutex *mutex) { rpg_host_free(mutex); }
void rpg_platform_lock(rpg_mutex *mutex) { AcquireSRWLockExclusive(&mutex->lock); }
void rpg_platform_unlock(rpg_mutex *mutex) { ReleaseSRWLockExclusive(&mutex->lock); }

#else

#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static FILE *open_to_read(const char *path) { return fopen(path, "rb"); }

bool rpg_platform_real_path(const char *path, char real[RPG_PATH_CAPACITY]) {
  _Static_assert(RPG_PATH_CAPACITY >= PATH_MAX, "realpath() may write this much");
  return realpath(path, real) != NULL;
}

bool rpg_platform_is_file_without_links(const char *path, size_t from) {
  char part[RPG_PATH_CAPACITY];
  struct stat facts = {0};
  for (size_t end = from; path[end] != '\0';) {
    end += 1 + strcspn(path + end + 1, "/");
    if (end >= sizeof part)
      return false;
    memcpy(part, path, end);
    part[end] = '\0';
    if (lstat(part, &facts) != 0 || S_ISLNK(facts.st_mode))
      return false;
  }
  return S_ISREG(facts.st_mode);
}

bool rpg_platform_is_ordinary_file(const char *path) {
  struct stat facts;
  return stat(path, &facts) == 0 && S_ISREG(facts.st_mode);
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

static size_t size_of_file(FILE *stream) {
  struct stat facts;
  return fstat(fileno(stream), &facts) == 0 && S_ISREG(facts.st_mode)
             ? rpg_saturated_size(facts.st_size)
             : 0;
}

/* A writer locks its temporary file until it has renamed or removed it, and the system unlocks it
 * if the writer dies. Only the holder of the lock may take the name away, once it has seen that the
 * name still leads to the file that it locked. */
static bool has_name(int file, const char *path) {
  struct stat opened;
  struct stat named;
  return fstat(file, &opened) == 0 && lstat(path, &named) == 0 && S_ISREG(named.st_mode) &&
         opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

/* False if nothing has the name. */
static bool remove_if_abandoned(const char *path) {
  struct stat facts;
  if (lstat(path, &facts) != 0)
    return false;
  const int file =
      S_ISREG(facts.st_mode) ? open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC) : -1;
  if (file >= 0) {
    if (flock(file, LOCK_EX | LOCK_NB) == 0 && has_name(file, path))
      unlink(path);
    close(file);
  }
  return true;
}

/* On a file system without locks it goes unlocked, and no other writer can lock it either. */
static FILE *create_temporary(const char *path) {
  FILE *stream = open_to_write(path, true);
  if (!stream)
    return NULL;
  const int file = fileno(stream);
  fcntl(file, F_SETFD, FD_CLOEXEC);
  if (flock(file, LOCK_EX | LOCK_NB) == 0 ? has_name(file, path) : errno != EWOULDBLOCK)
    return stream;
  fclose(stream);
  errno = EEXIST;
  return NULL;
}

/* Makes a rename outlast a power cut. The file has been replaced by now, so a folder that cannot be
 * synced is no failure. */
static void sync_folder_of(char *path) {
  char *separator = strrchr(path, '/');
  if (separator)
    separator[1] = '\0';
  const int folder = open(separator ? path : ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder >= 0) {
    fsync(folder);
    close(folder);
  }
}

/* Closes the stream, and moves the file over `target` if it is whole, or else removes it. It may
 * overwrite `path`. */
static bool finish_temporary(FILE *stream, char *path, const char *target, bool is_whole) {
  const bool is_moved = is_whole && move_over(path, target);
  const int cause = errno;
  if (is_moved)
    sync_folder_of(path);
  else
    unlink(path);
  fclose(stream);
  errno = cause;
  return is_moved;
}

struct rpg_mutex {
  pthread_mutex_t lock;
};

static bool open_mutex(rpg_mutex *mutex) { return pthread_mutex_init(&mutex->lock, NULL) == 0; }

void rpg_platform_destroy_mutex(rpg_mutex *mutex) {
  pthread_mutex_destroy(&mutex->lock);
  rpg_host_free(mutex);
}

void rpg_platform_lock(rpg_mutex *mutex) { pthread_mutex_lock(&mutex->lock); }
void rpg_platform_unlock(rpg_mutex *mutex) { pthread_mutex_unlock(&mutex->lock); }

#endif

/* ---- On every system ---- */

#define FIRST_BUFFER_SIZE ((size_t)16 << 10)
#define TEMPORARY_NAMES 1000
/* Writers that overlap leave gaps among the names. The search for leftovers ends at a longer one.
 */
#define LONGEST_GAP 8

size_t rpg_folder_length(const char *path) {
  size_t length = strlen(path);
  while (length > 0 && path[length - 1] != '/' && path[length - 1] != '\\')
    length--;
  return length;
}

const char *rpg_join_path(rpg_arena *arena, const char *folder, const char *path) {
  const char *separator = rpg_folder_length(folder) == strlen(folder) ? "" : "/";
  const size_t size = strlen(folder) + strlen(path) + sizeof "/";
  char *joined = rpg_arena_alloc(arena, size, 1);
  if (joined)
    snprintf(joined, size, "%s%s%s", folder, separator, path);
  return joined;
}

static const char *read_stream(FILE *stream, uint64_t most, rpg_file_text *text) {
  for (size_t capacity = FIRST_BUFFER_SIZE; text->size <= most; capacity *= 2) {
    char *data = rpg_host_resize(text->allocator, text->data, capacity);
    if (!data)
      return "not enough memory";
    text->data = data;
    text->size += fread(data + text->size, 1, capacity - text->size, stream);
    if (text->size < capacity)
      return ferror(stream) ? strerror(errno) : NULL;
  }
  return "it is too large for the memory limit";
}

const char *rpg_platform_read_file(const char *path, uint64_t most, rpg_file_text *text) {
  text->size = 0;
  FILE *stream = open_to_read(path);
  if (!stream)
    return strerror(errno);
  setvbuf(stream, NULL, _IONBF, 0);
  const char *failure = read_stream(stream, most, text);
  fclose(stream);
  return failure;
}

FILE *rpg_platform_open_file(const char *path, size_t *size) {
  FILE *stream = open_to_read(path);
  *size = stream ? size_of_file(stream) : 0;
  return stream;
}

static bool write_to_disk(FILE *stream, rpg_file_writer_fn *writer, void *context) {
  return writer(context, stream) && fflush(stream) == 0 && flush_to_disk(stream);
}

static bool write_to_device(const char *path, rpg_file_writer_fn *writer, void *context) {
  FILE *stream = open_to_write(path, false);
  if (!stream)
    return false;
  bool is_written = write_to_disk(stream, writer, context);
  int cause = errno;
  if (fclose(stream) != 0)
    return false;
  errno = cause;
  return is_written;
}

static bool name_temporary(const char *target, int number, char *name, size_t size) {
  errno = ENAMETOOLONG;
  return (size_t)snprintf(name, size, "%s.%d.tmp", target, number) < size;
}

/* Leaves its name in `name`. */
static FILE *open_temporary(const char *target, char *name, size_t size) {
  for (int number = 0, gap = 0; number < TEMPORARY_NAMES && gap <= LONGEST_GAP; number++)
    gap = name_temporary(target, number, name, size) && remove_if_abandoned(name) ? 0 : gap + 1;
  FILE *stream = NULL;
  errno = EEXIST;
  for (int number = 0; !stream && errno == EEXIST && number < TEMPORARY_NAMES; number++)
    stream = name_temporary(target, number, name, size) ? create_temporary(name) : NULL;
  return stream;
}

bool rpg_platform_replace_file_with(const char *path, rpg_file_writer_fn *writer, void *context) {
  if (is_device(path))
    return write_to_device(path, writer, context);
  char real[RPG_PATH_CAPACITY];
  const char *target = rpg_platform_real_path(path, real) ? real : path; /* a link stays one */
  char name[RPG_PATH_CAPACITY];
  FILE *stream = open_temporary(target, name, sizeof name);
  return stream && finish_temporary(stream, name, target, write_to_disk(stream, writer, context));
}

static bool write_bytes(void *context, FILE *stream) {
  const rpg_bytes *contents = context;
  return fwrite(contents->data, 1, contents->size, stream) == contents->size;
}

bool rpg_platform_replace_file(const char *path, rpg_bytes contents) {
  return rpg_platform_replace_file_with(path, write_bytes, &contents);
}

rpg_mutex *rpg_platform_create_mutex(const rpg_allocator *allocator) {
  rpg_mutex *mutex = rpg_host_alloc(allocator, 1, sizeof *mutex);
  if (mutex && open_mutex(mutex))
    return mutex;
  rpg_host_free(mutex);
  return NULL;
}
