-- A scenario: a duel. Content is in modules, which can be reloaded while it runs.
require "content.items"
require "content.rules"

local hero = rpg.spawn("hero", { tags = { "fighter" }, armor = 25 })
local troll = rpg.spawn("troll", { tags = { "fighter" }, max_hp = 160, attack = 14, x = 2 })

local sword = rpg.make("iron sword", { affixes = { "of Embers" } })
hero:equip(sword)
print("The hero's sword: " .. table.concat(rpg.describe(sword), ", "))

for _, fighter in ipairs({ hero, troll }) do
  rpg.display({ of = fighter, text = "{hp:.0f}/{max_hp} life" })
end

rpg.rule("the end", {
  on = "died",
  run = function(loser)
    local winner = loser == hero and troll or hero
    print(("The %s wins after %.1f seconds, with %.0f life left."):format(winner.name, rpg.time(), winner.hp))
    rpg.stop(winner.name)
  end,
})
