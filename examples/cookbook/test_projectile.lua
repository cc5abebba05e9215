local lu = require "luaunit"

TestProjectile = {}

function TestProjectile.setUp()
  rpg.reset({ tick_rate = 10 }) -- an arrow flies 3 in a tick
  require "projectile"
end

---@param team number
---@param x number
---@param y? number
---@return rpg.Entity
local function unit(team, x, y)
  return (rpg.spawn("unit", { tags = { "unit" }, team = team, x = x, y = y }))
end

function TestProjectile.test_an_arrow_takes_time_and_stops_at_the_first_enemy()
  rpg.set_relation(1, 3, "neutral")
  local archer, friend, sheep = unit(1, 0), unit(1, 1.5, 2), unit(3, 3, 4)
  local second, first = unit(2, 6.6, 8.8), unit(2, 6, 8)
  archer:emit("shoot", { x = 3, y = 4 })
  rpg.tick(3)
  lu.assertEquals({ first.hp, #rpg.entities("arrow") }, { 100, 1 })
  rpg.tick(2)
  lu.assertEquals({ friend.hp, sheep.hp, first.hp, second.hp, #rpg.entities("arrow") }, { 100, 100, 75, 100, 0 })
end

function TestProjectile.test_a_piercing_arrow_hits_each_once_and_falls_at_its_range()
  local archer, between_steps, last, beyond = unit(1, 0), unit(2, 3), unit(2, 20, 0.5), unit(2, 20.1)
  archer:set_base("pierce", 5)
  archer:emit("shoot", { x = 1, y = 0 })
  rpg.tick(10)
  lu.assertEquals({ between_steps.hp, last.hp, beyond.hp, #rpg.entities("arrow") }, { 75, 75, 100, 0 })
end

function TestProjectile.test_an_arrow_outlasts_its_archer_and_a_save()
  local archer, id = unit(1, 0), unit(2, 18).id
  archer:emit("shoot", { x = 1, y = 0 })
  rpg.tick(2)
  archer:despawn()
  rpg.tick(2)
  local text = rpg.save()
  TestProjectile.setUp()
  rpg.load(text)
  rpg.tick(5)
  lu.assertEquals(rpg.entity(id).hp, 75)
end
