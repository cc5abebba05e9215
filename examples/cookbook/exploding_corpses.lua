-- What a necromancer kills explodes, and so does what the explosion kills.
local rpg = require "rpg"

rpg.stat("max_hp", { base = 100 })
rpg.resource("hp", { max = "max_hp", life = true })
rpg.stat("corpse_blast") -- the share of its victims' life that they explode for
rpg.event("exploded")

local FUSE, RADIUS = 0.25, 3

-- Exploding inside `on_died` would nest each link of the chain in the last, up to the loop limit.
-- With a fuse the chain can be of any length, and a save can fall in the middle of it.
rpg.rule("light the fuse", {
  on = "died",
  when = "ev.source.corpse_blast > 0",
  run = function(corpse, ev)
    corpse:emit_after(FUSE, "exploded", { killer = ev.source, damage = ev.source.corpse_blast * corpse.max_hp })
  end,
})

rpg.rule("explode", {
  on = "exploded",
  when = "not alive", -- it may have been revived meanwhile
  run = function(corpse, ev)
    for _, victim in ipairs(rpg.near(corpse, RADIUS)) do
      if victim.team == corpse.team then
        victim:take_damage(ev.damage, { source = ev.killer, tags = { "explosion" }, raw = true })
      end
    end
    corpse:despawn()
  end,
})

if ... == "exploding_corpses" then return end -- required for its definitions; what follows shows them at work

rpg.rule("tell", {
  on = "took_damage",
  run = function(e, ev)
    local cause, fate = ev.tags.explosion and "a blast" or "a spear", e.alive and "lives" or "dies"
    print(("%.2f s: the %s takes %g from %s and %s"):format(rpg.time(), e.name, ev.amount, cause, fate))
  end,
})

local necromancer = rpg.spawn("necromancer", { team = 1, corpse_blast = 0.6 })
for place, monster in ipairs({ { "ogre", 200 }, { "orc", 100 }, { "goblin", 50 }, { "rat", 20 }, { "troll", 300 } }) do
  rpg.spawn(monster[1], { team = 2, x = 2 * place, max_hp = monster[2] })
end
assert(rpg.find("ogre")):take_damage(200, { source = necromancer })
