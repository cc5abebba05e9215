-- A formula that names something of its event without the `ev.`.
local rpg = require "rpg"
local fixture = require "fixture"

local suggests = fixture.suggests

TestEventNames = {}

function TestEventNames.setUp()
  fixture.start()
end

local function define(entry)
  rpg.trait("keen", { steps = { entry } })
end

function TestEventNames.test_amount_outside_a_formula_by_part_suggests_the_events()
  local bleed = { buff = "bleed", params = { per_second = "amount / 10" } }
  suggests(function() rpg.trait("t", { steps = { { amount = "amount * 2" } } }) end, "amount", "ev.amount")
  suggests(function() rpg.trait("t", { steps = { { apply = bleed } } }) end, "amount", "ev.amount")
  for _, on in ipairs({ "took_heal", "ping" }) do
    fixture.raises(function() define({ on = on, heal = "amount" }) end, "did you mean 'ev.amount'?")
  end
end

function TestEventNames.test_so_do_the_other_names_of_a_built_in_event()
  for name, on in pairs({
    duration = "receiving_buff", overkill = "took_damage", overheal = "took_heal", has_source = "took_damage",
    ["tags.melee"] = "took_damage", ["parts.untyped"] = "took_damage",
  }) do
    fixture.raises(function() define({ on = on, when = name, heal = 1 }) end, "did you mean 'ev." .. name .. "'?")
  end
end

function TestEventNames.test_so_does_the_condition_of_a_rule()
  local rule = { on = "took_damage", when = "amount > 5", run = print }
  suggests(function() rpg.rule("r", rule) end, "amount", "ev.amount")
end

function TestEventNames.test_a_misspelt_value_is_not_taken_for_a_field()
  fixture.raises(function() define({ on = "ping", heal = "atack" }) end, "did you mean 'attack'?")
  fixture.raises(function() define({ part = "amont" }) end, "did you mean 'amount'?")
end
