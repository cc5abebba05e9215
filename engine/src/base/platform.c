/* Strict C11 hides MAP_ANONYMOUS and madvise. */
#ifndef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE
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

#elif defined(__wasm__)

/* WebAssembly has one linear memory and no mappings: its mmap() allocates, and writes to all of the
 * block. A page of linear memory takes no real memory until it is written, so a reservation is a
 * block that is left alone until it is committed. */
#include <stdlib.h>

void *rpg_platform_reserve(size_t size) { return aligned_alloc(RPG_PLATFORM_GRAIN, size); }

void *rpg_platform_reserve_at(uintptr_t address, size_t size) {
  (void)address;
  (void)size;
  return NULL;
}

void rpg_platform_release(void *start, size_t size) {
  (void)size;
  free(start);
}

bool rpg_platform_commit(void *start, size_t size) {
  memset(start, 0, size);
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

void rpg_platform_prefault(void *grain) {
#ifdef MADV_POPULATE_WRITE
  (void)madvise(grain, RPG_PLATFORM_GRAIN, MADV_POPULATE_WRITE);
#else
  (void)grain;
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
