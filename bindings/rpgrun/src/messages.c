#include "messages.h"

#include "command_line.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void complain(const char *format, ...) {
  fflush(stdout);
  va_list arguments;
  va_start(arguments, format);
  fputs("rpgrun: ", stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
}

void *reallocate(void *block, size_t size) {
  void *resized = realloc(block, size > 0 ? size : 1);
  if (!resized) {
    complain("not enough memory");
    exit(STATUS_FAILED);
  }
  return resized;
}

void *allocate(size_t size) { return memset(reallocate(NULL, size), 0, size); }
