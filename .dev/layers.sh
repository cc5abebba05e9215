# Usage: layers.sh FILE...
# Checks C files of engine/ and bindings/ against docs/architecture.md: that no include points
# upward, and what each layer may not do.
set -euo pipefail

# Each line is a folder and its parts, lowest first. A part is a folder, or a .c file with its
# header. It may include only itself and the parts before it.
layers=(
  ". engine bindings"
  "engine/src base formula core sim world host save snapshot reload"
  "bindings sandbox lua sheets runtime rpgrun js"
  "bindings/lua/src base api calls content places persist reload attached module.c"
)
# Libraries see one another through include/ alone, but for this "LIBRARY FOLDER".
shared_internals="bindings/lua bindings/sandbox/src/vm"

libraries='engine/|bindings/(sandbox|lua|sheets|runtime)/'
portable='assert|ctype|errno|float|inttypes|limits|locale|math|setjmp|signal|std[a-z]+|string'
status=0

# forbid REASON FILE_REGEX LINE_REGEX [EXCEPTION_REGEX]: the exception sees "FILE:NUMBER:LINE".
forbid() {
  local found
  found=$(grep -HnE -- "$3" "${files[@]}" | grep -E "^($2)" | grep -vE -- "${4:-^$}") || return 0
  refuse "$found" "$1"
}

# refuse LINE REASON
refuse() {
  printf '%s\n  ^ %s\n' "$1" "$2" >&2
  status=1
}

# find_rank PATH FOLDER PART...: sets `part` to the part of FOLDER that holds PATH, and `rank` to its
# place among the parts, or to 0 if it is not listed. Fails if PATH is not in FOLDER.
find_rank() {
  [[ $2 == . || $1 == "$2"/* ]] || return 1
  part=${1#"$2"/}
  part=${part%%/*}
  for ((rank = $# - 2; rank > 0; rank--)); do
    local listed=${*:rank+2:1}
    if [[ ${listed%.[ch]} == "${part%.[ch]}" ]]; then break; fi
  done
}

# check_include FILE:NUMBER:#include "HEADER"
check_include() {
  local file=${1%%:*} name=${1#*\"} library=engine header row layer part rank own_part own_rank
  name=${name%%\"*}
  if [[ $file =~ ^bindings/[^/]+ ]]; then library=${BASH_REMATCH[0]}; fi
  for header in {"${file%/*}","$library"/src,{engine,bindings/*}/{include,src}}/"$name" ""; do
    if [[ -f $header ]]; then break; fi
  done
  [[ -n $header ]] || return 0 # a generated header, or a dependency's

  if [[ $header == */src/* && $header != "$library"/* && "$library $header" != "$shared_internals"/* ]]; then
    refuse "$1" "$header is private to its library"
  fi
  for row in "${layers[@]}"; do
    read -ra layer <<<"$row"
    find_rank "$file" "${layer[@]}" || continue
    own_part=$part own_rank=$rank
    if ((own_rank == 0)); then
      refuse "$1" "$own_part is missing from the layers of ${layer[0]} in .dev/layers.sh"
    elif find_rank "$header" "${layer[@]}" && ((rank > own_rank)); then
      refuse "$1" "this include points upward: $part is above $own_part"
    fi
  done
}

files=("$@")
while IFS= read -r line; do
  check_include "$line"
done < <(grep -Hn '^#include "' "${files[@]}")
forbid "a header is named from its layer's src/ or include/" . '#include "\.\./'
forbid "the engine knows nothing of Lua, files or JSON" engine/ \
  '#include [<"](lua|lauxlib|lualib|jansson)\.h|\bFILE \*'
forbid "the script API knows nothing of files or JSON" bindings/lua/ '#include <jansson\.h|\bFILE \*'
forbid "the operating system is called from platform.c" . '#include <' \
  "^[^:]*/platform\.c:|<($portable|lua|lauxlib|lualib|jansson|xxhash|civetweb|histedit|sanitizer/.*)\.h>"
forbid "the libraries open files in platform.c" "$libraries" \
  '\b(fopen|getenv)\(' '^[^:]*/platform\.c:'
forbid "the libraries neither print nor end the process" "$libraries" \
  '\b(abort|exit|f?printf|f?puts)\('
forbid "the libraries take memory from the host's allocator" "$libraries" \
  '\b(malloc|calloc|realloc|strdup|qsort)\([^)]' '^[^:]*/(platform|host_memory)\.c:'
forbid "the libraries have no globals" "$libraries" \
  '^ *(static|extern) [^(]*(=|;)' '\bconst\b|^engine/src/base/process\.c:'
exit "$status"
