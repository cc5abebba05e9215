-- A damage formula of the game's own, as steps: no hit enters Lua. It needs nothing of `rpg.combat`.
local rpg = require "rpg"

rpg.resource("hp", { max = 500, life = true })
rpg.stat("weapon_low")
rpg.stat("weapon_high")
rpg.stat("strength")
rpg.stat("power") -- its modifiers scale each part of a hit
rpg.stat("luck", { max = 1 })
rpg.stat("frost_share", { max = 1 })
rpg.stat("drain")
rpg.stat("dodge", { max = 0.5 })
rpg.stat("defence", { min = 0 })
rpg.stat("frost_ward", { max = 0.8 })

rpg.damage_type("steel", { scale = "power", taken = "amount * amount / (amount + defence)" })
rpg.damage_type("frost", { scale = "power", taken = "amount * (1 - frost_ward)" })

rpg.trait("fighter", {
  each = true,
  steps = {
    { name = "weapon", roll = { "weapon_low + strength", "weapon_high + strength" }, type = "steel" },
    { name = "lucky blow", chance = "luck", tag = "lucky", part = "amount * 2" },
    { name = "frost edge", convert = "frost_share", type = "frost" },
    { name = "dodge", on = "incoming_damage", when = "not ev.tags.lucky", chance = "dodge", cancel = true },
  },
  triggers = {
    { name = "drain", on = "dealt_damage", heal = "amount * drain" },
  },
})

rpg.item("rimeblade", {
  slot = "hand",
  modifiers = {
    { "weapon_low", add = 20 },
    { "weapon_high", add = 30 },
    { "frost_share", add = 0.25 },
    { "power", inc = 0.5, only = "frost" },
    { "drain", add = 0.1, only = "steel" },
  },
})

if ... == "damage_formula" then return end -- required for its definitions; what follows shows them at work

local knight = rpg.spawn("knight", { hp = 400, strength = 10, luck = 0.1 })
local troll = rpg.spawn("troll", { defence = 30, frost_ward = 0.2, dodge = 0.1 })
knight:equip("rimeblade")

print(rpg.explain_hit(knight, troll))
rpg.hit(knight, troll)
print(("the troll has %g life, the knight %g"):format(troll.hp, knight.hp))
