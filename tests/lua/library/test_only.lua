-- `only` counts on every stat that a hit, a status, a proc or an ability reads.
local lu = require "luaunit"
local support = require "support"
local pass = support.pass

TestOnly = {}

--- Asserts what `measure(hero, orc, tag)` gives with the tag "lucky" and with another, for each case. A case is who
--- has the modifier, its stat, its operation and amount, and the two results; its named fields are bases of both.
local function assert_cases(cases, measure)
  for _, case in ipairs(cases) do
    local who, stat, operation, amount, with, without = table.unpack(case)
    local results = {}
    for i, tag in ipairs({ "lucky", "plain" }) do
      local bases = {}
      for name, value in pairs(case) do
        bases[name] = type(name) == "string" and value or nil
      end
      local entities = { hero = rpg.spawn("hero", bases), orc = rpg.spawn("orc", bases) }
      entities[who]:modify({ (stat:gsub("TAG", tag)), [operation] = amount, only = "lucky" })
      results[i] = measure(entities.hero, entities.orc, tag)
    end
    lu.assertEquals(results, { with, without }, stat)
  end
end

function TestOnly.test_in_a_hit()
  local combat = support.start("combat")
  combat.conversion()
  -- The life that the orc loses, less what the hero gains.
  assert_cases({
    { "hero", "damage", "more", 1, 400, 200 },
    { "hero", "fire_min", "add", 50, 250, 200 },
    { "hero", "crit_chance", "add", 1, 300, 200 },
    { "hero", "crit_multiplier", "add", 1, 500, 300, crit_chance = 1 },
    { "hero", "converted_to_cold", "add", 1, 100, 200, cold_res = 0.5 },
    { "hero", "extra_cold", "add", 0.5, 300, 200 },
    { "hero", "armor_penetration", "add", 1, 200, 150, armor = 100 },
    { "hero", "fire_penetration", "add", 0.5, 250, 200 },
    { "hero", "leech", "add", 0.25, 150, 200 },
    { "hero", "accuracy", "set", 9e12, 200, 0, evasion = 1, accuracy = 0, max_evade_chance = 1 },
    { "orc", "evasion", "add", 1, 0, 200, accuracy = 0, max_evade_chance = 1 },
    { "orc", "max_evade_chance", "set", 0, 200, 0, evasion = 1, accuracy = 0, max_evade_chance = 1 },
    { "orc", "armor", "add", 100, 150, 200 },
    { "orc", "armor_scale", "add", 200, 175, 150, armor = 100 },
    { "orc", "fire_res", "add", 0.5, 150, 200 },
    { "orc", "max_fire_res", "set", 0.5, 150, 125, fire_res = 1 },
    { "orc", "damage_taken", "inc", 1, 400, 200 },
    { "orc", "thorns", "add", 7, 207, 200 },
  }, function(hero, orc, tag)
    hero.hp = 500
    combat.hit(hero, orc, { damage = { physical = 100, fire = 100 }, tags = { "attack", tag } })
    return 1000 - orc.hp - (hero.hp - 500)
  end)
end

function TestOnly.test_vs_a_tag_counts_on_both_ends_of_a_range_and_on_the_chance_to_be_critical()
  local combat = support.start("combat")
  local hero, orc, rat = rpg.spawn("hero"), rpg.spawn("orc"), rpg.spawn("rat", { tags = "beast" })
  local only = combat.against("beast")
  hero:modify({ { "fire_min", add = 10, only = only }, { "fire_max", add = 11, only = only } })
  hero:modify({ "crit_chance", add = 1, only = only })
  local seen = {}
  for _ = 1, 20 do
    seen[combat.hit(hero, rat)], seen[combat.hit(hero, orc)] = "rat", "orc"
  end
  lu.assertEquals(seen, { [0] = "orc", [15] = "rat", [16.5] = "rat" })
end

function TestOnly.test_a_stat_that_is_read_for_the_whole_hit_sees_each_type_in_it()
  local combat = support.start("combat")
  local hero, orc = rpg.spawn("hero"), rpg.spawn("orc")
  hero:modify({ "crit_chance", add = 1, only = "fire" })
  lu.assertEquals(combat.hit(hero, orc, { damage = { cold = 10 } }), 10)
  lu.assertEquals(combat.hit(hero, orc, { damage = { cold = 10, fire = 10 } }), 30)
end

function TestOnly.test_in_an_ability()
  local abilities = support.start("abilities")
  local pulses
  for _, tag in ipairs({ "lucky", "plain" }) do
    abilities.define(tag, {
      tags = tag, cost = { mana = "10 + max_hp / 100" }, cast_time = 1, cooldown = 4, range = 5, channel_time = 2,
      on_channel = function() pulses = pulses + 1 end,
    })
  end
  local usual = "80 mana, 2 pulses, 0 charges, 1 s"
  assert_cases({
    { "hero", "TAG_mana_cost", "add", 5, "75 mana, 2 pulses, 0 charges, 1 s", usual },
    { "hero", "max_hp", "add", 1000, "70 mana, 2 pulses, 0 charges, 1 s", usual },
    { "hero", "TAG_cooldown", "add", 1, "80 mana, 2 pulses, 0 charges, 2 s", usual },
    { "hero", "cooldown_rate", "more", -0.5, "80 mana, 2 pulses, 0 charges, 2.5 s", usual },
    { "hero", "TAG_max_charges", "add", 1, "80 mana, 2 pulses, 1 charges, 1 s", usual },
    { "hero", "TAG_cast_time", "add", 2, "80 mana, 1 pulses, 0 charges, 3 s", usual },
    { "hero", "TAG_channel_time", "add", 1, "80 mana, 3 pulses, 0 charges, 1 s", usual },
    { "hero", "TAG_channel_period", "set", 0.5, "80 mana, 4 pulses, 0 charges, 1 s", usual },
    { "hero", "TAG_range", "add", -3, "range", usual },
    { "hero", "TAG_ready", "set", false, "unavailable", usual },
    { "hero", "silenced", "set", true, "silenced", usual },
    { "hero", "stunned", "set", true, "stunned", usual },
  }, function(hero, orc, tag)
    pulses, orc.x = 0, 3
    local _, reason = abilities.use(hero, tag, orc)
    pass(4)
    local info = abilities.inspect(hero, tag)
    abilities.interrupt(hero)
    return reason or ("%g mana, %d pulses, %g charges, %g s"):format(hero.mana, pulses, info.charges, info.ready_in)
  end)
end

function TestOnly.test_in_a_proc()
  local procs = support.start("procs")
  for _, tag in ipairs({ "lucky", "plain" }) do
    procs.define(tag, { cooldown = 3, tags = tag })
  end
  assert_cases({
    { "hero", "TAG_proc_chance", "set", 0, "chance", 3 },
    { "hero", "TAG_proc_cooldown", "add", 1, 4, 3 },
  }, function(hero, _, tag) return select(2, procs.try(hero, tag)) or procs.ready_in(hero, tag) end)
end

function TestOnly.test_in_an_ailment()
  local _, combat = support.start("statuses", "combat")
  local hero, orc = rpg.spawn("hero"), rpg.spawn("orc")
  combat.damage_type("holy", { tags = "blessed" })
  orc:modify({
    { "fire_res", add = 0.5, only = "periodic" }, { "damage_taken", more = 2, only = "burn" },
    { "damage_taken", more = 9, only = "blessed" },
  })
  orc:apply("burn", { source = hero, params = { per_second = 10 } })
  pass(4)
  lu.assertEquals({ 1000 - orc.hp, orc:take_damage({ fire = 10, holy = 1 }) }, { 60, 20 })
end
