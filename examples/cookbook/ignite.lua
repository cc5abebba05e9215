-- Fire hits ignite. Every ignite keeps its own timer, but only the strongest burns.
local rpg = require "rpg"

rpg.resource("hp", { max = 1000, life = true })
rpg.damage_type("fire")

rpg.buff("ignite", {
  duration = 4,
  params = { per_second = 0 },
  instances = "many", -- a weaker one waits, dormant, and takes over if it outlasts the stronger
  group = "ignite",
  strength = "per_second",
  period = 1,
  damage = { amount = "per_second", type = "fire" },
})

rpg.trait("flammable", {
  each = true,
  on_took_damage = function(self, ev)
    if ev.parts.fire > 0 and not ev.tags.periodic then
      self.owner:apply("ignite", { source = ev.source, params = { per_second = 0.2 * ev.parts.fire } })
    end
  end,
})

if ... == "ignite" then return end -- required for its definitions; what follows shows them at work

local troll = rpg.spawn("troll")
rpg.rule("tell", {
  on = "took_damage",
  run = function(e, ev)
    local what = ev.tags.periodic and "burns for" or "is hit for"
    print(("%.0f s: the %s %s %g"):format(rpg.time(), e.name, what, ev.amount))
  end,
})

troll:take_damage(200, { type = "fire" })
rpg.tick(2 * 60)
troll:take_damage(50, { type = "fire" })
