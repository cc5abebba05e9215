-- Statements of the script API that no ordinary script comes to.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

local hero

local function start()
  hero = fixture.start()
end

TestRareMistakes = { setUp = start }

function TestRareMistakes.test_in_the_definition_of_an_effect()
  rpg.resource("mana", { max = 10 })
  fixture.rejects(function() rpg.buff("a", { params = { stacks = 1 } }) end, "param 'stacks' is taken")
  fixture.rejects(function() rpg.trait("a", { on_refresh = print }) end, "only a buff has 'on_refresh'")
  fixture.rejects(function() rpg.buff("a", { shield = { amount = 1, resource = "mana" } }) end, "either an amount")
  fixture.rejects(function() rpg.buff("a", { shield = { resource = "mana", share = 2 } }) end, "share")
  fixture.rejects(function() rpg.buff("a", { shield = { resource = "hp" } }) end, "life")
  fixture.rejects(function() rpg.buff("a", { period = 1, damage = { type = "untyped" } }) end, "amount")
  fixture.rejects(function() rpg.buff("a", { modifiers = { { "attack", add = 1 }, 5 } }) end, "a table such as")
end

function TestRareMistakes.test_in_a_call()
  fixture.rejects(function() hero:take_damage({ untyped = 1 }, { type = "untyped" }) end, "in parts takes no 'type'")
  fixture.rejects(function() hero:chase("x", 5, { rate = 1, duration = 1 }) end, "either a rate or")
  fixture.rejects(function() rpg.spawn("ghost", { alive = false }) end, "'alive' is not a spawn option")
end

function TestRareMistakes.test_in_a_formula()
  local function listen(event, when)
    rpg.rule("r", { on = event, when = when, run = print })
  end
  fixture.raises(function() listen("took_heal", "ev.overhel > 0") end, "did you mean 'overheal'?")
  fixture.raises(function() listen("ping", "ev.target.hp > 0") end, "only a declared event's own numbers")
  fixture.rejects(function() hero:eval("0x1g") end, "the number '0x1g' is malformed")
  fixture.rejects(function() hero:eval("pick(alive, luck, 1)") end, "'luck'", "column 13")
  fixture.rejects(function() rpg.affix("a", { text = "{distance(1, 2)}" }) end, "'x'")
end

TestRareEvents = { setUp = start }

function TestRareEvents.test_a_hit_for_nothing_can_be_raised_and_keeps_its_type()
  rpg.damage_type("fire")
  rpg.trait("brittle", { each = true,
    on_taking_damage = function(_, ev) ev.amount = 4 end,
    on_took_damage = function(_, ev) fixture.note(ev.type, ev.parts.fire) end })
  lu.assertEquals(hero:take_damage(0, { type = "fire" }), 4)
  fixture.noted("fire 4")
end

function TestRareEvents.test_cancelling_a_hit_that_has_landed_ends_only_that_stage()
  rpg.trait("first", { each = true, on_took_damage = function(_, ev) ev.cancel = true end })
  rpg.trait("second", { each = true, on_took_damage = fixture.noting("took"),
    on_dealt_damage = fixture.noting("dealt") })
  lu.assertEquals(hero:take_damage(5, { source = rpg.spawn("wolf") }), 5)
  fixture.noted("dealt")
end

function TestRareEvents.test_a_wait_in_a_buffs_rule_reads_the_source_as_it_is_now()
  rpg.buff("bond", { rules = { { run = function()
    rpg.wait_until("source.attack > 10", 5)
    fixture.note_tick()
  end } } })
  local wolf = rpg.spawn("wolf")
  hero:apply("bond", { source = wolf })
  rpg.tick(2)
  wolf:modify({ "attack", add = 1 })
  rpg.tick(5)
  fixture.noted("3")
end

function TestRareEvents.test_each_param_of_an_aura_gets_its_own_formula()
  rpg.buff("glow", { params = { a = 0, b = 0, c = 0, d = 0, e = 0 } })
  rpg.buff("lamp", { aura = { buff = "glow", radius = 1, params = { e = 5, a = 1, d = 4, b = 2, c = "attack" } } })
  hero:apply("lamp")
  rpg.tick()
  local params = hero:buff("glow").params
  lu.assertEquals({ params.a, params.b, params.c, params.d, params.e }, { 1, 2, 10, 4, 5 })
end

function TestRareEvents.test_auras_beyond_a_buffs_stacks_do_not_replace_one_another()
  rpg.buff("glow", { instances = "many", max_stacks = 1, on_finish = fixture.note_finish })
  rpg.buff("lamp", { aura = { buff = "glow", radius = 1, each = "moth" } })
  local moth = rpg.spawn("moth", { tags = { "moth" } })
  hero:apply("lamp")
  rpg.spawn("keeper"):apply("lamp")
  rpg.tick(4)
  lu.assertEquals({ moth:stacks("glow"), moth:buff("glow").source }, { 1, hero })
  fixture.noted()
end

function TestRareEvents.test_a_buff_whose_modifier_reads_a_stat_follows_it()
  rpg.buff("brawn", { instances = "many", modifiers = { { "attack", add = "max_hp / 100" } } })
  fixture.apply_all(hero, "brawn", "brawn")
  hero:modify({ "max_hp", add = 100 })
  lu.assertEquals(hero.attack, 14)
end

function TestRareEvents.test_reports_beyond_the_limit_are_counted_as_one()
  rpg.trait("faulty", { each = true, on_ping = function(_, ev) error("fault " .. ev.number) end })
  for number = 1, 260 do
    hero:emit("ping", { number = number })
  end
  local reports = rpg.errors()
  lu.assertEquals({ #reports, reports[255].count, reports[256].count }, { 256, 1, 5 })
end

TestRareLua = { setUp = start }

function TestRareLua.test_a_fraction_is_a_seed_of_its_own()
  local function first_roll(seed)
    math.randomseed(seed)
    return math.random(1 << 40)
  end
  lu.assertEquals(first_roll(1.5), first_roll(1.5))
  lu.assertNotEquals(first_roll(1.5), first_roll(1))
  lu.assertNotEquals(first_roll(1.5), first_roll(1.25))
end

function TestRareLua.test_a_pairs_metamethod_may_tick()
  local slow = setmetatable({}, { __pairs = function()
    rpg.tick()
    return ipairs({ "a" })
  end })
  for key, value in pairs(slow) do
    fixture.note(key, value, rpg.now())
  end
  fixture.noted("1 a 1")
end
