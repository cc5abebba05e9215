#!/usr/bin/env bash
# A save that is loaded in a new process goes on as the unbroken run did: the scenes, and the arena.
root=$(cd "$(dirname -- "${BASH_SOURCE[0]}")/../.." && pwd)
source "$(dirname "$0")/resuming.sh"

for scene in "$root"/tests/cli/scenes/*.lua "$root/examples/arena.lua"; do
  goes_on_the_same "$scene" 600 13
done

goes_on_the_same "$root/tests/samples/vigil.lua" 60 1

# Whole fights, up to the victory and past it.
for seed in 2 3; do
  run 0 "$root/examples/arena.lua" --seed "$seed" --ticks 3000
  shows " win after "
  goes_on_the_same "$root/examples/arena.lua" 3000 149 --seed "$seed"
done
