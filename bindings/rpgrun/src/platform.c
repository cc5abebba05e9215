/* Folders, terminals, time, threads and signals, on Windows and POSIX. */
#define _DEFAULT_SOURCE
#define _CRT_RAND_S /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

#include "platform.h"

#include "support.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* As much as a main thread usually has: Lua's limits on nesting count on it. */
#define THREAD_STACK_SIZE ((size_t)8 << 20)

/* A global, because a signal's handler is given no context. */
static atomic_bool is_interrupted; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables) */

bool is_interrupt_waiting(void) { return is_interrupted; }

#ifdef _WIN32

#include <direct.h>
#include <fcntl.h>
#include <io.h>
#include <process.h>
#include <windows.h>

#include <shellapi.h>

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

void prepare_streams(void) {
  _setmode(_fileno(stdout), _O_BINARY);
  _setmode(_fileno(stderr), _O_BINARY);
  SetConsoleOutputCP(CP_UTF8);
}

bool is_terminal(FILE *stream) { return _isatty(_fileno(stream)); }

double clock_seconds(void) {
  LARGE_INTEGER count;
  LARGE_INTEGER frequency;
  QueryPerformanceCounter(&count);
  QueryPerformanceFrequency(&frequency);
  return (double)count.QuadPart / (double)frequency.QuadPart;
}

void sleep_seconds(double seconds) { Sleep(seconds > 0 ? (DWORD)(seconds * 1000) : 0); }

struct thread {
  void (*work)(void *context);
  void *context;
  uintptr_t handle;
};

struct mutex {
  SRWLOCK lock;
};

unsigned processor_count(void) {
  SYSTEM_INFO system;
  GetSystemInfo(&system);
  return system.dwNumberOfProcessors;
}

uint64_t address_space_limit(void) { return PTRDIFF_MAX; }

static unsigned __stdcall enter_thread(void *context) {
  const thread *running = context;
  running->work(running->context);
  return 0;
}

static bool launch(thread *running) {
  running->handle = _beginthreadex(NULL, THREAD_STACK_SIZE, enter_thread, running,
                                   STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
  return running->handle != 0;
}

void join_thread(thread *running) {
  WaitForSingleObject((HANDLE)running->handle, INFINITE);
  CloseHandle((HANDLE)running->handle);
  free(running);
}

mutex *new_mutex(void) {
  mutex *guard = allocate(sizeof *guard);
  InitializeSRWLock(&guard->lock);
  return guard;
}

void lock_mutex(mutex *guard) { AcquireSRWLockExclusive(&guard->lock); }
void unlock_mutex(mutex *guard) { ReleaseSRWLockExclusive(&guard->lock); }
void free_mutex(mutex *guard) { free(guard); }

bool take_interrupt(void) { return atomic_exchange(&is_interrupted, false); }
bool is_terminating(void) { return false; }
void finish_terminating(void) {}

static BOOL WINAPI note_interrupt(DWORD event) {
  return event == CTRL_C_EVENT && !atomic_exchange(&is_interrupted, true);
}

void catch_interrupts(void) { SetConsoleCtrlHandler(note_interrupt, TRUE); }

/* A console's read always ends, a moment before the handler's thread notes why. */
void let_interrupts_end_waits(bool ends_them) {
  if (!ends_them && is_terminal(stdin) && (feof(stdin) || ferror(stdin))) {
    Sleep(50);
    clearerr(stdin);
  }
}

bool understands_escapes(FILE *stream) {
  HANDLE console = (HANDLE)_get_osfhandle(_fileno(stream));
  DWORD mode = 0;
  return GetConsoleMode(console, &mode) &&
         SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

uint64_t file_stamp(const char *path) {
  WIN32_FILE_ATTRIBUTE_DATA facts;
  if (!GetFileAttributesExA(path, GetFileExInfoStandard, &facts))
    return 0;
  const FILETIME written = facts.ftLastWriteTime;
  return ((uint64_t)written.dwHighDateTime << 32 | written.dwLowDateTime) + facts.nFileSizeLow;
}

bool make_folder(const char *path) {
  return _mkdir(path) == 0 || kind_of_path(path) == PATH_FOLDER;
}

bool fill_with_secret_bytes(unsigned char *bytes, size_t count) {
  for (size_t i = 0; i < count; i++) {
    unsigned secret = 0;
    if (rand_s(&secret) != 0)
      return false;
    bytes[i] = (unsigned char)secret;
  }
  return true;
}

bool open_in_browser(const char *address) {
  const INT_PTR highest_error = 32;
  return (INT_PTR)ShellExecuteA(NULL, "open", address, NULL, NULL, SW_SHOWNORMAL) > highest_error;
}

#else

#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/resource.h>
#include <time.h>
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

/* open() takes the lowest free descriptor. Each is opened the wrong way round, so using it fails.
 */
void prepare_streams(void) {
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
    if (fcntl(stream, F_GETFD) == -1)
      (void)open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

bool is_terminal(FILE *stream) { return isatty(fileno(stream)); }

double clock_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void sleep_seconds(double seconds) {
  time_t whole = (time_t)seconds;
  if (seconds > 0)
    nanosleep(&(struct timespec){whole, (long)((seconds - (double)whole) * 1e9)}, NULL);
}

struct thread {
  void (*work)(void *context);
  void *context;
  pthread_t handle;
};

struct mutex {
  pthread_mutex_t lock;
};

unsigned processor_count(void) {
  long count = sysconf(_SC_NPROCESSORS_ONLN);
  return count > 0 ? (unsigned)count : 1;
}

uint64_t address_space_limit(void) {
  struct rlimit limit;
  const bool has_limit = getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
  return has_limit && limit.rlim_cur < PTRDIFF_MAX ? (uint64_t)limit.rlim_cur : PTRDIFF_MAX;
}

static void *enter_thread(void *context) {
  const thread *running = context;
  running->work(running->context);
  return NULL;
}

static bool launch(thread *running) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, THREAD_STACK_SIZE);
  int failure = pthread_create(&running->handle, &attributes, enter_thread, running);
  pthread_attr_destroy(&attributes);
  return failure == 0;
}

void join_thread(thread *running) {
  pthread_join(running->handle, NULL);
  free(running);
}

mutex *new_mutex(void) {
  mutex *guard = allocate(sizeof *guard);
  pthread_mutex_init(&guard->lock, NULL);
  return guard;
}

void lock_mutex(mutex *guard) { pthread_mutex_lock(&guard->lock); }
void unlock_mutex(mutex *guard) { pthread_mutex_unlock(&guard->lock); }

void free_mutex(mutex *guard) {
  pthread_mutex_destroy(&guard->lock);
  free(guard);
}

static void note_interrupt(int number) {
  if (atomic_exchange(&is_interrupted, true)) {
    signal(number, SIG_DFL);
    raise(number);
  }
}

/* The signal that asked the program to terminate, or 0. */
static atomic_int termination; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables) */

