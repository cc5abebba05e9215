-- Steps: formulas that change a hit, a heal or a buff before it lands; and the explanation of a hit.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"
local refused, rejects = fixture.refused, fixture.rejects

local hero, orc, last_parts, trait_count

--- Gives an entity a new trait with these steps.
local function give(entity, ...)
  trait_count = trait_count + 1
  rpg.trait("t" .. trait_count, { steps = { ... } })
  return entity:grant("t" .. trait_count)
end

--- The life that a hit from the hero removes.
local function hit(damage, tags)
  orc.hp = orc.max_hp
  return orc:take_damage(damage, { source = hero, tags = tags })
end

local function roll(damage)
  orc.hp = orc.max_hp
  return rpg.hit(hero, orc, { damage = damage })
end

--- The parts that land of a hit from the hero.
local function parts_of(damage, tags)
  hit(damage, tags)
  return last_parts
end

local function set_up()
  hero, trait_count = fixture.start(), 0
  rpg.stat("damage")
  for _, name in ipairs({ "physical", "cold", "fire" }) do
    rpg.stat(name .. "_res")
    rpg.damage_type(name, {
      scale = "damage", taken = ("amount * (1 - %s_res)"):format(name),
      tags = name ~= "physical" and "elemental" or nil,
    })
    for _, pattern in ipairs({ "%s_min", "%s_max", "to_%s", "extra_%s" }) do
      rpg.stat(pattern:format(name))
    end
  end
  orc = rpg.spawn("orc", { max_hp = 1000 })
end

local function set_up_with_gauge()
  set_up()
  rpg.trait("gauge", { on_took_damage = function(_, ev)
    last_parts = {}
    for name, amount in pairs(ev.parts) do
      last_parts[name] = amount ~= 0 and amount or nil
    end
  end })
  orc:grant("gauge")
end

TestSteps = { setUp = set_up_with_gauge }

function TestSteps.test_steps_run_in_order_before_their_effects_hook_and_by_priority()
  rpg.trait("late", {
    steps = { { amount = "ev.amount + 1" }, { amount = "ev.amount * 10" } },
    on_dealing_damage = function(_, ev) ev.amount = ev.amount + 5 end,
  })
  rpg.trait("early", { priority = 1, steps = { { amount = "ev.amount * 2" } } })
  hero:grant("late")
  hero:grant("early")
  lu.assertEquals(hit(3), (3 * 2 + 1) * 10 + 5)
  lu.assertEquals(orc:take_damage(3, { source = hero, raw = true }), 3)
end

function TestSteps.test_each_event_of_a_hit_has_its_place_around_scaling_and_mitigation()
  hero:modify({ "damage", more = 1 })
  orc:set_base("fire_res", 0.5)
  give(hero, { amount = "ev.amount + 1" })
  give(orc, { on = "taking_damage", amount = "ev.amount + 100" }, { on = "incoming_damage", amount = "ev.amount + 10" })
  lu.assertEquals(hit({ fire = 4 }), ((4 + 1) * 2 + 10) / 2 + 100)
end

function TestSteps.test_formulas_read_the_owner_both_parties_params_and_stacks()
  rpg.buff("edge", { max_stacks = 3, params = { by = 1 }, steps = {
    { amount = "ev.parts.fire + by * stacks + attack + ev.target.max_hp / 10 + ev.source.hp" },
  } })
  hero:apply("edge", { stacks = 2, params = { by = 3 } })
  hero.hp = 50
  lu.assertEquals(hit({ fire = 1, cold = 7 }), 1 + 6 + 10 + 100 + 50)
end

function TestSteps.test_amount_keeps_the_proportions_and_stops_at_zero()
  give(hero, { amount = "ev.amount - 10" })
  lu.assertEquals(parts_of({ fire = 30, cold = 10 }), { fire = 22.5, cold = 7.5 })
  lu.assertEquals(hit(4), 0)
end

function TestSteps.test_part_reads_stats_with_the_type_and_only_a_named_type_can_be_added()
  hero:modify({ "attack", add = 10, only = "elemental" })
  give(hero, { part = "amount + attack + TYPE_min" })
  hero:set_base("fire_min", 100)
  lu.assertEquals(parts_of({ physical = 1, fire = 2 }), { physical = 11, fire = 122 })
  give(hero, { type = "cold", part = "amount + 5" })
  lu.assertEquals(parts_of({ physical = 1 }), { physical = 11, cold = 5 })
