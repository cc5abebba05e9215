-- What the text of the scripts names and gives, in code that loading does not run as well.

---@alias Sought "buff"|"trait"|"effect"|"effect tag"|"entity tag"|"stat tag"|"hit tag"|"event"|SoughtDefinition
---@alias SoughtDefinition "item"|"item or unique"|"ability"|"proc"|"set"|"drop table"

---@class Mention
---@field sought Sought
---@field name string
---@field place string

---@class Token
---@field text string
---@field line integer
---@field is_string? boolean

---@class Sources
---@field mentions Mention[]
---@field given table<string, table<string, boolean>> by "module", or by a word of GIVING
---@field is_computed table<string, boolean> whether some of those are not written out
---@field lines_with_stacks table<string, table<integer, boolean>> by file
local sources = { mentions = {}, is_computed = {}, lines_with_stacks = {} }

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
  [":equip"] = "item", ["rpg.roll"] = "item", ["rpg.make"] = "item",
  ["rpg.abilities.use"] = "ability", ["rpg.abilities.can_use"] = "ability", ["rpg.abilities.reset"] = "ability",
  ["rpg.procs.try"] = "proc", ["rpg.procs.ready_in"] = "proc",
  ["rpg.loot.roll"] = "item or unique", ["rpg.loot.drop"] = "drop table", ["rpg.loot.pieces"] = "set",
  ["rpg.turns.apply"] = "buff", ["rpg.turns.next"] = "entity tag",
}
--- What it gives.
local GIVING = {
  ["rpg.buff"] = "buff", ["rpg.trait"] = "trait", ["rpg.event"] = "event", ["rpg.item"] = "item",
  [":add_tag"] = "tag", [":stacks"] = "counted", [":emit"] = "raised", [":emit_after"] = "raised",
  ["rpg.abilities.define"] = "ability", ["rpg.procs.define"] = "proc", ["rpg.turns.buff"] = "buff",
  ["rpg.loot.unique"] = "unique", ["rpg.loot.table"] = "drop table", ["rpg.loot.set"] = "set",
  ["rpg.combat.against"] = "against",
}
--- The calls in which that is the second argument, and not the first.
local SECOND = {
  [":emit_after"] = true, ["rpg.abilities.use"] = true, ["rpg.abilities.can_use"] = true,
  ["rpg.abilities.reset"] = true, ["rpg.procs.try"] = true, ["rpg.procs.ready_in"] = true,
  ["rpg.loot.pieces"] = true, ["rpg.turns.apply"] = true,
}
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
---@param at integer where an argument begins
---@return integer next where the next one does, or else the call ends
local function skip_argument(tokens, at)
  local depth = 0
  while tokens[at] and (depth > 0 or code(tokens[at]) ~= "," and code(tokens[at]) ~= ")") do
    depth = depth + (NESTING[code(tokens[at])] or 0)
    at = at + 1
  end
  return code(tokens[at]) == "," and at + 1 or at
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
    local is_assigned = code(tokens[at - 1]) == "=" and code(tokens[last + 1]) ~= "."
    modules[is_assigned and code(tokens[at - 2]) or tokens[last]] = module
  end
end

---@param tokens Token[]
---@param at integer of the call's `.` or `:`
---@param modules table<string|Token, string>
---@param visit fun(sought: Sought, name: string)
local function scan_call(tokens, at, modules, visit)
  local module = tokens[at].text == "." and (modules[tokens[at - 1]] or modules[code(tokens[at - 1])])
  local call = (module or "") .. tokens[at].text .. (code(tokens[at + 1]) or "")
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
  if code(tokens[at + 1]) == "." and code(tokens[at + 3]) == "=" then
    sources.given.tag[tokens[at + 2].text] = true
  elseif code(tokens[at + 1]) == "=" then
    local is_list = code(tokens[at + 2]) == "{"
    for entry = is_list and at + 3 or at + 2, is_list and #tokens or at + 2 do
      if code(tokens[entry]) == "}" then
        return
      elseif literal(tokens, entry) then
        sources.given.tag[tokens[entry].text] = true
      elseif code(tokens[entry]) ~= "," then
        sources.is_computed.tag = true
      end
    end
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
      scan_call(tokens, at, modules, visit)
    elseif token.text == "require" then
      scan_require(tokens, at, modules)
    elseif token.text == "tags" then
      scan_tags(tokens, at)
    end
    lines_with_stacks[token.line] = token.text:find("%f[%w]stacks%f[%W]") and token.text ~= "max_stacks"
      or lines_with_stacks[token.line]
  end
end

return sources
