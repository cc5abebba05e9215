-- When rules trigger, and what becomes of a trigger.
local rpg = require "rpg"
local fixture = require "fixture"

local note, noting, noted, note_tick = fixture.note, fixture.noting, fixture.noted, fixture.note_tick
local drive, rejects = fixture.drive, fixture.rejects

TestTriggers = {}

local hero

function TestTriggers.setUp()
  hero = fixture.start()
end

function TestTriggers.test_a_rule_without_each_runs_once_on_the_world_in_the_next_tick()
  rpg.rule("r", { run = function(e, ev) note(e.id, ev, rpg.now()) end })
  noted()
  rpg.tick(5)
  noted("0 nil 1")
end

function TestTriggers.test_an_ongoing_rule_triggers_on_each_rising_edge_of_each_entity()
  local other = rpg.spawn("other", { hp = 1 })
  rpg.rule("r", { each = true, when = "hp < 50", run = function(e) note(e.name, rpg.now()) end })
  rpg.tick(2)
  hero.hp, other.hp = 1, 2
  rpg.tick()
  other.hp = 99
  rpg.tick()
  other.hp = 1
  rpg.tick()
  noted("other 1", "hero 3", "other 5")
end

function TestTriggers.test_a_change_undone_between_ticks_is_no_edge()
  rpg.rule("formula", { when = "up", run = note_tick })
  rpg.rule("function", { when = function(world) return world.up end, run = note_tick })
  for _, lasting in ipairs({ false, true, true }) do
    rpg.world.up = not lasting
    rpg.world.up = lasting
    rpg.tick()
  end
  noted("2", "2")
end

function TestTriggers.test_a_condition_on_the_world_reaches_every_entity()
  rpg.spawn("other")
  rpg.rule("r", { each = true, when = "world.up", run = function(e) note(e.name, rpg.now()) end })
  drive({ [3] = true }, 5)
  noted("hero 3", "other 3")
end

function TestTriggers.test_a_function_is_polled_every_tick_with_the_subject()
  rpg.rule("r", { each = true, when = function(e) note(e.name, rpg.now()) end, run = noting("ran") })
  rpg.tick(2)
  noted("hero 1", "hero 2")
end

function TestTriggers.test_a_list_is_tested_in_order()
  local function test(word, result) return function() note(word); return result end end
  rpg.rule("r", { when = { test("first", 0), "not up", test("second", false), test("third", true) }, run = print })
  rpg.tick()
  noted("first", "second")
end

function TestTriggers.test_a_rule_found_false_at_its_turn_is_ready_for_the_next_time()
  rpg.rule("spoiler", { run = function(world) world.up = false end })
  rpg.rule("r", { when = "up", run = note_tick })
  drive({ [1] = true, [2] = true }, 4)
  noted("2")
end

function TestTriggers.test_loop_triggers_again_the_tick_after_a_run_ends()
  rpg.rule("r", { when = "up", loop = true, run = function() note(rpg.now()); rpg.wait(2) end })
  drive({ [1] = true, [8] = false, [15] = true }, 16)
  noted("1", "4", "7", "15")
end

function TestTriggers.test_a_looping_rule_without_waits_runs_once_a_tick()
  rpg.rule("r", { loop = true, run = note_tick })
  rpg.tick(3)
  noted("1", "2", "3")
end

function TestTriggers.test_loop_is_for_ongoing_rules()
  rejects(function() rpg.rule("r", { on = "ping", loop = true, run = print }) end, "loop")
end

function TestTriggers.test_an_event_rule_triggers_for_each_event_of_any_subject()
  rpg.rule("r", { on = "ping", run = function(e, ev) note(e.id, ev.n) end })
  hero:emit("ping", { n = 1 })
  hero:emit("ping", { n = 2 })
  rpg.world:emit("ping", { n = 3 })
  rpg.tick(2)
  noted("1 1", "1 2", "0 3")
end

function TestTriggers.test_each_narrows_an_event_rule_to_a_tag()
  rpg.rule("r", { on = "ping", each = "beast", run = function(e) note(e.name) end })
  hero:emit("ping")
  rpg.spawn("wolf", { tags = { "beast.wolf" } }):emit("ping")
  rpg.tick()
  noted("wolf")
