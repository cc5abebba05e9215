-- Auras.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

local equals = lu.assertEquals
local note, noted, names, rejects = fixture.note, fixture.noted, fixture.names, fixture.rejects

TestAuras = {}

local hero

function TestAuras.setUp()
  hero = fixture.start()
  rpg.buff("inspired", {
    duration = 1, params = { power = 5 }, tags = { "boon" }, modifiers = { { "attack", add = "power" } },
    on_finish = function(self) note(self.owner.name, rpg.now()) end,
  })
end

--- Puts a banner on the hero, whose aura grants "inspired" within 5 unless `aura` says otherwise.
local function raise_banner(aura)
  aura.buff, aura.radius = aura.buff or "inspired", aura.radius or 5
  rpg.buff("banner", { params = { rank = 1 }, aura = aura })
  return hero:apply("banner")
end

local function members()
  local found = {}
  for _, entity in ipairs(rpg.entities()) do
    if entity:has("inspired") then
      found[#found + 1] = entity.name
    end
  end
  return found
end

function TestAuras.test_an_aura_first_grants_in_the_next_tick_with_the_carrier_as_source()
  local ally = rpg.spawn("ally", { x = 3, y = 4 })
  rpg.spawn("outside", { x = 5.000001 })
  rpg.spawn("corpse").hp = 0
  raise_banner({})
  equals(members(), {})
  rpg.tick()
  equals({ members(), ally:buff("inspired").source, rpg.world:has("inspired") }, { { "hero", "ally" }, hero, false })
end

function TestAuras.test_affects_chooses_by_team()
  for affects, expected in pairs({
    allies = { "hero", "ally" }, enemies = { "enemy" }, all = { "hero", "ally", "enemy" },
  }) do
    TestAuras.setUp()
    rpg.spawn("ally")
    rpg.spawn("enemy", { team = 2 })
    raise_banner({ affects = affects })
    rpg.tick()
    equals(members(), expected)
  end
end

function TestAuras.test_the_buffs_own_duration_is_ignored_and_it_is_not_applied_anew()
  raise_banner({})
  rpg.tick()
  local granted = hero:buff("inspired")
  rpg.tick(10)
  equals({ granted.valid, granted.stacks, hero.attack }, { true, 1, 15 })
  noted()
end

function TestAuras.test_members_follow_position_team_and_radius_each_tick()
  local ally = rpg.spawn("ally", { x = 12 })
  raise_banner({ radius = "max_hp / 10" })
  for _, step in ipairs({
    { function() end, false }, { function() hero:set_base("max_hp", 120) end, true },
    { function() ally.team = 2 end, false }, { function() hero.team = 2 end, true },
    { function() hero.x = -1 end, false }, { function() ally.x = 0 end, true },
  }) do
    step[1]()
    rpg.tick()
    equals(ally:has("inspired"), step[2])
  end
end

function TestAuras.test_newcomers_and_the_revived_join()
  raise_banner({})
  rpg.tick(3)
  local late = rpg.spawn("late")
  rpg.tick()
  equals(late.attack, 15)
  late.hp = 0
  rpg.tick()
  equals(late.attack, 10)
  late:revive()
  rpg.tick()
  equals(late.attack, 15)
end

function TestAuras.test_one_that_leaves_keeps_the_buff_for_linger()
  local ally = rpg.spawn("ally")
  raise_banner({ linger = 3 })
  rpg.tick()
  ally.x = 50
  rpg.tick(9)
  noted("ally 5") -- seen to have left in tick 2
end

function TestAuras.test_one_that_returns_while_lingering_keeps_the_same_buff()
  local ally = rpg.spawn("ally")
  raise_banner({ linger = 3 })
  rpg.tick()
  ally.x = 50
  rpg.tick(2)
  ally.x = 0
  rpg.tick(9)
  noted()
  equals(ally.attack, 15)
end

function TestAuras.test_the_end_of_the_aura_does_not_wait_for_linger()
  local ally = rpg.spawn("ally")
  local banner = raise_banner({ linger = 30 })
  rpg.tick()
  ally.x = 50
  rpg.tick()
  banner:remove()
  equals(members(), {})
end

function TestAuras.test_another_carrier_keeps_the_buff_going_and_becomes_its_source()
  local ally, second = rpg.spawn("ally"), rpg.spawn("second")
  local banner = raise_banner({})
  second:apply("banner")
  rpg.tick()
  banner:remove()
  noted()
  equals({ ally.attack, ally:buff("inspired").source }, { 15, second })
  second:despawn()
  equals(members(), {})
end

function TestAuras.test_per_source_gives_a_copy_for_each_carrier()
  rpg.buff("chorus", { instances = "per_source", modifiers = { { "attack", add = 1 } } })
  local banner = raise_banner({ buff = "chorus" })
  rpg.spawn("second"):apply("banner")
  rpg.tick(3)
  equals(hero.attack, 12)
  banner:remove()
  equals(hero.attack, 11)
end

function TestAuras.test_a_direct_copy_is_left_alone_and_the_aura_follows_it()
  local direct = hero:apply("inspired", { duration = 3, params = { power = 1 } })
  raise_banner({})
  rpg.tick(2)
  equals({ hero:buffs("boon"), hero.attack, direct.remaining }, { { direct }, 11, 1 })
  rpg.tick(2)
  equals({ direct.valid, hero.attack }, { false, 15 })
end

function TestAuras.test_the_aura_takes_over_as_a_direct_copy_expires()
  rpg.buff("hale", { duration = 2, modifiers = { { "max_hp", add = 50 } } })
  raise_banner({ buff = "hale" })
  hero:watch("max_hp", function(new) note(new, rpg.now()) end)
  rpg.tick()
  hero.hp = 150
  for _ = 1, 2 do
    local direct = hero:apply("hale")
    rpg.tick(2)
    equals({ direct.valid, hero:has("hale"), hero:buff("hale").remaining, hero.hp }, { false, true, nil, 150 })
  end
  noted("150 1")
end

function TestAuras.test_applying_directly_onto_a_granted_buff_makes_it_direct()
  local banner = raise_banner({})
  rpg.tick()
  hero:apply("inspired", { duration = 3 })
  banner:remove()
  rpg.tick(9)
  noted("hero 4")
end

function TestAuras.test_a_dispelled_grant_comes_back_in_the_next_tick()
  raise_banner({})
  rpg.tick()
  equals({ hero:dispel("boon"), hero.attack }, { 1, 10 })
  rpg.tick()
  equals(hero.attack, 15)
end

function TestAuras.test_the_immune_join_when_their_immunity_ends()
  rpg.buff("ward", { duration = 2, immune = { "boon" } })
  hero:apply("ward")
  raise_banner({})
  rpg.tick(2)
  equals(members(), {})
  rpg.tick()
  equals(members(), { "hero" })
end

function TestAuras.test_a_dormant_aura_grants_nothing()
  rpg.buff("banner", { when = "up", aura = { buff = "inspired", radius = 5 } })
  hero:apply("banner")
  for _, up in ipairs({ false, true, false }) do
    hero.up = up
    rpg.tick()
    equals(hero:has("inspired"), up)
  end
end

function TestAuras.test_each_narrows_the_members_to_a_tag()
  rpg.spawn("wolf", { tags = { "beast.wolf" } })
  raise_banner({ each = "beast" })
  rpg.tick()
  equals(members(), { "wolf" })
end

function TestAuras.test_params_come_from_the_strongest_carrier()
  raise_banner({ params = { power = "rank * 10" } })
  local stronger = rpg.spawn("stronger")
  stronger:apply("banner", { params = { rank = 3 } })
  rpg.tick()
  equals({ hero.attack, hero:buff("inspired").source }, { 40, stronger })
  stronger.x = 50
  rpg.tick()
  equals({ hero.attack, hero:buff("inspired").source }, { 20, hero })
end

function TestAuras.test_the_buffs_strength_decides_between_carriers()
  rpg.buff("chill", { params = { power = 0 }, group = "chill", strength = "-power" })
  raise_banner({ buff = "chill", params = { power = "rank" } })
  rpg.spawn("second"):apply("banner", { params = { rank = 3 } })
  rpg.tick()
  equals(hero:buff("chill").params.power, 1)
end

function TestAuras.test_a_ring_of_auras_is_an_error_at_the_definition_that_closes_it()
  rpg.buff("first", { aura = { buff = "second", radius = 1 } })
  rpg.buff("second", { aura = { buff = "third", radius = 1 } })
  rejects(function() rpg.buff("third", { aura = { buff = "first", radius = 1 } }) end, "third", "first")
  rejects(function() rpg.buff("selfish", { aura = { buff = "selfish", radius = 1 } }) end, "selfish")
  rpg.buff("third")
  hero:apply("first")
  rpg.tick(2)
  equals(names(hero:buffs()), { "first", "second", "third" })
  hero:remove_buff("first")
  equals(hero:buffs(), {})
end

function TestAuras.test_a_granted_buff_may_despawn_the_carrier_as_it_starts()
  rpg.buff("backlash", { on_start = function() hero:despawn() end })
  local first, second = rpg.spawn("first", { team = 2 }), rpg.spawn("second", { team = 2 })
  raise_banner({ buff = "backlash", affects = "enemies" })
  rpg.tick()
  equals({ hero.valid, first:buffs(), second:buffs() }, { false, {}, {} })
end

function TestAuras.test_a_granted_buff_may_despawn_other_members_as_it_finishes()
  rpg.buff("bond", { on_finish = function() for _, e in ipairs(rpg.entities("minion")) do e:despawn() end end })
  for _ = 1, 3 do
    rpg.spawn("minion", { tags = { "minion" } })
  end
  local banner = raise_banner({ buff = "bond" })
  rpg.tick()
  banner:remove()
  equals({ rpg.entities(), hero:buffs() }, { { hero }, {} })
end

function TestAuras.test_a_traits_aura_stops_with_its_carriers_life()
  local ally = rpg.spawn("ally")
  rpg.trait("leader", { aura = { buff = "inspired", radius = 5 } })
  hero:grant("leader")
  rpg.tick()
  equals(ally:has("inspired"), true)
  hero.hp = 0
  equals(ally:has("inspired"), false)
  rpg.tick()
  equals(ally:has("inspired"), false)
  hero:revive()
  rpg.tick()
  equals(ally:has("inspired"), true)
end
