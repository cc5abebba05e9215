-- rpg.builds.
local lu = require "luaunit"
local rpg = require "rpg"
local support = require "support"
local rejects = support.rejects

local builds, hero

TestBuilds = {}

function TestBuilds.setUp()
  builds = support.start("builds")
  rpg.stat("attack", { base = 10 })
  rpg.stat("speed", { base = 1 })
  hero = rpg.spawn("hero")
end

local function item(name, slot, ...)
  rpg.item(name, { slot = slot, modifiers = { ... } })
  return rpg.make(name)
end

function TestBuilds.test_rank_puts_the_best_first_and_keeps_the_order_of_equals()
  local changes = { { modify = { "attack", add = 1 } }, { modify = { "speed", add = 1 } }, {},
    { { modify = { "attack", inc = 0.1 } } } }
  local ranked, seen = builds.rank(hero, changes, "attack * speed"), {}
  for place, entry in ipairs(ranked) do
    lu.assertIs(entry.change, changes[entry.index])
    seen[place] = { entry.index, entry.score, entry.gain }
  end
  lu.assertEquals(seen, { { 2, 20, 10 }, { 1, 11, 1 }, { 4, 11, 1 }, { 3, 10, 0 } })
end

function TestBuilds.test_weights_give_the_worth_of_a_point()
  local function score(e) return e.attack * e.speed end
  lu.assertEquals(builds.weights(hero, score), { attack = 1, speed = 10, max_hp = 0 })
  lu.assertEquals(builds.weights(hero, score, { stats = { "attack", speed = 0.5 } }), { attack = 1, speed = 5 })
  lu.assertEquals(builds.weights(hero, score, { stats = { attack = 0.5 }, op = "inc" }), { attack = 5 })
end

function TestBuilds.test_best_gear_wears_no_item_twice_and_takes_off_what_harms()
  local great, small = item("great", "ring", { "attack", add = 9 }), item("small", "ring", { "attack", add = 2 })
  hero:equip(item("cursed", "neck", { "attack", add = -5 }))
  hero:equip(item("plain", "hand"))
  local gear = builds.best_gear(hero, { small, great, item("other", "hand"), item("potion") }, "attack",
    { slots = { ring = { "left", "right" } } })
  lu.assertEquals({ gear.score, gear.gain, gear.exact, #gear.changes }, { 21, 16, true, 3 })
  lu.assertEquals(gear.equipment, { left = small, right = great, hand = hero:item("hand") })
  lu.assertEquals(hero:what_if(gear.changes).attack, { before = 5, after = 21 })
end

function TestBuilds.test_a_bag_may_list_what_is_worn()
  local ring, options = item("great", "ring", { "attack", add = 9 }), { slots = { ring = { "left", "right" } } }
  hero:equip(ring, "left")
  lu.assertEquals(builds.best_gear(hero, { ring }, "attack", options).gain, 0)
  lu.assertEquals(builds.best_gear(hero, { ring, ring }, "attack", options).gain, 9)
end

function TestBuilds.test_the_search_finds_a_set_whose_pieces_are_each_worse()
  local bag, pieces = {}, {}
  for slot = 1, 6 do
    pieces[slot] = "piece" .. slot
    bag[#bag + 1] = item(pieces[slot], "slot" .. slot)
    for power = 1, 5 do
      bag[#bag + 1] = item(("rare%d_%d"):format(slot, power), "slot" .. slot, { "attack", add = power })
    end
  end
  require("rpg.loot").set("Dusk", { pieces = pieces, bonuses = { [4] = { modifiers = { { "attack", more = 2 } } } } })
  local gear = builds.best_gear(hero, bag, "attack")
  lu.assertEquals({ gear.exact, gear.score }, { false, (10 + 2 * 5) * 3 })
end

function TestBuilds.test_the_search_comes_close_to_trying_all()
  for round = 1, 10 do
    local bag = {}
    for index = 1, 12 do
      bag[index] = item(("item%d_%d"):format(round, index), "slot" .. index % 4, { "attack", add = rpg.random(9) },
        { "speed", inc = rpg.random(9) / 10 })
    end
    local exact = builds.best_gear(hero, bag, "attack * speed")
    local searched = builds.best_gear(hero, bag, "attack * speed", { exact_up_to = 0 })
    lu.assertEquals({ exact.exact, searched.exact }, { true, false })
    lu.assertTrue(searched.score <= exact.score and searched.score >= 0.97 * exact.score)
  end
end

function TestBuilds.test_mistakes()
  rejects(function() builds.rank(hero, {}, 5) end, "a formula or a function")
  rejects(function() builds.rank(hero, {}, "attack < 0") end, "must give a number, not false")
  rejects(function() builds.rank(hero, { equip = "axe" }, "attack") end, "'changes' must be a list")
  rejects(function() builds.weights(hero, "attack", { stats = { "atack" } }) end, "did you mean 'attack'")
  rejects(function() builds.best_gear(hero, { "axe" }, "attack") end, "unknown item 'axe'")
  hero:despawn()
  lu.assertEquals({ builds.best_gear(hero, {}, "attack") }, { nil, "gone" })
end
