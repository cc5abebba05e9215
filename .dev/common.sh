# What the commands of ./dev share. Messages go to standard error.
set -euo pipefail

root=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)
cores=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}

say() { echo "dev: $*" >&2; }

fail() {
  say "$@"
  exit 1
}

have() { command -v "$1" >/dev/null; }

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || {
    echo "$output" >&2
    return 1
  }
}

source "$root/.dev/packages.sh"
source "$root/.dev/emscripten.sh"
source "$root/.dev/sources.sh"

# configure PRESET [CMAKE_OPTION...]
configure() {
  quietly cmake -S "$root" --preset "$@" || fail "CMake cannot set up the $1 build.$(package_hint)"
}

# Passes on a build's diagnostics. Its steps become one line, and none if there is nothing to do.
condense_build_output() {
  local line announced=false clear=''
  while IFS= read -r line; do
    case $line in
      *'Re-checking globbed'* | *'Re-running CMake'* | '-- '* | 'ninja: no work to do.') ;;
      'step '*)
        $announced || say "building $1"
        announced=true
        if [[ -t 2 ]]; then
          clear=$'\r\e[K'
          printf '%s%s' "$clear" "${line%%:*}" >&2
        fi
        ;;
      *) printf '%s%s\n' "$clear" "$line" >&2 ;;
    esac
  done
  printf '%s' "$clear" >&2
}

# build PRESET [TARGET]: builds what `configure` has set up.
build() {
  NINJA_STATUS='step %f of %t: ' \
    cmake --build "$root/build/$1" --parallel "$cores" --target "${2:-all}" </dev/null 2>&1 |
    condense_build_output "${2:-everything} ($1)"
}

# Brings build/release/rpgrun up to date. Someone who only runs it needs no test library, and is
# not stopped by a new compiler's new warning.
build_rpgrun() {
  need "${build_packages[@]}"
  [[ -f $root/build/release/build.ninja ]] || configure release -DBUILD_TESTING=OFF -DRPG_WERROR=OFF
  build release rpgrun
}

# select_files [PATH...]: sets `files` to the files at or below the paths (default: the whole
# project), relative to the root, and goes there.
select_files() {
  local path paths=()
  for path in "$@"; do
    [[ -e $path ]] || fail "no such file: $path"
    paths+=("$(CDPATH='' cd -- "$(dirname -- "$path")" && pwd)/$(basename -- "$path")")
  done
  cd "$root"
  files=()
  while IFS= read -r path; do
    path=${path#"$root"/}
    files+=("${path#./}")
  done < <(find "${paths[@]:-$root}" \
    -type d \( -name .git -o -name build -o -name node_modules \) -prune -o -type f -print | sort)
}

# on_files REGEX COMMAND...: runs the command on those of `files` that match, if any do.
on_files() {
  local file matches=()
  for file in "${files[@]}"; do
    if [[ $file =~ $1 ]]; then matches+=("$file"); fi
  done
  [[ ${#matches[@]} -eq 0 ]] || "${@:2}" "${matches[@]}"
}

# The tools that test and lint the workbench's page, as tests/browser/package-lock.json pins them.
# Each must run on Node 18, which is Debian 12's: Playwright does up to 1.61.
need_node_modules() {
  local folder=$root/tests/browser
  need nodejs:node npm:npm
  if [[ ! $folder/node_modules/.package-lock.json -nt $folder/package-lock.json ]]; then
    say "installing the page's tools in tests/browser/node_modules"
    (cd "$folder" && quietly npm ci --ignore-scripts --no-audit --no-fund) || fail "npm ci failed"
  fi
}

need_browser() {
  have chromium-browser || have google-chrome || need chromium:chromium
  need_node_modules
}

# node_tool NAME ARG...
node_tool() {
  need_node_modules
  "$root/tests/browser/node_modules/.bin/$1" "${@:2}"
}

format_javascript() { node_tool prettier --print-width 120 --log-level warn "$@"; }
