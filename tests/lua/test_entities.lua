-- Spawning, archetypes, queries and despawning.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

local equals = lu.assertEquals
local note, noting, noted, note_finish = fixture.note, fixture.noting, fixture.noted, fixture.note_finish
local note_tick, names, rejects, suggests = fixture.note_tick, fixture.names, fixture.rejects, fixture.suggests
local refused = fixture.refused

TestEntities = {}

local hero

function TestEntities.setUp()
  hero = fixture.start()
end

function TestEntities.test_the_fields_and_their_defaults()
  equals({ hero.id, hero.name, hero.valid, hero.alive }, { 1, "hero", true, true })
  equals({ hero.team, hero.x, hero.y, hero.z, hero.data }, { 0, 0, 0, 0, {} })
end

function TestEntities.test_team_and_position_are_given_and_assigned()
  local wolf = rpg.spawn("wolf", { team = 2, x = 1.5, y = -2, z = 3 })
  equals({ wolf.team, wolf.x, wolf.y, wolf.z }, { 2, 1.5, -2, 3 })
  wolf.team, wolf.x, wolf.y, wolf.z = 3, 4, 5, 6
  equals({ wolf.team, wolf.x, wolf.y, wolf.z }, { 3, 4, 5, 6 })
end

function TestEntities.test_the_other_fields_cannot_be_assigned()
  for field, value in pairs({ id = 5, name = "other", valid = false, alive = false, tags = {} }) do
    rejects(function() hero[field] = value end, field)
  end
end

function TestEntities.test_spawn_sets_bases_and_values()
  local wolf = rpg.spawn("wolf", { attack = 12, stunned = true, hp = 150, max_hp = 200, up = true })
  equals({ wolf:base("attack"), wolf:base("stunned"), wolf.hp, wolf.up }, { 12, true, 150, true })
  equals(rpg.spawn("overfull", { hp = 500 }).hp, 100)
end

function TestEntities.test_resources_fill_after_traits_apply()
  rpg.trait("hardy", { each = "dwarf", modifiers = { { "max_hp", add = 50 } } })
  equals(rpg.spawn("full", { tags = { "dwarf" } }).hp, 150)
  equals(rpg.spawn("hurt", { tags = { "dwarf" }, hp = 120 }).hp, 120)
end

function TestEntities.test_an_archetype_brings_options_traits_buffs_and_items()
  rpg.trait("hardy", { modifiers = { { "max_hp", add = 50 } } })
  rpg.buff("hungry", { duration = 3 })
  rpg.item("fangs", { slot = "mouth", modifiers = { { "attack", add = 1 } } })
  rpg.archetype("wolf", {
    tags = { "beast" }, team = 2, attack = 20, up = true,
    traits = { "hardy" }, buffs = { "hungry" }, items = { "fangs" },
  })
  local grey = rpg.spawn("Grey", { archetype = "wolf", x = 3 })
  equals({ grey.name, grey:is("beast"), grey.team, grey.x, grey.up }, { "Grey", true, 2, 3, true })
  equals({ grey.hp, grey.attack, grey:buff("hungry").remaining, grey:item("mouth").base }, { 150, 21, 3, "fangs" })
end

function TestEntities.test_spawn_options_override_the_archetype_even_with_zero()
  rpg.archetype("wolf", { team = 2, x = 5, attack = 20, up = true })
  local tame = rpg.spawn("tame", { archetype = "wolf", team = 0, x = 0, attack = 0, up = false })
  equals({ tame.team, tame.x, tame.attack, tame.up }, { 0, 0, 0, false })
  equals(rpg.spawn("wild", { archetype = "wolf" }).attack, 20)
end

function TestEntities.test_an_archetype_takes_a_made_item()
  rpg.item("fangs", { slot = "mouth" })
  rpg.affix("Sharp", { kind = "prefix", params = { n = { 4, 4 } }, modifiers = { { "attack", add = "n" } } })
  rpg.archetype("wolf", { items = { rpg.make("fangs", { affixes = { "Sharp" } }) } })
  equals(rpg.spawn("Grey", { archetype = "wolf" }).attack, 14)
