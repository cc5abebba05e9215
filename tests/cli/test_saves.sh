#!/usr/bin/env bash
# --save, --load and --checksum.
samples=$PWD/tests/samples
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

# The sample goes on as its unbroken run does, whichever Lua this is, and with or without a budget.
cp "$samples"/vigil.* .
run 0 vigil.lua --ticks 2
before=$(output | wc -l)
run 0 vigil.lua --ticks 120 --checksum
unbroken=$(output | tail -n +$((before + 1)))
run 0 vigil.lua --load vigil.json --ticks 118 --checksum
prints "$unbroken"
run 0 vigil.lua --load vigil.json --ticks 118 --checksum --budget 0
prints "$unbroken"
is_quiet

# A module that was first required in play is required by the load, and keeps its state.
write lazy.lua 'rpg.var("lazy", 7)' 'local count = 0' 'return function() count = count + 1; rpg.wait(); return count end'
write eager.lua 'rpg.rule("r", { loop = true, run = function(e) print(require("lazy")(), e.lazy) end })'
run 0 eager.lua --ticks 3 --save lazy.json
run 0 eager.lua --load lazy.json --ticks 1
prints "$(printf '2\t7')"

# A file's locals that only a watcher has are content too; and a process that sets up no game can load one.
write setup.lua 'rpg.var("gold", 0)' 'local TEXT, calls = { "gold is" }, 0' 'if arg[1] then' \
  '  rpg.world:watch("gold", function(new) calls = calls + 1; print(TEXT[1], new, calls) end)' 'end' \
  'rpg.rule("r", { loop = true, run = function(e) e.gold = e.gold + 1 end })'
run 0 setup.lua new --ticks 1 --save setup.json
sed -i.old 's/gold is/now/' setup.lua
run 0 setup.lua new --load setup.json --ticks 1
prints "$(printf 'now\t2\t2')"
run 0 setup.lua --load setup.json --ticks 1
prints "$(printf 'gold is\t2\t2')"

# What the main script changes in a module is state, but what it adds to a registry is content.
write registry.lua 'return { count = 0, kinds = {} }'
write fill.lua 'local registry = require "registry"' 'registry.count = 1' 'registry.kinds.orc = { hp = 1 }' \
  'rpg.rule("r", { on = "loaded", run = function() print(registry.count, registry.kinds.orc.hp) end })'
run 0 fill.lua --ticks 1 --save fill.json
sed -i.old 's/= 1/= 2/' fill.lua
run 0 fill.lua --load fill.json --ticks 1
prints "$(printf '1\t2')"
