-- The script API and the standard library, as the built module answers for them. Options and fields cannot be listed,
-- so each word of the sources is tried as one, and counts unless the error calls it unknown.
local surface = require "surface"

local WORDS = {}
local SOURCES = "bindings/lua/src/base/words.h engine/src/formula/calls.c engine/src/sim/events/event.c"
  .. " scripts/types/*.lua scripts/rpg/*.lua"
for word in surface.output_of("cat " .. SOURCES):gmatch("%f[%w_]%l[%l_]*%f[^%w_]") do
  WORDS[word], WORDS[word:gsub("^on_(.)", "%1")] = true, true
end
local KINDS = { "stat", "flag", "resource", "var", "damage_type", "event", "buff", "trait" }
-- These are refused in other words than "unknown".
local REFUSED = {
  ["functions of formulas"] = { "and", "or", "not", "true", "false" },
  ["options of an effect's rule"] = { "each" },
  ["options of rpg.archetype"] = { "alive" },
  ["options of rpg.spawn"] = { "alive" },
}
local NO_VALUE = coroutine.create(print) -- which no option takes, so that a try defines nothing

local found, rpg ---@type Surface, table

---@param try fun(word: string)
---@param word string
---@return boolean
local function is_known(try, word)
  local succeeded, message = pcall(try, word)
  return succeeded or not tostring(message):find("unknown [^']*'[%w_]-" .. word .. "'")
end

---@param group string
---@param try fun(word: string)
local function add_known(group, try)
  assert(not is_known(try, "zzz"), group .. " fails before it looks at the word, or takes any")
  for word in pairs(WORDS) do
    if is_known(try, word) then
      found:add(group, word)
    end
  end
  for _, word in ipairs(REFUSED[group] or {}) do
    found.groups[group][word] = nil
  end
end

---@param name string
---@param call fun(options: table)
local function add_options(name, call)
  add_known("options of " .. name, function(word) call({ [word] = NO_VALUE }) end)
end

---@param name string
---@param call fun(choice: string)
local function add_choices(name, call)
  local message = select(2, pcall(call, "zzz"))
  found:add_matches("choices of " .. name, assert(message:match("expected one of (.*)"), message), "'(.-)'")
end

---A call of `action` with these arguments, and then the options.
---@param action function
---@return fun(options: table)
local function after(action, ...)
  local arguments = { ... }
  local last = #arguments + 1
  return function(options)
    arguments[last] = options
    action(table.unpack(arguments))
  end
end

local function add_definition_options()
  for _, kind in ipairs({ "stat", "flag", "resource", "damage_type", "buff", "trait", "item", "affix", "archetype",
    "rule", "ability", "cooldown" }) do
    add_options("rpg." .. kind, after(rpg[kind], "new"))
  end
  -- A hook's name is checked after its type.
  for _, kind in ipairs({ "buff", "trait", "item", "affix" }) do
    local options = found.groups["options of rpg." .. kind]
    for option in pairs(options) do
      options[option] = not option:find("^on_") or nil
    end
  end
  add_known("hooks", function(word) rpg.buff(word, { period = 1, ["on_" .. word] = print }) end)
  rpg.reset()
  for _, part in ipairs({ "shield", "damage", "aura" }) do
    add_options("an effect's " .. part, function(options) rpg.buff("new", { period = 1, [part] = options }) end)
  end
  add_options("an effect's rule", function(options) rpg.buff("new", { rules = { options } }) end)
  add_options("a step", function(options) rpg.buff("new", { steps = { options } }) end)
  add_options("a trigger", function(options) rpg.buff("new", { triggers = { options } }) end)
  for _, action in ipairs({ "damage", "heal", "apply" }) do
    add_options("a trigger's " .. action, function(options)
      rpg.buff("new", { triggers = { { [action] = options } } })
    end)
  end
  add_options("a range", function(options) rpg.affix("new", { params = { any = options } }) end)

  for kind, options in pairs({ stat = { "round" }, resource = { "on_max_change" }, affix = { "kind" },
    buff = { "instances", "refresh", "expire" } }) do
    for _, option in ipairs(options) do
      add_choices(option, function(choice) rpg[kind]("new", { [option] = choice }) end)
    end
  end
  for _, option in ipairs({ "busy", "on_load" }) do
    add_choices(option, function(choice) rpg.rule("new", { run = print, [option] = choice }) end)
  end
  add_choices("affects", function(choice) rpg.buff("new", { aura = { buff = "b", radius = 1, affects = choice } }) end)
  add_choices("to", function(choice) rpg.buff("new", { triggers = { { to = choice } } }) end)
  add_choices("audience", function(choice) rpg.display({ audience = choice }) end)
  add_choices("rpg.definitions", rpg.definitions)