end

function TestEntities.test_ids_count_up_and_are_not_reused()
  rpg.spawn("second"):despawn()
  rpg.tick(2)
  equals(rpg.spawn("third").id, 3)
  equals({ rpg.entity(1), rpg.entity(3).name, rpg.entity(2), (rpg.entity(4)) }, { hero, "third" })
end

function TestEntities.test_data_keeps_anything_for_one_entity()
  hero.data.friend, hero.data[1] = hero, print
  equals({ rpg.find("hero").data, rpg.spawn("other").data }, { { print, friend = hero }, {} })
end

function TestEntities.test_an_entity_always_has_the_same_handle()
  local seen = { [hero] = "found" }
  rpg.buff("b")
  local buff = hero:apply("b", { source = hero })
  for _, handle in ipairs({ rpg.entity(1), rpg.find("hero"), rpg.entities()[1], buff.owner, buff.source }) do
    equals(seen[handle], "found")
  end
end

function TestEntities.test_the_world_holds_values_and_cannot_die_or_despawn()
  local world = rpg.world
  world.up = true
  lu.assertNil((world:take_damage(1000)))
  world.hp = 0
  lu.assertNil((world:despawn()))
  equals({ world.id, world.valid, world.alive, rpg.entity(0) }, { 0, true, true, world })
  equals({ world.up, hero.up }, { true, false })
end

function TestEntities.test_no_query_each_or_trait_includes_the_world()
  rpg.trait("everyone", { each = true })
  rpg.rule("ongoing", { each = true, run = function(e) note(e.name) end })
  rpg.rule("event", { each = true, on = "ping", run = noting("ping") })
  rpg.world:emit("ping")
  rpg.tick()
  noted("hero")
  equals({ rpg.entities(), rpg.near({ x = 0, y = 0 }, 5), rpg.world:has("everyone") }, { { hero }, { hero }, false })
  lu.assertNil(rpg.find(rpg.world.name))
end

function TestEntities.test_find_gives_the_oldest_of_a_name_or_nil()
  local twin = rpg.spawn("hero")
  equals(rpg.find("hero"), hero)
  hero:despawn()
  equals(rpg.find("hero"), twin)
  lu.assertNil(rpg.find("nobody"))
end

function TestEntities.test_entities_lists_the_oldest_first_with_the_dead()
  rpg.spawn("a", { tags = { "beast.wolf" } }).hp = 0
  hero:despawn()
  rpg.tick(2)
  rpg.spawn("b")
  rpg.spawn("c", { tags = { "beast" } })
  equals({ names(rpg.entities()), names(rpg.entities("beast")) }, { { "a", "b", "c" }, { "a", "c" } })
  equals(rpg.entities("unheard of"), {})
end

function TestEntities.test_distance_is_in_three_dimensions()
  equals(hero:distance(rpg.spawn("other", { x = 2, y = -3, z = 6 })), 7)
  equals(hero:distance(rpg.spawn("far", { x = 3e12, y = 4e12 })), 5000000000000)
end

function TestEntities.test_near_lists_the_living_nearest_first_then_oldest()
  rpg.spawn("edge", { x = 3, y = 4 })
  rpg.spawn("right", { x = 2, tags = { "beast" } })
  rpg.spawn("left", { x = -2 })
  rpg.spawn("close", { z = 1, tags = { "beast.wolf" } })
  rpg.spawn("outside", { x = 5.000001 })
  rpg.spawn("above", { z = 6 })
  rpg.spawn("corpse").hp = 0
  equals(names(rpg.near(hero, 5)), { "close", "right", "left", "edge" })
  equals(names(rpg.near(hero, 5, "beast")), { "close", "right" })
  equals(names(rpg.near({ x = 0, y = 0 }, 0)), { "hero" })
end

