-- What a spellthief dispels becomes the thief's own, with the same stacks and params and the time that it had left.
local rpg = require "rpg"

rpg.stat("attack", { base = 10 })
rpg.flag("spellthief")

rpg.buff("might", {
  tags = { "magic" },
  duration = 10,
  max_stacks = 5,
  params = { power = 2 },
  modifiers = { { "attack", add = "power * stacks" } },
})

local LONGEST_LOAN = 60 -- so that a permanent buff is not stolen for good

rpg.trait("can be robbed", {
  each = true,
  on_lost_buff = function(_, ev)
    local thief, buff = ev.dispeller, ev.buff -- a finished buff's fields can still be read
    if thief and thief.spellthief and ev.tags.magic then
      local duration = math.min(buff.remaining or LONGEST_LOAN, LONGEST_LOAN)
      thief:apply(buff.name, { source = thief, stacks = buff.stacks, params = buff.params, duration = duration })
    end
  end,
})

if ... == "steal_buff" then return end -- required for its definitions; what follows shows them at work

local ogre, mage = rpg.spawn("ogre"), rpg.spawn("mage", { spellthief = true })

---@param what string
local function tell(what)
  print(("%2g s: %-31s ogre %g attack, mage %g"):format(rpg.time(), what, ogre.attack, mage.attack))
end

ogre:apply("might", { stacks = 3, params = { power = 5 } })
tell("the ogre has 10 s of might:")
rpg.tick(4 * 60)
ogre:dispel("magic", 1, { source = mage })
tell("the mage steals it:")
rpg.tick(6 * 60)
tell("it runs out:")
