-- Monsters come in waves, hunt the hero and bite.
local rpg = require "rpg"
local walk = require "rules.walking"

local BITE_REACH = 1.4
local GATES = { { 2, 7 }, { 22, 7 }, { 12, 2 }, { 12, 12 }, { 2, 2 }, { 22, 12 }, { 22, 2 }, { 2, 12 } }
local KINDS = { "slime", "bat", "skeleton" }

rpg.trait("venom", {
  on_dealt_damage = function(self, ev)
    if ev.tags.bite then
      ev.target:apply("poisoned", { source = self.owner })
    end
  end,
})

local tags = { "fighter", "monster" }
rpg.archetype("slime", { tags = tags, traits = { "venom" }, max_hp = 35, attack = 3, speed = 1.8 })
rpg.archetype("bat", { tags = tags, max_hp = 20, attack = 3, speed = 3.2, haste = 1.5 })
rpg.archetype("skeleton", { tags = tags, max_hp = 70, attack = 10, speed = 1.5, haste = 0.7 })

rpg.rule("waves", {
  when = function()
    return #rpg.entities("monster") == 0
  end,
  run = function(world)
    rpg.wait(world.wave == 0 and 0 or 3)
    world.wave = world.wave + 1
    for i = 1, 2 * world.wave - 1 do
      local kind, gate = KINDS[(i - 1) % #KINDS + 1], GATES[(i - 1) % #GATES + 1]
      rpg.spawn(kind, { archetype = kind, x = gate[1], y = gate[2] + rpg.random() - 0.5 })
    end
  end,
})

rpg.rule("hunt", {
  each = "monster",
  when = "alive",
  run = function(monster)
    local hero = assert(rpg.find("hero"))
    while hero.alive do
      local crowding = rpg.near(monster, 1.2, "monster")[1]
      if crowding then
        walk(monster, monster.x - crowding.x, monster.y - crowding.y)
      end
      if monster:distance(hero) > BITE_REACH then
        walk(monster, hero.x - monster.x, hero.y - monster.y)
        rpg.wait(0, "abort_when_false")
      else
        hero:take_damage(monster.attack, { source = monster, tags = { "bite" } })
        rpg.wait(1 / monster.haste, "abort_when_false")
      end
    end
  end,
})

rpg.rule("rot", {
  on = "died",
  each = "monster",
  run = function(monster)
    rpg.wait(0.5)
    monster:despawn()
  end,
})
