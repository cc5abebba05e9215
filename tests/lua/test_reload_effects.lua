-- What a reload does to effects that are at work.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

local hero, modules

TestReloadedEffects = {}

function TestReloadedEffects.setUp()
  hero = fixture.start()
  modules = require "reloaded.bodies"
end

--- A module that defines one thing.
local function defining(kind, name, options)
  return function() rpg[kind](name, options) end
end

local function rage(amount, word)
  return defining("buff", "rage", {
    duration = 10, max_stacks = 5, params = { power = 1 },
    modifiers = { { "attack", add = amount .. " * stacks * power" } },
    on_start = fixture.noting("start"), on_finish = fixture.noting(word, "finish"),
    on_ping = function(self) fixture.note(word, self.data.kept) end,
    watch = { up = fixture.noting(word, "watch") },
    rules = { { on = "ping", run = fixture.noting(word, "rule") } },
  })
end

function TestReloadedEffects.test_a_buff_keeps_its_state_and_takes_the_new_behaviour()
  modules.load(rage(1, "old"))
  local buff = hero:apply("rage", { stacks = 3, params = { power = 2 } })
  buff.data.kept = "kept"
  rpg.tick(4)
  fixture.noted("start")
  modules.reload(rage(10, "new"))
  fixture.noted()
  lu.assertIs(hero:buff("rage"), buff)
  lu.assertEquals({ buff.remaining, buff.stacks, buff.params.power, hero.attack }, { 6, 3, 2, 70 })
  hero:emit("ping")
  hero.up = true
  rpg.tick(6)
  fixture.noted("new kept", "new watch", "new rule", "new finish")
  lu.assertEquals(hero.attack, 10)
end

function TestReloadedEffects.test_params_go_by_name_and_defaults_follow()
  modules.load(defining("trait", "keen", { params = { b = 1, c = 1, gone = 1 }, tags = { "old" } }))
  local self
  modules.reload(defining("trait", "keen", { params = { b = 1, c = 1, gone = 1 }, tags = { "old" },
    on_start = function(trait) self = trait end }))
  hero:grant("keen", { params = { c = 7 } })
  lu.assertEquals({ self.params.gone, self.tags.old }, { 1, true })
  modules.reload(defining("trait", "keen",
    { params = { a = 4, b = 2, c = 3, d = 5, e = 6 }, tags = { "new" } }))
  local params = self.params
  lu.assertEquals({ params.a, params.b, params.c, params.d, params.e }, { 4, 2, 7, 5, 6 })
  fixture.raises(function() return params.gone end, "unknown param")
  lu.assertEquals({ self.tags.new, self.tags.old }, { true })
end

function TestReloadedEffects.test_a_period_keeps_its_beat_and_captures_stand()
  local foe = rpg.spawn("foe", { attack = 3 })
  modules.load(defining("buff", "burn", { period = 4, damage = { amount = "source.attack" } }))
  hero:apply("burn", { source = foe })
  foe:set_base("attack", 50)
  rpg.tick(3)
  modules.reload(defining("buff", "burn",
    { period = 2, damage = { amount = "2 * source.attack + source.max_hp / 100" } }))
  rpg.tick(1)
  lu.assertEquals(hero.hp, 93)
  rpg.tick(2)
  lu.assertEquals(hero.hp, 86)
  modules.reload(defining("buff", "burn", {}))
  rpg.tick(10)
  lu.assertEquals({ hero.hp, hero:buff("burn").period }, { 86 })
end

function TestReloadedEffects.test_a_maximum_that_stays_the_same_takes_nothing()
  local function giant(name)
    return defining("trait", name, { each = true, modifiers = { { "max_hp", add = 100 } } })
  end
  modules.load(giant("giant"))
  hero.hp = 200
  hero:watch("hp", fixture.noting("hp"))
  modules.reload(giant("giant"))
  modules.reload(giant("titan"))
  lu.assertEquals({ hero.hp, hero:has("titan") }, { 200, true })
  fixture.noted()
end

