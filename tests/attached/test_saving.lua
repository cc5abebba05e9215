-- The scripts' state in a host's own Lua state: what saves and reloads hold, and what they leave alone.
local lu = require "luaunit"
local processes = require "processes"

TestAttachedSaves = {}

-- A host that plays "rules.lua". Only a new game calls the function that this returns, if any.
local HOST = [[
  rpg = require "rpg"
  rpg.reset({ tick_rate = 1 })
  local new_game = require "rules"
  local first, last = tonumber(arg[1]), tonumber(arg[2])
  if first > 0 then
    rpg.load(assert(io.open("save.json")):read("a"))
  elseif new_game ~= true then
    new_game()
  end
  rpg.tick(last - first)
  assert(io.open("save.json", "w")):write((rpg.save())):close()
  if arg[3] then print(rpg.checksum()) end
]]

--- Plays for eight ticks, unbroken and with a new process for each tick. Both must print the expected lines, and end
--- with one checksum.
local function goes_on_the_same(files, ...)
  files["main.lua"] = HOST
  local unbroken = processes.run(files, "0 8 checksum")
  lu.assertEquals(unbroken:sub(1, -18), table.concat({ ... }, "\n") .. "\n")
  local relay = { processes.run(files, "0 1", "1 2", "2 3", "3 4", "4 5", "5 6", "6 7", "7 8 checksum") }
  lu.assertEquals(table.concat(relay), unbroken)
end

--- The output of a script that has the module as `rpg`, and a second to a tick.
local function output_of(script, files)
  files = files or {}
  files["main.lua"] = 'local rpg = require "rpg"; rpg.reset({ tick_rate = 1 })\n' .. script
  return processes.run(files, "")
end

-- ---- What a save holds ----

function TestAttachedSaves.test_a_run_goes_on_where_it_waits()
  goes_on_the_same({ ["rules.lua"] = [[
    rpg.var("gold", 100)
    rpg.rule("forge", { each = true, run = function(e)
      e.gold = e.gold - 50
      print(xpcall(function() rpg.wait(2); error("too hot", 0) end, string.upper))
      for part in ("hilt,,blade"):gmatch("[^,]*") do
        rpg.wait(1)
        print(rpg.now(), part)
      end
      print(e.gold, "a sword")
    end })
    return function() rpg.spawn("hero") end
  ]] }, "false\tTOO HOT", "4\thilt", "5\t", "6\tblade", "50\ta sword")
end

function TestAttachedSaves.test_variables_closures_watchers_metatables_and_handles()
  goes_on_the_same({
    ["tally.lua"] = "local n = 0; return { next = function() n = n + 1; return n end }",
    ["rules.lua"] = [[
      local tally, kills, boost = require "tally", 0, nil
      Score = 0
      local Purse = {}
      Purse.__index = Purse
      function Purse:add(coins) self.coins = self.coins + coins end
      rpg.stat("attack", { base = 10 })
      rpg.rule("hunt", { each = true, loop = true, run = function(e)
        kills, Score = kills + 1, Score + tally.next()
        e.data.purse:add(kills)
        boost = boost or e:modify({ "attack", add = 5 })
        if kills == 8 then
          boost:remove()
          print(kills, Score, e.data.purse.coins, e.data.age())
        end
      end })
      return function()
        local e, changes, born = rpg.spawn("hero"), 0, -2
        e.data.purse = setmetatable({ coins = 0 }, Purse)
        e.data.age = function() return rpg.now() - born end
        e:watch("attack", function(new) changes = changes + 1; print(changes, new) end)
      end
    ]],
  }, "1\t15", "2\t10", "8\t36\t36\t10")
end

function TestAttachedSaves.test_what_a_new_game_sets_before_the_first_tick_is_state()
  goes_on_the_same({ ["rules.lua"] = [[
    local difficulty = "easy"
    rpg.rule("tell", { run = function() rpg.wait(4); print(difficulty) end })
    return function() difficulty = "hard" end
  ]] }, "hard")
end

