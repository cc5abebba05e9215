-- The odds of affixes and drops, against a naive model and against the frequencies of seeded rolls.
local lu = require "luaunit"
local support = require "support"
local refused, rejects = support.refused, support.rejects

local ROLLS = 3000

local loot

--- Asserts that what `roll` lists is as frequent as the odds say, within 4.5 standard deviations.
local function assert_frequencies(odds, roll)
  local counts = {}
  for _ = 1, ROLLS do
    for name in pairs(roll()) do
      lu.assertNotNil(odds[name], name)
      counts[name] = (counts[name] or 0) + 1
    end
  end
  for name, chance in pairs(odds) do
    local deviation = math.sqrt(chance * (1 - chance) / ROLLS)
    lu.assertAlmostEquals((counts[name] or 0) / ROLLS, chance, 4.5 * deviation + 1e-9, name)
  end
end

local function affixes_of(item)
  local set = {}
  for _, affix in ipairs(item.affixes) do
    set[affix.name] = true
  end
  return set
end

local function assert_close(actual, expected)
  for name in pairs(actual) do
    lu.assertNotNil(expected[name], name)
  end
  for name, chance in pairs(expected) do
    lu.assertAlmostEquals(actual[name], chance, 1e-12, name)
  end
end

--- Few weights and groups, so that equal groups and groups of both kinds are common.
local function define_random_affixes(count)
  local affixes = {}
  for index = 1, count do
    local affix = { kind = rpg.chance(0.5) and "prefix" or "suffix", group = "g" .. rpg.random(1, count),
      weight = rpg.random(1, 3), tags = (index == 2 or rpg.chance(0.3)) and "fire" or nil }
    affixes[index] = affix
    rpg.affix("a" .. index, affix)
  end
  return affixes
end

--- Follows every order of draws.
local function walk_rolls(affixes, room, taken, draws, force, probability, odds)
  local open, total = {}, 0
  for index, affix in ipairs(draws > 0 and affixes or {}) do
    if room[affix.kind] > 0 and not taken[affix.group] and (not force or affix.tags == force) then
      open[index], total = affix, total + affix.weight
    end
  end
  for index, affix in pairs(open) do
    local chance = probability * affix.weight / total
    odds["a" .. index] = (odds["a" .. index] or 0) + chance
    room[affix.kind], taken[affix.group] = room[affix.kind] - 1, true
    walk_rolls(affixes, room, taken, draws - 1, nil, chance, odds)
    room[affix.kind], taken[affix.group] = room[affix.kind] + 1, nil
  end
  return odds
end

TestAffixOdds = {}

function TestAffixOdds.setUp()
  loot = support.start("loot")
  rpg.item("ring")
end

function TestAffixOdds.test_they_equal_a_walk_of_every_order_of_draws()
  for seed = 1, 60 do
    rpg.reset({ seed = seed })
    rpg.item("ring")
    local affixes = define_random_affixes(8)
    local room, taken, expected = { prefix = rpg.random(1, 3), suffix = rpg.random(1, 3) }, {}, {}
    local options = { affixes = rpg.random(1, 5), max_prefixes = room.prefix, max_suffixes = room.suffix,
      force = seed % 3 == 0 and "fire" or nil }
    if seed % 2 == 0 then
      options.keep, expected.a1 = { "a1" }, 1
      room[affixes[1].kind], taken[affixes[1].group] = room[affixes[1].kind] - 1, true
    end
    walk_rolls(affixes, room, taken, options.affixes, options.force, 1, expected)
    local checksum = rpg.checksum()
    assert_close(rpg.affix_odds("ring", options) or { a1 = 1 }, expected)
    lu.assertEquals(rpg.checksum(), checksum)
  end
end

function TestAffixOdds.test_they_match_rolls_and_crafts()
  define_random_affixes(14)
  rpg.stat("luck")
  loot.rarity("magic", { affixes = { 0, 2 }, max_prefixes = 1, max_suffixes = 1 })
  loot.rarity("rare", { affixes = { 1, 7 }, weight = "100 * luck" })
  local options = { finder = rpg.spawn("hero", { luck = 3 }) }
  assert_frequencies(loot.affix_odds("ring", options), function() return affixes_of(loot.roll("ring", options)) end)
  local item = rpg.make("ring", { affixes = { "a1", "a3" } })
  local craft = { rarity = "rare", keep = { "a1" }, force = "fire" }
  assert_frequencies(loot.reroll_odds(item, craft), function() return affixes_of(loot.reroll(item, craft)) end)
  assert_frequencies(loot.add_affix_odds(item), function() return affixes_of(loot.add_affix(item)) end)
end

function TestAffixOdds.test_certainties_and_refusals()
  lu.assertEquals(rpg.affix_odds("ring", { affixes = 3 }), {})
  rpg.affix("only")
  loot.unique("Band", { base = "ring", affixes = { "only" } })
  loot.rarity("vast", { affixes = { 0, 999 } })
  lu.assertEquals(rpg.affix_odds("ring"), {})
  lu.assertEquals(loot.affix_odds("Band"), { Band = 1, only = 1 })
  assert_close(loot.affix_odds("ring"), { only = 0.999 })
  refused("unavailable", rpg.affix_odds("ring", { force = "fire" }))
  refused("unique", loot.reroll_odds(loot.roll("Band")))
