-- What a reload does to the definitions and entities of other modules.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

local hero, modules

TestReloadDependants = {}

function TestReloadDependants.setUp()
  hero = fixture.start()
  modules = require "reloaded.bodies"
end

local function kit(without)
  return function()
    if without ~= "trait" then rpg.trait("keen") end
    if without ~= "buff" then rpg.buff("blessed") end
    rpg.item("club", { slot = without ~= "slot" and "hand" or nil })
  end
end

function TestReloadDependants.test_what_an_archetype_needs_cannot_be_left_out()
  modules.load(kit())
  rpg.archetype("knight", { traits = { "keen" }, buffs = { "blessed" }, items = { { base = "club" } } })
  for without, words in pairs({ trait = "unknown trait 'keen'", buff = "unknown buff 'blessed'", slot = "no slot" }) do
    fixture.raises(function() modules.reload(kit(without)) end, "archetype 'knight'", words)
  end
  modules.reload(kit())
  local knight = rpg.spawn("knight", { archetype = "knight" })
  lu.assertEquals({ knight:has("keen"), knight:has("blessed"), knight:item("hand").base }, { true, true, "club" })
end

function TestReloadDependants.test_an_aura_may_go_on_waiting_for_its_buff()
  rpg.buff("lamp", { aura = { buff = "glow", radius = 1 } })
  modules.load(kit())
  modules.reload(kit())
  rpg.buff("glow")
  hero:apply("lamp")
  rpg.tick()
  lu.assertTrue(hero:has("glow"))
end

function TestReloadDependants.test_a_new_resource_reaches_those_who_are_there()
  modules.load(function() end)
  modules.reload(function() rpg.resource("mana", { max = "2 * attack", start = 5, regen = 1, each = true }) end)
  rpg.tick(3)
  lu.assertEquals({ hero.mana, rpg.spawn("novice").mana }, { 8, 5 })
  hero:modify({ "attack", set = 2 })
  lu.assertEquals(hero.mana, 4)
end

function TestReloadDependants.test_a_resource_cannot_become_life()
  rpg.reset()
  modules = require "reloaded.bodies"
  modules.load(function() rpg.resource("hp", { max = 9 }) end)
  fixture.raises(function() modules.reload(function() rpg.resource("hp", { max = 9, life = true }) end) end,
    "which resource is life cannot change")
end

function TestReloadDependants.test_a_buff_follows_the_tags_of_a_reloaded_stat()
  local function luck(tags)
    return function() rpg.stat("luck", { base = 1, tags = tags }) end
  end
  modules.load(luck({}))
  rpg.buff("blessed", { modifiers = { { tag = "virtue", add = 5 } } })
  hero:apply("blessed")
  lu.assertEquals(hero.luck, 1)
  modules.reload(luck({ "virtue" }))
  lu.assertEquals(hero.luck, 6)
  modules.reload(luck({ "vice" }))
  lu.assertEquals(hero.luck, 1)
end

local function declare_fire(tags)
  return function() rpg.damage_type("fire", { scale = "attack", tags = tags }) end
end

local function tag_fire(tags)
  return function() rpg.tag_damage_type("fire", tags) end
end

--- Those of the tags "a" to "d" that a fire hit has.
local function tags_of_fire()
  local found = {}
  for _, tag in ipairs({ "a", "b", "c", "d" }) do
    local mage = rpg.spawn("mage")
    mage:modify({ "attack", add = 1, only = tag })
    found[#found + 1] = rpg.spawn("rat"):take_damage(1, { source = mage, type = "fire" }) == 2 and tag or nil
  end
  return table.concat(found)
end

function TestReloadDependants.test_tags_from_elsewhere_outlast_a_reload_of_their_damage_type()
  modules.load(declare_fire("a"))
  modules.load(tag_fire("b"), "second")
  tag_fire("c")()
  lu.assertEquals(tags_of_fire(), "abc")
  modules.reload(declare_fire("d"))
  lu.assertEquals(tags_of_fire(), "bcd")
end

function TestReloadDependants.test_tags_of_a_damage_type_change_with_the_module_that_gives_them()
  modules.load(function()
    declare_fire("a")()
    tag_fire("d")()
  end)
  modules.load(tag_fire({ "a", "b" }), "second")
  modules.reload(tag_fire("c"), "second")
  lu.assertEquals(tags_of_fire(), "acd")
  modules.reload(declare_fire("a"))
  lu.assertEquals(tags_of_fire(), "ac")
end

function TestReloadDependants.test_a_reload_that_fails_leaves_the_tags_of_damage_types()
  modules.load(declare_fire())
  modules.load(tag_fire("a"), "second")
  lu.assertErrorMsgContains("broken", modules.reload, function()
    tag_fire("b")()
    rpg.damage_type("cold")
    rpg.tag_damage_type("cold", "c")
    error("broken")
  end, "second")
  lu.assertEquals(tags_of_fire(), "a")
  modules.reload(declare_fire())
  lu.assertEquals(tags_of_fire(), "a")
end
