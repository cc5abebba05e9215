/* Stands in for libFuzzer: gives a target each file that is named, once. */
#include "../fuzz.h"

/* For json_mutator.h, which nothing calls here. */
size_t LLVMFuzzerMutate(const uint8_t *data, size_t size, size_t max_size);
size_t LLVMFuzzerMutate(const uint8_t *data, size_t size, size_t max_size) {
  (void)data;
  (void)max_size;
  return size;
}

/* The bytes have a block of their own size, so that a sanitizer sees a read past them. */
static void play(const char *path) {
  FILE *file = fopen(path, "rb");
  require_that(file != NULL && fseek(file, 0, SEEK_END) == 0, path);
  const size_t size = (size_t)ftell(file);
  uint8_t *bytes = malloc(size);
  REQUIRE(bytes != NULL && fseek(file, 0, SEEK_SET) == 0 && fread(bytes, 1, size, file) == size);
  fclose(file);
  fprintf(stderr, "%s\n", path);
  LLVMFuzzerTestOneInput(bytes, size);
  free(bytes);
}

int main(int count, char **arguments) {
  require_that(count > 1, "there is a seed");
  for (int i = 1; i < count; i++)
    play(arguments[i]);
  return 0;
}
