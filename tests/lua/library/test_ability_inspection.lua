-- What a script can find out about an ability.
local lu = require "luaunit"
local rpg = require "rpg"
local support = require "support"
local pass = support.pass

local abilities, mage

TestAbilityInspection = {}

function TestAbilityInspection.setUp()
  abilities = support.start("abilities")
  abilities.define("ray", {
    cost = { mana = 2.5 }, cooldown = "max_hp / 1000", cast_time = 1, channel_time = 1, tags = "spell",
  })
  abilities.define("jab")
  mage = rpg.spawn("mage")
end

function TestAbilityInspection.test_the_target_is_shown_while_it_is_cast_or_channelled()
  for _, target in ipairs({ rpg.spawn("troll"), { x = 3, y = 4 }, "north" }) do
    abilities.use(mage, "ray", target)
    lu.assertIs(abilities.inspect(mage, "ray").target, target)
    lu.assertNil(abilities.inspect(mage, "jab").target)
    pass(1.5)
    lu.assertIs(abilities.list(mage)[1].target, target)
    pass(1)
    lu.assertNil(abilities.inspect(mage, "ray").target)
  end
  abilities.use(mage, "ray")
  lu.assertNil(abilities.inspect(mage, "ray").target)
end

function TestAbilityInspection.test_the_target_is_shown_to_hooks_and_after_a_load()
  local seen
  rpg.trait("wary", { on_gained_buff = function(self) seen = abilities.inspect(self.owner, "ray").target end })
  mage:grant("wary")
  abilities.use(mage, "ray", { x = 3, note = "gate" })
  lu.assertEquals(seen, { x = 3, note = "gate" })
  rpg.load((rpg.save()))
  lu.assertEquals(abilities.inspect(rpg.entities()[1], "ray").target, seen)
end

function TestAbilityInspection.test_its_values_and_buffs_have_definitions()
  local function assert_definition(kind, name, expected)
    local options = rpg.definition(kind, name)
    table.sort(options.tags or {})
    lu.assertEquals(options, expected)
  end
  assert_definition("stat", "ray_cooldown", {
    base = "max_hp / 1000", min = 0, tags = { "cooldown", "cooldown.spell" },
  })
  assert_definition("stat", "ray_mana_cost", {
    base = 2.5, min = 0, tags = { "cost", "cost.spell", "mana_cost", "mana_cost.spell" },
  })
  assert_definition("stat", "jab_max_charges", { base = 1, min = 0, round = "floor", tags = { "max_charges" } })
  assert_definition("stat", "jab_cooldown", { min = 0, tags = { "cooldown" } })
  assert_definition("var", "jab_ready_in", { default = 0 })
  assert_definition("buff", "channelling ray", {
    duration = "ray_channel_time", period = "ray_channel_period", tags = { "casting" },
  })
  lu.assertTrue(mage:eval(rpg.definition("flag", "ray_ready").base))
  lu.assertNil(rpg.definition("flag", "ray_cooldown"))
end
