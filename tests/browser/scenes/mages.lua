-- Abilities of each sort, and more of them than the workbench lists.
local rpg = require "rpg"
local abilities = require "rpg.abilities"

rpg.resource("hp", { max = 100, life = true })
rpg.resource("mana", { max = 100 })
rpg.buff("warded", {})

abilities.define("ice bolt", {
  cost = { mana = 30 },
  cooldown = 4,
  charges = 2,
  range = 10,
  on_use = function(_, target) target:take_damage(25) end,
})
abilities.define("meteor", { learned = true, cast_time = "meteor_level" })
abilities.define("ward", { toggle = "warded" })
for number = 1, 50 do
  abilities.define("cantrip " .. number, { cooldown = 1 })
end

local mage = rpg.spawn("mage", { team = 1 })
mage:modify({ tag = "cooldown", inc = -0.25 }, "haste")
abilities.use(mage, "cantrip 50")
rpg.spawn("dummy", { team = 2, x = 6 })
