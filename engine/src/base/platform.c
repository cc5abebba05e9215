/* Strict C11 hides MAP_ANONYMOUS, madvise and pthread_getattr_np. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include "base/platform.h"

#include <string.h>

#ifdef _WIN32

#include <windows.h>

void *rpg_platform_reserve(size_t size) {
  return VirtualAlloc(NULL, size, MEM_RESERVE, PAGE_NOACCESS);
}

void *rpg_platform_reserve_at(uintptr_t address, size_t size) {
  return VirtualAlloc((void *)address, size, MEM_RESERVE, PAGE_NOACCESS);
}

void rpg_platform_release(void *start, size_t size) {
  (void)size;
  VirtualFree(start, 0, MEM_RELEASE);
}

bool rpg_platform_commit(void *start, size_t size) {
  return VirtualAlloc(start, size, MEM_COMMIT, PAGE_READWRITE) != NULL;
}

#elif defined(__EMSCRIPTEN__) && !defined(__EMSCRIPTEN_SHARED_MEMORY__)

/* WebAssembly has one linear memory, which only grows, and an mmap() that writes to all that it
 * gives. So a reservation moves the program break without growing the memory, and a commit grows
 * it. Whatever is later put above a reservation makes the memory span it, but a page that nothing
 * has written to takes no real memory. */
#include "base/process.h"

#include <emscripten/heap.h>
#include <stdlib.h>

/* What malloc() has in hand below a new reservation, so that it need not go above it soon. */
#define ROOM_FOR_MALLOC ((size_t)8 << 20)

/* A released reservation below the break. They are listed by address, and no two are neighbours. */
typedef struct rpg_gap {
  struct rpg_gap *next;
  size_t size;
} rpg_gap;

static char *end_of(rpg_gap *gap) { return (char *)gap + gap->size; }

static bool grow_to(uintptr_t end) {
  return end <= emscripten_get_heap_size() || emscripten_resize_heap(end);
}

static void *take_gap(size_t size) {
  for (rpg_gap **link = rpg_process_gaps(); *link; link = &(*link)->next) {
    rpg_gap *gap = *link;
    if (gap->size < size)
      continue;
    gap->size -= size;
    if (gap->size == 0)
      *link = gap->next;
    return end_of(gap);
  }
  return NULL;
}

void *rpg_platform_reserve(size_t size) {
  void *reused = take_gap(size);
  if (reused)
    return reused;
  void *volatile room = malloc(ROOM_FOR_MALLOC);
  free(room);
  uintptr_t *program_break = emscripten_get_sbrk_ptr();
  const uint64_t start = (uint64_t)*program_break + -*program_break % RPG_PLATFORM_GRAIN;
  /* The first grain is where rpg_platform_release() writes. */
  if (start + size > UINTPTR_MAX || !grow_to((uintptr_t)start + RPG_PLATFORM_GRAIN))
    return NULL;
  *program_break = (uintptr_t)start + size;
  return (void *)(uintptr_t)start;
}

void *rpg_platform_reserve_at(uintptr_t address, size_t size) {
  (void)address;
  (void)size;
  return NULL;
}

void rpg_platform_release(void *start, size_t size) {
  rpg_gap **link = rpg_process_gaps();
  while (*link && end_of(*link) < (char *)start)
    link = &(*link)->next;
  rpg_gap *gap = *link;
  if (gap && end_of(gap) == start) {
    gap->size += size;
  } else {
    gap = start;
    *gap = (rpg_gap){*link, size};
    *link = gap;
  }
  if (end_of(gap) == (char *)gap->next)
    *gap = (rpg_gap){gap->next->next, gap->size + gap->next->size};
  uintptr_t *program_break = emscripten_get_sbrk_ptr();
  if ((uintptr_t)end_of(gap) == *program_break) {
    *program_break = (uintptr_t)gap;
    *link = NULL;
  }
}

bool rpg_platform_commit(void *start, size_t size) {
  if (!grow_to((uintptr_t)start + size))
    return false;
  /* An earlier reservation may have written here. Reading a fresh page does not make it real. */
  for (uint64_t *word = start; word < (uint64_t *)start + size / sizeof *word; word++)
    if (*word != 0)
      *word = 0;
  return true;
}

#else

#include <sys/mman.h>

#ifndef MAP_NORESERVE
#define MAP_NORESERVE 0
#endif

