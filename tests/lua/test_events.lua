-- Declaring and emitting events, and the order of a tick.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

local equals = lu.assertEquals
local note, noting, noted, note_tick = fixture.note, fixture.noting, fixture.noted, fixture.note_tick
local apply_all, drive, rejects = fixture.apply_all, fixture.drive, fixture.rejects

TestEvents = {}

local hero

function TestEvents.setUp()
  hero = fixture.start()
end

local for_hooks_only = {
  "dealing_damage", "incoming_damage", "taking_damage", "taking_heal", "dying", "receiving_buff",
}
local for_rules_too = {
  "spawned", "despawned", "dealt_damage", "took_damage", "dealt_heal", "took_heal", "died", "killed", "revived",
  "gained_buff", "lost_buff", "equipped", "unequipped", "loaded",
}

function TestEvents.test_an_event_may_not_take_a_hooks_name()
  for _, name in ipairs({ "start", "finish", "tick", "refresh", "activate", "deactivate", "died", "dying" }) do
    rejects(function() rpg.event(name) end, name)
  end
end

function TestEvents.test_scripts_cannot_emit_the_built_in_events()
  for _, list in ipairs({ for_hooks_only, for_rules_too }) do
    for _, name in ipairs(list) do
      rejects(function() hero:emit(name) end, name)
      rejects(function() hero:emit_after(1, name) end, name)
    end
  end
end

function TestEvents.test_some_events_are_for_hooks_only()
  for _, name in ipairs(for_hooks_only) do
    rejects(function() rpg.rule(name, { on = name, run = print }) end, name, "hook")
  end
end

function TestEvents.test_each_built_in_event_reaches_rules_with_its_subject()
  for _, name in ipairs(for_rules_too) do
    rpg.rule(name, { on = name, run = function(e) note(name, e.name) end })
  end
  rpg.buff("b")
  rpg.item("ring", { slot = "finger" })
  local orc = rpg.spawn("orc")
  orc:apply("b")
  orc:heal(1, { source = hero })
  orc:take_damage(100, { source = hero })
  orc:revive()
  orc:equip(rpg.make("ring"))
  orc:unequip("finger")
  orc:despawn()
  rpg.tick()
  noted("spawned orc", "gained_buff orc", "took_heal orc", "dealt_heal hero", "took_damage orc", "dealt_damage hero",
    "died orc", "killed hero", "lost_buff orc", "revived orc", "equipped orc", "unequipped orc", "despawned orc")
end

function TestEvents.test_spawned_and_despawned_reach_the_entitys_hooks()
  rpg.trait("t", {
    each = "orc", on_spawned = function(self) note("spawned", self.owner.hp) end,
    on_despawned = noting("despawned"), on_finish = noting("finish"),
  })
  rpg.spawn("orc", { tags = { "orc" } }):despawn()
  noted("spawned 100", "despawned", "finish")
end

function TestEvents.test_emit_runs_hooks_now_queues_rules_and_returns_the_table()
  rpg.trait("t", { each = true, on_ping = function(_, ev) ev.n = ev.n + 1 end })
  local ev
  rpg.rule("r", { on = "ping", run = function(_, heard) note(heard.n, heard.call == print, rawequal(heard, ev)) end })
  ev = hero:emit("ping", { n = 1, call = print })
  equals(ev.n, 2)
  noted()
  rpg.tick()
  noted("2 true true")
end

function TestEvents.test_emit_returns_a_table_without_fields_or_listeners()
  equals({ type(hero:emit("ping")), hero:emit("ping", { n = 1 }).n }, { "table", 1 })
end

function TestEvents.test_emit_after_runs_hooks_and_rules_later()
  rpg.trait("t", { each = true, on_ping = function(_, ev) note("hook", ev.n, rpg.now()) end })
  rpg.rule("r", { on = "ping", run = function(_, ev) note("rule", ev.n, rpg.now()) end })
  local timer = hero:emit_after(2.5, "ping", { n = 1 })
  hero:emit_after(0, "ping", { n = 2 })
  rpg.tick(9)
  noted("hook 2 1", "rule 2 1", "hook 1 3", "rule 1 3")
  equals(timer:remove(), false)
end

