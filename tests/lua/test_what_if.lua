-- e:what_if, case by case. random/test_what_if.lua holds it against real changes.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "acceptance.fixture"
local rejects = require("fixture").rejects

local hero

TestWhatIf = {}

function TestWhatIf.setUp()
  fixture.world()
  rpg.item("girdle", { slot = "waist", modifiers = { { "max_hp", add = 100 } } })
  rpg.item("sash", { slot = "waist", modifiers = { { "attack", add = 5 } } })
  hero = rpg.spawn("hero")
end

local function after(changes, name)
  return hero:what_if(changes, function(it) return it[name] end)
end

function TestWhatIf.test_it_lists_stats_that_nothing_has_read_and_flags()
  rpg.stat("power", { base = "attack * 2", tags = "might" })
  rpg.stat("rating", { base = "power + 1", tags = "fame" })
  rpg.stat("capped", { base = "attack", max = 10 })
  rpg.flag("mighty", { base = "rating > 25" })
  lu.assertEquals(hero:what_if({ equip = "sash" }), { attack = { before = 10, after = 15 },
    power = { before = 20, after = 30 }, rating = { before = 21, after = 31 },
    mighty = { before = false, after = true } })
  lu.assertEquals(hero:what_if({ modify = { tag = "fame", add = 1 } }), { rating = { before = 21, after = 22 } })
  lu.assertEquals(hero:what_if({}), {})
end

function TestWhatIf.test_conditions_see_the_resource_that_would_follow()
  rpg.trait("vigour", { each = true, when = "hp >= max_hp", modifiers = { { "attack", more = 1 } } })
  lu.assertEquals(hero:what_if({ equip = "girdle" }).attack, { before = 20, after = 10 })
  hero:equip("girdle")
  hero.hp = 150
  lu.assertEquals({ after({ unequip = "waist" }, "hp"), after({ unequip = "waist" }, "attack") }, { 100, 20 })
  lu.assertEquals({ hero.hp, hero.attack }, { 150, 10 })
end

function TestWhatIf.test_an_aura_counts_on_its_carrier()
  rpg.buff("inspired", { params = { power = 1 }, modifiers = { { "attack", add = "power" } } })
  rpg.item("banner", { slot = "back", aura = { buff = "inspired", radius = 5, params = { power = "max_hp / 10" } } })
  lu.assertEquals(after({ equip = "banner" }, "attack"), 20)
  hero:equip("banner")
  rpg.tick()
  lu.assertEquals({ after({ unequip = "back" }, "attack"), after({ equip = "girdle" }, "attack") }, { 10, 30 })
end

function TestWhatIf.test_a_change_gets_no_credit_for_an_aura_that_is_yet_to_act()
  rpg.buff("inspired", { params = { power = 1 }, modifiers = { { "attack", add = "power" } } })
  rpg.item("banner", { slot = "back",
    aura = { buff = "inspired", radius = 5, affects = "all", params = { power = "max_hp / 10" } } })
  local friend, builds = rpg.spawn("friend"), require "rpg.builds"
  local function gain()
    return builds.rank(hero, { { equip = "girdle" } }, function() return friend.attack end)[1].gain
  end
  hero:equip("banner")
  lu.assertEquals({ hero.attack, hero:what_if({ equip = "girdle" }).attack, gain() },
    { 10, { before = 20, after = 30 }, 10 })
  rpg.tick()
  hero:modify({ "max_hp", add = 50 })
  lu.assertEquals({ hero.attack, hero:what_if({ equip = "sash" }).attack, gain() },
    { 20, { before = 25, after = 30 }, 10 })
  lu.assertEquals(hero:what_if({}), {})
end

function TestWhatIf.test_an_aura_counts_on_those_in_range_and_nobody_hears_of_it()
  local lines, log = fixture.log()
  rpg.buff("cowed", { modifiers = { { "attack", add = -4 } }, on_start = log })
  rpg.item("mask", { slot = "head", aura = { buff = "cowed", radius = 5, affects = "enemies" } })
  local near, far = rpg.spawn("near", { team = 2, x = 5 }), rpg.spawn("far", { team = 2, x = 6 })
  near:watch("attack", log)
  lu.assertEquals({ hero:what_if({ equip = "mask" }, function(it) return it.attack, near.attack, far.attack end) },
    { 10, 6, 10 })
  rpg.tick()
  lu.assertEquals({ near.attack, lines }, { 10, {} })
end

