-- Applying, stacking, querying and removing buffs.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

local equals = lu.assertEquals
local note, noting, noted, note_finish = fixture.note, fixture.noting, fixture.noted, fixture.note_finish
local note_tick, names, apply_all, rejects = fixture.note_tick, fixture.names, fixture.apply_all, fixture.rejects
local refused = fixture.refused

TestApplying = {}

local hero

function TestApplying.setUp()
  hero = fixture.start()
end

function TestApplying.test_a_buff_without_options_is_permanent_and_single()
  rpg.buff("b")
  local buff = hero:apply("b")
  rpg.tick(100)
  equals({ buff.valid, buff.active, buff.paused, buff.stacks }, { true, true, false, 1 })
  equals({ buff.remaining, buff.period, buff.shield, buff.source }, {})
  equals({ hero:apply("b"), hero:buff("b"), buff.stacks }, { buff, buff, 1 })
end

function TestApplying.test_a_buff_expires_after_its_duration()
  rpg.buff("b", { duration = 3, on_finish = function(self, reason) note(rpg.now(), reason, self.remaining) end })
  local buff = hero:apply("b")
  rpg.tick(2)
  equals(buff.remaining, 1)
  rpg.tick(2)
  noted("3 expired 0")
end

function TestApplying.test_a_duration_of_zero_or_less_is_expired()
  rpg.buff("b", { duration = "attack - 10", on_start = noting("start") })
  refused("expired", hero:apply("b"))
  refused("expired", hero:apply("b", { duration = -1 }))
  noted()
  local buff = hero:apply("b", { duration = 5 })
  refused("expired", hero:apply("b"))
  equals(buff.remaining, 5)
end

function TestApplying.test_stacks_above_one_need_max_stacks()
  rpg.buff("b")
  rejects(function() hero:apply("b", { stacks = 2 }) end, "max_stacks")
  rejects(function() hero:apply("b", { stacks = 0 }) end, "stacks")
  equals(hero:has("b"), false)
end

function TestApplying.test_applying_again_adds_stacks_up_to_the_cap_and_calls_on_refresh()
  rpg.buff("b", {
    max_stacks = 3, modifiers = { { "attack", add = 1 } },
    on_start = noting("start"), on_refresh = function(self) note(self.stacks) end,
  })
  apply_all(hero, "b", "b", "b", "b")
  noted("start", "2", "3", "3")
  equals(hero.attack, 11) -- nothing scales with stacks by itself
  equals(rpg.spawn("other"):apply("b", { stacks = 50 }).stacks, 3)
end

function TestApplying.test_applying_again_takes_what_is_given_and_keeps_the_rest()
  rpg.buff("b", { params = { a = 1, b = 2 }, modifiers = { { "max_hp", add = "source.attack" } } })
  local first, second = rpg.spawn("first", { attack = 1 }), rpg.spawn("second", { attack = 2 })
  local buff = hero:apply("b", { source = first, params = { a = 10 } })
  hero:apply("b", { params = { b = 20 } })
  equals({ buff.source, buff.params.a, buff.params.b, hero.max_hp }, { first, 10, 20, 101 })
  hero:apply("b", { source = second })
  equals({ buff.source, buff.params.a, hero.max_hp }, { second, 10, 102 })
end

function TestApplying.test_refresh_policies_when_little_time_remains()
  for policy, expected in pairs({ restart = 10, keep = 2, extend = 12, longest = 10, pandemic = 12 }) do
    rpg.buff(policy, { refresh = policy, duration = 10 })
    local buff = hero:apply(policy)
    rpg.tick(8)
    equals(hero:apply(policy).remaining, expected)
    rpg.tick(expected - 1)
    equals(buff.valid, true)
    rpg.tick()
    equals(buff.valid, false)
  end
end

function TestApplying.test_longest_counts_permanent_as_longest()
  rpg.buff("b")
  hero:apply("b", { duration = 2 })
  lu.assertNil(hero:apply("b").remaining)
  lu.assertNil(hero:apply("b", { duration = 2 }).remaining)
end

