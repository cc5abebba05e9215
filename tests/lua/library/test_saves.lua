-- Each module is saved in the middle of its work, and must go on in a new world as it would have in the old.
local lu = require "luaunit"
local support = require "support"
local pass = support.pass

--- Runs `define` and `before`, saves, and asserts that `after` gives the same with and without a load. Returns that.
local function across_a_save(module, define, before, after)
  define(support.start(module))
  before(require("rpg." .. module), rpg.spawn("hero"), rpg.spawn("orc"))
  local text, waiting = rpg.save()
  lu.assertEquals(waiting, {})
  local function go_on()
    return after(require("rpg." .. module), rpg.find("hero"), rpg.find("orc"))
  end
  local expected = go_on()
  define(support.start(module))
  rpg.load(text)
  lu.assertEquals(go_on(), expected)
  return expected
end

local function nothing() end

TestSaves = {}

function TestSaves.test_casts_channels_and_charges()
  local figures = across_a_save("abilities", function(abilities)
    abilities.define("dash", { cooldown = 2, charges = 2 })
    abilities.define("drain", {
      cost = { mana = 10 }, cast_time = 1, channel_time = 2,
      on_channel = function(_, target) target:take_damage(7) end,
    })
  end, function(abilities, hero, orc)
    abilities.use(hero, "dash")
    abilities.use(hero, "dash")
    abilities.use(orc, "drain", hero)
    pass(1)
    abilities.use(hero, "drain", orc)
    pass(0.5)
  end, function(_, hero, orc)
    local seen = {}
    for second = 1, 3 do
      pass(1)
      seen[second] = { hero.dash_charges, hero.mana, hero.casting, hero.hp, orc.hp }
    end
    return seen
  end)
  lu.assertEquals(figures, { { 1, 90, true, 993, 1000 }, { 1, 90, true, 986, 993 }, { 2, 90, false, 986, 986 } })
end

function TestSaves.test_a_loaded_cast_is_still_interrupted()
  lu.assertEquals(across_a_save("abilities", function(abilities)
    abilities.define("bolt", { cost = { mana = 10 }, cast_time = 1 })
  end, function(abilities, hero) abilities.use(hero, "bolt") end, function(_, hero)
    hero:modify({ "stunned", set = true }):remove()
    pass(2)
    return hero.mana
  end), 100)
end

function TestSaves.test_combat_rolls_the_same()
  local life = across_a_save("combat", function(combat) combat.against("orc") end, function(_, hero, orc)
    orc:add_tag("orc")
    orc:set_base("evasion", 50)
    hero:modify({ { "fire_min", add = 1 }, { "fire_max", add = 9 }, { "crit_chance", add = 0.3 } })
    hero:modify({ "damage", more = 1, only = "vs.orc" })
  end, function(combat, hero, orc)
    for _ = 1, 20 do
      combat.hit(hero, orc)
    end
    return orc.hp
  end)
  lu.assertTrue(life < 950)
end

function TestSaves.test_ailments_and_diminishing_returns()
  lu.assertEquals(across_a_save("statuses", nothing, function(_, hero, orc)
    orc:apply("burn", { source = hero, params = { per_second = 10 }, duration = 2 })
    orc:apply("burn", { source = hero, params = { per_second = 1 } })
    orc:apply("stun")
    pass(1.5)
  end, function(statuses, _, orc)
    local second_stun = orc:apply("stun", { duration = 4 }).remaining
    pass(16.9)
    local share = statuses.diminished(orc, "stun")
    pass(0.1)
    return { orc.hp, second_stun, share, statuses.diminished(orc, "stun") }
  end), { 978, 2, 0.25, 1 })
end

