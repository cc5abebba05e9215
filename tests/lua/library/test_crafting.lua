-- Rarities' limits and tags, kept and forced affixes, and crafting.
local lu = require "luaunit"
local support = require "support"
local refused, rejects = support.refused, support.rejects

local loot

local function names(item)
  local list = {}
  for index, affix in ipairs(item.affixes) do
    list[index] = affix.name
  end
  table.sort(list)
  return table.concat(list, " ")
end

local function ring(rarity, ...)
  local item = rpg.make("ring", { affixes = { ... } })
  item.rarity = rarity
  return item
end

--- The sets of affixes that `make` gives in many tries.
local function seen(make)
  local sets, list = {}, {}
  for _ = 1, 150 do
    sets[names(make())] = true
  end
  for set in pairs(sets) do
    list[#list + 1] = set
  end
  table.sort(list)
  return list
end

TestCrafting = {}

function TestCrafting.setUp()
  loot = support.start("loot")
  rpg.item("ring", { slot = "finger", tags = "ring", max_suffixes = 2 })
  rpg.affix("hot", { group = "heat", tags = "element.fire", params = { n = { 1, 1000 } } })
  rpg.affix("warm", { group = "heat", tags = "element.fire" })
  rpg.affix("quick", { weight = { { "rare", 0 }, { "ring", 100 } } })
  rpg.affix("ice", { kind = "suffix", tags = "element.cold" })
  rpg.affix("life", { kind = "suffix" })
  rpg.affix("kings", { kind = "suffix", weight = { { "rare", 100 } } })
  loot.rarity("normal")
  loot.rarity("magic", { affixes = 2, max_prefixes = 1, max_suffixes = 1 })
  loot.rarity("rare", { affixes = 3, max_suffixes = 9, tags = "rare.yellow" })
end

function TestCrafting.test_a_rarity_gives_its_limits_and_tags_to_rolls_rerolls_and_drops()
  local magic = { "hot ice", "hot life", "ice quick", "ice warm", "life quick", "life warm" }
  local rare = { "hot ice kings", "hot ice life", "hot kings life",
    "ice kings warm", "ice life warm", "kings life warm" }
  loot.table("chest", { entries = { { item = "ring", rarity = "rare" } } })
  lu.assertEquals(seen(function() return loot.roll("ring", { rarity = "magic" }) end), magic)
  lu.assertEquals(seen(function() return loot.reroll(ring("magic")) end), magic)
  lu.assertEquals(seen(function() return loot.drop("chest")[1] end), rare)
end

function TestCrafting.test_a_roll_keeps_affixes_and_forces_a_tag()
  local item = rpg.roll("ring", { keep = { { name = "hot", params = { n = 7 } } }, force = "element" })
  lu.assertEquals(item.affixes, { { name = "hot", params = { n = 7 } }, { name = "ice", params = {} } })
  refused("unavailable", rpg.roll("ring", { keep = { "hot" }, force = "element.fire" }))
  refused("full", rpg.roll("ring", { keep = { "hot", "quick" }, max_prefixes = 1 }))
  refused("full", rpg.roll("ring", { force = true, max_prefixes = 0, max_suffixes = 0 }))
  lu.assertEquals(names(rpg.roll("ring", { keep = { "hot" }, affixes = 9, max_suffixes = 0 })), "hot quick")
  rejects(function() rpg.roll("ring", { keep = { "hott" } }) end, "did you mean 'hot'")
  rejects(function() rpg.roll("ring", { force = 1 }) end, "'force' must be a tag or true")
  rejects(function() rpg.roll("ring", { max_prefixes = -1 }) end, "max_prefixes")
  rejects(function() loot.rarity("odd", { max_suffixes = 0.5 }) end, "'max_suffixes' must be a whole number")
end

function TestCrafting.test_adding_respects_groups_limits_and_the_rarity()
  local item = ring("magic", "hot")
  lu.assertEquals(seen(function() return loot.add_affix(item) end), { "hot ice", "hot life" })
  lu.assertEquals(seen(function() return loot.add_affix(item, { force = "element" }) end), { "hot ice" })
  lu.assertEquals(seen(function() return loot.add_affix(ring(nil, "hot")) end), { "hot ice", "hot life", "hot quick" })
  local upgraded = loot.add_affix(ring("magic", "quick", "ice"), { rarity = "rare", force = "element.fire" })
  lu.assertEquals({ upgraded.rarity, #upgraded.affixes, upgraded.affixes[1].name }, { "rare", 3, "quick" })
end

function TestCrafting.test_a_reroll_keeps_what_it_is_told_to()
  local item = ring("rare", "ice", "hot", "life")
  local function reroll()
    local copy = loot.reroll(item, { keep = { "hot", item.affixes[1] } })
    lu.assertEquals({ copy.affixes[1], copy.affixes[2] }, { item.affixes[1], item.affixes[2] })
    return copy
  end
  lu.assertEquals(seen(reroll), { "hot ice kings", "hot ice life" })
  lu.assertEquals(seen(function() return loot.reroll(item, { rarity = "magic", force = "element.cold" }) end),
    { "hot ice", "ice quick", "ice warm" })
end

function TestCrafting.test_removing_takes_one_that_is_not_kept()
  local item = ring("rare", "hot", "ice", "life")
  lu.assertEquals(seen(function() return loot.remove_affix(item) end), { "hot ice", "hot life", "ice life" })
  lu.assertEquals(seen(function() return loot.remove_affix(item, { keep = { "hot" } }) end), { "hot ice", "hot life" })
  lu.assertEquals(names(loot.remove_affix(item, { affix = "ice" })), "hot life")
end

function TestCrafting.test_a_copy_has_the_games_fields_and_shares_no_affix()
  local item = { base = "ring", owner = "Ann", affixes = { { name = "hot", params = { n = 5 } }, "ice" } }
  local copies = { loot.add_affix(item), loot.reroll(item, { keep = { "hot" } }),
    loot.remove_affix(item, { affix = "ice" }) }
  for _, copy in ipairs(copies) do
    lu.assertEquals({ copy.owner, copy.affixes[1].params.n }, { "Ann", 5 })
    copy.affixes[1].params.n = 6
  end
  lu.assertEquals(item.affixes, { { name = "hot", params = { n = 5 } }, "ice" })
  lu.assertEquals(loot.add_affix({ base = "ring", affixes = { "hot" } }).affixes[1], "hot")
end

function TestCrafting.test_a_refusal_says_why_and_draws_nothing()
  loot.unique("Band", { base = "ring" })
  loot.rarity("loose", { affixes = { 1, 6 }, max_prefixes = 1, max_suffixes = 1 })
  local unique, full, checksum = loot.roll("Band"), ring("loose", "warm", "ice"), rpg.checksum()
  refused("unique", loot.add_affix(unique))
  refused("unique", loot.remove_affix(unique))
  refused("full", loot.add_affix(ring("normal")))
  refused("full", loot.add_affix(full))
  refused("full", loot.add_affix(ring("rare", "warm", "quick", "ice")))
  refused("full", loot.reroll(ring("rare", "ice", "life"), { rarity = "loose", keep = { "ice", "life" } }))
  refused("full", loot.reroll(full, { rarity = "normal", keep = { "ice" } }))
  refused("unavailable", loot.add_affix(ring("rare", "warm"), { force = "element.fire" }))
  refused("unavailable", loot.reroll(full, { force = "holy" }))
  refused("unavailable", loot.remove_affix(full, { keep = { "warm", "ice" } }))
  refused("unavailable", loot.remove_affix(ring("normal")))
  refused("absent", loot.remove_affix(full, { affix = "hot" }))
  refused("absent", loot.reroll(full, { keep = { "hot" } }))
  lu.assertEquals(rpg.checksum(), checksum)
  rejects(function() loot.reroll(full, { keep = { "wram" } }) end, "unknown affix 'wram'")
  rejects(function() loot.add_affix(full, { froce = "x" }) end, "did you mean 'force'")
  rejects(function() loot.remove_affix("ring") end, "'item' must be a table")
end
