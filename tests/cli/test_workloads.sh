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
[[ $failures -eq 0 ]]
