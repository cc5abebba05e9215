-- An arrow that takes time to arrive, can be dodged, and pierces.
local rpg = require "rpg"

rpg.resource("hp", { max = 100, life = true, each = "unit" })
rpg.stat("pierce") -- how many victims an arrow passes through
rpg.event("shoot")

local SPEED, RANGE, DAMAGE = 30, 20, 25
local WIDTH = 1 -- an entity is a point, so this includes the victim's own width

-- The arrow is an entity, so the game can draw it, and it flies on if the archer has gone.
rpg.rule("shoot", {
  on = "shoot",
  run = function(archer, ev)
    local distance = archer:distance({ x = ev.x, y = ev.y })
    if distance == 0 then return end
    local arrow = rpg.spawn("arrow", { tags = { "arrow" }, team = archer.team, x = archer.x, y = archer.y })
    arrow.data.flight = {
      archer = archer, range = RANGE, victims = archer.pierce + 1, struck = {},
      heading = { x = (ev.x - archer.x) / distance, y = (ev.y - archer.y) / distance },
    }
  end,
})

-- Each tick searches the whole stretch that the arrow is about to fly, so no speed lets it skip a victim.
rpg.rule("fly", {
  each = "arrow",
  loop = true,
  run = function(arrow)
    local flight = arrow.data.flight
    local step = math.min(SPEED / rpg.tick_rate(), flight.range)
    local ahead = rpg.query({
      from = arrow, toward = flight.heading, radius = step, width = WIDTH, tag = "unit", affects = "enemies",
    })
    for _, victim in ipairs(ahead) do
      if flight.victims > 0 and not flight.struck[victim.id] then -- one that runs along is found again
        flight.victims, flight.struck[victim.id] = flight.victims - 1, true
        victim:take_damage(DAMAGE, { source = flight.archer, tags = { "projectile" } })
      end
    end
    arrow.x, arrow.y = arrow.x + flight.heading.x * step, arrow.y + flight.heading.y * step
    flight.range = flight.range - step
    if flight.victims <= 0 or flight.range <= 0 then
      arrow:despawn()
    end
  end,
})

if ... == "projectile" then return end -- required for its definitions; what follows shows them at work

rpg.rule("tell", {
  on = "took_damage",
  run = function(e, ev) print(("%.2f s: the arrow hits the %s for %g"):format(rpg.time(), e.name, ev.amount)) end,
})

local ranger = rpg.spawn("ranger", { tags = { "unit" }, team = 1, pierce = 1 })
rpg.set_relation(1, 3, "neutral")
for place, unit in ipairs({ { "sheep", 3 }, { "orc", 2 }, { "goblin", 2 }, { "troll", 2 }, { "shaman", 2 } }) do
  rpg.spawn(unit[1], { tags = { "unit" }, team = unit[2], x = 3 * place })
end
print("the ranger shoots past a sheep, at an orc, a goblin, a troll and a shaman in a row")
ranger:emit("shoot", { x = 15, y = 0 })
assert(rpg.find("goblin")):chase("y", 2, { rate = 4 }) -- it steps aside
rpg.tick(60)
print(("%d arrows are in the air, and the shaman has %g life"):format(#rpg.entities("arrow"), rpg.find("shaman").hp))
