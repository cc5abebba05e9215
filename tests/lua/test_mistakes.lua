-- A typo or a wrong type is an error at once, with the place and the nearest known name.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

local equals = lu.assertEquals
local note, noted, rejects, suggests = fixture.note, fixture.noted, fixture.rejects, fixture.suggests

TestMistakes = {}

local hero

function TestMistakes.setUp()
  hero = fixture.start()
  rpg.damage_type("fire")
  rpg.buff("burning", { params = { power = 1 }, tags = { "debuff" } })
  rpg.trait("nimble", { params = { power = 1 } })
  rpg.item("sword", { slot = "hand" })
  rpg.affix("Heavy", { kind = "prefix", params = { power = { 1, 2 } } })
  rpg.archetype("wolf")
end

function TestMistakes.test_an_unknown_stat_has_the_documented_message()
  rejects(function() hero:modify({ "atack", add = 1 }) end, "unknown stat 'atack' (did you mean 'attack'?)")
end

function TestMistakes.test_an_unknown_value()
  suggests(function() return hero.atack end, "atack", "attack")
  suggests(function() hero.hpp = 1 end, "hpp", "hp")
  suggests(function() return rpg.world.stuned end, "stuned", "stunned")
  suggests(function() hero:get("atack") end, "atack", "attack")
  suggests(function() hero:base("atack") end, "atack", "attack")
  suggests(function() hero:set_base("atack", 1) end, "atack", "attack")
  suggests(function() hero:explain("atack") end, "atack", "attack")
  suggests(function() hero:watch("atack", print) end, "atack", "attack")
  suggests(function() hero:max("hpp") end, "hpp", "hp")
  suggests(function() hero:chase("hpp", 1, { rate = 1 }) end, "hpp", "hp")
  suggests(function() hero:stop_chase("hpp") end, "hpp", "hp")
end

function TestMistakes.test_an_unknown_value_in_a_definition()
  suggests(function() rpg.spawn("e", { atack = 1 }) end, "atack", "attack")
  suggests(function() rpg.archetype("a", { atack = 1 }) end, "atack", "attack")
  suggests(function() rpg.damage_type("d", { scale = "atack" }) end, "atack", "attack")
  suggests(function() rpg.buff("b", { watch = { atack = print } }) end, "atack", "attack")
  suggests(function() rpg.buff("b", { shield = { resource = "hpp" } }) end, "hpp", "hp")
end

function TestMistakes.test_an_unknown_name_in_a_formula()
  suggests(function() hero:eval("atack + 1") end, "atack", "attack")
  suggests(function() hero:eval("world.atack") end, "atack", "attack")
  suggests(function() hero:eval("flor(1)") end, "flor", "floor")
  suggests(function() rpg.buff("b", { duration = "source.atack" }) end, "atack", "attack")
  suggests(function() rpg.buff("b", { params = { power = 1 }, duration = "powr" }) end, "powr", "power")
  suggests(function() rpg.damage_type("d", { taken = "amont" }) end, "amont", "amount")
  suggests(function() rpg.rule("r", { when = "alve", run = print }) end, "alve", "alive")
  suggests(function() rpg.display({ text = "{atack}" }) end, "atack", "attack")
  suggests(function() rpg.affix("a", { params = { life = { 1, 2 } }, text = "{lif}" }) end, "lif", "life")
end

function TestMistakes.test_an_unknown_method_field_or_function()
  local buff = hero:apply("burning")
  suggests(function() hero:aply("burning") end, "aply", "apply")
  suggests(function() return hero.alve end, "alve", "alive")
  suggests(function() return buff.remainig end, "remainig", "remaining")
  suggests(function() buff.pased = true end, "pased", "paused")
  suggests(function() return buff.params.powr end, "powr", "power")
  suggests(function() return rpg.display({ text = "" }).visble end, "visble", "visible")
  suggests(function() rpg.spwan("e") end, "spwan", "spawn")
end