function TestReloadedEffects.test_what_is_no_longer_defined_finishes()
  modules.load(function()
    rpg.buff("haste", { modifiers = { { "attack", add = 1 } }, on_finish = fixture.note_finish })
    rpg.trait("born", { each = true, on_finish = fixture.note_finish })
  end)
  local buff = hero:apply("haste")
  modules.reload(function() end)
  fixture.noted("born revoked", "haste removed")
  lu.assertEquals({ buff.valid, buff.name, hero.attack }, { false, "haste", 10 })
  lu.assertEquals(rpg.definitions("buff"), {})
  lu.assertNil(rpg.definition("buff", "haste"))
  fixture.raises(function() hero:apply("haste") end, "unknown buff 'haste'")
end

function TestReloadedEffects.test_a_save_opens_while_the_loss_of_a_dropped_buff_is_queued()
  modules.load(defining("buff", "haste"))
  rpg.rule("mourn", { on = "lost_buff", run = function() end })
  hero:apply("haste")
  modules.reload(function() end)
  hero.hp = 7
  local text = rpg.save()
  hero.hp = 50
  rpg.load(text)
  lu.assertEquals(hero.hp, 7)
end

function TestReloadedEffects.test_a_crowd_of_instances()
  local function mark(modifier)
    return defining("buff", "mark", { instances = "many", modifiers = { modifier } })
  end
  modules.load(mark({ "attack", add = 1 }))
  for _ = 1, 300 do
    hero:apply("mark")
  end
  lu.assertEquals(hero.attack, 310)
  modules.reload(mark({ "attack", inc = 0.01 }))
  lu.assertEquals(hero.attack, 40)
  hero:clear_buffs()
  lu.assertEquals(hero.attack, 10)
end

function TestReloadedEffects.test_the_standard_library_defines_for_the_module()
  local function spells(cooldown, word)
    return function()
      require("rpg.abilities").define("zap", { cooldown = cooldown, on_use = fixture.noting(word) })
    end
  end
  modules.load(spells(5, "old"))
  local abilities = require "rpg.abilities"
  abilities.use(hero, "zap")
  modules.reload(spells(2, "new"))
  lu.assertNil((abilities.use(hero, "zap")))
  rpg.tick(5)
  abilities.use(hero, "zap")
  lu.assertEquals(hero.zap_cooldown, 2)
  fixture.noted("old", "new")
end

function TestReloadedEffects.test_instances_and_stacks_that_no_longer_fit()
  modules.load(defining("buff", "cut",
    { instances = "many", max_stacks = 5, on_finish = fixture.note_finish }))
  local oldest = hero:apply("cut", { stacks = 4 })
  hero:apply("cut")
  modules.reload(defining("buff", "cut", { max_stacks = 2 }))
  fixture.noted("cut replaced")
  lu.assertEquals({ oldest.valid, hero:stacks("cut") }, { true, 2 })
end

function TestReloadedEffects.test_a_new_condition_or_group_is_told_as_any_change()
  local function pair(group, when)
    return function()
      for strength, name in ipairs({ "weak", "strong" }) do
        rpg.buff(name, { group = group, strength = strength, when = when,
          modifiers = { { "attack", add = strength } },
          on_activate = fixture.noting(name, "on"), on_deactivate = fixture.noting(name, "off") })
      end
    end
  end
  modules.load(pair())
  fixture.apply_all(hero, "weak", "strong")
  modules.reload(pair("might"))
  modules.reload(pair("might"))
  fixture.noted("weak off")
  lu.assertEquals(hero.attack, 12)
  modules.reload(pair(nil, "up"))
  fixture.noted("strong off")
  lu.assertEquals(hero.attack, 10)
end

function TestReloadedEffects.test_an_aura_keeps_what_it_granted()
  local function banner(buff, bonus)
    return function()
      rpg.buff(buff, { params = { bonus = 0 }, modifiers = { { "attack", add = "bonus" } },
        on_start = fixture.noting(buff), on_finish = fixture.note_finish })
      rpg.buff("banner", { aura = { buff = buff, radius = 5, params = { bonus = bonus } } })
    end
  end
  modules.load(banner("bold", 1))
  hero:apply("banner")
  rpg.tick()
  modules.reload(banner("bold", 5))
  lu.assertEquals(hero.attack, 15)
  rpg.tick()
  fixture.noted("bold")
  modules.reload(banner("brave", 7))
  rpg.tick()
  fixture.noted("bold removed", "brave")
  lu.assertEquals(hero.attack, 17)
