-- Who fights, and on which side.
local rpg = require "rpg"

rpg.archetype("knight", { tags = { "knight" }, max_hp = 270, attack = 8, armor = 25, buffs = { "banner" } })
rpg.archetype("mage", { tags = { "mage" }, max_hp = 190, attack = 9, resistance = 0.2 })
rpg.archetype("priest", { tags = { "priest" }, max_hp = 190, attack = 7, armor = 10 })
rpg.archetype("ogre", { tags = { "ogre" }, max_hp = 345, attack = 10, armor = 5, speed = 0.7 })
rpg.archetype("assassin", { tags = { "assassin" }, max_hp = 165, attack = 8, speed = 1.3, crit_chance = 0.15 })
rpg.archetype("witch", { tags = { "witch" }, max_hp = 165, attack = 8, resistance = 0.2 })

---@class arena.Member
---@field name string
---@field archetype string
---@field weapon string

---@class arena.Party
---@field name string
---@field facing integer which way along x the enemy stands
---@field members arena.Member[] front rank first

local WEAPON_LEVEL = 25 -- high enough for every tier in affixes.csv

local parties = {}

---A party's place in this list is its team.
---@type arena.Party[]
parties.all = {
  {
    name = "The Lantern Guard",
    facing = 1,
    members = {
      { name = "Brenna", archetype = "knight", weapon = "Longsword" },
      { name = "Osric", archetype = "mage", weapon = "Staff" },
      { name = "Wren", archetype = "priest", weapon = "Censer" },
    },
  },
  {
    name = "The Fen Raiders",
    facing = -1,
    members = {
      { name = "Grull", archetype = "ogre", weapon = "Club" },
      { name = "Sliver", archetype = "assassin", weapon = "Dagger" },
      { name = "Morwen", archetype = "witch", weapon = "Wand" },
    },
  },
}

---Spawns a team's fighters, in ranks, with freshly rolled weapons.
---@param team integer
---@return rpg.Entity[]
function parties.enter(team)
  local party = parties.all[team]
  for rank, member in ipairs(party.members) do
    local fighter = rpg.spawn(member.name, { archetype = member.archetype, team = team, x = -2 * rank * party.facing })
    fighter:equip(rpg.roll(member.weapon, { level = WEAPON_LEVEL, affixes = 2 }))
    fighter.hp = fighter.max_hp
  end
  return parties.standing(team)
end

---@param team integer
---@return integer
function parties.rival(team)
  return 3 - team
end

---The living of a team, front rank first.
---@param team integer
---@return rpg.Entity[]
function parties.standing(team)
  local living = {}
  for _, fighter in ipairs(rpg.entities()) do
    if fighter.alive and fighter.team == team then
      living[#living + 1] = fighter
    end
  end
  return living
end

return parties