function TestAttachedSaves.test_the_same_under_a_framework_whose_loop_never_returns()
  local files = {
    ["main.lua"] = [[
      coroutine.wrap(function()
        local game = require "game"
        game.load()
        game[arg[1] ]()
      end)()
    ]],
    ["game.lua"] = [[
      local rpg, game, difficulty = require "rpg", {}, "easy"
      function game.load() rpg.rule("tell", { run = function() rpg.wait(); print(difficulty) end }) end
      function game.start()
        difficulty = "hard"
        rpg.tick()
        assert(io.open("save.json", "w")):write((rpg.save())):close()
      end
      function game.resume() rpg.load(assert(io.open("save.json")):read("a")); rpg.tick() end
      return game
    ]],
  }
  lu.assertEquals({ processes.run(files, "start", "resume") }, { "", "hard\n" })
end

function TestAttachedSaves.test_a_loop_over_pairs_visits_each_key_once()
  local files = { ["main.lua"] = HOST, ["rules.lua"] = [[
    local debts = { ann = 1, bob = 2, cat = 3, dan = 4, eve = 5, [{}] = 6, [{}] = 7 }
    rpg.rule("collect", { run = function()
      for _, debt in pairs(debts) do
        io.write(debt)
        rpg.wait(1)
      end
    end })
  ]] }
  local paid = { table.concat({ processes.run(files, "0 1", "1 2", "2 3", "3 4", "4 5", "5 6", "6 9") }):byte(1, -1) }
  table.sort(paid)
  lu.assertEquals(string.char(table.unpack(paid)), "1234567")
end

