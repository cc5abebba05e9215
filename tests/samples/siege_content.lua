-- The definitions behind siege.json. Between them they use every kind of saved state, and each rule
-- does after a load just what it would have done without one.
local rpg = require "rpg"

rpg.stat("max_hp", { base = 100, min = 1 })
rpg.stat("attack", { base = 10, tags = { "offence" } })
rpg.flag("stunned")
rpg.resource("hp", { max = "max_hp", life = true, regen = 1.7 })
rpg.resource("mana", { max = 30, start = 5, regen = 0.7, each = "caster" })
rpg.var("gold", 0)
rpg.var("alarm", false)
rpg.damage_type("fire", { taken = "amount * 0.9" })
rpg.event("order")
rpg.event("payday")

local function count(e, what)
  e.data[what] = (e.data[what] or 0) + 1
end

rpg.buff("burning", { duration = 3, period = 0.7, max_stacks = "2 + world.gold * 0", live = true, expire = "one",
  tags = { "debuff.fire" }, damage = { amount = "0.1 * source.attack * stacks", type = "fire" } })
rpg.buff("ward", { duration = 6, params = { power = 5 }, shield = "power", group = "wards", strength = "power",
  instances = "many", on_start = function(self) self.data.born = rpg.now() end })
rpg.buff("mark", { instances = "per_source", duration = 4, period = "0.5 + attack / 100",
  on_tick = function(self) count(self, "beats") end })
rpg.buff("inspired", { params = { by = 1 }, modifiers = { { "attack", add = "by" } } })
rpg.buff("banner", { aura = { buff = "inspired", radius = 5, linger = 1, params = { by = "hp / 50" } } })
rpg.buff("focus", { duration = 5, when = "hp > 60", modifiers = { { "attack", set = 30 } },
  watch = { gold = function(self) count(self.owner, "watched") end },
  rules = {
    { when = "gold > 2", run = function(e) count(e, "rich") end },
    { name = "obey", on = "order", on_load = "drop", run = function() rpg.wait(1) end },
  } })
rpg.trait("keen", { each = "caster", on_dealing_damage = function(_, ev)
  ev.tags.crit, ev.note = rpg.chance(0.5) or nil, "keen"
end })
rpg.trait("veteran", { params = { rank = 1 }, modifiers = { { "max_hp", add = "10 * rank" } } })
rpg.item("sword", { slot = "hand", modifiers = { { "attack", add = 4 } } })
rpg.affix("cruel", { kind = "prefix", params = { more = { 0.1, 0.5 } },
  modifiers = { { "attack", inc = "more", scope = "item" } } })

rpg.rule("bell", { run = function(world)
  while true do
    world.gold = world.gold + 1
    rpg.wait(1.25)
  end
end })
rpg.rule("hurt", { each = true, when = "hp < 70", run = function(e) count(e, "hurt") end })
rpg.rule("brace", { each = "guard", when = "world.alarm", loop = true, on_load = "drop", run = function(e)
  rpg.own(e:modify({ "max_hp", add = 5 }, "braced"))
  rpg.own(e:grant("veteran"))
  rpg.own(e:apply("ward"))
  rpg.own(e:emit_after(9, "payday", { amount = 1 }))
  rpg.own(rpg.display({ of = e, text = "braced" }))
  rpg.wait(2, "abort_when_false")
end })
rpg.rule("march", { on = "order", busy = "queue", on_load = "drop", run = function(e, ev)
  e:chase("x", ev.to, { duration = 1.5 })
  rpg.wait(1.5)
end })
rpg.rule("flinch", { on = "took_damage", when = "ev.amount > 5", on_load = "drop", run = function(e, ev)
  e.data.last_hit = { amount = ev.amount, fire = ev.parts.fire, note = ev.note, by = ev.source }
  rpg.wait(1, "restart_when_true")
end })
rpg.rule("pay", { on = "payday", run = function(e, ev) e.gold = e.gold + ev.amount end })
for _, event in ipairs({ "took_heal", "gained_buff", "lost_buff", "unequipped", "despawned", "died" }) do
  rpg.rule("on " .. event, { on = event, on_load = "drop", run = function(e, ev)
    rpg.metric(event, e.id + (ev.buff and ev.buff.stacks or 0) + (ev.item and ev.item.level or 0))
    rpg.wait(0.5)
  end })
end

local siege = {}

function siege.begin()
  local mage = rpg.spawn("mage", { tags = { "caster" }, attack = 12.5, hp = 90 })
  local guard = rpg.spawn("guard", { tags = { "guard.gate" }, x = 3 })
  rpg.spawn("守卫", { team = 2, y = 2, stunned = true })
  mage:apply("banner")
  mage:chase("gold", "world.gold", { rate = 3.3 })
  guard:modify({ { tag = "offence", more = "gold / 100", when = "alive", priority = 2 }, { "stunned", set = false },
    { "attack", inc = 0.5, only = { "fire" } }, { "attack", part = "flat", more = 0.25 } })
  local shared = { 1, 2.5, "three", [10] = 2.0, [true] = math.maxinteger, ["\0\255"] = 1 / 3 }
  shared.itself = shared
  mage.data.shared, guard.data.shared = shared, shared
  mage.data.likes = { [guard] = 1, [{}] = 2, [shared] = 3 }
  mage.data.hud = rpg.display({ of = mage, text = "{name} {hp:.1f}", values = { low = "hp < 50" }, when = "alive" })
  rpg.display({ kind = "sign", text = "{gold}", live = false, audience = "allies" })
end

local moves = {
  function(mage, guard) guard:apply("burning", { source = mage, stacks = 2 }) end,
  function(mage, guard) guard:take_damage({ fire = 20, untyped = 9 }, { source = mage, tags = { "spell" } }) end,
  function(_, guard) guard:emit("order", { to = rpg.random(9) }) end,
  function(mage) mage.data.ward = mage:apply("ward", { params = { power = rpg.random(9) }, source = mage }) end,
  function(mage, guard)
    local imp = rpg.spawn("imp", { gold = 3 })
    imp:modify({ "attack", add = 1 })
    guard:apply("mark", { source = imp })
    mage.data.imp = imp
    imp:despawn()
  end,
  function() rpg.world.alarm = not rpg.world.alarm end,
  function(_, guard) guard:apply("focus") guard:emit("order", { to = 12 }) end,
  function(mage) mage:equip(rpg.roll("sword", { affixes = 1, level = rpg.random(5) })) end,
  function(mage) mage.data.timer = mage:emit_after(2.5, "payday", { amount = 2, from = { mage } }) end,
  function(mage, guard) guard:heal(15, { source = mage }) guard:dispel("debuff", 1, { source = mage }) end,
  function(mage) mage.data.grant = mage:grant("veteran", { params = { rank = 2 } }) end,
  function(mage) mage:apply("mark").paused = rpg.chance(0.5) mage:item("hand").runes = { "ice" } end,
  function(mage) mage.data.boost = mage:modify({ "attack", set = rpg.random(20) }) mage:apply("focus") end,
  function(mage) mage:remove_buff("ward") mage.data.grant:remove() end,
  function() local foe = rpg.entity(3) if not foe:revive() then foe.hp = 0 end end,
}

--- What happens before the next tick.
function siege.move()
  moves[rpg.now() % #moves + 1](rpg.entity(1), rpg.entity(2))
end

return siege
