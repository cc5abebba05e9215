#!/usr/bin/env bash
# Loads after a patch, reloads, and large saves.
source "$(dirname "$0")/harness.sh"

# A waiting run goes on in patched code.
cat >quest.lua <<'LUA'
local REWARD, visits = 100, 0
rpg.var("gold", 0)
rpg.rule("quest", { each = true, run = function(e)
  for stage = 1, 3 do
    visits = visits + 1
    rpg.wait(1)
    e.gold = e.gold + REWARD + stage * 10
  end
  print(rpg.now(), e.gold, visits)
end })
rpg.spawn("hero")
LUA
cp quest.lua game.lua
run 0 game.lua --ticks 90 --save save.json
write game.lua '-- Rebalanced.' 'rpg.stat("luck")'
sed -e 's/= 100, 0/= 200, 0/; s/stage \* 10/stage * 20/' -e $'s/^  print(/  e:add_tag("hero")\\\n  print(/' \
  quest.lua >>game.lua
run 0 game.lua --load save.json
prints $'181\t610\t3'

# A run whose place is gone fails the load, which names its rule.
sed '/^  for stage/,/^  end/d' quest.lua >game.lua
run 1 game.lua --load save.json
complains "quest"

# A reload keeps waiting runs, and rules that were true.
cat >m.lua <<'LUA'
rpg.resource("hp", { max = 100, life = true })
rpg.var("gold", 0)
rpg.rule("respawn", { on = "died", run = function(e) rpg.wait(3); e:revive(50) end })
rpg.rule("welcome", { each = true, run = function(e) e.gold = e.gold + 100 end })
LUA
run 0 --path . -e 'require "m"; local p = rpg.spawn("p"); p.hp = 0; rpg.tick(30)
  local before = rpg.checksum(); rpg.reload("m"); assert(rpg.checksum() == before, "the reload changed the world")
  rpg.tick(600); assert(p.alive and p.gold == 100)'

# A load switches on what a later budget switched off.
run 0 -e 'rpg.var("n", 0); rpg.var("bad", false)
  rpg.rule("count", { each = true, loop = true, run = function(e) while e.bad do end; e.n = e.n + 1 end })
  local e = rpg.spawn("e"); local good = rpg.save(); e.bad = true; rpg.tick(2); rpg.errors()
  rpg.load(good); rpg.tick(10); rpg.stop(); assert(e.n == 10, "the rule stayed off")'

# What had blown its budget before a save stays off, until the scripts are patched.
cat >runaway.lua <<'LUA'
rpg.var("n", 0)
rpg.var("bad", false)
local function count(e)
  while e.bad do end
  e.n = e.n + 1
end
rpg.trait("counting", { each = true, period = 0.1, on_tick = function(self) count(self.owner) end })
rpg.rule("count", { each = true, loop = true, run = count })
rpg.rule("spoil", { each = true, run = function(e)
  e.bad = true
  rpg.wait(0.5)
  e.bad, e.n = false, 0
  rpg.wait(1)
  print(e.n > 0 and "counting" or "off")
end })
rpg.spawn("e")
LUA
run 1 runaway.lua --seconds 2 --checksum
shows off
unbroken=$(output)
run 1 runaway.lua --seconds 1 --save runaway.json
run 0 runaway.lua --load runaway.json --seconds 1 --checksum
prints "$unbroken"
echo '-- mended' >>runaway.lua
run 0 runaway.lua --load runaway.json --seconds 1
prints counting

# Of callbacks that have one name, or one line, only the one that blew its budget is off.
cat >namesakes.lua <<'LUA'
rpg.var("beat", 0)
rpg.event("bell")
local counts, is_bad = {}, true
local function counter(name, runs_away)
  return function()
    while runs_away and is_bad do end
    counts[name] = (counts[name] or 0) + 1
  end
