-- Exports and imports: what goes with an entity, what stays behind, and what is refused.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

local note, noted, raises = fixture.note, fixture.noted, fixture.raises

TestExports = {}

--- Exports what `play` returns from one world that `define` has set up, and starts another at the given tick.
local function leave(define, play, tick)
  local hero = fixture.start()
  define()
  local text = rpg.export(play(hero) or hero)
  fixture.start()
  define()
  rpg.tick(tick or 7)
  return text
end

local function move(define, play, options)
  return table.unpack(rpg.import(leave(define, play), options))
end

local function nothing() end

-- ---- All that belongs to them ----

local function define_adventure()
  local abilities, procs = require "rpg.abilities", require "rpg.procs"
  rpg.var("gold", 100)
  rpg.var("glow", 0)
  rpg.resource("mana", { max = 30, regen = 0.7 })
  rpg.buff("venom", { duration = 9, period = 2, max_stacks = 3, expire = "one", damage = "source.attack * stacks" })
  rpg.buff("inspired", { modifiers = { { "attack", add = 3 } } })
  rpg.buff("banner", { duration = 14, aura = { buff = "inspired", radius = 5, affects = "all", linger = 2 } })
  rpg.item("axe", { slot = "hand", modifiers = { { "max_hp", add = 900 } } })
  rpg.affix("hungry", {
    params = { bite = 1 }, triggers = { { on = "took_damage", cooldown = 5, heal = "bite" } },
  })
  abilities.define("bolt", {
    cost = { mana = 9 }, cast_time = 2.5, cooldown = 4, charges = 2,
    on_use = function(_, target) target:take_damage(5) end,
  })
  procs.define("luck", { cooldown = 6 })
  rpg.rule("fight", { each = "hero", run = function(e)
    local casts = 0
    e:watch("gold", function(new) note("gold", new, casts) end)
    while true do
      casts = casts + (abilities.use(e, "bolt", e.data.pet) and 1 or 0)
      note("luck", procs.try(e, "luck"))
      rpg.wait(1)
    end
  end })
  rpg.rule("errand", { on = "ping", busy = "queue", run = function(e, ev)
    e.gold = e.gold - ev.price
    rpg.own(e:modify({ "attack", more = 1 }))
    rpg.wait_until("glow > 4", 9)
    rpg.wait_event("took_damage", { of = e.data.pet, timeout = 5 })
    e.data.bag[#e.data.bag + 1] = ev.ware
  end })
  rpg.rule("poor", { each = true, when = "gold < 90", run = function() note("poor") end })
end

local function begin_adventure()
  local hero, dog = rpg.spawn("ann", { tags = "hero" }), rpg.spawn("dog", { max_hp = 500, attack = 2 })
  hero:equip(rpg.make("axe", { affixes = { { name = "hungry", params = { bite = 2 } } } }))
  hero.hp, hero.data.pet, hero.data.bag = 800, dog, {}
  hero:apply("venom", { source = dog, stacks = 3 })
  hero:apply("banner")
  hero:chase("glow", 9, { rate = 0.6 })
  hero:emit("ping", { price = 20, ware = "rope" })
  hero:emit_after(3, "ping", { price = 5, ware = "salt" })
  hero.data.sign = rpg.display({ of = hero, text = "{hp} and {mana}" })
  return hero, dog
end

local function play_adventure(hero, dog, ticks, story)
  for _ = 1, ticks do
    rpg.tick()
    story[#story + 1] = table.concat({
      hero.data.sign.text, hero.attack, hero.glow, hero.gold, hero.bolt_ready_in, hero:stacks("venom"),
      dog.hp, dog.attack, table.concat(hero.data.bag, "+"), table.concat(fixture.take_notes(), ","),
    }, "; ")
  end
  return story
end

