-- An entity with very many buffs keeps running sums of their modifiers, which must change nothing.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "acceptance.fixture"

TestCrowds = {}

function TestCrowds.setUp()
  fixture.world()
  rpg.buff("boon", {
    instances = "many", params = { power = 1 }, max_stacks = 1000,
    modifiers = { { "attack", add = "power * stacks" }, { "max_hp", inc = 0.01 } },
  })
end

function TestCrowds.test_a_stat_follows_every_coming_going_and_change()
  local e, buffs = rpg.spawn("e"), {}
  local changes = {
    function() buffs[#buffs + 1] = e:apply("boon", { params = { power = rpg.random(9) } }) end,
    function() table.remove(buffs, rpg.random(#buffs)):remove() end,
    function() buffs[rpg.random(#buffs)]:add_stacks(1) end,
    function() buffs[rpg.random(#buffs)]:set_params({ power = rpg.random(9) }) end,
  }
  for step = 1, 600 do
    changes[step <= 100 and 1 or rpg.random(#changes)]()
    local attack = 10
    for _, buff in ipairs(buffs) do
      attack = attack + buff.params.power * buff.stacks
    end
    if step % 3 ~= 0 then
      lu.assertEquals({ e.attack, e.max_hp }, { attack, 100 + #buffs })
    end
  end
  local why = e:explain("attack")
  lu.assertEquals({ why.value, #why.modifiers }, { e.attack, #buffs })
  e:clear_buffs()
  lu.assertEquals({ e.attack, e.max_hp }, { 10, 100 })
end

function TestCrowds.test_a_sum_that_saturates_comes_back_exactly()
  local e = rpg.spawn("e")
  for _ = 1, 50 do
    e:apply("boon")
  end
  lu.assertEquals(e.attack, 60)
  local first = e:apply("boon", { params = { power = 8e12 } })
  local second = e:apply("boon", { params = { power = 8e12 } })
  lu.assertEquals(e.attack, 9000000000000)
  first:remove()
  lu.assertEquals(e.attack, 8000000000060)
  second:remove()
  lu.assertEquals(e.attack, 60)
end
