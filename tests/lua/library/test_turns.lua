local lu = require "luaunit"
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