static void *reserve_near(void *hint, size_t size) {
  void *start = mmap(hint, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return start == MAP_FAILED ? NULL : start; /* NOLINT(performance-no-int-to-ptr) */
}

void *rpg_platform_reserve(size_t size) { return reserve_near(NULL, size); }

void *rpg_platform_reserve_at(uintptr_t address, size_t size) {
  void *start = reserve_near((void *)address, size); /* NOLINT(performance-no-int-to-ptr) */
  if (start == NULL || (uintptr_t)start == address)
    return start;
  munmap(start, size);
  return NULL;
}

void rpg_platform_release(void *start, size_t size) { munmap(start, size); }

bool rpg_platform_commit(void *start, size_t size) {
  return mprotect(start, size, PROT_READ | PROT_WRITE) == 0;
}

#endif

void rpg_platform_prefer_large_pages(void *start, size_t size, bool large) {
#ifdef MADV_HUGEPAGE
  (void)madvise(start, size, large ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
#else
  (void)start;
  (void)size;
  (void)large;
#endif
}

void rpg_platform_prefault(void *start, size_t size) {
#ifdef MADV_POPULATE_WRITE
  (void)madvise(start, size, MADV_POPULATE_WRITE);
#else
  (void)start;
  (void)size;
#endif
}

void rpg_platform_zero(void *start, size_t size) {
#ifdef __linux__
  /* Only Linux promises that dropped pages come back as zeros. A small stretch is cheaper to
   * clear than to fault in again. */
  if (size >= 32 * RPG_PLATFORM_GRAIN) {
    char *bytes = start;
    size_t head = -(uintptr_t)start % RPG_PLATFORM_GRAIN;
    size_t tail = (size - head) % RPG_PLATFORM_GRAIN;
    if (madvise(bytes + head, size - head - tail, MADV_DONTNEED) == 0) {
      memset(bytes, 0, head);
      memset(bytes + size - tail, 0, tail);
      return;
    }
  }
#endif
  memset(start, 0, size);
}

/* ---- The thread's stack ---- */

#ifdef __linux__

#include "base/process.h"

#include <pthread.h>
#include <sys/auxv.h>
#include <sys/resource.h>

/* Linux maps nothing else this near to the main thread's stack, whatever its limit is. */
#define MOST_MAIN_STACK ((size_t)64 << 20)

/* The program's name lies at its top. pthread_getattr_np() would not do: glibc's needs /proc here,
 * and musl's gives only what has been touched so far. */
static rpg_stack_bounds stack_of_main_thread(void) {
  struct rlimit limit = {0};
  (void)getrlimit(RLIMIT_STACK, &limit);
  const size_t size = limit.rlim_cur < MOST_MAIN_STACK ? (size_t)limit.rlim_cur : MOST_MAIN_STACK;
  const uintptr_t high = getauxval(AT_EXECFN);
  return (rpg_stack_bounds){high - size, high};
}

static rpg_stack_bounds stack_of_this_thread(void) {
  pthread_attr_t attributes;
  void *low = NULL;
  size_t size = 0;
  if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
    (void)pthread_attr_getstack(&attributes, &low, &size);
    (void)pthread_attr_destroy(&attributes);
  }
  return (rpg_stack_bounds){(uintptr_t)low, (uintptr_t)low + size};
}

/* Asking takes system calls, so each thread remembers the answer. */
rpg_stack_bounds rpg_platform_stack(uintptr_t position) {
  rpg_stack_bounds *known = rpg_process_thread_stack();
  if (known->high == 0) {
    const rpg_stack_bounds of_main = stack_of_main_thread();
    *known = rpg_stack_bounds_hold(of_main, position) ? of_main : stack_of_this_thread();
  }
  return *known;
}

#else

#ifdef __APPLE__
#include <pthread.h>
#elif defined(__EMSCRIPTEN__)
#include <emscripten/stack.h>
#endif

/* These only read a few words. Those of Windows and Emscripten follow their own fibers. */
rpg_stack_bounds rpg_platform_stack(uintptr_t position) {
  (void)position;
#ifdef _WIN32
  ULONG_PTR low = 0, high = 0;
  GetCurrentThreadStackLimits(&low, &high);
  return (rpg_stack_bounds){low, high};
#elif defined(__APPLE__)
  const uintptr_t high = (uintptr_t)pthread_get_stackaddr_np(pthread_self());
  return (rpg_stack_bounds){high - pthread_get_stacksize_np(pthread_self()), high};
#elif defined(__EMSCRIPTEN__)
  return (rpg_stack_bounds){emscripten_stack_get_end(), emscripten_stack_get_base()};
#else
  return (rpg_stack_bounds){0};
#endif
}

#endif