function TestExports.test_a_party_that_moves_at_any_tick_goes_on_as_if_it_had_stayed()
  local LENGTH = 30
  local function start()
    fixture.start():despawn()
    define_adventure()
  end
  start()
  local hero, dog = begin_adventure()
  local unbroken = play_adventure(hero, dog, LENGTH, {})
  lu.assertStrContains(unbroken[LENGTH], "rope+salt")
  for cut = 0, LENGTH - 1 do
    start()
    hero, dog = begin_adventure()
    local story = play_adventure(hero, dog, cut, {})
    local before = rpg.checksum()
    local text = rpg.export({ hero, dog })
    lu.assertEquals(rpg.checksum(), before)
    start()
    rpg.tick(cut % 2 * 100)
    hero, dog = table.unpack(rpg.import(text))
    if cut % 3 == 0 then
      rpg.load((rpg.save()))
    end
    lu.assertEquals(play_adventure(hero, dog, LENGTH - cut, story), unbroken, "moved after tick " .. cut)
  end
end

function TestExports.test_they_come_in_the_order_given_and_under_new_ids()
  local dog, hero = move(nothing, function(hero) return { rpg.spawn("dog"), hero } end)
  lu.assertEquals({ dog.name, dog.id, hero.name, hero.id }, { "dog", 3, "hero", 2 })
end

function TestExports.test_an_export_can_be_imported_beside_its_original()
  local hero = fixture.start()
  hero.data.bag = { "rope" }
  local twin = rpg.import((rpg.export(hero)))[1]
  table.insert(twin.data.bag, "salt")
  lu.assertEquals({ hero.data.bag, twin.data.bag }, { { "rope" }, { "rope", "salt" } })
end

function TestExports.test_what_the_main_script_made_for_an_entity_is_its_own()
  local function found_household(gold)
    local hero = fixture.start()
    local Purse = { weigh = function(self) return self.gold / 10 end }
    Purse.__index = Purse
    local purse, steps = setmetatable({ gold = gold }, Purse), 0
    hero.data.purse, hero.data.class = purse, Purse
    hero:watch("x", function()
      steps = steps + 1
      note(hero.data.purse.gold, steps)
    end)
    rpg.rule("tax", { on = "ping", run = function() purse.gold = purse.gold - 1 end })
    rpg.tick()
    return hero
  end
  local ann = found_household(500)
  ann.x = 1
  local text = rpg.export(ann)
  local bob = found_household(7)
  ann = rpg.import(text)[1]
  ann.x, bob.x = 2, 2
  lu.assertItemsEquals(fixture.take_notes(), { "500 2", "7 1" })
  lu.assertEquals({ ann.data.purse:weigh(), bob.data.purse:weigh() }, { 50, 0.7 })
  lu.assertIs(ann.data.class, bob.data.class)
end

function TestExports.test_hooks_and_watchers_hear_what_the_new_world_changes()
  local function define()
    rpg.buff("vampire", {
      when = "world.up", modifiers = { { "attack", add = 5 } },
      on_activate = fixture.noting("wakes"), on_deactivate = fixture.noting("sleeps"),
      watch = { attack = function(_, new, old) note("buff", old, new) end },
    })
  end
  move(define, function(hero)
    rpg.world.up = true
    hero:apply("vampire")
    hero:watch("attack", function(new, old) note(old, new) end)
  end)
  noted("sleeps", "15 10")
  rpg.world.up = true
  noted("wakes", "buff 10 15", "10 15")
end

function TestExports.test_a_tag_for_hits_that_was_declared_in_play_goes_along()
  local function define()
    rpg.stat("damage")
    rpg.damage_type("fire", { scale = "damage" })
  end
  local hunter = move(define, function(hero)
    rpg.tick()
    hero:modify({ "damage", more = 1, only = rpg.against("beast") })
  end)
  lu.assertEquals(rpg.spawn("wolf", { tags = { "beast" } }):take_damage(5, { source = hunter, type = "fire" }), 10)
end

function TestExports.test_a_new_trait_starts_and_the_old_ones_do_not()
  local text = leave(function() rpg.trait("old", { each = true, on_start = fixture.noting("old") }) end, nothing)
  rpg.trait("new", { each = true, on_start = fixture.noting("new") })
  fixture.take_notes()
  rpg.import(text)
  rpg.tick()
  noted("new")
end

