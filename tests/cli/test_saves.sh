#!/usr/bin/env bash
# --save, --load and --checksum.
source "$(dirname "$0")/harness.sh"

write game.lua 'rpg.var("gold", 0)' \
  'rpg.rule("mine", { run = function(w) while true do w.gold = w.gold + rpg.random(9) rpg.wait(0.1) end end })'
run 0 game.lua --ticks 50 --checksum
straight=$(output)
run 0 game.lua --ticks 20 --save half.json
is_quiet
run 0 game.lua --load half.json --ticks 30 --checksum --save half.json
prints "$straight"
[ "$(echo *)" = "game.lua half.json" ] || fail "a temporary file is left"
run 0 -e 'rpg.spawn("a") print(rpg.checksum())' --checksum
[ "$(output | uniq | wc -l)" = 1 ] || fail "--checksum is not rpg.checksum()"

# A save that fails leaves the old file.
cp half.json before.json
run 1 -e 'rpg.tick(); rpg.world.data.f = load("")' --save half.json
complains "data.f is a function"
cmp -s half.json before.json || fail "the old save was changed"

head -c 100 half.json >cut.json
run 1 game.lua --load cut.json
complains "cut.json" "truncated"
run 1 -e '' --load half.json
complains "'gold'" "rule 'mine'"
run 2 game.lua --load nowhere.json
run 2 --save game.lua
run 2 game.lua --save nowhere/save.json

# Only a run that cannot go on where it waits, and whose rule says nothing of loading, draws the warning.
write waits.lua 'local function wait() rpg.wait(9) end' \
  'local function wait_in_c() pairs(setmetatable({}, { __pairs = wait })) end' \
  'rpg.rule("silent", { run = wait_in_c })' \
  'rpg.rule("meant", { on_load = "restart", run = wait_in_c })' \
  'rpg.rule("plain", { run = wait })'
run 0 waits.lua --ticks 1 --save waits.json
complains "rule 'silent'" "on_load"
[ "$(wc -l <"$scratch/err")" = 1 ] || fail "there should be one warning"
