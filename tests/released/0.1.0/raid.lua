-- Casts and channels with every kind of target. raid.json is its save at tick 30, written by 0.1.0, and
-- `rpgrun raid.lua --load raid.json --ticks 300` must always print raid.txt.
rpg.resource("hp", { max = 100, life = true })
rpg.resource("mana", { max = 100 })
local abilities = require "rpg.abilities"

local function describe(target)
  if type(target) == "table" then
    return ("%s %s %s"):format(target.x, target.label, target.near and target.near.name)
  end
  return type(target) == "userdata" and target.name or tostring(target)
end

local function tell(word)
  return function(caster, target) print(rpg.now(), caster.name, word, describe(target), caster.mana) end
end

abilities.define("ice lance", { cast_time = 1, cooldown = 2, charges = 2, cost = { mana = 10 }, on_use = tell("used") })
abilities.define("drain", { channel_time = 2, on_channel = tell("drains") })
abilities.define("9 lives", { cooldown = 1.5, charges = 2 })
rpg.trait("herald", { each = true, on_ability_interrupted = function(self, ev)
  print(rpg.now(), self.owner.name, ev.reason, describe(ev.target))
end })

local troll = rpg.spawn("troll")
abilities.use(rpg.spawn("at entity"), "ice lance", troll)
abilities.use(rpg.spawn("at point"), "ice lance", { x = 4, label = "ford", near = troll })
abilities.use(rpg.spawn("at text"), "ice lance", "north")
abilities.use(rpg.spawn("at nothing"), "ice lance")
abilities.use(rpg.spawn("on number"), "drain", 7)
abilities.use(rpg.spawn("on point"), "drain", { x = 2 })
abilities.use(troll, "9 lives")
abilities.use(troll, "9 lives")

rpg.buff("daze", { on_finish = function(self) self.owner:modify({ "stunned", set = true }) end })
rpg.find("on point"):apply("daze", { duration = 1.5 })
rpg.trait("clock", { period = 1, on_tick = function()
  print(rpg.now(), troll._9_lives_charges, troll._9_lives_ready_in, rpg.find("at text").ice_lance_ready_in)
end })
rpg.world:grant("clock")
