-- The module, the definition files for editors and the manual name the same functions and methods.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

local function text_of(files)
  local reader = assert(io.popen("cat " .. files))
  local text = reader:read("a")
  assert(reader:close())
  return "\n" .. text
end

local function sorted(set)
  local names = {}
  for name in pairs(set) do
    names[#names + 1] = name
  end
  table.sort(names)
  return names
end

local function matches(text, ...)
  local set = {}
  for _, pattern in ipairs({ ... }) do
    for name in text:gmatch(pattern) do
      set[name] = true
    end
  end
  return set
end

local function lacking(set, wanted)
  local missing = {}
  for name in pairs(wanted) do
    missing[name] = not set[name] or nil
  end
  return sorted(missing)
end

local function methods_of(handle)
  return debug.getmetatable(handle).__methods
end

local definitions, manual = text_of("scripts/types/*.lua"), text_of("docs/*.md")
local functions, classes

TestReference = {}

function TestReference.setUp()
  fixture.world()
  rpg.buff("any")
  rpg.event("any")
  rpg.trait("any")
  local e = rpg.spawn("any")
  functions = { host = true } -- only an owned runtime has it
  for name in pairs(rpg) do
    functions[name] = true
  end
  classes = {
    Entity = { e },
    Effect = { (e:apply("any")) },
    Handle = { e:modify({ "attack", add = 1 }), e:watch("hp", print), e:grant("any"), e:emit_after(1, "any"),
      (rpg.display({ text = "" })) },
  }
end

function TestReference.test_the_definition_files_have_what_the_module_has()
  lu.assertEquals(sorted(matches(definitions, "\nfunction rpg%.([%w_]+)", "\nrpg%.([%w_]+) =")), sorted(functions))
  for class, handles in pairs(classes) do
    for _, handle in ipairs(handles) do
      lu.assertEquals(sorted(matches(definitions, "\nfunction " .. class .. ":([%w_]+)")), sorted(methods_of(handle)))
    end
  end
end

function TestReference.test_the_manual_has_what_the_module_has()
  lu.assertEquals(lacking(matches(manual, "%f[%w]rpg%.([%w_]+)"), functions), {})
  for _, handles in pairs(classes) do
    lu.assertEquals(lacking(matches(manual, ":([%w_]+)[({`]"), methods_of(handles[1])), {})
  end
end

function TestReference.test_the_module_has_what_the_manual_calls()
  lu.assertEquals(lacking(functions, matches(manual, "%f[%w]rpg%.([%w_]+)[({]")), {})
  lu.assertEquals(lacking(methods_of(classes.Entity[1]), matches(manual, "%f[%w_]e:([%w_]+)[({]")), {})
end

function TestReference.test_luacheck_knows_the_same_functions()
  local function nested()
    return setmetatable({}, { __index = function() return {} end })
  end
  local settings = setmetatable({ files = nested() }, { __index = _G })
  assert(loadfile(".luacheckrc", "t", settings))()
  table.sort(settings.read_globals.rpg.fields)
  lu.assertEquals(settings.read_globals.rpg.fields, sorted(functions))
end
