-- What the fighters do, as rules. A hit's tag names the move, for whoever listens.
local rpg = require "rpg"
local parties = require "arena.parties"

---@param fighters rpg.Entity[]
---@return rpg.Entity
local function anyone(fighters)
  return fighters[rpg.random(#fighters)]
end

---@param fighters rpg.Entity[]
---@return rpg.Entity
local function most_hurt(fighters)
  table.sort(fighters, function(a, b) return a.hp / a.max_hp < b.hp / b.max_hp end)
  return fighters[1]
end

---@param fighter rpg.Entity
---@param target rpg.Entity
---@param power number as a multiple of the fighter's attack
---@param damage_type string
---@param tag string
local function hit(fighter, target, power, damage_type, tag)
  local amount = fighter.attack * power * rpg.random(80, 120) / 100
  target:take_damage(amount, { source = fighter, type = damage_type, tags = { tag } })
end

---Something a fighter does over and over. A stun breaks the wind-up, which then starts afresh.
---@param name string
---@param who string|true a tag, or everyone
---@param seconds number the wind-up at speed 1
---@param act fun(fighter: rpg.Entity, enemies: rpg.Entity[])
local function move(name, who, seconds, act)
  rpg.rule(name, {
    each = who,
    when = "alive and not stunned",
    loop = true,
    run = function(fighter)
      rpg.wait(seconds * rpg.random(70, 130) / 100 / fighter.speed, "abort_when_false")
      local enemies = parties.standing(parties.rival(fighter.team))
      if rpg.holds() and #enemies > 0 then
        act(fighter, enemies)
      end
    end,
  })
end

move("strike", true, 1.5, function(fighter, enemies)
  hit(fighter, rpg.chance(0.6) and enemies[1] or anyone(enemies), 1, "physical", "strike")
end)

move("shield bash", "knight", 6, function(knight, enemies)
  local target = anyone(enemies)
  local dazed = target:apply("dazed", { source = knight })
  hit(knight, target, 1.5, "physical", dazed and "bash" or "shrugged_bash")
end)

move("fireball", "mage", 6, function(mage, enemies)
  local target = anyone(enemies)
  hit(mage, target, 2, "fire", "fireball")
  target:apply("burning", { source = mage })
end)

move("prayer", "priest", 7, function(priest)
  local ally = most_hurt(parties.standing(priest.team))
  if ally.hp < 0.5 * ally.max_hp then
    ally:dispel("debuff")
    ally:heal(math.floor(4 * priest.attack), { source = priest, tags = { "prayer" } })
  else
    ally:apply("warded", { source = priest })
  end
end)

move("smash", "ogre", 5, function(ogre, enemies)
  enemies[1]:apply("dazed", { source = ogre })
  hit(ogre, enemies[1], 2, "physical", "smash")
end)

move("backstab", "assassin", 8, function(assassin, enemies)
  local target = most_hurt(enemies)
  hit(assassin, target, 2, "physical", "backstab")
  target:apply("poisoned", { source = assassin, stacks = 3 })
end)

move("hex", "witch", 7, function(witch, enemies)
  local target = anyone(enemies)
  hit(witch, target, 1.5, "poison", "hex")
  target:apply("hexed", { source = witch })
end)

rpg.rule("rage", {
  each = "ogre",
  when = "alive and hp < 0.4 * max_hp and not has('enraged')",
  run = function(ogre)
    ogre:apply("enraged")
  end,
})

-- Damage that keeps growing outruns any healing, so every fight ends.
rpg.rule("sudden death", {
  each = true,
  when = "alive",
  run = function(fighter)
    rpg.wait(25)
    while fighter:apply("frenzied") do
      rpg.wait(5)
    end
  end,
})