end

function TestReloadedEffects.test_worn_items_keep_their_rolls()
  local function armoury(factor, extra)
    return function()
      rpg.item("sword", { slot = "weapon", modifiers = { { "attack", add = 10 } } })
      rpg.affix("Keen", { params = { roll = { 1, 9 }, extra = extra },
        modifiers = { { "attack", add = factor .. " * roll" },
          extra and { "attack", inc = "extra", scope = "item" } } })
    end
  end
  modules.load(armoury(1))
  local sword = rpg.make("sword", { affixes = { { name = "Keen", params = { roll = 1 } } } })
  hero:equip(sword)
  modules.reload(armoury(5, 1))
  lu.assertEquals(hero.attack, 10 + 2 * (10 + 5))
  lu.assertIs(hero:item("weapon"), sword)
  fixture.raises(function() modules.reload(defining("item", "sword", { slot = "weapon" })) end,
    "affix 'Keen' is no longer defined, but hero wears it")
  lu.assertEquals(hero.attack, 40)
end

function TestReloadedEffects.test_what_other_definitions_need_cannot_be_dropped()
  local function both()
    rpg.buff("bold")
    rpg.item("club", { slot = "weapon" })
  end
  modules.load(both)
  rpg.buff("banner", { aura = { buff = "bold", radius = 1 } })
  rpg.archetype("ogre", { items = { "club" } })
  fixture.raises(function() modules.reload(defining("item", "club", { slot = "weapon" })) end,
    "test_reload_effects.lua:", "the aura of buff 'banner'", "unknown buff 'bold'")
  fixture.raises(function() modules.reload(defining("buff", "bold")) end,
    "archetype 'ogre'", "unknown item 'club'")
  lu.assertEquals(rpg.spawn("ogre", { archetype = "ogre" }):item("weapon").base, "club")
end

function TestReloadedEffects.test_a_periodic_buff_keeps_its_exact_end()
  local function venom(partial)
    return defining("buff", "venom", { duration = 2.5, period = 1, partial = partial, damage = { amount = 10 } })
  end
  modules.load(venom(false))
  hero:apply("venom")
  rpg.tick()
  modules.reload(venom(true))
  rpg.tick(5)
  lu.assertEquals(hero.hp, 75)
end

--- "bond" gives life by this formula, and "might" gives its source 40 attack or so.
local function bond(formula, is_live, might)
  return function()
    rpg.buff("might", { modifiers = { { "attack", add = might or 40 } } })
    rpg.buff("bond", { live = is_live, modifiers = { { "max_hp", add = formula } } })
  end
end

--- The source is the newer entity, so its buffs are the last to be swapped.
local function bind_hero()
  local patron = rpg.spawn("patron")
  patron:apply("might")
  hero:apply("bond", { source = patron })
  hero.hp = 150
  return patron
end

function TestReloadedEffects.test_life_that_a_live_buff_takes_from_its_sources_buffs_is_not_cut()
  modules.load(bond("source.attack", true))
  local patron = bind_hero()
  local checksum = rpg.checksum()
  modules.reload(bond("source.attack", true))
  lu.assertEquals({ hero.hp, hero.max_hp, rpg.checksum() }, { 150, 150, checksum })
  modules.reload(bond("source.attack", true, 60))
  rpg.tick()
  lu.assertEquals(hero.max_hp, 170)
  patron:clear_buffs()
  rpg.tick()
  lu.assertEquals(hero.max_hp, 110)
end

function TestReloadedEffects.test_a_newly_read_source_value_counts_the_sources_buffs()
  for _, is_live in ipairs({ false, true }) do
    hero = fixture.start()
    modules = require "reloaded.bodies"
    modules.load(bond(50, is_live))
    bind_hero()
    modules.reload(bond("source.attack", is_live))
    lu.assertEquals({ hero.hp, hero.max_hp }, { 150, 150 })
  end
end

function TestReloadedEffects.test_a_buff_that_becomes_live_catches_up_with_its_source()
  modules.load(bond("source.attack", false))
  bind_hero():set_base("attack", 20)
  rpg.tick()
  modules.reload(bond("source.attack", true))
  rpg.tick()
  lu.assertEquals(hero.max_hp, 160)
end
