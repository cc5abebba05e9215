-- Groups, in which only the strongest buff acts.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

local equals = lu.assertEquals
local note, noting, noted, apply_all = fixture.note, fixture.noting, fixture.noted, fixture.apply_all

TestGroups = {}

local hero

function TestGroups.setUp()
  hero = fixture.start()
end

local function define_might(options)
  options.instances, options.group, options.strength, options.params = "many", "might", "power", { power = 1 }
  options.modifiers = { { "attack", add = "power" } }
  rpg.buff("might", options)
end

local function apply_might(power, duration)
  return hero:apply("might", { params = { power = power }, duration = duration })
end

local function describe(word)
  return function(self) note(word, self.params.power) end
end

function TestGroups.test_at_equal_strength_the_oldest_acts()
  define_might({})
  local old, new = apply_might(2), apply_might(2)
  equals({ old.active, new.active, hero.attack }, { true, false, 12 })
end

function TestGroups.test_a_group_spans_buffs_but_not_entities_or_other_groups()
  define_might({})
  rpg.buff("greater", { group = "might", strength = 9 })
  rpg.buff("unrelated", { group = "other", strength = 99 })
  local might = apply_might(2)
  rpg.spawn("other"):apply("greater")
  hero:apply("unrelated")
  equals(might.active, true)
  hero:apply("greater")
  equals({ might.active, hero.attack }, { false, 10 })
end

function TestGroups.test_a_dormant_buff_is_present_and_its_timer_runs()
  define_might({ on_finish = describe("finish") })
  apply_might(5)
  apply_might(1, 2)
  equals({ #hero:buffs(), hero:stacks("might") }, { 2, 2 })
  rpg.tick(2)
  noted("finish 1")
end

function TestGroups.test_only_start_refresh_and_finish_run_while_dormant()
  rpg.buff("greater", { group = "might", strength = 9 })
  rpg.buff("lesser", {
    group = "might", strength = 1, period = 1, damage = { amount = 1 }, shield = 5, immune = { "debuff" },
    on_start = noting("start"), on_refresh = noting("refresh"), on_finish = noting("finish"),
    on_tick = noting("tick"), on_ping = noting("ping"), watch = { hp = noting("watch") },
    rules = { { on = "ping", run = noting("rule") } },
  })
  rpg.buff("hex", { tags = { "debuff" } })
  apply_all(hero, "greater", "lesser", "lesser", "hex")
  hero:emit("ping")
  hero:take_damage(3)
  rpg.tick(2)
  hero:remove_buff("lesser")
  noted("start", "refresh", "finish")
  equals({ hero.hp, hero:has("hex") }, { 97, true })
end

function TestGroups.test_on_deactivate_and_on_activate_mark_only_later_changes()
  define_might({ on_activate = describe("activate"), on_deactivate = describe("deactivate") })
  apply_might(2)
  apply_might(1)
  noted()
  local strongest = apply_might(3)
  noted("deactivate 2")
  strongest:remove()
  noted("activate 2")
end

function TestGroups.test_a_change_of_leader_settles_once()
  define_might({})
  apply_might(2)
  hero:watch("attack", note)
  apply_might(5):remove()
  noted("15 12", "12 15")
end

function TestGroups.test_strength_is_evaluated_when_applied()
  rpg.buff("scaling", { group = "might", strength = "attack" })
  rpg.buff("fixed", { group = "might", strength = 15 })
  local scaling, fixed = hero:apply("scaling"), hero:apply("fixed")
  hero:set_base("attack", 20)
  equals({ scaling.active, fixed.active }, { false, true })
  hero:apply("scaling")
  equals({ scaling.active, fixed.active }, { true, false })
end

function TestGroups.test_a_periodic_newcomer_takes_over_the_next_firing()
  define_might({ period = 4, on_tick = function(self) note(rpg.now(), self.params.power) end })
  apply_might(1)
  rpg.tick(3)
  apply_might(2)
  rpg.tick(6)
  noted("4 2", "8 2")
end

function TestGroups.test_a_buff_that_wakes_goes_on_with_the_groups_beat()
  define_might({ period = 4, on_tick = function(self) note(rpg.now(), self.params.power) end })
  apply_might(2, 6)
  rpg.tick()
  apply_might(1)
  rpg.tick(9)
  noted("4 2", "8 1")
end

function TestGroups.test_on_deactivate_may_remove_the_newcomer()
  define_might({ on_deactivate = function() hero:buffs()[2]:remove() end })
  local jealous = apply_might(1)
  equals({ apply_might(2).valid, jealous.active, hero.attack }, { false, true, 11 })
end

function TestGroups.test_on_activate_may_remove_the_buff_and_wake_the_next()
  define_might({ on_activate = function(self) if self.params.power == 2 then self:remove() end end })
  local strongest = apply_might(3)
  apply_might(2)
  apply_might(1)
  strongest:remove()
  equals({ hero.attack, #hero:buffs() }, { 11, 1 })
end

function TestGroups.test_a_leader_hears_of_a_change_that_its_own_hook_causes()
  local challenges = 1
  rpg.buff("flash", { group = "might", strength = 9, on_start = function(self) self:remove() end })
  define_might({ reentrant = false, on_deactivate = noting("deactivate"), on_activate = function()
    note("activate")
    if challenges > 0 then
      challenges = challenges - 1
      hero:apply("flash")
    end
  end })
  local leader = apply_might(1)
  hero:apply("flash")
  noted("deactivate", "activate", "deactivate", "activate")
  lu.assertTrue(leader.active)
end

function TestGroups.test_the_hooks_of_a_leader_alternate_even_if_they_undo_each_other()
  local last = "activate"
  local function heard(word)
    note(word ~= last)
    last = word
  end
  define_might({ reentrant = false, on_activate = function() heard("activate") end, on_deactivate = function()
    heard("deactivate")
    hero:remove_buff("rival")
    hero:apply("rival")
  end })
  rpg.buff("rival", { group = "might", strength = 5 })
  apply_might(1)
  hero:apply("rival")
  noted("true", "true", "true", "true")
  rpg.load(rpg.save())
  rpg.find("hero"):remove_buff("rival")
  noted()
  equals(last, "activate")
end
