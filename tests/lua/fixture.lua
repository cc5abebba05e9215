-- Shared set-up and assertions, on top of those of the acceptance suites.
local lu = require "luaunit"
local rpg = require "rpg"
local acceptance = require "acceptance.fixture"

local fixture = { raises = acceptance.raises, reported = acceptance.reported }

-- The log outlasts the loads that a test makes.
local kept = rpg.transient({})

local function log(...)
  kept.log(...)
end

--- A new world with the common stats, an event `ping`, a variable `up` and an empty log.
--- Returns its one entity, "hero". One tick is one second unless `tick_rate` says otherwise.
function fixture.start(tick_rate)
  acceptance.world(tick_rate)
  rpg.event("ping")
  rpg.var("up", false)
  kept.lines, kept.log = acceptance.log()
  return rpg.spawn("hero")
end

--- Adds a line to the log.
function fixture.note(...)
  log(...)
end

--- A callback that logs these words, whatever it is called with.
function fixture.noting(...)
  local words = table.pack(...)
  return function() log(table.unpack(words, 1, words.n)) end
end

--- An `on_finish` that logs the effect's name and the reason.
function fixture.note_finish(self, reason)
  log(self.name, reason)
end

--- Logs the present tick.
function fixture.note_tick()
  log(rpg.now())
end

--- Empties the log, and gives its lines.
function fixture.take_notes()
  local lines = kept.lines
  kept.lines, kept.log = acceptance.log()
  return lines
end

--- Asserts that exactly these lines were logged since the log was last emptied.
function fixture.noted(...)
  lu.assertEquals(fixture.take_notes(), { ... })
end

--- The `name` of each entity, effect or entry in a list.
function fixture.names(list)
  local names = {}
  for index, entry in ipairs(list) do
    names[index] = entry.name
  end
  return names
end

--- Applies each of the named buffs, in order.
function fixture.apply_all(entity, ...)
  for _, name in ipairs({ ... }) do
    entity:apply(name)
  end
end

--- Runs to tick `last`, setting `world.up` just before each tick that `changes` lists.
function fixture.drive(changes, last)
  for tick = rpg.now() + 1, last do
    if changes[tick] ~= nil then
      rpg.world.up = changes[tick]
    end
    rpg.tick()
  end
end

--- "file:line:" of the call to the function that calls this one.
local function place_of_caller()
  local _, place = pcall(error, "", 4)
  return (assert(place:match("[%w_]+%.lua:%d+:")))
end

--- "file:line" of this call.
function fixture.here()
  return (place_of_caller():sub(1, -2))
end

--- Asserts that `action`, written on the line of this call, raises an error with that place and these words.
function fixture.rejects(action, ...)
  acceptance.raises(action, place_of_caller(), ...)
end

--- As `rejects`, for an error that quotes the `wrong` name and suggests the `right` one.
function fixture.suggests(action, wrong, right)
  acceptance.raises(action, place_of_caller(), "'" .. wrong .. "'", "did you mean '" .. right .. "'?")
end

--- Asserts that the results which follow `reason` are `nil, reason`.
function fixture.refused(reason, ...)
  lu.assertEquals({ ... }, { nil, reason })
end

--- Takes the reported errors and asserts that there are some, all with this code.
function fixture.reported_only(code)
  local codes = {}
  for _, report in ipairs(rpg.errors()) do
    codes[report.code] = true
  end
  lu.assertEquals(codes, { [code] = true })
end

return fixture
