-- What every zone runs. The server gives the zone's name as `arg[1]`, and spawns the characters.
local rpg = require "rpg"
require "combat"
require "gold"
require "players"

rpg.event("imported") -- check: ignore (an import raises it)
rpg.event("census") -- check: ignore (the server sends it)

rpg.trait("adventurer", {
  on_start = function(self)
    local e = self.owner
    e.data.trips, e.data.gifts, e.data.away = 0, 0, 0
  end,
  on_imported = function(self, ev)
    self.owner.data.away = self.owner.data.away + ev.elapsed
  end,
  on_census = function(self)
    local e = self.owner
    local buff = e:buffs()[1]
    print(("%s has gold=%d pledged=%d gifts=%d trips=%d away=%d weapon=%s attack=%g buff=%s cooldown=%g"):format(
      e.name, e.gold, e.pledged, e.data.gifts, e.data.trips, e.data.away // 1,
      assert(e:item("hand")).base, e.attack, buff and buff.name or "none", e.pray_ready_in))
  end,
})

rpg.archetype("adventurer", { gold = 100, traits = { "adventurer", "armed", "player" } })