end

---@param e rpg.Entity
local function add_call_options(e)
  for method, arguments in pairs({ get = { "Stat" }, explain = { "Stat" }, chase = { "x", 1 }, take_damage = { 1 },
    explain_damage = { 1 }, heal = { 1 }, apply = { "Buff" }, grant = { "Trait" }, dispel = { "tag", 1 },
    clear_buffs = {} }) do
    add_options("e:" .. method, after(e[method], e, table.unpack(arguments)))
  end
  for name, arguments in pairs({ spawn = { "new" }, make = { "Item" }, roll = { "Item" }, display = {}, reset = {},
    load = { "" }, import = { "" },
    read_table = { "x" }, affix_table = { "x" }, hit = { e, e }, explain_hit = { e, e },
    expected_hit = { e, e }, query = {} }) do
    add_options("rpg." .. name, after(rpg[name], table.unpack(arguments)))
  end
  add_options("a change", function(options) e:what_if(options) end)
  add_options("a modifier", function(options) e:modify({ options }) end)
  add_choices("part", function(choice) e:modify({ "Stat", more = 1, part = choice }) end)
  rpg.rule("Rule", { run = function()
    add_options("rpg.wait_event", after(rpg.wait_event, "Event"))
    add_choices("rpg.wait", function(choice) rpg.wait(1, choice) end)
  end })
  rpg.tick()
  add_known("functions of formulas", function(word) e:eval(word .. "()") end)
end

---@param e rpg.Entity
local function add_handles(e)
  for class, handle in pairs({ entity = e, effect = e:apply("Buff"), modifier = e:modify({ "Stat", add = 1 }),
    watcher = e:watch("x", print), grant = e:grant("Trait"), timer = e:emit_after(1, "Event"),
    display = rpg.display({ text = "" }) }) do
    add_known("members of " .. class, function(word) return handle[word] end)
  end
  e:modify({ "Stat", more = 1, part = "inc", when = "x > 0" }, "label")
  local explanation = e:explain("Stat")
  found:add_keys("fields of an explanation", explanation)
  found:add_keys("fields of an explained modifier", explanation.modifiers[2])
  e:modify({ "Stat", add = "Stat + 1" })
  found:add_keys("fields of an explained modifier", e:explain("Stat").modifiers[3])
  rpg.trait("Steps", { steps = { { on = "incoming_damage", tag = "tag" } } })
  e:grant("Steps")
  explanation = e:explain_damage(1)
  found:add_keys("fields of a hit's explanation", explanation)
  for _, step in ipairs(explanation.steps) do
    found:add_keys("fields of an explained step", step)
  end
end

