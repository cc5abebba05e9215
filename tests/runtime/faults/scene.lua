-- A little of everything, for test_allocation.c to run out of memory in.
local scene = {}

local function define_values()
  rpg.var("weather", 0)
  rpg.stat("max_hp", { base = 100, min = 1 })
  rpg.stat("attack", { base = "10 + world.weather", tags = { "offence" } })
  rpg.stat("armor", { base = "attack / 2", round = "floor" })
  rpg.flag("stunned")
  rpg.resource("hp", { max = "max_hp", life = true, regen = 1 })
  rpg.resource("mana", { max = 20, each = "caster" })
  rpg.damage_type("fire", { scale = "attack", taken = "amount - armor" })
  rpg.event("shout")
end

local function define_effects()
  rpg.buff("burning", { duration = 2, period = 1, max_stacks = 3, live = true, tags = { "debuff.fire" },
    damage = { amount = "source.attack * stacks", type = "fire" },
    on_tick = function(self) self.data.ticks = (self.data.ticks or 0) + 1 end,
    on_finish = function(self, reason) self.owner.data[reason] = self.name end })
  rpg.buff("ward", { shield = 15, group = "wards", instances = "many", params = { power = 1 }, strength = "power",
    watch = { hp = function(self, new) self.data.lowest = new end },
    rules = { { on = "shout", run = function() rpg.wait(9) end } } })
  rpg.buff("inspired", { modifiers = { { tag = "offence", inc = 0.5 }, { "attack", add = "armor / 5" } } })
  rpg.buff("banner", { aura = { buff = "inspired", radius = 5, linger = 1 } })
  rpg.trait("fiery", { each = "caster", on_dealing_damage = function(_, ev)
    ev.tags.critical = true
    ev.parts.fire = ev.parts.fire * 2
  end })
  rpg.trait("stubborn", { on_dying = function(self) self.owner:emit("shout", { words = { "not", "yet" } }) end })
  rpg.item("sword", { slot = "hand", modifiers = { { "attack", add = 4 } } })
  rpg.affix("of Embers", { kind = "suffix", params = { heat = { 1, 1 } }, text = "{heat} heat",
    on_dealt_damage = function(self, ev)
      return ev.tags.periodic or ev.target:apply("burning", { source = self.owner })
    end })
  rpg.archetype("wolf", { team = 2, traits = { "stubborn" }, buffs = { "ward" }, hp = 60 })
end

local function define_rules()
  rpg.rule("last stand", { each = true, when = { "hp < 60", function(e) return e.alive end }, run = function(e)
    local _ <close> = setmetatable({}, { __close = function() e.data.closed = {} end })
    rpg.own(e:modify({ "stunned", set = true }, "fear"))
    rpg.wait(9, "abort_when_false")
  end })
  rpg.rule("echo", { on = "shout", busy = "queue", run = function(e, ev)
    rpg.wait_until(function() return e.x > 1 end, 1)
    rpg.wait_event("died", { timeout = 1 })
    e.data.heard = ev.words
  end })
  rpg.rule("clumsy", { on = "died", run = function(e) error({ e.name }) end })
end

local function define_abilities()
  rpg.cooldown("global", { duration = 1.5, starts_with_cast = true })
  rpg.ability("drain", { learned = true, cost = { mana = "drain_level" }, shares = "global", cooldown = 2.5,
    cast_time = 0.5, channel_time = 9, range = 9, interrupted_by = "stunned", tags = "spell",
    on_channel = function(e, target) e.data.drained = target end })
  rpg.against("debuff")
  rpg.trait("duellist", {
    modifiers = { { tag = "cooldown", inc = -0.1, any_of = "spell" }, { "attack", add = "target.armor" } },
    steps = { { roll = 2 }, { tag = "keen", convert = 0.5, type = "fire", order = { "untyped", "fire" } } },
    triggers = { { on = "dealt_damage", cooldown = 2, heal = "amount", apply = "inspired", emit = "shout" } },
  })
end

function scene.define()
  rpg.reset({ tick_rate = 1 })
  define_values()
  define_effects()
  define_rules()
  define_abilities()
end

--- Gives an account that is the same each time.
function scene.play()
  rpg.world.weather = 0
  local mage = rpg.spawn("mage", { tags = { "caster" }, team = 1 })
  local wolf = rpg.spawn("wolf", { archetype = "wolf", x = 2 })
  local sword = rpg.roll("sword", { affixes = 1 })
  local account = rpg.describe(sword)
  local armed = mage:what_if({ equip = sword }).attack.after
  assert(mage:what_if({ equip = sword }, function(e) return e.attack == armed and e:item("hand") == sword end))
  mage:equip(sword)
  assert(mage.attack == armed)
  mage:apply("banner")
  mage:grant("stubborn")
  mage:watch("attack", function(new) account[#account + 1] = new end)
  mage:chase("x", "world.weather", { rate = 1 })
  mage:emit_after(2, "shout", { words = { "late" } })
  local display = rpg.display({ of = wolf, text = "{name}: {hp}", values = { size = "armor" } })
  wolf:apply("ward", { params = { power = 2 } })
  wolf:emit("shout", { words = { "grr" } })
  wolf:emit("shout")
  wolf:take_damage({ fire = 10, untyped = 3 }, { source = mage, tags = { "spell" } })
  mage:grant("duellist")
  rpg.learn_ability(mage, "drain", 2)
  rpg.use_ability(mage, "drain", { x = 1 })
  account[#account + 1] = tostring(rpg.explain_hit(mage, wolf)) .. rpg.hit(mage, wolf) .. #rpg.list_abilities(mage)
  rpg.tick()
  rpg.world.weather = 3
  wolf:add_tag("caster")
  wolf:heal(5, { source = mage })
  account[#account + 1] = tostring(mage:explain("attack")) .. display.text .. #rpg.near(mage, 9)
  rpg.tick()
  wolf:dispel("debuff")
  wolf:take_damage(500, { source = mage })
  rpg.tick()
  wolf:revive()
  rpg.interrupt(mage, "bored")
  mage:equip(rpg.make("sword"))
  rpg.metric("fights", 1)
  for key in pairs(wolf.data) do
    account[#account + 1] = key
  end
  account[#account + 1] = wolf.hp + mage.x + #rpg.errors()
  return table.concat(account, " ")
end

--- Leaves nothing but the definitions.
function scene.clear()
  for _, entity in ipairs(rpg.entities()) do
    entity:despawn()
  end
  rpg.tick(8)
  rpg.errors()
  collectgarbage()
end

return scene