end

function TestSteps.test_a_tag_counts_for_later_steps_for_scaling_and_for_hooks()
  give(hero, { when = "ev.amount > 5", tag = "heavy.blow" }, { when = "ev.tags.heavy", amount = "ev.amount + 1" })
  hero:modify({ "damage", more = 1, only = "heavy" })
  rpg.trait("witness", { on_took_damage = function(_, ev) fixture.note(ev.tags["heavy.blow"]) end })
  orc:grant("witness")
  lu.assertEquals({ hit({ fire = 5 }), hit({ fire = 6 }), hit({ fire = 5 }) }, { 5, 14, 5 })
  fixture.noted("nil", "true", "nil")
end

function TestSteps.test_a_condition_on_tags_and_values_is_judged_anew_for_each_hit()
  give(hero, { when = "ev.tags.a and up or ev.tags.b", amount = "ev.amount * 2" })
  for round = 1, 40 do
    hero.up = round % 2 == 0
    local other = "other" .. round
    lu.assertEquals({ hit(1, "a"), hit(1, { "a", other }), hit(1, { "b", other }), hit(1, other) },
      { hero.up and 2 or 1, hero.up and 2 or 1, 2, 1 })
  end
end

function TestSteps.test_cancel_stops_the_hit_and_the_steps_after_it()
  give(orc, { on = "incoming_damage", when = "ev.tags.weak", cancel = true }, { on = "taking_damage", heal = 1 })
  orc.hp = 500
  refused("cancelled", orc:take_damage(10, { tags = "weak" }))
  lu.assertEquals(orc.hp, 500)
  lu.assertEquals({ orc:take_damage(10), orc.hp }, { 10, 491 })
end

function TestSteps.test_a_chance_draws_dice_only_while_it_is_uncertain()
  give(hero, { chance = "attack / 40", amount = 2 })
  local total = 0
  for _ = 1, 400 do
    total = total + hit(1) - 1
  end
  lu.assertAlmostEquals(total / 400, 0.25, 0.06)
  local save = rpg.save()
  local next_number = rpg.random()
  rpg.load(save)
  hero:set_base("attack", 40)
  lu.assertEquals(hit(1), 2)
  hero:set_base("attack", -1)
  lu.assertEquals({ hit(1), rpg.random() }, { 1, next_number })
end

function TestSteps.test_a_step_acts_only_while_its_effect_does()
  rpg.buff("guard", { duration = 2, when = "up", steps = { { on = "taking_damage", amount = 1 } } })
  orc:apply("guard")
  lu.assertEquals(hit(9), 9)
  orc.up = true
  lu.assertEquals(hit(9), 1)
  rpg.tick(2)
  lu.assertEquals(hit(9), 9)
end

function TestSteps.test_heals_and_buffs_have_steps_too()
  rpg.buff("curse", { tags = "bad" })
  rpg.buff("doom", { tags = "worse" })
  give(orc,
    { on = "taking_heal", when = "ev.tags.potion", amount = "ev.amount / 2" },
    { on = "receiving_buff", when = "ev.tags.bad", duration = "ev.duration * 2" },
    { on = "receiving_buff", when = "ev.tags.worse", cancel = true })
  orc.hp = 1
  lu.assertEquals({ orc:heal(10, { tags = "potion" }), orc:heal(10) }, { 5, 10 })
  lu.assertEquals(orc:apply("curse", { duration = 3 }).remaining, 6)
  lu.assertNil(hero:apply("curse").remaining)
  orc:remove_buff("curse")
  lu.assertNil(orc:apply("curse").remaining)
  refused("cancelled", orc:apply("doom"))
end

function TestSteps.test_only_a_rolled_hit_is_rolled()
  give(hero, { roll = { "TYPE_min", "TYPE_max" } }, { roll = { 1, 3 } }, { roll = "attack", type = "cold" })
  hero:modify({ { "fire_min", add = 100 }, { "fire_max", add = 100 } })
  local seen = {}
  for _ = 1, 40 do
    seen[roll()] = true
  end
  lu.assertEquals(seen, { [111] = true, [112] = true, [113] = true })
  lu.assertEquals({ last_parts.fire, last_parts.cold, hit(1) }, { 100, 10, 1 })
