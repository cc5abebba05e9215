-- Regeneration, chases and cooldowns are worked out from the clock while nothing follows them. A watcher has them
-- take a step in every tick, so the same random play with watchers is the standard that they are held to.
local lu = require "luaunit"
local rpg = require "rpg"
local dice = require "dice"

local MOVING = { "hp", "mana", "heat", "x", "dash_ready_in", "bolt_ready_in" }
local DERIVED = { "thirsty", "zeal", "attack", "dash_charges", "bolt_ready" }
local CHASED = { "heat", "heat", "heat", "x", "x", "mana", "mana", "hp", "dash_ready_in" }

--- Each as a formula, and as a function of values that are only stored.
local CONDITIONS = {
  { "mana >= 60", function(e) return e.mana >= 60 end },
  { "mana == 0", function(e) return e.mana == 0 end },
  { "mana == pool", function(e) return e.mana == e.pool end },
  { "thirsty", function(e) return e.mana < 30 end },
  { "hp <= 40 or heat > 12.5", function(e) return e.hp <= 40 or e.heat > 12.5 end },
  { "not alive", function(e) return not e.alive end },
  { "heat > mana", function(e) return e.heat > e.mana end },
  { "heat * 2 < 9", function(e) return e.heat < 4.5 end },
  { "zeal > 1", function(e) return e.heat > 20 end },
  { "x > 7 and mana < 80", function(e) return e.x > 7 and e.mana < 80 end },
  { "dash_charges >= 2", function(e) return e.dash_spent == 0 end },
  { "dash_ready_in < 0.5", function(e) return e.dash_ready_in < 0.5 end },
  { "bolt_ready", function(e) return e.alive and not e.casting and e.bolt_spent == 0 and e.mana >= 25 end },
}

local SPEEDS = { 0, 0.7, 1, 3, 10 / 3, 11.9, 40 }

local function define(roll)
  rpg.reset({ tick_rate = roll:pick({ 2, 7, 10, 60, 12.5 }), seed = 1 })
  rpg.stat("pool", { base = 100 })
  rpg.stat("flow", { base = 6 })
  rpg.stat("mend", { base = 1 })
  rpg.var("heat", 0)
  rpg.resource("hp", { max = 100, life = true, regen = "mend" })
  rpg.resource("mana", { max = "pool", regen = "flow", start = 10 })
  rpg.flag("thirsty", { base = "mana < 30" })
  rpg.stat("zeal", { base = "pick(heat > 20, 2, 1)" })
  rpg.stat("attack", { base = "10 + floor(hp / 25)" })
  rpg.ability("dash", { cooldown = roll:pick({ 0.9, 2, 10 / 3 }), charges = 2 })
  rpg.ability("bolt", { cooldown = 1.3, cost = { mana = 25 }, cast_time = roll:pick({ 0, 0.25 }), tags = "spell" })
  rpg.buff("fever", { duration = 3, modifiers = { { "flow", more = 1, when = "heat > 10" } } })
  rpg.buff("second wind", { duration = 4, when = "hp < 50", modifiers = { { "cooldown_rate", inc = 0.5 } } })
  rpg.buff("focus", { duration = 2, modifiers = { { "cooldown_rate", more = 0.3, only = "spell" } } })
  rpg.buff("leak", { duration = 2, period = 0.5, damage = { amount = "mana / 10" } })
end

local function chase(e, roll)
  local name, target = roll:pick(CHASED), roll:pick({ 0, 9, 25, 70, "hp / 4" })
  e:chase(name, target, roll:one_in(3) and { duration = roll:roll(30) / 7 } or { rate = roll:pick(SPEEDS) })
end

local function use(e, roll) return rpg.use_ability(e, roll:pick({ "dash", "bolt" })) end

local ACTIONS = {
  chase, chase, use, use, use,
  function(e, roll) e:stop_chase(roll:pick(CHASED)) end,
  function(e, roll) e[roll:pick({ "mana", "heat", "x" })] = roll:roll(9) * 10 - 10 end,
  function(e, roll) e.dash_ready_in = e.dash_ready_in - roll:roll(4) / 3 end,
  function(e, roll) e:set_base(roll:pick({ "flow", "mend" }), roll:pick(SPEEDS) * roll:pick({ 1, 1, -1 })) end,
  function(e, roll) e:set_base("cooldown_rate", roll:pick({ 0, 0.4, 1, 1.7 })) end,
  function(e, roll) e:set_base("pool", roll:roll(12) * 10) end,
  function(e, roll) e:apply(roll:pick({ "fever", "second wind", "focus", "leak" })) end,
  function(e, roll) return e:take_damage(roll:roll(60)) or e:revive(30) end,
  function(e) return #rpg.near(e, 8) end,
  function() rpg.load((rpg.save())) end,
}

local function watch_every_motion(entities)
  for _, e in ipairs(entities) do
    for _, name in ipairs(MOVING) do
      e:watch(name, type)
    end
  end
end