end

function TestTriggers.test_an_event_rules_conditions_are_tested_at_its_turn()
  rpg.rule("r", {
    on = "ping", when = { "up", function(_, ev) return ev.n > 1 end },
    run = function(e, ev) note(ev.n); e.up = false end,
  })
  for n = 1, 3 do
    hero:emit("ping", { n = n })
  end
  hero.up = true
  rpg.tick()
  noted("2")
end

function TestTriggers.test_a_formula_reads_the_fields_of_a_hit()
  rpg.damage_type("fire")
  local orc = rpg.spawn("orc", { attack = 3 })
  for _, condition in ipairs({
    "ev.amount == 7", "ev.tags.spell", "ev.parts.fire == 7", "ev.source.attack == 3", "ev.target.team == 2",
  }) do
    rpg.rule(condition, { on = "took_damage", when = condition, run = function(e) note(e.name) end })
  end
  hero:take_damage(1)
  rpg.spawn("elf", { team = 2 }):take_damage(7, { source = orc, type = "fire", tags = { "spell.bolt" } })
  rpg.tick()
  noted("elf", "elf", "elf", "elf", "elf")
end

function TestTriggers.test_a_formula_reads_the_fields_of_a_scripts_event()
  rpg.rule("r", { on = "ping", when = "ev.n > 1", run = function(_, ev) note(ev.n) end })
  hero:emit("ping", { n = 1 })
  hero:emit("ping", { n = 2 })
  hero:emit("ping")
  rpg.tick()
  noted("2")
end

function TestTriggers.test_an_ongoing_rule_has_no_event_to_read()
  rejects(function() rpg.rule("r", { when = "ev.amount > 1", run = print }) end, "ev")
end

function TestTriggers.test_a_rule_misses_events_raised_before_it_was_defined()
  rpg.rule("early", { on = "ping", run = noting("early") })
  hero:emit("ping")
  rpg.rule("late", { on = "ping", run = noting("late") })
  rpg.tick()
  noted("early")
end

local function sleeper(_, ev)
  note("start", ev and ev.n, rpg.now())
  rpg.wait(4)
  note("end", ev and ev.n, rpg.now())
end

function TestTriggers.test_a_busy_ongoing_rule_drops_the_trigger_by_default()
  rpg.rule("r", { when = "up", run = sleeper })
  drive({ [1] = true, [2] = false, [3] = true }, 12)
  noted("start nil 1", "end nil 5")
end

function TestTriggers.test_an_ongoing_rule_takes_the_other_busy_policies()
  for policy, expected in pairs({
    parallel = { "start nil 1", "start nil 3", "end nil 5", "end nil 7" },
    restart = { "start nil 1", "start nil 3", "end nil 7" },
    queue = { "start nil 1", "end nil 5", "start nil 5", "end nil 9" },
  }) do
    fixture.start()
    rpg.rule("r", { when = "up", busy = policy, run = sleeper })
    drive({ [1] = true, [2] = false, [3] = true }, 12)
    noted(table.unpack(expected))
  end
end

function TestTriggers.test_an_event_rule_runs_in_parallel_by_default()
  rpg.rule("r", { on = "ping", run = sleeper })
  hero:emit("ping", { n = 1 })
  hero:emit("ping", { n = 2 })
  rpg.tick(5)
  noted("start 1 1", "start 2 1", "end 1 5", "end 2 5")
end

function TestTriggers.test_busy_is_for_each_subject()
  rpg.rule("r", { on = "ping", busy = "drop", run = sleeper })
  hero:emit("ping", { n = 1 })
  hero:emit("ping", { n = 2 })
  rpg.world:emit("ping", { n = 3 })
  rpg.tick()
  noted("start 1 1", "start 3 1")
end

function TestTriggers.test_held_triggers_start_in_order_as_each_run_ends()
  rpg.rule("r", { on = "ping", busy = "queue", run = sleeper })
  for n = 1, 3 do
    hero:emit("ping", { n = n })
  end
  rpg.tick(20)
  noted("start 1 1", "end 1 5", "start 2 5", "end 2 9", "start 3 9", "end 3 13")
end

