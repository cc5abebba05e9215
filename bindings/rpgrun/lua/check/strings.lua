-- The texts that players see: finds their keys, and holds the sheets of strings against them.

---@class SheetProblem
---@field severity "error"|"warning"
---@field place string
---@field message string

---@class SheetUpdate what `rpgrun strings` asks for
---@field path string
---@field locales string[]
---@field extend fun(path: string, options: table?, additions: table): string, integer the sheet, and its new rows
---@field keep fun(key_count: integer, sheet: string, new_count: integer)

---@class Key
---@field text string
---@field place? string
---@field use string where it is shown, such as "the label of buff 'burning'"

---@type CheckHost
local host = ...

local update = host.sheet_update
local translated = {} ---@type table<string, Set> keys, by locale
local displayed = {} ---@type Key[]
local update_options ---@type table? what the script reads the sheet with that is being written

-- Watching the script ---------------------------------------------------------------------------------

---@param path any as the script gives it, below a script folder
---@return boolean
local function is_being_written(path)
  local ending = "/" .. tostring(path):gsub("^%./", "")
  return update ~= nil and ("/" .. update.path:gsub("\\", "/")):sub(-#ending) == ending
end

---@param path string
---@param options? table
local function load_and_check(path, options)
  local keys_by_locale, problems = host.inspect_strings(path, options)
  for header, keys in pairs(keys_by_locale) do
    local locale = header:gsub("_", "-")
    translated[locale] = translated[locale] or {}
    for key in pairs(keys) do
      translated[locale][key] = true
    end
  end
  for _, problem in ipairs(problems) do
    host.note(problem.severity, problem.place, problem.message)
  end
end

local pcall, display = pcall, rpg.display -- the loader replaces both

-- The sheet that is being written need not exist yet, and no sheet's mistakes keep keys from being found.
rawset(rpg, "strings", not update and load_and_check or function(path, options)
  update_options = is_being_written(path) and options or update_options
  pcall(host.inspect_strings, path, options)
end)

rawset(rpg, "display", function(...)
  local results, options = table.pack(display(...)), ...
  if type(options) == "table" and options.text then
    displayed[#displayed + 1] = { text = options.text, place = host.place(), use = "a display" }
  end
  return table.unpack(results, 1, results.n)
end)

-- Finding the keys ------------------------------------------------------------------------------------

--- A display that a rule or hook would make is found only if its text is written out in the call.
---@param path string
---@param source string
---@param add fun(key: Key)
local function scan_displays(path, source, add)
  for at, options in source:gmatch("()rpg%.display[%s(]*(%b{})") do
    local before = source:sub(1, at --[[@as integer]])
    local quote, rest = options:match("[{,;%s]text%s*=%s*([\"'])(.*)")
    local is_comment = before:sub(-200):match("[^\n]*$"):find("--", 1, true)
    for after in (not is_comment and rest or ""):gmatch((quote or "") .. "()") do
      local literal = load("return " .. quote .. rest:sub(1, after - 1))
      if literal then
        if rest:find("^%s*[,;}]", after) then
          local _, line = before:gsub("\n", "")
          add({ text = literal(), place = ("%s:%d"):format(path, line + 1), use = "a display" })
        end
        break
      end
    end
  end
end

---@param defined Defined
---@param add fun(key: Key)
local function add_keys_of(defined, add)
  local kind, name, label, text = defined.kind, defined.name, defined.options.label, defined.options.text
  local own_kind, own_name = name:match("^(.-): (.*)$")
  if defined.by_library and kind == "trait" and own_kind then
    kind, name, label = own_kind, own_name, label ~= own_name and label or nil
  end
  -- An archetype's `label` and `text` are values of those names, unless they are strings.
  label, text = type(label) == "string" and label or nil, type(text) == "string" and text or nil
  local is_name_shown = text and text:find("{%s*name%s*}") or not text and kind == "affix"
  local of = ("of %s '%s'"):format(kind:gsub("_", " "), name)
  add({ text = label or is_name_shown and name or "", place = defined.place, use = "the label " .. of })
  add({ text = text or "", place = defined.place, use = "the text " .. of })
end

---@param loader Loader
---@return Key[] keys each once, in order of definition
local function find_keys(loader)
  local keys, is_listed = {}, {}
  ---@param key Key
  local function add(key)
    local has_words = key.text:gsub("%b{}", ""):find("[%a\128-\255]") or key.text:find("{{", 1, true)
    if has_words and not is_listed[key.text] then
      keys[#keys + 1], is_listed[key.text] = key, true
    end
  end
  for _, defined in ipairs(loader.defined) do
    add_keys_of(defined, add)
  end
  for _, key in ipairs(displayed) do
    add(key)
  end
  for path, source in pairs(host.texts()) do
    scan_displays(path, source, add)
  end
  return keys
end

-- What is done with them ------------------------------------------------------------------------------

---@param key string
---@param locale string?
---@return boolean
local function is_translated(key, locale)
  return locale ~= nil and ((translated[locale] or {})[key] or is_translated(key, locale:match("^(.+)%-")))
end

---@class Strings
local strings = {}

---@param loader Loader
function strings.warn_of_missing(loader)
  for _, key in ipairs(next(translated) and find_keys(loader) or {}) do
    local lacking = {}
    for locale in pairs(translated) do
      lacking[#lacking + 1] = not is_translated(key.text, locale) and locale or nil
    end
    if #lacking > 0 then
      table.sort(lacking)
      host.note("warning", key.place, ("'%s', %s, has no translation for %s"):format(
        key.text:gsub("\n", "\\n"), key.use, table.concat(lacking, ", ")))
    end
  end
end

---@param loader Loader
function strings.update_sheet(loader)
  assert(update)
  local additions = { keys = {}, notes = {}, locales = update.locales }
  for index, key in ipairs(find_keys(loader)) do
    additions.keys[index], additions.notes[index] = key.text, key.use
  end
  local is_made, sheet, new_count = pcall(update.extend, update.path, update_options, additions)
  if is_made then
    update.keep(#additions.keys, sheet, new_count)
    return
  end
  for line in (sheet:match("\n(.*)") or sheet):gmatch("[^\n]+") do
    host.note("error", nil, line)
  end
end

return strings