---Defines an ability that has every part, and makes each of its events happen.
local function add_ability()
  rpg.reset()
  rpg.resource("RESOURCE", { max = 9 })
  local before = surface.new()
  for _, kind in ipairs(KINDS) do
    before:add_matches(kind, table.concat(rpg.definitions(kind), " "), "%S+")
  end
  rpg.ability("NAME", { learned = true, cost = { RESOURCE = 1 }, range = 1, cast_time = 1, channel_time = 1 })
  local listener = { each = true }
  for _, kind in ipairs(KINDS) do
    for _, name in ipairs(rpg.definitions(kind)) do
      if not (before.groups[kind] or {})[name] then
        found:add(("an ability's %ss"):format(kind), (name:gsub(" ", "~")))
      end
    end
  end
  for event in pairs(found.groups["an ability's events"]) do
    listener["on_" .. event] = function(_, ev) found:add_keys("fields of " .. event, ev) end
  end
  rpg.trait("Listener", listener)
  local e = rpg.spawn("e")
  rpg.learn_ability(e, "NAME")
  assert(rpg.use_ability(e, "NAME", e))
  rpg.tick(math.ceil(rpg.tick_rate())) -- into the channel
  found:add_keys("fields of an inspected ability", rpg.inspect_ability(e, "NAME"))
  assert(rpg.interrupt(e))
end

---Makes each built-in event that has fields happen.
local function add_events()
  local listener = { each = true }
  for _, event in ipairs(rpg.definitions("event")) do
    listener["on_" .. event] = function(_, ev) found:add_keys("fields of " .. event, ev) end
  end
  rpg.trait("Listener", listener)
  local e, source = rpg.spawn("e"), rpg.spawn("source")
  e:apply("Buff", { source = source, duration = 1 })
  e:dispel("tag", 1, { source = source })
  e:equip("Item")
  e:unequip("hand")
  e:heal(1, { source = source })
  e:take_damage(9, { source = source })
  assert(#rpg.errors() == 0)
end

---@param group string
local function add_definitions(group)
  for _, kind in ipairs(KINDS) do
    for _, name in ipairs(rpg.definitions(kind)) do
      found:add(("%s %ss"):format(group, kind), (name:gsub(" ", "~")))
    end
  end
end

local function add_library()
  local modules = {}
  for name in surface.output_of("ls scripts/rpg/*.lua"):gmatch("([%w_]+)%.lua") do
    rpg.reset()
    modules[name] = require("rpg." .. name)
    found:add_keys("rpg." .. name, modules[name])
  end
  rpg.reset()
  for _, name in ipairs(surface.sorted_keys(modules)) do
    modules[name] = require("rpg." .. name)
  end
  add_definitions("declared")

  rpg.resource("Life", { max = 9, life = true })
  rpg.item("Item")
  modules.loot.table("Table", { entries = { { item = "Item" } } })
  local e = rpg.spawn("e")
  for path, arguments in pairs({ ["abilities.define"] = { "new" }, ["builds.weights"] = { e, "x" },
    ["builds.best_gear"] = { e, {}, "x" }, ["combat.hit"] = { e, e },
    ["combat.explain"] = { e, e }, ["combat.conversion"] = {}, ["combat.damage_type"] = { "new" },
    ["loot.rarity"] = { "new" }, ["loot.set"] = { "new" }, ["loot.table"] = { "new" }, ["loot.roll"] = { "Item" },
    ["loot.drop"] = { "Table" }, ["loot.reroll"] = { rpg.make("Item") }, ["procs.define"] = { "new" },
    ["loot.add_affix"] = { rpg.make("Item") }, ["loot.remove_affix"] = { rpg.make("Item") },
    ["procs.recently"] = { "new" } }) do
    local module, name = path:match("(.*)%.(.*)")
    add_options(path, after(modules[module][name], table.unpack(arguments)))
  end
  add_options("a loot entry", function(options) modules.loot.table("new", { entries = { options } }) end)
end

---@param names Surface
---@param module string The path of rpg.so.
return function(names, module)
  package.cpath = module:gsub("rpg(%.%w+)$", "?%1")
  found, rpg = names, require "rpg"
  found:add_keys("rpg", rpg)
  add_definition_options()

  -- With capitals, so that no word that is tried names them.
  rpg.stat("Stat")
  rpg.resource("Life", { max = 9, life = true })
  rpg.event("Event")
  rpg.buff("Buff", { tags = { "tag" } })
  rpg.trait("Trait")
  rpg.item("Item", { slot = "hand" })
  add_call_options(rpg.spawn("e"))
  add_handles(rpg.spawn("e"))
  add_events()
  add_ability()
  add_library()
end