function TestExports.test_the_event_tells_how_the_clock_has_moved()
  local function define()
    rpg.event("imported")
    rpg.rule("welcome", { on = "imported", run = function(e, ev)
      note(e.name, ev.elapsed, ev.shift, ev.shift_ticks, rpg.time() - (e.data.ate_at + ev.shift))
    end })
  end
  move(define, function(hero)
    rpg.tick(20)
    hero.data.ate_at = rpg.time()
    rpg.tick(3)
  end, { elapsed = 10 })
  rpg.tick()
  lu.assertEquals(fixture.take_notes()[1]:gsub("%.0", ""), "hero 10 -26 -26 14")
end

-- ---- What stays behind ----

function TestExports.test_an_entity_outside_becomes_a_despawned_one()
  local function define()
    rpg.buff("cursed", { modifiers = { { "attack", add = "-source.attack / 2" } } })
    rpg.buff("tethered", { ends_with_source = true, on_finish = fixture.note_finish })
  end
  local hero = move(define, function(hero)
    local witch, bystander = rpg.spawn("witch", { attack = 8 }), rpg.spawn("bystander")
    witch.data.secret = "the witch's own"
    hero:apply("cursed", { source = witch })
    hero:apply("tethered", { source = witch })
    hero.data.foe, hero.data.seen, hero.data.home = witch, bystander, rpg.world
    hero.data.hex = witch:apply("cursed")
    lu.assertNotStrContains(rpg.export(hero), "the witch's own")
  end)
  local foe, seen = hero.data.foe, hero.data.seen
  lu.assertEquals({ hero.attack, foe.valid, foe.name, seen.valid, seen.name },
    { 6, false, "witch", false, "bystander" })
  lu.assertIs(hero:buff("cursed").source, foe)
  lu.assertIs(hero.data.home, rpg.world)
  lu.assertEquals({ hero.data.hex.valid, hero.data.hex.name }, { false, "cursed" })
  noted("tethered removed")
  lu.assertEquals({ foe.id, seen.id, rpg.spawn("next").id }, { 3, 4, 5 })
end

function TestExports.test_what_waits_for_an_entity_outside_is_told_that_it_has_gone()
  local function define()
    rpg.ability("bolt", { cast_time = 9, on_use = fixture.noting("used") })
    rpg.rule("vigil", { on = "ping", run = function(_, ev) note(rpg.wait_event("died", { of = ev.ward })) end })
  end
  local hero = move(define, function(hero)
    local ward = rpg.spawn("ward")
    assert(rpg.use_ability(hero, "bolt", ward))
    hero:emit("ping", { ward = ward })
    rpg.tick()
  end)
  lu.assertFalse(hero.casting)
  rpg.tick(20)
  noted("nil")
end

function TestExports.test_what_a_run_outside_owns_ends_on_arrival()
  local function define()
    rpg.buff("held", { on_finish = fixture.note_finish })
    rpg.rule("grip", { on = "ping", run = function(_, ev)
      rpg.own(ev.prey:modify({ "attack", set = 0 }))
      rpg.own(ev.prey:apply("held"))
      rpg.wait(99)
    end })
  end
  local hero = move(define, function(hero)
    rpg.spawn("kraken"):emit("ping", { prey = hero })
    hero:modify({ "attack", add = 1 })
    rpg.tick()
    lu.assertEquals(hero.attack, 0)
  end)
  lu.assertEquals(hero.attack, 11)
  noted("held removed")
end

function TestExports.test_an_aura_outside_is_left_to_the_new_world()
  local function define()
    rpg.buff("inspired", { modifiers = { { "attack", add = 3 } } })
    rpg.buff("banner", { aura = { buff = "inspired", radius = 5, affects = "all" } })
  end
  local text = leave(define, function(hero)
    rpg.spawn("herald"):apply("banner")
    rpg.tick()
    lu.assertEquals(hero.attack, 13)
  end)
  local hero = rpg.import(text)[1]
  lu.assertEquals(hero.attack, 10)
  rpg.spawn("local herald"):apply("banner")
  rpg.tick()
  lu.assertEquals(hero.attack, 13)
  fixture.start()
  lu.assertEquals(rpg.import(text)[1].attack, 10)
