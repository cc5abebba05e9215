-- Auras cost nothing to keep up, but each reserves a share of its carrier's mana.
local rpg = require "rpg"

rpg.stat("max_mana", { base = 200 })
rpg.stat("reserved") -- a share of max_mana; `inc` on it makes all auras cheaper or dearer
rpg.resource("mana", { max = "max_mana * (1 - reserved)" })
rpg.stat("aura_effect", { base = 1 })
rpg.stat("armor")
rpg.stat("attack")

---@param name string
---@param share number
---@param stat string
---@param bonus number
local function define_aura(name, share, stat, bonus)
  rpg.buff("under " .. name, { params = { bonus = 0 }, modifiers = { { stat, add = "bonus" } } })
  rpg.trait(name, {
    params = { share = share },
    modifiers = { { "reserved", add = "share" } },
    aura = { buff = "under " .. name, radius = 10, params = { bonus = bonus .. " * aura_effect" } },
  })
end

define_aura("Bulwark", 0.5, "armor", 40)
define_aura("Wrath", 0.35, "attack", 10)
define_aura("Fury", 0.25, "attack", 5)

---Switches an aura on, if there is mana left to reserve. `e:revoke(name)` switches it off.
---@param e rpg.Entity
---@param name string
---@return rpg.Handle?
---@return string? reason
local function activate(e, name)
  local share = assert(rpg.definition("trait", name), "no such aura").params.share
  if e:has(name) then
    return nil, "already on"
  elseif e:get("reserved", { base = share }) > 1 then -- what it would be with this share added
    return nil, "not enough mana"
  end
  return e:grant(name)
end

if ... == "mana_reservation" then return activate end -- required for its definitions; what follows shows them at work

local paladin, squire = rpg.spawn("paladin"), rpg.spawn("squire", { x = 3 })

---@param name string
local function try(name)
  local _, reason = activate(paladin, name)
  rpg.tick()
  print(("%-24s mana %3g of %g; the squire has %g armor and %g attack"):format(
    name .. ": " .. (reason or "on") .. ".", paladin.mana, paladin.max_mana, squire.armor, squire.attack))
end

try("Bulwark")
try("Wrath")
try("Fury")
print("The paladin learns to reserve 20% less.")
paladin:modify({ "reserved", inc = -0.2 }, "Sovereignty")
try("Fury")
