-- A turn-based card fight: energy, a shuffled deck, block, and debuffs that last for turns. No time passes in it.
local rpg = require "rpg"
local turns = require "rpg.turns"

rpg.stat("max_hp", { base = 40 })
rpg.resource("hp", { max = "max_hp", life = true })
rpg.stat("max_energy", { base = 3 })
rpg.resource("energy", { max = "max_energy" })
rpg.resource("block")
rpg.stat("damage")
rpg.stat("damage_taken", { base = 1 })
rpg.damage_type("attack", { scale = "damage", taken = "floor(amount * damage_taken)" })

turns.buff("vulnerable", { turns = 2, refresh = "extend", modifiers = { { "damage_taken", more = 0.5 } } })
turns.buff("weak", { turns = 2, refresh = "extend", modifiers = { { "damage", more = -0.25 } } })

---@type table<string, { cost: integer, damage?: integer, block?: integer, inflicts?: string }>
local CARDS = {
  Strike = { cost = 1, damage = 6 },
  Defend = { cost = 1, block = 5 },
  Bash = { cost = 2, damage = 8, inflicts = "vulnerable" },
  Spit = { cost = 1, damage = 4, inflicts = "weak" },
}
local HAND_SIZE = 4

-- The piles are lists of names in `data`, so a fight can be saved between any two cards.
rpg.trait("card player", {
  each = "fighter",
  shield = { resource = "block" },
  on_turn_started = function(self)
    local e, piles = self.owner, self.owner.data
    e.block, e.energy = 0, e.max_energy
    while #piles.hand < HAND_SIZE and #piles.deck + #piles.discard > 0 do
      if #piles.deck == 0 then
        piles.deck, piles.discard = piles.discard, {}
      end
      table.insert(piles.hand, table.remove(piles.deck, rpg.random(#piles.deck)))
    end
  end,
  on_turn_ended = function(self)
    local piles = self.owner.data
    table.move(piles.hand, 1, #piles.hand, #piles.discard + 1, piles.discard)
    piles.hand = {}
  end,
})

local fight = {}

---@param name string
---@param deck string[]
---@param options rpg.SpawnOptions
---@return rpg.Entity
function fight.join(name, deck, options)
  local e = rpg.spawn(name, options)
  e.data.deck, e.data.hand, e.data.discard = deck, {}, {}
  e:add_tag("fighter")
  return e
end

---@param e rpg.Entity
---@param place integer In the hand.
---@param foe rpg.Entity
---@return string? card Nil if it cannot be played now.
function fight.play(e, place, foe)
  local name = e.data.hand[place]
  local card = CARDS[name]
  if not (card and e.has_turn and foe.alive and e.energy >= card.cost) then
    return nil
  end
  table.insert(e.data.discard, table.remove(e.data.hand, place))
  e.energy, e.block = e.energy - card.cost, e.block + (card.block or 0)
  if card.damage then
    foe:take_damage(card.damage, { source = e, type = "attack" })
  end
  if card.inflicts then
    foe:apply(card.inflicts, { source = e })
  end
  return name
end

if ... == "card_fight" then return fight end -- required for its definitions; what follows shows them at work

local knight = fight.join("knight", { "Strike", "Strike", "Strike", "Defend", "Defend", "Bash" }, { initiative = 1 })
local slime = fight.join("slime", { "Strike", "Strike", "Spit", "Defend" }, { max_hp = 50, max_energy = 2 })

while knight.alive and slime.alive do
  local e = assert(turns.next("fighter"))
  local foe, played, debuffs = e == knight and slime or knight, {}, ""
  table.sort(e.data.hand, function(a, b) return CARDS[a].cost < CARDS[b].cost end)
  for place = #e.data.hand, 1, -1 do -- the dearest first
    played[#played + 1] = fight.play(e, place, foe)
  end
  for _, buff in ipairs(foe:buffs()) do
    debuffs = debuffs .. (", %s for %d"):format(buff.name, turns.left(buff))
  end
  print(("Round %d: %-6s plays %-23s %s at %d life%s"):format(
    rpg.world.round_number, e.name, table.concat(played, ", ") .. ";", foe.name, foe.hp, debuffs))
end
print(("The %s wins."):format(knight.alive and "knight" or "slime"))
