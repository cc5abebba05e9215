-- The control: it neither waits nor keeps anything in Lua.
rpg.resource("hp", { max = 1000, life = true })
rpg.buff("poison", { period = 0.5, on_tick = function(self)
  print(rpg.now(), self.owner:take_damage(rpg.random(9)))
end })
rpg.spawn("hero"):apply("poison")
