-- Every part of a good call is replaced in turn by every kind of wrong value.
-- Whatever comes of it, nothing crashes, and the host finds the world whole.
local cases = require "cases"

local NAN = 0 / 0
local function nothing() end

local function define()
  rpg.buff("mark", { duration = 9, period = 1, shield = 5, max_stacks = 9, params = { power = 1 }, tags = { "bad" } })
  rpg.trait("talent", { params = { power = 1 } })
  rpg.item("ring", { slot = "finger" })
  rpg.affix("keen", { kind = "prefix", params = { power = { 1, 2 } } })
  rpg.damage_type("fire")
  rpg.archetype("wolf")
end

local function make_handles(hero)
  return {
    entity = hero, effect = hero:apply("mark"), modifier = hero:modify({ "attack", add = 1 }),
    watcher = hero:watch("level", nothing), grant = hero:grant("talent"), timer = hero:emit_after(9, "ping"),
    display = rpg.display({ of = hero, text = "hi" }),
  }
end

--- Gives handles that are live, that have ended and that a reset has outdated; and the wrong values.
local function prepare(hero)
  define()
  local outdated = make_handles(hero)
  hero = cases.world()
  define()
  local ended = make_handles(hero)
  ended.entity:despawn()
  rpg.tick(2)
  hero = rpg.spawn("hero")
  local live = make_handles(hero)
  local ring, deep, trap = {}, {}, setmetatable({}, { __index = error, __newindex = error, __len = error })
  ring[1], ring.base, ring.tags = ring, ring, ring
  for _ = 1, 500 do
    deep = { deep }
  end
  local wrong = table.pack(nil, true, false, 0, -1, 0.5, 9e12, -9e12, math.maxinteger, math.mininteger, math.huge, NAN,
    "", "nope", "attack", "1 +", "a\0b", "\xff", ("x"):rep(5000), {}, { 1 }, { {} }, { "a", nil, "b" }, { [0] = 1 },
    { [true] = true }, { x = {} }, ring, deep, trap, nothing, hero.tags, live.effect.params, hero:explain("attack"),
    rpg.world, live.effect, live.modifier, ended.entity, ended.effect, outdated.entity, outdated.display)
  return live, ended, outdated, wrong
end

--- A name that is new each time.
local NEW = function() end
local names = 0

local function copy(value)
  if value == NEW then
    names = names + 1
    return "n" .. names
  elseif type(value) ~= "table" then
    return value
  end
  local result = {}
  for key, part in pairs(value) do
    result[key] = copy(part)
  end
  return result
end

--- Calls `visit(arguments, where, wrong_value)` with each part of `good`, at any depth, spoilt in turn.
local function spoil(good, wrong, visit, path)
  path = path or {}
  local function at_path(whole)
    for _, key in ipairs(path) do
      whole = whole[key]
    end
    return whole
  end
  for key, part in pairs(at_path(good)) do
    for i = 1, wrong.n do
      local arguments = copy(good)
      at_path(arguments)[key] = wrong[i]
      visit(arguments, table.concat(path, ".") .. "." .. key, wrong[i])
    end
    if type(part) == "table" then
      table.insert(path, key)
      spoil(good, wrong, visit, path)
      table.remove(path)
    end
  end
end

--- An error is the API's own text, and NaN is right nowhere.
local function judge(what, value, ok, message)
  if ok then
    assert(value == value, what .. " took NaN")
  else
    assert(type(message) == "string" and not message:find("attempt to"), ("%s: %s"):format(what, message))
  end
end

