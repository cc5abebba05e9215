/* As much of iconv as sheets need, on JavaScript's TextDecoder. The C library's own would add its
 * tables, a fifth of the module's download. */
#include <iconv.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The module's imports, from src/wasm/encodings.js. Decoding stops at the first malformed byte, and
 * gives whether it has reached the end. `size` is the room at `text`, and then what was written. */
bool rpg_js_knows_encoding(const char *name);
bool rpg_js_decode(const char *name, const char *bytes, size_t count, char *text, size_t *size);

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the header's are reserved */

/* It converts only to UTF-8. The converter is the name, which must outlast it. */
iconv_t iconv_open(const char *to, const char *from) {
  (void)to;
  /* NOLINTNEXTLINE(performance-no-int-to-ptr): POSIX's value for a failure */
  return rpg_js_knows_encoding(from) ? (iconv_t)from : (iconv_t)-1;
}

/* It takes the whole text at once, and leaves `*in_left` alone unless all of it is converted. */
size_t iconv(iconv_t converter, char **in, size_t *in_left, char **out, size_t *out_left) {
  if (in == NULL)
    return 0;
  size_t size = *out_left;
  const bool is_whole = rpg_js_decode(converter, *in, *in_left, *out, &size);
  *out += size;
  *out_left -= size;
  if (!is_whole)
    return SIZE_MAX;
  *in += *in_left;
  *in_left = 0;
  return 0;
}

int iconv_close(iconv_t converter) {
  (void)converter;
  return 0;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
