local lu = require "luaunit"
local support = require "support"
local refused, rejects, share = support.refused, support.rejects, support.share

local loot, hero

local function affix_names(item)
  local names = {}
  for index, affix in ipairs(item.affixes) do
    names[index] = affix.name
  end
  return table.concat(names, ",")
end

local function bases(items)
  local names = {}
  for index, item in ipairs(items) do
    names[index] = item.unique or item.base
  end
  return table.concat(names, " ")
end

TestLoot = {}

function TestLoot.setUp()
  loot = support.start("loot")
  rpg.stat("attack")
  rpg.stat("magic_find")
  for _, slot in ipairs({ "axe", "helm", "ring" }) do
    rpg.item(slot, { slot = slot })
  end
  for number = 1, 6 do
    rpg.affix("affix " .. number, { kind = number % 2 == 0 and "prefix" or "suffix", params = { roll = { 1, 1000 } } })
  end
  hero = rpg.spawn("hero")
end

function TestLoot.test_rarities_are_drawn_by_the_finders_weights()
  lu.assertEquals(loot.roll("axe"), { base = "axe", level = 1, affixes = {} })
  loot.rarity("normal", { weight = 90 })
  loot.rarity("rare", { weight = "10 * (1 + magic_find)", affixes = { 3, 4 } })
  local counts = {}
  local function is_rare()
    local item = loot.roll("axe", { finder = hero })
    counts[item.rarity .. #item.affixes] = true
    return item.rarity == "rare"
  end
  lu.assertAlmostEquals(share(500, is_rare), 0.1, 0.04)
  hero:set_base("magic_find", 8)
  lu.assertAlmostEquals(share(500, is_rare), 0.5, 0.06)
  lu.assertEquals(counts, { normal0 = true, rare3 = true, rare4 = true })
end

function TestLoot.test_an_item_rolls_one_tier_that_its_level_allows()
  loot.rarity("full", { affixes = 6 })
  local names = loot.tiers("Sharp", {
    weight = 1e6,
    modifiers = { { "attack", add = "bonus" } },
    tiers = { { params = { bonus = 1 }, max_level = 29 }, { name = "Cruel", level = 20, params = { bonus = 9 } } },
  })
  lu.assertEquals(names, { "Sharp 1", "Cruel" })
  for level, expected in pairs({ [1] = { true }, [20] = { true, [9] = true }, [30] = { [9] = true } }) do
    local seen = {}
    for _ = 1, 20 do
      hero:equip(loot.roll("axe", { level = level }))
      seen[hero.attack] = true
    end
    lu.assertEquals(seen, expected)
  end
end

function TestLoot.test_a_unique_has_its_own_affix_which_nothing_else_rolls()
  loot.rarity("full", { affixes = 6 })
  loot.unique("Reaver", {
    base = "axe", affixes = { "affix 1", "affix 2", "affix 4", "affix 6" },
    params = { bonus = { 7, 7 } }, text = "+{bonus} attack", modifiers = { { "attack", add = "bonus" } },
  })
  local item = loot.roll("Reaver", { level = 12 })
  hero:equip(item)
  lu.assertEquals({ item.base, item.level, item.rarity, item.unique }, { "axe", 12, "unique", "Reaver" })
  lu.assertEquals({ hero.attack, rpg.describe(item)[1], #item.affixes }, { 7, "+7 attack", 5 })
  lu.assertEquals(share(50, function() return affix_names(loot.roll("axe")):find("Reaver") end), 0)
  refused("unique", loot.reroll(item))
  lu.assertEquals(affix_names(loot.reroll_params(item)), affix_names(item))
end

function TestLoot.test_rerolling_gives_a_copy()
  loot.rarity("magic", { affixes = 2 })
  loot.rarity("rare", { affixes = 5 })
  local item = loot.roll("axe", { rarity = "magic", level = 9 })
  item.engraving = "mine"
  local names, first_roll = affix_names(item), item.affixes[1].params.roll
  lu.assertTrue(share(20, function() return affix_names(loot.reroll(item)) ~= names end) > 0.5)
  local rare, divine = loot.reroll(item, { rarity = "rare" }), loot.reroll_params(item)
  lu.assertEquals({ rare.rarity, #rare.affixes, rare.level, rare.engraving }, { "rare", 5, 9, "mine" })
  lu.assertEquals(affix_names(divine), names)
  lu.assertNotEquals(divine.affixes[1].params.roll, first_roll)
  lu.assertEquals({ affix_names(item), item.affixes[1].params.roll, item.rarity }, { names, first_roll, "magic" })
  lu.assertEquals(#loot.reroll(rpg.roll("axe", { affixes = 3 })).affixes, 3)
end

local function define_wolf_set()
  loot.unique("Fang", { base = "axe" })
  loot.set("Wolf", {
    pieces = { "Fang", "helm", "ring" },
    bonuses = { [2] = { modifiers = { { "max_hp", add = 100 } } }, [3] = { modifiers = { { "attack", add = 5 } } } },
  })
end

function TestLoot.test_set_bonuses_follow_the_different_pieces_worn()
  define_wolf_set()
  hero:equip("ring")
  hero:equip("ring", "other hand")
  hero:equip("axe")
  lu.assertEquals({ loot.pieces(hero, "Wolf"), hero.max_hp }, { 1, 1000 })
  hero:equip("helm")
  hero:equip(loot.roll("Fang"))
  lu.assertEquals({ loot.pieces(hero, "Wolf"), hero.max_hp, hero.attack }, { 3, 1100, 5 })
  lu.assertEquals(hero:explain("attack").modifiers[1].from, "Wolf (3)")
  hero:equip("axe")
  lu.assertEquals({ hero.max_hp, hero.attack }, { 1100, 0 })
  hero:unequip("helm")
  lu.assertEquals(hero.max_hp, 1000)
end

function TestLoot.test_a_set_bonus_is_there_at_spawn_and_does_not_dip_in_a_swap()
  define_wolf_set()
  local e = rpg.spawn("e", { items = { "helm", "ring" } })
  lu.assertEquals(e.hp, 1100)
  e:equip("helm")
  lu.assertEquals(e.hp, 1100)
  e:despawn()
  refused("gone", loot.pieces(e, "Wolf"))
end

function TestLoot.test_a_table_draws_by_weight_and_may_drop_nothing()
  loot.table("rat", { entries = { { item = "ring", weight = 1 }, { item = "axe", weight = 0 }, { weight = 3 } } })
  local seen = {}
  lu.assertAlmostEquals(share(600, function()
    local dropped = bases(loot.drop("rat"))
    seen[dropped] = true
    return dropped == "ring"
  end), 0.25, 0.05)
  lu.assertEquals(seen, { [""] = true, ring = true })
end

function TestLoot.test_nested_tables_counts_levels_and_chances()
  loot.rarity("normal")
  loot.rarity("rare", { affixes = 3, weight = 0 })
  loot.unique("Fang", { base = "axe" })
  loot.table("jewels", { entries = { { item = "ring", count = 2, max_level = 9 }, { item = "helm", level = 10 } } })
  loot.table("boss", {
    draws = 2,
    entries = { { table = "jewels", rarity = "rare" }, { item = "Fang", chance = "magic_find" } },
  })
  lu.assertEquals(bases(loot.drop("boss")), "ring ring ring ring")
  hero:set_base("magic_find", 1)
  local items = loot.drop("boss", { level = 10, finder = hero })
  lu.assertEquals({ bases(items), items[2].rarity, items[2].level }, { "Fang helm helm", "rare", 10 })
  hero:despawn()
  rpg.tick(2)
  lu.assertEquals(bases(loot.drop("boss", { level = 10, finder = hero })), "helm helm")
end

function TestLoot.test_mistakes()
  loot.rarity("magic")
  define_wolf_set()
  rejects(function() loot.rarity("a", { affixes = { 1.5, 2 } }) end, "'affixes' must be a whole number or")
  rejects(function() loot.roll("axe", { rarity = "magik" }) end, "unknown rarity 'magik' (did you mean 'magic'?)")
  rejects(function() loot.roll("Fnag") end, "unknown item 'Fnag' (did you mean 'Fang'?)")
  rejects(function() loot.unique("a", { bsae = "axe" }) end, "did you mean 'base'?")
  rejects(function() loot.unique("a", { base = "axe", modifiers = { { "atack", add = 1 } } }) end, "'attack'?")
  rejects(function() loot.tiers("a", { tiers = { { levle = 2 } } }) end, "did you mean 'level'?")
  rejects(function() loot.table("a", { entries = { { itme = "axe" } } }) end, "did you mean 'item'?")
  rejects(function() loot.table("a", { entries = { { table = "a" } } }) end, "unknown drop table 'a'")
  rejects(function() loot.table("a", { entries = { { weight = 1, chance = 1 } } }) end, "not both")
  rejects(function() loot.set("a", { pieces = { "axe" }, bonuses = { [2] = {} } }) end, "bonus for 2")
  rejects(function() loot.set("a", { pieces = { "axe", "helm" }, bonuses = {} }) end, "helm", "already defined")
  rejects(function() loot.reroll({ base = "axxe" }) end, "did you mean 'axe'?")
  rejects(function() loot.drop("boss") end, "unknown drop table 'boss'")
end
