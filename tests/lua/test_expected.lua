-- The mean of a hit, against sums worked out here and against the mean of many real hits.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

local LIFE = 1000000000
local TYPES = { "steel", "frost", "flame" }

--- A world with the library's formula. Returns the module.
local function library()
  rpg.reset({ tick_rate = 1, seed = 1 })
  rpg.resource("hp", { max = LIFE, life = true })
  return require "rpg.combat"
end

--- A world with three types that `power` scales and `taken` reduces, and a trait that rolls them before `steps`.
--- Returns an attacker with these values, and a target.
local function duel(values, steps, taken)
  rpg.reset({ tick_rate = 1, seed = 1 })
  rpg.resource("hp", { max = LIFE, life = true })
  rpg.stat("power")
  rpg.stat("guard", { base = 15 })
  for _, name in ipairs(TYPES) do
    rpg.stat(name .. "_low")
    rpg.stat(name .. "_high")
    rpg.damage_type(name, { scale = "power", taken = taken })
  end
  rpg.trait("fighter", { each = true, steps = { { roll = { "TYPE_low", "TYPE_high" } }, table.unpack(steps or {}) } })
  return rpg.spawn("knight", values), rpg.spawn("troll")
end

local SWORD = { steel_low = 10, steel_high = 30 }

--- The mean of `f` over the whole numbers from `low` to `high`.
local function mean_over(low, high, f)
  local sum = 0
  for roll = low, high do
    sum = sum + f(roll)
  end
  return sum / (high - low + 1)
end

local function assert_exact(mean, amount)
  lu.assertAlmostEquals(mean.amount, amount, 1e-5)
  lu.assertTrue(mean.exact)
end

--- Asserts that the amount and each part are within 4.5 standard errors of the means of real hits.
local function assert_as_real_hits(attacker, target, options)
  local count, sums, squares = 3000, {}, {}
  local function tally(key, amount)
    sums[key], squares[key] = (sums[key] or 0) + amount, (squares[key] or 0) + amount * amount
  end
  local mean = rpg.expected_hit(attacker, target, options)
  rpg.trait("tally", { on_took_damage = function(_, ev)
    for name in pairs(mean.parts) do
      tally(name, ev.parts[name])
    end
  end })
  target:grant("tally")
  for _ = 1, count do
    tally("all", rpg.hit(attacker, target, options) or 0)
  end
  lu.assertTrue(sums.all > 0)
  for key, sum in pairs(sums) do
    local error_of_mean = math.sqrt(math.max(0, squares[key] / count - (sum / count) ^ 2) / count)
    lu.assertAlmostEquals(key == "all" and mean.amount or mean.parts[key], sum / count, 4.5 * error_of_mean + 1e-4, key)
  end
  return mean
end

TestExpectedOfFormulas = {}

function TestExpectedOfFormulas.test_the_librarys()
  local combat = library()
  local knight = rpg.spawn("knight", { physical_min = 10, physical_max = 90, fire_min = 1.5, fire_max = 40,
    cold_min = 3, cold_max = 70, crit_chance = 0.3, converted_to_fire = 0.25, armor_penetration = 0.5 })
  knight:modify({ { "damage", inc = 1, only = { "fire", "critical" } }, { "damage", add = 4, only = "cold" } })
  local thief = rpg.spawn("thief", { armor = 100, evasion = 25, fire_res = 0.4, cold_res = -0.2, thorns = 1 })
  lu.assertIs(combat.expected, rpg.expected_hit)
  local mean = assert_as_real_hits(knight, thief)
  lu.assertEquals({ mean.exact, mean.hit_chance, mean.uncounted }, { true, 0.8, {} })
  lu.assertAlmostEquals(mean.parts.physical + mean.parts.fire + mean.parts.cold, mean.amount, 1e-9)
end

function TestExpectedOfFormulas.test_a_spell_has_its_own_ranges_and_tags()
  local combat = library()
  local mage, thief = rpg.spawn("mage", { physical_min = 5, physical_max = 9 }), rpg.spawn("thief", { evasion = 100 })
  mage:modify({ "damage", inc = 0.5, only = "spell" })
  local mean = combat.expected(mage, thief, { damage = { fire = { 10, 21 }, untyped = { 1, 2 } }, tags = "spell" })
  lu.assertEquals({ mean.parts, mean.hit_chance }, { { fire = 23.25, untyped = 1.5 }, 1 })
end

