local lu = require "luaunit"

local activate

TestManaReservation = {}

function TestManaReservation.setUp()
  rpg.reset({ tick_rate = 1 })
  activate = require "mana_reservation"
end

function TestManaReservation.test_auras_reserve_mana_until_there_is_too_little()
  local paladin = rpg.spawn("paladin")
  activate(paladin, "Bulwark")
  activate(paladin, "Wrath")
  lu.assertEquals({ paladin.mana, paladin:max("mana") }, { 30, 30 })
  lu.assertEquals({ activate(paladin, "Fury") }, { nil, "not enough mana" })
  paladin:modify({ "reserved", inc = -0.2 })
  activate(paladin, "Fury")
  lu.assertEquals(paladin.mana, 24)
  paladin:revoke("Bulwark")
  lu.assertEquals({ paladin.mana, paladin:max("mana") }, { 24, 104 })
end

function TestManaReservation.test_of_two_carriers_the_stronger_counts()
  local novice, paladin = rpg.spawn("novice"), rpg.spawn("paladin", { aura_effect = 1.5 })
  activate(novice, "Bulwark")
  activate(paladin, "Bulwark")
  rpg.tick()
  lu.assertEquals({ novice.armor, paladin.armor }, { 60, 60 })
end
