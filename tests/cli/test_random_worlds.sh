#!/usr/bin/env bash
# Random worlds keep the manual's promises. RPG_WORLD_SEEDS="$(seq 1000)" makes a long search of it.
scene=$PWD/tests/cli/scenes/random_world.lua
source "$(dirname "$0")/harness.sh"

for seed in ${RPG_WORLD_SEEDS:-1 2 9 108 121 159}; do
  run 0 "$scene" "$seed" 150
  run 0 "$scene" "$seed" 60 deep
done
