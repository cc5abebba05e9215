-- Two fighters on a line. Each player's `pad` arrives every tick; the host plays each `sound`.
local rpg = require "rpg"

rpg.resource("hp", { max = 100, life = true })
rpg.event("pad") -- check: ignore (the game sends it)
rpg.event("sound")

rpg.buff("bleeding", { duration = 2, period = 0.5, max_stacks = 3, damage = { amount = "stacks" } })

rpg.rule("walk", {
  on = "pad",
  when = "alive",
  run = function(fighter, pad)
    fighter.x = math.max(-2, math.min(2, fighter.x + 0.05 * pad.walk))
  end,
})

-- Every third blow of the duel is heavy. Snapshots and saves hold this count too.
local blows = 0

-- It is often in mid-wait when a rollback or a save comes, and goes on from there.
rpg.rule("strike", {
  on = "pad",
  when = "alive and ev.strike",
  busy = "drop",
  run = function(fighter)
    fighter:emit("sound", { name = "whoosh" })
    rpg.wait(0.1)
    local foe = rpg.near(fighter, 2)[1]
    if foe then
      blows = blows + 1
      foe:take_damage(blows % 3 == 0 and 25 or rpg.random(5, 15), { source = fighter })
      foe:apply("bleeding", { source = fighter })
      foe:emit("sound", { name = "clang" })
    end
    rpg.wait(0.3)
  end,
})

rpg.rule("get up", {
  on = "died",
  run = function(fighter)
    fighter:emit("sound", { name = "thud" })
    rpg.wait(1)
    fighter:revive()
  end,
})

rpg.spawn("red", { x = -1 })
rpg.spawn("blue", { x = 1 })
