local lu = require "luaunit"
local rpg = require "rpg"
local support = require "support"
local pass, refused, rejects = support.pass, support.refused, support.rejects

local turns, hero, orc

local function take_turn(entity)
  turns.start(entity)
  turns.finish(entity)
end

local function next_names(count, tag)
  local names = {}
  for index = 1, count do
    names[index] = turns.next(tag).name
  end
  return table.concat(names, " ")
end

TestTurns = {}

function TestTurns.setUp()
  turns = support.start("turns")
  hero, orc = rpg.spawn("hero"), rpg.spawn("orc", { initiative = 5 })
end

function TestTurns.test_a_buff_counts_its_owners_turns_and_not_time()
  local started, reason
  turns.buff("weak", {
    turns = 2,
    on_start = function(self) started = turns.left(self) end,
    on_finish = function(_, why) reason = why end,
  })
  local weak = hero:apply("weak")
  pass(100)
  take_turn(orc)
  take_turn(hero)
  turns.start(hero)
  lu.assertEquals({ started, turns.left(weak) }, { 2, 1 })
  turns.finish(hero)
  lu.assertEquals(reason, "expired")
  lu.assertNil(turns.left(weak))
end

function TestTurns.test_turns_are_whole_at_any_tick_rate()
  for _, tick_rate in ipairs({ 1, 7.3, 60, 62.5 }) do
    rpg.reset({ tick_rate = tick_rate })
    turns = require "rpg.turns"
    turns.buff("weak", { turns = 5 })
    local e = rpg.spawn("e")
    local weak = e:apply("weak")
    for left = 5, 1, -1 do
      lu.assertEquals(turns.left(weak), left)
      take_turn(e)
    end
    lu.assertFalse(weak.valid)
  end
end

function TestTurns.test_counting_at_the_start_comes_after_the_hooks()
  turns.buff("venom", { turns = 3, counts = "start", on_turn_started = function(self) self.owner:take_damage(10) end })
  hero:apply("venom")
  take_turn(hero)
  take_turn(hero)
  turns.start(hero)
  lu.assertEquals({ hero.hp, hero:has("venom") }, { 970, false })
end

function TestTurns.test_a_buff_gained_as_a_turn_ends_does_not_lose_that_turn()
  turns.buff("guard", { turns = 1 })
  turns.buff("bracing", { turns = 1, on_turn_ended = function(self) self.owner:apply("guard") end })
  hero:apply("bracing")
  take_turn(hero)
  lu.assertEquals(turns.left(hero:buff("guard")), 1)
end

function TestTurns.test_refreshing_and_stacks_work_in_turns()
  turns.buff("weak", { turns = "1 + initiative / 5", refresh = "extend" })
  turns.buff("fury", { turns = 2, max_stacks = 3, expire = "one" })
  orc:apply("weak")
  orc:apply("fury", { stacks = 2 })
  take_turn(orc)
  lu.assertEquals(turns.left(turns.apply(orc, "weak", { turns = 3 })), 4)
  take_turn(orc)
  lu.assertEquals({ orc:stacks("fury"), turns.left(orc:buff("fury")) }, { 1, 2 })
  pass(10)
  lu.assertEquals(orc:stacks("fury"), 1)
end

function TestTurns.test_any_buff_can_be_applied_for_turns()
  rpg.buff("blessed", { duration = 3 })
  local timed, counted = orc:apply("blessed"), turns.apply(hero, "blessed", { source = orc })
  take_turn(orc)
  lu.assertEquals({ timed.remaining, turns.left(timed) }, { 3 })
  pass(5)
  lu.assertEquals({ turns.left(counted), counted.source }, { 3, orc })
end