end

function TestSteps.test_a_given_range_replaces_the_base_once_and_needs_no_step()
  lu.assertEquals(roll({ fire = 7, cold = { 2, 2 } }), 9)
  give(hero, { roll = { "TYPE_min", "TYPE_max" } }, { roll = 1, type = "fire" })
  for _, name in ipairs({ "fire_min", "fire_max", "cold_min", "cold_max" }) do
    hero:set_base(name, 100)
    hero:modify({ name, inc = 1 })
  end
  lu.assertEquals({ roll(), roll({ fire = 7 }), roll({}) }, { 401, 15, 1 })
end

function TestSteps.test_damage_added_after_an_ordered_conversion_has_not_been_converted()
  rpg.stat("might")
  for _, name in ipairs({ "iron", "ice", "ash" }) do
    rpg.damage_type(name, { scale = "might" })
  end
  hero:modify({ "might", inc = 1, only = "iron" })
  give(hero, { type = "ice", convert = 1, order = { "iron", "ice" } })
  lu.assertEquals(hit({ iron = 1 }), 2)
  give(hero, { type = "ice", part = "amount * 3 + 10" })
  lu.assertEquals(hit({ iron = 1 }), 3 * 2 + 10)
  give(hero, { type = "ice", extra = 1 })
  lu.assertEquals(hit({ iron = 1, ash = 0 }), 2 * (3 * 2 + 10))
  give(hero, { type = "ash", convert = 0.5 })
  lu.assertAlmostEquals(hit({ iron = 1 }), (3 * 2 + 10) + (3 + 10), 0.0001)
end

function TestSteps.test_a_hit_keeps_the_types_of_what_a_shield_absorbs()
  rpg.damage_type("ash")
  rpg.buff("bubble", { shield = 50 })
  give(orc, { on = "took_damage", when = "ev.tags.ash", to = "source", damage = 1 })
  orc:apply("bubble")
  local before = hero.hp
  lu.assertEquals({ hit({ ash = 5 }), hero.hp }, { 0, before - 1 })
end

function TestSteps.test_a_type_is_rolled_and_gained_from_the_moment_that_it_has_a_number()
  rpg.damage_type("acid")
  rpg.stat("acid_dice")
  rpg.stat("acid_gain")
  give(hero, { roll = "TYPE_dice" }, { extra = "TYPE_gain" })
  lu.assertEquals(roll(), 0)
  hero:set_base("acid_dice", 4)
  lu.assertEquals(roll(), 4)
  hero:modify({ "acid_gain", add = 0.5 })
  lu.assertEquals(roll(), 6)
  rpg.stat("untyped_dice", { base = 2 })
  lu.assertEquals(roll(), 9)
end

function TestSteps.test_a_damage_type_can_name_its_own_stats_by_TYPE()
  rpg.stat("holy_ward", { base = 2 })
  rpg.stat("holy_piercing", { base = 1 })
  rpg.damage_type("holy", { taken = "amount - TYPE_ward + source.TYPE_piercing" })
  lu.assertEquals(hit({ holy = 10 }), 9)
end

function TestSteps.test_mistakes()
  local function is_wrong(step, ...) fixture.raises(function() give(hero, step) end, ...) end
  is_wrong({ when = "up" }, "trait 't1'", "it does nothing")
  is_wrong({ name = "edge", amont = 1 }, "did you mean 'amount'?")
  is_wrong({ name = "edge", amount = "atack" }, "step 'edge'", "did you mean 'attack'?")
  fixture.raises(function() give(hero, { amount = 1 }, { amount = "amount" }) end, "step 2", "'amount'")
  is_wrong({ amount = "target.hp" }, "`ev.target`")
  is_wrong({ part = "TYPE_armor" }, "no damage type has a value named 'TYPE_armor'")
  is_wrong({ part = 1, type = "fier" }, "did you mean 'fire'?")
  is_wrong({ amount = 1, type = "fire" }, "`type` needs")
  is_wrong({ roll = { 1, 2, 3 } }, "{ low, high }")
  is_wrong({ roll = 1, on = "dealing_damage" }, "takes no `on`")
  is_wrong({ roll = 1, heal = 1 }, "can do nothing else")
  is_wrong({ roll = 1, cancel = true }, "`cancel` needs")
  is_wrong({ on = "took_damage", amount = 1 }, "yet to land")
  is_wrong({ on = "dying", cancel = true }, "yet to land")
  is_wrong({ on = "taking_heal", part = 1 }, "need a hit")
  is_wrong({ duration = 1 }, "'receiving_buff'")
  is_wrong({ convert = 0.5 }, "need a `type`")
  is_wrong({ part = 1, order = "fire" }, "`order` needs")
  is_wrong({ convert = "to_TYPE", order = { "fire", "fire" } }, "a type twice")
  is_wrong("amount", "table")
  lu.assertEquals(rpg.definitions("trait"), { "gauge" })