bool is_terminating(void) { return termination != 0; }

void finish_terminating(void) {
  if (is_terminating()) {
    signal(termination, SIG_DFL);
    raise(termination);
  }
}

static void end_grace(int number) {
  (void)number;
  finish_terminating();
}

/* A repeat means nothing more: `timeout` signals the program, and then its whole group. */
static void note_termination(int number) {
  enum { GRACE_SECONDS = 3 };
  if (atomic_exchange(&termination, number) == 0) {
    alarm(GRACE_SECONDS);
    is_interrupted = true;
  }
}

/* Once it is taken, the files may be as slow to write as they need. */
bool take_interrupt(void) {
  bool has_come = atomic_exchange(&is_interrupted, false);
  if (has_come)
    alarm(0);
  return has_come;
}

static void handle(int number, void (*handler)(int number), int flags) {
  struct sigaction action = {.sa_handler = handler, .sa_flags = flags};
  sigemptyset(&action.sa_mask);
  sigaction(number, &action, NULL);
}

/* As SIGHUP is under `nohup`. */
static bool is_ignored(int number) {
  struct sigaction action;
  return sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

void let_interrupts_end_waits(bool ends_them) {
  int flags = ends_them ? 0 : SA_RESTART;
  handle(SIGINT, note_interrupt, flags);
  handle(SIGALRM, end_grace, flags);
  handle(SIGTERM, note_termination, flags);
  if (!is_ignored(SIGHUP))
    handle(SIGHUP, note_termination, flags);
}

void catch_interrupts(void) { let_interrupts_end_waits(false); }

bool fill_with_secret_bytes(unsigned char *bytes, size_t count) {
  FILE *source = fopen("/dev/urandom", "rb");
  bool is_filled = source && fread(bytes, 1, count, source) == count;
  if (source)
    fclose(source);
  return is_filled;
}

bool open_in_browser(const char *address) {
  extern char **environ; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables) */
#ifdef __APPLE__
  char opener[] = "open";
#else
  char opener[] = "xdg-open";
#endif
  char *words[] = {opener, copy_text(address), NULL};
  /* In a group of its own, or Ctrl-C here would close the browser too. */
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  pid_t child = 0;
  int failure = posix_spawnp(&child, opener, NULL, &attributes, words, environ);
  posix_spawnattr_destroy(&attributes);
  free(words[1]);
  return failure == 0;
}

bool understands_escapes(FILE *stream) {
  const char *terminal = getenv("TERM");
  return is_terminal(stream) && terminal && strcmp(terminal, "dumb") != 0;
}

uint64_t file_stamp(const char *path) {
  struct stat facts;
  if (stat(path, &facts) != 0)
    return 0;
#ifdef __APPLE__
  const struct timespec written = facts.st_mtimespec;
#else
  const struct timespec written = facts.st_mtim;
#endif
  return (uint64_t)written.tv_sec * 1000000000 + (uint64_t)written.tv_nsec +
         (uint64_t)facts.st_size + (uint64_t)facts.st_ino;
}

bool make_folder(const char *path) {
  return mkdir(path, 0777) == 0 || kind_of_path(path) == PATH_FOLDER;
}

#endif

thread *start_thread(void (*work)(void *context), void *context) {
  thread *running = allocate(sizeof *running);
  running->work = work;
  running->context = context;
  if (launch(running))
    return running;
  free(running);
  return NULL;
}

enum path_kind kind_of_path(const char *path) {
  struct stat facts;
  if (stat(path, &facts) != 0)
    return PATH_MISSING;
  return (facts.st_mode & S_IFMT) == S_IFDIR ? PATH_FOLDER : PATH_FILE;
}

int64_t file_time(const char *path) {
  struct stat facts;
  return stat(path, &facts) == 0 ? (int64_t)facts.st_mtime : 0;
}

const char *base_name(const char *path) {
  const char *name = path;
  for (const char *at = path; *at; at++)
    if (strchr(SEPARATORS, *at))
      name = at + 1;
  return name;
}