end

function TestExports.test_an_own_aura_does_not_keep_up_a_stronger_one_from_outside()
  local function define()
    rpg.buff("inspired", { params = { by = 0 }, modifiers = { { "attack", add = "by" } } })
    rpg.buff("banner", {
      params = { by = 1 }, aura = { buff = "inspired", radius = 5, affects = "all", params = { by = "by" } },
    })
  end
  local hero = move(define, function(hero)
    rpg.spawn("king"):apply("banner", { params = { by = 100 } })
    hero:apply("banner")
    rpg.tick()
    lu.assertEquals(hero.attack, 110)
  end)
  rpg.tick()
  lu.assertEquals(hero.attack, 11)
end

function TestExports.test_a_modules_state_stays_behind()
  local hero = move(function() require "content.guild" end, function(hero)
    hero:emit("enlist")
    rpg.spawn("other"):emit("enlist")
    rpg.tick()
    lu.assertEquals({ hero.data.headcount(), #hero.data.guild.roll }, { 2, 2 })
  end)
  lu.assertIs(hero.data.guild, require "content.guild")
  lu.assertEquals({ hero.data.headcount(), #hero.data.guild.roll }, { 0, 0 })
end

function TestExports.test_the_librarys_clocks_follow_and_its_turns_stay_behind()
  local procs, statuses, turns
  local function define()
    procs, statuses, turns = require "rpg.procs", require "rpg.statuses", require "rpg.turns"
    procs.define("luck", { cooldown = 10 })
    rpg.buff("daze", { duration = 2, tags = "control.daze" })
  end
  local hero = move(define, function(hero)
    rpg.tick(500)
    hero:set_base("diminishing_factor", 0.5)
    hero:set_base("diminishing_window", 5)
    assert(procs.try(hero, "luck") and hero:apply("daze") and turns.next())
    rpg.tick(3)
  end, { elapsed = 1 })
  lu.assertEquals({ procs.ready_in(hero, "luck"), hero.data["rpg.turns"] }, { 6 })
  rpg.tick(2)
  lu.assertEquals(statuses.diminished(hero, "daze"), 0.5)
  rpg.tick()
  lu.assertEquals(statuses.diminished(hero, "daze"), 1)
end

function TestExports.test_a_turn_in_progress_goes_along_and_ends_once()
  local turns
  local function define()
    turns = require "rpg.turns"
    turns.buff("guard", { turns = 2, on_turn_ended = fixture.noting("ended") })
  end
  local hero = move(define, function(hero)
    hero:add_tag("duel")
    hero:apply("guard")
    assert(turns.next("duel") == hero)
  end)
  local rival = rpg.spawn("rival", { tags = "duel", initiative = 9 })
  lu.assertTrue(hero.has_turn)
  lu.assertEquals({ turns.next("duel") == rival, hero.has_turn, turns.left(hero:buff("guard")) }, { true, false, 1 })
  noted("ended")
end

-- ---- Time away ----

function TestExports.test_time_away_ends_buffs_in_order_and_deals_no_damage()
  local function define()
    for name, duration in pairs({ long = 50, short = 5, longer = 90 }) do
      rpg.buff(name, { duration = duration, period = 1, damage = 1, partial = true, on_finish = fixture.note_finish })
    end
    rpg.buff("layers", { duration = 20, max_stacks = 5, expire = "one" })
    rpg.buff("kept", { duration = 5 })
  end
  local hero = move(define, function(hero)
    fixture.apply_all(hero, "long", "short", "longer")
    hero:apply("layers", { stacks = 5 })
    hero:apply("kept").paused = true
  end, { elapsed = 50 })
  noted("short expired", "long expired")
  local layers = hero:buff("layers")
  lu.assertEquals({ hero.hp, hero:buff("longer").remaining, hero:buff("kept").remaining }, { 100, 40, 5 })
  lu.assertEquals({ layers.stacks, layers.remaining }, { 3, 10 })
end

function TestExports.test_what_hooks_start_counts_from_the_arrival()
  local function define()
    rpg.buff("grief", { duration = 30 })
    rpg.buff("joy", { duration = 5, on_finish = function(self) self.owner.data.pet:apply("grief") end })
    rpg.ability("nova", { cast_time = 9, cooldown = 8 })
  end
  local hero, dog = move(define, function(hero)
    hero.data.pet = rpg.spawn("dog")
    hero:apply("joy")
    assert(rpg.use_ability(hero, "nova"))
    return { hero, hero.data.pet }
  end, { elapsed = 20 })
  lu.assertEquals({ dog:buff("grief").remaining, hero.casting, hero.nova_ready_in }, { 30, false, 8 })
end

function TestExports.test_time_away_brings_charges_back_at_the_cooldown_rate()
  local function define() rpg.ability("dash", { cooldown = 10, charges = 4 }) end
  local text = leave(define, function(hero)
    hero:set_base("cooldown_rate", 2)
    for _ = 1, 4 do
      assert(rpg.use_ability(hero, "dash"))
    end
  end)
  local hero = rpg.import(text, { elapsed = 12 })[1]
  lu.assertEquals({ hero.dash_charges, hero.dash_ready_in }, { 2, 6 })
  lu.assertEquals(rpg.import(text, { elapsed = 9e12 })[1].dash_charges, 4)
end

function TestExports.test_time_away_shortens_waits_timers_and_the_cooldowns_of_triggers()
  local function define()
    rpg.event("alarm")
    rpg.trait("mending", {
      on_alarm = fixture.note_tick, triggers = { { on = "took_damage", cooldown = 11, heal = 1 } },
    })
    rpg.rule("nap", { on = "ping", run = function() note(rpg.wait_until("up", 14), rpg.now()) end })
  end
  local hero = move(define, function(hero)
    hero:grant("mending")
    hero:emit("ping")
    rpg.tick()
    hero:emit_after(12, "alarm")
    hero:take_damage(10)
  end, { elapsed = 10 })
  hero:take_damage(10)
  rpg.tick()
  hero:take_damage(10)
  lu.assertEquals(hero.hp, 72)
  rpg.tick(9)
  noted("9", "false 11")
end

-- ---- Patches, and what is refused ----

function TestExports.test_it_takes_a_loads_options()
  local hero = fixture.start()
  rpg.buff("poison", { duration = 9 })
  rpg.buff("old")
  rpg.rule("quest", { on = "ping", run = function() rpg.wait(9) end })
  fixture.apply_all(hero, "poison", "old")
  hero:emit("ping")
  rpg.tick()
  local text, waiting = rpg.export(hero)
  lu.assertEquals(waiting, { "quest" })
  fixture.start()
  rpg.buff("venom", { duration = 9 })
  rpg.rule("quest", { on = "ping", run = fixture.noting("again") })
  raises(function() rpg.import(text) end, "the export has names", "buff 'poison', buff 'old'", "import with `rename`")
  local options = { rename = { poison = "venom" }, drop = { "old" } }
  raises(function() rpg.import(text, options) end, "rule 'quest'", "on_load")
  options.on_load = { quest = "restart" }
  lu.assertEquals(fixture.names(rpg.import(text, options)[1]:buffs()), { "venom" })
  rpg.tick(9)
  noted("again")
end

function TestExports.test_a_bad_export_is_named_and_changes_nothing()
  local text = leave(define_adventure, function() return { begin_adventure() } end)
  local save, before = rpg.save(), rpg.checksum()
  local function edited(pattern, replacement)
    local result, count = text:gsub(pattern, replacement, 1)
    lu.assertEquals(count, 1)
    return result
  end
  for bad, message in pairs({
    [""] = "the export is empty",
    [text:sub(1, -20)] = "the export is truncated",
    ["[1]"] = "this is not an export",
    ["hero"] = "this is not an export",
    [save] = "this is not an export but a save: load it instead",
    [edited('"version": 2', '"version": 3')] = "the export is from a newer release",
    [edited('"tick_rate": 1', '"tick_rate": 30')] = "made at a tick rate of 30",
    [edited('"hp": 800', '"hp": -1')] = "the export is damaged: entities[1].values.hp: it is below 0",
    [edited('"owner": 2', '"owner": 0')] = "gear[0].owner: an export holds nothing of the world's",
    [edited('"exported": %b[]', '"exported": [2]')] = "`exported` must list its entities",
    [edited('"exported": %b[]', '"exported": [2, 2]')] = "exported[1]: it is there twice",
    [edited('"objects": ', '"has_variables": true, "objects": ')] = "has_variables: no such key",
    [edited('"entity": 2,%s*"object"', '"entity": 0, "object"')] = "tables[0].entity: an export holds nothing",
  }) do
    raises(function() rpg.import(bad) end, message)
    lu.assertEquals(rpg.checksum(), before)
  end
  raises(function() rpg.load(text) end, "this is not a save but an export: import it instead")
  raises(function() rpg.import(text, { elapsed = -1 }) end, "'elapsed' is below 0")
  lu.assertEquals(rpg.spawn("next").id, 2)
end

function TestExports.test_what_cannot_be_exported_is_refused()
  local hero, gone = fixture.start(), rpg.spawn("gone")
  gone:despawn()
  raises(function() rpg.export({}) end, "no entity to export")
  raises(function() rpg.export({ hero, hero }) end, "one entity twice")
  raises(function() rpg.export({ hero, gone }) end, "despawned")
  raises(function() rpg.export(rpg.world) end, "save the world")
  raises(function() rpg.export("hero") end, "entity")
  local text = rpg.export(hero)
  rpg.rule("early", { run = function() rpg.import(text) end })
  rpg.tick()
  fixture.reported("script", "cannot import from inside a rule")
  hero.data.spell = load("return 1")
  raises(function() rpg.export(hero) end, "cannot export hero (id 1): data.spell is a function")
end

function TestExports.test_a_set_bonus_a_unique_and_a_toggle_go_along_and_can_still_end()
  local function define()
    local loot = require "rpg.loot"
    rpg.item("axe", { slot = "hand" })
    rpg.item("pelt", { slot = "body" })
    loot.unique("Fang", { base = "axe", modifiers = { { "attack", add = 10 } } })
    loot.set("Wolf", { pieces = { "Fang", "pelt" }, bonuses = { [2] = { modifiers = { { "attack", more = 0.5 } } } } })
    rpg.buff("braced", { modifiers = { { "attack", more = 1 } } })
    rpg.ability("brace", { toggle = "braced" })
  end
  local hero = move(define, function(hero)
    hero:equip(require("rpg.loot").roll("Fang"))
    hero:equip("pelt")
    rpg.use_ability(hero, "brace")
  end)
  lu.assertEquals({ hero.attack, hero:item("hand").unique }, { 60, "Fang" })
  hero:unequip("body")
  lu.assertEquals(hero.attack, 40)
  rpg.use_ability(hero, "brace")
  lu.assertEquals(hero.attack, 20)
end

function TestExports.test_a_renamed_unique_is_still_a_piece_of_its_set()
  local unique = "Fang"
  local function define()
    local loot = require "rpg.loot"
    rpg.item("axe", { slot = "hand" })
    rpg.item("pelt", { slot = "body" })
    loot.unique(unique, { base = "axe" })
    loot.set("Wolf", { pieces = { unique, "pelt" }, bonuses = { [2] = { modifiers = { { "attack", add = 5 } } } } })
  end
  local hero = move(define, function(hero)
    local loot = require "rpg.loot"
    hero:equip(loot.roll("Fang"))
    hero.data.spare = loot.roll("Fang")
    unique = "Tusk"
  end, { rename = { Fang = "Tusk" } })
  hero:equip("pelt")
  lu.assertEquals({ hero.attack, hero:item("hand").unique, hero.data.spare.unique }, { 15, "Tusk", "Tusk" })
end

function TestExports.test_the_librarys_clocks_follow_through_a_world_without_its_modules()
  local text = leave(nothing, function(hero)
    hero.data["rpg.statuses"] = { stun = { ends = 20 } }
  end, 100)
  local hero = rpg.import(text)[1]
  lu.assertEquals(hero.data["rpg.statuses"].stun.ends, 120)
end
