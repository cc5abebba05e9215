-- Feeds the checksum with all that tends to differ between processes, compilers and processors.
local rpg = require "rpg"

rpg.var("seed", 0)
rpg.stat("power", { base = "(seed + 1.5) ^ 2.25 / 7 + sqrt(seed) - seed % 0.3 + -seed // 0.7" })
rpg.stat("vast", { base = "power * 123456.789 * 98765.4321" })
rpg.resource("mana", { max = "power + 1000", start = 0, regen = "power / 3" })
rpg.buff("charm", { duration = "seed / 50", period = 0.07, modifiers = { { "power", more = 1 / 3, inc = -0.15 } } })

local seen = {}
rpg.world.data.seen = seen
local function note(value)
  seen[#seen + 1] = value
end

-- `next` over objects follows the layout of memory, so only `pairs` gets those.
local keys, plain_keys, entities = {}, {}, {}
for i = 1, 40 do
  local e = rpg.spawn("e" .. i, { seed = rpg.random() * 100, x = rpg.random(-50, 50), y = i / 7 })
  e:apply("charm")
  e:chase("x", 0, { duration = 1 + i / 9 })
  entities[i] = e
  keys["key" .. rpg.random(1000)], keys[{}], keys[e], keys[i / 8] = i, i, i, i
  keys[function() end] = i
  plain_keys["key" .. i], plain_keys[i / 8] = i, -i
end

for _, value in pairs(keys) do
  note(value)
end
for _, value in next, plain_keys do
  note(value)
end
note(#{ 1, nil, 3, nil, 5, nil, nil, 8 })

rpg.tick(45)
table.sort(entities, function(a, b)
  return a.power // 500 < b.power // 500
end)
for _, e in ipairs(entities) do
  note(e.id)
  note(e:eval("vast + distance(1, 2, 3)"))
  note(e.power * 0.1 + e.mana / 3)
end
for _, e in ipairs(rpg.near(entities[1], 30)) do
  note(e.id)
end
