-- An engine call whose work grows with the world costs as much. The budget is 100,000.
local cases = require "cases"

local SIZE = 2000

local function crowd() cases.spawn(SIZE) end

local function buffs(options)
  return function(hero)
    options.instances, options.tags = "many", { "mark" }
    rpg.buff("mark", options)
    rpg.buff("other", { tags = { "other" } })
    cases.times(SIZE, function() hero:apply("mark") end)
  end
end

local function each(define)
  return function(hero) cases.times(SIZE, function(i) define("n" .. i, hero) end) end
end

local function modifiers(operation, value)
  return each(function(_, hero) hero:modify({ "attack", [operation] = value }) end)
end

-- No two have the same filter, and each depends on the read's target, so no running total stands for several.
local unlike_modifiers = each(function(name, hero)
  hero:modify({ "attack", final = 1, none_of = name, when = "target.level > 0" })
end)

local events = each(function(name) rpg.event(name) end)

local chases = each(function(name, hero)
  rpg.var(name, 0)
  hero:chase(name, "level", { rate = 1 })
end)

local function chain(hero)
  cases.chain(SIZE // 2)
  return hero["s" .. SIZE // 2]
end

-- A read is cached, so this asks for it anew.
local function read_from_base(hero, round)
  hero:set_base("attack", round)
  return hero:get("attack", { base = 1 })
end

local function raise_level(hero) hero.level = hero.level + 1 end
local function spawn() rpg.spawn("e") end
local function hit(hero) hero:take_damage(0.000001) end

local costs = {
  entities = { crowd, function() rpg.entities() end },
  entities_with_a_tag = {
    each(function(name) rpg.spawn(name, { tags = { "all" } }) end), function() rpg.entities("all") end,
  },
  near = { crowd, function(hero) rpg.near(hero, 5, "none") end },
  query = { crowd, function(hero) rpg.query({ from = hero, radius = 5, tag = "none", limit = 1 }) end },
  declaring = {
    crowd, function(_, round) rpg.rule("r" .. round, { each = true, when = "level < 0", run = print }) end,
  },
  checksum = { crowd, rpg.checksum },
  buffs = { buffs({}), function(hero) hero:buffs("mark") end },
  stacks = { buffs({}), function(hero) hero:stacks("mark") end },
  clear = { buffs({}), function(hero) hero:clear_buffs({ keep = "mark" }) end },
  immunities = { buffs({ immune = { "none" } }), function(hero) hero:apply("other") end },
  conditions = { buffs({ when = "level > -1" }), raise_level },
  dormant_hooks = { buffs({ when = "level < 0", on_ping = print }), function(hero) hero:emit("ping") end },
  dormant_rules = {
    buffs({ when = "level < 0", rules = { { on = "ping", run = print } } }), function(hero) hero:emit("ping") end,
  },
  a_dormant_group = { buffs({ when = "level < 0", group = "g" }), function(hero) hero:apply("mark"):remove() end },
  shields = { buffs({ shield = { amount = 1 }, when = "level < 0" }), hit },
  carried_auras = { buffs({ aura = { buff = "other", radius = "level" } }), raise_level },
  -- A read visits no constant `add`, unless their sum overflows.
  get = { unlike_modifiers, read_from_base },
  an_overflowing_sum = { modifiers("add", 9e12), read_from_base },
  explain = { modifiers("add", 1), function(hero) hero:explain("attack") end },
  modifiers_that_read_nothing = {
    function(hero) unlike_modifiers(hero); hero:modify({ "attack", add = "level" }) end,
    function(hero) raise_level(hero); return hero.attack end,
  },
  ongoing_rules_at_a_new_tag = {
    buffs({ rules = { { when = "level < 0", run = print } } }), function(hero) hero:add_tag("t") end,
  },
  chases = { chases, raise_level },
  dying_with_lasting_buffs = { buffs({ keep_on_death = true }), function(hero) hero.hp = 0; hero:revive() end },
  dying_with_dependants = {
    function(hero)
      rpg.buff("link", { live = true, modifiers = { { "attack", add = "source.level" } } })
      cases.times(SIZE, function() rpg.spawn("e"):apply("link", { source = hero }) end)
    end,
    function(hero) hero.hp = 0; hero:revive() end,
  },
  watchers = { each(function(_, hero) hero:watch("level", type) end), raise_level },
  a_chain_of_stats = { chain, function(hero) raise_level(hero); return hero["s" .. SIZE // 2] end },
  -- A change visits the cached stats from its first reader to its last.
  cached_stats = {
    function(hero)
      chain(hero)
      rpg.var("other", 0)
      rpg.stat("last", { base = "other" })
      hero:modify({ "attack", add = "other" })
      return hero.attack
    end,
    function(hero, round) hero.other = round; return hero.attack end,
  },
  modifiers_that_read_what_changes = {
    modifiers("add", "level"), function(hero) raise_level(hero); return hero.attack end,
  },
  a_long_formula = {
    function(hero) hero:modify({ "attack", add = ("level+"):rep(600) .. "1" }) end,
    function(hero) raise_level(hero); return hero.attack end,
  },
  readers_of_the_world = {
    function()
      rpg.stat("echo", { base = "world.level" })
      cases.times(SIZE, function() return rpg.spawn("e").echo end)
    end,
    function() raise_level(rpg.world) end,
  },
  resources_at_a_spawn = { each(function(name) rpg.resource(name, { each = "none" }) end), spawn },
  resources_at_a_change = { each(function(name) rpg.resource(name, { max = "level + 1" }) end), raise_level },
  traits_at_a_spawn = { each(function(name) rpg.trait(name, { each = true, group = "g" }) end), spawn },
  rules_at_a_spawn = {
    each(function(name) rpg.rule(name, { each = true, when = "level < 0", run = print }) end), spawn,
  },
  rules_at_an_event = {
    each(function(name) rpg.rule(name, { on = "ping", when = "level < 0", run = print }) end),
    function(hero) hero:emit("ping") end,
  },
  steps = { buffs({ steps = { { on = "taking_damage", amount = "ev.amount" } } }), hit },
  triggers_that_miss = {
    buffs({ triggers = { { on = "ping", chance = 0, heal = 1 } } }), function(hero) hero:emit("ping") end,
  },
  explaining_a_hit = {
    buffs({ steps = { { on = "taking_damage", amount = 1 } } }), function(hero) hero:explain_damage(1) end,
  },
  tags_against = {
    function(hero) buffs({})(hero); rpg.against("mark") end,
    function(hero) hero:take_damage(0.000001, { source = hero }) end,
  },
  abilities = {
    each(function(name) rpg.ability(name, { learned = true }) end), function(hero) rpg.list_abilities(hero) end,
  },
  finding_a_cast = {
    function(hero)
      rpg.ability("ritual", { cast_time = 1 })
      buffs({ modifiers = { { "casting", set = true } } })(hero)
    end,
    function(hero) rpg.interrupt(hero) end,
  },
  displays = { each(function() rpg.display({ audience = "owner" }) end), rpg.displays },
  definitions = { events, function() rpg.definitions("event") end },
  suggestions = { events, function(hero) pcall(hero.emit, hero, "typo") end },
  suggested_fields = {
    each(function(name) rpg.stat(name) end), function(hero) pcall(function() return hero.typo end) end,
  },
  rolling = {
    function()
      rpg.item("ring", { slot = "finger" })
      each(function(name) rpg.affix(name, { kind = "prefix" }) end)()
    end,
    function() rpg.roll("ring", { affixes = 1 }) end,
  },
  slots = {
    function(hero)
      rpg.item("ring")
      each(function(name) hero:equip(rpg.make("ring"), name) end)()
    end,
    function(hero) hero:equipment() end,
  },
}

local all = {}

for name, cost in pairs(costs) do
  all[name] = function(hero)
    local prepare, call = table.unpack(cost)
    local rounds = 0
    prepare(hero)
    rpg.rule("runaway", { run = function()
      while true do
        rounds = rounds + 1
        call(hero, rounds)
      end
    end })
    rpg.tick()
    cases.reported("budget", "runaway")
    -- Where the work itself is free, it goes round over 2,000 times.
    cases.below(rounds, 500)
  end
end

cases.run(all)