function TestEvents.test_a_delayed_event_goes_with_its_handle_or_its_entity()
  rpg.rule("r", { on = "ping", run = noting("ping") })
  equals(rpg.world:emit_after(2, "ping"):remove(), true)
  hero:emit_after(2, "ping")
  hero:despawn()
  rpg.tick(5)
  noted()
end

function TestEvents.test_delayed_events_due_together_keep_their_order()
  rpg.rule("r", { on = "ping", run = function(_, ev) note(ev.n) end })
  hero:emit_after(300, "ping", { n = 1 })
  rpg.tick(299)
  hero:emit_after(1, "ping", { n = 2 })
  rpg.tick()
  noted("1", "2")
end

function TestEvents.test_game_logic_runs_in_its_documented_order()
  rpg.var("charge", 0)
  rpg.resource("mana", { max = 1, start = 0, regen = 1 })
  rpg.buff("link", { live = true, modifiers = { { "attack", add = "source.x" } } })
  rpg.buff("granted", { on_start = noting("aura") })
  rpg.buff("banner", { aura = { buff = "granted", radius = 1 } })
  rpg.buff("brief", { duration = 1, on_finish = noting("expiry") })
  rpg.buff("pulse", { period = 1, on_tick = noting("firing"), on_ping = noting("timer") })
  local caster = rpg.spawn("caster", { team = 2 })
  hero:emit_after(1, "ping")
  apply_all(hero, "brief", "pulse", "banner")
  hero:apply("link", { source = caster })
  caster.x = 5
  hero:chase("charge", 1, { rate = 1 })
  hero:watch("mana", noting("regeneration"))
  hero:watch("charge", noting("chase"))
  hero:watch("attack", noting("live source"))
  rpg.tick()
  noted("live source", "chase", "regeneration", "aura", "firing", "expiry", "timer")
end

function TestEvents.test_events_queue_as_raised_with_their_rules_in_order_of_definition()
  for _, name in ipairs({ "z", "a" }) do
    rpg.rule(name, { on = "ping", run = function(_, ev) note(ev.n, name) end })
  end
  hero:emit_after(1, "ping", { n = "timer" })
  hero:emit("ping", { n = "earlier" })
  rpg.tick()
  noted("earlier z", "earlier a", "timer z", "timer a")
end

function TestEvents.test_due_waits_resume_in_the_order_they_began()
  rpg.rule("began last", { run = function() rpg.wait(2); rpg.wait(1); note("last") end })
  rpg.rule("began second", { run = function() rpg.wait(1); rpg.wait_until("world.up"); note("second") end })
  rpg.rule("began first", { run = function() rpg.wait(3); note("first") end })
  drive({ [4] = true }, 4)
  noted("first", "second", "last")
end

function TestEvents.test_ongoing_rules_queue_by_definition_then_oldest_entity()
  local other = rpg.spawn("other")
  rpg.rule("z", { each = true, when = "hp < 50", run = function(e) note("z", e.name) end })
  rpg.rule("a", { each = true, when = "up", run = function(e) note("a", e.name) end })
  rpg.tick()
  other.up = true
  hero.up = true
  other.hp = 1
  hero.hp = 1
  rpg.tick()
  noted("z hero", "z other", "a hero", "a other")
end

function TestEvents.test_events_raised_by_runs_join_the_end_of_this_ticks_queue()
  rpg.rule("echo", { on = "ping", run = function() note("echo", rpg.now()) end })
  rpg.rule("first", { run = function(e) e:emit("ping"); note("first") end })
  rpg.rule("second", { run = noting("second") })
  rpg.tick()
  noted("first", "second", "echo 1")
end

function TestEvents.test_an_ongoing_rule_sees_game_logic_at_once_and_runs_a_tick_later()
  rpg.buff("poison", { duration = 2, period = 2, damage = { amount = 60 } })
  rpg.rule("before", { each = true, when = "up", run = note_tick })
  rpg.rule("hurt", { each = true, when = "hp < 50", run = function(e) note("hurt", rpg.now()); e.up = true end })
  rpg.rule("after", { each = true, when = function(e) return e.up end, run = note_tick })
  hero:apply("poison")
  rpg.tick(5)
  noted("hurt 2", "3", "3")
end
