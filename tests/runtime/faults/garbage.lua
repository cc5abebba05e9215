-- With over half of 8 MiB live, garbage reaches the limit just as the map of objects has to double.
local cases = require "cases"

local all = {}

for live = 44, 50 do
  all[("buffers beside %d00 KB"):format(live)] = function()
    local kept, piece = cases.times(live, function(i) return ("x"):rep(100000) .. i end), ("y"):rep(1000)
    for i = 1, 6000 do
      cases.below(2000, #("%s%s%d"):format(piece, piece, i))
    end
    cases.equal(#kept, live)
  end
end

cases.run(all)