end

TestConversion = { setUp = set_up_with_gauge }

local ORDERED = { convert = "to_TYPE", extra = "extra_TYPE", order = { "physical", "cold", "fire" } }

function TestConversion.test_without_an_order_damage_takes_one_step_and_forgets_its_type()
  give(hero, { convert = "to_TYPE" })
  hero:modify({
    { "to_cold", add = 0.5, only = "physical" }, { "to_fire", add = 1, only = "cold" },
    { "damage", inc = 1, only = "physical" },
  })
  lu.assertEquals(parts_of({ physical = 100, cold = 8 }), { physical = 100, cold = 50, fire = 8 })
end

function TestConversion.test_in_an_order_it_goes_on_and_is_increased_as_each_type_that_it_has_been()
  give(hero, ORDERED)
  hero:modify({
    { "to_cold", add = 0.5, only = "physical" }, { "to_fire", add = 0.4, only = "cold" },
    { "damage", inc = 1, only = "physical" }, { "damage", inc = 0.5, only = "cold" },
    { "damage", inc = 0.25, only = "fire" }, { "damage", inc = 0.1, only = "elemental" },
  })
  lu.assertEquals(parts_of({ physical = 100 }), { physical = 50 * 2, cold = 78, fire = 57 })
  lu.assertEquals(parts_of({ physical = 100, cold = 10, fire = 100 }),
    { physical = 100, cold = 78 + 9.6, fire = 57 + 7.4 + 135 })
end

function TestConversion.test_it_never_goes_backwards_and_is_resisted_as_its_last_type()
  give(hero, ORDERED)
  hero:modify({ { "to_physical", add = 1, only = "fire" }, { "to_fire", add = 1, only = "cold" } })
  orc:modify({ { "cold_res", add = 1 }, { "fire_res", add = 0.5 } })
  lu.assertEquals(parts_of({ cold = 10, fire = 100 }), { fire = 55 })
end

function TestConversion.test_added_damage_counts_once_for_a_type_of_several_origins()
  give(hero, ORDERED)
  hero:modify({ { "to_fire", add = 1 }, { "damage", add = 6 } })
  lu.assertEquals(parts_of({ physical = 10, cold = 10, fire = 10 }), { fire = 36 })
end

function TestConversion.test_shares_above_the_whole_are_cut_and_leave_no_rounding_over()
  give(hero, { convert = "to_TYPE" })
  hero:modify({ { "to_cold", add = 1 }, { "to_fire", add = 2 }, { "to_physical", add = -5 } })
  lu.assertEquals({ hit({ physical = 1 }), last_parts }, { 1, { cold = 0.333333, fire = 0.666667 } })
end

function TestConversion.test_extra_damage_is_a_share_of_the_part_before_conversion_and_takes_nothing_from_it()
  give(hero, { convert = "to_TYPE", extra = "extra_TYPE" })
  hero:modify({ { "extra_fire", add = 0.2, only = "physical" }, { "damage", inc = 1, only = "physical" } })
  lu.assertEquals(parts_of({ physical = 100, cold = 10 }), { physical = 200, cold = 10, fire = 20 })
  hero:modify({ "to_cold", add = 1 })
  lu.assertEquals(parts_of({ physical = 100 }), { cold = 100, fire = 20 })
end

function TestConversion.test_extra_damage_in_an_order_goes_on_and_keeps_its_increases()
  give(hero, ORDERED)
  hero:modify({
    { "extra_cold", add = 0.5, only = "physical" }, { "extra_fire", add = 0.5, only = "cold" },
    { "damage", inc = 1, only = "physical" },
  })
  lu.assertEquals(parts_of({ physical = 100 }), { physical = 200, cold = 100, fire = 50 })