local function try(name, action, good, wrong, receiver)
  local function call(arguments)
    if receiver then
      return pcall(action, receiver(), table.unpack(arguments, 1, #good))
    end
    return pcall(action, table.unpack(arguments, 1, #good))
  end
  local ok, message = call(copy(good))
  assert(ok, ("%s: %s"):format(name, message))
  spoil(good, wrong, function(arguments, where, value) judge(name .. " " .. where, value, call(arguments)) end)
end

local function item()
  return { base = "ring", level = 1, affixes = { { name = "keen", params = { power = 1 } } } }
end

local function modifier()
  return { "attack", more = 1, when = "alive", only = { "fire" }, part = "inc", priority = 1 }
end

local definitions = {
  stat = { NEW, { base = 1, min = 0, max = "attack", round = "ceil", tags = { "a" } } },
  flag = { NEW, { base = true } },
  resource = { NEW, { max = 5, start = 1, regen = 1, on_max_change = "ratio", each = "a" } },
  var = { NEW, 1 },
  event = { NEW },
  damage_type = { NEW, { scale = "attack", taken = "amount" } },
  archetype = { NEW, { tags = { "a" }, traits = { "talent" }, buffs = { "mark" }, items = { item() }, hp = 5, x = 1 } },
  buff = { NEW, { duration = 1, max_stacks = 2, instances = "many", refresh = "keep", reset_period = true,
    expire = "one", keep_on_death = true, live = true, ends_with_source = true, group = "g", strength = 1 } },
  trait = { NEW, { each = "none", params = { power = 1 }, when = "alive", immune = { "a" }, priority = 1,
    reentrant = true, modifiers = { { tag = "a", add = 1 } }, on_ping = nothing, watch = { hp = nothing } } },
  item = { NEW, { slot = "s", max_prefixes = 1, max_suffixes = 1, shield = { amount = 1, type = "fire" }, period = 1,
    heal = 1, damage = { amount = 1, type = "fire", tags = { "a" } }, rules = { { on = "ping", run = nothing } },
    aura = { buff = "mark", radius = 1, affects = "all", linger = 1, each = "a", params = { power = 1 } } } },
  affix = { NEW, { kind = "suffix", group = "g", level = 1, max_level = 2, weight = { { "a", 1 } }, text = "{power}",
    params = { power = { 1, 2, step = 1 } }, modifiers = { { "attack", inc = 1, scope = "item" } } } },
  rule = { NEW, { each = "a", when = { "alive", nothing }, busy = "queue", loop = true, on_load = "drop",
    run = nothing } },
}

local function functions(hero)
  return {
    spawn = { "e", { archetype = "wolf", team = 1, attack = 1, level = 1 } },
    entity = { 1 }, find = { "hero" }, entities = { "a" }, near = { { x = 1, y = 1, z = 1 }, 5, "a" },
    query = { { from = hero, radius = 5, toward = { x = 1 }, angle = 90, tag = "a", affects = "allies", team = 1,
      limit = 2 } },
    set_relation = { 1, 2, "neutral" }, relation = { 1, 2 },
    make = { "ring", { level = 1, affixes = { "keen" } } }, roll = { "ring", { level = 1, affixes = 1 } },
    describe = { item() }, displays = { hero }, random = { 1, 5 }, chance = { 0.5 }, metric = { "m", 1 },
    stop = { "over" }, definitions = { "buff" }, definition = { "buff", "mark" },
    display = { { kind = "k", of = hero, text = "{hp}", values = { size = 1 }, when = "alive", live = false,
      audience = "owner" } },
  }
end

local function methods(hero)
  local query = { tags = { "a" }, base = 1 }
  return {
    entity = {
      is = { "a" }, add_tag = { "a" }, remove_tag = { "a" }, distance = { hero }, despawn = {}, base = { "attack" },
      set_base = { "attack", 1 }, max = { "hp" }, eval = { "hp" }, watch = { "hp", nothing }, stop_chase = { "x" },
      chase = { "x", 1, { duration = 1 } }, modify = { modifier(), "label" }, get = { "attack", query },
      explain = { "attack", query }, heal = { 1, { source = hero, tags = { "a" } } }, revive = { 1 },
      take_damage = { { fire = 1 }, { source = hero, tags = { "a" }, raw = true } }, emit = { "ping", {} },
      emit_after = { 1, "ping", {} }, has = { "mark" }, buff = { "mark" }, buffs = { "bad" }, stacks = { "mark" },
      apply = { "mark", { source = hero, stacks = 1, duration = 1, params = { power = 1 } } },
      remove_buff = { "mark" }, dispel = { "bad", 1, { source = hero } }, clear_buffs = { { keep = { "a" } } },
      grant = { "talent", { params = { power = 1 } } }, revoke = { "talent" }, equip = { item(), "finger" },
      unequip = { "finger" }, item = { "finger" }, equipment = {},
    },
    effect = { set_params = { { power = 1 } }, add_stacks = { 1 }, remove = {} },
    modifier = { remove = {} }, watcher = { remove = {} }, grant = { remove = {} }, timer = { remove = {} },
    display = { remove = {} },
  }
end

local FIELDS = {
  "id", "name", "valid", "alive", "team", "x", "tags", "data", "attack", "hp", "level", "owner", "source", "active",
  "params", "stacks", "remaining", "period", "shield", "paused", "item", "slot", "kind", "of", "audience", "text",
  "values", "visible",
}

local function get(object, key) return object[key] end
local function set(object, key, value) object[key] = value end

local all = {}

for name, good in pairs(definitions) do
  all["rpg." .. name] = function(hero)
    try(name, rpg[name], good, (select(4, prepare(hero))))
  end
end

function all.functions(hero)
  local live, _, _, wrong = prepare(hero)
  for name, good in pairs(functions(live.entity)) do
    try(name, rpg[name], good, wrong)
  end
end

-- This one finds functions by itself. A reset would end the trial, and a large count of ticks is no mistake.
all["every function, without good arguments"] = function(hero)
  local wrong = select(4, prepare(hero))
  for name, action in pairs(rpg) do
    for i = 1, type(action) == "function" and wrong.n or 0 do
      local value = wrong[i]
      if not (name == "reset" and (value == nil or type(value) == "table") or name == "tick" and tonumber(value)) then
        judge(name, nil, pcall(action, value))
        judge(name, nil, pcall(action, "nope", value, value))
      end
    end
  end
end

function all.waits(hero)
  local live, _, _, wrong = prepare(hero)
  local tried = 0
  rpg.event("try")
  rpg.rule("try", { on = "try", run = function(_, ev)
    tried = tried + 1
    judge(ev.what, ev.value, pcall(ev.action, table.unpack(ev.arguments, 1, 2)))
  end })
  for name, good in pairs({ wait = { 1, "abort_when_false" }, wait_until = { { "level > 0" }, 1 }, own = { live.timer },
    wait_event = { "ping", { of = live.entity, timeout = 1 } } }) do
    spoil(good, wrong, function(arguments, where, value)
      rpg.world:emit("try", { what = name .. where, action = rpg[name], arguments = arguments, value = value })
    end)
  end
  rpg.tick(3)
  cases.equal(tried, 10 * wrong.n)
  cases.equal(#rpg.errors(), 0)
end

function all.arguments_of_methods(hero)
  local live, _, _, wrong = prepare(hero)
  local receivers = {
    entity = function() return rpg.spawn("e", { buffs = { "mark" } }) end,
    effect = function() return live.entity:apply("mark") end,
  }
  for class, receiver in pairs(receivers) do
    for name, good in pairs(methods(live.entity)[class]) do
      try(name, live[class][name], good, wrong, receiver)
    end
  end
end

function all.receivers_of_methods(hero)
  local live, ended, outdated, wrong = prepare(hero)
  for class, of_class in pairs(methods(live.entity)) do
    for name, good in pairs(of_class) do
      local method = live[class][name]
      for i = 1, wrong.n do
        if type(wrong[i]) ~= "userdata" then
          cases.raises("colon", method, wrong[i], table.unpack(good))
        end
      end
      for other in pairs(live) do
        if other ~= class then
          cases.raises("colon", method, live[other], table.unpack(good))
        end
        for _, stale in ipairs({ ended[other], outdated[other] }) do
          local ok, result = pcall(method, stale, table.unpack(good))
          judge(name, nil, ok, result)
          assert(not (ok and result), name .. " worked on a stale " .. other)
        end
      end
    end
  end
end

function all.fields(hero)
  local live, ended, outdated, wrong = prepare(hero)
  local views = { live.entity.tags, live.effect.params, live.effect.tags, rpg }
  for _, objects in ipairs({ views, ended, outdated, live }) do
    for _, object in pairs(objects) do
      for i = 1, wrong.n do
        judge("a key", nil, pcall(get, object, wrong[i]))
        judge("tostring", nil, pcall(tostring, object))
        for _, field in ipairs(object == rpg and {} or FIELDS) do
          judge(field, nil, pcall(get, object, field))
          judge(field, nil, pcall(set, object, field, wrong[i]))
        end
      end
    end
  end
end

function all.what_hooks_leave_in_events(hero)
  local live, _, _, wrong = prepare(hero)
  local spoil_event
  local function hook(_, ev) spoil_event(ev) end
  rpg.trait("vandal", { on_taking_damage = hook, on_taking_heal = hook, on_receiving_buff = hook,
    on_took_damage = hook })
  for _, field in ipairs({ "amount", "parts", "tags", "cancel", "duration", "stacks", "type", "source", "fire" }) do
    for i = 1, wrong.n do
      spoil_event = function(ev) (field == "fire" and ev.parts or ev)[field] = wrong[i] end
      local victim = rpg.spawn("victim", { traits = { "vandal" } })
      victim:apply("mark", { source = live.entity })
      victim:take_damage(9, { type = "fire" })
      victim:heal(1)
    end
  end
  cases.reported("script", "vandal")
end

cases.run(all)
