-- The order of hooks, and hooks that change the pool they are running in.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

local equals = lu.assertEquals
local note, noting, noted, note_finish = fixture.note, fixture.noting, fixture.noted, fixture.note_finish
local names, apply_all, refused = fixture.names, fixture.apply_all, fixture.refused

TestHooks = {}

local hero

function TestHooks.setUp()
  hero = fixture.start()
end

local function note_name(self)
  note(self.name)
end

function TestHooks.test_hooks_run_by_priority_then_oldest_first_across_kinds()
  rpg.buff("low", { priority = -1, on_ping = note_name })
  rpg.buff("buff", { on_ping = note_name })
  rpg.trait("trait", { on_ping = note_name })
  rpg.item("item", { slot = "hand", on_ping = note_name })
  rpg.buff("high", { priority = 1, on_ping = note_name })
  hero:apply("low")
  hero:equip(rpg.make("item"))
  hero:apply("buff")
  hero:grant("trait")
  apply_all(hero, "high", "buff")
  hero:emit("ping")
  noted("high", "item", "buff", "trait", "low")
end

function TestHooks.test_a_running_hook_is_skipped_for_that_instance_only()
  rpg.event("pong")
  rpg.buff("echo", {
    instances = "many", params = { n = 0 }, on_pong = function(self) note("pong", self.params.n) end,
    on_ping = function(self, ev)
      note("ping", self.params.n, ev.depth)
      if self.params.n == 1 then
        hero:emit("ping", { depth = ev.depth + 1 })
        hero:emit("pong")
      end
    end,
  })
  hero:apply("echo", { params = { n = 1 } })
  hero:apply("echo", { params = { n = 2 } })
  hero:emit("ping", { depth = 0 })
  noted("ping 1 0", "ping 2 1", "pong 1", "pong 2", "ping 2 0")
end

function TestHooks.test_a_reentrant_hook_runs_inside_itself()
  rpg.buff("echo", {
    reentrant = true,
    on_ping = function(_, ev)
      if ev.depth < 3 then hero:emit("ping", { depth = ev.depth + 1 }) end
      note(ev.depth)
    end,
  })
  hero:apply("echo")
  hero:emit("ping", { depth = 1 })
  noted("3", "2", "1")
end

function TestHooks.test_cancel_ends_the_dispatch()
  rpg.buff("first", { on_ping = function(_, ev) ev.cancel = true end })
  rpg.buff("second", { on_ping = note_name })
  apply_all(hero, "first", "second")
  equals(hero:emit("ping").cancel, true)
  noted()
end

function TestHooks.test_a_hook_may_remove_itself_and_its_neighbours()
  for _, name in ipairs({ "before", "after", "last" }) do
    rpg.buff(name, { on_ping = note_name })
  end
  rpg.buff("purge", {
    on_ping = function(self)
      self:remove()
      hero:remove_buff("before")
      hero:remove_buff("after")
    end,
  })
  apply_all(hero, "before", "purge", "after", "last")
  hero:emit("ping")
  noted("before", "last")
end

