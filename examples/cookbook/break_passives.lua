-- A break switches its victim's passives off: their modifiers, hooks, periods and auras alike.
local rpg = require "rpg"

rpg.resource("hp", { max = 200, life = true })
rpg.stat("armor", { base = 5 })
rpg.flag("broken")

rpg.buff("break", { duration = 3, modifiers = { { "broken", set = true } } })

---A trait that is dormant while its owner is broken. It is not revoked, so it keeps its `data` and params.
---@param name string
---@param options rpg.TraitOptions
local function passive(name, options)
  options.when = "not broken"
  rpg.trait(name, options)
end

rpg.buff("sheltered", { modifiers = { { "armor", add = 3 } } })

passive("thick hide", { modifiers = { { "armor", add = 10 } } })
passive("troll blood", { period = 1, heal = 5 })
passive("guardian", { aura = { buff = "sheltered", radius = 5, each = "cub" } })
passive("shrug it off", { on_taking_damage = function(_, ev) ev.amount = ev.amount / 2 end })

rpg.archetype("troll", { traits = { "thick hide", "troll blood", "guardian", "shrug it off" } })

if ... == "break_passives" then return end -- required for its definitions; what follows shows them at work

local troll, cub = rpg.spawn("troll", { archetype = "troll" }), rpg.spawn("cub", { tags = { "cub" } })

---@param state string
local function strike_and_watch(state)
  local removed = troll:take_damage(40)
  local wounded = troll.hp
  rpg.tick(2 * 60)
  print(("%-10s a blow of 40 removes %g; in 2 s it heals %2g; armor %2g, its cub's %g"):format(
    state, removed, troll.hp - wounded, troll.armor, cub.armor))
end

strike_and_watch("Whole:")
troll:apply("break")
strike_and_watch("Broken:")
print(troll:explain("armor"))
rpg.tick(60)
strike_and_watch("Recovered:")
rpg.stop() -- the troll would go on healing for ever