function TestSaves.test_cooldowns_luck_and_recent_kills()
  local figures = across_a_save("procs", function(procs)
    procs.define("ward", { cooldown = 30 })
    procs.define("bash", { chance = 0.1, pseudo_random = true })
    procs.define("zeal", { per_minute = 30 })
  end, function(procs, hero, orc)
    for _ = 1, 8 do
      procs.try(hero, "bash")
    end
    procs.try(hero, "zeal")
    procs.try(hero, "ward")
    orc:take_damage(1000, { source = hero })
    pass(1)
  end, function(procs, hero)
    local seen = { procs.ready_in(hero, "ward"), hero.killed_recently }
    for _ = 1, 40 do
      seen[#seen + 1] = ("%s %s"):format(procs.try(hero, "bash"), (procs.try(hero, "zeal")))
      pass(0.5)
    end
    return seen
  end)
  lu.assertEquals({ figures[1], figures[2] }, { 29, true })
end

function TestSaves.test_uniques_and_set_bonuses()
  lu.assertEquals(across_a_save("loot", function(loot)
    rpg.item("axe", { slot = "hand" })
    rpg.item("pelt", { slot = "body" })
    loot.unique("Fang", { base = "axe" })
    loot.set("Wolf", { pieces = { "Fang", "pelt" }, bonuses = { [2] = { modifiers = { { "max_hp", add = 5 } } } } })
  end, function(loot, hero)
    hero:equip(loot.roll("Fang"))
    hero:equip("pelt")
  end, function(loot, hero)
    local seen = { hero.max_hp, loot.pieces(hero, "Wolf"), hero:item("hand").rarity }
    hero:unequip("hand")
    return { seen, hero.max_hp }
  end), { { 1005, 2, "unique" }, 1000 })
end

function TestSaves.test_a_round_goes_on_where_it_was()
  lu.assertEquals(across_a_save("turns", function(turns) turns.buff("weak", { turns = 2 }) end, function(turns, hero)
    turns.next()
    hero:apply("weak")
  end, function(turns, hero)
    local seen = {}
    for turn = 1, 3 do
      pass(5)
      seen[turn] = { turns.next().name, rpg.world.round_number, turns.left(hero:buff("weak")) }
    end
    return seen
  end), { { "orc", 1, 1 }, { "hero", 2, 1 }, { "orc", 2 } })
end

TestRenaming = {}

local function define_spell(name, shared, resource)
  local abilities = support.start("abilities")
  rpg.resource(resource, { max = 50 })
  rpg.cooldown(shared, { duration = 3 })
  abilities.define(name, { cooldown = 8, charges = 2, shares = shared, cost = { [resource] = 10 }, cast_time = 1,
    channel_time = 2, range = 9, learned = true, on_channel = function(_, target) target:take_damage(7) end })
  rpg.rule("announce", { on = "cast_started", run = function(e, ev) e.data.announced = ev.ability end })
  return abilities
end

--- The hero is channelling "ice ray", and the orc has just begun to cast it.
local function save_in_mid_spell()
  local abilities = define_spell("ice ray", "global", "focus")
  local hero, orc = rpg.spawn("hero"), rpg.spawn("orc")
  for _, caster in ipairs({ hero, orc }) do
    abilities.learn(caster, "ice ray", 2)
    for _, role in ipairs({ "max_charges", "level", "range", "channel_time" }) do
      caster:set_base("ice_ray_" .. role, caster["ice_ray_" .. role] + 1)
    end
    caster:modify({ "ice_ray_focus_cost", add = -4 })
    caster:modify({ "max_hp", add = "ice_ray_charges + stacks_of('casting ice ray')" })
  end
  assert(abilities.use(hero, "ice ray", orc))
  pass(1.5)
  assert(abilities.use(orc, "ice ray", hero))
  return rpg.save()
end

function TestRenaming.test_an_ability_a_cooldown_and_a_resource_go_by_their_own_names()
  for _, names in ipairs({ { "2nd ray", "2nd", "_2nd_ray", "_2nd", "focus" }, { "beam", "gcd", "beam", "gcd", "will" },
    { "ice ray", "global", "ice_ray", "global", "will" } }) do
    local name, shared, prefix, shared_prefix, resource = table.unpack(names)
    local text = save_in_mid_spell()
    define_spell(name, shared, resource)
    rpg.load(text, { rename = { ["ice ray"] = name, global = shared, focus = resource } })
    local hero, orc = rpg.find("hero"), rpg.find("orc")
    local function read(role) return hero[prefix .. "_" .. role] end
    lu.assertEquals({ read("ready_in"), read("charges"), read("level"), read("range"), read(resource .. "_cost") },
      { 7.5, 2, 3, 10, 6 })
    lu.assertEquals({ hero[shared_prefix .. "_ready_in"], hero.max_hp, orc.max_hp }, { 2.5, 1002, 1004 })
    pass(5)
    lu.assertEquals({ orc.data.announced, orc[resource], hero.hp, orc.hp }, { name, 44, 979, 979 })
  end
end

function TestRenaming.test_an_ability_and_a_cooldown_are_dropped_by_their_own_names()
  local text = save_in_mid_spell()
  define_spell("beam", "gcd", "focus")
  support.rejects(function() rpg.load(text, { drop = { "ice ray" } }) end, "global_ready_in")
  rpg.load(text, { drop = { "ice ray", "global" } })
  pass(5)
  local hero, orc = rpg.find("hero"), rpg.find("orc")
  lu.assertEquals({ hero:buffs(), orc:buffs(), orc.data, hero.max_hp, orc.hp, orc.focus },
    { {}, {}, {}, 1000, 1000, 50 })
end

function TestRenaming.test_only_what_is_named_after_the_ability_follows()
  local function define(name)
    local abilities = support.start("abilities")
    abilities.define(name, { cooldown = 8 })
    abilities.define("fire ball", { cooldown = 5 })
    rpg.var("fire_level", 0)
    rpg.var("flame_level", 0)
    return abilities
  end
  local abilities, hero = define("fire"), rpg.spawn("hero")
  hero.fire_level = 3
  abilities.use(hero, "fire")
  abilities.use(hero, "fire ball")
  local text = rpg.save()
  for ready_in, options in pairs({ [8] = { rename = { fire = "flame" } }, [0] = { drop = { "fire" } } }) do
    define("flame")
    rpg.load(text, options)
    hero = rpg.find("hero")
    lu.assertEquals({ hero.flame_ready_in, hero.fire_ball_ready_in, hero.fire_level, hero.flame_level },
      { ready_in, 5, 3, 0 })
  end
end

function TestRenaming.test_two_abilities_can_swap_names()
  local abilities, hero = support.start("abilities"), rpg.spawn("hero")
  abilities.define("dash", { cooldown = 8 })
  abilities.define("blink", { cooldown = 9 })
  abilities.use(hero, "dash")
  rpg.load(rpg.save(), { rename = { dash = "blink", blink = "dash" } })
  lu.assertEquals({ hero.dash_ready_in, hero.blink_ready_in }, { 0, 8 })
end

function TestRenaming.test_procs_and_recent_flags_go_by_their_own_names()
  local function define(name, flag)
    local procs = support.start("procs")
    procs.define(name, { cooldown = 30 })
    procs.define("other", { cooldown = 5 })
    procs.recently(flag, { on = "took_damage" })
    return procs
  end
  local procs, hero = define("last stand", "hurt"), rpg.spawn("hero")
  procs.try(hero, "last stand")
  procs.try(hero, "other")
  hero:modify({ { "last_stand_proc_chance", add = -0.25 }, { "last_stand_proc_cooldown", add = 1 } })
  hero:take_damage(1)
  pass(1)
  local text = rpg.save()

  procs = define("ward", "wounded")
  rpg.load(text, { rename = { ["last stand"] = "ward", hurt = "wounded" } })
  hero = rpg.find("hero")
  lu.assertEquals({ procs.ready_in(hero, "ward"), hero.ward_proc_chance, hero.ward_proc_cooldown, hero.wounded },
    { 29, 0.75, 31, true })

  rpg.load(text, { drop = { "last stand", "hurt" } })
  lu.assertEquals({ hero.data["rpg.procs"], hero.ward_proc_chance, hero.wounded },
    { { other = { misses = 0, ready = 50 } }, 1, false })
end
