-- Each limit, at the value that test_faults.c gives it.
local cases = require "cases"

local all = {}

--- `make` works `limit` times, fails, and works again once `undo` has had one of its results.
local function fills_up(limit, words, make, undo)
  local made = cases.times(limit, make)
  cases.raises(("too many %s: the limit is"):format(words), make)
  undo(made[1])
  assert(make())
  cases.raises(words, make)
end

local function remove(handle) handle:remove() end

function all.entities()
  fills_up(29, "entities", function() return rpg.spawn("e") end, function(e) e:despawn() end)
end

function all.timers(hero)
  fills_up(13, "timers", function() return hero:emit_after(5, "ping") end, remove)
end

function all.displays()
  fills_up(14, "displays", function() return rpg.display({ text = "hi" }) end, remove)
end

function all.effects(hero)
  rpg.buff("mark", { instances = "many" })
  rpg.trait("talent")
  rpg.item("ring", { slot = "finger" })
  fills_up(15, "effects on one entity", function() return hero:apply("mark") end, remove)
  cases.raises("effects on one entity", hero.grant, hero, "talent")
  cases.raises("effects on one entity", hero.equip, hero, rpg.make("ring"))
  rpg.trait("innate", { each = true })
  cases.reported("limit", "effects on one entity")
end

local function ping_a_sleeper(hero, busy, count)
  local woken = 0
  rpg.rule("sleeper", { on = "ping", busy = busy, run = function()
    rpg.wait()
    woken = woken + 1
  end })
  cases.times(count, function() hero:emit("ping") end)
  rpg.tick(30)
  return woken
end

function all.waiting_runs(hero)
  cases.equal(ping_a_sleeper(hero, "parallel", 20), 11)
  cases.reported("limit", "waiting runs")
end

function all.held_triggers(hero)
  cases.equal(ping_a_sleeper(hero, "queue", 20), 1 + 12)
  cases.reported("limit", "held triggers")
end

function all.nesting(hero)
  local depth, reason = 0, nil
  rpg.buff("canyon", { reentrant = true, on_ping = function()
    depth = depth + 1
    reason = select(2, hero:emit("ping")) or reason
  end })
  hero:apply("canyon")
  hero:emit("ping")
  cases.reported("loop", "5 deep")
  cases.equal(depth, 5)
  cases.equal(reason, "loop")
end

function all.calls_in_a_cascade(hero)
  local heard = 0
  rpg.buff("ear", { on_ping = function() heard = heard + 1 end })
  rpg.buff("mouth", { on_start = function() while hero:emit("ping") do end end })
  hero:apply("ear")
  hero:apply("mouth")
  cases.reported("loop", "more than 60 calls")
  cases.equal(heard, 60)
  assert(hero:emit("ping"))
  cases.equal(heard, 61)
end

function all.instructions_in_a_cascade(hero)
  local heard = 0
  rpg.buff("ear", { instances = "many", on_ping = function()
    cases.work(95000)
    heard = heard + 1
  end })
  cases.times(15, function() hero:apply("ear") end)
  hero:emit("ping")
  cases.reported("loop", "more than 1000000 instructions")
  cases.equal(heard, 11)
end

function all.generations(hero)
  local runs = 0
  rpg.rule("echo", { on = "ping", run = function()
    runs = runs + 1
    hero:emit("ping")
  end })
  hero:emit("ping")
  rpg.tick(2)
  cases.reported("loop", "7 generations")
  cases.equal(runs, 1 + 7)
end

function all.instructions_in_a_tick()
  local done = 0
  rpg.rule("chore", { each = true, run = function()
    cases.work(95000)
    done = done + 1
  end })
  cases.spawn(19)
  rpg.tick()
  cases.reported("overload", "more than 1000000 instructions")
  cases.equal(done, 11)
  rpg.tick()
  cases.equal(done, 20)
  cases.equal(#rpg.errors(), 0)
end

function all.events_in_a_tick(hero)
  local sent, heard = 0, 0
  rpg.rule("ear", { on = "ping", run = function() heard = heard + 1 end })
  rpg.rule("mouth", { loop = true, run = function()
    while hero:emit("ping") do
      sent = sent + 1
    end
  end })
  rpg.tick(2)
  cases.reported("overload", "more than 80 events")
  cases.equal(sent, 2 * 80)
  cases.equal(heard, sent)
end

cases.run(all)