function TestWhatIf.test_live_buffs_follow_their_source()
  local lines, log = fixture.log()
  rpg.buff("bound", { live = true, modifiers = { { "attack", add = "source.attack / 2" } } })
  rpg.buff("hardened", { live = true, shield = 9, modifiers = { { "max_hp", add = "source.attack" } } })
  local minion = rpg.spawn("minion")
  minion:apply("bound", { source = hero })
  minion:watch("attack", log)
  local function minions_attack() return minion.attack end
  lu.assertEquals({ minion.attack, hero:what_if({ equip = "sash" }, minions_attack) }, { 15, 17.5 })
  local hardened = hero:apply("hardened")
  hero:take_damage(4)
  lu.assertEquals({ hero:what_if({ equip = "sash" }).max_hp, hero:what_if({ equip = "sash" }, function()
    return hardened.shield
  end) }, { { before = 110, after = 115 }, 5 })
  rpg.tick()
  lu.assertEquals({ minion.attack, hero.max_hp, lines }, { 15, 110, {} })
  hero:set_base("attack", 20)
  lu.assertEquals({ hero:what_if({ equip = "girdle" }).max_hp, hero:what_if({}, minions_attack) },
    { { before = 120, after = 220 }, 20 })
end

function TestWhatIf.test_a_live_buff_that_feeds_on_itself_takes_one_step_on_either_side()
  rpg.buff("swelling", { live = true, modifiers = { { "attack", add = "source.attack" } } })
  hero:apply("swelling")
  lu.assertEquals({ hero.attack, hero:what_if({}), hero:what_if({ equip = "sash" }) },
    { 20, {}, { attack = { before = 30, after = 40 } } })
  lu.assertEquals(hero:what_if({ { equip = "girdle" }, { modify = { "attack", set = 20 } } }),
    { attack = { before = 30, after = 20 }, max_hp = { before = 100, after = 200 } })
  hero:equip("sash")
  rpg.tick()
  lu.assertEquals(hero.attack, 40)
end

function TestWhatIf.test_a_refreshed_buff_has_its_new_time_left()
  for _, refresh in ipairs({ "restart", "keep", "extend", "pandemic", "longest" }) do
    for _, period in ipairs({ false, 2 }) do
      local name = refresh .. tostring(period)
      rpg.buff(name, { duration = 10, refresh = refresh, period = period or nil,
        on_tick = period and function() end or nil })
      local buff = hero:apply(name)
      rpg.tick(3)
      local checksum = rpg.checksum()
      local foretold = hero:what_if({ apply = name }, function() return buff.remaining end)
      lu.assertEquals({ buff.remaining, rpg.checksum() }, { 7, checksum })
      lu.assertEquals(foretold, hero:apply(name).remaining)
    end
  end
end

function TestWhatIf.test_a_change_that_would_be_refused_makes_no_difference()
  rpg.buff("hex", { tags = "curse", modifiers = { { "attack", add = -3 } } })
  rpg.item("charm", { slot = "neck", immune = "curse" })
  lu.assertEquals({ after({ apply = "hex" }, "attack"), after({ { equip = "charm" }, { apply = "hex" } }, "attack") },
    { 7, 10 })
end

function TestWhatIf.test_read_sees_the_gear_and_returns_all_its_results()
  local sash = rpg.make("sash")
  hero:equip("girdle")
  lu.assertEquals({ hero:what_if({ equip = sash }, function(it) return rawequal(it:item("waist"), sash), nil, 3 end) },
    { true, nil, 3 })
  lu.assertEquals(hero:item("waist").base, "girdle")
end

function TestWhatIf.test_whatever_read_asks_first_sees_the_item()
  local combat, worn = require "rpg.combat", nil
  rpg.stat("power", { base = "attack * 2", max = "attack * 3", text = "{power} power" })
  rpg.ability("bash", { when = "attack > 12" })
  rpg.item("rope", { slot = "waist", on_start = function(self) worn = self end,
    modifiers = { { "max_hp", add = 50 } } })
  rpg.item("chain", { slot = "waist", modifiers = { { "attack", add = 5 }, { "armor", add = 100 },
    { "attack", more = 1, only = "fire" }, { "physical_min", add = 4 }, { "physical_max", add = 4 } } })
  local rival = rpg.spawn("rival")
  rival:modify({ "attack", add = "target.attack" })
  local questions = {
    function() return hero.attack end,
    function() return hero.hp end,
    function() return hero:max("hp") end,
    function() return hero:get("attack", { tags = "fire" }) end,
    function() return hero:get("attack", { base = 1 }) end,
    function() return hero:base("power") end,
    function() return hero:eval("power + 1") end,
    function() return tostring(hero:explain("attack")) end,
    function() return hero:item("waist").base end,
    function() return hero:equipment().waist.base end,
    function() return tostring(hero:explain_damage({ physical = 10 })) end,
    function() return hero:what_if({ modify = { "attack", more = 1 } }).attack.after end,
    function() return worn.valid end,
    function() return rival:get("attack", { target = hero }) end,
    function() return rival:what_if({ equip = "sash" }, function() return hero.attack end) end,
    function() return combat.expected(hero, rival).amount end,
    function() return tostring(rpg.explain_hit(hero, rival)) end,
    function() return rpg.describe("stat", "power", { of = hero })[1] end,
    function() return rpg.can_use_ability(hero, "bash") or false end,
  }
  for i, ask in ipairs(questions) do
    hero:equip("rope")
    hero.hp = 150
    local before, foretold = ask(), hero:what_if({ equip = "chain" }, ask)
    lu.assertEquals({ i, ask() }, { i, before })
    hero:equip("chain")
    lu.assertEquals({ i, foretold, foretold ~= before }, { i, ask(), true })
  end
