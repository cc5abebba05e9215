-- The dice of loot: choices by weight, and counts from a range.
local rpg = require "rpg"
local common = require "rpg.internal.common"

local weighted = {}

---Evaluates each choice's `weight`, a formula on the finder.
---@param choices table[]
---@param finder? rpg.Entity
---@return number[] weights
---@return number total
function weighted.weigh(choices, finder)
  local weights, total = {}, 0
  for index, choice in ipairs(choices) do
    weights[index] = math.max(0, (finder or rpg.world):eval(choice.weight or 100))
    total = total + weights[index]
  end
  return weights, total
end

---Draws one of the choices by its weight. Nil if none has any.
---@param choices table[]
---@param finder? rpg.Entity
---@return table? choice
---@return integer? index
function weighted.draw(choices, finder)
  local weights, total = weighted.weigh(choices, finder)
  local point, drawn = rpg.random() * total, nil
  for index, weight in ipairs(weights) do
    if weight > 0 and point >= 0 then
      drawn, point = index, point - weight
    end
  end
  return choices[drawn], drawn
end

---@param count number|number[]
---@return integer
function weighted.roll_count(count)
  return math.floor(common.between(common.ends(count)))
end

---@param count number|number[]
---@return integer low
---@return integer high
function weighted.count_ends(count)
  local low, high = common.ends(count)
  return math.floor(low), math.floor(high)
end

return weighted
