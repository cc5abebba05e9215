#!/usr/bin/env bash
# exchange.sh ONE OTHER: from the project's root, has each of two builds of rpgrun go on with the
# other's saves and play its recordings. Each argument is a command, which is split at its spaces.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
ticks=300

# last_line COMMAND ARG...
last_line() {
  local program
  read -ra program <<<"$1"
  "${program[@]}" "${@:2}" </dev/null 2>"$scratch/errors" | tail -n 1 || {
    cat "$scratch/errors" >&2
    return 1
  }
}

# expect CHECKSUM COMMAND ARG...
expect() {
  local found
  found=$(last_line "${@:2}" --checksum)
  [[ $found == "$1" ]] || {
    echo "$2 ${*:3} gives $found, not $1" >&2
    exit 1
  }
}

# hand_over WRITER READER SCENE TICK
hand_over() {
  local unbroken
  unbroken=$(last_line "$1" "$3" --ticks "$ticks" --record "$scratch/run.rpgrec" --checksum)
  expect "$unbroken" "$2" replay "$scratch/run.rpgrec"
  last_line "$1" "$3" --ticks "$4" --save "$scratch/save.json" >/dev/null
  expect "$unbroken" "$2" "$3" --ticks $((ticks - $4)) --load "$scratch/save.json"
}

for scene in examples/arena.lua tests/cli/scenes/*.lua; do
  hand_over "$1" "$2" "$scene" 47
  hand_over "$2" "$1" "$scene" 131
done
