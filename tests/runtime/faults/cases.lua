-- What the scripts of test_faults.c share.
local cases = {}

--- Starts a new world, and gives its one entity.
function cases.world()
  rpg.reset({ tick_rate = 1 })
  rpg.stat("attack", { base = 10 })
  rpg.resource("hp", { max = 100, life = true })
  rpg.var("level", 0)
  rpg.event("ping")
  return rpg.spawn("hero")
end

--- Runs the case that the host asks for by number, with a new hero as its argument.
function cases.run(all)
  local wanted = tonumber(arg[1])
  for name, case in pairs(all) do
    wanted = wanted - 1
    if wanted == 0 then
      print(name)
      case(cases.world())
      rpg.tick()
    end
  end
end

function cases.equal(actual, expected)
  if actual ~= expected then
    error(("expected %s, got %s"):format(expected, actual), 2)
  end
end

function cases.below(actual, bound)
  if actual >= bound then
    error(("expected less than %s, got %s"):format(bound, actual), 2)
  end
end

--- Takes the reports, of which one must have this code and these words. Gives how many there were.
function cases.reported(code, words)
  local reports, seen = rpg.errors(), ""
  for _, report in ipairs(reports) do
    if report.code == code and report.message:find(words, 1, true) then
      return #reports
    end
    seen = ("%s\n%s: %s"):format(seen, report.code, report.message)
  end
  error(("no %s report with '%s' among:%s"):format(code, words, seen), 2)
end

function cases.raises(words, action, ...)
  local ok, message = pcall(action, ...)
  if ok or not message:find(words, 1, true) then
    error(("expected an error with '%s', got %s"):format(words, message), 2)
  end
end

--- Calls `action(i)` for i from 1 to `count`, and lists the results.
function cases.times(count, action)
  local results = {}
  for i = 1, count do
    results[i] = action(i)
  end
  return results
end

function cases.spawn(count, options)
  return cases.times(count, function() return rpg.spawn("extra", options) end)
end

--- Declares the stats s1 to s`count`, each computed from the one before.
function cases.chain(count, tags)
  cases.times(count, function(i)
    rpg.stat("s" .. i, { base = i == 1 and "level + 1" or ("s%d + 1"):format(i - 1), tags = tags })
  end)
end

function cases.spin()
  while true do end
end

--- Runs about that many instructions.
function cases.work(instructions)
  for _ = 1, instructions do end
end

function cases.closing(handler)
  return setmetatable({}, { __close = handler })
end

return cases
