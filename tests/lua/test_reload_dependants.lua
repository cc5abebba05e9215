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