end

function TestConversion.test_a_named_type_needs_no_stats()
  give(hero, { when = "ev.tags.a", convert = 0.25, type = "fire" }, { when = "ev.tags.b", extra = 0.5, type = "fire" })
  lu.assertEquals(parts_of({ cold = 8, fire = 4 }, "a"), { cold = 6, fire = 6 })
  lu.assertEquals(parts_of({ cold = 8, fire = 4 }, "b"), { cold = 8, fire = 10 })
end

TestHitExplanations = { setUp = set_up }

--- A line for each step.
local function lines_of(explanation)
  local lines = {}
  for i, step in ipairs(explanation.steps) do
    lines[i] = ("%s: %g to %g%s"):format(step.name, step.before, step.after, step.active and "" or ", " .. step.note)
  end
  return lines
end

function TestHitExplanations.test_each_step_has_the_amounts_before_and_after()
  give(hero,
    { name = "range", roll = 10, type = "physical" }, { name = "kindle", convert = 0.5, type = "fire" },
    { name = "rage", when = "hp < 50", amount = 1 }, { name = "luck", chance = 0, amount = 1 })
  hero:modify({ "damage", inc = 1 })
  orc:set_base("fire_res", 0.5)
  rpg.buff("ward", { shield = 4 })
  orc:apply("ward")
  local explanation = rpg.explain_hit(hero, orc)
  lu.assertEquals(lines_of(explanation), {
    "given: 0 to 0", "range: 0 to 10", "kindle: 10 to 10", "rage: 10 to 10, only when hp < 50",
    "luck: 10 to 10, missed its chance of 0", "scale: 10 to 20", "taken: 20 to 15", "shield: 15 to 11",
    "life: 11 to 11",
  })
  local kindle = explanation.steps[3]
  lu.assertEquals({ kindle.from, kindle.parts }, { "t1", { physical = 5, fire = 5 } })
  lu.assertEquals({ explanation.removed, explanation.cancelled, rpg.hit(hero, orc) }, { 11, false, 11 })
  lu.assertStrContains(tostring(explanation), "a hit on orc from hero: 11\n")
  lu.assertStrContains(tostring(explanation), "t1: 5 physical + 5 fire")
end

function TestHitExplanations.test_it_foretells_the_dice_and_changes_nothing()
  rpg.buff("ward", { shield = 3 })
  rpg.buff("mark")
  give(hero, { roll = { 1, 100 } }, { chance = 0.5, cooldown = 1, amount = "ev.amount * 2" },
    { on = "dealt_damage", heal = "amount", apply = "mark", emit = "ping", run = fixture.noting("ran") })
  give(orc, { on = "incoming_damage", chance = 0.3, cancel = true })
  for _ = 1, 30 do
    rpg.tick()
    hero.hp, orc.hp = 1, 150
    hero:remove_buff("mark")
    orc:apply("ward")
    local before = rpg.checksum()
    local explanation = rpg.explain_hit(hero, orc)
    lu.assertEquals(rpg.checksum(), before)
    fixture.noted()
    local removed = rpg.hit(hero, orc)
    lu.assertEquals({ explanation.cancelled, explanation.removed }, { removed == nil, removed or 0 })
    fixture.noted(removed and "ran")
    orc:revive()
  end
end

function TestHitExplanations.test_a_hook_is_shown_and_not_run()
  rpg.trait("sly", { on_taking_damage = function(_, ev) ev.amount = 0 end })
  orc:grant("sly")
  local explanation = orc:explain_damage(5000, { type = "fire" })
  local hook, life = explanation.steps[3], explanation.steps[4]
  lu.assertEquals({ hook.from, hook.active, life.before, life.after }, { "sly", false, 5000, 1000 })
  lu.assertEquals({ explanation.removed, orc.alive }, { 1000, true })
end

function TestHitExplanations.test_refusals()
  orc.hp = 0
  refused("dead", rpg.explain_hit(hero, orc))
  orc:despawn()
  refused("gone", orc:explain_damage(1))
  refused("gone", rpg.explain_hit(orc, hero))
  rejects(function() hero:explain_damage(1, { type = "fier" }) end, "did you mean 'fire'?")
end
