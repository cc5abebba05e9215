-- Seeded choices for tests of random play. They leave the world's own generator alone.
local dice = {}
dice.__index = dice

function dice.new(seed)
  return setmetatable({ state = seed }, dice)
end

--- A whole number from 1 to `sides`.
function dice:roll(sides)
  self.state = self.state * 6364136223846793005 + 1442695040888963407
  return (self.state >> 33) % sides + 1
end

function dice:one_in(count)
  return self:roll(count) == 1
end

function dice:pick(list)
  return list[self:roll(#list)]
end

return dice
