-- Gold changes hands and is pledged, but is never made or destroyed.
local rpg = require "rpg"

rpg.var("gold", 0)
rpg.var("pledged", 0)
rpg.event("give")
rpg.event("pledge")

-- Both sides change with no wait between them, so no save can hold one without the other.
rpg.rule("gift", {
  on = "give",
  when = "gold >= ev.amount",
  run = function(giver, ev)
    local taker = ev.to
    giver.gold, giver.data.gifts = giver.gold - ev.amount, giver.data.gifts - ev.amount
    taker.gold, taker.data.gifts = taker.gold + ev.amount, taker.data.gifts + ev.amount
  end,
})

-- A quest that is mostly in mid-wait when its character leaves. The run goes along, with `stake`.
rpg.rule("vigil", {
  on = "pledge",
  when = "gold >= 20",
  busy = "drop",
  run = function(e)
    local stake = rpg.random(5, 20)
    e.gold, e.pledged = e.gold - stake, e.pledged + stake
    rpg.wait(15)
    e.gold, e.pledged = e.gold + stake, e.pledged - stake
  end,
})
