#!/usr/bin/env bash
# With its defaults, rpgrun works in under 4 GB of address space.
examples=$PWD/examples
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

# A sanitizer reserves terabytes, and Wine much too.
if is_windows || grep -qaE '__(a|t|m)san_init' "$program" || ! ulimit -v 4000000; then skip; fi

run 0 "$examples/arena.lua" --ticks 100 --save arena.json --record arena.rpgrec
run 0 "$examples/arena.lua" --ticks 20 --load arena.json
run 0 replay arena.rpgrec
run 0 "$examples/arena.lua" --ticks 20 --sync-test # takes snapshots
run 0 check "$examples/arena.lua"

write fight.lua 'rpg.stop("won")'
run 0 sim fight.lua --seeds 1..8 --jobs 4
shows won

run 0 init game
run 0 test game

# A limit of 100 MB takes at most 300, and the program itself under 50.
ulimit -v $((350 * 1024))
run 0 fight.lua --memory 100
run 1 fight.lua --memory 120
complains "address space"
