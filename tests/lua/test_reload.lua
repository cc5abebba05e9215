-- Reloading: the transaction, rules and values.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

local hero, modules

local function set_up()
  hero = fixture.start()
  modules = require "reloaded.bodies"
end

--- A module of rules on `ping`, each of which logs its name.
local function listeners(...)
  local names = { ... }
  return function()
    for _, name in ipairs(names) do
      rpg.rule(name, { on = "ping", run = fixture.noting(name) })
    end
  end
end

local function ping()
  hero:emit("ping")
  rpg.tick()
end

TestReloading = { setUp = set_up }

function TestReloading.test_require_gives_the_new_value()
  lu.assertEquals(modules.load(function() return "old" end), "old")
  lu.assertEquals(modules.reload(function() return "new" end), "new")
  lu.assertEquals(require "reloaded.first", "new")
end

function TestReloading.test_an_error_leaves_everything_as_it_was()
  modules.load(function()
    rpg.stat("luck", { base = 1 })
    rpg.buff("haste", { duration = 5, modifiers = { { "luck", add = 1 } } })
    listeners("old")()
    return "old"
  end)
  hero:apply("haste")
  local before = rpg.checksum()
  fixture.raises(function()
    modules.reload(function()
      rpg.stat("luck", { base = 50 })
      rpg.stat("charm", { base = "luck + " .. rpg.random(100) })
      lu.assertIsNumber(hero.charm)
      rpg.buff("haste", { duration = 9 })
      modules.load(listeners("nested"), "second")
      rpg.buff("slow", { modifiers = { { "lukc", add = 1 } } })
    end)
  end, "test_reload.lua:", "unknown stat 'lukc'")
  lu.assertEquals(rpg.checksum(), before)
  lu.assertEquals({ hero.luck, (require "reloaded.first") }, { 2, "old" })
  lu.assertEquals(rpg.definition("buff", "haste").duration, 5)
  fixture.raises(function() return hero.charm end, "charm")
  rpg.var("charm", true)
  lu.assertTrue(hero.charm)
  modules.load(listeners("again"), "second")
  ping()
  fixture.noted("old", "again")
end

function TestReloading.test_an_error_after_reading_a_new_stat_that_reads_the_world()
  rpg.buff("storm", {})
  rpg.stat("gloom", { base = "1 + stacks_of('storm')" })
  rpg.stat("unease", { base = "2 * world.gloom" })
  modules.load(function() end)
  fixture.raises(function()
    modules.reload(function()
      rpg.stat("dread", { base = "world.gloom + unease" })
      error("dread is " .. hero.dread)
    end)
  end, "dread is 3")
  rpg.world:apply("storm")
  lu.assertEquals(hero.unease, 4)
end