end

function TestWhatIf.test_one_inside_another_builds_on_it()
  local rival = rpg.spawn("rival")
  lu.assertEquals({ hero:what_if({ equip = "sash" }, function(it)
    return it:what_if({ modify = { "attack", more = 1 } }).attack,
      rival:what_if({ modify = { "attack", add = 1 } }, function(other) return it.attack + other.attack end)
  end) }, { { before = 15, after = 30 }, 26 })
end

function TestWhatIf.test_nothing_can_be_changed_inside_it_and_an_error_leaves_no_trace()
  rpg.trait("focus")
  rpg.rule("waiter", { run = function()
    rejects(function() hero:what_if({}, function() rpg.wait(1) end) end, "what_if")
  end })
  rpg.tick()
  local checksum = rpg.checksum()
  for _, action in ipairs({ function() rpg.tick() end, function() rpg.reset() end, rpg.save, rpg.checksum,
    function() rpg.stat("new") end, function(it) it.hp = 1 end, function(it) it:grant("focus") end, hero.despawn }) do
    fixture.raises(function() hero:what_if({ equip = "sash" }, action) end, "inside what_if")
  end
  rejects(function() hero:what_if({ { equip = "sash" }, { grant = "fcus" } }) end, "did you mean 'focus'")
  lu.assertEquals({ pcall(hero.what_if, hero, { equip = "sash" }, function() error(hero) end) }, { false, hero })
  hero:what_if({}, function() return rpg.random() end)
  lu.assertEquals({ rpg.checksum(), hero.attack, rpg.errors() }, { checksum, 10, {} })
end

function TestWhatIf.test_only_a_predictable_hook_runs()
  local calls = 0
  rpg.trait("dual", { modifiers = { { "attack", more = 1 } } })
  rpg.trait("counter", { each = true, on_equipped = function() calls = calls + 1 end })
  rpg.trait("style", { each = true, predictable = true, on_equipped = function(self, ev)
    if ev.item.base == "sash" then
      self.owner:grant("dual")
    end
  end })
  lu.assertEquals({ after({ equip = "sash" }, "attack"), calls, hero:has("dual") }, { 30, 0, false })
end

