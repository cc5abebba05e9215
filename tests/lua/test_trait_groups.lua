-- Of the traits in a group, `each` gives an entity only the last that selects it.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

local hero

TestTraitGroups = {}

function TestTraitGroups.setUp()
  hero = fixture.start()
  hero:set_base("attack", 0)
end

local function stance(name, each, attack)
  rpg.trait(name, {
    each = each, group = "stance", modifiers = { { "attack", add = attack } },
    on_start = fixture.noting(name, "starts"), on_finish = fixture.note_finish,
  })
end

function TestTraitGroups.test_a_later_trait_replaces_an_earlier_one()
  stance("calm", true, 1)
  rpg.trait("keen", { each = true, group = "senses", modifiers = { { "attack", add = 100 } } })
  stance("wild", true, 10)
  fixture.noted("calm starts", "calm revoked", "wild starts")
  lu.assertEquals({ hero.attack, rpg.spawn("twin", { attack = 0 }).attack }, { 110, 110 })
  fixture.noted("wild starts")
end

function TestTraitGroups.test_the_choice_follows_an_entitys_tags()
  stance("calm", true, 1)
  stance("wild", "beast", 10)
  lu.assertEquals(hero.attack, 1)
  hero:add_tag("beast")
  lu.assertEquals(hero.attack, 10)
  hero:remove_tag("beast")
  lu.assertEquals(hero.attack, 1)
end

function TestTraitGroups.test_a_grant_still_gives_a_replaced_trait()
  stance("calm", true, 1)
  stance("wild", true, 10)
  local grant = hero:grant("calm")
  lu.assertEquals(hero.attack, 11)
  grant:remove()
  lu.assertEquals(hero.attack, 10)
end

function TestTraitGroups.test_a_save_gets_the_trait_that_is_last_now()
  stance("calm", true, 1)
  local before = rpg.save()
  stance("wild", true, 10)
  for _, save in ipairs({ rpg.save(), (before) }) do
    rpg.load(save)
    lu.assertEquals(rpg.entities()[1].attack, 10)
  end
end

function TestTraitGroups.test_reloads_keep_the_order_of_a_fresh_start()
  local modules = require "reloaded.bodies"
  modules.load(function() stance("calm", true, 1) end)
  modules.load(function() stance("wild", true, 10) end, "second")
  modules.reload(function() stance("calm", true, 2) end)
  lu.assertEquals(hero.attack, 10)
  modules.reload(function() end, "second")
  lu.assertEquals(hero.attack, 2)
  modules.reload(function() stance("wild", true, 20) end, "second")
  lu.assertEquals(hero.attack, 20)
end

function TestTraitGroups.test_a_group_needs_an_each()
  fixture.rejects(function() rpg.trait("calm", { group = "stance" }) end, "`group` needs an `each`")
end

-- A spawn tests the 200 traits that select it, so a budget of 10,000,000 is 50,000 spawns at most.
function TestTraitGroups.test_the_search_for_the_last_trait_is_charged()
  for i = 1, 200 do
    rpg.trait("stance " .. i, { each = true, group = "stance" })
  end
  for i = 1, 199 do
    rpg.trait("gift " .. i, { each = "rare" })
  end
  local spawns = 0
  rpg.rule("spawner", { run = function()
    while true do
      rpg.spawn("twin"):despawn()
      spawns = spawns + 1
    end
  end })
  rpg.tick()
  fixture.reported_only("budget")
  lu.assertTrue(spawns > 40000 and spawns <= 50000, tostring(spawns))
end