function TestAttachedSaves.test_a_checksum_owes_nothing_to_the_addresses_of_keys()
  goes_on_the_same({ ["rules.lua"] = [[
    local monsters, seen = {}, {}
    rpg.rule("scout", { run = function()
      for i = 1, 20 do
        table.insert(monsters, 1, {})
        if i % 5 == 0 then rpg.wait(1) end
      end
      for i, monster in ipairs(monsters) do seen[monster] = i end
      print(#monsters)
    end })
  ]] }, "20")
end

function TestAttachedSaves.test_modules_that_are_first_required_in_play()
  goes_on_the_same({
    ["counter.lua"] = [[
      local M, calls = { sum = 0 }, 0
      function M.add() calls = calls + 1; M.sum = M.sum + calls end
      return M
    ]],
    ["cave.lua"] = [[
      local drips = 0
      rpg.rule("drip", { loop = true, run = function() drips = drips + 1; if drips == 4 then print(drips) end end })
    ]],
    ["rules.lua"] = [[
      rpg.rule("explore", { run = function()
        rpg.wait(1)
        require "cave"
        for _ = 1, 5 do
          require("counter").add()
          rpg.wait(1)
        end
        print(require("counter").sum)
      end })
    ]],
  }, "4", "15")
end

function TestAttachedSaves.test_globals_whose_names_are_computed()
  goes_on_the_same({ ["rules.lua"] = [[
    rpg.rule("quests", { run = function()
      for i = 1, 4 do
        _G["quest" .. i] = (_G["quest" .. i - 1] or 0) + i
        rpg.wait(1)
      end
      print(_G.quest4)
    end })
  ]] }, "10")
end

function TestAttachedSaves.test_the_variables_of_stripped_code()
  goes_on_the_same({ ["rules.lua"] = [[
    load(string.dump(load([=[
      local beats = 0
      rpg.rule("heart", { loop = true, run = function()
        beats, Total = beats + 1, (Total or 0) + beats
        if beats == 8 then print(beats, Total) end
      end })
    ]=]), true))()
  ]] }, "8\t28")
end

function TestAttachedSaves.test_a_patch_changes_content_and_keeps_state()
  local rules = [[
    local REWARD, visits = %d, 0
    rpg.rule("quest", { run = function()
      visits = visits + 1
      rpg.wait(2)
      print(REWARD, visits)
    end })
  ]]
  local files = { ["main.lua"] = 'package.path = arg[4] .. "?.lua"\narg[3] = nil\n' .. HOST,
    ["old_rules.lua"] = rules:format(100), ["new_rules.lua"] = "-- Rebalanced.\n" .. rules:format(200) }
  lu.assertEquals({ processes.run(files, "0 1 - old_", "1 5 - new_") }, { "", "200\t1\n" })
end

-- ---- What is the host's ----

function TestAttachedSaves.test_a_load_leaves_the_hosts_globals_and_objects_alone()
  lu.assertEquals(output_of([[
    Frames, Kills = 0, 0
    local log, files, callback = nil, { count = 0 }, nil
    rpg.rule("count", { loop = true, run = function() Kills = Kills + 1; return log, files, callback end })
    rpg.tick()
    local checksum = rpg.checksum()
    Frames, log, files.first, files[io.tmpfile()], callback = 1, io.tmpfile(), io.tmpfile(), true, os.time
    assert(rpg.checksum() == checksum)
    local save = rpg.save()
    Frames, files.count, files.second = 2, 2, io.tmpfile()
    rpg.tick()
    rpg.load(save)
    print(Frames, Kills, files.count, io.type(log), io.type(files.first), io.type(files.second), callback == os.time)
  ]]), "2\t1\t0\tfile\tfile\tfile\ttrue\n")
end

function TestAttachedSaves.test_a_run_may_hold_an_object_that_the_files_have_made()
  goes_on_the_same({ ["rules.lua"] = [[
    local streams = { out = io.stdout }
    rpg.rule("write", { run = function() local out = streams.out; rpg.wait(3); out:write("written\n") end })
  ]] }, "written")
end

function TestAttachedSaves.test_a_watcher_of_the_hosts_is_left_out_with_a_warning()
  lu.assertStrMatches(output_of([[
    rpg.var("hp", 9)
    local e, bar = rpg.spawn("e"), require "bar"
    bar.bind(e)
    local save = rpg.save()
    e.hp = 5
    rpg.load(save)
    e.hp = 1
    print(bar.shown)
  ]], { ["bar.lua"] = [[
    local bar = {}
    function bar.bind(e) e:watch("hp", function(new) bar.shown = new end) end
    return bar
  ]] }), "Lua warning: rpg: the watcher at ./bar.lua:2 is the host's.*again after a load\n5\n")
end

function TestAttachedSaves.test_a_class_keeps_its_finalizer()
  lu.assertEquals(output_of([[
    local closed = rpg.transient({ count = 0 })
    local Handle = { __gc = function() closed.count = closed.count + 1 end }
    local kept = setmetatable({}, Handle)
    rpg.rule("keep", { run = function() return kept end })
    rpg.load((rpg.save()))
    setmetatable({}, Handle)
    collectgarbage()
    print(closed.count)
  ]]), "1\n")
end

function TestAttachedSaves.test_the_hosts_hook_goes_on_while_files_load_and_is_back_afterwards()
  lu.assertEquals(output_of([[
    local returns = 0
    local function hook() returns = returns + 1 end
    debug.sethook(hook, "r")
    assert(not pcall(require, "broken"))
    local before = returns
    math.abs(1)
    assert(returns == before + 1)
    rpg.tick()
    print(debug.gethook() == hook, (pcall(rpg.save)))
  ]], { ["broken.lua"] = 'require("rpg").var("gold", 0); error("oops")' }), "true\ttrue\n")
end

-- ---- What cannot be saved ----

local function refusal_of(script)
  return output_of(script .. "\nrpg.tick(); print(select(2, pcall(rpg.save)))")
end

function TestAttachedSaves.test_what_cannot_be_held_is_named()
  lu.assertStrContains(refusal_of([[
    local ids = coroutine.wrap(function() coroutine.yield(1) end)
    rpg.rule("r", { run = function() ids() end })
  ]]), "the main script's local ids is a coroutine")
  lu.assertStrContains(refusal_of([[
    local open = {}
    rpg.rule("r", { run = function() open.log = { file = io.tmpfile() } end })
  ]]), "the main script's local open.log.file is a userdata; keep it in a table of rpg.transient")
  lu.assertStrContains(refusal_of([[
    rpg.rule("r", { run = function() local file = io.tmpfile(); rpg.wait(5); file:close() end })
  ]]), "a run of rule 'r': a local or an argument is a userdata; give the rule an `on_load`")
  lu.assertStrContains(refusal_of([[
    assert(io.open("waits.lua", "w")):write("require('rpg').wait(5)"):close()
    rpg.rule("r", { run = function() dofile("waits.lua") end })
  ]]), "a run of rule 'r': it waits inside a function of C")
end

function TestAttachedSaves.test_the_advice_of_a_refusal_helps()
  lu.assertEquals(output_of([[
    local open = rpg.transient({})
    rpg.rule("r", { on_load = "restart", run = function()
      local file = io.tmpfile()
      open.log = { file = file }
      print(rpg.resumed())
      rpg.wait(2)
      file:close()
    end })
    rpg.tick()
    rpg.load((rpg.save()))
    rpg.tick(2)
  ]]), "false\ntrue\n")
end

function TestAttachedSaves.test_an_edited_save_finds_nothing_in_the_os_library()
  lu.assertStrContains(output_of([[
    rpg.rule("r", { run = function() return os.time() end })
    rpg.world.data.action = math.floor
    local edited, count = rpg.save():gsub('"math"', '"os"')
    assert(count == 1)
    print(select(2, pcall(rpg.load, (edited:gsub('"floor"', '"exit"')))))
  ]]), "the save holds os.exit, which is gone")
end

-- ---- Reloads ----

function TestAttachedSaves.test_a_reload_keeps_runs_and_changed_variables()
  local quest = [[
    local rpg = require "rpg"
    local REWARD, visits = %d, 0
    Visited = false
    table.insert(require "loot", { item = "gem", weight = REWARD })
    rpg.rule("quest", { run = function()
      visits, Visited = visits + 1, true
      rpg.wait(3)
      local loot = require "loot"
      print(rpg.now(), REWARD, visits, Visited, #loot, loot[2].weight)
    end })
  ]]
  for _, first_edit in ipairs({ "", "edit()" }) do
    lu.assertEquals(output_of([[
      local function edit() os.rename("edited.lua", "quest.lua") end
      require "quest"
      rpg.tick()
      local checksum = rpg.checksum()
    ]] .. first_edit .. [[
      rpg.reload("quest")
      assert(rpg.checksum() == checksum or not io.open("edited.lua"))
      edit()
      rpg.reload("quest")
      rpg.tick(9)
    ]], { ["quest.lua"] = quest:format(100), ["edited.lua"] = quest:format(200),
      ["loot.lua"] = 'return { { item = "rag", weight = 1 } }' }), "4\t200\t1\ttrue\t2\t200\n")
  end
end

function TestAttachedSaves.test_a_reload_keeps_the_name_of_a_class_that_a_global_reaches_too()
  lu.assertEquals(output_of([[
    require "purses"
    rpg.tick()
    local checksum = rpg.checksum()
    rpg.reload("purses")
    print(rpg.checksum() == checksum)
  ]], { ["purses.lua"] = [[
    local rpg, Purse = require "rpg", {}
    Spare = setmetatable({}, Purse)
    rpg.rule("r", { run = function() rpg.world.data.purse = setmetatable({}, Purse); return Spare end })
  ]] }), "true\n")
end

function TestAttachedSaves.test_a_failed_reload_puts_the_globals_back()
  lu.assertEquals(output_of([[
    require "drum"
    rpg.tick()
    local checksum, beat = rpg.checksum(), Beat
    Broken = true
    print((pcall(rpg.reload, "drum")), Beat == beat, rpg.checksum() == checksum)
  ]], { ["drum.lua"] = [[
    function Beat() end
    require("rpg").rule("r", { run = function() Beat() end })
    assert(not Broken)
  ]] }), "false\ttrue\ttrue\n")
end

function TestAttachedSaves.test_a_reload_of_a_module_that_defines_nothing()
  local helper = "local calls = 0; return { next = function() calls = calls + 1; return calls * %d end }"
  lu.assertEquals(output_of([[
    local helper = require "helper"
    rpg.rule("r", { loop = true, run = function() print(helper.next()) end })
    rpg.tick()
    os.rename("edited.lua", "helper.lua")
    rpg.reload("helper")
    rpg.tick()
  ]], { ["helper.lua"] = helper:format(1), ["edited.lua"] = helper:format(10) }), "1\n20\n")
end
