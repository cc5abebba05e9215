-- Healing, death and revival.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

local equals = lu.assertEquals
local note, noting, noted, note_finish = fixture.note, fixture.noting, fixture.noted, fixture.note_finish
local names, apply_all, rejects, refused = fixture.names, fixture.apply_all, fixture.rejects, fixture.refused

TestLife = {}

local hero

function TestLife.setUp()
  hero = fixture.start()
end

function TestLife.test_heal_returns_the_life_restored()
  hero.hp = 70
  equals({ hero:heal(20), hero:heal(20), hero:heal(20), hero:heal(-20), hero.hp }, { 20, 10, 0, 0, 100 })
end

function TestLife.test_the_hooks_of_a_heal()
  local function describe(event)
    return function(self, ev)
      note(event, self.owner.name, ev.source.name, ev.target.name, ev.tags.holy, ev.amount, ev.overheal or 0)
    end
  end
  rpg.trait("t", {
    each = true,
    on_taking_heal = describe("taking"), on_took_heal = describe("took"), on_dealt_heal = describe("dealt"),
  })
  hero.hp = 90
  hero:heal(25, { source = rpg.spawn("monk"), tags = { "holy.light" } })
  noted("taking hero monk hero true 25 0", "took hero monk hero true 10 15", "dealt monk monk hero true 10 15")
end

function TestLife.test_a_heal_of_nothing_is_still_heard()
  rpg.rule("r", { on = "took_heal", run = function(_, ev) note(ev.amount, ev.overheal) end })
  hero:heal(5)
  rpg.tick()
  noted("0 5")
end

function TestLife.test_taking_heal_may_change_the_amount()
  rpg.trait("wounded", { each = true, on_taking_heal = function(_, ev) ev.amount = ev.amount - 10 end })
  hero.hp = 50
  equals({ hero:heal(25), hero:heal(5), hero.hp }, { 15, 0, 65 })
end

function TestLife.test_a_hook_that_kills_or_despawns_stops_the_heal()
  rpg.buff("fatal", { on_taking_heal = function(self) self.owner.hp = 0 end })
  rpg.buff("banishing", { on_taking_heal = function(self) self.owner:despawn() end })
  local other = rpg.spawn("other", { hp = 1 })
  hero:apply("fatal")
  other:apply("banishing")
  refused("dead", hero:heal(5))
  refused("gone", other:heal(5))
  equals({ hero.hp, other.hp }, { 0, 1 })
end

function TestLife.test_assigning_zero_to_life_is_a_death_without_a_source()
  rpg.buff("b", {
    on_dying = noting("dying"), on_took_damage = noting("took"), on_finish = note_finish,
    on_died = function(_, ev) note("died", ev.source, ev.target.name) end,
  })
  hero:apply("b")
  hero.hp = 0
  noted("dying", "died nil hero", "b death")
  equals({ hero.alive, hero.valid }, { false, true })
end

function TestLife.test_assigning_to_a_corpses_life_does_nothing()
  hero.hp = 0
  hero.hp, hero.up = 50, true
  equals({ hero.hp, hero.alive, hero.up }, { 0, false, true })
end

function TestLife.test_a_corpses_life_does_not_follow_its_maximum()
  rpg.reset()
  rpg.stat("most", { base = 10 })
  rpg.resource("hp", { max = "most", life = true, on_max_change = "shift" })
  local corpse = rpg.spawn("corpse")
  corpse.hp = 0
  corpse:set_base("most", 50)
  equals({ corpse.hp, corpse.alive }, { 0, false })
end

function TestLife.test_a_maximum_that_falls_to_zero_kills()
  rpg.reset()
  rpg.stat("most", { base = 10 })
  rpg.resource("hp", { max = "most", life = true })
  local victim = rpg.spawn("victim")
  victim:set_base("most", 0)
  equals(victim.alive, false)
end

function TestLife.test_the_target_is_alive_in_dying_and_dead_in_took_damage()
  local function state() note(hero.alive, hero.hp) end
  rpg.buff("b", { on_dying = state, on_took_damage = state })
  hero:apply("b")
  hero:take_damage(100)
  noted("true 0", "false 0")
end

