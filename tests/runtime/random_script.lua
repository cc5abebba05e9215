-- Makes a random script from a seed, for test_random_scripts.c.
-- The script catches all its errors, and prints what it computes, but never a table, a function or a line number.
--
-- It is made from templates, in which these are replaced:
--   $E  an integer expression, which may wait     $Q  one that cannot wait
--   $C  a condition                               $V  an integer variable that can be assigned
--   $W  a wait                                    $N  1, 2 or 3
--   $F  a function that was defined earlier       $S  a place that holds a closure
--   $T  a table that the runs share               $P  a number that tells this `print` from the others
--   $L  a number for a label, the same throughout the template
-- A line `$BLOCK a b` becomes statements that can also see the integers `a` and `b`; `bodies` has its variants.
-- There are few names, so that locals often shadow each other. `a`, `b`, `c` and `i` are always integers.
local dice = dofile("tests/lua/random/dice.lua")

-- ---- Templates ----

local PRELUDE = [[
rpg.stat("attack", { base = 10 })
rpg.var("gold", 0)
rpg.var("beat", 0)
rpg.event("go")
rpg.event("ping")
rpg.buff("rage", { instances = "many", modifiers = { { "attack", add = 3 } } })
local TICK = 1 / 60
local kills, bag, jobs, marks, stash = 0, { 1, 2, 3 }, { first = 1 }, {}, {}
local callback, handle, watcher
local KEYS = { { id = 1 }, { id = 2 }, { id = 3 } }
Score, Shelf = 0, {}
local ranks = 3
function Ranks() ranks = ranks + 1; return ranks end -- for a host's `next`: random_script_host.lua
local function slow(...)
  $W
  return ...
end
local function sum(...)
  local total = select("#", ...)
  for place = 1, total do
    total = total + place * (select(place, ...) or -1)
  end
  return total
end
local function deep(levels, a)
  if levels == 0 then return slow(a) end
  local b = a + levels
  return deep(levels - 1, b) * 2 - b
end
local function tail(levels, ...)
  if levels == 0 then return sum(...) end
  rpg.wait()
  return tail(levels - 1, nil, levels, ...)
end
local function countdown(left)
  local function step()
    left = left - 1
    if left >= 0 then return left, slow(left * 2) end
  end
  return step
end
local function up_to(last, previous)
  if previous < last then return slow(previous + 1) end
end
local function closer(name)
  return setmetatable({}, { __close = function(_, why) print("closed", name, why ~= nil) end })
end
local Purse = {}
Purse.__index = Purse
function Purse.new(coins) return setmetatable({ coins = coins }, Purse) end
function Purse:add(coins)
  self.coins = (self.coins + coins) % 1000
  return self
end
function Purse:count(extra)
  local before = self.coins
  $W
  return before + self.coins + extra
end
function Purse.__add(left, right) return left.coins + slow(right) end
function Purse.__lt(left, right) return slow(left.coins) < right.coins end
function Purse.__pow(left, right) return left + slow(right.coins) end
function Purse:__call(a, b) return self:count(a), b end
local Vault = setmetatable({}, Purse)
Vault.__index = Vault
function Vault:count(extra) return Purse.count(self, extra) + 1 end
local purse = Purse.new(5)
local lazy = setmetatable({ store = {} }, {
  __index = function(self, key) return slow(self.store[key] or key) + 1 end,
  __newindex = function(self, key, value) self.store[key] = slow(value) end,
})
rpg.buff("clock", { period = TICK, on_tick = function(self)
  local e = self.owner
  rpg.world.beat = rpg.now()
  if rpg.chance(0.4) then e:emit("ping", { n = rpg.random(9) }) end
  if rpg.now() % 17 == e.id then e:emit("go", { n = rpg.now() }) end
  if rpg.now() % 8 == 0 then print(e.name, e.attack, e.gold, kills, Score, #bag, (next(jobs)), purse.coins) end
end })]]

-- A module may not spawn while it loads, so that is left to a function.
local START = [[
local function start()
  for _, name in ipairs({ "hero", "wolf" }) do
    local e = rpg.spawn(name, { tags = { "actor" } })
    e.data.list, e.data.purse = { 4, 5 }, Purse.new($N)
    e:apply("clock")
    e:emit("go", { n = $N })
  end
end]]

local FUNCTIONS = {
  "local function NAME(e, a, b)\n  $FUNCTION a b\nend",
  "function NAME(e, a, ...)\n  $FUNCTION a\nend",
  "local NAME = function(e, ...)\n  local c = sum(...)\n  do\n    $BLOCK c\n  end\n  return sum(c, ...), nil, c\nend",
}

local RULES = {
  'rpg.rule("NAME", { on = "go", run = function(e, ev)\n  local a = ev.n\n  $BLOCK a\n  print($P, a, ev.n)\nend })',
  'rpg.rule("NAME", { on = "go", busy = "queue", run = function(e)\n  $BLOCK\nend })',
  'rpg.rule("NAME", { on = "go", busy = "restart", run = function(e)\n  $BLOCK\nend })',
  'rpg.rule("NAME", { on = "ping", when = "ev.n > 3", busy = "drop", run = function(e)\n  $BLOCK\nend })',
  'rpg.rule("NAME", { each = "actor", loop = true, run = function(e)\n  $BLOCK\nend })',
  'local function NAME(e)\n  $BLOCK\nend\nrpg.rule("NAME", { each = "actor", run = NAME })',
  'rpg.trait("NAME", { each = "actor", rules = { { on = "go", run = function(e)\n  $BLOCK\nend } } })',
  [[
rpg.rule("NAME", { each = "actor", when = "world.beat % 11 < 7", run = function(e)
  $BLOCK
  local _ <close> = closer($P)
  rpg.wait(4 * TICK, "abort_when_false")
  print($P, rpg.holds())
end })]],
}

local WAITS = { "rpg.wait()", "rpg.wait()", "rpg.wait(TICK)", "rpg.wait(2 * TICK)" }
local PLACES = { "callback", "Callback", "e.data.callback", "stash.callback", "Shelf[e]" }
local LISTS = { "bag", "e.data.list" }
local SHARED_INTEGERS = { "kills", "Score" }
local QUIET = { "$N", "rpg.random(9)", "e.attack", "e.gold", "#$T", "purse.coins", "rpg.now()" }

local EXPRESSIONS = {
  "($E + $E)", "($E * $N - $E)", "($E ~ $E)", "-($E)", "math.floor((slow($E) % 7) ^ (slow($Q) % 3))",
  "($C and $E or $E)",
  "slow($E)", "slow($E)", "($Q + slow($E))", "sum($E, nil, slow($E, nil, $Q, nil))", "sum(slow())",
  "select(2, slow($Q, $E))", "deep($N - 1, $E)", "tail($N - 1, $E, nil)", "math.max($E, slow($Q), $Q)",
  "sum(table.unpack({ $E, slow($Q), $Q, slow($Q, $Q) }))", "({ x = $E, [slow(1)] = $Q, y = slow($Q) }).x",
  '#($Q .. "-" .. slow($E) .. "-" .. $E)', '#("%d %s"):format($E, slow("x"))',
  "purse:count($E)", "e.data.purse:add(slow($E)):count($Q)", "slow(purse):add($E).coins",
  "setmetatable({ coins = $E }, Vault):count($Q)", "(purse + $E)", "(purse($E, $Q))", "lazy[$N]",
  "(function(c) return c + slow(c) end)($E)", "select(2, pcall(slow, $E))",
  '(rpg.wait_event("ping", { of = e, timeout = $N * TICK }) or { n = 0 }).n',
  "($F(e, $E, $E))", "($F(e, $E, $E))", "($S or sum)($E)", "($S or sum)($E)",
}

local CONDITIONS = {
  "$E % 2 == 0", "$E < $E", "$Q <= slow($Q)", "rpg.chance(0.5)", "not ($C)", "($C and $C)", "($C or $C)",
  "purse < Purse.new($E)", "Purse.new($Q) > e.data.purse", 'rpg.wait_until("gold % 2 == 1", $N * TICK)',
}

local SIMPLE_STATEMENTS = {
  "$W", "$W", "print($P, $E)", "print($P, $E, $C, $E)", "$V = $E % 1000", "$V, $V = $E % 100, slow($Q)",
  "local a = $E", "local b = $E", "local c = slow($E)", "local a, b = slow($E, $Q, nil)",
  "e.gold = $E % 100", "lazy[$N] = $E", "purse = Purse.new($E % 100)", "e.data.purse:add($E)",
  "stash[slow($N)], $V, stash.last = $E, slow($Q, $Q)\nprint($P, stash[1], stash[2], stash[3], stash.last)",
  "print($P, slow(nil, $E, false, 0.5, 2.0, 1 << 60, -1 / 0, '\\0\\255', nil))",
  'print($P, rpg.wait_until("world.beat % 3 == 0"))',
  'print($P, rpg.wait_until({ "world.beat % 2 == 0", function() return $Q % 2 == 0 end }, 3 * TICK))',
  "local due = rpg.now() + $N\nprint($P, rpg.wait_until(function() return rpg.now() >= due end), due)",
  'local ping = rpg.wait_event("ping")\n$W\nprint($P, ping.n)',
  'e:emit_after($N * TICK, "ping", { n = $Q % 9, purse = purse })',
  "print($P, ($S or sum)($E))",
  -- Handles.
  'rpg.own(e:apply("rage"))',
  'rpg.own(e:modify({ "attack", add = $N }))',
  'rpg.own(e:watch("gold", function(new, old) print($P, new, old, $Q) end))',
  'if handle then handle:remove() end\nhandle = e:modify({ "attack", add = $Q % 7 })',
  'if e.data.rage then e.data.rage:remove() end\ne.data.rage = e:apply("rage")',
  [[
if watcher then watcher:remove() end
local calls = $Q
watcher = e:watch("attack", function(new)
  calls = calls + 1
  print($P, new, calls, $Q)
end)]],
  -- What `#` and `next` give depends on a table's past.
  "local list = $T\nlist[#list + $N] = $Q\nlist[rpg.random(#list + 1)] = nil\n$W\nprint($P, #list)",
  "table.insert($T, $E)\ntable.insert($T, 1, $Q)\nprint($P, #$T)",
  "$T[$N] = nil\nprint($P, table.remove($T), table.remove($T, 1), #$T)",
  "local list = { $E, nil, $Q, nil, slow(nil, $Q, nil) }\n$W\nlist[#list + 1] = 1\nprint($P, #list)",
  'for _ = 0, $N do jobs["job" .. rpg.random(30)] = $Q end\njobs[rpg.random(20)] = 0',
  [[
for _ = 1, $N do
  local job, pay = next(jobs)
  if job then jobs[job] = nil end
  print($P, job, slow(pay))
end]],
  [[
marks[e], marks[KEYS[$N] ] = $Q, $Q
marks[{ id = rpg.now(), rank = Ranks() }] = $E
for key, mark in pairs(marks) do
  if rpg.chance(0.4) then marks[key] = nil end
  print($P, key.id, key == KEYS[1], rpg.chance(0.3) and slow(mark))
end]],
}

local COMPOUND_STATEMENTS = {
  "do\n  local a = $E\n  $BLOCK a\nend",
  "if $C then\n  $BLOCK\nend",
  "if $C then\n  $BLOCK\nelseif $C then\n  $BLOCK\nelse\n  $BLOCK\nend",
  "for i = 1, $N do\n  $LOOP i\nend",
  "for i = slow(3), $E % 2, slow(-2) do\n  $LOOP i\nend",
  "for i = math.maxinteger - 1, math.maxinteger do\n  $LOOP i\nend",
  "for share = 0.1, 0.35, 0.1 do\n  print($P, share)\n  $LOOP\nend",
  "do\n  local turn = 0\n  while turn < slow(2) do\n    turn = turn + 1\n    $LOOP\n  end\nend",
  [[
do
  local turn = 0
  repeat
    turn = turn + 1
    local last = turn >= $N
    do
      $LOOP
    end
  until slow(last)
end]],
  [[
for i = 1, 2 do
  do
    if $C then goto continue$L end
    $LOOP i
  end
  ::continue$L::
end]],
  [[
do
  local turn = 0
  ::again$L::
  turn = turn + 1
  do
    $BLOCK
  end
  if turn < 2 then goto again$L end
end]],
  [[
do
  for i = 1, 2 do
    for _, a in ipairs({ $Q, $Q }) do
      $LOOP i a
      if $C then goto out$L end
    end
  end
  ::out$L::
end]],
  "for i, a in ipairs({ $E, $E }) do\n  $LOOP i a\nend",
  "for i, a in ipairs($T) do\n  if i > 2 then break end\n  $LOOP i a\nend",
  "for key, b in pairs({ $Q, north = $E, [true] = $Q }) do\n  print($P, key)\n  $LOOP b\nend",
  "for who, b in pairs({ [e] = $Q, [rpg.world] = $Q }) do\n  print($P, who.id)\n  $LOOP b\nend",
  "for key, c in next, { x = $Q, y = $Q, [7] = $Q } do\n  print($P, key)\n  $LOOP c\nend",
  [[
do
  local set = { axe = $Q, bow = $Q, [0.5] = $Q }
  for key, a in next, set do
    set[key] = nil
    print($P, key)
    $LOOP a
  end
end]],
  'for word, digit in ("ab1 c2 def3"):gmatch("(%a+)(%d)") do\n  print($P, word, digit)\n  $LOOP\nend',
  'for i in string.gmatch("ab", "()x*") do\n  $LOOP i\nend',
  'for i, c in utf8.codes("\\u{e9}a\\u{20ac}") do\n  $LOOP i c\nend',
  "for i, b in countdown($N) do\n  $LOOP i b\nend",
  "for i in up_to, 2, 0 do\n  $LOOP i\nend",
  "for i in up_to, 2, 0, closer($P) do\n  $LOOP i\nend",
  'do\n  local words = ("one two"):gmatch("%a+")\n  print($P, words())\n  $BLOCK\n  print($P, words())\nend',
  "print($P, pcall(function(a)\n  $PROTECTED a\nend, $E))",
  "print($P, xpcall(function(b)\n  $PROTECTED b\nend, function(why) return why .. $Q end, $E))",
  [[
do
  local ok, why = pcall(function()
    local _ <close> = closer($P)
    $BLOCK
    error({ code = slow($Q) })
  end)
  print($P, ok, why.code)
end]],
  [[
print($P, xpcall(function()
  local _ <close> = closer($P)
  local _ <close> = setmetatable({}, { __close = function(_, why) print($P, why, $Q) end })
  $BLOCK
  error("spilt", 0)
end, function(why) return why .. $N end))]],
  "for i, a in pairs(setmetatable({}, { __pairs = function() return ipairs({ $Q, $Q }) end })) do\n  $LOOP i a\nend",
  "print($P, purse <= Purse.new($N), 2 ^ purse)",
  "print($P, (pcall(function()\n  $BLOCK\n  return slow(nil) + 1\nend)))",
  [[
do
  local c = $E
  local _ <close> = setmetatable({}, { __close = function() print($P, c, $Q) end })
  local limit <const> = $E
  $BLOCK c
  print($P, limit)
end]],
  [[
do
  local function spread(a, ...)
    do
      $BLOCK a
    end
    return select("#", ...), a, ...
  end
  print($P, spread($E, nil, $E, nil))
end]],
  [[
do
  local function descend(i, b)
    if i > 0 then b = b + descend(i - 1, b + 1) end
    $FUNCTION i b
  end
  print($P, descend(1, $E))
end]],
  [[
do
  local a = $E
  local function bump(by) a = a + by end
  local function read() return a end
  $BLOCK a
  bump(slow($N))
  print($P, a, read())
end]],
  "local c = $E\n$S = function(b)\n  c = c + 1\n  $STORED b c\nend",
  [[
do
  local b = $E
  $S = function(by) b = b + by; return b end
  $S = function(by) return slow(b) + b + by end
  $BLOCK b
end]],
  [[
do
  local readers = {}
  for i = 1, 2 do
    local a = $E
    readers[i] = function() a = a + i; return a end
    $BLOCK i a
  end
  print($P, readers[1](), readers[2](), readers[1]())
end]],
  'do\n  local rage = rpg.own(e:apply("rage"))\n  $BLOCK\n  print($P, rage.stacks, rage:remove(), e.attack)\nend',
  'do\n  local pet = rpg.spawn("pet")\n  $BLOCK\n  pet:despawn()\n  $W\n  print($P, pet.id, pet.valid)\nend',
}

-- Whole lines, put between any two lines of a script. None changes what it prints.
local PATCHES = {
  "-- A remark with rpg.wait(1) in it.",
  "--[[ A remark\nof two lines. ]]\n",
  "local patch$L = $N",
  "local patch$L = { $N }",
  "local function patch$L() return $N end",
  "patch_local($N)",
  "patch_global()",
  "if patch_global() then patch_local($N) end",
  "for _ = 1, 2 do patch_local($N) end",
}
local NEW_DEFINITIONS = {
  'rpg.stat("patch$L", { base = $N })',
  'rpg.buff("patch$L", { on_start = function() patch_global() end })',
  'rpg.event("patch$L")\nrpg.rule("patch$L", { on = "patch$L", run = function() rpg.wait() end })',
}
local PATCH_PRELUDE = "local function patch_local(n) return n end\nfunction patch_global() return true end"

-- ---- Filling them in ----

--- A scope says what the code at some place can use:
---   dice, counter   shared by the whole script
---   integers        the names of the locals
---   functions       the names that $F can be
---   exit            a statement that leaves the block early, if there is one
---   is_stored       in a closure that $S can hold. It calls no $S or $F, so that every recursion ends
---   depth, terms    how much further statements and expressions may nest
local function within(scope, changes)
  return setmetatable(changes, { __index = scope })
end

local function with_names(names, text)
  local all = { table.unpack(names) }
  for name in text:gmatch("%a+") do
    all[#all + 1] = name
  end
  return all
end

local function next_number(scope)
  scope.counter.last = scope.counter.last + 1
  return scope.counter.last
end

local expand

local function pick_usable(scope, templates)
  while true do
    local template = scope.dice:pick(templates)
    local lacks_function = template:find("$F(", 1, true) and (scope.is_stored or #scope.functions == 0)
    if not lacks_function and not (scope.is_stored and template:find("$S or", 1, true)) then
      return template
    end
  end
end

local function pick_integer(scope)
  return scope.dice:pick(#scope.integers > 0 and not scope.dice:one_in(4) and scope.integers or SHARED_INTEGERS)
end

local parts = {}

function parts.Q(scope)
  return scope.dice:one_in(3) and expand(scope, scope.dice:pick(QUIET)) or pick_integer(scope)
end

function parts.E(scope)
  if scope.terms <= 0 or scope.dice:roll(5) <= 3 then
    return parts.Q(scope)
  end
  return expand(within(scope, { terms = scope.terms - 1 }), pick_usable(scope, EXPRESSIONS))
end

function parts.C(scope)
  if scope.terms <= 0 then
    return parts.Q(scope) .. " % 3 > 0"
  end
  return expand(within(scope, { terms = scope.terms - 1 }), scope.dice:pick(CONDITIONS))
end

function parts.V(scope)
  local name = pick_integer(scope)
  return name == "i" and "kills" or name
end

function parts.W(scope) return expand(scope, scope.dice:pick(WAITS)) end
function parts.N(scope) return scope.dice:roll(3) end
function parts.F(scope) return scope.dice:pick(scope.functions) end
function parts.S(scope) return scope.dice:pick(PLACES) end
function parts.T(scope) return scope.dice:pick(LISTS) end
function parts.P(scope) return ('"p%d"'):format(next_number(scope)) end

--- Every block waits somewhere, and ends by printing its locals, so that a wrong one shows.
local function statements(scope)
  local lines, count = {}, scope.dice:roll(2) + scope.depth // 2
  local wait_before = scope.dice:roll(count)
  for place = 1, count do
    if place == wait_before then
      lines[#lines + 1] = parts.W(scope)
    end
    local is_compound = scope.depth > 0 and scope.dice:one_in(2)
    local template = pick_usable(scope, is_compound and COMPOUND_STATEMENTS or SIMPLE_STATEMENTS)
    lines[#lines + 1] = expand(within(scope, { depth = scope.depth - 1 }), template)
    scope.integers = with_names(scope.integers, template:match("^local ([abc, ]+) =") or "")
    if scope.exit and scope.dice:one_in(4) then
      lines[#lines + 1] = expand(scope, "if $C then " .. scope.exit .. " end")
    end
  end
  local shown = { parts.P(scope) }
  for _, name in ipairs({ "a", "b", "c", "i" }) do
    shown[#shown + 1] = table.concat(scope.integers):find(name) and name or nil
  end
  lines[#lines + 1] = "print(" .. table.concat(shown, ", ") .. ")"
  return table.concat(lines, "\n")
end

local bodies = {}

function bodies.BLOCK(scope)
  scope.exit = false -- it may be the body of a function, inside a loop
  return statements(scope)
end

function bodies.LOOP(scope)
  scope.exit = "break"
  return statements(scope)
end

function bodies.FUNCTION(scope)
  scope.exit = "return $E"
  return statements(scope) .. expand(scope, "\nreturn $E")
end

function bodies.PROTECTED(scope)
  scope.exit = 'error("failed " .. $E, 0)'
  return statements(scope) .. expand(scope, scope.dice:pick({ "\nreturn $E, nil, $Q", "\n" .. scope.exit }))
end

function bodies.STORED(scope)
  scope.is_stored = true
  return bodies.FUNCTION(scope)
end

function expand(scope, template)
  if template:find("$L%f[^%u]") then
    template = template:gsub("$L%f[^%u]", next_number(scope))
  end
  template = template:gsub("$(%u)%f[^%u]", function(letter) return parts[letter](scope) end)
  return (template:gsub("( *)$(%u+)([ %l]*)", function(indent, kind, names)
    local body = bodies[kind](within(scope, { integers = with_names(scope.integers, names) }))
    return indent .. body:gsub("\n", "\n" .. indent)
  end))
end

local function make_script(scope)
  local pieces = { expand(scope, PRELUDE) }
  for number = 1, scope.dice:roll(3) - 1 do
    local name = "helper" .. number
    pieces[#pieces + 1] = expand(within(scope, { depth = 1 }), (scope.dice:pick(FUNCTIONS):gsub("NAME", name)))
    scope.functions[number] = name
  end
  for number = 1, 1 + scope.dice:roll(3) do
    pieces[#pieces + 1] = expand(scope, (scope.dice:pick(RULES):gsub("NAME", "rule" .. number)))
  end
  pieces[#pieces + 1] = expand(scope, START)
  return table.concat(pieces, "\n") .. "\n"
end

--- Nothing may follow a `return` or stand inside a table constructor, and a `goto` may not jump over a local.
local function has_room_between(above, below)
  return not (above:find("^ *return") or above:find("[{,]$") or above:find("::$") or below:find("::$"))
end

local function patch(scope, script)
  local lines, above = { PATCH_PRELUDE }, ""
  for line in script:gmatch("[^\n]+") do
    if has_room_between(above, line) and scope.dice:one_in(4) then
      local is_top_level = line:find("^%a") and not line:find("^end")
      local templates = is_top_level and scope.dice:one_in(2) and NEW_DEFINITIONS or PATCHES
      lines[#lines + 1] = line:match("^ *") .. expand(scope, scope.dice:pick(templates))
    end
    lines[#lines + 1], above = line, line
  end
  return table.concat(lines, "\n") .. "\n"
end

--- Gives a script, and the same after a harmless patch. Each only defines; its local function `start` begins the play.
return function(seed)
  local scope = { dice = dice.new(seed), counter = { last = 0 }, integers = {}, functions = {}, depth = 2, terms = 2 }
  local script = make_script(scope)
  return script, patch(scope, script)
end
