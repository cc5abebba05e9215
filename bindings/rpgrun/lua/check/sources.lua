-- What the text of the scripts names and gives, in code that loading does not run as well.

---@type CheckHost
local host = ...

---@alias Sought "buff"|"trait"|"effect"|"effect tag"|"entity tag"|"stat tag"|"hit tag"|"target tag"|SoughtDefinition
---@alias SoughtDefinition "event"|"item"|"item or unique"|"ability"|"cooldown"|"damage type"|"proc"|"set"|"drop table"

---@class Mention
---@field sought Sought
---@field name string
---@field place string

---@class Token
---@field text string
---@field line integer
---@field is_string? boolean
---@field is_label? boolean the word `tags`, where they are a definition's or an entity's, and so no hit's
---@field modify_place? string the `{` of a modifier: where the `e:modify` is that it is written in

---@class Sources
---@field mentions Mention[]
---@field given table<string, table<string, boolean>> by "module", or by a word of GIVING
---@field is_computed table<string, boolean> whether some of those are not written out
---@field lines_with_stacks table<string, table<integer, boolean>> by file
---@field calls table<"hit"|"heal", boolean> whether a script deals any
---@field modifiers LooseModifier[] each table that looks like one. It has a place if it is all there, in an `e:modify`
local sources = { mentions = {}, is_computed = {}, lines_with_stacks = {}, calls = {}, modifiers = {} }

sources.given = setmetatable({}, {
  __index = function(given, kind)
    given[kind] = {}
    return given[kind]
  end,
})

--- What an argument of a call names. A function goes by its module's name, whatever variable holds that.
---@type table<string, Sought>
local NAMING = {
  [":apply"] = "buff", [":buff"] = "buff", [":stacks"] = "buff", [":remove_buff"] = "buff",
  [":grant"] = "trait", [":revoke"] = "trait", [":has"] = "effect",
  [":dispel"] = "effect tag", [":buffs"] = "effect tag", [":is"] = "entity tag", ["rpg.entities"] = "entity tag",
  [":emit"] = "event", [":emit_after"] = "event", ["rpg.wait_event"] = "event",
  [":equip"] = "item", ["rpg.roll"] = "item", ["rpg.make"] = "item", ["rpg.affix_odds"] = "item",
  ["rpg.use_ability"] = "ability", ["rpg.can_use_ability"] = "ability", ["rpg.inspect_ability"] = "ability",
  ["rpg.learn_ability"] = "ability", ["rpg.forget_ability"] = "ability", ["rpg.reset_cooldown"] = "cooldown",
  ["rpg.against"] = "target tag", ["rpg.tag_damage_type"] = "damage type",
  ["rpg.procs.try"] = "proc", ["rpg.procs.ready_in"] = "proc",
  ["rpg.loot.roll"] = "item or unique", ["rpg.loot.drop"] = "drop table", ["rpg.loot.pieces"] = "set",
  ["rpg.loot.affix_odds"] = "item or unique", ["rpg.loot.drop_odds"] = "drop table",
  ["rpg.turns.apply"] = "buff", ["rpg.turns.next"] = "entity tag",
}
--- What it gives.
local GIVING = {
  ["rpg.buff"] = "buff", ["rpg.trait"] = "trait", ["rpg.event"] = "event", ["rpg.item"] = "item",
  [":add_tag"] = "tag", [":stacks"] = "counted", [":emit"] = "raised", [":emit_after"] = "raised",
  ["rpg.ability"] = "ability", ["rpg.cooldown"] = "cooldown", ["rpg.damage_type"] = "damage type",
  ["rpg.procs.define"] = "proc", ["rpg.turns.buff"] = "buff", ["rpg.against"] = "against",
  ["rpg.loot.unique"] = "unique", ["rpg.loot.table"] = "drop table", ["rpg.loot.set"] = "set",
}
--- The calls in which that is the second argument, and not the first.
local SECOND = {
  [":emit_after"] = true, ["rpg.use_ability"] = true, ["rpg.can_use_ability"] = true, ["rpg.inspect_ability"] = true,
  ["rpg.learn_ability"] = true, ["rpg.forget_ability"] = true, ["rpg.reset_cooldown"] = true,
  ["rpg.procs.try"] = true, ["rpg.procs.ready_in"] = true, ["rpg.loot.pieces"] = true, ["rpg.turns.apply"] = true,
}
--- The library's functions that take what one of the engine's does.
local SAME_AS = {
  ["rpg.abilities.define"] = "rpg.ability", ["rpg.abilities.cooldown"] = "rpg.cooldown",
  ["rpg.abilities.use"] = "rpg.use_ability", ["rpg.abilities.can_use"] = "rpg.can_use_ability",
  ["rpg.abilities.inspect"] = "rpg.inspect_ability", ["rpg.abilities.reset"] = "rpg.reset_cooldown",
  ["rpg.abilities.learn"] = "rpg.learn_ability", ["rpg.abilities.forget"] = "rpg.forget_ability",
  ["rpg.combat.against"] = "rpg.against", ["rpg.combat.damage_type"] = "rpg.damage_type",
  ["rpg.combat.hit"] = "rpg.hit", ["rpg.combat.explain"] = "rpg.explain_hit",
  ["rpg.combat.expected"] = "rpg.hit", ["rpg.expected_hit"] = "rpg.hit", -- they read stats with the same tags
}
local DEALING = { [":take_damage"] = "hit", ["rpg.hit"] = "hit", [":heal"] = "heal" }
--- The calls whose option `tags` is not a hit's or a query's.
local LABELLING = {
  ["rpg.spawn"] = true, ["rpg.archetype"] = true, ["rpg.stat"] = true, ["rpg.damage_type"] = true, ["rpg.buff"] = true,
  ["rpg.trait"] = true, ["rpg.item"] = true, ["rpg.affix"] = true, ["rpg.ability"] = true, ["rpg.cooldown"] = true,
  ["rpg.procs.define"] = true, ["rpg.turns.buff"] = true,
  ["rpg.roll"] = true, ["rpg.affix_odds"] = true, ["rpg.loot.rarity"] = true,
}
--- The calls that take a hit's tags as an argument, and which one.
local TAGGING = { ["rpg.combat.evade_chance"] = 3 }
local NESTING = { ["("] = 1, ["{"] = 1, ["["] = 1, [")"] = -1, ["}"] = -1, ["]"] = -1 }

