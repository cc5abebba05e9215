-- The numbers that every fighter has, and how damage meets them.
local rpg = require "rpg"

rpg.stat("max_hp", { base = 100, min = 1, round = "floor" })
rpg.resource("hp", { max = "max_hp", life = true })
rpg.stat("attack", { base = 10 })
rpg.stat("speed", { base = 1, min = 0.2 })
rpg.stat("armor", { min = 0 })
rpg.stat("resistance", { max = 0.75 })
rpg.stat("crit_chance", { base = 0.05, max = 1 })
rpg.stat("damage") -- has no value of its own: its modifiers scale each hit
rpg.flag("stunned")

rpg.var("decided", false)
rpg.event("won")

rpg.damage_type("physical", { scale = "damage", taken = "round(amount * 50 / (50 + armor))" })
for _, element in ipairs({ "fire", "poison" }) do
  rpg.damage_type(element, { scale = "damage", taken = "round(amount * (1 - resistance))" })
end

rpg.trait("critical hits", {
  each = true,
  on_dealing_damage = function(self, ev)
    if rpg.chance(self.owner.crit_chance) then
      ev.amount = ev.amount * 2
      ev.tags.critical = true
    end
  end,
})