function TestMistakes.test_an_unknown_buff_or_trait()
  suggests(function() hero:apply("burnin") end, "burnin", "burning")
  suggests(function() hero:buff("burnin") end, "burnin", "burning")
  suggests(function() hero:stacks("burnin") end, "burnin", "burning")
  suggests(function() hero:remove_buff("burnin") end, "burnin", "burning")
  suggests(function() hero:grant("nimbel") end, "nimbel", "nimble")
  suggests(function() hero:revoke("nimbel") end, "nimbel", "nimble")
  suggests(function() rpg.archetype("a", { traits = { "nimbel" } }) end, "nimbel", "nimble")
end

function TestMistakes.test_an_unknown_item_affix_or_archetype()
  suggests(function() rpg.make("swrd") end, "swrd", "sword")
  suggests(function() rpg.roll("swrd", { affixes = 1 }) end, "swrd", "sword")
  suggests(function() hero:equip({ base = "swrd" }) end, "swrd", "sword")
  suggests(function() rpg.make("sword", { affixes = { "Hevy" } }) end, "Hevy", "Heavy")
  suggests(function() rpg.describe({ base = "sword", affixes = { { name = "Hevy" } } }) end, "Hevy", "Heavy")
  suggests(function() rpg.spawn("e", { archetype = "wolff" }) end, "wolff", "wolf")
end

function TestMistakes.test_an_unknown_damage_type_event_or_hook()
  suggests(function() hero:take_damage(1, { type = "fier" }) end, "fier", "fire")
  suggests(function() hero:take_damage({ fier = 1 }) end, "fier", "fire")
  suggests(function() rpg.buff("b", { shield = { amount = 1, type = "fier" } }) end, "fier", "fire")
  suggests(function() hero:emit("pign") end, "pign", "ping")
  suggests(function() hero:emit_after(1, "pign") end, "pign", "ping")
  suggests(function() rpg.rule("r", { on = "deid", run = print }) end, "deid", "died")
  rejects(function() rpg.buff("b", { on_pign = print }) end, "pign", "did you mean", "ping")
  rejects(function() rpg.trait("t", { on_finsh = print }) end, "finsh", "did you mean", "finish")
end

function TestMistakes.test_an_unknown_param()
  local misspelt = { name = "Heavy", params = { powr = 1 } }
  suggests(function() hero:apply("burning", { params = { powr = 1 } }) end, "powr", "power")
  suggests(function() hero:grant("nimble", { params = { powr = 1 } }) end, "powr", "power")
  suggests(function() rpg.make("sword", { affixes = { misspelt } }) end, "powr", "power")
  equals({ hero:has("burning"), hero:has("nimble") }, { false, false })
  suggests(function() hero:apply("burning"):set_params({ powr = 1 }) end, "powr", "power")
end

function TestMistakes.test_an_unknown_option_of_a_definition()
  suggests(function() rpg.stat("s", { bse = 1 }) end, "bse", "base")
  suggests(function() rpg.flag("f", { bse = true }) end, "bse", "base")
  suggests(function() rpg.resource("r", { regn = 1 }) end, "regn", "regen")
  suggests(function() rpg.damage_type("d", { takn = "amount" }) end, "takn", "taken")
  suggests(function() rpg.buff("b", { max_stack = 2 }) end, "max_stack", "max_stacks")
  suggests(function() rpg.trait("t", { modifers = {} }) end, "modifers", "modifiers")
  suggests(function() rpg.item("i", { slt = "hand" }) end, "slt", "slot")
  suggests(function() rpg.affix("a", { wieght = 1 }) end, "wieght", "weight")
  suggests(function() rpg.archetype("a", { trats = {} }) end, "trats", "traits")
  suggests(function() rpg.rule("r", { wen = "up", run = print }) end, "wen", "when")
end

function TestMistakes.test_an_unknown_option_in_a_nested_table()
  suggests(function() rpg.buff("b", { modifiers = { { "attack", mor = 1 } } }) end, "mor", "more")
  suggests(function() rpg.buff("b", { period = 1, damage = { amont = 1 } }) end, "amont", "amount")
  suggests(function() rpg.buff("b", { shield = { resource = "hp", shar = 1 } }) end, "shar", "share")
  suggests(function() rpg.buff("b", { aura = { buff = "burning", radus = 1 } }) end, "radus", "radius")
  suggests(function() rpg.buff("b", { rules = { { run = print, lop = true } } }) end, "lop", "loop")
  suggests(function() rpg.affix("a", { params = { n = { 1, 2, stp = 1 } } }) end, "stp", "step")
