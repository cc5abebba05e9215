/* What the libFuzzer targets share. */
#ifndef RPG_TEST_FUZZ_H
#define RPG_TEST_FUZZ_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void require_that(bool holds, const char *promise) {
  if (!holds) {
    fprintf(stderr, "broken: %s\n", promise);
    abort();
  }
}

#define REQUIRE(condition) require_that(condition, #condition)

#endif
