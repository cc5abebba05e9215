-- Labels, descriptions and their translations.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

local hero, axe

TestText = {}

function TestText.setUp()
  hero = fixture.start()
  rpg.item("axe", { slot = "hand", label = "Axe", params = { reach = 2 }, text = "{name}, reach {reach}" })
  rpg.affix("p12", { label = "Keen", params = { edge = 4 }, text = "+{edge} attack" })
  rpg.affix("plain")
  rpg.buff("burning", {
    label = "Burning", duration = 5, max_stacks = 3, params = { dps = 2 },
    text = "{name}: {dps * stacks} a second, {remaining:.1f} s",
  })
  axe = rpg.make("axe", { affixes = { "p12", "plain" } })
end

local function line(...)
  local lines = rpg.describe(...)
  lu.assertEquals(#lines, 1)
  return lines[1]
end

function TestText.test_every_kind_has_a_label_and_a_text()
  local function worded(options)
    options.label, options.text = "Shown", "{name} {1 + 1}"
    return options
  end
  rpg.var("a var", 3, worded({}))
  rpg.rule("a rule", worded({ on = "ping", run = print }))
  rpg.cooldown("a cooldown", worded({ duration = 1 }))
  local kinds = { "stat", "flag", "resource", "damage_type", "event", "buff", "trait", "item", "affix", "archetype",
    "ability" }
  for _, kind in ipairs(kinds) do
    rpg[kind]("a " .. kind, worded({}))
  end
  for _, kind in ipairs(table.move({ "var", "rule", "cooldown" }, 1, 3, #kinds + 1, kinds)) do
    lu.assertEquals({ rpg.label(kind, "a " .. kind), line(kind, "a " .. kind) }, { "Shown", "Shown 2" }, kind)
  end
  lu.assertEquals(rpg.definition("var", "a var"), worded({ default = 3 }))
  lu.assertEquals({ rpg.label("stat", "attack"), line("affix", "plain") }, { "attack", "plain" })
end

function TestText.test_the_librarys_stats_have_labels()
  rpg.reset()
  require("rpg.combat").damage_type("void", { label = "Nether" })
  lu.assertEquals({ rpg.label("stat", "crit_chance"), rpg.label("stat", "fire_res"), rpg.label("stat", "void_res") },
    { "Critical chance", "Fire resistance", "Nether resistance" })
end

function TestText.test_the_librarys_kinds_have_them_too()
  local loot, procs = require "rpg.loot", require "rpg.procs"
  rpg.strings("strings/game.csv")
  loot.rarity("rare", { label = "Rare" })
  loot.rarity("magic")
  loot.unique("u1", { base = "axe", label = "Doom" })
  loot.set("dusk", { label = "Dusk", text = "{name} set", pieces = { "axe" }, bonuses = { { text = "Hides" } } })
  loot.table("chest", { label = "Chest", entries = {} })
  procs.define("bash", { chance = 0.25, text = "{bash_proc_chance:%} to bash" })
  lu.assertEquals({ rpg.label("rarity", "rare", { locale = "de" }), rpg.label("rarity", "magic"),
    rpg.label("unique", "u1"), rpg.label("drop table", "chest") }, { "Selten", "magic", "Doom", "Chest" })
  lu.assertEquals({ line("set", "dusk"), line("trait", "dusk (1)"), line("proc", "bash") },
    { "Dusk set", "Hides", "25% to bash" })
  fixture.raises(function() rpg.label("rarity", "epic") end, "unknown rarity 'epic'")
end

function TestText.test_a_games_own_stats_named_label_and_text_keep_working()
  rpg.stat("label")
  rpg.var("text", false)
  rpg.archetype("crate", { label = 3, text = true })
  rpg.archetype("barrel", { archetype = "crate", label = "Barrel" })
  local barrel = rpg.spawn("b", { archetype = "barrel" })
  lu.assertEquals({ barrel.label, barrel.text, rpg.spawn("c", { label = 7 }).label }, { 3, true, 7 })
  lu.assertEquals({ rpg.label("archetype", "crate"), rpg.label("archetype", "barrel") }, { "crate", "Barrel" })
  fixture.raises(function() rpg.spawn("d", { label = "D" }) end, "number")
end

function TestText.test_an_items_base_has_a_line_only_on_request()
  lu.assertEquals(rpg.describe(axe), { "+4 attack", "plain" })
  lu.assertEquals(rpg.describe("axe"), {})
  lu.assertEquals(rpg.describe(axe, { base = true }), { "Axe, reach 2", "+4 attack", "plain" })
end

function TestText.test_lines_as_keys_with_their_numbers()
  rpg.strings("strings/game.csv")
  lu.assertEquals(rpg.describe(axe, { keys = true, locale = "de" }), {
    { key = "+{edge} attack", values = { edge = 4 }, name = "Scharf", text = "+4 Angriff" },
    { key = "plain", values = {}, name = "plain", text = "plain" },
  })
end

function TestText.test_a_buff_as_defined_as_it_runs_and_once_it_has_finished()
  lu.assertEquals(line("buff", "burning"), "Burning: 2 a second, 5.0 s")
  lu.assertEquals(line("buff", "burning", { stacks = 3, params = { dps = 5 } }), "Burning: 15 a second, 5.0 s")
  local burning = hero:apply("burning", { stacks = 2, params = { dps = 7 } })
  rpg.tick(2)
  lu.assertEquals(line(burning), "Burning: 14 a second, 3.0 s")
  burning:remove()
  lu.assertEquals(line(burning), "Burning: 14 a second, 3.0 s")
  hero:despawn()
  rpg.tick(2)
  lu.assertEquals(line(burning), "Burning: 14 a second, 3.0 s")
end

function TestText.test_a_buffs_text_reads_what_was_captured_from_its_source()
  rpg.buff("bleeding", { duration = 9, period = 3, damage = "source.attack",
    text = "{source.attack} every {period} s for {duration} s, up to {max_stacks}; {source.hp}" })
  local ogre = rpg.spawn("ogre", { attack = 30 })
  lu.assertEquals(line("buff", "bleeding", { of = hero, source = ogre }), "30 every 3 s for 9 s, up to 1; 100")
  local bleeding = hero:apply("bleeding", { source = ogre })
  ogre:set_base("attack", 50)
  ogre.hp = 40
  lu.assertEquals(line(bleeding), "30 every 3 s for 9 s, up to 1; 40")
end

function TestText.test_traits_stats_and_abilities_read_an_entity()
  rpg.stat("ward", { base = 25, text = "Blocks {ward / (ward + 100):.0%}" })
  rpg.trait("thorns", { params = { share = 0.1 }, text = "Returns {share:%}" })
  rpg.cooldown("gcd", { duration = 1.5, text = "{gcd_cooldown} s" })
  rpg.ability("nova", { tags = "fire", cooldown = 8, text = "{attack} damage every {nova_cooldown} s" })
  hero:modify({ { "ward", add = 75 }, { "attack", add = 5, only = "fire" }, { tag = "cooldown.fire", inc = -0.5 } })
  hero:grant("thorns", { params = { share = 0.3 } })
  local of_hero = { of = hero }
  lu.assertEquals({ line("stat", "ward"), line("stat", "ward", of_hero) }, { "Blocks 20%", "Blocks 50%" })
  lu.assertEquals({ line("trait", "thorns"), line("trait", "thorns", of_hero) }, { "Returns 10%", "Returns 30%" })
  lu.assertEquals({ line("ability", "nova"), line("ability", "nova", of_hero), line("cooldown", "gcd") },
    { "10 damage every 8 s", "15 damage every 4 s", "1.5 s" })
end

function TestText.test_locales_fall_back()
  rpg.strings("strings/game.csv")
  for locale, expected in pairs({
    de = "Scharf", ["de-AT"] = "Schoaf", DE_at = "Schoaf", ["de_AT.UTF-8"] = "Schoaf", ["de-CH"] = "Scharf",
    ["zh-Hans-CN"] = "锋利的", den = "Keen", d = "Keen", [""] = "Keen", ["-"] = "Keen",
  }) do
    lu.assertEquals(rpg.label("affix", "p12", { locale = locale }), expected, locale)
  end
  lu.assertEquals(rpg.describe(axe, { locale = "de-AT" }), { "+4 Angriff", "plain" })
  rpg.item("key", { label = "Key" })
  lu.assertEquals(rpg.label("item", "key", { locale = "zh" }), "钥匙")
end

function TestText.test_a_pasted_key_may_have_no_break_spaces()
  rpg.strings("strings/mod.csv")
  for index, label in ipairs({ "Old Axe", "Old\u{A0}Axe" }) do
    rpg.item("old" .. index, { label = label })
    lu.assertEquals(rpg.label("item", "old" .. index, { locale = "de" }), "Alte Axt")
  end
end

function TestText.test_a_translation_orders_and_formats_its_numbers()
  rpg.strings("strings/game.csv")
  lu.assertEquals(line("buff", "burning", { locale = "de" }), "5.0 s lang 2.00 (Brennend)")
end

function TestText.test_a_broken_translation_falls_back()
  rpg.strings("strings/broken.csv")
  for locale, expected in pairs({ ["de-AT"] = "+4 Angriff", fr = "+4 attack", it = "+4 attack", es = "+4 attack" }) do
    lu.assertEquals(rpg.describe(axe, { locale = locale })[1], expected)
  end
  local german = { locale = "de" }
  lu.assertEquals({ rpg.label("affix", "p12", german), rpg.label("item", "axe", german) }, { "Keen", "Axt" })
end

function TestText.test_later_sheets_go_first_and_a_reload_keeps_that_order()
  local german = { locale = "de" }
  require "reloaded.worded"
  rpg.strings("strings/mod.csv")
  rpg.reload("reloaded.worded")
  lu.assertEquals({ rpg.label("buff", "hasted", german), rpg.label("item", "axe", german) }, { "Spitz", "Axt" })
  TestText.setUp()
  lu.assertEquals(rpg.label("item", "axe", german), "Axe")
end

function TestText.test_a_display_keeps_the_numbers_that_it_shows()
  local text, german = "{name} has {hp}/{max_hp} ({hp / max_hp:.0%})", { locale = "de" }
  hero.hp = 62.5
  hero.data.live = rpg.display({ of = hero, text = text })
  hero.data.frozen = rpg.display({ of = hero, text = text, live = false })
  rpg.strings("strings/game.csv")
  hero.hp = 10
  lu.assertEquals(line(hero.data.live, german), "63% von 100: 62.5 für hero")
  rpg.tick()
  rpg.load(rpg.save())
  local kept = rpg.find("hero").data
  lu.assertEquals({ line(kept.live, german), line(kept.frozen, german), kept.live.text },
    { "10% von 100: 10 für hero", "63% von 100: 62.5 für hero", "hero has 10/100 (10%)" })
  kept.live:remove()
  lu.assertEquals({ rpg.describe(kept.live), rpg.describe(rpg.display({})) }, { {}, {} })
end

function TestText.test_a_display_whose_numbers_cannot_be_told_apart_shows_no_wrong_ones()
  rpg.strings("strings/game.csv")
  local display = rpg.display({ of = hero, text = "{hp}{attack} up {up}", live = false })
  lu.assertEquals(line(display, { locale = "de" }), "auf false: 10 100")
  hero.hp = 5
  lu.assertEquals(line(display, { locale = "de" }), "10010 up false")
end

function TestText.test_strings_and_descriptions_leave_no_trace()
  local burning, display = hero:apply("burning"), rpg.display({ of = hero, text = "{hp}" })
  local checksum, save = rpg.checksum(), rpg.save()
  rpg.strings("strings/game.csv")
  for _, subject in ipairs({ axe, burning, display }) do
    rpg.describe(subject, { locale = "de" })
  end
  lu.assertEquals({ rpg.checksum(), (rpg.save()) }, { checksum, save })
end

function TestText.test_mistakes()
  fixture.raises(function() rpg.buff("b", { text = "{duraton}" }) end, "did you mean 'duration'")
  fixture.raises(function() rpg.stat("s", { text = "{s" }) end, "not closed")
  fixture.raises(function() rpg.stat("s", { label = "\255" }) end, "UTF-8")
  fixture.raises(function() rpg.item("i", { text = "{attack}" }) end, "unknown param 'attack'")
  lu.assertNil(rpg.definition("stat", "s"))
  fixture.raises(function() rpg.label("buff", "burnig") end, "did you mean 'burning'")
  fixture.raises(function() rpg.label("buf", "burning") end, "buff")
  fixture.raises(function() rpg.describe(axe, { local_ = "de" }) end, "did you mean 'locale'")
  fixture.raises(function() rpg.describe("stat", "attack", { stacks = 2 }) end, "is no effect")
  fixture.raises(function() rpg.describe("buff", "burning", { params = { dsp = 1 } }) end, "dsp")
  fixture.raises(function() rpg.strings("strings/none.csv") end, "not found")
  fixture.raises(function() rpg.strings("strings/game.csv", { decimal = "," }) end, "unknown sheet option")
end
