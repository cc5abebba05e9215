-- What a load does to the scripts' own variables, in the world that is running.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

local hero

TestVariables = {}

function TestVariables.setUp()
  hero = fixture.start()
end

--- Makes what `run` refers to reachable from a definition.
local function on_ping(run)
  rpg.rule("listener", { on = "ping", run = run })
end

local function ping()
  hero:emit("ping")
  rpg.tick()
end

function TestVariables.test_a_load_puts_locals_and_fields_back_in_place()
  local count, seen = 0, { first = true }
  local alias = seen
  on_ping(function()
    count = count + 1
    seen[count], seen.first = count, nil
  end)
  local untouched = rpg.save()
  ping()
  local once = rpg.save()
  ping()
  rpg.load(once)
  lu.assertEquals({ count, seen }, { 1, { 1 } })
  rpg.load(untouched)
  lu.assertEquals({ count, seen }, { 0, { first = true } })
  lu.assertIs(seen, alias)
end

function TestVariables.test_the_functions_of_the_library_are_saved_by_name()
  hero.data.functions = { [math.floor] = string.rep, hero.emit }
  local shown, save, checksum = tostring(math.ceil), rpg.save(), rpg.checksum()
  lu.assertStrContains(save, '"ceil"')
  hero.data.functions = nil
  rpg.load(save)
  lu.assertEquals(hero.data.functions, { [math.floor] = string.rep, hero.emit })
  lu.assertEquals({ tostring(math.ceil), rpg.save(), rpg.checksum() }, { shown, save, checksum })
end