function TestEntities.test_near_agrees_with_a_search_of_everyone_as_they_move()
  local crowd = {}
  for index = 1, 60 do
    crowd[index] = rpg.spawn("e")
  end
  for _, radius in ipairs({ 1, 7, 40, 150, 1e12 }) do
    local expected = {}
    for _, entity in ipairs(crowd) do
      entity.x, entity.y = rpg.random(-100, 100), rpg.random(-20, 20)
      if entity.x ^ 2 + entity.y ^ 2 <= radius ^ 2 then
        expected[#expected + 1] = entity
      end
    end
    table.sort(expected, function(a, b) return a.x ^ 2 + a.y ^ 2 < b.x ^ 2 + b.y ^ 2 end)
    equals(rpg.near(hero, radius), expected)
  end
end

function TestEntities.test_tags_are_added_and_removed()
  hero:add_tag("beast.wolf")
  equals({ hero:is("beast"), hero.tags["beast.wolf"], rpg.entities("beast") }, { true, true, { hero } })
  hero:add_tag("beast.bear")
  hero:remove_tag("beast.wolf")
  equals({ hero:is("beast"), hero:is("beast.wolf") }, { true, false })
  hero:remove_tag("beast.bear")
  equals({ hero:is("beast"), rpg.entities("beast") }, { false, {} })
  rejects(function() hero.tags.beast = true end)
end

function TestEntities.test_what_goes_by_each_follows_a_tag()
  rpg.resource("mana", { max = 30, each = "mage" })
  rpg.trait("arcane", { each = "mage", modifiers = { { "attack", add = 1 } } })
  rpg.rule("greet", { each = "mage", run = note_tick })
  rpg.tick()
  hero:add_tag("mage")
  equals({ hero.mana, hero.attack }, { 30, 11 })
  rpg.tick()
  hero:remove_tag("mage")
  equals({ hero.mana, hero.attack }, { 0, 10 })
  rpg.tick()
  hero:add_tag("mage")
  rpg.tick()
  noted("2", "4")
end

function TestEntities.test_despawning_takes_effect_at_once()
  rpg.buff("buff", { keep_on_death = true, on_finish = note_finish })
  hero:apply("buff")
  equals(hero:despawn(), true)
  noted("buff despawn")
  equals({ hero.valid, hero.alive, rpg.entities(), rpg.near({ x = 0, y = 0 }, 1) }, { false, false, {}, {} })
  equals({ rpg.find("hero"), (rpg.entity(1)) }, {})
end

function TestEntities.test_despawning_finishes_traits_and_equipment_too()
  rpg.trait("trait", { each = true, on_finish = note_finish })
  rpg.item("item", { slot = "hand", on_finish = note_finish })
  rpg.spawn("other")
  hero:despawn()
  noted("trait despawn")
  local other = rpg.find("other")
  other:equip(rpg.make("item"))
  other:despawn()
  noted("trait despawn", "item despawn")
end

local function refuses_every_action(entity)
  refused("gone", entity:despawn())
  refused("gone", entity:take_damage(1))
  refused("gone", entity:heal(1))
  refused("gone", entity:revive())
  refused("gone", entity:set_base("attack", 1))
  refused("gone", entity:modify({ "attack", add = 1 }))
  refused("gone", entity:watch("hp", print))
  refused("gone", entity:apply("buff"))
  refused("gone", entity:remove_buff("buff"))
  refused("gone", entity:dispel("magic"))
  refused("gone", entity:clear_buffs())
  refused("gone", entity:grant("trait"))
  refused("gone", entity:revoke("trait"))
  refused("gone", entity:equip(rpg.make("item")))
  refused("gone", entity:unequip("hand"))
  refused("gone", entity:emit("ping"))
  refused("gone", entity:emit_after(1, "ping"))
  refused("gone", entity:chase("x", 1, { rate = 1 }))
  refused("gone", entity:stop_chase("x"))
  refused("gone", entity:add_tag("new"))
  refused("gone", entity:remove_tag("new"))
  entity.hp, entity.x, entity.up = 1, 1, true
end

function TestEntities.test_every_action_on_the_despawned_is_refused_and_assignments_do_nothing()
  rpg.buff("buff", { tags = { "magic" } })
  rpg.trait("trait")
  rpg.item("item", { slot = "hand" })
  hero:despawn()
  refuses_every_action(hero)
  equals({ hero.hp, hero.x, hero.up }, { 100, 0, false })
  rpg.tick()
  local heir = rpg.spawn("heir")
  refuses_every_action(hero)
  equals({ heir.valid, heir.hp, heir.x, heir.up }, { true, 100, 0, false })
end

function TestEntities.test_a_typo_is_an_error_on_the_despawned_too()
  hero:despawn()
  suggests(function() hero.hpp = 1 end, "hpp", "hp")
  suggests(function() hero:emit("pign") end, "pign", "ping")
end

function TestEntities.test_values_stay_readable_through_the_tick_that_handles_despawned()
  rpg.rule("farewell", { on = "despawned", run = function(e) note(e.hp, e.x, e.data.word); e.data.seen = true end })
  rpg.rule("later in that tick", { run = function() note(hero.attack) end })
  hero.hp, hero.x, hero.data.word = 7, 3, "bye"
  hero:despawn()
  rpg.tick()
  noted("7 3 bye", "10")
  equals({ hero.id, hero.name, hero.valid, hero.alive }, { 1, "hero", false, false })
  for _, field in ipairs({ "hp", "attack", "up", "x", "team", "data", "tags" }) do
    rejects(function() return hero[field] end, "despawned")
  end
  rejects(function() hero:get("attack") end, "despawned")
  rejects(function() hero:eval("hp") end, "despawned")
end

function TestEntities.test_handles_into_a_despawned_entity_are_spent()
  local handles = { hero:modify({ "attack", add = 1 }), hero:watch("hp", print), hero:emit_after(5, "ping") }
  hero:despawn()
  rpg.tick()
  local heir = rpg.spawn("heir")
  heir:modify({ "attack", add = 1 })
  for _, handle in ipairs(handles) do
    equals(handle:remove(), false)
  end
  equals(heir.attack, 11)
end

function TestEntities.test_an_entity_may_be_despawned_while_it_spawns()
  rpg.trait("doomed", { each = "doomed", on_start = function(self) self.owner:despawn() end })
  rpg.buff("late", { on_start = noting("late") })
  rpg.archetype("spark", { tags = { "doomed" }, buffs = { "late" } })
  rpg.spawn("spark", { archetype = "spark" })
  rpg.tick(2)
  equals(rpg.entities(), { hero })
  noted()
end

function TestEntities.test_a_source_that_is_long_gone_is_still_the_source()
  rpg.buff("poison", { instances = "per_source" })
  rpg.rule("log", { on = "took_damage", run = function(_, ev) note(ev.source.name, ev.source.valid) end })
  local archer, mage = rpg.spawn("archer"), rpg.spawn("mage")
  archer:despawn()
  mage:despawn()
  rpg.tick(2)
  lu.assertIs(hero:apply("poison", { source = archer }).source, archer)
  lu.assertIs(hero:apply("poison", { source = mage }).source, mage)
  equals(#hero:buffs(), 2)
  hero:clear_buffs()
  rpg.tick(2)
  hero:take_damage(1, { source = archer })
  rpg.load((rpg.save()))
  rpg.tick()
  noted("archer false")
  rejects(function() return archer.hp end, "despawned")
end

function TestEntities.test_a_source_from_before_a_load_is_not_taken_for_the_entity_that_has_its_id_now()
  rpg.buff("poison")
  local saved = rpg.save()
  local stranger = rpg.spawn("stranger")
  rpg.load(saved)
  equals(rpg.spawn("newcomer").id, stranger.id)
  lu.assertNil(hero:apply("poison", { source = stranger }).source)
end
