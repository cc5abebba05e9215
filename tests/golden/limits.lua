-- Runaway rules, whose rounds are counted: each must meet its budget at the same point on every machine.
local rpg = require "rpg"

rpg.var("level", 0)
rpg.stat("attack", { base = "level" })
rpg.event("ping")
rpg.trait("ears", { each = true, on_ping = function(self, ev) self.owner.data.heard = ev end })
rpg.buff("mark", { instances = "many", modifiers = { { "attack", more = "level / 100000" } } })

local hero, kept, threat = rpg.spawn("hero"), {}, {}
local crowd = {}
for i = 1, 40 do crowd[i] = rpg.spawn("extra", { x = i % 7, y = i // 7 }) end

local steps = {
  list = function(i) kept[#kept + 1] = i end,
  tables = function(i) return { i, i + 1, x = { y = i } } end,
  closures = function(i) return function() return i end end,
  keys = function(i) kept["key" .. i] = i end,
  text = function(i) return ("x"):rep(200 + i) .. i end,
  joining = function(i) return table.concat({ ("y"):rep(600), i, 0.5 }):upper() end,
  patterns = function(i) return (("ab "):rep(i % 90):gsub("%a+", "<%0>")) end,
  object_keys = function(i)
    threat[crowd[i % 40 + 1]], threat[crowd[i * 7 % 40 + 1]] = i, nil
    for _ in pairs(threat) do end
    return next(threat)
  end,
  recursion = function(i)
    local function down(depth) return depth == 0 and 0 or 1 + down(depth - 1) end
    return down(i % 150)
  end,
  stats = function(i)
    hero.level = i
    return i <= 40 and hero:apply("mark"), hero.attack
  end,
  events = function(i) hero:emit("ping", { round = i }) end,
  queries = function(i) return rpg.near(hero, i % 5), rpg.entities() end,
}

for name, step in pairs(steps) do
  rpg.var(name, 0)
  rpg.rule(name, { run = function()
    for round = 1, math.maxinteger do
      step(round)
      hero[name] = round
    end
  end })
end
rpg.tick()
assert(#rpg.errors() == 12)