---@param text string
---@param at integer where a token, a comment or a line's end begins
---@return integer after
---@return string? contents if it is a string
local function skip(text, at)
  local dashes, level = text:match("^(%-?%-?)%[(=*)%[", at)
  if level and #dashes ~= 1 then
    local first = at + #dashes + #level + 2
    local close = text:find("]" .. level .. "]", first, true) or #text
    return close + #level + 2, dashes == "" and text:sub(first, close - 1) or nil
  end
  local quote = text:match("^[\"']", at)
  if not quote then
    return text:match("^%-%-[^\n]*()", at) or text:match("^[%w_]+()", at) or text:match("^[=~<>]=()", at)
      or text:match("^%.%.()", at) or at + 1
  end
  local close = text:find("[\\\n" .. quote .. "]", at + 1)
  while close and text:sub(close, close) == "\\" do
    close = text:find("[\\\n" .. quote .. "]", close + 2)
  end
  close = close or #text
  return close + 1, (text:sub(at + 1, close - 1):gsub("\\([\"'\\])", "%1"))
end

---@param text string
---@return Token[]
local function tokens_of(text)
  local tokens, line, at = {}, 1, text:find("[^ \t\r]")
  while at do
    local after, contents = skip(text, at)
    local piece = text:sub(at, after - 1)
    if contents or not (piece == "\n" or piece:find("^%-%-")) then
      tokens[#tokens + 1] = { text = contents or piece, line = line, is_string = contents ~= nil }
    end
    line = line + select(2, piece:gsub("\n", ""))
    at = text:find("[^ \t\r]", after)
  end
  return tokens
end

---@param token? Token
---@return string? text unless it is a string
local function code(token)
  return token and not token.is_string and token.text or nil
end

--- The string at `at`, if it is all of an argument or an entry.
---@param tokens Token[]
---@param at integer
---@return string?
local function literal(tokens, at)
  local token, following = tokens[at], code(tokens[at + 1])
  return token and token.is_string and following ~= ".." and following ~= ":" and token.text or nil
end

--- Each `has("x")` and `stacks_of("x")` in a formula.
---@param formula string
---@param visit fun(sought: Sought, name: string)
function sources.scan_formula(formula, visit)
  for call, _, name in formula:gmatch("([%w_]+)%s*%(%s*([\"'])(.-)%2%s*%)") do
    if call == "stacks_of" then
      sources.given.counted[name] = true
    end
    if call == "has" or call == "stacks_of" then
      visit(call == "has" and "effect" or "buff", name)
    end
  end
end

---@param tokens Token[]
---@param at integer where an argument or an entry begins
---@return integer next where the next one does, or else the call or table ends
local function skip_argument(tokens, at)
  local depth = 0
  while tokens[at] and (depth > 0 or code(tokens[at]) ~= "," and NESTING[code(tokens[at])] ~= -1) do
    depth = depth + (NESTING[code(tokens[at])] or 0)
    at = at + 1
  end
  return code(tokens[at]) == "," and at + 1 or at
end

--- Where each argument of a call or entry of a table begins, by its number or its key.
---@param tokens Token[]
---@param at integer of the opening bracket
---@return table<integer|string, integer>
local function entries_of(tokens, at)
  local entries = {}
  at = at + 1
  while tokens[at] and NESTING[code(tokens[at])] ~= -1 do
    local has_key = code(tokens[at + 1]) == "=" and code(tokens[at])
    entries[has_key or #entries + 1] = has_key and at + 2 or at
    at = skip_argument(tokens, at)
  end
  return entries
end

--- One string or a list of them.
---@param tokens Token[]
---@param at integer
---@return string[] written
---@return boolean is_all nothing is computed
local function strings_at(tokens, at)
  local written, is_all = {}, true
  for key, entry in pairs(code(tokens[at]) == "{" and entries_of(tokens, at) or { at }) do
    written[#written + 1] = literal(tokens, entry)
    is_all = is_all and type(key) == "number" and literal(tokens, entry) ~= nil
  end
  return written, is_all
end

---@param kind string
---@param names string[]
---@param is_all boolean
local function give(kind, names, is_all)
  for _, name in ipairs(names) do
    sources.given[kind][name] = true
  end
  sources.is_computed[kind] = sources.is_computed[kind] or not is_all
end

--- The variable that a `require` is assigned to, also as one of several: `local a, b = require "a", require "b"`.
---@param tokens Token[]
---@param at integer of the word `require`
---@return string?
local function variable_of(tokens, at)
  local position = 1
  while code(tokens[at - 1]) == "," do
    at, position = at - (code(tokens[at - 2]) == ")" and 5 or 3), position + 1
    if code(tokens[at]) ~= "require" then
      return nil
    end
  end
  local first = at - 2
  while code(tokens[first - 1]) == "," do
    first = first - 2
  end
  first = code(tokens[first - 1]) == "local" and first or at - 2 -- else the commas may be a table's
  return code(tokens[at - 1]) == "=" and code(tokens[first + 2 * (position - 1)]) or nil
end

--- Notes the variable that a module is assigned to, or else the last token of the `require`, for `require("m").f`.
---@param tokens Token[]
---@param at integer of the word `require`
---@param modules table<string|Token, string>
local function scan_require(tokens, at, modules)
  local has_brackets = code(tokens[at + 1]) == "("
  local last = has_brackets and at + 3 or at + 1
  local module = tokens[last] and literal(tokens, has_brackets and at + 2 or at + 1)
  if module then
    sources.given.module[module] = true
    modules[code(tokens[last + 1]) ~= "." and variable_of(tokens, at) or tokens[last]] = module
  end
end

--- What a call does with tags, and with the stats that it reads or modifies.
---@param tokens Token[]
---@param call string
---@param at integer of the bracket before its arguments
---@param place string
local function scan_arguments(tokens, call, at, place)
  local is_query = call == ":get" or call == ":explain"
  if not (is_query or call == ":modify" or LABELLING[call] or TAGGING[call]) then
    return
  end
  local arguments = code(tokens[at]) == "(" and entries_of(tokens, at) or { at }
  local first, second = arguments[1], arguments[2]
  if is_query and second then
    local query = code(tokens[second]) == "{" and entries_of(tokens, second)
    if not query or query.tags or query.target then
      give("queried", strings_at(tokens, first))
    end
  elseif call == ":modify" and code(tokens[first]) == "{" then
    for _, entry in ipairs(code(tokens[first + 1]) == "{" and entries_of(tokens, first) or { first }) do
      tokens[entry].modify_place = place
    end
  elseif LABELLING[call] and code(tokens[second]) == "{" then
    local tags = entries_of(tokens, second).tags
    if tags then
      tokens[tags - 2].is_label = true
      if call == "rpg.roll" or call == "rpg.loot.rarity" then
        give("roll tag", strings_at(tokens, tags))
      end
    end
  elseif arguments[TAGGING[call]] then
    give("tag", strings_at(tokens, arguments[TAGGING[call]]))
    give("hit tag", strings_at(tokens, arguments[TAGGING[call]]))
  elseif call == "rpg.hit" then
    give("tag", { "attack" }, true)
    give("hit tag", { "attack" }, true)
  end
end

---@param tokens Token[]
---@param at integer of the call's `.` or `:`
---@param modules table<string|Token, string>
---@param place string
---@param visit fun(sought: Sought, name: string)
local function scan_call(tokens, at, modules, place, visit)
  local module = tokens[at].text == "." and (modules[tokens[at - 1]] or modules[code(tokens[at - 1])])
  local call = (module or "") .. tokens[at].text .. (code(tokens[at + 1]) or "")
  call = SAME_AS[call] or call
  if DEALING[call] then
    sources.calls[DEALING[call]] = true
  end
  scan_arguments(tokens, call, at + 2, place)
  if not (NAMING[call] or GIVING[call]) then
    return
  end
  local argument = code(tokens[at + 2]) == "(" and at + 3 or at + 2
  argument = SECOND[call] and skip_argument(tokens, argument) or argument
  local name = literal(tokens, argument)
  if name and NAMING[call] then
    visit(NAMING[call], name)
  end
  if name and GIVING[call] then
    sources.given[GIVING[call]][name] = true
  elseif GIVING[call] then
    sources.is_computed[GIVING[call]] = true
  end
  -- As in `e:buff("rage").stacks`, at once or a little later.
  for later = argument, NAMING[call] == "buff" and argument + 30 or 0 do
    if name and code(tokens[later]) == "stacks" and code(tokens[later - 1]) == "." then
      sources.given.counted[name] = true
    end
  end
end

---@param tokens Token[]
---@param at integer of the word `tags`
local function scan_tags(tokens, at)
  local following, written, is_all = code(tokens[at + 1]), {}, true
  if following == "." and code(tokens[at + 3]) == "=" then
    written = { tokens[at + 2].text }
  elseif following == "[" and code(tokens[skip_argument(tokens, at + 2) + 1]) == "=" then
    written, is_all = strings_at(tokens, at + 2)
  elseif following == "=" then
    written, is_all = strings_at(tokens, at + 2)
  end
  give("tag", written, is_all)
  if not tokens[at].is_label then
    give("hit tag", written, is_all)
  end
end

--- Notes a table if it looks like a modifier, with those of its options that are written out.
---@param tokens Token[]
---@param at integer of its `{`
local function scan_modifier(tokens, at)
  if not (tokens[at].modify_place or literal(tokens, at + 1) or code(tokens[at + 1]) == "tag") then
    return
  end
  local entries, place = entries_of(tokens, at), tokens[at].modify_place
  local modifier, has_operation = {}, false
  for key, entry in pairs(entries) do
    modifier[key] = literal(tokens, entry)
    if key == "only" or key == "any_of" or key == "none_of" then
      local written, is_all = strings_at(tokens, entry)
      modifier[key], place = written, is_all and place or nil
    end
  end
  for _, operation in ipairs(host.operations) do
    has_operation = has_operation or entries[operation] ~= nil
  end
  if has_operation and (modifier[1] or modifier.tag) then
    table.insert(sources.modifiers, { modifier = modifier, place = place })
  end
end

---@param path string
---@param text string
function sources.scan(path, text)
  local tokens, lines_with_stacks = tokens_of(text), {}
  local modules = { rpg = "rpg" }
  sources.lines_with_stacks[path] = lines_with_stacks
  for at, token in ipairs(tokens) do
    ---@param sought Sought
    ---@param name string
    local function visit(sought, name)
      table.insert(sources.mentions, { sought = sought, name = name, place = path .. ":" .. token.line })
    end
    if token.is_string then
      sources.scan_formula(token.text, visit)
    elseif token.text == "." or token.text == ":" then
      scan_call(tokens, at, modules, path .. ":" .. token.line, visit)
    elseif token.text == "require" then
      scan_require(tokens, at, modules)
    elseif token.text == "tags" then
      scan_tags(tokens, at)
    elseif token.text == "{" then
      scan_modifier(tokens, at)
    end
    lines_with_stacks[token.line] = token.text:find("%f[%w]stacks%f[%W]") and token.text ~= "max_stacks"
      or lines_with_stacks[token.line]
  end
end

return sources