--- Defines rules for some of the conditions, since each one keeps more motions awake. Gives those.
local function define_rules(roll, log)
  local chosen = {}
  for _, condition in ipairs(CONDITIONS) do
    if roll:one_in(4) then
      chosen[#chosen + 1] = condition
      rpg.rule(condition[1], { each = true, when = condition[1], run = function(e) log(e.name, condition[1]) end })
    end
  end
  return chosen
end

--- Gives all that was seen, the runs of rules among it, and with `stepped` the runs that polling would have made.
local function play(seed, stepped)
  local roll, seen, runs, polled, held = dice.new(seed), {}, {}, {}, {}
  local function line(...) return table.concat({ rpg.now(), ... }, " ") end
  define(roll)
  local conditions = define_rules(roll, function(...) runs[#runs + 1] = line(...) end)
  local entities = { rpg.spawn("a"), rpg.spawn("b") }
  local function poll()
    for _, condition in ipairs(conditions) do
      for _, e in ipairs(entities) do
        local key, holds = e.name .. condition[1], condition[2](e)
        polled[#polled + 1] = holds and not held[key] and line(e.name, condition[1]) or nil
        held[key] = holds
      end
    end
  end
  watch_every_motion(stepped and entities or {})
  for _ = 1, 40 do
    local action = roll:pick(ACTIONS)
    seen[#seen + 1] = line(tostring((action(roll:pick(entities), roll))))
    watch_every_motion(stepped and action == ACTIONS[#ACTIONS] and entities or {})
    for _ = 2, roll:roll(roll:one_in(4) and 50 or 6) do
      rpg.tick()
      if stepped then poll() end
    end
    local name = roll:pick(roll:one_in(3) and DERIVED or MOVING)
    seen[#seen + 1] = line(name, tostring(roll:pick(entities)[name]))
  end
  for _, e in ipairs(entities) do
    for _, name in ipairs(MOVING) do
      seen[#seen + 1] = line(name, e[name])
    end
  end
  return seen, runs, polled
end

local function assert_same_lines(actual, expected, seed)
  for i = 1, math.max(#actual, #expected) do
    lu.assertEquals(actual[i], expected[i], ("seed %d, line %d"):format(seed, i))
  end
end

TestMotions = {}

function TestMotions.test_the_clock_gives_what_steps_give_and_wakes_rules_in_the_same_tick()
  local run_count = 0
  for seed = 1, 40 do
    local seen, runs = play(seed, false)
    local seen_in_steps, runs_in_steps, polled = play(seed, true)
    assert_same_lines(seen, seen_in_steps, seed)
    assert_same_lines(runs_in_steps, polled, seed)
    assert_same_lines(runs, polled, seed)
    run_count = run_count + #runs
  end
  lu.assertTrue(run_count > 200)
end

function TestMotions.test_nothing_drifts_however_seldom_it_is_read()
  for _, every in ipairs({ 1, 7, 420 }) do
    rpg.reset({ tick_rate = 60 })
    rpg.var("heat", 0)
    rpg.resource("mana", { max = 100, regen = 1, start = 0 })
    rpg.ability("dash", { cooldown = 10 })
    local e = rpg.spawn("e")
    e:chase("heat", -100, { rate = 2 })
    e:chase("x", 30, { duration = 30 })
    rpg.use_ability(e, "dash")
    for tick = every, 420, every do
      rpg.tick(every)
      lu.assertAlmostEquals({ e.mana, -e.heat / 2, e.x, 10 - e.dash_ready_in },
        { tick / 60, tick / 60, tick / 60, tick / 60 }, 1e-6)
    end
    lu.assertEquals({ e.mana, e.heat, e.x, e.dash_ready_in }, { 7, -14, 7, 3 })
  end
end

function TestMotions.test_what_begins_to_wait_during_a_long_sleep_is_woken_in_time()
  rpg.reset({ tick_rate = 10 })
  rpg.resource("mana", { max = 1000, regen = 10, start = 0 })
  rpg.stat("attack")
  local e, woken = rpg.spawn("e"), {}
  local function note(word) woken[#woken + 1] = word .. " " .. rpg.now() end
  rpg.tick(20)
  rpg.rule("late", { each = true, when = "mana > 50", run = function()
    note("rule")
    rpg.wait_until("mana >= 100")
    note("wait")
  end })
  rpg.tick(100)
  rpg.buff("brim", { when = "mana >= 150", on_activate = function() note("buff") end })
  e:apply("brim")
  rpg.tick(50)
  e:modify({ "attack", add = 1, when = "mana > 199.5" })
  e:watch("attack", function() note("watcher") end)
  local bar = rpg.display({ of = e, text = "{mana}" })
  rpg.tick(100)
  lu.assertEquals(woken, { "rule 51", "wait 100", "buff 150", "watcher 200" })
  lu.assertEquals(bar.text, "270")
end

function TestMotions.test_a_chase_away_from_a_full_resource_starts_its_regeneration_again()
  rpg.reset({ tick_rate = 10 })
  rpg.resource("mana", { max = 100, regen = 6 })
  local e = rpg.spawn("e")
  e:chase("mana", 0, { rate = 1 })
  rpg.tick(50)
  lu.assertAlmostEquals(e.mana, 100, 0.1)
end

function TestMotions.test_a_chase_of_a_cooldowns_variable_is_followed_by_the_other()
  rpg.reset({ tick_rate = 10 })
  rpg.ability("dash", { cooldown = 20, charges = 3 })
  local a, b = rpg.spawn("a"), rpg.spawn("b")
  a:chase("dash_spent", 2, { rate = 1 })
  b:chase("dash_ready_in", 50, { rate = 10 })
  rpg.tick(10)
  lu.assertEquals({ a.dash_spent, a.dash_ready_in, b.dash_spent }, { 1, 19.1, 1 })
end
