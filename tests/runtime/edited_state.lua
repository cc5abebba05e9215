-- Plays at random with whatever edited_content.lua defines at the moment, and edits it.
local state = { edition = 0, reloads = 0 }

local function any(list)
  return list[rpg.random(math.max(1, #list))]
end

local actions = {
  function(e, other)
    local buff = any(rpg.definitions("buff"))
    return buff and e:apply(buff, { source = other })
  end,
  function(e) return e:grant(any(rpg.definitions("trait"))) end,
  function(e) return e:equip(rpg.roll("sword", { affixes = 1 })) end,
  function(e) return e:unequip("weapon") end,
  function(e, other) return e:take_damage(rpg.random(60), { source = other, type = "fire" }) end,
  function(e) return e:emit("ping") end,
  function(e) return e.alive and e:dispel("magic", 1) or e:revive() end,
  function(e) e.x = rpg.random(8) end,
  function(e) return rpg.chance(0.3) and e:despawn() end,
}

function state.begin()
  require "edited_content"
  rpg.rule("bystander", { each = true, when = "might > 4", loop = true, busy = "queue", on_load = "drop",
    run = function() rpg.wait(4) end })
end

function state.play()
  while #rpg.entities() < 4 do
    rpg.spawn("e", { tags = { any({ "red", "blue" }) } }):watch("might", function() end)
  end
  for step = 1, 12 do
    local action = step % 2 == 0 and actions[1] or any(actions)
    action(any(rpg.entities()) or rpg.spawn("e"), any(rpg.entities()))
  end
end

--- A reload that fails must leave the world as it was.
function state.edit(edition)
  state.edition = edition
  local before = rpg.checksum()
  local is_reloaded, problem = pcall(rpg.reload, "edited_content")
  state.reloads = state.reloads + (is_reloaded and 1 or 0)
  if not is_reloaded then
    assert(problem:find("a mistake") or problem:find("wears it"), problem)
    assert(rpg.checksum() == before, "a failed reload changed the world")
  end
end

return state
