-- Tells the fight. It only listens to events, so the fight is the same without it.
local rpg = require "rpg"
local parties = require "arena.parties"

local narrator = {}

---Ways to tell each move, by its tag: the attacker's name, then the target's.
---@type table<string, string[]>
local MOVES = {
  backstab = {
    "%s slips behind %s with a poisoned blade",
    "%s darts in and leaves venom in %s",
    "%s finds a gap in %s's guard",
  },
  bash = {
    "%s stuns %s with the rim of her shield",
    "%s's shield sends %s reeling",
    "%s shield-bashes %s",
  },
  fireball = {
    "%s's fireball sets %s ablaze",
    "%s wraps %s in flame",
    "%s hurls fire at %s",
  },
  hex = {
    "%s hisses a hex, and %s withers",
    "%s's curse gnaws at %s",
    "%s points a crooked finger at %s",
  },
  shrugged_bash = {
    "%s swings her shield, and %s barely blinks",
    "%s's shield glances off %s",
  },
  smash = {
    "%s clubs %s senseless",
    "%s knocks %s flat",
    "%s's club crashes down on %s",
  },
}

---@type table<string, string>
local DEATHS = { fire = "burns to death", physical = "falls", poison = "succumbs to poison" }

---How often each thing has been told, to vary the words without drawing on the fight's dice.
---@type table<string, integer>
local told = {}

---@param format string
---@param ... string|number
local function tell(format, ...)
  print(("%5.1fs  %s"):format(rpg.time(), format:format(...)))
end

---An edit in the workbench, or a line at the prompt, can cause an event that has no source.
---@param ev rpg.Event
---@return string
local function doer(ev)
  return ev.source and ev.source.name or "Someone"
end

---@param fighter rpg.Entity
---@return string
local function life(fighter)
  return ("%d/%d"):format(math.ceil(fighter.hp), fighter.max_hp)
end

---@param item rpg.Item
---@return string name such as "Keen Dagger of Embers"
local function item_name(item)
  local name = item.base
  for _, affix in ipairs(item.affixes) do
    name = affix.name:find("^of ") and name .. " " .. affix.name or affix.name .. " " .. name
  end
  return name
end

---@param party arena.Party
---@param fighters rpg.Entity[]
function narrator.introduce(party, fighters)
  print(party.name)
  for rank, fighter in ipairs(fighters) do
    local weapon = assert(fighter:item("weapon"))
    local title = ("%s the %s"):format(fighter.name, party.members[rank].archetype)
    print(("  %-20s %s (%s)"):format(title, item_name(weapon), table.concat(rpg.describe(weapon), ", ")))
  end
  print()
end

---@param team integer
function narrator.conclude(team)
  print(("\n%s win after %.1f seconds."):format(parties.all[team].name, rpg.time()))
  for _, fighter in ipairs(parties.standing(team)) do
    print(("  %s walks away with %s life."):format(fighter.name, life(fighter)))
  end
end

for tag, phrases in pairs(MOVES) do
  rpg.rule("tell " .. tag, {
    on = "took_damage",
    when = "ev.tags." .. tag,
    run = function(target, ev)
      told[tag] = (told[tag] or 0) + 1
      local deed = phrases[(told[tag] - 1) % #phrases + 1]:format(doer(ev), target.name)
      local damage = ev.amount + ev.overkill
      if damage == 0 then
        tell("%s, but the ward takes the damage.", deed)
      else
        tell("%s: %.0f damage%s", deed, damage, ev.tags.critical and ", a critical hit!" or ".")
      end
    end,
  })
end

rpg.rule("tell healing", {
  on = "took_heal",
  when = "ev.tags.prayer",
  run = function(ally, ev)
    local whom = ally == ev.source and "her own" or ally.name .. "'s"
    tell("%s prays, and %s wounds close: %s life.", doer(ev), whom, life(ally))
  end,
})

rpg.rule("tell gained buffs", {
  on = "gained_buff",
  run = function(fighter, ev)
    if ev.name == "banner" then
      tell("%s raises the banner, and all who stand near it strike harder.", fighter.name)
    elseif ev.name == "warded" then
      tell("%s weaves a ward of light around %s.", doer(ev), fighter == ev.source and "herself" or fighter.name)
    elseif ev.name == "enraged" then
      tell("%s bellows with rage. Nothing will stun him now.", fighter.name)
    elseif ev.name == "frenzied" and not told.frenzied then
      told.frenzied = 1
      tell("The crowd howls for blood, and every blow lands harder.")
    end
  end,
})

rpg.rule("tell lost buffs", {
  on = "lost_buff",
  run = function(fighter, ev)
    if ev.name == "banner" then
      tell(ev.reason == "death" and "The banner falls with %s." or "%s lowers the banner.", fighter.name)
    elseif ev.name == "warded" and ev.reason == "consumed" then
      tell("%s's ward shatters.", fighter.name)
    end
  end,
})

rpg.rule("tell deaths", {
  on = "died",
  run = function(fallen, ev)
    local slayer = ev.source and ", slain by " .. ev.source.name or ""
    tell("** %s %s%s. **", fallen.name, DEATHS[ev.type] or "falls", slayer)
  end,
})

return narrator
