# Sourced by each test_*.sh, whose first argument is the program. The test then runs in an empty
# folder, and fails at its end if any check did.
set -u
program=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
scratch=$(mktemp -d)
mkdir "$scratch/work"
cd "$scratch/work" || exit 1
failures=0
trap 'ended=$?; cd /; rm -rf "$scratch"; exit $((failures ? 1 : ended))' EXIT

fail() {
  failures=$((failures + 1))
  printf 'line %s: rpgrun %s\n  %s\n' "${BASH_LINENO[-2]}" "$latest" "$1"
  sed 's/^/  out| /' "$scratch/out"
  sed 's/^/  err| /' "$scratch/err"
}

# A Windows program under Wine has no signals or named pipes.
is_windows() { [[ $program == *.exe ]]; }

skip() { exit 77; }

# write FILE LINE...
write() {
  mkdir -p "$(dirname "$1")"
  printf '%s\n' "${@:2}" >"$1"
}

# run STATUS ARGUMENT...: runs the program, which must end with that status.
run() {
  latest="${*:2}"
  "$program" "${@:2}" >"$scratch/out" 2>"$scratch/err"
  local status=$?
  [ "$status" = "$1" ] || fail "the status is $status, not $1"
}

output() {
  if is_windows; then sed $'s/\r$//' "$scratch/out"; else cat "$scratch/out"; fi
}

# prints LINE...: all of standard output.
prints() { [ "$(output)" = "$(printf '%s\n' "$@")" ] || fail "standard output should be: $*"; }
ends_with() { [ "$(output | tail -n 1)" = "$1" ] || fail "the last line should be: $1"; }
is_quiet() { [ ! -s "$scratch/err" ] || fail "standard error should be empty"; }

stream_has() {
  local words
  for words in "${@:2}"; do
    grep -qF -- "$words" "$scratch/$1" || fail "std$1 lacks: $words"
  done
}

# shows WORDS..., complains WORDS...: parts of standard output, and of standard error.
shows() { stream_has out "$@"; }
complains() { stream_has err "$@"; }

# Writes table.lua, which prints the rows of s.csv as rpg.read_table gives them with the options in arg[1].
write_sheet_printer() {
  write table.lua 'for _, row in ipairs(rpg.read_table("s.csv", load("return " .. (arg[1] or ""))())) do' \
    '  local cells = {}' \
    '  for key, value in pairs(row) do' \
    '    cells[#cells + 1] = key .. "=" .. (math.type(value) and value or "<" .. value .. ">")' \
    '  end' \
    '  print(table.concat(cells, " "))' \
    'end'
}