function TestApplying.test_per_source_keeps_an_instance_for_each_source()
  rpg.buff("b", { instances = "per_source", max_stacks = 5 })
  local other = rpg.spawn("other")
  local mine = hero:apply("b", { source = hero })
  hero:apply("b", { source = other })
  hero:apply("b", { source = hero })
  apply_all(hero, "b", "b")
  equals({ #hero:buffs(), mine.stacks, hero:stacks("b"), hero:buff("b") }, { 3, 2, 5, mine })
end

function TestApplying.test_many_gives_each_application_its_own_timer_and_data()
  rpg.buff("b", { instances = "many", duration = 3, on_finish = note_tick })
  hero:apply("b").data.first = true
  rpg.tick()
  equals(hero:apply("b").data, {})
  rpg.tick(5)
  noted("3", "4")
end

function TestApplying.test_max_stacks_caps_many_and_the_oldest_is_replaced()
  rpg.buff("b", { instances = "many", max_stacks = 2, on_finish = note_finish })
  local first, second, third = hero:apply("b"), hero:apply("b"), hero:apply("b")
  equals({ first.valid, hero:buffs() }, { false, { second, third } })
  noted("b replaced")
end

function TestApplying.test_the_cap_holds_when_a_replaced_buff_applies_another()
  local again = true
  rpg.buff("b", {
    instances = "many", max_stacks = 2,
    on_finish = function() if again then again = false; hero:apply("b") end end,
  })
  apply_all(hero, "b", "b", "b")
  equals(hero:stacks("b"), 2)
end

function TestApplying.test_duration_period_and_max_stacks_are_evaluated_when_applied()
  rpg.buff("b", { params = { n = 2 }, duration = "source.attack * n", period = "attack / 5", max_stacks = "attack" })
  local buff = hero:apply("b", { source = rpg.spawn("caster", { attack = 3 }) })
  hero:set_base("attack", 100)
  buff:add_stacks(50)
  equals({ buff.remaining, buff.period, buff.stacks }, { 6, 2, 10 })
end

function TestApplying.test_a_live_buff_reads_its_source_at_the_start_of_each_tick()
  rpg.buff("link", { live = true, modifiers = { { "attack", add = "source.attack" } } })
  local caster = rpg.spawn("caster", { attack = 1 })
  hero:apply("link", { source = caster })
  caster:set_base("attack", 2)
  equals(hero.attack, 11)
  rpg.tick()
  equals(hero.attack, 12)
  caster:despawn()
  rpg.tick(3)
  equals({ hero.attack, hero:buff("link").source }, { 12, caster })
end

function TestApplying.test_ends_with_source_removes_it_on_the_sources_death_or_despawn()
  rpg.buff("tether", { instances = "per_source", ends_with_source = true, on_finish = note_finish })
  local dying, leaving = rpg.spawn("dying"), rpg.spawn("leaving")
  hero:apply("tether", { source = dying })
  hero:apply("tether", { source = leaving })
  dying.hp = 0
  noted("tether removed")
  leaving:despawn()
  noted("tether removed")
end

function TestApplying.test_ends_with_source_follows_the_latest_source()
  rpg.buff("tether", { ends_with_source = true })
  local first, second = rpg.spawn("first"), rpg.spawn("second")
  hero:apply("tether", { source = first })
  hero:apply("tether", { source = second })
  first:despawn()
  equals(hero:has("tether"), true)
  second:despawn()
  equals(hero:has("tether"), false)
end

function TestApplying.test_immune_comes_before_receiving_buff_and_removes_nothing()
  rpg.buff("stun", { tags = { "debuff.stun" } })
  rpg.buff("odd", { tags = { "debuffed" } })
  rpg.buff("ward", { immune = { "debuff" }, on_receiving_buff = function(_, ev) note(ev.name) end })
  apply_all(hero, "stun", "ward", "odd")
  refused("immune", hero:apply("stun"))
  equals(names(hero:buffs()), { "stun", "ward", "odd" })
  noted("odd")
end

function TestApplying.test_receiving_buff_describes_the_buff_and_may_change_duration_and_stacks()
  rpg.buff("b", { duration = 4, max_stacks = 5, tags = { "debuff.slow" } })
  rpg.trait("t", {
    each = true,
    on_receiving_buff = function(_, ev)
      note(ev.name, ev.source.name, ev.tags.debuff, ev.duration, ev.stacks)
      ev.duration, ev.stacks = ev.duration - 4, ev.stacks * 2
    end,
  })
  refused("expired", hero:apply("b", { source = hero }))
  local buff = hero:apply("b", { source = hero, duration = 6, stacks = 2 })
  equals({ buff.remaining, buff.stacks }, { 2, 4 })
  noted("b hero true 4 1", "b hero true 6 2")
end

function TestApplying.test_gained_buff_and_lost_buff_describe_the_buff()
  local function describe(_, ev) note(ev.name, ev.source.name, ev.tags.debuff, ev.buff.valid, ev.reason) end
  rpg.buff("b", { tags = { "debuff.slow" }, on_start = noting("start"), on_finish = noting("finish") })
  rpg.trait("t", { each = true, on_gained_buff = describe, on_lost_buff = describe })
  hero:apply("b", { source = hero }):remove()
  noted("start", "b hero true true nil", "finish", "b hero true false removed")
end

function TestApplying.test_a_rule_gets_the_handle_of_a_buff_that_has_finished()
  rpg.buff("b", { params = { n = 3 } })
  rpg.rule("r", { on = "lost_buff", run = function(_, ev) note(ev.buff.name, ev.buff.params.n, ev.reason) end })
  hero:apply("b")
  hero:clear_buffs()
  rpg.tick()
  noted("b 3 cleared")
end

local function fill_pool()
  rpg.buff("stun", { instances = "many", tags = { "debuff.stun" }, on_finish = note_finish })
  rpg.buff("slow", { tags = { "debuff.slow" }, priority = 5, on_finish = note_finish })
  rpg.buff("haste", { tags = { "boon" }, on_finish = note_finish })
  rpg.buff("absent", { tags = { "missing" } })
  apply_all(hero, "stun", "haste", "slow", "stun")
end

function TestApplying.test_the_queries()
  fill_pool()
  equals(names(hero:buffs()), { "stun", "haste", "slow", "stun" })
  equals(names(hero:buffs("debuff")), { "stun", "slow", "stun" })
  equals({ hero:buff("stun"), hero:stacks("stun"), hero:stacks("absent") }, { hero:buffs()[1], 2, 0 })
  equals({ hero:has("slow"), hero:has("debuff") }, { true, true })
  equals({ hero:has("absent"), hero:has("missing") }, { false, false })
  lu.assertNil(hero:buff("absent"))
  equals(hero:has("unheard of"), false) -- only a warning, since tags are not declared
end

function TestApplying.test_remove_buff_finishes_every_instance()
  fill_pool()
  equals({ hero:remove_buff("stun"), hero:remove_buff("stun") }, { 2, 0 })
  noted("stun removed", "stun removed")
end

function TestApplying.test_dispel_takes_the_newest_first()
  fill_pool()
  local oldest = hero:buff("stun")
  equals({ hero:dispel("debuff", 0), hero:dispel("debuff", 2), oldest.valid }, { 0, 2, true })
  noted("stun dispelled", "slow dispelled")
  equals({ hero:dispel("debuff"), names(hero:buffs()) }, { 1, { "haste" } })
end

function TestApplying.test_lost_buff_names_the_dispeller()
  fill_pool()
  rpg.rule("r", { on = "lost_buff", run = function(_, ev) note(ev.dispeller and ev.dispeller.name) end })
  hero:dispel("boon", nil, { source = rpg.spawn("monk") })
  hero:dispel("debuff.slow")
  rpg.tick()
  noted("haste dispelled", "slow dispelled", "monk", "nil")
end

function TestApplying.test_clear_buffs_keeps_a_list_of_tags()
  fill_pool()
  equals({ hero:clear_buffs({ keep = { "boon", "debuff.slow" } }), names(hero:buffs()) }, { 2, { "haste", "slow" } })
  noted("stun cleared", "stun cleared")
end

function TestApplying.test_add_stacks_leaves_the_timer_alone_and_consumes_at_zero()
  rpg.buff("b", { duration = 5, max_stacks = 3, modifiers = { { "attack", add = "stacks" } }, on_finish = note_finish })
  local buff = hero:apply("b")
  rpg.tick(2)
  buff:add_stacks(9)
  equals({ buff.stacks, buff.remaining, hero.attack }, { 3, 3, 13 })
  buff:add_stacks(-9)
  noted("b consumed")
end

function TestApplying.test_the_fields_that_cannot_be_assigned()
  rpg.buff("b")
  local buff = hero:apply("b")
  for field, value in pairs({ stacks = 2, name = "c", owner = hero, active = false, valid = false }) do
    rejects(function() buff[field] = value end, field)
  end
end

function TestApplying.test_the_world_can_carry_a_buff()
  rpg.buff("night", { duration = 2, modifiers = { { "attack", add = 1 } } })
  rpg.world:apply("night")
  equals(hero:eval("world.attack"), 11)
  rpg.tick(2)
  equals(hero:eval("world.attack"), 10)
end