end
rpg.buff("twins", {
  rules = {
    { name = "twin", on = "bell", run = counter("first rule") },
    { name = "twin", on = "bell", run = counter("second rule", true) },
    { name = "twin", on = "bell", run = counter("third rule") },
  },
  triggers = {
    { name = "twin", on = "bell", run = counter("first trigger") },
    { name = "twin", on = "bell", run = counter("second trigger", true) },
  },
})
rpg.rule("ring", { each = true, run = function(e)
  local first, second = counter("first watcher"), counter("second watcher", true)
  e:watch("beat", function() first() end); e:watch("beat", function() second() end)
  e:apply("twins")
  for beat = 1, 4 do
    e.beat = beat
    e:emit("bell")
    rpg.wait(1)
    is_bad = false
  end
  for name, count in pairs(counts) do print(name, count) end
end })
rpg.spawn("e")
LUA
run 1 namesakes.lua --seconds 5
prints $'first rule\t4\nfirst trigger\t4\nfirst watcher\t4\nthird rule\t4'
run 1 namesakes.lua --seconds 5 --checksum
unbroken=$(output)
run 1 namesakes.lua --seconds 2 --save namesakes.json
run 0 namesakes.lua --load namesakes.json --seconds 3 --checksum
prints "$unbroken"

# A watcher that the main script made in play comes with its variables, in a process that has not made it.
write late.lua 'local changes, e = 0, rpg.spawn("e")' \
  'rpg.rule("walk", { each = true, loop = true, run = function(walker) walker.x = walker.x + 1 end })' \
  'if arg[1] then rpg.tick(); e:watch("x", function() changes = changes + 1; print(changes) end) end'
run 0 late.lua new --ticks 5 --checksum
unbroken=$(output | tail -n 3)
run 0 late.lua new --ticks 3 --save late.json
run 0 late.lua --load late.json --ticks 2 --checksum
prints "$unbroken"

# A rule that a run has defined is not lost in silence, and not kept in silence either.
write bell.lua 'rpg.rule("setup", { run = function() rpg.wait(); rpg.rule("late", { run = print }) end })'
run 0 bell.lua --ticks 3 --save bell.json
run 1 bell.lua --load bell.json
complains "rule 'late'"
run 0 -e "$(cat bell.lua)"' rpg.tick(); local early = rpg.save(); rpg.tick(2); rpg.load(early); rpg.stop()'
complains "rule 'late' was defined after the game was saved"

# An item in a bag is checked like a worn one.
run 0 -e 'rpg.item("axe", { slot = "hand" }); rpg.affix("Keen", {})
  rpg.spawn("hero").data.bag = { rpg.make("axe", { affixes = { "Keen" } }) }
  local save = rpg.save(); rpg.reset(); rpg.item("axe", { slot = "hand" })
  local ok, why = pcall(rpg.load, save); assert(not ok and why:find("Keen"), "it loaded without Keen")'

# An ability is renamed by its name.
run 0 -e 'local abilities = require "rpg.abilities"; abilities.define("blink", { cooldown = 8 })
  abilities.use(rpg.spawn("hero"), "blink"); rpg.tick(60); local save = rpg.save()
  rpg.reset(); require("rpg.abilities").define("dash", { cooldown = 8 })
  rpg.load(save, { rename = { blink = "dash" } }); assert(rpg.find("hero").dash_ready_in == 7)'

# What can be saved can be loaded under the same limit.
cat >big.lua <<'LUA'
rpg.stat("attack")
for i = 1, 3 do rpg.buff("b" .. i, { duration = 1000, modifiers = { { "attack", inc = 0.1 } } }) end
for i = 1, 12000 do
  local e = rpg.spawn("e", { x = i })
  for n = 1, 3 do e:apply("b" .. n) end
  e.data.n = i
end
LUA
run 0 big.lua --memory 32 --ticks 2 --save big.json
run 0 big.lua --memory 32 --ticks 2 --load big.json
