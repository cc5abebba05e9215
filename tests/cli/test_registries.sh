#!/usr/bin/env bash
# Modules that add to another module's list, through reloads and loads; and entities that a patch adds.
source "$(dirname "$0")/harness.sh"

write bus.lua 'local M = { hooks = {} }' \
  'function M.on(hook) table.insert(M.hooks, hook) end' \
  'function M.fire() local said = {}' \
  '  for i, hook in ipairs(M.hooks) do said[i] = type(hook) == "table" and hook.id or hook() end' \
  '  return table.concat(said, " ") end' \
  'M.on(function() return "bus" end)' \
  'return M'
# What the modules add comes from globals, so that one process can "edit" them.
write bounty.lua 'local M, bus, count = {}, require "bus", 0' \
  'function M.named() return "named" end' \
  'bus.on(function() count = count + 1; return "bounty" .. count end)' \
  'bus.on(M.named)' \
  'if EDITS.bounty then bus.on({ id = EDITS.bounty }) end' \
  'return M'
write music.lua 'require("bus").on(function() return "music" end)'
write cave.lua 'require("bus").on(function() return "cave" end)'
write game.lua 'EDITS = rpg.transient({ bounty = arg[1] })' \
  'bus = require "bus"; require "bounty"; require "music"' \
  'rpg.rule("quest", { run = function() bus.on(function() return "quest" end); require "cave" end })' \
  'rpg.rule("tell", { run = function() rpg.wait(1); print(bus.fire()) end })'

play() { write play.lua "$(cat game.lua)" 'rpg.tick(); bus.fire()' "$@"; }

run 0 game.lua --ticks 2 --save late.json
run 0 game.lua --load late.json
prints "bus bounty1 named music quest cave"

play 'for _, module in ipairs({ "bounty", "music", "cave", "bounty" }) do' \
  '  local before = rpg.checksum(); rpg.reload(module); assert(rpg.checksum() == before, module)' \
  'end'
run 0 play.lua
prints "bus bounty2 named music quest cave"
is_quiet

play 'EDITS.bounty = "gem"; rpg.reload("bounty"); print(bus.fire())' \
  'EDITS.bounty = "ring"; rpg.reload("bounty"); print(bus.fire())' \
  'EDITS.bounty = nil; rpg.reload("bounty")'
run 0 play.lua
prints "bus bounty2 named gem music quest cave" "bus bounty3 named ring music quest cave" \
  "bus bounty4 named music quest cave"

# A module that adds nothing any more takes its items back.
write horn.lua 'if not EDITS.quiet then require("bus").on(function() return "horn" end) end'
play 'require "horn"; print(bus.fire())' 'EDITS.quiet = true; rpg.reload("horn"); print(bus.fire())' \
  'EDITS.quiet = false; rpg.reload("horn"); rpg.load((rpg.save()))'
run 0 play.lua
prints "bus bounty2 named music quest cave horn" "bus bounty3 named music quest cave" \
  "bus bounty4 named music quest cave horn"

# A reload that fails takes back what the module had done, so the world can still be saved.
write drum.lua 'function Beat() return "drum" end' 'Loudness = EDITS.broken and 11 or 5' \
  'require("bus").on(Beat)' 'assert(not EDITS.broken)'
play 'require "drum"; local before = rpg.checksum()' \
  'EDITS.broken = true; assert(not pcall(rpg.reload, "drum"))' \
  'assert(rpg.checksum() == before and Loudness == 5); rpg.save()'
run 0 play.lua
prints "bus bounty2 named music quest cave drum"

# A save from after such a reload opens in a process that starts with the edit.
play 'if not arg[1] then EDITS.bounty = "gem"; rpg.reload("bounty") end'
run 0 play.lua --ticks 2 --save edited.json
run 0 play.lua gem --load edited.json
prints "bus bounty2 named gem music quest cave"
is_quiet

# A spawn that a patch adds takes the id of the save's first entity, but must not become that.
write old.lua 'local hero = rpg.spawn("hero")' 'rpg.rule("r", { run = function() rpg.wait(1); print(hero.name) end })'
write new.lua 'local dummy, npcs = rpg.spawn("dummy"), { smith = rpg.spawn("smith") }' "$(cat old.lua)" \
  'rpg.rule("new", { run = function() print(dummy.name, dummy.valid, npcs.smith.valid) end })'
run 0 old.lua --ticks 2 --save old.json
run 0 new.lua --load old.json
prints $'dummy\tfalse\tfalse' hero
