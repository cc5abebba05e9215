-- The cases of test_patches.c: `before` runs for two ticks of one second, and then its text is edited.
-- The game goes on, and must print `prints`, or else lose a run's place for the reason `lost`.
local cases = {}

local function add(name, before, edits, outcome)
  local after = before
  for i = 1, #edits, 2 do
    local first, last = after:find(edits[i], 1, true)
    assert(first, name .. ": no " .. edits[i])
    after = after:sub(1, first - 1) .. edits[i + 1] .. after:sub(last + 1)
  end
  cases[#cases + 1] = { name = name, before = before, after = after, prints = outcome.prints, lost = outcome.lost }
end

local QUEST = [[
local REWARD, visits = 100, 0
local function pay(stage) return REWARD + stage end
rpg.rule("quest", { run = function(e)
  local gold = 0
  for stage = 1, 2 do
    visits = visits + 1
    rpg.wait(2)
    gold = gold + pay(stage)
  end
  print("paid", gold, visits)
end })
]]

add("numbers and texts", QUEST, { "100, 0", "200, 7", "wait(2)", "wait(1)", '"paid"', '"got"' },
  { prints = "got 403 2" })
add("statements around the wait", QUEST,
  { "    rpg.wait", "    print('wait')\n    rpg.wait", "    gold = gold", "    print(stage)\n    gold = gold" },
  { prints = "1 wait 2 paid 203 2" })
add("waits before and after the loop", QUEST,
  { "  for", "  rpg.wait(2)\n  for", '  print("paid"', '  rpg.wait(2)\n  print("paid"' }, { prints = "paid 203 2" })
add("another wait beside it", QUEST, { "    rpg.wait(2)", "    rpg.wait(0.5)\n    rpg.wait(2)\n    rpg.wait(3)" },
  { prints = "paid 203 2" })
add("a local that is not used after the wait", QUEST,
  { "    rpg.wait", "    local unused = stage * 2\n    print(unused)\n    rpg.wait" }, { prints = "4 paid 203 2" })
add("a new local of the file", QUEST,
  { "local function", "local BONUS = 5\nlocal function", "gold + ", "gold + BONUS + " },
  { prints = "paid 213 2" })
add("a local that is gone", QUEST, { "  local gold = 0\n", "", "gold = gold + pay(stage)", "", "gold, ", "" },
  { prints = "paid 2" })
add("three hundred new constants", QUEST,
  { "  for", ("  math.abs(N.5)\n"):rep(300):gsub("()N", "%1") .. "  for" }, { prints = "paid 203 2" })
add("the same wait twice", QUEST, { "    rpg.wait(2)", "    rpg.wait(2)\n    rpg.wait(2)" },
  { lost = "'rpg.wait()' in the function at" })
add("the wait is gone, and another remains", QUEST,
  { "    rpg.wait(2)\n", "", '  print("paid"', '  rpg.wait(2)\n  print("paid"' }, { lost = "that is gone" })
add("another kind of wait", QUEST, { "wait(2)", "wait_until('false', 2)" }, { lost = "that is gone" })
add("a new local that is used after the wait", QUEST,
  { "    rpg.wait", "    local bonus = 5\n    rpg.wait", "gold + ", "gold + bonus + " }, { lost = "the local 'bonus'" })
add("a new local that the next round uses", QUEST,
  { "  for stage = 1, 2 do", "  local bonus = 5\n  for stage = 1, 2 do\n    print(bonus)" },
  { lost = "the local 'bonus'" })
add("a new local of the same name", QUEST, { "    rpg.wait", "    local gold = 5\n    rpg.wait" },
  { lost = "the local 'gold'" })
add("a new loop around it", QUEST, { "rpg.wait(2)", "for _ = 1, 2 do rpg.wait(2) end" }, { lost = "(counter)" })

local EXPRESSION = [[
local function roll() rpg.wait(2) return 3 end
rpg.rule("quest", { run = function()
  local base = 10
  print("total", base, 5 < roll(), base + 1)
end })
]]

add("literals that were evaluated already", EXPRESSION, { '"total"', '"sum"', "5 <", "-5000.5 <" },
  { prints = "sum 10 true 11" })
add("another argument before it", EXPRESSION, { "base, 5", "base, math.pi, 5" }, { lost = "its statement has changed" })
add("the function is renamed", EXPRESSION, { "roll()", "dice()", "< roll", "< dice" }, { lost = "gone" })

add("the event is used at last", [[
rpg.resource("hp", { max = 100, life = true })
rpg.rule("hurt", { run = function() rpg.spawn("hero"):take_damage(7) end })
rpg.rule("quest", { on = "took_damage", run = function(e)
  rpg.wait(2)
  print(e.name)
end })
]], { "function(e)", "function(e, ev)", "e.name", "e.name, ev.amount" }, { prints = "hero 7" })

local CLOSURES = [[
local RATE = 2
local Purse = { TAX = 1 }
Purse.__index = Purse
function Purse:add(coins) self.coins = self.coins + coins - self.TAX end
local function counter(step)
  local count = 0
  return function()
    count = count + step * RATE
    return count
  end
end
local next_id = counter(10)
rpg.rule("quest", { run = function(e)
  e.data.purse, e.data.count = setmetatable({ coins = 0 }, Purse), counter(1)
  e.data.count()
  next_id()
  rpg.wait(2)
  e.data.purse:add(10)
  print(e.data.count(), next_id(), e.data.purse.coins)
end })
]]

add("closures and classes get the new code and numbers", CLOSURES,
  { "RATE = 2", "RATE = 3", "TAX = 1", "TAX = 4", "counter(10)", "counter(100)", "return count", "return -count" },
  { prints = "-5 -320 6" })
add("a closure uses a new local of the file", CLOSURES,
  { "local Purse", "local FLAT = 100\nlocal Purse", "* RATE", "* RATE + FLAT" }, { prints = "104 140 9" })
add("a class has a new method", CLOSURES,
  { "local function counter", "function Purse:show() return '$' .. self.coins end\nlocal function counter",
    "purse.coins)", "purse:show())" }, { prints = "4 40 $9" })

local LISTS = [[
local WAVES = { { name = "rats", size = 3 }, { name = "wolves", size = 2 } }
local PHASES = {
  function() rpg.wait(2) print("first") end,
  function() rpg.wait(2) print("second") end,
}
rpg.rule("quest", { run = function()
  local wave = WAVES[2]
  wave.size = wave.size - 1
  PHASES[2]()
  print(wave.name, wave.size, wave.level)
end })
]]

add("an item with a name has moved", LISTS,
  { "{ { name", "{ { name = 'bats' }, { name", "size = 2", "size = 9, level = 4" },
  { prints = "second wolves 1 4" })
add("an item's name has changed", LISTS, { '"wolves"', '"wargs"' }, { prints = "second wargs 1 nil" })
add("a function has moved", LISTS, { "PHASES = {\n", "PHASES = {\n  function() rpg.wait(2) print('new') end,\n" },
  { prints = "second wolves 1 nil" })

add("tables keep their changes and take the rest", [[
local prices = { sword = 10, axe = 20, bow = 30 }
SETTINGS = { volume = 1, speed = 1 }
rpg.rule("quest", { run = function()
  prices.sword, prices.axe, prices.club, SETTINGS.volume, opened = 11, nil, 5, 0, true
  rpg.wait(2)
  print(prices.sword, prices.axe, prices.bow, prices.club, prices.mace, SETTINGS.volume, SETTINGS.speed, opened)
end })
]], { "sword = 10, axe = 20, bow = 30", "sword = 1, axe = 2, bow = 3, mace = 4", "volume = 1, speed = 1",
  "volume = 7, speed = 8" }, { prints = "11 nil 3 5 4 0 8 true" })

add("a named rule of a buff has moved", [[
rpg.buff("curse", { rules = { { name = "quest", run = function() rpg.wait(3) print("old") end } } })
rpg.rule("start", { run = function(e) e:apply("curse") end })
]], { "rules = { ", "rules = { { name = 'new', when = 'false', run = function() rpg.wait(3) print('new') end }, " },
  { prints = "old" })

local CUTSCENE = [[
local function say(line) print(line) rpg.wait(1) end
rpg.rule("quest", { run = function()
  say("A")
  say("B")
  say("C")
  say("D")
end })
]]

add("a line is cut before it, and one added after", CUTSCENE, { '  say("A")\n', "", 'say("D")', 'say("D") say("Z")' },
  { prints = "C D Z" })
add("a line is added before it, and one cut after", CUTSCENE, { 'say("A")', 'say("Z") say("A")', '  say("D")\n', "" },
  { prints = "C" })
add("its line is cut, and one added", CUTSCENE, { '  say("B")\n', "", 'say("D")', 'say("D") say("Z")' },
  { lost = "that is gone" })
add("every line is translated", CUTSCENE, { '"A"', '"a"', '"B"', '"b"', '"C"', '"c"', '"D"', '"d"' },
  { prints = "c d" })
add("each wait takes the next one's length", [[
rpg.rule("quest", { run = function() rpg.wait(1) rpg.wait(2) rpg.wait(3) rpg.wait(4) print(rpg.now()) end })
]], { "wait(4)", "wait(5)", "wait(3)", "wait(4)", "wait(2)", "wait(3)", "wait(1)", "wait(2)" }, { prints = "13" })
add("a loop like its own goes before it", [[
rpg.rule("quest", { run = function()
  for i = 1, 2 do rpg.wait(2) print("wave", i) end
end })
]], { "  for", '  for i = 1, 2 do rpg.wait(2) print("intro", i) end\n  for' }, { prints = "wave 1 wave 2" })
add("a wait for another condition goes before it", [[
rpg.rule("quest", { run = function()
  rpg.wait_until(function() return rpg.now() > 5 end)
  print(rpg.now())
end })
]], { "  rpg.wait_until", "  rpg.wait_until(function() return rpg.now() > 9 end)\n  rpg.wait_until" }, { prints = "6" })

local BOSS = [[
local function strike() print("strike") end
local function flee() print("flee") end
local function roar() print("roar") end
rpg.rule("quest", { run = function()
  local phase = 1
  if phase == 1 then
    rpg.wait(2)
    strike()
  else
    rpg.wait(2)
    flee()
  end
end })
]]

add("a branch like its own goes before it", BOSS, { "if phase", "if phase == 0 then rpg.wait(2) roar() elseif phase" },
  { prints = "strike" })
add("a branch like its own goes after it", BOSS, { "  else\n", "  elseif phase == 2 then rpg.wait(2) roar() else\n" },
  { prints = "strike" })
add("a like statement goes before its branch", BOSS, { "  if phase", "  rpg.wait(2) roar()\n  if phase" },
  { prints = "strike" })
add("its branch has the same wait twice", BOSS, { "    strike()", "    roar() rpg.wait(2) strike()" },
  { lost = "cannot be told from others" })

local SHOP = [[
local names = { "potion", "sword", "bow" }
local wares = { { id = "potion" }, { id = "sword" }, { id = "bow" } }
local hooks = { function() print("music") end }
rpg.rule("quest", { run = function()
  table.remove(names, 1)
  table.remove(wares, 1)
  table.insert(hooks, function() print("quest") end)
  rpg.wait(2)
  print(table.concat(names, "+"))
  for _, ware in ipairs(wares) do print(ware.id) end
  for _, hook in ipairs(hooks) do hook() end
end })
]]

add("lists that play has changed get longer", SHOP,
  { '"bow" }', '"bow", "axe" }', "{ { id", "{ { id = 'axe' }, { id",
    '"music") end', '"music") end, function() print("fame") end' },
  { prints = "sword+bow+axe axe sword bow music fame quest" })
add("lists that play has changed get shorter", SHOP, { '"sword", ', "", '{ id = "sword" }, ', "" },
  { prints = "bow bow music quest" })
add("a list that play has sorted gets longer", [[
local names = { "sword", "bow" }
rpg.rule("quest", { run = function() table.sort(names) rpg.wait(2) print(table.concat(names, "+")) end })
]], { '{ "sword"', '{ "axe", "sword"' }, { prints = "axe+bow+sword" })
add("counts keep their places in a longer list", [[
local counts = { 0, 0, 0 }
rpg.rule("quest", { run = function() counts[3] = 5 rpg.wait(2) print(table.concat(counts, "+")) end })
]], { "0 }", "0, 0 }" }, { prints = "0+0+5+0" })

local TALLY = [[
local n = 0
rpg.rule("a", { run = function() n = n + 1 rpg.wait(2) print(n) end })
]]
local LATER = "rpg.rule('z', { run = function() rpg.wait(5) print(n) end })\n"

add("a second local of one name before it", TALLY, { "local n", "local n = 7\n" .. LATER .. "local n" },
  { prints = "1 7" })
add("a second local of one name after it", TALLY, { "})\n", "})\nlocal n = 7\n" .. LATER }, { prints = "1 7" })
add("a local that moves into a block", TALLY, { "local n", "do local n", "})\n", "}) end\n" }, { prints = "1" })

add("a third local of one name", [[
local n = 0
rpg.rule("a", { run = function() n = n + 1 rpg.wait(2) print(n) end })
local n = 100
rpg.rule("b", { run = function() n = n + 1 rpg.wait(3) print(n) end })
]], { "local n = 0", "local n = 7\nrpg.rule('z', { run = function() rpg.wait(5) print(n) end })\nlocal n = 0" },
  { prints = "1 101 7" })

return cases
