#!/usr/bin/env bash
# sim_jobs.sh RPGRUN: how much faster two jobs simulate the arena than one. Two separate processes
# are the baseline: they show how much of a second processor the machine had to give.
set -euo pipefail
rpgrun=$1
arena=$(dirname -- "${BASH_SOURCE[0]}")/../../examples/arena.lua
TIMEFORMAT=%3R

simulate() { "$rpgrun" sim "$arena" --seeds "$1" --jobs "$2" >/dev/null; }

for _ in 1 2 3; do
  time simulate 1..400 1
  time simulate 1..400 2
  time {
    simulate 1..200 1 &
    simulate 201..400 1
    wait $!
  }
done 2>&1 | awk '
  { way = (NR - 1) % 3 }
  NR <= 3 || $1 < least[way] { least[way] = $1 }
  END {
    printf "one job %.2f s; two jobs %.2f times as fast; two processes %.2f\n",
      least[0], least[0] / least[1], least[0] / least[2]
  }'