function TestWhatIf.test_what_listens_still_hears_the_next_real_change()
  local heard = {}
  rpg.stat("luck", { tags = "fortune" })
  rpg.stat("fate", { tags = "doom" })
  for _, stat in ipairs({ "luck", "fate" }) do
    rpg.rule(stat, { each = true, when = stat .. " > 0", run = function() heard[#heard + 1] = stat end })
  end
  rpg.tick()
  hero:what_if({ modify = { { "luck", add = 1 }, { tag = "doom", add = 1 } } }, function() end)
  rpg.tick()
  lu.assertEquals(heard, {})
  hero:modify({ "luck", add = 1 })
  rpg.tick()
  hero:modify({ tag = "doom", add = 1 })
  rpg.tick()
  lu.assertEquals(heard, { "luck", "fate" })
end

function TestWhatIf.test_its_cost_does_not_follow_the_number_of_stats()
  for i = 1, 3000 do
    rpg.stat("other" .. i, { base = "max_hp + " .. i })
  end
  rpg.stat("last", { base = "attack" })
  local count = 0
  rpg.rule("often", { run = function()
    for _ = 1, 5000 do
      count = count + hero:what_if({ equip = "sash" }).last.after
    end
  end })
  rpg.tick()
  lu.assertEquals({ count, rpg.errors() }, { 75000, {} })
end

function TestWhatIf.test_mistakes()
  rejects(function() hero:what_if("sash") end, "a table such as")
  rejects(function() hero:what_if({ equp = "sash" }) end, "did you mean 'equip'")
  rejects(function() hero:what_if({ slot = "waist" }) end, "needs one of")
  rejects(function() hero:what_if({ equip = "sash", unequip = "waist" }) end, "does not go with")
  rejects(function() hero:what_if({ unequip = "waist", stacks = 2 }) end, "'stacks' does not go with 'unequip'")
  rejects(function() hero:what_if({}, 5) end, "a function")
  rejects(function() rpg.world:what_if({}) end, "not for the world")
  hero:despawn()
  lu.assertEquals({ hero:what_if({}) }, { nil, "gone" })
end

function TestWhatIf.test_a_value_may_have_its_name()
  lu.assertEquals(hero:what_if({}), {})
  rpg.var("what_if", 3)
  lu.assertEquals(hero.what_if, 3)
end

function TestWhatIf.test_an_entity_lists_its_traits()
  rpg.trait("born", { each = true })
  rpg.trait("keen", { tags = "passive" })
  rpg.buff("brief", { tags = "passive" })
  hero:grant("keen")
  hero:apply("brief")
  local all, passives = hero:traits(), hero:traits("passive")
  lu.assertEquals({ #all, all[1].name, all[2].name, #passives, passives[1].name }, { 2, "born", "keen", 1, "keen" })
end

function TestWhatIf.test_a_set_bonus_comes_and_goes_with_its_pieces()
  rpg.affix("Keen")
  rpg.item("cap", { slot = "head" })
  rpg.trait("pair", { pieces = { "cap", "Keen", "sash" }, pieces_needed = 2, modifiers = { { "attack", more = 1 } } })
  local keen = { base = "girdle", affixes = { "Keen" } }
  lu.assertNil(hero:what_if({ equip = keen }).attack)
  hero:equip("cap")
  lu.assertEquals(hero:what_if({ equip = "cap", slot = "spare" }), {})
  lu.assertEquals({ hero:what_if({ equip = "sash" }).attack.after, hero:what_if({ equip = keen }).attack.after },
    { 30, 20 })
  hero:equip(keen)
  local bonus = hero:traits()[1]
  lu.assertEquals({ bonus.name, hero.attack, hero:what_if({ equip = "sash" }).attack.after }, { "pair", 20, 30 })
  lu.assertEquals({ hero:what_if({ unequip = "head" }, function(e) return e.attack, bonus.valid end) }, { 10, false })
  lu.assertTrue(bonus.valid)
  rpg.stat("style", { base = "pick(has('pair'), 2, 1)" })
  lu.assertEquals(hero:what_if({ unequip = "head" }).style, { before = 2, after = 1 })
  hero:unequip("head")
  lu.assertEquals({ hero.attack, bonus.valid }, { 10, false })
  rejects(function() rpg.trait("odd", { pieces = "sish" }) end, "did you mean 'sash'")
  rejects(function() rpg.trait("odd", { pieces = "sash", pieces_needed = 2 }) end, "pieces_needed is 2")
  rejects(function() rpg.trait("odd", { pieces = { "sash", "sash" } }) end, "'sash' is listed twice")
end

function TestWhatIf.test_an_item_is_read_anew_each_time_and_its_mistakes_are_named()
  rpg.affix("Keen", { params = { a = 1, b = 1 }, modifiers = { { "attack", add = "a * b" } } })
  local item = rpg.make("sash", { affixes = { "Keen" } })
  local params = item.affixes[1].params
  local function attack() return hero:what_if({ equip = item }).attack.after end
  lu.assertEquals(attack(), 16)
  params.a, params.b, item.rarity = 2.5, 4, "rare"
  lu.assertEquals(attack(), 25)
  params.z, params.y, params.x = 1, 1, 1
  rejects(function() hero:what_if({ equip = item }) end, "unknown param 'x'")
  params.z, params.y, params.x, params.a = nil, nil, nil, 1e300
  rejects(function() hero:what_if({ equip = item }) end, "'a' must be a finite number")
  params.a, item.Affixs = nil, {}
  rejects(function() hero:what_if({ equip = item }) end, "did you mean 'affixes'")
  item.Affixs, item.affixes[3] = nil, "Keen"
  rejects(function() hero:what_if({ equip = item }) end, "without holes")
end

function TestWhatIf.test_its_results_outlast_collections()
  local kept = {}
  for i = 1, 20000 do
    hero:set_base("attack", i / 2)
    kept[i % 500 + 1] = { i / 2, hero:what_if({ equip = "sash" }) }
    local old = kept[(i + 1) % 500 + 1] or kept[2]
    assert(old[2].attack.before == old[1] and old[2].attack.after == old[1] + 5)
  end
end

function TestWhatIf.test_its_result_is_ordinary_tables_of_any_size()
  for count = 1, 70 do
    rpg.stat(count == 1 and "__index" or ("n"):rep(count), { base = "attack" })
    local result, found = hero:what_if({ equip = "sash" }), 0
    lu.assertEquals(setmetatable({}, result).after, 15)
    result.mine, result.attack.mine = { before = 10, after = 15 }, true
    for name, numbers in pairs(result) do
      lu.assertEquals({ result[name].before, numbers.after }, { 10, 15 })
      found = found + 1
    end
    lu.assertEquals(found, count + 2)
  end
end
