/* Lets a static Lua that was compiled for executables, as Debian's is, into the shared library.
 *
 * Such code reaches stdin, stdout and stderr by their distance from itself, which is unknown for
 * the C library's variables. The linker's --wrap points it at these copies instead. */
#include <stdio.h>

/* NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables): written once, on loading */
extern FILE *real_input __asm__("__real_stdin");
extern FILE *real_output __asm__("__real_stdout");
extern FILE *real_errors __asm__("__real_stderr");

FILE *rpg_copied_input __asm__("__wrap_stdin");
FILE *rpg_copied_output __asm__("__wrap_stdout");
FILE *rpg_copied_errors __asm__("__wrap_stderr");
/* NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables) */

__attribute__((constructor)) static void copy_streams(void) {
  rpg_copied_input = real_input;
  rpg_copied_output = real_output;
  rpg_copied_errors = real_errors;
}