end

function TestMistakes.test_an_unknown_option_of_a_call()
  suggests(function() rpg.spawn("e", { taem = 1 }) end, "taem", "team")
  suggests(function() hero:get("attack", { tagz = {} }) end, "tagz", "tags")
  suggests(function() hero:explain("attack", { bse = 1 }) end, "bse", "base")
  suggests(function() hero:heal(1, { sorce = hero }) end, "sorce", "source")
  suggests(function() hero:apply("burning", { duraton = 1 }) end, "duraton", "duration")
  suggests(function() hero:grant("nimble", { parms = {} }) end, "parms", "params")
  suggests(function() hero:dispel("debuff", 1, { sorce = hero }) end, "sorce", "source")
  suggests(function() hero:clear_buffs({ kep = "debuff" }) end, "kep", "keep")
  suggests(function() rpg.make("sword", { levl = 1 }) end, "levl", "level")
  suggests(function() rpg.roll("sword", { afixes = 1 }) end, "afixes", "affixes")
  suggests(function() hero:chase("x", 1, { rat = 1 }) end, "rat", "rate")
  suggests(function() rpg.display({ txt = "" }) end, "txt", "text")
  suggests(function() rpg.reset({ sed = 1 }) end, "sed", "seed")
  equals(hero.attack, 10)
end

function TestMistakes.test_an_unknown_choice()
  local aura = { buff = "burning", radius = 1, affects = "enemys" }
  suggests(function() rpg.stat("s", { round = "flor" }) end, "flor", "floor")
  suggests(function() rpg.resource("r", { max = 1, on_max_change = "raito" }) end, "raito", "ratio")
  suggests(function() hero:modify({ "attack", more = 1, part = "flt" }) end, "flt", "flat")
  suggests(function() rpg.item("i", { modifiers = { { "attack", inc = 1, scope = "itm" } } }) end, "itm", "item")
  suggests(function() rpg.buff("b", { instances = "mny" }) end, "mny", "many")
  suggests(function() rpg.buff("b", { refresh = "extnd" }) end, "extnd", "extend")
  suggests(function() rpg.buff("b", { expire = "alll" }) end, "alll", "all")
  suggests(function() rpg.buff("b", { aura = aura }) end, "enemys", "enemies")
  suggests(function() rpg.affix("a", { kind = "sufix" }) end, "sufix", "suffix")
  suggests(function() rpg.rule("r", { busy = "qeue", run = print }) end, "qeue", "queue")
  suggests(function() rpg.rule("r", { on_load = "drp", run = print }) end, "drp", "drop")
  suggests(function() rpg.display({ text = "", audience = "ownr" }) end, "ownr", "owner")
end

function TestMistakes.test_a_typo_inside_a_run()
  rpg.rule("r", {
    run = function()
      suggests(function() rpg.wait(1, "abort_when_fals") end, "abort_when_fals", "abort_when_false")
      suggests(function() rpg.wait_until("upp") end, "upp", "up")
      suggests(function() rpg.wait_event("pign") end, "pign", "ping")
      suggests(function() rpg.wait_event("ping", { timout = 1 }) end, "timout", "timeout")
      rejects(function() rpg.wait("soon") end, "number")
      rejects(function() rpg.own(5) end)
      note("checked", rpg.now())
    end,
  })
  rpg.tick()
  noted("checked 1")
end

