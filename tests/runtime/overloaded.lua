-- The scene of test_overloaded_saves.c: a crowd whose work goes through every cache that a load empties.
local rpg = require "rpg"

rpg.var("level", 1)
rpg.stat("max_hp", { base = "400 + level" })
rpg.stat("reach", { base = "3 + level % 2" })
rpg.resource("hp", { max = "max_hp", life = true })
rpg.resource("mana", { max = 100, regen = 4 })
local abilities = require "rpg.abilities"
local combat = require "rpg.combat"
require "rpg.statuses"

for i = 1, 14 do
  rpg.stat("link" .. i, { base = i == 1 and "level" or ("link%d + 1"):format(i - 1), tags = { "links" } })
  rpg.resource("pool" .. i, { max = "link" .. i })
end
rpg.stat("focus", { base = ("level + "):rep(20) .. "link14 + stacks_of('wary') + pick(has('calm'), 1, 0)" })

local many = {}
for i = 1, 40 do many[i] = { "focus", more = "level / 1000", only = i % 2 == 0 and "fire" or nil } end
rpg.trait("gifted", { each = "mage", modifiers = many })
rpg.buff("wary", { instances = "many", when = "hp < 390", modifiers = { { tag = "links", add = 1 } } })
rpg.buff("warm", { tags = { "calm" }, modifiers = { { "reach", add = 0.1 } } })
rpg.trait("hearth", { each = "mage", aura = { buff = "warm", radius = "reach", affects = "all" } })
rpg.trait("aloof", { each = "hermit", on_receiving_buff = function(self, ev)
  self.owner.data.offers = (self.owner.data.offers or 0) + 1
  ev.cancel = true
end })
rpg.trait("tough", { each = true, on_taking_damage = function(_, ev)
  if ev.tags.fire then ev.amount = ev.amount - 1 end
end })

abilities.define("strike", { cooldown = 0.1, on_use = function(e, foe)
  combat.hit(e, foe, { tags = { "fire" } })
  foe:apply("poison", { source = e, params = { per_second = 3 } })
end })

local threat = {}

local function deep(depth) return depth == 0 and 0 or 1 + deep(depth - 1) end

rpg.rule("fight", { each = "mage", loop = true, run = function(e)
  local foe = rpg.query({ from = e, radius = 9, limit = 3 })[2] or e
  abilities.use(e, "strike", foe)
  e.data.log = { e.focus, e:get("focus", { tags = { "fire" } }), #rpg.near(e, 4), deep(80) }
  e.data.text = ("x"):rep(300 + rpg.now())
  threat[foe.name] = (threat[foe.name] or 0) + #rpg.entities("hermit")
  for _, amount in pairs(threat) do e.data.sum = amount + rpg.find("hermit").level end
  if rpg.chance(0.2) then e.level = e.level + 1 end
  if rpg.now() // 8 % 2 == 1 then e:chase("x", rpg.random(20), { rate = 20 }) end
  rpg.wait_until("mana > 50 and focus > 0")
end })

rpg.rule("mend", { each = "mage", when = "hp < 0.97 * max_hp", run = function(e) e:heal(5) end })

rpg.spawn("hermit", { tags = { "hermit" }, x = 1 })
for i = 1, 16 do
  local mage = rpg.spawn("mage" .. i, { tags = { "mage" }, x = i, team = i % 2 })
  for _ = 1, 12 do
    mage:apply("wary")
    mage:watch("focus", function(new) mage.data.focus = new end)
  end
end
