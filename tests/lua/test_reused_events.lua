-- A hook that only reads fields of `ev` gets a table that is reused. No script may be able to tell.
local lu = require "luaunit"
local rpg = require "rpg"

TestLentEvents = {}

local hero, foe

function TestLentEvents.setUp()
  rpg.reset {}
  rpg.resource("hp", { max = 1000, life = true })
  rpg.damage_type("fire")
  hero, foe = rpg.spawn("hero"), rpg.spawn("foe")
end

local function hit_twice()
  foe:take_damage(3, { source = hero, type = "fire", tags = { "first" } })
  foe:take_damage(5, { source = hero, tags = { "second" } })
end

function TestLentEvents.test_a_table_that_gets_out_is_the_events_own()
  for _, way_out in ipairs({
    "kept = ev",
    "box.it = ev; kept = box.it",
    "box[1] = ev; kept = box[1]",
    "box[self] = ev; kept = box[self]",
    "box[ev] = 1; kept = next(box); box[kept] = nil",
    "global = ev; kept = global",
    "kept = (function() return ev end)()",
    "kept = select(1, ev)",
    "kept = ({ ev })[1]",
    "kept = ({ it = ev }).it",
    "kept = ev or 1",
    "local same = ev; kept = same",
    "kept = trap + ev",
    "kept = ev * trap",
    "kept = trap .. ev",
    "kept = trap[ev]",
    "local _ = trap < ev",
    "local _ = ev == trap",
    "for _, it in ipairs { ev } do kept = it end",
  }) do
    TestLentEvents.setUp()
    local all = {}
    local hook = assert(load([[
      local all, box, kept = ..., {}, nil
      local trap
      local function other(a, b) kept = rawequal(a, trap) and b or a; return kept end
      trap = setmetatable({}, { __add = other, __mul = other, __concat = other, __index = other,
        __lt = other, __eq = other })
      return function(self, ev) ]] .. way_out .. [[; all[#all + 1] = kept end]], way_out, "t",
      setmetatable({}, { __index = _G })))(all)
    rpg.trait("spy", { each = true, on_took_damage = hook })
    hit_twice()
    lu.assertEquals({ all[1].amount, all[1].parts, all[1].tags, all[2].amount },
      { 3, { fire = 3 }, { first = true }, 5 }, way_out)
  end
end

function TestLentEvents.test_so_are_tags_and_parts_that_get_out()
  local kept = {}
  rpg.trait("tags", { each = true, on_taking_damage = function(_, ev) ev.tags.marked = true end })
  rpg.trait("parts", { each = true, on_took_damage = function(_, ev) kept[#kept + 1] = ev.parts end })
  hit_twice()
  lu.assertEquals(kept, { { fire = 3 }, { untyped = 5 } })

  TestLentEvents.setUp()
  rpg.trait("spoiler", { each = true, on_took_damage = function(_, ev)
    local tags = ev.tags
    kept = tags.spoilt
    tags.spoilt = true
  end })
  hit_twice()
  hit_twice()
  lu.assertNil(kept)
end

function TestLentEvents.test_varargs_get_the_whole_event()
  local kept = {}
  rpg.trait("spy", { each = true, on_took_damage = function(...) kept[#kept + 1] = select(2, ...) end })
  hit_twice()
  lu.assertEquals({ kept[1].amount, kept[2].amount }, { 3, 5 })
end

function TestLentEvents.test_a_reader_sees_this_event_and_nothing_of_the_last()
  local seen = {}
  local function read(_, ev)
    seen[#seen + 1] = { ev.amount, ev.type, ev.overkill, ev.source, ev.tags.first, ev.never_set }
  end
  rpg.trait("reader", { each = true, on_took_damage = read, on_taking_damage = read, on_took_heal = read })
  foe:take_damage(3, { source = hero, type = "fire", tags = { "first.of_all" } })
  foe:heal(2)
  lu.assertEquals(seen, { { 3, "fire", nil, hero, true }, { 3, "fire", 0, hero, true }, { 2 } })
end

function TestLentEvents.test_a_reader_sees_what_an_earlier_hook_wrote()
  local seen
  rpg.trait("writer", { each = true, priority = 1, on_taking_damage = function(_, ev)
    ev.amount, ev.note = 9, "doubled"
  end })
  rpg.trait("reader", { each = true, on_taking_damage = function(_, ev) seen = { ev.amount, ev.note } end })
  lu.assertEquals(foe:take_damage(3), 9)
  lu.assertEquals(seen, { 9, "doubled" })
end

function TestLentEvents.test_a_nested_hit_leaves_the_outer_event_as_it_was()
  local seen = {}
  rpg.trait("thorns", { each = true, reentrant = true, on_took_damage = function(self, ev)
    if ev.amount > 1 then
      ev.source:take_damage(ev.amount - 1, { source = self.owner })
    end
    seen[#seen + 1] = ev.target.name .. ev.amount
  end })
  foe:take_damage(3, { source = hero })
  lu.assertEquals(seen, { "foe1", "hero2", "foe3" })
end

function TestLentEvents.test_a_run_keeps_its_event_across_a_wait()
  local seen = {}
  rpg.rule("late", { on = "took_damage", when = function(_, ev) return ev.amount > 0 end, run = function(_, ev)
    rpg.wait()
    seen[#seen + 1] = ev.amount
  end })
  hit_twice()
  rpg.tick(2)
  lu.assertEquals(seen, { 3, 5 })
end

function TestLentEvents.test_readers_make_no_garbage()
  local total = 0
  rpg.trait("reader", { each = true, on_took_damage = function(_, ev)
    total = total + (ev.tags.spell and 0 or ev.amount)
  end })
  foe:take_damage(1)
  collectgarbage()
  local before = collectgarbage("count")
  for _ = 1, 500 do
    foe:take_damage(1)
  end
  lu.assertEquals(total, 501)
  lu.assertTrue(collectgarbage("count") - before < 4)
end

local EVENTS = { "took_damage", "took_heal", "gained_buff", "lost_buff", "equipped" }

--- Leaves one event of each shape in the queue, after `hook` has had it. Gives the table that their rules will fill.
local function queue_events(hook)
  TestLentEvents.setUp()
  local heard, trait = {}, { each = true }
  for _, event in ipairs(EVENTS) do
    trait["on_" .. event] = hook
    rpg.rule(event, { on = event, run = function(_, ev) heard[event] = ev end })
  end
  rpg.trait("hooked", trait)
  rpg.buff("mark", { tags = { "debuff.mark" } })
  rpg.item("axe", { slot = "hand" })
  foe:take_damage({ fire = 2.5, untyped = 3 }, { source = hero, tags = { "spell" } })
  foe:heal(9)
  foe:apply("mark", { source = hero }):remove()
  foe:equip(rpg.make("axe"))
  return heard
end

function TestLentEvents.test_a_save_does_not_show_whether_a_table_was_lent()
  queue_events(function(_, ev) return ev.amount end)
  local saved, checksum = rpg.save(), rpg.checksum()
  queue_events(function(_, ev) return type(ev) end)
  lu.assertEquals(rpg.save(), saved)
  lu.assertEquals(rpg.checksum(), checksum)
end

function TestLentEvents.test_a_save_keeps_whatever_was_done_to_a_table()
  for change, outcome in pairs({
    ["ev.note = 1"] = "return ev.note == 1",
    ["ev.amount = 7"] = "return ev.amount == 7",
    ["ev.absorbed = 0.0"] = "return math.type(ev.absorbed) == 'float'",
    ["ev.source = nil"] = "return ev.source == nil",
    ["ev.source, ev.target = ev.target, ev.source"] = "return ev.source.name == 'foe'",
    ["ev.type = 'fire'"] = "return ev.type == 'fire'",
    ["ev.tags.spell = false"] = "return ev.tags.spell == false",
    ["ev.tags.spell, ev.tags.late = nil, true"] = "return ev.tags.late",
    ["ev.tags.spell = nil"] = "return next(ev.tags) == nil",
    ["ev.parts.fire, ev.parts.untyped = 3, 2.5"] = "return ev.parts.fire == 3",
    ["ev.parts.fire = nil"] = "return ev.parts.fire == 0",
    ["rpg.world.data.kept = ev"] = "return rpg.world.data.kept == ev",
    ["rpg.world.data.kept = ev.tags"] = "return rpg.world.data.kept == ev.tags",
    ["rpg.world.data.kept = ev.parts"] = "return rpg.world.data.kept == ev.parts",
  }) do
    local heard = queue_events(assert(load("local _, ev = ... if ev.overkill then " .. change .. " end")))
    local checksum = rpg.checksum()
    rpg.load((rpg.save()))
    lu.assertEquals(rpg.checksum(), checksum, change)
    rpg.tick()
    lu.assertTrue(assert(load("local ev = ... " .. outcome))(heard.took_damage), change)
  end
end
