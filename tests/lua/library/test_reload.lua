local lu = require "luaunit"
local support = require "support"
local pass = support.pass

local abilities, combat, procs, loot, turns, hero

local function start(content)
  _G.reloaded_content = content
  require "reloaded"
  hero = rpg.spawn("hero")
end

local function reload(content)
  _G.reloaded_content = content
  rpg.reload("reloaded")
end

local function bolt(cost, damage)
  return function()
    abilities.define("bolt", {
      cost = { mana = cost }, cooldown = 4, charges = 2, cast_time = 1,
      on_use = function(caster) caster:take_damage(damage) end,
    })
  end
end

TestReload = {}

function TestReload.setUp()
  abilities, combat, procs, loot, turns = support.start("abilities", "combat", "procs", "loot", "turns")
end

function TestReload.test_a_cast_and_a_cooldown_go_on_with_the_new_definition()
  start(bolt(10, 1))
  abilities.use(hero, "bolt")
  pass(1)
  abilities.use(hero, "bolt")
  pass(0.5)
  for _ = 1, 3 do
    reload(bolt(30, 100))
  end
  pass(0.5)
  lu.assertEquals({ hero.mana, hero.hp, hero.bolt_charges, hero.bolt_ready_in }, { 60, 899, 0, 3 })
  pass(3)
  lu.assertEquals(hero.bolt_charges, 1)
end

function TestReload.test_a_reload_that_fails_leaves_the_old_definition()
  start(bolt(10, 1))
  lu.assertErrorMsgContains("coldown", reload, function()
    bolt(30, 100)()
    abilities.define("dash")
    combat.damage_type("holy")
    abilities.define("broken", { coldown = 1 })
  end)
  abilities.use(hero, "bolt")
  pass(1)
  lu.assertEquals({ hero.mana, hero.hp }, { 90, 999 })
  lu.assertErrorMsgContains("unknown ability 'dash'", abilities.use, hero, "dash")
  lu.assertEquals(combat.hit(hero, hero, { damage = { fire = 9 } }), 9)
end

function TestReload.test_the_other_modules_definitions_are_replaced()
  local function content(number)
    return function()
      combat.damage_type("holy")
      procs.define("ward", { cooldown = number })
      procs.recently("hurt", { on = "took_damage", duration = number })
      turns.buff("weak", { turns = number })
      rpg.item("axe", { slot = "hand" })
      loot.rarity("plain")
      loot.tiers("Sharp", { tiers = { { level = number } } })
      loot.unique("Fang", { base = "axe", modifiers = { { "armor", add = number } } })
      loot.set("Wolf", { pieces = { "Fang" }, bonuses = { { modifiers = { { "evasion", add = number } } } } })
      loot.table("wolf", { entries = { { item = "axe", count = number } } })
    end
  end
  start(content(2))
  hero:equip(loot.roll("Fang"))
  reload(content(5))
  procs.try(hero, "ward")
  combat.hit(hero, hero, { damage = { holy = 1 } })
  lu.assertEquals({
    procs.ready_in(hero, "ward"), hero:buff("hurt").remaining, turns.left(hero:apply("weak")),
    hero.armor, hero.evasion, #loot.drop("wolf"),
  }, { 5, 5, 5, 5, 5, 5 })
  hero:unequip("hand")
  lu.assertEquals(hero.evasion, 0)
end

function TestReload.test_what_a_module_no_longer_defines_is_gone()
  local function content(with_extras)
    return function()
      rpg.item("axe", { slot = "hand" })
      loot.rarity("plain", { weight = 1 })
      abilities.define("drain", { channel_time = with_extras and 5 or nil })
      if with_extras then
        loot.rarity("gilded", { weight = 1e6 })
        loot.set("Wolf", { pieces = { "axe" }, bonuses = { { modifiers = { { "armor", add = 3 } } } } })
        abilities.define("dash", { cooldown = 2 })
      end
    end
  end
  start(content(true))
  hero:equip("axe")
  abilities.use(hero, "dash")
  abilities.use(hero, "drain")
  reload(content(false))
  pass(6)
  lu.assertEquals({ loot.roll("axe").rarity, hero.armor, hero.casting }, { "plain", 0, false })
  lu.assertErrorMsgContains("unknown ability 'dash'", abilities.use, hero, "dash")
end

function TestReload.test_a_reload_can_be_the_first_to_require_a_module()
  support.start()
  start(function() rpg.flag("stunned") end)
  local function content(option)
    return function()
      rpg.flag("stunned")
      require("rpg.abilities").define("dash", { [option] = 2 })
    end
  end
  lu.assertErrorMsgContains("coldown", reload, content("coldown"))
  reload(content("cooldown"))
  reload(content("cooldown"))
  lu.assertTrue(require("rpg.abilities").use(hero, "dash"))
  lu.assertEquals(hero.dash_ready_in, 2)
end