function TestReloading.test_the_world_cannot_be_changed_meanwhile()
  modules.load(function() end)
  for _, change in ipairs({ function() rpg.spawn("late") end, function() hero.hp = 1 end, rpg.tick,
    rpg.reset, function() rpg.reload("reloaded.bodies") end }) do
    fixture.raises(function() modules.reload(change) end, "while a module is being reloaded")
  end
  lu.assertEquals({ #rpg.entities(), hero.hp, rpg.now() }, { 1, 100, 0 })
end

function TestReloading.test_mistaken_calls()
  modules.load(listeners("mine"))
  fixture.raises(function() rpg.reload("reloaded.frist") end, "did you mean 'reloaded.first'")
  rpg.rule("other", { on = "ping", run = function() rpg.reload("reloaded.first") end })
  fixture.raises(function() modules.reload(listeners("other")) end, "already defined")
  fixture.raises(function() modules.reload(listeners("mine", "mine")) end, "already defined")
  ping()
  fixture.reported("script", "cannot reload from inside a rule")
end

function TestReloading.test_a_nested_module_keeps_its_own_definitions()
  local function outer()
    modules.load(listeners("inner"), "second")
    listeners("outer")()
  end
  modules.load(listeners("inner", "outer"))
  modules.reload(outer)
  modules.reload(outer)
  modules.reload(listeners("edited"), "second")
  ping()
  fixture.noted("edited", "outer")
end

TestReloadedRules = { setUp = set_up }

function TestReloadedRules.test_ten_reloads_leave_one_copy_in_the_order_of_a_fresh_start()
  modules.load(listeners("before"), "second")
  modules.load(listeners("a", "b", "c"))
  modules.load(listeners("after"), "third")
  for _ = 1, 10 do
    modules.reload(listeners("new", "c", "between", "a", "last"))
  end
  ping()
  fixture.noted("before", "new", "c", "between", "a", "last", "after")
  lu.assertEquals(#rpg.definitions("rule"), 7)
end

function TestReloadedRules.test_its_runs_go_on_and_keep_what_they_own_as_others_do()
  local function pulse(name)
    return function()
      rpg.rule(name:sub(1, 1), { each = true, run = function(e)
        rpg.own(e:modify({ "attack", add = 1 }))
        fixture.note(name, rpg.now())
        rpg.wait(3)
        fixture.note(name, "done")
      end })
    end
  end
  modules.load(pulse("mine"))
  pulse("other")()
  rpg.tick()
  modules.reload(function()
    listeners("inserted")()
    pulse("mine again")()
  end)
  lu.assertEquals(hero.attack, 12)
  rpg.tick(5)
  fixture.noted("mine 1", "other 1", "mine again done", "other done")
end

local function bonuses(word)
  return function()
    rpg.rule("opening", { run = fixture.noting(word, "world") })
    rpg.rule("welcome", { each = true, when = "up", run = function(e) fixture.note(word, e.name) end })
    rpg.trait("gift", { each = true, rules = { { when = "up", run = fixture.noting(word, "gift") } } })
  end
end

function TestReloadedRules.test_rules_that_were_true_stay_true()
  modules.load(bonuses("old"))
  local late = rpg.spawn("late")
  hero.up = true
  rpg.tick()
  fixture.noted("old world", "old hero", "old gift")
  local checksum = rpg.checksum()
  modules.reload(bonuses("new"))
  lu.assertEquals(rpg.checksum(), checksum)
  rpg.tick(2)
  fixture.noted()
  hero.up, late.up = false, true
  modules.reload(bonuses("newer"))
  rpg.tick()
  fixture.noted("newer late", "newer gift")
  hero.up = true
  rpg.tick()
  fixture.noted("newer hero", "newer gift")
end

function TestReloadedRules.test_a_true_rule_follows_its_new_options()
  local function rules(options)
    return function()
      for _, name in ipairs({ "looping", "listening", "narrowed", "stricter" }) do
        local rule = options[name] or {}
        rule.each, rule.run = rule.each or true, fixture.noting(name)
        rpg.rule(name, rule)
      end
    end
  end
  modules.load(rules({}))
  rpg.tick()
  fixture.noted("looping", "listening", "narrowed", "stricter")
  modules.reload(rules({ looping = { loop = true }, listening = { on = "ping" }, narrowed = { each = "elf" },
    stricter = { when = "up" } }))
  rpg.tick()
  fixture.noted("looping")
  hero:add_tag("elf")
  hero.up = true
  rpg.tick()
  fixture.noted("looping", "narrowed", "stricter")
end

function TestReloadedRules.test_the_rules_of_an_effect_go_by_name()
  local function gifts(...)
    local rules = {}
    for index, name in ipairs({ ... }) do
      rules[index] = { name = name, run = fixture.noting(name) }
    end
    return function() rpg.trait("gifts", { each = true, rules = rules }) end
  end
  modules.load(gifts("gold", "sword"))
  rpg.tick()
  modules.reload(gifts("horse", "sword", "gold"))
  rpg.tick()
  fixture.noted("gold", "sword", "horse")
end

function TestReloadedRules.test_a_true_rule_that_was_cut_short_starts_again()
  local function rules(is_faulty)
    return function()
      for _, on_load in ipairs({ "restart", "drop" }) do
        rpg.rule(on_load, { on_load = on_load, run = function()
          fixture.note(on_load)
          rpg.wait(9)
        end })
      end
      rpg.rule("spin", { run = function()
        while is_faulty do end
        fixture.note("mended")
      end })
    end
  end
  modules.load(rules(true))
  rpg.tick()
  fixture.reported("budget")
  modules.reload(rules(false))
  rpg.tick()
  fixture.noted("restart", "drop", "mended")
  rpg.tick(9)
  fixture.noted("restart")
end

function TestReloadedRules.test_an_event_in_the_queue_reaches_the_new_rule()
  modules.load(listeners("kept", "dropped"))
  hero:emit("ping")
  modules.reload(function() rpg.rule("kept", { on = "ping", run = fixture.noting("new") }) end)
  rpg.tick()
  fixture.noted("new")
end

function TestReloadedRules.test_a_rule_that_blew_its_budget_is_on_again()
  modules.load(function() rpg.rule("spin", { on = "ping", run = function() repeat until false end }) end)
  ping()
  fixture.reported("budget")
  modules.reload(listeners("spin"))
  ping()
  fixture.noted("spin")
end

TestReloadedValues = { setUp = set_up }

function TestReloadedValues.test_changed_formulas_take_effect()
  local function values(scale)
    return function()
      rpg.stat("focus", { base = scale })
      rpg.flag("calm", { base = scale > 10 })
      rpg.var("gold", scale)
      rpg.resource("mana", { max = 200 / scale, regen = scale > 10 and 1 or nil })
      rpg.event("cast")
      rpg.damage_type("fire", { taken = "amount * " .. scale })
    end
  end
  modules.load(values(10))
  rpg.stat("power", { base = "2 * focus" })
  rpg.rule("heard", { on = "cast", run = fixture.noting("cast") })
  local rich = rpg.spawn("rich", { gold = 99, focus = 1 })
  hero:watch("power", function(new) fixture.note(new) end)
  modules.reload(values(20))
  fixture.noted("40")
  lu.assertEquals({ hero.calm, hero.gold, hero.mana, rich.gold, rich.focus }, { true, 20, 10, 99, 1 })
  lu.assertEquals(hero:take_damage(1, { type = "fire" }), 20)
  hero.mana = 0
  hero:emit("cast")
  rpg.tick(2)
  fixture.noted("cast")
  lu.assertEquals(hero.mana, 2)
end

function TestReloadedValues.test_modifiers_by_tag_follow_a_change_of_tags()
  local function defences(tagged)
    return function()
      for _, name in ipairs({ "armor", "evasion" }) do
        rpg.stat(name, { base = 10, tags = { name == tagged and "defence" or nil } })
      end
    end
  end
  modules.load(defences("armor"))
  hero:modify({ tag = "defence", inc = 1 })
  modules.reload(defences("evasion"))
  lu.assertEquals({ hero.armor, hero.evasion }, { 10, 20 })
end

function TestReloadedValues.test_a_stat_may_come_to_read_one_that_is_new()
  modules.load(function() rpg.stat("might", { base = 1 }) end)
  modules.reload(function()
    rpg.stat("strength", { base = 5 })
    rpg.stat("might", { base = "2 * strength" })
  end)
  lu.assertEquals(hero.might, 10)
  hero:modify({ "strength", add = "might" })
  lu.assertEquals({ hero.strength, hero.might }, { 15, 30 })
end

function TestReloadedValues.test_what_a_running_world_cannot_take()
  modules.load(function()
    rpg.stat("luck")
    rpg.var("gold", 0)
    rpg.resource("mana")
  end)
  rpg.stat("charm", { base = "luck" })
  for cause, body in pairs({
    ["it was a stat, and cannot change its kind"] = function() rpg.var("luck", 0) end,
    ["it was a number"] = function() rpg.var("gold", false) end,
    ["only one resource may be life"] = function() rpg.resource("mana", { life = true }) end,
    ["stat 'luck': it reads 'charm', which leads back"] = function()
      rpg.stat("luck", { base = "charm" })
    end,
  }) do
    fixture.raises(function() modules.reload(body) end, cause)
  end
end

function TestReloadedValues.test_a_value_that_is_left_out_stays()
  modules.load(function() rpg.var("gold", 3) end)
  modules.reload(function() end)
  lu.assertEquals(hero.gold, 3)
  lu.assertNotNil(rpg.definition("var", "gold"))
  modules.reload(function() rpg.var("gold", 4) end)
  lu.assertEquals(hero.gold, 4)
end

function TestReloadedValues.test_a_memo_is_emptied_whenever_definitions_may_be_replaced()
  local memo, other = rpg.memo(), rpg.memo()
  modules.load(function() end)
  for _, replace in ipairs({
    function() modules.reload(function() lu.assertEquals(memo, {}) end) end,
    function() pcall(modules.reload, function() memo.half_made = true; error("broken") end) end,
    rpg.reset,
  }) do
    memo[1], memo.key, other.key = 1, 2, 3
    rpg.tick()
    rpg.load((rpg.save()))
    lu.assertEquals({ memo, other }, { { 1, key = 2 }, { key = 3 } })
    replace()
    lu.assertEquals({ memo, other }, { {}, {} })
  end
end