function TestMistakes.test_a_wrong_type_in_a_definition()
  rejects(function() rpg.stat() end, "string")
  rejects(function() rpg.stat("s", 5) end, "table")
  rejects(function() rpg.stat("s", { base = {} }) end, "base")
  rejects(function() rpg.stat("s", { base = true }) end, "base")
  rejects(function() rpg.stat("s", { tags = { 1 } }) end, "tags")
  rejects(function() rpg.flag("f", { base = 1 }) end, "boolean")
  rejects(function() rpg.resource("r", { start = "full" }) end, "start")
  rejects(function() rpg.var("v", "text") end, "number", "boolean")
  rejects(function() rpg.buff("b", { on_start = 5 }) end, "on_start", "function")
  rejects(function() rpg.buff("b", { keep_on_death = "yes" }) end, "keep_on_death", "boolean")
  rejects(function() rpg.buff("b", { params = { n = "one" } }) end, "number")
  rejects(function() rpg.buff("b", { priority = "high" }) end, "priority")
  rejects(function() rpg.buff("b", { modifiers = 5 }) end, "modifiers", "table")
  rejects(function() rpg.trait("t", { each = 5 }) end, "each")
  rejects(function() rpg.rule("r", { run = "go" }) end, "run", "function")
  rejects(function() rpg.rule("r", { when = 5, run = print }) end)
end

function TestMistakes.test_a_wrong_type_in_a_call()
  rejects(function() hero.hp = "50" end, "number")
  rejects(function() hero.hp = true end, "number")
  rejects(function() hero.hp = nil end, "number")
  rejects(function() hero.up = 1 end, "boolean")
  rejects(function() hero.x = "left" end, "number")
  rejects(function() hero:set_base("stunned", 1) end, "boolean")
  rejects(function() hero:take_damage("ten") end, "number")
  rejects(function() hero:take_damage(1, { source = "hero" }) end, "source", "entity")
  rejects(function() hero:apply("burning", { stacks = 1.5 }) end, "stacks")
  rejects(function() hero:watch("hp", "callback") end, "function")
  rejects(function() hero:distance(5) end)
  rejects(function() hero:equip(5) end)
  rejects(function() hero:emit("ping", 5) end, "table")
  rejects(function() rpg.spawn("e", { attack = true }) end, "attack")
  rejects(function() rpg.near(hero, "far") end, "number")
  rejects(function() rpg.tick(1.5) end)
  rejects(function() rpg.tick(-1) end)
  equals({ hero.hp, hero.up, hero.x, #hero:buffs(), #rpg.entities(), rpg.now() }, { 100, false, 0, 0, 1, 0 })
end

function TestMistakes.test_a_method_called_with_a_dot_or_on_another_handle()
  local buff = hero:apply("burning")
  rejects(function() hero.apply("burning") end)
  rejects(function() hero.despawn(buff) end)
  rejects(function() buff.add_stacks(hero, 1) end)
  equals({ hero.valid, buff.valid }, { true, true })
end

function TestMistakes.test_a_required_part_is_missing()
  rejects(function() rpg.rule("r", { when = "up" }) end, "run")
  rejects(function() rpg.buff("b", { aura = { radius = 1 } }) end, "buff")
  rejects(function() rpg.buff("b", { aura = { buff = "burning" } }) end, "radius")
  rejects(function() rpg.buff("b", { damage = { amount = 1 } }) end, "period")
  rejects(function() hero:modify({ "attack" }) end)
  rejects(function() hero:modify({ add = 1 }) end)
  rejects(function() hero:chase("x", 1, {}) end, "rate", "duration")
end

function TestMistakes.test_an_option_of_another_kind_of_effect()
  rejects(function() rpg.trait("t", { duration = 1 }) end, "duration")
  rejects(function() rpg.buff("b", { slot = "hand" }) end, "slot")
end

function TestMistakes.test_a_failed_call_changes_nothing()
  hero:equip(rpg.make("sword"))
  local buff = hero:apply("burning")
  rejects(function() rpg.spawn("e", { attack = 1, speed = 2 }) end, "speed")
  rejects(function() hero:take_damage({ fire = 5, ice = 5 }) end, "ice")
  rejects(function() hero:equip({ base = "sword", affixes = { { name = "Light" } } }) end, "Light")
  rejects(function() buff:set_params({ power = 5, zeal = 5 }) end, "zeal")
  equals({ hero.hp, hero:item("hand").affixes, buff.params.power, rpg.spawn("next").id }, { 100, {}, 1, 2 })
end