function TestTurns.test_next_goes_by_initiative_then_age_and_counts_rounds()
  local rounds = {}
  rpg.rule("bell", { on = "round_started", run = function(_, ev) rounds[#rounds + 1] = ev.number end })
  local rat = rpg.spawn("rat")
  lu.assertEquals(next_names(4), "orc hero rat orc")
  lu.assertEquals({ orc.has_turn, rat.has_turn, rpg.world.round_number }, { true, false, 2 })
  rat:modify({ "initiative", add = 9 })
  lu.assertEquals(next_names(3), "rat hero rat")
  rpg.tick()
  lu.assertEquals(rounds, { 1, 2, 3 })
end

function TestTurns.test_next_passes_over_those_who_die_as_their_turn_starts()
  turns.buff("doom", { turns = 2, on_turn_started = function(self) self.owner.hp = 0 end })
  orc:apply("doom")
  lu.assertEquals(next_names(2), "hero hero")
  lu.assertFalse(orc.has_turn)
  refused("nobody", turns.next("ghost"))
  hero:apply("doom")
  refused("nobody", turns.next())
end

function TestTurns.test_refusals_and_mistakes()
  rpg.buff("regrowth", { period = 1, heal = 1 })
  rejects(function() turns.buff("a", { turn = 1 }) end, "did you mean 'turns'?")
  rejects(function() turns.buff("a", { duration = 1 }) end, "'turns', in place of 'duration'")
  rejects(function() turns.buff("a", { turns = 1, counts = "strat" }) end, "did you mean 'start'?")
  rejects(function() turns.buff("a", { turns = 1, modifers = {} }) end, "did you mean 'modifiers'?")
  rejects(function() turns.apply(hero, "regrowth") end, "'period'", "on_turn_started")
  rejects(function() turns.apply(hero, "regrwth") end, "did you mean 'regrowth'?")
  refused("idle", turns.finish(hero))
  turns.start(hero)
  refused("started", turns.start(hero))
  orc.hp = 0
  refused("dead", turns.start(orc))
  hero:despawn()
  refused("gone", turns.finish(hero))
end

---Spawns entities of these names, in one fight.
---@param tag string
---@param ... string
---@return rpg.Entity ...
local function spawn_in(tag, ...)
  local spawned = {}
  for index, name in ipairs({ ... }) do
    spawned[index] = rpg.spawn(name, { tags = { tag } })
  end
  return table.unpack(spawned)
end

function TestTurns.test_each_fight_has_its_own_rounds_also_across_saves()
  local rounds, order = {}, {}
  rpg.trait("bell", { on_round_started = function(_, ev) rounds[#rounds + 1] = ev.fight .. ev.number end })
  rpg.world:grant("bell")
  spawn_in("cellar", "a", "b", "c")
  spawn_in("roof", "x", "y")
  for step = 1, 7 do
    order[step] = next_names(1, "cellar") .. next_names(1, "roof")
    rpg.load((rpg.save()))
  end
  lu.assertEquals(table.concat(order, " "), "ax by cx ay bx cy ax")
  lu.assertEquals(table.concat(rounds, " "), "cellar1 roof1 roof2 cellar2 roof3 cellar3 roof4")
  refused("nobody", turns.next("attic"))
  lu.assertEquals({ turns.round("cellar"), turns.round("roof"), turns.round(), rpg.world.round_number }, { 3, 4, 0, 4 })
end

function TestTurns.test_an_entity_in_two_fights_has_a_turn_in_both()
  local both = spawn_in("cellar", "both", "a")
  spawn_in("roof", "x"):set_base("initiative", 1)
  both:add_tag("roof")
  turns.buff("weak", { turns = 9 })
  local weak = both:apply("weak")
  lu.assertEquals({ next_names(1, "cellar"), next_names(1, "roof"), both.has_turn }, { "both", "x", true })
  lu.assertEquals({ next_names(1, "roof"), turns.left(weak) }, { "both", 8 })
  lu.assertEquals({ next_names(1, "cellar"), both.has_turn }, { "a", true })
  lu.assertEquals({ next_names(2, "roof"), next_names(2, "cellar") }, { "x both", "both a" })
end

function TestTurns.test_one_who_joins_late_acts_in_the_round_under_way()
  spawn_in("cellar", "a", "b")
  local late = spawn_in("roof", "late")
  lu.assertEquals({ next_names(1, "roof"), next_names(1, "cellar") }, { "late", "a" })
  late:remove_tag("roof")
  late:add_tag("cellar")
  lu.assertEquals({ next_names(1, "cellar"), late.has_turn }, { "b", false })
  lu.assertEquals({ next_names(1, "cellar"), turns.round("cellar") }, { "late", 1 })
end

function TestTurns.test_reset_starts_one_fight_afresh()
  local a, b = spawn_in("cellar", "a", "b")
  spawn_in("roof", "x", "y")
  lu.assertEquals({ next_names(2, "cellar"), next_names(1, "roof") }, { "a b", "x" })
  a:remove_tag("cellar")
  turns.reset("cellar")
  a:add_tag("cellar")
  lu.assertEquals({ b.has_turn, turns.round("cellar"), rpg.world.round_number }, { false, 0, 1 })
  lu.assertEquals({ next_names(1, "roof"), next_names(2, "cellar"), rpg.world.round_number }, { "y", "a b", 1 })
  turns.reset("cellar")
  lu.assertEquals({ rpg.world.round_number, turns.round("roof") }, { 0, 1 })
  rejects(function() turns.reset(hero) end, "tag")
end

function TestTurns.test_a_turn_started_by_the_game_counts_in_the_entitys_fight()
  local _, b, c = spawn_in("cellar", "a", "b", "c", "d")
  spawn_in("roof", "x")
  c:add_tag("roof")
  turns.next("cellar")
  turns.next("roof")
  take_turn(b)
  turns.finish(c)
  turns.start(c, "cellar")
  lu.assertEquals({ next_names(2, "cellar"), c.has_turn }, { "d a", false })
end

function TestTurns.test_a_round_that_names_no_fight_goes_on_in_the_first_to_move()
  local a, b, c = spawn_in("cellar", "a", "b", "c")
  -- The state in which rpgrun 0.1.0 saves the middle of a round.
  rpg.world.round_number, a.has_turn = 3, true
  a.data["rpg.turns"], b.data["rpg.turns"], c.data["rpg.turns"] = { round = 3 }, { round = 2 }, { round = 2 }
  lu.assertEquals({ next_names(2, "cellar"), a.has_turn, rpg.world.round_number }, { "b c", false, 3 })
  lu.assertEquals({ next_names(1, "cellar"), turns.round("cellar") }, { "a", 4 })
end
