#!/usr/bin/env bash
# javascript.sh RPGRUN PLAYER: how many times longer the workload `skirmish` takes in Node than under
# rpgrun, in processor time. A run of no ticks is subtracted from each. Exits 1 above the target.
set -euo pipefail
skirmish=("$(dirname -- "${BASH_SOURCE[0]}")/workloads/skirmish.lua" --memory 256 10000)
ticks=1800
target=2.5
TIMEFORMAT='%3U %3S'

# measure COMMAND...: prints the seconds of the ticks, and then what the workload has printed.
measure() {
  {
    time "$@" "${skirmish[@]}" 0 >/dev/null
    time "$@" "${skirmish[@]}" "$ticks"
  } 2>&1 | awk 'NR == 1 { setup = $1 + $2 } NR == 2 { totals = $0 } NR == 3 { print $1 + $2 - setup, totals }'
}

for _ in 1 2 3 4 5; do
  read -r native expected < <(measure "$1")
  read -r node totals < <(measure node "$2")
  [[ $totals == "$expected" ]] || { echo "Node printed '$totals', and rpgrun '$expected'" >&2 && exit 1; }
  echo "$native $node"
done | awk '{ print $2 / $1, $0 }' | LC_ALL=C sort -g | awk -v ticks="$ticks" -v target="$target" '
  { ratio[NR] = $1; native[NR] = $2; node[NR] = $3 }
  END {
    if (NR < 5) exit 1
    printf "skirmish: %.0f us a tick in Node, %.0f native: %.2fx as long (from %.2f to %.2f; target %gx)\n",
      node[3] * 1e6 / ticks, native[3] * 1e6 / ticks, ratio[3], ratio[1], ratio[5], target
    exit ratio[3] > target
  }'
