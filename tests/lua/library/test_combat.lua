local lu = require "luaunit"
local support = require "support"
local refused, rejects, share = support.refused, support.rejects, support.share

local combat, hero, orc

--- The life that a hit of fixed parts removes, from an orc at full life.
local function hit(damage, tags)
  orc.hp = orc.max_hp
  return combat.hit(hero, orc, { damage = damage, tags = tags })
end

local function set(entity, bases)
  for name, value in pairs(bases) do
    entity:set_base(name, value)
  end
end

TestCombat = {}

function TestCombat.setUp()
  combat = support.start("combat")
  hero, orc = rpg.spawn("hero"), rpg.spawn("orc", { tags = "beast.orc" })
end

function TestCombat.test_a_range_gives_every_whole_number_in_it()
  set(hero, { physical_min = 3, physical_max = 5 })
  hero:modify({ { "fire_min", add = 10 }, { "fire_max", add = 10 } })
  local seen = {}
  for _ = 1, 60 do
    seen[hit()] = true
  end
  lu.assertEquals(seen, { [13] = true, [14] = true, [15] = true })
end

function TestCombat.test_given_damage_replaces_the_bases_and_keeps_the_modifiers()
  set(hero, { physical_min = 3, physical_max = 5 })
  hero:modify({ { "cold_min", add = 7, only = "spell" }, { "cold_max", add = 7, only = "spell" } })
  lu.assertEquals({ hit({ fire = 20 }), hit({ fire = { 20, 20 } }, "spell"), (hit({ untyped = 4 })) }, { 20, 27, 4 })
  local removed = hit({ fire = { 0.25, 0.75 } })
  lu.assertTrue(removed > 0.25 and removed < 0.75)
end

function TestCombat.test_critical_hits()
  lu.assertEquals(hit({ fire = 10 }, { "critical" }), 15)
  hero:modify({ { "crit_chance", add = 0.25, only = "attack" }, { "crit_multiplier", add = 0.5 } })
  lu.assertAlmostEquals(share(600, function() return hit({ physical = 10 }) == 20 end), 0.25, 0.05)
  lu.assertEquals(share(50, function() return hit({ physical = 10 }, "spell") == 10 end), 1)
  set(hero, { crit_chance = 1 })
  lu.assertEquals(orc:take_damage(10, { source = hero }), 20)
  lu.assertEquals(orc:take_damage(10, { source = hero, raw = true }), 10)
end

function TestCombat.test_only_attacks_are_evaded()
  set(orc, { evasion = 100 })
  local evaded = 0
  local function count(_, ev) evaded = evaded + (ev.source == hero and 1 or 0) end
  rpg.trait("counter", { each = true, on_evaded = count })
  local missed = share(400, function() return select(2, hit({ physical = 1 })) == "cancelled" end)
  lu.assertAlmostEquals(missed, 0.5, 0.07)
  lu.assertEquals(evaded / 400, missed)
  lu.assertEquals(share(50, function() return hit({ fire = 1 }, "spell") end), 1)
  set(hero, { accuracy = 300 })
  lu.assertEquals(combat.evade_chance(hero, orc), 0.25)
  set(orc, { evasion = 1e6 })
  lu.assertEquals(combat.evade_chance(hero, orc), 0.75)
end

function TestCombat.test_armor_and_its_penetration()
  set(orc, { armor = 300 })
  lu.assertEquals(hit({ physical = 100, fire = 10 }), 35)
  set(hero, { armor_penetration = 0.5 })
  lu.assertEquals(hit({ physical = 100 }), 40)
end

