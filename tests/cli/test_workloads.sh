#!/usr/bin/env bash
# Each benchmark workload prints what its twin in plain Lua prints.
set -euo pipefail
rpgrun=$1
workloads=$(dirname -- "${BASH_SOURCE[0]}")/../bench/workloads

failures=0
for name in battle conditions periodic waits; do
  # Long enough for the duellists in `battle` to drink potions, and also no time at all.
  for ticks in 1500 0; do
    expected=$(lua5.4 "$workloads/plain/$name.lua" 200 "$ticks")
    actual=$("$rpgrun" "$workloads/$name.lua" 200 "$ticks")
    if [[ -z $expected || $actual != "$expected" ]]; then
      echo "$name, $ticks ticks: rpgrun printed '$actual', plain Lua '$expected'"
      failures=$((failures + 1))
    fi
  done
done
# The twins of `skirmish` roll different dice, so each total need only be within a twentieth.
expected=$(lua5.4 "$workloads/plain/skirmish.lua" 400 1800)
actual=$("$rpgrun" "$workloads/skirmish.lua" 400 1800)
if ! awk '{ for (i = 1; i <= 3; i++) if (!($i > 0.95 * $(i + 3) && $i < 1.05 * $(i + 3))) exit 1 }' \
  <<<"$actual $expected"; then
  echo "skirmish: rpgrun printed '$actual', plain Lua '$expected'"
  failures=$((failures + 1))
fi
[[ $failures -eq 0 ]]