function TestLife.test_a_dying_hook_that_assigns_life_averts_the_death()
  rpg.buff("b", { on_dying = function() hero.hp = 30 end, on_took_damage = noting("took"), on_died = noting("died") })
  hero:apply("b")
  equals({ hero:take_damage(500), hero.hp, hero.alive }, { 100, 30, true })
  noted("took")
end

function TestLife.test_an_entity_dies_once_whatever_its_hooks_do()
  local function finish_off() hero:take_damage(500); hero.hp = 0 end
  rpg.buff("b", { reentrant = false, on_dying = finish_off, on_took_damage = finish_off, on_died = finish_off })
  rpg.rule("deaths", { on = "died", run = noting("died") })
  hero:apply("b")
  hero:take_damage(100)
  rpg.tick()
  noted("died")
end

function TestLife.test_a_death_inside_took_damage_is_not_the_outer_hits()
  local orc, executioner = rpg.spawn("orc"), rpg.spawn("executioner")
  rpg.buff("b", { reentrant = false, on_took_damage = function() hero:take_damage(500, { source = executioner }) end })
  rpg.rule("kills", { on = "killed", run = function(e) note(e.name) end })
  hero:apply("b")
  equals(hero:take_damage(1, { source = orc }), 1)
  rpg.tick()
  noted("executioner")
end

function TestLife.test_a_dying_hook_may_despawn_the_target()
  rpg.buff("b", { on_dying = function() hero:despawn() end, on_died = noting("died"), on_finish = note_finish })
  hero:apply("b")
  hero:take_damage(100)
  noted("b despawn")
end

function TestLife.test_the_killer_hears_of_a_victim_that_despawned_itself_on_death()
  rpg.trait("t", {
    each = true,
    on_died = function(self) self.owner:despawn() end,
    on_killed = function(_, ev) note(ev.target.name, ev.target.valid) end,
  })
  equals(rpg.spawn("orc"):take_damage(100, { source = hero }), 100)
  noted("orc false")
end

function TestLife.test_two_may_kill_each_other()
  rpg.trait("spite", {
    each = true,
    on_died = function(self, ev) note(self.owner.name, ev.source:take_damage(500, { source = self.owner })) end,
  })
  rpg.spawn("orc"):take_damage(100, { source = hero })
  noted("hero nil dead", "orc 100")
end

function TestLife.test_buffs_finish_on_death_unless_kept()
  rpg.buff("mortal", { on_finish = note_finish })
  rpg.buff("lasting", { keep_on_death = true, duration = 2, on_finish = note_finish })
  rpg.trait("innate", { each = true, on_finish = note_finish })
  apply_all(hero, "lasting", "mortal")
  hero.hp = 0
  noted("mortal death")
  refused("dead", hero:apply("mortal"))
  equals(hero:apply("lasting", { duration = 3 }).remaining, 3)
  rpg.tick(3)
  noted("lasting expired")
end

function TestLife.test_only_the_buffs_that_it_died_with_finish()
  rpg.buff("reborn")
  rpg.buff("phoenix", { on_died = function() hero:revive(); hero:apply("reborn") end, on_finish = note_finish })
  hero:apply("phoenix")
  hero:take_damage(100)
  noted("phoenix death")
  equals({ hero.alive, hero.hp, names(hero:buffs()) }, { true, 100, { "reborn" } })
end

function TestLife.test_revive_restores_the_life_given_or_all_of_it()
  rpg.trait("t", { each = true, on_revived = function() note(hero.alive, hero.hp) end })
  refused("alive", hero:revive())
  for _, life in ipairs({ false, 30, 500 }) do
    hero.hp = 0
    equals(hero:revive(life or nil), true)
  end
  noted("true 100", "true 30", "true 100")
end

function TestLife.test_revive_needs_some_life()
  hero.hp = 0
  rejects(function() hero:revive(0) end)
  equals(hero.alive, false)
end

function TestLife.test_a_buff_applied_after_a_hook_has_revived_its_owner_outlasts_the_death()
  rpg.buff("blessed", { max_stacks = 3, on_finish = note_finish })
  rpg.buff("phoenix", { on_died = function(self)
    self.owner:revive()
    self.owner:apply("blessed")
  end })
  apply_all(hero, "phoenix", "blessed", "blessed")
  hero:take_damage(100)
  noted("blessed death")
  equals({ hero:stacks("blessed"), hero:has("phoenix") }, { 1, false })
end
