-- A module that is another each time it runs, as `edition` decides, and a world that uses it all.
local state = require "edited_state"

local seed = state.edition
local function pick(...)
  seed = (seed * 6364136223846793005 + 1442695040888963407)
  return (select((seed >> 33) % select("#", ...) + 1, ...))
end

local function maybe(value)
  return pick(value, nil)
end

local BUFFS = { "a", "b", "c", "d", "e" }

local function meddle(self)
  self.owner:emit("ping")
  if rpg.definition("buff", "e") then
    self.owner:apply("e", { source = self.source })
  end
end

local function linger(e)
  rpg.own(e:modify({ "might", add = 1 }))
  rpg.wait_event("ping", { timeout = 2 })
  rpg.wait_until("might > 30", 2)
  rpg.wait(3, "abort_when_false")
end

local function effect(options)
  options.params = options.params or pick(nil, { p = 1 }, { q = 2, p = pick(3, 4) })
  options.modifiers = {
    pick({ "might", add = "stacks" }, { "max_hp", add = pick(-20, 50) }, { tag = "body", inc = 0.5 }),
    pick(nil, { "might", add = "source.grit / 10" }, { "grit", add = "might", when = "hp > 50" }),
  }
  options.when = pick(nil, nil, "hp > 60", "not has('a')", false)
  options.period = pick(nil, 1, 2.5)
  options.damage = options.period and maybe({ amount = 1, type = "fire" })
  options.shield = pick(nil, nil, 5, { resource = "mana", share = 0.5 })
  options.tags = maybe({ "magic" })
  options.reentrant = false
  options.on_finish = pick(nil, nil, meddle)
  options.on_deactivate = pick(nil, nil, meddle)
  options.on_ping = maybe(function(self) return self.params end)
  options.watch = maybe({ might = function() end })
  options.rules = pick(nil, { { on = "ping", busy = "queue", run = linger } },
    { { when = "might > 3", loop = true, run = linger }, { on = "lost_buff", run = linger } })
  return options
end

local first, second = table.unpack(pick({ "might", "grit" }, { "grit", "might" }))
rpg.stat(first, { base = pick(1, 5), tags = maybe({ "body" }) })
rpg.stat(second, { base = pick(2, first .. " + 1"), max = 1000, tags = maybe({ "body" }) })
rpg.stat("max_hp", { base = pick(100, 80, "90 + grit"), min = 1 })
rpg.resource("hp", { max = "max_hp", life = true, regen = maybe(3), on_max_change = pick("clamp", "ratio") })
rpg.resource("mana", { max = pick(nil, 10, "might"), each = maybe("red"), regen = maybe("grit") })
rpg.var("extra" .. pick(1, 2, 3), pick(1, 2))
rpg.event("ping")
rpg.damage_type("fire", { taken = maybe("amount * 2") })

rpg.buff("granted", { params = { p = 0 }, instances = pick("one", "per_source", "many"),
  modifiers = { { "might", add = "p" } } })
for _, name in ipairs(BUFFS) do
  if pick(true, true, true, false) then
    rpg.buff(name, effect({ duration = maybe(9), max_stacks = pick(nil, 2, 5), group = pick(nil, "g", "h"),
      strength = pick(1, 2), instances = pick("one", "per_source", "many"), keep_on_death = maybe(true),
      live = maybe(true), ends_with_source = pick(nil, nil, true), expire = maybe("one"),
      aura = pick(nil, nil,
        { buff = "granted", radius = pick(1, 9), linger = pick(0, 3), params = maybe({ p = "grit" }) }) }))
  end
end
rpg.trait(pick("born", "bred"), effect({ each = pick(nil, true, "red") }))
rpg.item("sword", effect({ slot = "weapon" }))
if pick(true, true, true, false) then
  rpg.affix("Keen", effect({ params = pick({ p = { 1, 5 } }, { q = 1, p = { 2, 3 } }, {}) }))
end
for _, name in ipairs(pick({ "x", "y" }, { "y", "z", "x" }, {})) do
  rpg.rule(name, { on = pick(nil, "ping", "died"), each = pick(nil, true, "red"), when = maybe("might > 2"),
    busy = pick("drop", "queue", "restart"), on_load = "drop", run = linger })
end
assert(pick(true, true, true, true, true, false) or state.edition == 0, "a mistake")
