-- Tags that a rule declares in play, and a cache that refills itself.
rpg.resource("hp", { max = 10000, life = true })
rpg.stat("damage", {})
rpg.damage_type("fire", { scale = "damage" })
rpg.buff("burn", { tags = { "burn" } })

rpg.rule("fight", { each = "mage", run = function(mage)
  local squares = setmetatable(rpg.transient({}), { __index = function(_, n) return n * n end })
  local troll = rpg.spawn("troll")
  troll:apply("burn")
  rpg.tag_damage_type("fire", { "hot" })
  mage:modify({ "damage", inc = 1, only = rpg.against("burn") })
  mage:modify({ "damage", more = 1, only = "hot" })
  for round = 1, 3 do
    rpg.wait(1)
    local dealt = troll:take_damage(squares[round], { source = mage, type = "fire" })
    assert(dealt == 4 * round * round)
    print(dealt)
  end
end })
rpg.spawn("mage", { tags = { "mage" } })
