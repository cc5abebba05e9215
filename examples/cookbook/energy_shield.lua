-- An energy shield takes damage before life, and recharges once its owner has been left alone for a while.
local rpg = require "rpg"

rpg.resource("hp", { max = 100, life = true })
rpg.stat("max_shield", { base = 50 })
rpg.stat("recharge", { base = "0.2 * max_shield" })
rpg.stat("recharge_delay", { base = 2, min = 0 })
rpg.resource("energy", { max = "max_shield", regen = "recharge" })

-- The delay is a buff, so a further hit starts it again and `explain("recharge")` names it.
rpg.buff("recently hit", { duration = "recharge_delay", refresh = "restart", modifiers = { { "recharge", set = 0 } } })

rpg.trait("energy shield", {
  each = true,
  shield = { resource = "energy" },
  on_took_damage = function(self) self.owner:apply("recently hit") end,
})

if ... == "energy_shield" then return end -- required for its definitions; what follows shows them at work

local witch = rpg.spawn("witch")
local blows = { [0] = 30, [1] = 35 }
for second = 0, 8 do
  local note = witch:has("recently hit") and "waiting" or "recharging"
  if blows[second] then
    witch:take_damage(blows[second])
    note = "hit for " .. blows[second]
  end
  print(("%d s: shield %2g, life %3g, %s"):format(second, witch.energy, witch.hp, note))
  rpg.tick(60)
end