function TestExpectedOfFormulas.test_ordered_conversion()
  library().conversion({ order = { "physical", "lightning", "cold", "fire" } })
  local witch = rpg.spawn("witch", { physical_min = 20, physical_max = 200, cold_min = 5, cold_max = 50,
    crit_chance = 0.1 })
  witch:modify({
    { "converted_to_cold", add = 0.6, only = "physical" }, { "converted_to_fire", add = 0.5, only = "cold" },
    { "extra_lightning", add = 0.2, only = "physical" }, { "damage", inc = 0.5, only = "physical" },
    { "damage", more = 1, only = "cold" },
  })
  lu.assertTrue(assert_as_real_hits(witch, rpg.spawn("troll", { fire_res = 0.5 })).exact)
end

function TestExpectedOfFormulas.test_armour_that_depends_on_the_size_of_the_hit()
  local knight, troll = duel(SWORD, {}, "amount * amount / (amount + guard)")
  assert_exact(assert_as_real_hits(knight, troll), mean_over(10, 30, function(x) return x * x / (x + 15) end))
end

function TestExpectedOfFormulas.test_whatever_is_not_linear_in_a_step()
  for _, case in ipairs({
    { { part = "amount - guard" }, function(x) return math.max(0, x - 15) end },
    { { part = "25 - amount" }, function(x) return math.max(0, 25 - x) end },
    { { part = "min(amount, 22)" }, function(x) return math.min(x, 22) end },
    { { part = "floor(amount / 4)" }, function(x) return x // 4 end },
    { { part = "600 / amount" }, function(x) return 600 / x end },
    { { part = "amount * ev.parts.steel" }, function(x) return x * x end },
    { { part = "pick(guard > 0, amount, 2) * amount" }, function(x) return x * x end },
    { { part = "amount * pick(guard < 0, 1, pick(guard > 0, amount, 2))" }, function(x) return x * x end },
    { { part = "pick(guard > 0, amount, amount * 2) - 15" }, function(x) return math.max(0, x - 15) end },
    { { on = "taking_damage", amount = "ev.amount - guard" }, function(x) return math.max(0, x - 15) end },
    { { when = "ev.amount == 13", part = "amount * 100" }, function(x) return x == 13 and 1300 or x end },
    { { on = "incoming_damage", chance = "ev.amount / 40", cancel = true }, function(x) return x * (1 - x / 40) end },
    { { type = "frost", extra = "amount / 10" }, function(x) return x + x * x / 10 end },
    { { type = "steel", roll = { 0, "amount" } }, function(x) return x * 1.5 end },
  }) do
    assert_exact(rpg.expected_hit(duel(SWORD, { case[1] })), mean_over(10, 30, case[2]))
  end
end

function TestExpectedOfFormulas.test_a_flat_reduction_in_taken()
  local mean = rpg.expected_hit(duel(SWORD, {}, "amount - guard"))
  assert_exact(mean, mean_over(10, 30, function(x) return math.max(0, x - 15) end))
end

function TestExpectedOfFormulas.test_floors_and_caps_of_the_scaling_stat()
  for _, case in ipairs({
    { { "power", at_most = 27 }, function(x) return math.min(x, 27) end },
    { { "power", at_least = 12 }, function(x) return math.max(x, 12) end },
    { { "power", add = -14 }, function(x) return math.max(x - 14, 0) end },
    { { { "power", at_least = 4 }, { "power", at_most = 36 } }, function(x) return math.min(math.max(x, 4), 36) end },
  }) do
    local knight, troll = duel({ steel_low = 2, steel_high = 38 })
    knight:modify(case[1])
    assert_exact(rpg.expected_hit(knight, troll), mean_over(2, 38, case[2]))
  end
end

function TestExpectedOfFormulas.test_a_roll_of_zero_takes_its_type_out_of_the_hit()
  local knight, troll = duel({ steel_low = 10, steel_high = 10, flame_high = 3 },
    { { when = "ev.tags.flame", part = "amount * 2" } })
  assert_exact(rpg.expected_hit(knight, troll), (10 + 22 + 24 + 26) / 4)
end

function TestExpectedOfFormulas.test_a_chance_to_roll_more()
  local knight, troll = duel(SWORD, { { chance = 0.25, type = "flame", roll = { 1, 6 } } }, "min(amount, 4)")
  lu.assertEquals(rpg.expected_hit(knight, troll).parts, { steel = 4, flame = 0.75 })
end

function TestExpectedOfFormulas.test_random_formulas()
  local steps = {
    { chance = 0.3, tag = "lucky" }, { when = "ev.tags.lucky", part = "amount * 3" }, { part = "amount + 2" },
    { type = "frost", convert = 0.4 }, { type = "flame", extra = 0.3, order = TYPES }, { type = "frost", part = "7" },
    { on = "incoming_damage", chance = 0.2, cancel = true }, { on = "incoming_damage", part = "amount - 3" },
    { on = "taking_damage", amount = "ev.amount / 2" }, { on = "taking_damage", amount = "ev.amount + 9" },
    { amount = "min(ev.amount, 14)" }, { when = "ev.parts.frost > 4", chance = 0.5, part = "amount * 2" },
  }
  for seed = 1, 60 do
    rpg.reset({ seed = seed })
    local chosen = {}
    for i = 1, 4 do
      chosen[i] = steps[rpg.random(1, #steps)]
    end
    local low, bonus = rpg.random(0, 3), rpg.random(0, 1) * 5
    local knight, troll = duel({}, chosen, seed % 3 == 0 and "amount * 0.5 + 1" or nil)
    knight:modify({ { "power", add = bonus, only = "steel" }, { "power", inc = 0.5, only = "frost" } })
    local function mean(steel, frost)
      return rpg.expected_hit(knight, troll, { damage = { steel = steel, frost = frost } })
    end
    local whole = mean({ 1, 8 }, { low, 6 })
    for _, name in ipairs(TYPES) do
      local by_rolls = mean_over(1, 8, function(steel)
        return mean_over(low, 6, function(frost) return mean(steel, frost).parts[name] or 0 end)
      end)
      lu.assertAlmostEquals(whole.parts[name] or 0, by_rolls, 1e-4, seed)
    end
  end
end

TestExpectedOfManyOutcomes = {}

function TestExpectedOfManyOutcomes.test_a_linear_formula_is_exact_for_any_ranges()
  local knight, troll = duel({ steel_low = 1, steel_high = 100000, frost_low = 0.5, frost_high = 900 },
    { { part = "pick(guard > 0, amount * 2, amount) + guard" }, { amount = "ev.amount / 4" } }, "amount + 1")
  assert_exact(rpg.expected_hit(knight, troll), (100001 + 900.5 + 30) / 4 + 2)
end

function TestExpectedOfManyOutcomes.test_one_range_is_within_the_stated_bound()
  for _, level in ipairs({ 7, 1234, 2500, 4990 }) do
    local knight, troll = duel({ steel_low = 1, steel_high = 5000 }, {}, ("pick(amount > %d, 1024, 0)"):format(level))
    local mean = rpg.expected_hit(knight, troll)
    lu.assertAlmostEquals(mean.amount, 1024 * (5000 - level) / 5000, 1)
    lu.assertFalse(mean.exact)
    lu.assertStrContains(tostring(mean), ": about ")
  end
end

function TestExpectedOfManyOutcomes.test_a_cap_on_the_sum_of_three_ranges()
  local knight, troll = duel({ steel_low = 1, steel_high = 40, frost_low = 1, frost_high = 30, flame_low = 1,
    flame_high = 20 }, { { on = "taking_damage", amount = "min(ev.amount, 45)" } })
  local by_rolls = mean_over(1, 40, function(a)
    return mean_over(1, 30, function(b) return mean_over(1, 20, function(c) return math.min(a + b + c, 45) end) end)
  end)
  lu.assertAlmostEquals(assert_as_real_hits(knight, troll).amount, by_rolls, by_rolls / 1000)
end

function TestExpectedOfManyOutcomes.test_many_chances()
  for count, is_exact in pairs({ [12] = true, [30] = false }) do
    local steps = {}
    for i = 1, count do
      steps[i] = { chance = 0.3, part = "amount * 1.1" }
    end
    local mean = rpg.expected_hit(duel(SWORD, steps))
    lu.assertAlmostEquals(mean.amount, 20 * 1.03 ^ count, is_exact and 1e-4 or mean.amount / 100)
    lu.assertEquals(mean.exact, is_exact)
  end
end

function TestExpectedOfManyOutcomes.test_the_work_is_charged_to_the_budget()
  local steps = {}
  for i = 1, 1000 do
    steps[i] = { chance = 0.5, part = "amount" .. (" + 0 * guard"):rep(50) }
  end
  local knight, troll = duel(SWORD, steps)
  rpg.rule("ponder", { run = function() rpg.expected_hit(knight, troll) end })
  rpg.tick()
  lu.assertEquals(rpg.errors()[1].code, "budget")
end

TestExpectedHit = {}

function TestExpectedHit.test_cooldowns_count_as_they_stand_and_copies_share_one()
  local knight, troll = duel({ steel_low = 10, steel_high = 10 })
  rpg.buff("focus", { instances = "many", steps = { { chance = 0.5, cooldown = 5, part = "amount * 2" } } })
  rpg.buff("rage", { instances = "many", steps = { { cooldown = 5, part = "amount * 3" } } })
  fixture.apply_all(knight, "rage", "rage")
  assert_exact(rpg.expected_hit(knight, troll), 30)
  lu.assertEquals({ rpg.explain_hit(knight, troll).removed, rpg.hit(knight, troll) }, { 30, 30 })
  assert_exact(rpg.expected_hit(knight, troll), 10)
  fixture.apply_all(knight, "focus", "focus")
  assert_exact(rpg.expected_hit(knight, troll), 17.5)
end

function TestExpectedHit.test_shields_and_overkill_take_nothing_off()
  local knight, troll = duel(SWORD)
  rpg.buff("ward", { shield = 8 })
  local ward = troll:apply("ward")
  troll.hp = 1
  assert_exact(rpg.expected_hit(knight, troll), 20)
  lu.assertEquals({ ward.shield, troll.hp }, { 8, 1 })
end

function TestExpectedHit.test_it_lists_what_it_does_not_count_and_leaves_no_trace()
  local knight, troll = duel(SWORD, { { name = "luck", chance = 0.5, cooldown = 3, part = "amount * 2" } })
  local function fail() error("a function ran") end
  rpg.buff("sundered")
  rpg.trait("cruel", { on_dealing_damage = fail, on_dealt_damage = fail, triggers = {
    { name = "sunder", on = "dealing_damage", chance = 0.1, to = "target", apply = "sundered" },
    { name = "never", on = "dealing_damage", when = "ev.tags.spell", run = fail },
  } })
  rpg.trait("sly", { on_taking_damage = fail })
  knight:grant("cruel")
  troll:grant("sly")
  troll:watch("hp", fail)
  local checksum = rpg.checksum()
  local mean = rpg.expected_hit(knight, troll)
  assert_exact(mean, 30)
  lu.assertEquals(mean.uncounted,
    { "trait 'cruel' trigger 'sunder'", "trait 'cruel' on_dealing_damage", "trait 'sly' on_taking_damage" })
  lu.assertStrContains(tostring(mean), "\n  not counted: trait 'sly' on_taking_damage")
  lu.assertEquals({ rpg.checksum(), rpg.errors() }, { checksum, {} })
end

function TestExpectedHit.test_it_works_where_the_world_may_only_be_read()
  local knight, troll = duel(SWORD, { { chance = 0.5, part = "min(amount, 10)" } })
  rpg.rule("worth it", {
    when = function() return rpg.expected_hit(knight, troll).amount == 15 end,
    run = function() knight.data.is_worth_it = true end,
  })
  rpg.tick()
  lu.assertEquals({ knight.data.is_worth_it, rpg.errors() }, { true, {} })
end

function TestExpectedHit.test_a_hit_that_never_lands()
  local mean = rpg.expected_hit(duel(SWORD, { { name = "parry", on = "incoming_damage", cancel = true } }))
  lu.assertEquals({ mean.amount, mean.parts, mean.hit_chance }, { 0, {}, 0 })
end

function TestExpectedHit.test_the_largest_numbers_saturate()
  local knight, troll = duel({ steel_low = 1, steel_high = 9e12, frost_low = 8e12, frost_high = 9e12 },
    { { chance = 0.5, part = "amount * 1000" } })
  local amount = rpg.expected_hit(knight, troll).amount
  lu.assertTrue(amount > 8.9e12 and amount <= 9e12)
end

function TestExpectedHit.test_refusals_and_bad_arguments()
  local knight, troll = duel(SWORD)
  fixture.rejects(function() rpg.expected_hit(knight) end, "target")
  fixture.suggests(function() rpg.expected_hit(knight, troll, { tag = "spell" }) end, "tag", "tags")
  fixture.suggests(function() rpg.expected_hit(knight, troll, { damage = { stel = 1 } }) end, "stel", "steel")
  troll:take_damage(LIFE)
  fixture.refused("dead", rpg.expected_hit(knight, troll))
  troll:despawn()
  fixture.refused("gone", rpg.expected_hit(knight, troll))
  fixture.refused("gone", rpg.expected_hit(troll, knight))
end