function TestVariables.test_what_only_the_main_script_reaches_is_not_touched()
  local count, list = 0, {}
  local function note() list[#list + 1] = count end
  local save, checksum = rpg.save(), rpg.checksum()
  count = 5
  note()
  lu.assertEquals(rpg.checksum(), checksum)
  rpg.load(save)
  lu.assertEquals({ count, list }, { 5, { 5 } })
end

function TestVariables.test_the_checksum_covers_variables_and_the_place_of_a_run()
  local count, list = 0, {}
  on_ping(function() return count, list end)
  local seen = { [rpg.checksum()] = true }
  for _, change in ipairs({ function() count = 1 end, function() count = 1.0 end, function() list[1] = true end,
    function() setmetatable(list, {}) end, function() rawset(_G, "changed", true) end }) do
    change()
    lu.assertNil(seen[rpg.checksum()])
    seen[rpg.checksum()] = true
  end
  rawset(_G, "changed", nil)
end

function TestVariables.test_a_transient_table_is_left_out_and_left_alone()
  local log = rpg.transient({})
  on_ping(function(e)
    log[#log + 1] = load("return 'a secret'")
    e.data.cache = e.data.cache or rpg.transient({ "a secret" })
    e.data.log = log
  end)
  ping()
  local save, checksum = rpg.save(), rpg.checksum()
  lu.assertNotStrContains(save, "secret")
  log[2], hero.data.cache[2] = true, true
  lu.assertEquals(rpg.checksum(), checksum)
  rpg.load(save)
  lu.assertEquals({ #log, hero.data.cache }, { 2, {} })
  lu.assertIs(hero.data.log, log)
  hero.data.cache[1] = true
  lu.assertEquals(rpg.checksum(), checksum)
  fixture.raises(function() rpg.transient(5) end, "must be a table")
end

function TestVariables.test_a_load_that_fails_changes_no_variable()
  local count, seen = 0, {}
  rpg.buff("gone")
  local function listen()
    on_ping(function()
      count = count + 1
      seen[count] = true
    end)
  end
  listen()
  hero:apply("gone")
  ping()
  lu.assertEquals(seen, { true })
  local save = rpg.save()
  hero = fixture.start()
  count, seen = 10, {}
  listen()
  ping()
  ping()
  local checksum = rpg.checksum()
  fixture.raises(function() rpg.load(save) end, "gone")
  lu.assertEquals({ count, seen, rpg.checksum() }, { 12, { [11] = true, [12] = true }, checksum })
end

function TestVariables.test_a_watcher_goes_on_with_the_locals_of_the_main_script()
  rpg.tick()
  local values = {}
  local watcher = hero:watch("attack", function(new) values[#values + 1] = new end)
  hero.data.watcher = watcher
  hero:set_base("attack", 1)
  local save = rpg.save()
  hero:set_base("attack", 2)
  rpg.load(save)
  hero:set_base("attack", 3)
  hero.data.watcher:remove()
  hero:set_base("attack", 4)
  lu.assertEquals(values, { 1, 3 })
end

function TestVariables.test_a_save_holds_no_code()
  on_ping(function(e)
    e.data.answer = function() return "a literal" end -- a comment
    rpg.wait(9)
    print("another literal", 12345)
  end)
  ping()
  local save = rpg.save()
  for _, text in ipairs({ "literal", "comment", "12345", "Lua" }) do
    lu.assertNotStrContains(save, text)
  end
  rpg.load(save)
  lu.assertEquals(hero.data.answer(), "a literal")
end

function TestVariables.test_a_run_goes_on_below_a_thousand_protected_calls()
  local function descend(depth)
    if depth % 50 == 0 then
      rpg.wait()
    end
    return depth == 1000 and 0 or select(2, pcall(descend, depth + 1)) + 1
  end
  on_ping(function() fixture.note(descend(1)) end)
  ping()
  rpg.tick(19)
  rpg.load((rpg.save()))
  rpg.tick(2)
  fixture.noted("999")
end

function TestVariables.test_handles_and_items_that_become_keys_later_keep_their_order()
  rpg.buff("mark")
  rpg.item("cap", { slot = "head" })
  local other = rpg.spawn("other")
  for _, entity in ipairs({ other, hero }) do
    entity:apply("mark")
    entity:equip(rpg.make("cap"))
  end
  local function order()
    local set, words = {}, {}
    for _, entity in ipairs({ hero, other }) do
      set[entity:item("head")], set[entity:buff("mark")] = entity.name .. "'s cap", entity.name .. "'s mark"
    end
    for _, word in pairs(set) do
      words[#words + 1] = word
    end
    return words
  end
  local before = order()
  rpg.load((rpg.save()))
  lu.assertEquals(order(), before)
  lu.assertEquals(before[1], "other's mark")
end

function TestVariables.test_lists_with_holes_go_on_with_the_same_lengths()
  local kept = { 1, 2, 3, size = 3 }
  on_ping(function() return kept end)
  local function churn(steps)
    local lengths = {}
    for step = 1, steps do
      local list = step % 2 == 0 and kept or hero.data.list
      local action = rpg.random(10)
      list[action < 5 and #list + 1 or rpg.random(40)] = action < 7 or nil
      lengths[step] = #list
    end
    return lengths
  end
  for _ = 1, 200 do
    hero.data.list = rpg.chance(0.8) and hero.data.list or { first = 1, last = 2, rest = 3 }
    churn(rpg.random(30))
    local save = rpg.save()
    local unbroken = churn(60)
    rpg.load(save)
    lu.assertEquals(churn(60), unbroken)
    rpg.load(save)
  end
end

function TestVariables.test_state_whose_variable_is_gone_follows_rename()
  local kills = 0
  on_ping(function() kills = kills + 1 end)
  ping()
  local save = rpg.save()
  hero = fixture.start()
  local score = 0
  on_ping(function() score = score + 1 end)
  rpg.load(save, { rename = { kills = "score" } })
  lu.assertEquals(score, 1)
end

function TestVariables.test_content_that_data_holds_is_not_lost_when_the_scripts_drop_it()
  local KINDS = { orc = { hp = 5, drops = { "club" } } }
  on_ping(function() return KINDS end)
  hero.data.kind = KINDS.orc
  local save = rpg.save()
  rpg.load(save)
  lu.assertIs(hero.data.kind, KINDS.orc)
  hero = fixture.start()
  rpg.load(save)
  lu.assertEquals(hero.data.kind, { hp = 5, drops = { "club" } })
end

function TestVariables.test_a_function_that_is_gone_fails_the_load_unless_it_is_dropped()
  on_ping(function(e) e.data.reward = function() return 1 end end)
  ping()
  local save = rpg.save()
  hero = fixture.start()
  on_ping(function() end)
  fixture.raises(function() rpg.load(save) end, "the function 'e.data.reward', which is gone")
  rpg.load(save, { drop = { "e.data.reward" } })
  lu.assertEquals(hero.data, {})
end