function TestHooks.test_a_buff_added_meanwhile_misses_the_event_whatever_its_priority()
  rpg.buff("high", { priority = 1, on_ping = note_name })
  rpg.buff("low", { priority = -1, on_ping = note_name })
  rpg.buff("parent", { on_ping = function() apply_all(hero, "high", "low"); note(#hero:buffs()) end })
  hero:apply("parent")
  hero:emit("ping")
  noted("3")
  hero:emit("ping")
  noted("high", "3", "low")
end

function TestHooks.test_a_buff_removed_and_applied_again_is_a_newcomer()
  rpg.buff("second", { on_ping = note_name })
  rpg.buff("first", { on_ping = function() hero:remove_buff("second"); hero:apply("second") end })
  apply_all(hero, "first", "second")
  hero:emit("ping")
  noted()
end

function TestHooks.test_a_buff_refreshed_meanwhile_is_still_visited()
  rpg.buff("second", { on_ping = note_name })
  rpg.buff("first", { on_ping = function() hero:apply("second") end })
  apply_all(hero, "first", "second")
  hero:emit("ping")
  noted("second")
end

function TestHooks.test_a_hook_that_kills_its_owner_ends_the_other_buffs_unvisited()
  rpg.buff("first", { on_ping = function() hero.hp = 0 end })
  rpg.buff("second", { on_ping = note_name, on_finish = note_finish })
  rpg.buff("lasting", { keep_on_death = true, on_ping = note_name })
  apply_all(hero, "first", "second", "lasting")
  hero:emit("ping")
  noted("second death", "lasting")
end

function TestHooks.test_a_buff_that_finishes_in_on_start_is_returned_invalid()
  rpg.buff("flash", { on_start = function(self) note(self:remove()) end, on_finish = note_finish })
  local flash = hero:apply("flash")
  equals({ flash.name, flash.valid, hero:has("flash") }, { "flash", false, false })
  noted("flash removed", "true")
end

function TestHooks.test_on_start_may_despawn_the_owner()
  rpg.buff("banish", { duration = 1, on_start = function() hero:despawn() end, on_finish = note_finish })
  equals(hero:apply("banish").valid, false)
  rpg.tick(2)
  noted("banish despawn")
end

function TestHooks.test_on_start_may_apply_the_same_buff_again()
  rpg.buff("double", { max_stacks = 5, on_start = function() hero:apply("double") end, on_refresh = noting("refresh") })
  equals({ hero:apply("double").stacks, #hero:buffs() }, { 2, 1 })
  noted("refresh")
end

function TestHooks.test_on_refresh_may_remove_the_buff()
  rpg.buff("toggle", { duration = 5, on_refresh = function(self) self:remove() end, on_finish = note_finish })
  hero:apply("toggle")
  equals(hero:apply("toggle").valid, false)
  rpg.tick(6)
  noted("toggle removed")
end

function TestHooks.test_on_finish_may_apply_the_same_buff_again()
  rpg.buff("cycle", { duration = 2, on_finish = function() note(rpg.now()); hero:apply("cycle") end })
  hero:apply("cycle")
  rpg.tick(5)
  noted("2", "4")
  equals({ hero:remove_buff("cycle"), #hero:buffs() }, { 1, 1 })
end

function TestHooks.test_a_dispel_does_not_chase_what_on_finish_adds()
  rpg.buff("curse", { tags = { "debuff" }, on_finish = function() hero:apply("curse") end })
  hero:apply("curse")
  equals({ hero:dispel("debuff"), #hero:buffs() }, { 1, 1 })
end

function TestHooks.test_a_clear_refuses_what_it_has_finished_once()
  rpg.buff("clingy", { on_finish = function() note(hero:apply("clingy")) end })
  hero:apply("clingy")
  equals(hero:clear_buffs(), 1)
  noted("nil clearing")
end

function TestHooks.test_a_clear_counts_what_is_added_meanwhile_and_keeps_what_it_should()
  rpg.buff("kept", { tags = { "innate" } })
  rpg.buff("added", { on_finish = note_finish })
  rpg.buff("first", { on_finish = function() apply_all(hero, "added", "kept") end })
  hero:apply("first")
  equals({ hero:clear_buffs({ keep = "innate" }), names(hero:buffs()) }, { 2, { "kept" } })
  noted("added cleared")
end

function TestHooks.test_a_clear_refuses_nothing_on_another_entity()
  local heir = rpg.spawn("heir")
  rpg.buff("plague", { on_finish = function() heir:apply("plague") end })
  hero:apply("plague")
  hero:clear_buffs()
  equals(heir:has("plague"), true)
end

function TestHooks.test_the_outer_clear_still_refuses_after_a_nested_one_returns()
  rpg.buff("other", { on_finish = note_finish })
  rpg.buff("nested", { on_finish = function() hero:clear_buffs(); note(hero:apply("nested")) end })
  apply_all(hero, "nested", "other")
  hero:clear_buffs()
  noted("other cleared", "nil clearing")
end

function TestHooks.test_on_finish_may_despawn_the_owner_in_a_clear()
  rpg.buff("first", { on_finish = function() hero:despawn() end })
  rpg.buff("second", { on_finish = note_finish })
  apply_all(hero, "first", "second")
  hero:clear_buffs()
  noted("second despawn")
end

function TestHooks.test_on_finish_cannot_add_to_the_dead_or_despawned()
  rpg.buff("clingy", { on_finish = function(self) note(self.owner:apply("clingy")) end })
  local other = rpg.spawn("other")
  hero:apply("clingy")
  other:apply("clingy")
  hero.hp = 0
  other:despawn()
  noted("nil dead", "nil gone")
end

function TestHooks.test_receiving_buff_may_kill_or_despawn_the_target()
  rpg.buff("gift", { on_start = note_name })
  rpg.trait("fatal", { on_receiving_buff = function(self) self.owner.hp = 0 end })
  rpg.trait("banishing", { on_receiving_buff = function(self) self.owner:despawn() end })
  local other = rpg.spawn("other")
  hero:grant("fatal")
  other:grant("banishing")
  refused("dead", hero:apply("gift"))
  refused("gone", other:apply("gift"))
  noted()
end

function TestHooks.test_receiving_buff_may_apply_or_remove_the_buff_in_question()
  rpg.buff("gift", { max_stacks = 9 })
  rpg.trait("doubling", { reentrant = false, on_receiving_buff = function() hero:apply("gift") end })
  rpg.trait("resetting", { on_receiving_buff = function() hero:remove_buff("gift") end })
  hero:grant("doubling")
  equals({ hero:apply("gift").stacks, #hero:buffs() }, { 2, 1 })
  hero:revoke("doubling")
  hero:grant("resetting")
  equals({ hero:apply("gift").stacks, #hero:buffs() }, { 1, 1 })
end

function TestHooks.test_a_finished_handle_keeps_its_fields_and_refuses_changes()
  rpg.buff("b", { duration = 9, max_stacks = 3, params = { n = 1 }, tags = { "magic" } })
  local old = hero:apply("b", { stacks = 2, source = hero, params = { n = 4 } })
  rpg.tick(2)
  old:remove()
  rpg.tick(2)
  local new = hero:apply("b")
  old.remaining, old.paused = 1, true
  refused("gone", old:add_stacks(1))
  refused("gone", old:set_params({ n = 7 }))
  equals({ old:remove(), old.valid, old.name, old.owner, old.source }, { false, false, "b", hero, hero })
  equals({ old.stacks, old.params.n, old.remaining, old.tags.magic }, { 2, 4, 7, true })
  equals({ new.valid, new.stacks, new.params.n, new.remaining, new.paused }, { true, 1, 1, 9, false })
end