function TestTriggers.test_a_held_trigger_whose_conditions_fail_gives_way_to_the_next()
  rpg.rule("r", { on = "ping", busy = "queue", when = function(_, ev) return not ev.stale end, run = sleeper })
  hero:emit("ping", { n = 1 })
  local second = hero:emit("ping", { n = 2 })
  hero:emit("ping", { n = 3 })
  rpg.tick()
  second.stale = true
  rpg.tick(20)
  noted("start 1 1", "end 1 5", "start 3 5", "end 3 9")
end

function TestTriggers.test_a_trigger_whose_conditions_fail_restarts_nothing()
  rpg.rule("r", { on = "ping", busy = "restart", when = "ev.n == 1", run = sleeper })
  hero:emit("ping", { n = 1 })
  hero:emit("ping", { n = 2 })
  rpg.tick(9)
  noted("start 1 1", "end 1 5")
end

function TestTriggers.test_a_run_is_not_interrupted_by_the_events_it_raises()
  rpg.rule("r", {
    on = "ping", busy = "restart",
    run = function(e, ev)
      if ev.n == 1 then e:emit("ping", { n = 2 }) end
      note(ev.n)
    end,
  })
  hero:emit("ping", { n = 1 })
  rpg.tick()
  noted("1", "2")
end

function TestTriggers.test_despawning_ends_the_waiting_runs_of_that_subject_only()
  rpg.spawn("other")
  rpg.rule("r", { each = true, run = function(e) rpg.wait(2); note(e.name) end })
  rpg.tick()
  hero:despawn()
  rpg.tick(5)
  noted("other")
end

function TestTriggers.test_despawning_ends_a_run_that_is_already_due()
  rpg.rule("first", { run = function() rpg.wait(2); hero:despawn() end })
  rpg.rule("second", { each = true, run = function() rpg.wait(2); note("woke") end })
  rpg.tick(5)
  noted()
end

function TestTriggers.test_a_run_that_starts_after_the_despawn_goes_on()
  rpg.rule("r", { on = "ping", run = sleeper })
  hero:emit("ping", { n = 1 })
  hero:despawn()
  rpg.tick(9)
  noted("start 1 1", "end 1 5")
end

function TestTriggers.test_death_does_not_end_a_run()
  rpg.rule("r", { each = true, run = sleeper })
  rpg.tick()
  hero.hp = 0
  rpg.tick(9)
  noted("start nil 1", "end nil 5")
end

function TestTriggers.test_a_run_whose_effect_finishes_goes_on_until_it_suspends()
  rpg.buff("b", { rules = { { run = function(_, _, self) self:remove(); sleeper() end } } })
  hero:apply("b")
  rpg.tick(9)
  noted("start nil 1")
end

function TestTriggers.test_a_buff_hears_of_its_owners_death_by_hook_not_by_rule()
  rpg.buff("b", { on_died = noting("hook"), rules = { { on = "died", run = noting("rule") } } })
  hero:apply("b")
  hero.hp = 0
  rpg.tick()
  noted("hook")
end

function TestTriggers.test_each_instance_has_its_own_rules_which_read_its_params_and_stacks()
  rpg.buff("b", {
    instances = "many", params = { limit = 0 },
    rules = { { when = "hp < limit * stacks", run = function(_, _, self) note(self.params.limit, rpg.now()) end } },
  })
  hero:apply("b", { params = { limit = 80 } })
  local second = hero:apply("b", { params = { limit = 20 } })
  hero.hp = 50
  rpg.tick(2)
  second:set_params({ limit = 60 })
  rpg.tick()
  noted("80 1", "60 3")
end

function TestTriggers.test_a_loop_goes_on_after_its_subject_loses_and_regains_the_tag_during_a_run()
  rpg.rule("r", { each = "guard", loop = true, run = function()
    note_tick()
    rpg.wait(3)
  end })
  hero:add_tag("guard")
  rpg.tick()
  hero:remove_tag("guard")
  hero:add_tag("guard")
  rpg.tick(4)
  hero:remove_tag("guard")
  rpg.load((rpg.save()))
  hero:add_tag("guard")
  rpg.tick(7)
  noted("1", "5", "9")
end
