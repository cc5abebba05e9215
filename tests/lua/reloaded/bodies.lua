-- The modules beside this one run whatever function a test has put here under their name.
local rpg = require "rpg"

local bodies = rpg.transient({}) -- it stands for files, which are no state

--- Loads a module, by default "first", whose text is `body`.
function bodies.load(body, name)
  bodies[name or "first"] = body
  return require("reloaded." .. (name or "first"))
end

--- The same for a module that has been edited since.
function bodies.reload(body, name)
  bodies[name or "first"] = body
  return rpg.reload("reloaded." .. (name or "first"))
end

return bodies