function TestCombat.test_armor_below_zero_adds_damage_and_penetration_never_takes_any_away()
  support.start()
  rpg.stat("armor")
  rpg.stat("armor_penetration")
  combat = require "rpg.combat"
  hero, orc = rpg.spawn("hero"), rpg.spawn("orc")
  local figures = {}
  for _, armor in ipairs({ 100, 0, -50, -100, -300 }) do
    for _, penetration in ipairs({ -2, 0, 1, 3 }) do
      set(orc, { armor = armor })
      set(hero, { armor_penetration = penetration })
      figures[#figures + 1] = hit({ physical = 20 })
    end
  end
  lu.assertEquals(table.concat(figures, " "), "5 10 20 20 20 20 20 20 30 30 30 30 40 40 40 40 80 80 80 80")
end

function TestCombat.test_resistance_is_capped_before_it_is_penetrated()
  orc:modify({ tag = "resistance", add = 2 })
  lu.assertEquals(hit({ fire = 100, cold = 100, physical = 1 }), 51)
  set(hero, { fire_penetration = 0.25 })
  lu.assertEquals(hit({ fire = 100 }), 50)
  orc:modify({ "max_fire_res", add = 0.15 })
  lu.assertEquals(hit({ fire = 100 }), 35)
  orc:modify({ { "cold_res", set = -0.5 }, { "damage_taken", more = 1 } })
  lu.assertEquals(hit({ cold = 100 }), 300)
end

function TestCombat.test_converted_damage_is_scaled_and_resisted_as_its_new_type()
  hero:modify({ { "converted_to_fire", add = 0.4, only = "physical" }, { "damage", inc = 1, only = "fire" } })
  set(orc, { armor = 100, fire_res = 0.25 })
  lu.assertEquals(hit({ physical = 100, cold = 5 }), 30 + 60 + 5)
end

function TestCombat.test_conversion_makes_no_damage_and_takes_one_step()
  hero:modify({
    { "converted_to_fire", add = 1.5, only = "physical" },
    { "converted_to_cold", add = 0.5, only = "physical" },
    { "converted_to_lightning", add = 1, only = "fire" },
  })
  local parts
  rpg.trait("gauge", { each = true, on_took_damage = function(_, ev) parts = ev.parts end })
  hit({ physical = 100, fire = 8 })
  lu.assertEquals({ parts.physical, parts.fire, parts.cold, parts.lightning }, { 0, 75, 25, 8 })
end

function TestCombat.test_an_ordered_conversion_replaces_the_default()
  combat.conversion({ order = { "physical", "cold", "fire" } })
  combat.damage_type("holy")
  hero:modify({
    { "converted_to_cold", add = 0.5, only = "physical" }, { "converted_to_fire", add = 1, only = "cold" },
    { "extra_holy", add = 0.1, only = "physical" }, { "damage", inc = 1, only = "physical" },
  })
  set(orc, { cold_res = 0.75, fire_res = 0.5 })
  lu.assertEquals(hit({ physical = 100 }), 100 + 50 + 20)
end

function TestCombat.test_either_conversion_comes_before_a_critical_hit_is_multiplied()
  hero:modify({ { "converted_to_fire", add = 1 }, { "crit_multiplier", add = 1.5, only = "fire" } })
  lu.assertEquals(hit({ physical = 10 }, "critical"), 30)
  combat.conversion()
  lu.assertEquals(hit({ physical = 10 }, "critical"), 30)
end

function TestCombat.test_explain_lists_the_steps_of_the_hit_to_come()
  set(hero, { physical_min = 1, physical_max = 100, crit_chance = 1, leech = 0.5 })
  set(orc, { armor = 100 })
  local explanation, factors = combat.explain(hero, orc), {}
  for _, step in ipairs(explanation.steps) do
    factors[step.name] = step.before > 0 and step.after ~= step.before and step.after / step.before or nil
  end
  lu.assertEquals(factors, { ["critical hit"] = 1.5, taken = 0.5 })
  lu.assertStrContains(tostring(explanation), "heals hero by")
  lu.assertEquals(hit(), explanation.removed)
end

function TestCombat.test_hits_and_their_triggers_make_no_garbage()
  rpg.buff("scorched", { duration = 1 })
  rpg.trait("fiery", { triggers = { { on = "dealt_damage", chance = 0.5, to = "target", apply = "scorched" } } })
  hero:grant("fiery")
  set(hero, { physical_min = 1, physical_max = 3, crit_chance = 0.3, leech = 0.5, converted_to_fire = 0.5 })
  set(orc, { armor = 100, evasion = 30, thorns = 0.1 })
  local function kilobytes_after_hits()
    for _ = 1, 200 do
      combat.hit(hero, orc)
    end
    return collectgarbage("count")
  end
  local before, after = kilobytes_after_hits(), kilobytes_after_hits()
  lu.assertEquals(after, before)
  lu.assertTrue(orc.alive and orc.hp < 700 and orc:has("scorched"))
end

function TestCombat.test_leech_goes_by_the_life_removed_and_by_type()
  hero:modify({ { "leech", add = 0.1 }, { "leech", add = 0.4, only = "fire" } })
  hero.hp = 100
  set(orc, { armor = 100 })
  hit({ physical = 100, fire = 10 })
  lu.assertEquals(hero.hp, 110)
  orc:take_damage(100, { source = hero, tags = "periodic", raw = true })
  lu.assertEquals(hero.hp, 110)
end

function TestCombat.test_thorns_answer_attacks_and_not_each_other()
  set(orc, { thorns = 12, leech = 1 })
  set(hero, { thorns = 50, armor = 100 })
  hit({ physical = 10 })
  lu.assertEquals({ hero.hp, orc.hp }, { 994, 990 })
  hit({ fire = 10 }, "spell")
  lu.assertEquals(hero.hp, 994)
end

function TestCombat.test_more_damage_against_tags_of_the_target_and_of_its_active_buffs()
  rpg.buff("alight", { tags = "burn", when = "mana > 0" })
  hero:modify({ "damage", more = 0.5, only = combat.against("burn") })
  hero:modify({ "damage", more = 1, only = { combat.against("beast"), "cold" } })
  lu.assertEquals({ hit({ fire = 10 }), (hit({ cold = 10 })) }, { 10, 20 })
  orc:apply("alight")
  lu.assertEquals(hit({ fire = 10 }), 15)
  orc.mana = 0
  lu.assertEquals(hit({ fire = 10 }), 10)
end

function TestCombat.test_a_hit_is_tagged_only_with_what_was_asked_for()
  rpg.buff("hexed", { tags = { "curse", "magic" }, on_took_damage = function(self, ev) self.data.tags = ev.tags end })
  local hexed = orc:apply("hexed")
  combat.against("curse")
  combat.against("burn")
  hit({ fire = 1 })
  lu.assertEquals(hexed.data.tags, { attack = true, vs = true, ["vs.curse"] = true })
end

function TestCombat.test_a_damage_type_of_the_games_own()
  combat.damage_type("holy light")
  set(orc, { holy_light_res = 0.5 })
  set(hero, { converted_to_holy_light = 1 })
  lu.assertEquals(hit({ physical = 10 }), 5)
  rejects(function() combat.damage_type("holy light") end, "already defined", "test_combat.lua")
end

function TestCombat.test_what_the_game_declares_first_stands()
  support.start()
  rpg.stat("crit_chance", { base = 1 })
  rpg.damage_type("physical", { taken = "amount - 1" })
  combat = require "rpg.combat"
  hero, orc = rpg.spawn("hero"), rpg.spawn("orc", { armor = 500 })
  lu.assertEquals(hit({ physical = 10 }), 14)
end

function TestCombat.test_the_dead_and_the_despawned()
  set(orc, { thorns = 5, evasion = 1 })
  hero:despawn()
  rpg.tick(2)
  refused("gone", combat.hit(hero, orc))
  refused("gone", combat.hit(orc, hero))
  refused("gone", combat.evade_chance(hero, orc))
  lu.assertEquals(orc:take_damage(1000, { source = hero, tags = "attack" }), 1000)
  refused("dead", combat.hit(rpg.spawn("other"), orc))
end

function TestCombat.test_mistakes()
  rejects(function() combat.hit(hero, orc, { damge = {} }) end, "did you mean 'damage'?")
  rejects(function() combat.hit(hero, orc, { damage = { fier = 1 } }) end, "damage type 'fier' (did you mean 'fire'?)")
  rejects(function() combat.hit(hero, orc, { damage = { fire = { 5, 1 } } }) end, "'fire' must be a number or")
  rejects(function() combat.hit(hero, nil) end, "'target' must be an entity, not nil")
end
