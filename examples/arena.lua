-- Two parties roll their gear and fight until one is down. Each seed is another fight:
--   rpgrun examples/arena.lua --seed 7
-- Who wins how often, and why:
--   rpgrun sim examples/arena.lua --report arena.html
local rpg = require "rpg"

require "arena.stats"
require "arena.buffs"
require "arena.affixes"
require "arena.tactics"
local parties = require "arena.parties"
local narrator = require "arena.narrator"

for team, party in ipairs(parties.all) do
  narrator.introduce(party, parties.enter(team))
end

rpg.rule("referee", {
  on = "died",
  when = "not world.decided",
  run = function(fallen)
    if parties.all[fallen.team] and #parties.standing(fallen.team) == 0 then
      rpg.world.decided = true
      -- Announced through the queue, so that it follows every blow already struck.
      rpg.world:emit("won", { team = parties.rival(fallen.team) })
    end
  end,
})

rpg.rule("victory", {
  on = "won",
  run = function(_, ev)
    narrator.conclude(ev.team)
    for _, survivor in ipairs(parties.standing(ev.team)) do
      rpg.metric("survivors", 1)
      rpg.metric("life left", survivor.hp)
    end
    rpg.stop(parties.all[ev.team].name)
  end,
})
