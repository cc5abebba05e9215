-- A boss with three phases, none of which can be skipped, who leaves a unique crown.
local rpg = require "rpg"

rpg.stat("max_hp", { base = 100 })
rpg.resource("hp", { max = "max_hp", life = true })
rpg.var("phase", 1)
rpg.stat("phase_floor", { base = "max_hp * (3 - phase) / 3" }) -- the life at which the phase ends

local loot = require "rpg.loot"
require "rpg.statuses" -- with the stats of rpg.combat

rpg.buff("phasing", { duration = 2, on_incoming_damage = function(_, ev) ev.cancel = true end })

rpg.trait("three phases", {
  -- A hook acts inside the hit, so it can cut short one that would go past the end of the phase.
  on_taking_damage = function(self, ev) ev.amount = math.min(ev.amount, self.owner.hp - self.owner.phase_floor) end,
  rules = {
    {
      when = "alive and hp <= phase_floor",
      run = function(boss)
        boss.phase = boss.phase + 1
        boss:dispel("debuff")
        boss:apply("phasing")
      end,
    },
  },
})

-- What each phase adds is a trait that is dormant outside it.
rpg.trait("frost armour", {
  when = "phase == 2",
  modifiers = { { "armor", add = 100 } },
})
rpg.trait("frenzy", { when = "phase == 3", immune = { "control" }, modifiers = { { "damage", more = 0.5 } } })

rpg.archetype("lich", { tags = { "lich" }, max_hp = 900, traits = { "three phases", "frost armour", "frenzy" } })

rpg.item("crown", { slot = "head" })
loot.unique("Crown of Winter", {
  base = "crown",
  params = { resistance = { 0.2, 0.3 } },
  text = "+{resistance * 100}% cold resistance, and hits slow",
  modifiers = { { "cold_res", add = "resistance" } },
  on_dealt_damage = function(self, ev) ev.target:apply("slow", { source = self.owner }) end,
})

rpg.rule("the lich's crown", {
  on = "died",
  each = "lich",
  run = function(_, ev)
    if ev.source then ev.source:equip(loot.roll("Crown of Winter")) end
  end,
})

if ... == "boss_phases" then return end -- required for its definitions; what follows shows them at work

local hero, lich = rpg.spawn("hero"), rpg.spawn("lich", { archetype = "lich" })
while lich.alive do
  local dealt = lich:take_damage(250, { source = hero, type = "physical" })
  print(("%2g s: phase %d, %3g damage, %3g life left"):format(rpg.time(), lich.phase, dealt or 0, lich.hp))
  rpg.tick(90)
end
local crown = assert(hero:item("head"))
print(crown.unique .. ": " .. rpg.describe(crown)[1])
