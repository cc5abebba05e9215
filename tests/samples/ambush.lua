-- The scene of ambush.rpgrec. The host orders the attacks, and knows what can be seen.
local rpg = require "rpg"

rpg.stat("attack", { base = 12 })
rpg.resource("hp", { max = 100, life = true })
rpg.buff("poisoned", { duration = 1, period = 0.1, damage = { amount = 1.5 } })
rpg.event("order")

rpg.rule("strike", {
  on = "order",
  run = function(e, ev)
    local seen, cover = rpg.host.line_of_sight(e, ev.target)
    rpg.wait(ev.delay)
    local dealt = seen and ev.target:take_damage(e.attack * (1 - cover) + rpg.random(3), { source = e })
    print(ev.cry, dealt, ev.target.hp)
  end,
})

rpg.spawn(arg[1])
rpg.spawn("wolf")
