-- Modifiers that count only for some reads: `any_of`, `none_of`, the tags of damage types, and `target.NAME`.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"
local rejects = fixture.rejects

local hero, orc

local function attack_with(...) return hero:get("attack", { tags = { ... } }) end
local function hit(damage) return orc:take_damage(damage, { source = hero }) end

TestFilters = {}

function TestFilters.setUp()
  hero = fixture.start()
  orc = rpg.spawn("orc", { max_hp = 1000 })
  rpg.stat("damage")
  rpg.stat("guard")
  rpg.damage_type("fire", { scale = "damage", taken = "amount - guard", tags = "elemental.hot" })
  rpg.damage_type("steel", { scale = "damage", taken = "amount - guard" })
end

function TestFilters.test_any_of_counts_once_for_one_tag_or_several()
  hero:modify({ "attack", add = 1, any_of = { "axe", "sword" } })
  lu.assertEquals(
    { hero.attack, attack_with("bow"), attack_with("axe"), attack_with("sword.long"), attack_with("axe", "sword") },
    { 10, 10, 11, 11, 11 })
end

function TestFilters.test_none_of_counts_for_a_plain_read_too()
  hero:modify({ "attack", add = 1, none_of = { "spell", "trap.fire" } })
  lu.assertEquals({ hero.attack, attack_with("trap"), attack_with("spell.fire"), attack_with("bow", "trap.fire") },
    { 11, 11, 10, 10 })
end

function TestFilters.test_all_three_must_hold_and_explain_says_which_does_not()
  hero:modify({ "attack", add = 1, only = "melee", any_of = { "axe", "sword" }, none_of = "thrown" })
  lu.assertEquals(attack_with("melee", "axe"), 11)
  for word, tags in pairs({ melee = { "axe" }, sword = { "melee" }, thrown = { "melee", "axe", "thrown" } }) do
    local explanation = hero:explain("attack", { tags = tags })
    lu.assertEquals({ explanation.value, explanation.modifiers[1].active }, { 10, false })
    lu.assertStrContains(explanation.modifiers[1].why, word)
  end
end

function TestFilters.test_tags_reach_the_stats_that_a_stat_is_made_of()
  rpg.stat("power", { base = "attack * 2 + world.attack" })
  hero:modify({ "attack", add = 1, only = "axe" })
  lu.assertEquals({ hero:get("power", { tags = "axe" }), hero.power }, { 32, 30 })
  rpg.world:modify({ "attack", add = 5, only = "axe" })
  lu.assertEquals({ hero:get("power", { tags = "axe" }), hero.power }, { 37, 30 })
end

function TestFilters.test_more_sets_of_tags_than_a_cache_holds()
  for i = 1, 300 do
    hero:modify({ "attack", add = i, only = "tag" .. i })
  end
  for round = 0, 1 do
    for i = 1, 300 do
      lu.assertEquals(attack_with("tag" .. i), 10 + i + round)
    end
    hero:set_base("attack", 11)
  end
end

function TestFilters.test_filters_and_targets_outlast_a_save()
  hero:modify({ { "attack", add = 1, any_of = { "a", "b" }, none_of = "c" }, { "attack", add = "target.max_hp" } })
  rpg.load((rpg.save()))
  lu.assertEquals({ hero.attack, attack_with("b"), attack_with("b", "c"), hero:get("attack", { target = orc }) },
    { 10, 11, 10, 1010 })
end

function TestFilters.test_a_damage_types_tags_count_for_its_part_on_both_sides()
  hero:modify({ { "damage", more = 1, only = "elemental" }, { "damage", add = 100, none_of = "elemental" } })
  orc:modify({ "guard", add = 1, only = "elemental.hot" })
  lu.assertEquals({ hit({ fire = 10 }), hit({ steel = 10 }), hit({ fire = 10, steel = 10 }) }, { 19, 110, 129 })
  rpg.tag_damage_type("steel", "elemental")
  lu.assertEquals(hit({ steel = 10 }), 20)
end

function TestFilters.test_a_modifier_reads_the_target_of_each_hit_as_it_is_then()
  local rat = rpg.spawn("rat")
  hero:modify({ "damage", more = 1, when = "target.hp < target.max_hp / 2" })
  hero:modify({ "damage", add = "target.attack / 10" })
  orc.hp = 505
  lu.assertEquals({ hit({ steel = 9 }), hit({ steel = 9 }), rat:take_damage({ steel = 9 }, { source = hero }) },
    { 10, 20, 10 })
  orc:modify({ "attack", add = 10 })
  lu.assertEquals(hit({ steel = 9 }), 22)
end

function TestFilters.test_without_a_target_such_a_modifier_does_not_count()
  rpg.stat("power", { base = "attack * 2" })
  hero:modify({ "attack", add = "target.hp + 1" })
  lu.assertEquals({ hero.power, hero:get("power", { target = orc }), hero:get("power", { target = hero }) },
    { 20, 2022, 222 })
  lu.assertStrContains(hero:explain("attack").modifiers[1].why, "target")
end

function TestFilters.test_two_that_read_each_other_see_plain_values()
  hero:modify({ "attack", add = "target.attack" })
  orc:modify({ "attack", add = "target.attack * 2" })
  lu.assertEquals({ hero:get("attack", { target = orc }), orc:get("attack", { target = hero }) }, { 20, 30 })
end

function TestFilters.test_mistakes()
  rejects(function() hero:modify({ "attack", add = 1, any_of = { 5 } }) end, "any_of")
  rejects(function() hero:modify({ "attack", add = 1, none_of = true }) end, "none_of")
  rejects(function() hero:modify({ "attack", add = "target.atack" }) end, "did you mean 'attack'?")
  rejects(function() rpg.stat("odd", { base = "target.hp" }) end, "only in a modifier")
  rejects(function() hero:get("attack", { target = "orc" }) end, "'target' must be an entity")
  rejects(function() rpg.tag_damage_type("fier", "hot") end, "did you mean 'fire'?")
end

function TestFilters.test_a_read_from_another_base_follows_its_bounds()
  rpg.stat("cap", { base = 20 })
  rpg.stat("power", { max = "cap", round = "floor" })
  hero:modify({ "power", inc = 0.5, when = "hp > 0" })
  local function power(base, query)
    query.base = base
    return hero:get("power", query)
  end
  lu.assertEquals({ power(5, {}), power(5, {}), power(50, {}) }, { 7, 7, 20 })
  hero:modify({ "cap", add = 10, only = "fire" })
  lu.assertEquals({ power(50, {}), power(50, { tags = "fire" }), power(50, {}) }, { 20, 30, 20 })
  hero:modify({ "cap", add = "target.hp / 100" })
  lu.assertEquals({ power(50, { target = orc }), power(50, { target = hero }), power(50, {}) }, { 30, 21, 20 })
end
