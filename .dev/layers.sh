# Usage: layers.sh FILE...
# Checks C files of engine/ and bindings/ against docs/architecture.md. The build does the rest: it
# gives a layer no include path but its own and the public ones below it.
set -euo pipefail

portable='assert|ctype|errno|float|inttypes|limits|locale|math|setjmp|signal|std[a-z]+|string'
status=0

# forbid REASON FILE_REGEX LINE_REGEX [EXCEPTION_REGEX]: the exception sees "FILE:NUMBER:LINE".
forbid() {
  local found
  found=$(grep -HnE -- "$3" "${files[@]}" | grep -E "^($2)" | grep -vE -- "${4:-^$}") || return 0
  printf '%s\n  ^ %s\n' "$found" "$1" >&2
  status=1
}

files=("$@")
forbid "a header is named from its layer's src/ or include/" . '#include "\.\./'
forbid "the engine knows nothing of Lua, files or JSON" engine/ \
  '#include [<"](lua|lauxlib|lualib|jansson)\.h|\bFILE \*'
forbid "the script API knows nothing of files or JSON" bindings/lua/ '#include <jansson\.h|\bFILE \*'
forbid "base/ and formula/ know nothing of worlds" 'engine/src/(base|formula)/' '#include "' \
  '"(base|rpg)/|^engine/src/formula/.*"formula/'
forbid "the operating system is called from platform.c" . '#include <' \
  "^[^:]*/platform\.c:|<($portable|lua|lauxlib|lualib|jansson|xxhash|civetweb|histedit|sanitizer/.*)\.h>"
forbid "the libraries open files in platform.c" 'engine/|bindings/(lua|runtime)/' \
  '\b(fopen|getenv)\(' '^[^:]*/platform\.c:'
forbid "the libraries neither print nor end the process" 'engine/|bindings/(lua|runtime)/' \
  '\b(abort|exit|assert|f?printf|f?puts)\('
forbid "the libraries have no globals" 'engine/|bindings/(lua|runtime)/' \
  '^ *(static|extern) [^(]*(=|;)' '\bconst\b|^engine/src/base/process\.c:'
exit "$status"
