-- Does random things to a random world through the public API, and checks the manual's promises.
-- Usage: rpgrun random_world.lua SEED STEPS [deep]
-- It prints a line for each step. `deep` also drives hooks into the nesting limit.
-- A broken promise prints a line that starts with VIOLATION, and fails the run at its end.
local rpg = require "rpg"
local SEED, STEPS, DEEP = math.tointeger(tonumber(arg[1] or 1)), tonumber(arg[2] or 200), arg[3] == "deep"

---- Dice. Hooks draw from them too, so one hook out of order changes every later line.
local state = SEED
local function int(low, high)
  state = state * 6364136223846793005 + 1442695040888963407
  return low + (state >> 33) % (high - low + 1)
end
local function odds(percent) return int(1, 100) <= percent end
local function one(list) return #list > 0 and list[int(1, #list)] or nil end
local function maybe(percent, value) if odds(percent) then return value end end
local function some(most, make)
  local list = {}
  for i = 1, int(0, most) do list[i] = make() end
  return list
end
local function words(text)
  local list = {}
  for word in text:gmatch "%S+" do list[#list + 1] = word end
  return list
end
local function seconds() return int(1, 12) / 40 end   -- 1.5 to 18 ticks

---- The trace.
local step, notes, violations = 0, {}, 0
local function note(...)
  local parts = table.pack(...)
  for i = 1, parts.n do parts[i] = tostring(parts[i]) end
  notes[#notes + 1] = table.concat(parts, ":")
end
local function check(holds, promise, detail)
  if holds then return end
  violations = violations + 1
  print(("VIOLATION %s (%s) at step %d"):format(promise, detail, step))
end

---- Values and formulas.
local STATS, FLAGS, TYPES = words "s1 s2 s3 s4 max_hp max_mp", words "f1 f2", words "untyped fire ice"
local BUFFS, TRAITS = words "b1 b2 b3 b4 b5 b6 b7 b8 b9 b10", words "t1 t2 t3"
local ITEMS, AFFIXES, SLOTS = words "i1 i2 i3", words "a1 a2 a3", words "hand head"
local TAGS, EVENTS = words "good bad bad.stun bad.dot", words "ping pong"
local NUMBERS, WATCHED = words "s1 s2 s3 s4 max_hp max_mp hp mp v", words "s1 s2 max_hp hp mp f1 v"

local function number(in_buff)
  local kind = int(1, in_buff and 7 or 5)
  if kind <= 2 then return tostring(int(-5, 20)) end
  if kind == 3 then return ("%s * %s"):format(int(-3, 6) / 10, one(NUMBERS)) end
  if kind == 4 then return ("min(%s, %d) / 3"):format(one(NUMBERS), int(1, 40)) end
  if kind == 5 then return ("pick(%s, world.v, %d)"):format(one(FLAGS), int(0, 9)) end
  if kind == 6 then return "p * stacks" end
  return "0.25 * source." .. one(STATS)
end
local function condition()
  local kind = int(1, 5)
  if kind == 1 then return one { "f1", "not f2", "alive", "hp < 0.5 * max_hp" } end
  if kind == 2 then return ("has('%s')"):format(one(odds(50) and TAGS or BUFFS)) end
  if kind == 3 then return ("stacks_of('%s') < 2"):format(one(BUFFS)) end
  return ("%s %s %d"):format(one(NUMBERS), one { "<", ">=" }, int(0, 40))
end
local function modifier(in_buff, in_item)
  if odds(15) then return { one(FLAGS), set = odds(60), priority = maybe(30, 1), when = maybe(40, condition()) } end
  local m = odds(15) and { tag = "core" } or { one(STATS) }
  local op = one(words "add add add inc inc more more final base at_least at_most set")
  m[op] = (op == "inc" or op == "more") and ("clamp((%s) / 20, -0.8, 1)"):format(number(in_buff)) or number(in_buff)
  if op == "more" then m.part = maybe(25, one { "flat", "inc" }) end
  m.when, m.only, m.priority = maybe(35, condition()), maybe(10, { "fire" }), maybe(20, int(-1, 1))
  if in_item and (op == "inc" or op == "more") and not m.part then m.scope = maybe(50, "item") end
  return m
end

for i = 1, 4 do
  rpg.stat(STATS[i], { base = i > 1 and odds(30) and STATS[i - 1] .. " / 2" or int(0, 30), min = maybe(40, 0),
    max = maybe(40, 200), round = one(words "none none floor ceil nearest"), tags = maybe(50, { "core" }) })
end
rpg.stat("max_hp", { base = one { 60, "40 + s1" }, min = maybe(70, 1), max = 5000 })
rpg.stat("max_mp", { base = 30, max = 5000 })
for _, name in ipairs(FLAGS) do rpg.flag(name, { base = odds(30) }) end
rpg.var("v", 0)
local FOLLOW = words "clamp ratio shift"
rpg.resource("hp", { max = "max_hp", life = true, regen = maybe(50, int(-20, 20)), on_max_change = one(FOLLOW) })
rpg.resource("mp", { max = "max_mp", start = maybe(50, 5), regen = maybe(50, "s2"), on_max_change = one(FOLLOW) })
rpg.damage_type("fire", { scale = "s1" })
rpg.damage_type("ice", { taken = "amount - clamp(s2 - source.s3, 0, 5)" })
for _, name in ipairs(EVENTS) do rpg.event(name) end

---- Random actions. Each takes an entity that may be dead or gone.
local everyone, lives, handles = {}, {}, {}   -- all that were spawned; revivals and deaths by id; things to remove
local fuel, depth = 0, 0                      -- how many more actions hooks may take in this step; their nesting
local function anyone() return odds(92) and one(rpg.entities()) or one(everyone) end
local function life_of(e)
  lives[e.id] = lives[e.id] or { begun = 1, hook = 0, rule = 0 }
  return lives[e.id]
end
local function kept(handle) handles[#handles + 1] = handle end

local react
local specs = {}                              -- the buffs' definitions
local ACTIONS, WEIGHTED = {}, {}
local function action(name, weight, f)
  ACTIONS[name] = f
  for _ = 1, weight do WEIGHTED[#WEIGHTED + 1] = name end
end
action("apply", 12, function(e)
  local name = one(BUFFS)
  local buff, reason = e:apply(name, { source = maybe(70, anyone()), stacks = specs[name].max_stacks and maybe(25, 2),
    duration = maybe(15, odds(90) and seconds() or 0), params = maybe(25, { p = int(0, 6) }) })
  return buff and buff.valid, reason
end)
action("remove", 2, function(e) return e:remove_buff(one(BUFFS)) end)
action("dispel", 2, function(e) return e:dispel(one(TAGS), maybe(50, int(1, 2))) end)
action("stack", 2, function(e)
  local buff = e.valid and one(e:buffs())
  if buff then buff:add_stacks(one { -2, -1, 1 }) end
end)
action("tune", 2, function(e)
  local buff, kind = e.valid and one(e:buffs()), int(1, 5)
  if not buff then return end
  if kind == 1 then buff.remaining = maybe(85, odds(70) and seconds() or 0)
  elseif kind == 2 then buff.paused = not buff.paused
  elseif kind == 3 and specs[buff.name].period then buff.period = int(0, 10) / 100
  elseif kind == 4 and buff.shield then buff.shield = int(0, 3) * 5
  else buff:set_params { p = int(0, 6) } end
end)
action("clear", 2, function(e)
  local keep = maybe(30, one(TAGS))
  local count, reason = e:clear_buffs { keep = keep }
  if e.valid then check(#e:buffs() == (keep and #e:buffs(keep) or 0), "a clear leaves nothing", e.id) end
  return count, reason
end)
action("damage", 6, function(e)
  if odds(20) then return e:take_damage({ fire = int(0, 20), ice = int(0, 20) }, { source = anyone() }) end
  return e:take_damage(int(0, 45), { source = maybe(80, anyone()), type = one(TYPES), raw = maybe(15, true) })
end)
action("heal", 2, function(e) return e:heal(int(0, 30), { source = maybe(50, anyone()) }) end)
action("revive", 4, function(e)
  if e.alive or not e.valid then return end
  life_of(e).begun = life_of(e).begun + 1
  return e:revive(maybe(50, int(1, 30)))
end)
action("assign", 3, function(e) e[one(words "hp mp v x team")] = one { 0, 1, 1, 3, 8, 30 } end)
action("world", 1, function() rpg.world.v = int(0, 9) end)
action("base", 1, function(e) e:set_base(one(STATS), int(0, 60)) end)
action("modify", 1, function(e) kept((e:modify(modifier()))) end)
action("watch", 1, function(e)
  local name = one(WATCHED)
  kept((e:watch(name, function(new, old)
    check(new ~= old, "a watcher sees a real change", name)
    note("watch", e.id, name, new)
    react(e)
  end)))
end)
action("drop", 3, function()
  if #handles > 0 then table.remove(handles, int(1, #handles)):remove() end
end)
action("equip", 2, function(e)
  local item = { base = one(ITEMS), level = 1,
    affixes = some(2, function() return { name = one(AFFIXES), params = { p = int(1, 5) } } end) }
  local old, reason = e:equip(item, one(SLOTS))
  return old and old.base, reason
end)
action("unequip", 1, function(e) e:unequip(one(SLOTS)) end)
action("grant", 1, function(e) kept((e:grant(one(TRAITS), { params = { p = int(1, 5) } }))) end)
action("revoke", 1, function(e) e:revoke(one(TRAITS)) end)
action("emit", 3, function(e) return select(2, e:emit(one(EVENTS))) end)
action("later", 1, function(e) kept((e:emit_after(seconds(), one(EVENTS)))) end)
action("chase", 1, function(e)
  e:chase(one(words "x v mp hp"), int(0, 12), odds(50) and { rate = 40 } or { duration = seconds() })
end)
action("despawn", 1, function(e) if odds(50) then e:despawn() end end)
action("spawn", 2, function()
  if #rpg.entities() >= 5 then return end
  local e, reason = rpg.spawn("e", { archetype = maybe(30, "kit"), tags = { one { "red", "blue" } },
    team = int(0, 1), x = int(0, 8) })
  if not e then return nil, reason end
  everyone[#everyone + 1] = e
  return e.id
end)

local function act(e, name)
  name = name or one(WEIGHTED)
  if not e then return end
  note(name .. "(" .. e.id)
  local result, reason = ACTIONS[name](e)
  notes[#notes + 1] = ("%s)"):format(tostring(reason or result == nil and "" or result))
end
-- What a hook, watcher or run does. Fuel bounds the fan-out; without `deep` the nesting stays under the limit.
function react(e, favourite)
  depth = depth + 1
  for _ = 1, int(DEEP and 1 or 0, 2) do
    if fuel > 0 and (DEEP or depth < 12) then
      fuel = fuel - 1
      act(odds(70) and e or anyone(), maybe(50, favourite))
    end
  end
  depth = depth - 1
end

---- Rules.
local HEARD = words [[ping pong spawned despawned took_damage dealt_damage took_heal died killed revived gained_buff
  lost_buff equipped]]
local function pause()
  local kind = int(1, 6)
  if kind == 1 then return rpg.wait() end
  if kind == 2 then return rpg.wait_until(condition(), seconds()) end
  if kind == 3 then
    return rpg.wait_event(one(HEARD), { of = maybe(40, one(rpg.entities())), timeout = seconds() }) ~= nil
  end
  return rpg.wait(seconds(), ({ "abort_when_false", "restart_when_true" })[kind - 3])
end
local function rule(name)
  local on, busy, waits, owns = maybe(60, one(HEARD)), one(words "drop parallel restart queue"), int(0, 2), odds(30)
  local when = (not on or odds(40)) and condition() or nil
  if when and odds(30) then
    local formula = when
    when = function(e) return e.valid and e:eval(formula) end
  end
  return { on = on, when = when, busy = busy, loop = not on and odds(25) or nil, run = function(e, _, self)
    note(name, e.id)
    if owns and fuel > 0 then fuel = fuel - 1; rpg.own((e:apply(one(BUFFS)))) end
    for i = 0, waits do
      local before = rpg.now()
      if i > 0 then note(name .. "+", e.id, (pause())) end
      check(not self or rpg.now() == before or self.valid, "no run outlives its effect", name)
      react(e)
    end
  end }
end

---- Effects. Every instance gets an entry in the ledger, by way of its `data`.
local HOOKS = words [[ping pong spawned despawned dealing_damage incoming_damage taking_damage dealt_damage
  took_damage taking_heal took_heal dying died killed revived receiving_buff gained_buff lost_buff equipped unequipped]]
local ledger = {}
local function entry(self)
  if not self.data.n then
    ledger[#ledger + 1] = { name = self.name, owner = self.owner, handle = self, starts = 0, finishes = 0 }
    self.data.n = #ledger
  end
  return ledger[self.data.n]
end
local function meddle(event, ev, e)
  if event == "dying" then e.hp = 5
  elseif event == "receiving_buff" then
    if odds(40) then ev.cancel = true elseif odds(60) then ev.duration = seconds() else ev.stacks = int(1, 3) end
  elseif event == "taking_heal" then ev.amount = int(0, 9)
  elseif event == "dealing_damage" or event == "incoming_damage" or event == "taking_damage" then
    if odds(25) then ev.cancel = true elseif odds(50) then ev.amount = int(0, 40) else ev.parts.ice = int(0, 9) end
  end
end
local function hook(event, in_buff)
  local favourite, busy = one(WEIGHTED), odds(DEEP and 90 or 60)
  return function(self, ev)
    local it, e = entry(self), self.owner
    note(it.name .. "." .. event, e.id, event == "finish" and ev or self.data.n)
    if event == "start" then
      it.starts = it.starts + 1
      check(it.starts == 1 and it.finishes == 0, "on_start once, and first", it.name)
    elseif event == "finish" then
      it.finishes = it.finishes + 1
      check(it.finishes == 1 and not self.valid, "on_finish once", it.name)
      check(it.starts == 1, "no on_finish without on_start", it.name)
    else
      check(it.starts == 1, "no hook before on_start", it.name .. "." .. event)
      check(self.valid and it.finishes == 0, "no hook on a finished effect", it.name .. "." .. event)
      if in_buff and event ~= "refresh" and event ~= "deactivate" then
        check(self.active, "no hook while dormant", it.name)
      end
    end
    -- The contract does not rule this out, so it is only marked in the trace.
    if event == "start" and not self.valid then note "START-FINISHED" end
    if event == "activate" or event == "deactivate" then
      check(it.mark ~= event, "on_activate and on_deactivate alternate", it.name)
      it.mark = event
    end
    if odds(20) then meddle(event, ev, e) end
    if in_buff and event ~= "finish" and odds(6) then self:remove() end
    if busy then react(e, favourite) end
  end
end
local function shield(in_buff)
  if odds(30) then return { resource = "mp", share = maybe(50, 0.4), type = maybe(30, one(TYPES)) } end
  return odds(50) and "5 * p" or { amount = number(in_buff), type = one(TYPES) }
end
local function effect(name, in_buff, in_item)
  local o = { params = { p = int(1, 5) }, priority = maybe(30, int(-1, 1)), reentrant = odds(30),
    modifiers = some(3, function() return modifier(in_buff, in_item) end), shield = maybe(20, shield(in_buff)),
    on_start = hook("start", in_buff), on_finish = hook("finish", in_buff) }
  for _, event in ipairs(some(4, function() return one(HOOKS) end)) do o["on_" .. event] = hook(event, in_buff) end
  if odds(30) then o.watch = { [one(WATCHED)] = hook("watch", in_buff) } end
  if odds(25) then o.rules = { rule(name .. ".rule") } end
  return o
end

for _, name in ipairs(BUFFS) do
  local o = effect(name, true)
  specs[name] = o
  o.duration, o.max_stacks = maybe(75, seconds()), maybe(60, int(1, 4))
  o.tags = some(2, function() return one(TAGS) end)
  o.instances, o.refresh = one(words "one one per_source many"), one(words "restart keep extend longest pandemic")
  o.expire, o.immune = one { "all", "one" }, maybe(12, { one(TAGS) })
  o.keep_on_death, o.live, o.on_refresh = odds(20), odds(25), maybe(50, hook("refresh", true))
  if odds(45) then
    o.period, o.reset_period, o.on_tick = int(1, 10) / 100, odds(30), maybe(60, hook("tick", true))
    o.damage, o.heal = maybe(50, { amount = number(true), type = one(TYPES) }), maybe(25, number(true))
  end
  if odds(35) then
    o.group, o.strength = one { "g1", "g2" }, number(true)
    o.on_activate, o.on_deactivate = hook("activate", true), hook("deactivate", true)
  end
  -- An aura grants a later buff, so auras chain but form no ring, which would be an error.
  local index = tonumber(name:sub(2))
  if index < #BUFFS and odds(20) then
    o.aura = { buff = BUFFS[int(index + 1, #BUFFS)], radius = one { 3, 6, "p + 1" },
      affects = one(words "allies enemies all"), linger = maybe(40, seconds()) }
  end
  rpg.buff(name, o)
end
for _, name in ipairs(TRAITS) do
  local o = effect(name)
  o.each = maybe(40, one { true, "red" })
  rpg.trait(name, o)
end
for i, name in ipairs(ITEMS) do
  local o = effect(name, false, true)
  o.slot = SLOTS[i % 2 + 1]
  rpg.item(name, o)
end
for _, name in ipairs(AFFIXES) do rpg.affix(name, effect(name, false, true)) end
rpg.archetype("kit", { traits = { one(TRAITS) }, buffs = { one(BUFFS), one(BUFFS) }, items = { one(ITEMS) } })
for i = 1, 5 do
  local o = rule("r" .. i)
  o.each = one { true, "red", "blue" }
  rpg.rule("r" .. i, o)
end

local function count_death(e, by)
  local life = life_of(e)
  life[by] = life[by] + 1
  check(life[by] <= life.begun, "one death per life", by .. " " .. e.id)
end
rpg.trait("mortal", { each = true, priority = 99, reentrant = true,
  on_died = function(self) count_death(self.owner, "hook") end })
rpg.rule("mortal", { on = "died", run = function(e) count_death(e, "rule") end })

---- What must hold whenever the main script has control.
-- A resource whose maximum has run away (a `loop` error) may be left above it.
local runaway = false
local function audit()
  local summary, pooled = {}, {}
  for _, e in ipairs(rpg.entities()) do
    check(e.hp >= 0 and (runaway or e.hp <= math.max(0, e.max_hp)), "resources within 0..max", "hp " .. e.id)
    check(e.mp >= 0 and (runaway or e.mp <= math.max(0, e.max_mp)), "resources within 0..max", "mp " .. e.id)
    check(e.alive == (e.hp > 0), "alive while life lasts", e.id)
    local values, leaders = {}, {}
    for i, name in ipairs(STATS) do
      values[i] = e[name]
      check(e:explain(name).value == values[i], "explain equals the read", name)
    end
    local fire = { tags = { "fire" }, base = 7 }
    check(e:explain("s1", fire).value == e:get("s1", fire), "explain equals the read", "get")
    for _, buff in ipairs(e:buffs()) do
      check(buff.valid and buff.stacks >= 1 and buff.data.n, "a pooled buff is live and has started", buff.name)
      local spec = specs[buff.name]
      check(e.alive or spec.keep_on_death, "buffs finish on death", buff.name)
      check(buff.stacks <= (spec.max_stacks or 1), "stacks within max_stacks", buff.name)
      if spec.group and buff.active then
        check(not leaders[spec.group], "one buff of a group acts", buff.name)
        leaders[spec.group] = true
      end
      pooled[buff.data.n or 0] = true
      values[#values + 1] = ("%s%s%d/%s"):format(buff.name, buff.active and "x" or "z", buff.stacks,
        buff.remaining or "")
    end
    summary[#summary + 1] = ("#%d %s %s %s"):format(e.id, e.hp, e.mp, table.concat(values, ","))
  end
  for n, it in ipairs(ledger) do
    if it.finishes == 0 and not it.reported then
      local live = it.owner.valid and it.handle.valid and (pooled[n] or not it.name:find "^b")
      check(live, "on_finish has run for what is gone", it.name)
      it.reported = not live
    end
  end
  return table.concat(summary, " ")
end
local function digest(text)
  local h = 0
  for i = 1, #text do h = (h * 131 + text:byte(i)) % 1000000007 end
  return h
end
local function over_maximum()
  for _, e in ipairs(rpg.entities()) do
    if e.hp > math.max(0, e.max_hp) or e.mp > math.max(0, e.max_mp) then return true end
  end
  return false
end
local function end_step()
  local codes = {}
  for _, problem in ipairs(rpg.errors()) do
    codes[problem.code] = true
    check(problem.code == "loop", "nothing but loops is reported", problem.code)
  end
  if codes.loop then note "LOOP" end
  runaway = codes.loop or (runaway and over_maximum())
  print(("%d t%d %s = %d"):format(step, rpg.now(), table.concat(notes, " "), digest(audit())))
  step, notes, fuel = step + 1, {}, DEEP and odds(15) and 150 or int(0, 25)
end

for _ = 1, 3 do act(rpg.world, "spawn") end
end_step()
while step <= STEPS do
  if #rpg.entities() < 2 then act(rpg.world, "spawn")
  elseif odds(30) then rpg.tick(int(1, 4))
  else act(anyone()) end
  end_step()
end
print(audit())
fuel = 0
for _, e in ipairs(rpg.entities()) do act(e, "despawn"); e:despawn() end
rpg.tick(2)
end_step()
print(("%d entities, %d effects, %d violations"):format(#everyone, #ledger, violations))
rpg.stop()
assert(violations == 0, "the contract was broken")