end

function TestAffixOdds.test_the_work_is_bounded_and_equal_groups_cost_little()
  rpg.item("relic", { tags = "relic", max_prefixes = 64 })
  for index = 1, 200 do
    rpg.affix("a" .. index, { weight = { { "varied", index }, { "relic", 5 } } })
  end
  lu.assertAlmostEquals(rpg.affix_odds("relic", { affixes = 99 }).a7, 64 / 200, 1e-12)
  rejects(function() rpg.affix_odds("relic", { affixes = 6, tags = "varied" }) end, "too much work", "250000 states")
end

TestDropOdds = {}

function TestDropOdds.setUp()
  loot = support.start("loot")
  for _, name in ipairs({ "axe", "gem", "key", "map" }) do
    rpg.item(name)
  end
end

function TestDropOdds.test_without_replacement_no_entry_comes_twice()
  loot.table("chest", { draws = 1e9, replacement = false,
    entries = { { item = "axe", weight = 1000 }, { item = "gem", weight = 1 }, { item = "key", weight = 0 } } })
  for _ = 1, 20 do
    local items = loot.drop("chest")
    lu.assertItemsEquals({ items[1].base, items[2].base, #items }, { "axe", "gem", 2 })
  end
  local certain = { chance = 1, mean = 1, rarities = {} }
  lu.assertEquals(loot.drop_odds("chest"), { axe = certain, gem = certain })
  rejects(function() loot.table("t", { entries = {}, replacement = "no" }) end, "'replacement' must be true or false")
end

function TestDropOdds.test_small_tables_worked_out_by_hand()
  local entries = { { item = "axe", weight = 1 }, { item = "axe", weight = 1 },
    { item = "gem", weight = 2 }, { weight = 4 } }
  loot.table("with", { draws = 2, entries = entries })
  loot.table("without", { draws = 2, entries = entries, replacement = false })
  loot.table("rare", { entries = { { table = "with", chance = 0.000001, count = { 0, 1 } } } })
  local function odds_of(name, item)
    local odds = loot.drop_odds(name)[item]
    return { odds.chance, odds.mean }
  end
  assert_close(odds_of("with", "axe"), { 1 - 0.75 * 0.75, 0.5 })
  local no_axe = 2 / 8 * 4 / 6 + 4 / 8 * 2 / 4
  assert_close(odds_of("without", "axe"), { 1 - no_axe, 1 - no_axe + 2 / 8 / 7 })
  lu.assertAlmostEquals(odds_of("rare", "gem")[1], 0.4375 / 2e6, 1e-18)
  rejects(function() loot.drop_odds("whit") end, "unknown drop table 'whit'")
end

function TestDropOdds.test_they_match_drops_from_nested_tables()
  rpg.stat("luck")
  loot.rarity("normal")
  loot.rarity("magic", { weight = "25 * luck" })
  loot.unique("Fang", { base = "axe" })
  loot.table("pouch", { draws = { 0, 2 }, entries = { { item = "gem", count = { 0, 2 } }, { item = "key" }, {} } })
  loot.table("chest", { draws = { 0, 6 }, replacement = false, entries = {
    { table = "pouch", weight = 30 }, { item = "gem", weight = 30, rarity = "magic" }, { item = "axe", weight = 30 },
    { item = "axe", weight = "5 * luck" }, { weight = 90 }, { item = "map", level = 9 },
    { item = "Fang", chance = 0.1 },
  } })
  loot.table("boss", { entries = { { table = "chest" }, { weight = 50 },
    { table = "pouch", chance = 0.3, count = 2 } } })
  local options, chances, counts = { level = 5, finder = rpg.spawn("hero", { luck = 2 }) }, {}, {}
  local odds = loot.drop_odds("boss", options)
  for name, drop in pairs(odds) do
    chances[name] = drop.chance
    for rarity, of_rarity in pairs(drop.rarities) do
      chances[rarity .. " " .. name] = of_rarity.chance
    end
  end
  assert_frequencies(chances, function()
    local set = {}
    for _, item in ipairs(loot.drop("boss", options)) do
      local name = item.unique or item.base
      set[name], set[item.rarity .. " " .. name], counts[name] = true, true, (counts[name] or 0) + 1
    end
    return set
  end)
  for name, count in pairs(counts) do
    lu.assertAlmostEquals(count / ROLLS, odds[name].mean, 0.1 * math.sqrt(odds[name].mean), name)
  end
end

function TestDropOdds.test_the_work_is_bounded_and_equal_weights_cost_little()
  local varied, equal = {}, { { item = "gem" } }
  for index = 1, 99 do
    varied[index], equal[index + 1] = { item = "axe", weight = index }, { item = "axe" }
  end
  loot.table("slim", { entries = { { item = "gem", chance = 0.000001 } } })
  loot.table("many", { entries = { { table = "slim", count = 1e9 } } })
  rejects(function() loot.drop_odds("many") end, "too much work")
  loot.table("varied", { draws = 9, replacement = false, entries = varied })
  loot.table("equal", { draws = 30, replacement = false, entries = equal })
  lu.assertAlmostEquals(loot.drop_odds("equal").gem.chance, 0.3, 1e-12)
  rejects(function() loot.drop_odds("varied") end, "too much work", "100000 steps")
end
