-- Shields of points and of resources.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

local equals = lu.assertEquals
local note, noting, noted, note_finish = fixture.note, fixture.noting, fixture.noted, fixture.note_finish
local apply_all = fixture.apply_all

TestShields = {}

local hero

function TestShields.setUp()
  hero = fixture.start()
  rpg.damage_type("physical")
  rpg.damage_type("fire")
  rpg.resource("mana", { max = 20 })
end

function TestShields.test_a_buff_is_consumed_with_its_points()
  rpg.buff("barrier", { shield = "attack * 2", on_finish = note_finish })
  local barrier = hero:apply("barrier")
  hero:set_base("attack", 500)
  equals({ hero:take_damage(15), barrier.shield }, { 0, 5 })
  noted()
  equals({ hero:take_damage(5), barrier.valid, hero.hp }, { 0, false, 100 })
  noted("barrier consumed")
end

function TestShields.test_a_hit_that_is_wholly_absorbed_is_still_heard()
  rpg.buff("barrier", { shield = 20, on_took_damage = function(_, ev) note(ev.amount, ev.absorbed) end })
  hero:apply("barrier")
  hero:take_damage(15)
  noted("0 15")
end

function TestShields.test_shields_absorb_by_priority_then_oldest_first()
  rpg.buff("old", { shield = 10 })
  rpg.buff("new", { shield = 10 })
  rpg.buff("urgent", { shield = 10, priority = 1 })
  apply_all(hero, "old", "new", "urgent")
  hero:take_damage(14)
  equals({ hero:has("urgent"), hero:buff("old").shield, hero:buff("new").shield }, { false, 6, 10 })
end

function TestShields.test_a_shield_takes_from_the_parts_in_order_of_declaration()
  rpg.buff("barrier", { shield = 12 })
  rpg.trait("t", { each = true, on_took_damage = function(_, ev) note(ev.parts.physical, ev.parts.fire, ev.type) end })
  hero:apply("barrier")
  hero:take_damage({ fire = 5, physical = 10 })
  noted("0 3 fire")
end

function TestShields.test_a_typed_shield_absorbs_only_its_type()
  rpg.buff("fire ward", { shield = { amount = 10, type = "fire" } })
  local ward = hero:apply("fire ward")
  equals({ hero:take_damage({ fire = 4, physical = 7 }), ward.shield }, { 7, 6 })
end

function TestShields.test_a_resource_pays_for_all_of_a_hit_as_far_as_it_can()
  rpg.buff("mana shield", { shield = { resource = "mana" } })
  hero:apply("mana shield")
  equals({ hero:take_damage(15), hero.mana }, { 0, 5 })
  equals({ hero:take_damage(15), hero.mana, hero:has("mana shield") }, { 10, 0, true })
end

function TestShields.test_a_resource_pays_its_share_of_its_type()
  rpg.buff("mana shield", { shield = { resource = "mana", share = 0.25, type = "fire" } })
  hero:apply("mana shield")
  equals({ hero:take_damage({ fire = 8, physical = 8 }), hero.mana }, { 14, 18 })
end

function TestShields.test_applying_again_refills_a_shield()
  rpg.buff("barrier", { shield = "10 * stacks", max_stacks = 2 })
  hero:apply("barrier")
  hero:take_damage(7)
  equals(hero:apply("barrier").shield, 20)
end

function TestShields.test_a_shield_can_be_assigned()
  rpg.buff("barrier", { shield = 10, on_finish = note_finish })
  local barrier = hero:apply("barrier")
  barrier.shield = 30
  equals(hero:take_damage(25), 0)
  barrier.shield = 0
  noted("barrier consumed")
end

function TestShields.test_a_trait_or_item_outlasts_its_points()
  rpg.trait("bark", { each = true, shield = 3, on_finish = note_finish })
  rpg.item("buckler", { slot = "hand", shield = 4, on_finish = note_finish })
  hero:equip(rpg.make("buckler"))
  equals({ hero:take_damage(10), hero:take_damage(10), hero:has("bark") }, { 3, 10, true })
  noted()
end

function TestShields.test_a_dormant_shield_absorbs_nothing()
  rpg.buff("barrier", { shield = 10, when = "up" })
  hero:apply("barrier")
  equals(hero:take_damage(5), 5)
end

function TestShields.test_a_breaking_shield_may_despawn_its_owner()
  rpg.buff("bubble", { shield = 5, on_finish = function() hero:despawn() end })
  rpg.buff("other", { shield = 1, on_took_damage = noting("took") })
  apply_all(hero, "bubble", "other")
  hero:take_damage(500)
  equals(hero.valid, false)
  noted()
end

function TestShields.test_a_shield_that_renews_itself_absorbs_once_in_a_hit()
  rpg.buff("bubble", { shield = 5, on_finish = function() hero:apply("bubble") end })
  hero:apply("bubble")
  equals({ hero:take_damage(20), hero:buff("bubble").shield }, { 15, 5 })
end
