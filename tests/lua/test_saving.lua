-- Checksums, what a save holds, and what a load does to handles and runs.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

local hero

local function reload()
  local before = rpg.checksum()
  rpg.load((rpg.save()))
  lu.assertEquals(rpg.checksum(), before)
end

local function start()
  hero = fixture.start()
end

TestChecksums = { setUp = start }

function TestChecksums.test_each_change_gives_another()
  rpg.buff("haste", { duration = 5 })
  local seen = { [rpg.checksum()] = true }
  for _, change in ipairs({ rpg.tick, rpg.random, rpg.stop,
    function() hero.hp = 99.999999 end,
    function() hero:apply("haste") end,
    function() hero:buff("haste").remaining = 4 end,
    function() hero.data.n = 1 end,
    function() hero.data.n = 1.0 end,
    function() hero:emit_after(1, "ping") end,
    function() rpg.metric("kills", 1) end }) do
    change()
    lu.assertNil(seen[rpg.checksum()])
    seen[rpg.checksum()] = true
  end
end

function TestChecksums.test_reading_and_what_cannot_be_saved_do_not_count()
  rpg.item("cap", { slot = "head" })
  hero:equip("cap")
  local before = rpg.checksum()
  lu.assertEquals({ hero.data, hero:item("head").base, hero.attack, #rpg.near(hero, 1) }, { {}, "cap", 10, 0 })
  hero.up = true
  hero.up = false
  local unsavable = load("return")
  hero.data.callback, hero.data[unsavable] = unsavable, 1
  lu.assertEquals(rpg.checksum(), before)
end

function TestChecksums.test_it_works_in_hooks_and_rules_where_saves_do_not()
  local text = rpg.save()
  local function try()
    fixture.note(#rpg.checksum(), (pcall(rpg.save)), (pcall(rpg.load, text)))
  end
  rpg.buff("probe", { on_start = try, on_finish = try })
  rpg.rule("probe", { on = "ping", run = try })
  hero:apply("probe")
  hero:emit("ping")
  hero:emit("ping")
  rpg.tick()
  hero:despawn()
  fixture.noted("16 false false", "16 false false", "16 false false", "16 false false")
end

TestSavedData = { setUp = start }

function TestSavedData.test_plain_values_come_back_exactly()
  local values = { 0, math.mininteger, (1 << 53) + 1, 2.0, -0.0, 0.1, 1 / 3, 1e308, 5e-324, math.huge, -math.huge,
    0 / 0, "", "é\0\255", "12", true, false }
  hero.data = { values = values, [1.5] = "float", [-7] = "negative", [false] = "boolean", ["a\0"] = "bytes" }
  reload()
  lu.assertNotIs(hero.data.values, values)
  for index, value in ipairs(values) do
    lu.assertEquals(("%q"):format(hero.data.values[index]), ("%q"):format(value))
  end
  lu.assertEquals({ hero.data[1.5], hero.data[-7], hero.data[false], hero.data["a\0"] },
    { "float", "negative", "boolean", "bytes" })
end

function TestSavedData.test_sharing_cycles_depth_and_the_order_of_keys_are_kept()
  local dog, older, newer = rpg.spawn("dog"), { "older" }, { "newer" }
  dog.data = rpg.world.data
  hero.data = { first = newer, set = { [newer] = 2, [older] = 1 } }
  hero.data.itself = hero.data
  for _ = 1, 5000 do
    hero.data.chain = { hero.data.chain }
  end
  reload()
  lu.assertIs(dog.data, rpg.world.data)
  lu.assertIs(hero.data.itself, hero.data)
  lu.assertEquals(hero.data.set[hero.data.first], 2)
  for key in pairs(hero.data.set) do
    fixture.note(key[1])
  end
  fixture.noted("older", "newer")
  local depth, link = 0, hero.data.chain
  while link do
    depth, link = depth + 1, link[1]
  end
  lu.assertEquals(depth, 5000)
end

function TestSavedData.test_handles_in_data_work_and_those_outside_are_invalid()
  rpg.buff("haste")
  rpg.trait("keen")
  local old = { hero:apply("haste"), hero:modify({ "attack", add = 1 }), hero:grant("keen"),
    hero:emit_after(5, "ping"), rpg.display({ text = "hi" }) }
  hero.data = table.move(old, 1, #old, 1, {})
  reload()
  lu.assertIs(hero.data[1], hero:buff("haste"))
  for index, handle in ipairs(old) do
    lu.assertEquals({ handle.valid, handle:remove(), hero.data[index]:remove() }, { false, false, true })
  end
  lu.assertEquals({ hero.attack, hero:has("keen"), rpg.displays() }, { 10, false, {} })
end

function TestSavedData.test_handles_of_what_has_ended_keep_what_they_showed()
  rpg.buff("haste", { tags = { "magic" }, params = { by = 1 } })
  local imp = rpg.spawn("imp")
  local buff = hero:apply("haste", { source = imp, params = { by = 3 } })
  buff.data.note, hero.data.buff, hero.data.imp = "kept", buff, imp
  buff:remove()
  imp:despawn()
  rpg.tick()
  reload()
  buff, imp = hero.data.buff, hero.data.imp
  lu.assertEquals({ buff.valid, buff.name, buff.params.by, buff.tags.magic, buff.data.note, buff:remove() },
    { false, "haste", 3, true, "kept", false })
  lu.assertTrue(buff.owner == hero and buff.source == imp)
  lu.assertEquals({ imp.id, imp.name, imp.valid }, { 2, "imp", false })
  fixture.refused("gone", imp:apply("haste"))
end

function TestSavedData.test_a_function_that_no_file_has_is_an_error_with_its_path()
  rpg.tick()
  local unsavable = load("return")
  hero.data = { list = { 1, hero:watch("hp", unsavable) } }
  fixture.raises(rpg.save, "a watcher: its callback is a function that is written in no script's file")
  hero.data.list[2]:remove()
  hero.data = { pet = setmetatable({}, { __call = unsavable }) }
  fixture.raises(rpg.save, "hero (id 1): data.pet's metatable.__call is a function", "rpg.transient")
  hero.data = { [unsavable] = 1 }
  fixture.raises(rpg.save, "data has a key that is a function")
  hero.data = { get = function() return unsavable end }
  fixture.raises(rpg.save, "data.get's local unsavable is a function")
  hero.data = {}
  hero:emit_after(1, "ping", { reply = unsavable })
  fixture.raises(rpg.save, "ev.reply is a function")
end

function TestSavedData.test_a_function_from_load_that_a_run_is_done_with_is_no_obstacle()
  rpg.rule("formula", { run = function()
    local formula = assert(load("return 6 * 7"))
    local result = formula()
    rpg.wait(1)
    hero.data.result = result
  end })
  rpg.tick()
  local checksum = rpg.checksum()
  rpg.load((rpg.save()))
  lu.assertEquals(rpg.checksum(), checksum)
  rpg.tick(rpg.tick_rate())
  lu.assertEquals(hero.data.result, 42)
  rpg.rule("again", { run = function()
    local formula = assert(load("return"))
    rpg.wait(1)
    formula()
  end })
  rpg.tick()
  fixture.raises(rpg.save, "a run of rule 'again'", "written in no script's file")
end

TestLoading = { setUp = start }

function TestLoading.test_no_hook_or_watcher_runs_and_loaded_comes_in_the_next_tick()
  rpg.buff("loud", { modifiers = { { "attack", add = 1 } }, on_start = fixture.noting("start"),
    on_finish = fixture.noting("finish"), watch = { attack = fixture.noting("watch") } })
  rpg.rule("greet", { on = "loaded", run = function(e) fixture.note("loaded", e.id, rpg.now()) end })
  hero:apply("loud")
  hero:watch("attack", fixture.noting("its own"))
  fixture.noted("start")
  reload()
  fixture.noted()
  rpg.tick(2)
  hero:set_base("attack", 1)
  fixture.noted("loaded 0 1", "watch", "its own")
end

function TestLoading.test_an_entity_handle_means_the_entity_with_its_id_or_nothing_for_good()
  local dog = rpg.spawn("dog", { hp = 5 })
  local early = rpg.save()
  local cat = rpg.spawn("cat")
  local late = rpg.save()
  dog:despawn()
  rpg.tick(2)
  rpg.load(early)
  lu.assertEquals({ dog == rpg.entity(2), dog.hp, cat.valid }, { true, 5, false })
  lu.assertEquals({ rpg.spawn("rat").id, cat.valid }, { 3, false })
  rpg.load(late)
  lu.assertEquals({ rpg.entity(3).name, cat.valid, rpg.entity(0) == rpg.world }, { "cat", false, true })
end

function TestLoading.test_a_trigger_of_a_rule_that_is_off_is_left_out()
  rpg.rule("spin", { on = "ping", run = function() while true do rpg.now() end end })
  hero:emit("ping")
  rpg.tick()
  fixture.reported("budget")
  hero:emit("ping")
  local save = rpg.save()
  lu.assertNotStrContains(save, '"spin"')
  lu.assertStrContains(save, "rule 'spin'")
end

function TestLoading.test_a_waiting_run_stays_busy_then_lets_go_and_starts_again()
  rpg.rule("channel", { on = "ping", busy = "drop", on_load = "restart", run = function(e, ev)
    fixture.note(rpg.now(), ev.word, rpg.resumed(), e.attack)
    rpg.own(e:modify({ "attack", add = 5 }))
    rpg.wait(4)
  end })
  hero:emit("ping", { word = "first" })
  rpg.tick(2)
  lu.assertEquals(select(2, rpg.save()), { "channel" })
  reload()
  hero:emit("ping", { word = "dropped" })
  rpg.tick(2)
  lu.assertEquals(hero.attack, 15)
  rpg.tick(9)
  fixture.noted("1 first false 10", "5 first true 10")
end

function TestLoading.test_a_run_starts_again_only_if_its_conditions_hold_and_it_is_not_dropped()
  local function note_and_wait(name, wait, argument)
    return function()
      fixture.note(name, rpg.now())
      wait(argument)
    end
  end
  rpg.rule("until", { on_load = "restart", run = note_and_wait("until", rpg.wait_until, "false") })
  rpg.rule("event", { on_load = "restart", run = note_and_wait("event", rpg.wait_event, "ping") })
  rpg.rule("dropped", { on_load = "drop", run = note_and_wait("dropped", rpg.wait, 2) })
  rpg.rule("lapsed", { on_load = "restart", when = "not up", run = note_and_wait("lapsed", rpg.wait, 2) })
  rpg.tick()
  fixture.noted("until 1", "event 1", "dropped 1", "lapsed 1")
  rpg.world.up = true
  reload()
  rpg.tick(5)
  fixture.noted("until 2", "event 2")
end

function TestChecksums.test_a_resource_that_is_lost_while_it_regenerates_leaves_nothing_behind()
  rpg.resource("mana", { max = 10, start = 0, regen = 1, each = "caster" })
  hero:add_tag("caster")
  rpg.tick()
  hero:remove_tag("caster")
  reload()
end
