-- A scene of test_overloaded_saves.c: each step is overloaded while it also has work that a cache can spare.
local rpg = require "rpg"

rpg.var("heat", 0)
rpg.resource("mana", { max = 100, regen = 60, start = 0, each = "cold" })
rpg.flag("rich", { base = "mana > 14" })
rpg.ability("nap", { cooldown = 0.3 })
rpg.trait("glowing", { each = "cold", when = "mana > 17", on_activate = function(self)
  self.owner.data.lit = rpg.now()
end })

rpg.rule("warm up", { each = "hot", run = function(e)
  rpg.wait(0.1)
  e:watch("heat", function() for _ = 1, 1000 do end end)
  e:chase("heat", 100, { rate = 1 })
end })

rpg.rule("cool down", { each = "cold", run = function(e)
  e:watch("rich", function() e.data.rich = rpg.now() end)
  rpg.wait(0.15)
  rpg.use_ability(e, "nap")
  e:chase("x", 10, { duration = 0.2 })
end })

-- Costly conditions overload the tests of waits and rules, among others that a slow value does not call for.
local function never()
  for _ = 1, 1000 do end
  return false
end
rpg.rule("brood", { each = "hot", run = function() rpg.wait_until(never) end })
rpg.rule("sulk", { each = "hot", when = never, run = function() end })
rpg.rule("hope", { each = "cold", run = function(e)
  rpg.wait(0.05)
  e.data.hoped = rpg.wait_until("mana > 90", 0.2)
  rpg.wait_until({ "mana > 90", never })
end })
rpg.rule("gloat", { each = "cold", when = { "mana > 90", never }, run = function() end })

for _ = 1, 8 do rpg.spawn("hot", { tags = "hot" }) end
for _ = 1, 3 do rpg.spawn("cold", { tags = "cold" }) end
