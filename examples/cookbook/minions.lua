-- Minions inherit shares of their master's stats, follow them as they change, and go when the master does.
local rpg = require "rpg"

rpg.stat("max_hp", { base = 100 })
rpg.resource("hp", { max = "max_hp", life = true, on_max_change = "ratio" })
rpg.stat("attack", { base = 10 })
rpg.stat("minion_damage") -- does nothing for the master

rpg.buff("bound", {
  live = true, -- without it, the master's stats would be those at the summoning
  ends_with_source = true,
  modifiers = {
    { "max_hp", add = "0.3 * source.max_hp" },
    { "attack", add = "0.5 * source.attack", inc = "source.minion_damage" },
  },
  on_finish = function(self) self.owner:despawn() end,
})

rpg.archetype("skeleton", { tags = { "minion" }, max_hp = 20, attack = 4 })

---@param master rpg.Entity
---@return rpg.Entity?
local function summon(master)
  if master.alive then
    local minion = rpg.spawn("skeleton", { archetype = "skeleton", team = master.team })
    minion:apply("bound", { source = master })
    return minion
  end
end

if ... == "minions" then return summon end -- required for its definitions; what follows shows them at work

local necromancer = rpg.spawn("necromancer", { attack = 20 })
local skeleton = assert(summon(necromancer))
print(("The skeleton rises with %g life and %g attack."):format(skeleton.hp, skeleton.attack))

necromancer:modify({ { "attack", add = 12 }, { "minion_damage", add = 0.5 } }, "bone wand")
rpg.tick()
print("Its master takes up a bone wand:")
print(skeleton:explain("attack"))

necromancer:take_damage(100)
print(("Its master dies, and leaves %d minions."):format(#rpg.entities("minion")))
