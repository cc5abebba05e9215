-- What-ifs, expected damage, translations, rarities and areas.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

TestDesigning = {}

function TestDesigning.test_a_what_if_leaves_no_trace()
  fixture.world()
  local lines, log = fixture.log()
  rpg.item("girdle", { slot = "waist", modifiers = { { "max_hp", add = 600 } }, on_finish = log })
  rpg.item("sash", { slot = "waist", modifiers = { { "attack", add = 5 } }, on_start = log })
  local e, sash = rpg.spawn("e"), rpg.make("sash")
  e:equip("girdle")
  e.hp = 700
  e:watch("hp", log)
  local checksum = rpg.checksum()
  lu.assertEquals(e:what_if({ equip = sash }),
    { attack = { before = 10, after = 15 }, max_hp = { before = 700, after = 100 } })
  local changes = { { equip = sash }, { modify = { "attack", more = 1 } } }
  lu.assertEquals(e:what_if(changes, function(it) return it.attack end), 30)
  fixture.raises(function() e:what_if({ equip = sash }, function(it) it:take_damage(1) end) end, "what_if")
  lu.assertEquals({ rpg.checksum(), e.hp, lines }, { checksum, 700, {} })
end

function TestDesigning.test_a_what_if_counts_set_bonuses_and_works_in_a_rule()
  fixture.world()
  local loot = require "rpg.loot"
  rpg.item("cap", { slot = "head" })
  rpg.item("cloak", { slot = "back" })
  loot.set("Dusk", { pieces = { "cap", "cloak" }, bonuses = { [2] = { modifiers = { { "attack", add = 7 } } } } })
  rpg.rule("hover", { each = true, run = function(e) e.data.seen = e:what_if({ equip = "cloak" }).attack.after end })
  local e = rpg.spawn("e")
  e:equip("cap")
  rpg.tick()
  lu.assertEquals({ e.data.seen, e.attack }, { 17, 10 })
end

function TestDesigning.test_expected_damage_rolls_no_dice()
  fixture.world()
  local combat = require "rpg.combat"
  local knight = rpg.spawn("knight", { physical_min = 10, physical_max = 30, crit_chance = 0.2 })
  local thief = rpg.spawn("thief", { armor = 100, evasion = 25 })
  local checksum = rpg.checksum()
  lu.assertAlmostEquals(combat.expected(knight, thief).amount, 20 * 1.1 * 0.8 * 0.5, 1e-5)
  lu.assertEquals(rpg.checksum(), checksum)
end

function TestDesigning.test_a_tooltip_in_the_players_language()
  fixture.world()
  rpg.item("axe", { slot = "hand" })
  rpg.affix("p12", {
    label = "Keen", params = { edge = 4 }, text = "+{edge} attack", modifiers = { { "attack", add = "edge" } },
  })
  rpg.strings("sheets/strings.csv")
  local axe = rpg.make("axe", { affixes = { "p12" } })
  lu.assertEquals(rpg.describe(axe, { locale = "zh" }), { "攻击力+4" })
  lu.assertEquals(rpg.describe(axe, { locale = "de-AT" }), { "+4 Angriff" })
  lu.assertEquals(rpg.describe(axe, { locale = "fi" }), { "+4 attack" })
  lu.assertEquals(rpg.label("affix", "p12", { locale = "zh" }), "锋利的")
end

function TestDesigning.test_a_rarity_limits_what_rolls()
  fixture.world()
  local loot = require "rpg.loot"
  rpg.item("amulet", { slot = "neck", tags = { "amulet" } })
  for i = 1, 4 do
    rpg.affix("prefix" .. i, { kind = "prefix" })
    rpg.affix("suffix" .. i, { kind = "suffix" })
  end
  rpg.affix("prefix of mages", { kind = "prefix", weight = { { "rare", 0 }, { "amulet", 1000 } } })
  loot.rarity("magic", { affixes = 2, max_prefixes = 1, max_suffixes = 1 })
  loot.rarity("rare", { affixes = 4, tags = { "rare" } })
  for _ = 1, 200 do
    local magic = loot.roll("amulet", { rarity = "magic" }).affixes
    lu.assertNotEquals(magic[1].name:sub(1, 6), magic[2].name:sub(1, 6))
    for _, affix in ipairs(loot.roll("amulet", { rarity = "rare" }).affixes) do
      lu.assertNotEquals(affix.name, "prefix of mages")
    end
  end
end

function TestDesigning.test_cones_lines_and_neutral_teams()
  fixture.world()
  local hero = rpg.spawn("hero", { team = 1 })
  local ahead, aside = rpg.spawn("ahead", { team = 2, x = 4 }), rpg.spawn("aside", { team = 2, x = 4, y = 3 })
  rpg.spawn("behind", { team = 2, x = -2 })
  rpg.spawn("friend", { team = 1, x = 1 })
  rpg.spawn("sheep", { team = 3, x = 2 })
  rpg.set_relation(1, 3, "neutral")
  local east = { x = 1, y = 0 }
  lu.assertEquals(rpg.query({ from = hero, radius = 6, toward = east, angle = 90, affects = "enemies" }),
    { ahead, aside })
  lu.assertEquals(rpg.query({ from = hero, radius = 6, toward = east, width = 2, affects = "enemies" }), { ahead })
end
