-- Traits, by each and by grant.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

local equals = lu.assertEquals
local noting, noted, note_finish = fixture.noting, fixture.noted, fixture.note_finish

TestTraits = {}

local hero

function TestTraits.setUp()
  hero = fixture.start()
  rpg.trait("skill", {
    params = { rank = 1 }, tags = { "passive.combat" }, modifiers = { { "attack", add = "rank" } },
    on_start = noting("start"), on_finish = note_finish,
  })
end

function TestTraits.test_each_gives_a_trait_to_those_with_the_tag()
  rpg.trait("fur", { each = "beast" })
  equals({ rpg.spawn("wolf", { tags = { "beast.wolf" } }):has("fur"), hero:has("fur") }, { true, false })
end

function TestTraits.test_a_trait_is_outside_the_buff_pool()
  hero:grant("skill")
  equals({ hero:buffs(), hero:clear_buffs(), hero:dispel("passive") }, { {}, 0, 0 })
  hero.hp = 0
  equals({ hero:has("skill"), hero:has("passive"), hero.attack }, { true, true, 11 })
end

function TestTraits.test_there_is_one_instance_with_the_params_last_given()
  hero:grant("skill", { params = { rank = 5 } })
  local last = hero:grant("skill", { params = { rank = 2 } })
  equals(hero.attack, 12)
  hero:grant("skill")
  last:remove()
  equals(hero.attack, 12)
  noted("start")
end

function TestTraits.test_it_lasts_until_every_grant_is_removed()
  local first, second = hero:grant("skill"), hero:grant("skill")
  equals({ first:remove(), first:remove(), hero:has("skill") }, { true, false, true })
  equals({ second:remove(), hero:has("skill"), hero.attack }, { true, false, 10 })
  noted("start", "skill revoked")
end

function TestTraits.test_revoke_removes_every_grant()
  local old = hero:grant("skill")
  hero:grant("skill")
  hero:revoke("skill")
  noted("start", "skill revoked")
  hero:grant("skill")
  equals({ old:remove(), hero:has("skill") }, { false, true })
end

function TestTraits.test_a_trait_held_by_each_survives_revoke()
  rpg.trait("innate", { each = true, on_start = noting("innate"), on_finish = note_finish })
  hero:grant("innate"):remove()
  hero:grant("innate")
  hero:revoke("innate")
  equals(hero:has("innate"), true)
  noted("innate")
end

function TestTraits.test_a_granted_trait_survives_the_loss_of_its_each_tag()
  rpg.trait("fur", { each = "beast" })
  hero:add_tag("beast")
  local grant = hero:grant("fur")
  hero:remove_tag("beast")
  equals(hero:has("fur"), true)
  grant:remove()
  equals(hero:has("fur"), false)
end

function TestTraits.test_a_trait_may_revoke_itself_in_on_start()
  rpg.trait("once", { on_start = function() hero:revoke("once") end, on_finish = note_finish })
  equals({ hero:grant("once"):remove(), hero:has("once") }, { false, false })
  noted("once revoked")
end

function TestTraits.test_the_world_has_a_trait_only_by_grant()
  rpg.trait("innate", { each = true, modifiers = { { "attack", add = 5 } } })
  rpg.world:grant("skill")
  equals(rpg.world.attack, 11)
end
