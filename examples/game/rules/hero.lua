-- What the keys do. The host sends `keys` every tick.
local rpg = require "rpg"
local walk = require "rules.walking"

local REACH = 1.9

rpg.event("keys") -- check: ignore (the game sends it)

rpg.trait("bloodlust", {
  on_killed = function(self)
    self.owner:apply("frenzy")
  end,
})

rpg.archetype("hero", {
  tags = { "fighter", "hero" },
  traits = { "bloodlust" },
  speed = 4,
  haste = 2,
  regeneration = 1,
})

rpg.rule("walk", {
  on = "keys",
  when = "alive",
  run = function(hero, keys)
    walk(hero, keys.x, keys.y)
  end,
})

rpg.rule("swing", {
  on = "keys",
  when = "alive and ev.attack > 0",
  busy = "drop", -- so the waits below are its cooldown
  run = function(hero)
    for _, monster in ipairs(rpg.near(hero, REACH, "monster")) do
      monster:take_damage(math.ceil(hero.attack * rpg.random(8, 12) / 10), { source = hero, tags = { "blow" } })
    end
    local arc = assert(rpg.own(rpg.display({ kind = "swing", of = hero, values = { radius = REACH } })))
    rpg.wait(0.12)
    arc:remove()
    rpg.wait(1 / hero.haste - 0.12)
  end,
})

rpg.rule("offer and take loot", {
  on = "keys",
  when = "alive",
  run = function(hero, keys)
    local nearest = rpg.near(hero, REACH, "loot")[1]
    rpg.world.offer = nearest and nearest.id or 0
    if nearest and keys.take > 0 then
      hero:equip(nearest.data.item)
      nearest:despawn()
    end
  end,
})
