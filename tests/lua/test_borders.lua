-- `#` of lists with holes: what Lua gives where that is plain, and the same after any load.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

local hero

TestBorders = {}

function TestBorders.setUp()
  hero = fixture.start()
end

local function pass(...) return ... end

local function filled(count)
  local list = {}
  for i = 1, count do list[i] = i end
  return list
end

function TestBorders.test_a_constructor_counts_its_nils_as_lua_does()
  lu.assertEquals({ #{ 1, nil, 3 }, #{ nil, 2 }, #{ 1, nil, 3, nil }, #{ 1, nil, 3, nil, nil }, #{ nil } },
    { 3, 2, 3, 1, 0 })
  lu.assertEquals({ #{ nil, nil, 3, x = 1 }, rawlen({ nil, nil, 3 }), #table.pack(nil, nil, 3) }, { 3, 3, 3 })
  lu.assertEquals(table.pack(table.unpack({ pass(nil, "failed") })), { nil, "failed", n = 2 })
  local arguments = { pass(nil, nil, nil, 4) }
  arguments[1] = "default"
  lu.assertEquals(select("#", table.unpack(arguments)), 4)
  lu.assertEquals(#load("return {" .. ("nil,"):rep(599) .. "true }")(), 600)
end

function TestBorders.test_a_hole_in_the_middle_leaves_the_length()
  for _ = 1, 3 do rpg.spawn("orc") end
  local appended, inserted = {}, {}
  for i = 1, 3 do
    appended[#appended + 1] = i
    table.insert(inserted, i)
  end
  for count, lists in pairs({ [3] = { { 1, 2, 3 }, appended, inserted }, [10] = { filled(10) } }) do
    for _, list in ipairs(lists) do
      list[2] = nil
      lu.assertEquals(#list, count)
    end
  end
  local entities = rpg.entities()
  local count = select("#", table.unpack(rpg.entities()))
  entities[1], entities[2] = nil, nil
  lu.assertEquals(#entities, count)
end

function TestBorders.test_far_keys_do_not_count()
  local list = filled(5)
  list[64], list[1000], list[math.maxinteger], list[-1], list[0] = true, true, true, true, true
  lu.assertEquals({ #list, #{ [2] = true }, #{ [1] = true, [3] = true } }, { 5, 0, 1 })
end

function TestBorders.test_the_search_ends_at_the_largest_integer()
  local list = {}
  lu.assertEquals(#list, 0)
  for bit = 0, 62 do list[1 << bit] = true end
  list[math.maxinteger] = true
  lu.assertEquals({ #list, #list }, { math.maxinteger, math.maxinteger })
end

function TestBorders.test_other_operands_are_left_to_lua()
  local counted = setmetatable({ 1 }, { __len = function() return 7 end })
  lu.assertEquals({ #counted, rawlen(counted), #"four", rawlen("four"), #setmetatable({ 1 }, {}) }, { 7, 1, 4, 4, 1 })
  lu.assertErrorMsgContains("attempt to get length of a nil value (field 'missing')",
    function() return #counted.missing end)
  lu.assertErrorMsgContains("bad argument #1 to 'rawlen' (table or string expected, got number)",
    function() return (rawlen(1)) end)
end

function TestBorders.test_the_table_functions_find_the_border_of_the_operator()
  local function holey()
    local list = { 1, nil, nil, nil, 5 }
    for i = 1, 9 do list["name" .. i] = i end -- Lua's own array is down to one item
    return list
  end
  local list = holey()
  table.insert(list, 6)
  lu.assertEquals({ #holey(), list[6], table.remove(holey()), table.concat(holey(), "", 5) }, { 5, 6, 5, "5" })
  lu.assertEquals(select("#", table.unpack(holey())), 5)
  lu.assertErrorMsgContains("attempt to compare", table.sort, holey())
end

--- One random change, and then perhaps the length. Objects are new, and so at addresses that no load repeats.
local function churn(list)
  local action = rpg.random(16)
  if action <= 2 then
    list[#list + 1] = true
  elseif action <= 7 then
    list[rpg.random(24)] = action <= 5 or nil
  elseif action <= 10 then
    list["name" .. rpg.random(6)] = action == 8 or nil
  elseif action <= 12 then
    list[{}] = true
  elseif action <= 15 then
    for key in pairs(list) do
      if type(key) == "table" and rpg.chance(0.5) then list[key] = nil end
    end
  else
    table.remove(list)
  end
  if rpg.chance(0.5) then return "" end
  local length = #list
  assert((length == 0 or list[length]) and not list[length + 1] and rawlen(list) == length)
  return length
end

function TestBorders.test_random_changes_with_keys_of_all_kinds_go_on_alike_from_a_save_at_every_step()
  local lists = { { 1, nil, 3, name1 = true }, {} }
  rpg.rule("holder", { on = "ping", run = function() return lists end })
  local function play(steps)
    local lengths = {}
    for step = 1, steps do
      if rpg.chance(0.02) then lists[3] = rpg.chance(0.5) and {} or { pass(nil, true, nil, true) } end
      lengths[step] = churn(lists[rpg.random(#lists)]) .. "/" .. churn(hero.data)
    end
    return lengths
  end
  for _ = 1, 300 do
    local save = rpg.save()
    local unbroken = play(40)
    rpg.load(save)
    lu.assertEquals(play(40), unbroken)
    rpg.load(save)
    play(1)
  end
end

function TestBorders.test_an_empty_table_keeps_where_its_search_starts()
  hero.data[1], hero.data[2], hero.data[3], hero.data[4] = 1, 2, 3, 4
  lu.assertEquals(#hero.data, 4)
  hero.data[1], hero.data[2], hero.data[3], hero.data[4] = nil, nil, nil, nil
  rpg.load(rpg.save())
  hero.data[4] = true
  lu.assertEquals(#hero.data, 4)
end

function TestBorders.test_measuring_content_does_not_put_it_into_saves()
  local names = filled(3)
  rpg.rule("holder", { on = "ping", run = function() return names end })
  local save = rpg.save()
  lu.assertEquals(#names, 3)
  lu.assertEquals(rpg.save(), save)
end

function TestBorders.test_an_edited_save_gives_a_border_or_is_refused()
  hero.data.list = { 1, nil, 3 }
  local save = rpg.save()
  local function load_with(border)
    local edited, count = save:gsub('"border": 3', '"border": ' .. border)
    lu.assertEquals(count, 1)
    rpg.load(edited)
    return #hero.data.list
  end
  lu.assertEquals({ load_with("-1"), load_with("0"), load_with("2"), load_with('{"integer": "7fffffffffffffff"}') },
    { 1, 1, 3, 3 })
  for _, wrong in ipairs({ "-2", "0.5", '"3"', "true" }) do
    lu.assertErrorMsgContains("layout.border: it must be a whole number", load_with, wrong)
  end
end
