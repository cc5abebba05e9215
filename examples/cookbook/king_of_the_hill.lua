-- King of the hill: a team scores while it alone stands on the hill. With a HUD, team switching and respawn timers.
-- No rule waits, so the whole match is in a save.
local rpg = require "rpg"

local GOAL, RESPAWN_SECONDS = 10, 3
local TEAMS = { { name = "red", rival = "blue", base = -20 }, { name = "blue", rival = "red", base = 20 } }
local world = rpg.world

rpg.resource("hp", { max = 100, life = true, each = "player" })
rpg.var("respawn_in")
rpg.event("switch_team")

for _, team in ipairs(TEAMS) do
  local score, present = team.name .. "_score", team.name .. "_on_hill"
  rpg.var(score)
  rpg.var(present)
  -- The hill's auras keep the count, through deaths and changes of team too.
  rpg.buff("holding for " .. team.name, {
    on_start = function() world[present] = world[present] + 1 end,
    on_finish = function() world[present] = world[present] - 1 end,
  })
  rpg.trait(team.name .. " zone", {
    each = "hill",
    aura = { buff = "holding for " .. team.name, radius = 5, affects = "all", each = team.name },
  })
  rpg.rule(team.name .. " wins", { when = score .. " >= " .. GOAL, run = function() rpg.stop(team.name) end })
end

rpg.trait("player", {
  each = "player",
  on_died = function(self)
    self.owner.respawn_in = RESPAWN_SECONDS
    self.owner:chase("respawn_in", 0, { rate = 1 })
  end,
  on_switch_team = function(self)
    local e, old = self.owner, TEAMS[self.owner.team]
    e:remove_tag(old.name)
    e:add_tag(old.rival)
    e.team = 3 - e.team
    e.hp = 0 -- or a switch would take the hill from within
  end,
})

rpg.rule("respawn", {
  each = "player",
  when = "not alive and respawn_in == 0",
  run = function(e)
    e:stop_chase("x")
    e.x = TEAMS[e.team].base
    e:revive()
  end,
})

local match = {}

function match.start()
  rpg.spawn("hill", { tags = { "hill" } })
  for _, team in ipairs(TEAMS) do
    local rate = ("pick(%s_on_hill > 0 and %s_on_hill == 0, 1, 0)"):format(team.name, team.rival)
    world:chase(team.name .. "_score", GOAL, { rate = rate })
  end
  rpg.display({ text = "Red {red_score:.1f} - {blue_score:.1f} Blue" })
  rpg.display({ text = "contested", when = "red_on_hill > 0 and blue_on_hill > 0" })
end

---@param name string
---@param team integer
---@return rpg.Entity
function match.join(name, team)
  local e = rpg.spawn(name, { tags = { "player", TEAMS[team].name }, team = team, x = TEAMS[team].base })
  rpg.display({ of = e, audience = "allies", when = "not alive", text = "{name} is back in {respawn_in:.1f}" })
  return e
end

---What a player's screen shows.
---@param viewer rpg.Entity
---@return string
function match.hud(viewer)
  local texts = {}
  for _, display in ipairs(rpg.displays(viewer)) do
    texts[#texts + 1] = display.visible and display.text or nil
  end
  return table.concat(texts, " | ")
end

if ... == "king_of_the_hill" then return match end -- required for its definitions; what follows shows them at work

match.start()
local archer, brute, scout = match.join("Archer", 1), match.join("Brute", 2), match.join("Scout", 2)
rpg.rule("run for the hill", { each = "player", when = "alive", run = function(e)
  e:chase("x", 0, { rate = e == archer and 15 or 5 })
end })

for second = 1, 30 do
  if second == 5 then
    print("Scout changes sides.")
    scout:emit("switch_team")
  elseif second == 7 or second == 14 then
    print("Archer shoots Brute.")
    brute:take_damage(100, { source = archer })
  end
  rpg.tick(60)
  print(("%2d s on Archer's screen: %s"):format(second, match.hud(archer)))
  if math.max(world.red_score, world.blue_score) == GOAL then
    break
  end
end
print(world.red_score == GOAL and "Red wins." or "Blue wins.")
