-- What periodic damage captures from its source is read as its hit would read it.
local lu = require "luaunit"
local rpg = require "rpg"
local support = require "support"
local pass = support.pass

local mage

TestAilmentTags = {}

function TestAilmentTags.setUp()
  support.start("statuses")
  rpg.stat("power", { base = 10 })
  mage = rpg.spawn("mage")
end

--- The life that a new victim with these tags loses to a whole ailment of 10 a second.
local function lost_to(ailment, tags)
  local victim = rpg.spawn("victim", { tags = tags })
  victim:apply(ailment, { source = mage, params = { per_second = 10 } })
  pass(4)
  return 1000 - victim.hp
end

function TestAilmentTags.test_only_counts_with_the_damages_tags_and_type()
  rpg.tag_damage_type("fire", "elemental")
  for only, lost in pairs({ fire = 80, burn = 80, periodic = 80, elemental = 80, cold = 40, attack = 40 }) do
    local modifier = mage:modify({ "burn_damage", inc = 1, only = only })
    lu.assertEquals(lost_to("burn"), lost, only)
    modifier:remove()
  end
end

function TestAilmentTags.test_each_ailment_has_its_own_tags()
  mage:modify({ { tag = "ailment_damage", inc = 1, any_of = { "physical", "poison" }, none_of = "poison" } })
  lu.assertEquals({ lost_to("burn"), lost_to("poison"), lost_to("bleed") }, { 40, 40, 80 })
end

function TestAilmentTags.test_the_victim_is_the_target()
  mage:modify({
    { "burn_damage", inc = 1, only = rpg.against("undead") },
    { "poison_damage", inc = 0.5, when = "target.hp == 1000" },
  })
  lu.assertEquals({ lost_to("burn"), lost_to("burn", { "undead" }), lost_to("poison") }, { 40, 80, 60 })
end

function TestAilmentTags.test_the_burn_that_deals_most_acts()
  local victim = rpg.spawn("victim")
  mage:modify({ "burn_damage", inc = 1, only = "fire" })
  victim:apply("burn", { params = { per_second = 15 } })
  lu.assertTrue(victim:apply("burn", { source = mage, params = { per_second = 10 } }).active)
end

function TestAilmentTags.test_what_the_damage_does_not_read_has_no_tags()
  rpg.stat("malice", { base = 1 })
  rpg.buff("brand", {
    period = 1, damage = { amount = "source.power", type = "fire" }, modifiers = { { "armor", add = "source.malice" } },
  })
  local modifiers = mage:modify({ { "power", add = 5, only = "fire" }, { "malice", add = 5, only = "fire" } })
  local victim = rpg.spawn("victim")
  victim:apply("brand", { source = mage })
  modifiers:remove()
  pass(1)
  lu.assertEquals({ victim.hp, victim.armor }, { 985, 1 })
end

function TestAilmentTags.test_a_live_buff_follows_both_its_source_and_its_owner()
  rpg.buff("beam", { period = 1, live = true, damage = { amount = "source.power", type = "fire" } })
  local undead = rpg.against("undead")
  local victim = rpg.spawn("victim")
  local function lost_in_a_second()
    victim.hp = 1000
    pass(1)
    return 1000 - victim.hp
  end
  victim:apply("beam", { source = mage })
  lu.assertEquals(lost_in_a_second(), 10)
  mage:modify({ { "power", add = 1, only = "fire" }, { "power", add = 20, only = undead } })
  lu.assertEquals(lost_in_a_second(), 11)
  victim:add_tag("undead")
  lu.assertEquals(lost_in_a_second(), 31)
  victim:remove_buff("beam")
  victim:apply("beam", { source = mage })
  victim:remove_tag("undead")
  lu.assertEquals(lost_in_a_second(), 11)
end

function TestAilmentTags.test_a_value_that_a_reload_adds_is_captured_with_the_tags()
  local function brand(amount)
    _G.reloaded_content = function() rpg.buff("brand", { period = 1, damage = { amount = amount, type = "fire" } }) end
  end
  brand(1)
  require "reloaded"
  local victim = rpg.spawn("victim")
  mage:modify({ "power", add = 5, only = "fire" })
  victim:apply("brand", { source = mage })
  brand("source.power")
  rpg.reload("reloaded")
  pass(1)
  lu.assertEquals(victim.hp, 985)
end

function TestAilmentTags.test_the_owners_stats_are_read_with_the_tags_too()
  rpg.trait("smouldering", { period = 1, damage = { amount = "power + source.power", type = "fire" } })
  mage:modify({ { "power", add = 5, only = "fire" }, { "power", add = 100, only = "cold" } })
  mage:grant("smouldering")
  pass(1)
  lu.assertEquals(mage.hp, 970)
end
