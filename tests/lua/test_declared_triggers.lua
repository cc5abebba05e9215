-- An effect's `triggers`: what it does on an event without a function.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

local hero, orc, trait_count

--- Gives an entity a new trait with these triggers.
local function give(entity, ...)
  trait_count = trait_count + 1
  rpg.trait("t" .. trait_count, { triggers = { ... } })
  return entity:grant("t" .. trait_count)
end

local function hit(damage, tags) return orc:take_damage(damage, { source = hero, tags = tags }) end

--- The ticks, of the next `count`, in which a ping costs the hero life.
local function ticks_that_hurt(count)
  local ticks = {}
  for _ = 1, count do
    local before = hero.hp
    hero:emit("ping")
    ticks[#ticks + 1] = hero.hp < before and rpg.now() or nil
    rpg.tick()
  end
  return ticks
end

TestDeclaredTriggers = {}

function TestDeclaredTriggers.setUp()
  hero, trait_count = fixture.start(), 0
  orc = rpg.spawn("orc")
  rpg.stat("damage")
  rpg.damage_type("fire", { scale = "damage" })
  rpg.buff("mark", { duration = 9, max_stacks = 9, params = { power = 1 } })
end

function TestDeclaredTriggers.test_damage_is_a_hit_from_the_owner_with_a_type_and_tags()
  orc:modify({ "damage", more = 1, only = { "fire", "spikes" } })
  give(orc,
    { on = "took_damage", to = "source", damage = { amount = 3, type = "fire", tags = "spikes" } },
    { on = "took_damage", to = "source", damage = { amount = 1, type = "fire", tags = "spikes", raw = true } },
    { on = "took_damage", to = "source", damage = "ev.amount / 2" })
  give(hero, { on = "took_damage", run = function(_, ev) fixture.note(ev.source.name, ev.type, ev.amount) end })
  hit(10)
  fixture.noted("orc fire 6", "orc fire 1", "orc untyped 5")
end

function TestDeclaredTriggers.test_a_formula_with_amount_is_summed_over_the_parts()
  hero:modify({ "attack", add = 40, only = "fire" })
  give(hero, { on = "dealt_damage", heal = { amount = "amount * attack / 100", tags = "leech" } })
  give(hero, { on = "taking_heal", run = function(_, ev) fixture.note(ev.amount, ev.tags.leech, ev.source.name) end })
  hero.hp = 1
  hit({ untyped = 20, fire = 10 })
  fixture.noted("7 true hero")
  lu.assertEquals(hero.hp, 8)
end

function TestDeclaredTriggers.test_apply_takes_formulas_and_has_the_owner_as_its_source()
  give(hero, { on = "dealt_damage", to = "target", apply = {
    buff = "mark", duration = "attack / 2", stacks = "ev.amount / 4", params = { power = "ev.amount * 3" },
  } })
  hit(3)
  lu.assertFalse(orc:has("mark"))
  hit(11)
  local mark = orc:buff("mark")
  lu.assertEquals({ mark.remaining, mark.stacks, mark.params.power, mark.source }, { 5, 2, 33, hero })
end

function TestDeclaredTriggers.test_a_buff_may_be_defined_later_and_is_reported_if_it_never_is()
  give(hero, { on = "ping", apply = "later" })
  hero:emit("ping")
  lu.assertStrContains(rpg.errors()[1].message, "'later'")
  rpg.buff("later", { duration = 4 })
  hero:emit("ping")
  lu.assertEquals(hero:buff("later").remaining, 4)
end

function TestDeclaredTriggers.test_actions_come_in_order_and_emit_names_both_parties()
  local function note_party(self, ev) fixture.note(self.owner.name, ev.source.name, ev.target.name) end
  rpg.trait("witness", {
    each = true, on_ping = note_party,
    on_gained_buff = fixture.noting("apply"), on_taking_heal = fixture.noting("heal"),
    on_taking_damage = function(self) fixture.note("damage", self.owner.name) end,
  })
  give(orc, {
    on = "took_damage", to = "source", run = note_party, emit = "ping", apply = "mark", heal = 1, damage = 2,
  })
  hit(1)
  fixture.noted("damage orc", "damage hero", "heal", "apply", "hero hero orc", "orc hero orc")
end

function TestDeclaredTriggers.test_when_reads_the_event_and_a_declared_events_fields()
  give(hero, { on = "ping", when = "ev.loud and ev.size > 2", damage = "ev.size" })
  give(hero, { on = "killed", when = "ev.tags.spell and ev.target.attack == 10", apply = "mark" })
  for _, fields in ipairs({ { size = 5 }, { loud = true, size = 2 }, { loud = true, size = 7 } }) do
    hero:emit("ping", fields)
  end
  for _, tag in ipairs({ "attack", "spell" }) do
    hit(100, tag)
    orc:revive()
  end
  lu.assertEquals({ hero.hp, hero:stacks("mark") }, { 93, 1 })
end

function TestDeclaredTriggers.test_has_source_and_on_self()
  give(orc,
    { on = "took_damage", when = "ev.has_source", run = fixture.noting("source") },
    { on = "took_damage", when = "ev.on_self", run = fixture.noting("self") })
  orc:take_damage(1)
  fixture.noted()
  hit(1)
  orc:take_damage(1, { source = orc })
  fixture.noted("source", "source", "self")
end

function TestDeclaredTriggers.test_nothing_is_done_for_no_amount_or_to_no_one()
  give(orc,
    { on = "took_damage", to = "source", damage = -1, heal = 0 },
    { on = "took_damage", to = "source", apply = "mark" })
  give(hero, { on = "incoming_damage", run = fixture.noting("hit") })
  give(hero, { on = "taking_heal", run = fixture.noting("heal") })
  lu.assertEquals({ hit(1), orc:take_damage(2), hero:stacks("mark") }, { 1, 2, 1 })
  hero:despawn()
  lu.assertEquals(hit(3), 3)
  fixture.noted()
end

function TestDeclaredTriggers.test_extra_damage_does_not_set_itself_off_unless_it_is_reentrant()
  local echo = { on = "dealt_damage", when = "ev.amount > 1", to = "target", damage = "ev.amount / 2" }
  give(hero, echo)
  hit(8)
  lu.assertEquals(orc.hp, 100 - 8 - 4)
  rpg.trait("echoing", { reentrant = true, triggers = { echo } })
  orc:grant("echoing")
  hero:take_damage(8, { source = orc })
  lu.assertEquals(hero.hp, 100 - 8 - 4 - 2 - 1)
end

function TestDeclaredTriggers.test_extra_damage_does_not_set_off_the_owners_other_extra_damage()
  for _ = 1, 4 do
    give(hero, { on = "dealt_damage", to = "target", damage = 1 })
  end
  give(orc, { on = "took_damage", to = "source", damage = 1 })
  hit(10)
  lu.assertEquals({ orc.hp, hero.hp }, { 100 - 10 - 4, 100 - 5 })
end

function TestDeclaredTriggers.test_a_hits_types_and_their_tags_are_among_its_tags()
  rpg.damage_type("frost", { tags = "elemental" })
  give(orc, { on = "took_damage", when = "ev.tags.elemental", to = "source", damage = 1 })
  for _ = 1, 2 do
    orc:take_damage(5, { source = hero })
    orc:take_damage(5, { source = hero, type = "frost", raw = true })
    orc:take_damage({ untyped = 5, frost = 5 }, { source = hero })
  end
  lu.assertEquals(hero.hp, 100 - 4)
end

function TestDeclaredTriggers.test_an_endless_exchange_is_stopped_and_reported()
  rpg.trait("spiteful", {
    each = true, reentrant = true, triggers = { { on = "took_damage", to = "source", damage = 0.001 } },
  })
  hit(1)
  fixture.reported_only("loop")
  lu.assertTrue(hero.hp > 99 and orc.hp > 98)
end

function TestDeclaredTriggers.test_a_chance_holds_on_average_and_a_miss_starts_no_cooldown()
  give(hero, { on = "ping", chance = "attack / 50", damage = 0.1 })
  lu.assertAlmostEquals(#ticks_that_hurt(500) / 500, 0.2, 0.05)
  hero:revoke("t1")
  give(hero, { on = "ping", chance = "pick(up, 1, 0.000001)", cooldown = 99, damage = 1 })
  lu.assertEquals(ticks_that_hurt(2), {})
  hero.up = true
  lu.assertEquals(ticks_that_hurt(3), { 502 })
end

function TestDeclaredTriggers.test_a_cooldown_is_whole_ticks_and_each_trigger_and_owner_has_its_own()
  give(hero, { on = "ping", cooldown = "attack / 4", damage = 1 }, { on = "ping", cooldown = 4, damage = 1 })
  orc:grant("t1")
  orc:emit("ping")
  orc:emit("ping")
  lu.assertEquals({ ticks_that_hurt(10), orc.hp }, { { 0, 3, 4, 6, 8, 9 }, 98 })
end

function TestDeclaredTriggers.test_a_cooldown_outlasts_reequipping_and_death_and_is_shared_by_copies()
  rpg.item("ring")
  rpg.affix("of Pain", { kind = "suffix", triggers = { { on = "ping", cooldown = 3, damage = 1 } } })
  local ring = { base = "ring", affixes = { { name = "of Pain" } } }
  hero:equip(ring, "left")
  hero:equip(ring, "right")
  lu.assertEquals({ ticks_that_hurt(1), hero.hp }, { { 0 }, 99 })
  hero:unequip("left")
  hero:unequip("right")
  hero.hp = 0
  hero:revive()
  hero:equip(ring, "left")
  lu.assertEquals(ticks_that_hurt(4), { 3 })
end

function TestDeclaredTriggers.test_a_cooldown_outlasts_a_save_also_without_its_effect()
  give(hero, { on = "ping", heal = 0 }, { on = "ping", cooldown = 4, damage = 1 })
  ticks_that_hurt(1)
  hero:revoke("t1")
  local save = rpg.save()
  rpg.tick(9)
  rpg.load(save)
  hero:grant("t1")
  lu.assertEquals(ticks_that_hurt(5), { 4 })
end

function TestDeclaredTriggers.test_a_cooldown_outlasts_a_reload_which_changes_the_rest()
  local modules = require "reloaded.bodies"
  local function spiked(damage, cooldown)
    return function() rpg.trait("spiked", { triggers = { { on = "ping", cooldown = cooldown, damage = damage } } }) end
  end
  modules.load(spiked(1, 4))
  hero:grant("spiked")
  ticks_that_hurt(1)
  modules.reload(spiked(10, 2))
  lu.assertEquals({ ticks_that_hurt(6), hero.hp }, { { 4, 6 }, 79 })
  modules.reload(function() end)
  rpg.load((rpg.save()))
  lu.assertEquals(ticks_that_hurt(4), {})
end

function TestDeclaredTriggers.test_an_effect_that_its_own_action_ends_runs_no_function()
  rpg.buff("bomb", { triggers = { { on = "ping", damage = 500, apply = "mark", run = fixture.noting("ran") } } })
  hero:apply("bomb")
  hero:emit("ping")
  lu.assertEquals({ hero.alive, hero:has("mark") }, { false, false })
  fixture.noted()
end

function TestDeclaredTriggers.test_a_trigger_on_an_abilitys_event_has_its_target_and_tags()
  rpg.ability("bolt", { tags = "spell" })
  rpg.ability("kick")
  give(hero, { on = "ability_used", when = "ev.tags.spell", to = "target", damage = "ev.target.hp / 2" })
  rpg.use_ability(hero, "kick", orc)
  rpg.use_ability(hero, "bolt", orc)
  rpg.use_ability(hero, "bolt", { x = 1 })
  lu.assertEquals({ hero.hp, orc.hp }, { 100, 50 })
end

function TestDeclaredTriggers.test_mistakes()
  local function is_wrong(trigger, ...) fixture.raises(function() give(hero, trigger) end, ...) end
  is_wrong({ damage = 1 }, "trigger 1", "`on`")
  is_wrong({ on = "pnig", damage = 1 }, "did you mean 'ping'?")
  is_wrong({ name = "idle", on = "ping", chance = 1 }, "trigger 'idle'", "it does nothing")
  is_wrong({ on = "ping", damage = 1, to = "source" }, "this event has no source")
  is_wrong({ on = "ping", damage = 1, to = "target" }, "this event has no target")
  is_wrong({ on = "ping", damage = 1, to = "all" }, "'all'", "one of 'owner'")
  is_wrong({ on = "ping", damage = "amount" }, "'amount'")
  is_wrong({ on = "ping", damage = { type = "fire" } }, "'amount'")
  is_wrong({ on = "ping", damage = { amount = 1, type = "fier" } }, "did you mean 'fire'?")
  is_wrong({ on = "ping", heal = { amount = 1, type = "fire" } }, "heal option 'type'")
  is_wrong({ on = "ping", apply = { duration = 1 } }, "'buff'")
  is_wrong({ on = "ping", apply = { buff = "mark", params = { power = "up" } } }, "power")
  is_wrong({ on = "ping", emit = "died" }, "built-in")
  is_wrong({ on = "ping", emit = "pong" }, "unknown event 'pong'")
  is_wrong({ on = "ping", heal = 1, when = "hp" }, "when", "a boolean is needed")
  is_wrong({ on = "ping", heal = 1, chance = 0 / 0 }, "'chance'")
  is_wrong({ on = "ping", run = "print" }, "'run'")
  lu.assertEquals(rpg.definitions("trait"), {})
end
