-- rpg.reload with Lua's own `require`.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

TestAttachedReload = {}

function TestAttachedReload.test_a_module_is_reloaded_or_else_kept()
  fixture.world()
  local bonus = 1
  package.preload.edited = function()
    rpg.buff("might", { modifiers = { { "attack", add = bonus } } })
    return bonus
  end
  require "edited"
  local hero = rpg.spawn("hero")
  hero:apply("might")
  bonus = 5
  lu.assertEquals({ rpg.reload("edited"), hero.attack }, { 5, 15 })
  bonus = "atack"
  fixture.raises(function() rpg.reload("edited") end, "atack")
  lu.assertEquals({ package.loaded.edited, hero.attack }, { 5, 15 })
end
