-- All evasion becomes armour, and what is converted gets the increases of both.
local rpg = require "rpg"

rpg.stat("armor")
rpg.stat("evasion")

rpg.trait("iron reflexes", {
  modifiers = {
    -- `flat` and `inc` read a stat's parts, which the `set` below leaves alone. As `final`, the converted
    -- amount escapes armour's own increases, so that the two kinds can be summed here and not multiplied.
    { "armor", final = "flat('evasion') * max(0, 1 + inc('evasion') + inc('armor'))" },
    { "evasion", set = 0 },
  },
})

if ... == "evasion_to_armor" then return end -- required for its definitions; what follows shows them at work

local duelist = rpg.spawn("duelist")
duelist:modify({ { "armor", add = 100 }, { "evasion", add = 200 } }, "brigandine")
duelist:modify({ { "armor", inc = 0.5 }, { "evasion", inc = 0.3 } }, "training")
print(("Before: %g armor, %g evasion."):format(duelist.armor, duelist.evasion))

duelist:grant("iron reflexes")
print(("With iron reflexes: %g armor, %g evasion."):format(duelist.armor, duelist.evasion))
print(duelist:explain("armor"))
