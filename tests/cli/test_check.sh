# rpgrun check: every problem, each once, and nothing that only follows from another.
examples=$(cd "$(dirname "$0")/../../examples" && pwd)
source "$(dirname "$0")/harness.sh"

# at PLACE...: standard output has one line for each, in this order.
at() { [ "$(output | cut -d: -f1,2)" = "$(printf '%s\n' "$@")" ] || fail "the places should be: $*"; }

write errors.lua \
  'rpg.stat("attack", { base = "10 +", rond = "floor" })' \
  'rpg.resource("hp", { max = "atack", life = true })' \
  'rpg.buff("burn", { perod = 1, damage = { amount = "attack * power" }, params = { power = 1 },' \
  '  modifiers = { { "atack", add = 1 }, { "attack", add = "power" }, { "attack", ad = 1 } } })' \
  'rpg.rule("r", { on = "dyed", when = "ev.amount > hp", run = print })' \
  'rpg.stat("attack")' \
  'assert(not pcall(rpg.stat, "attack"))' \
  'require("rpg.abilities").define("zap", { colldown = 1, on_use = print })' \
  'rpg.trait("quick", { modifiers = { { "zap_cooldown", inc = -0.1 } } })' \
  'rpg.spawn("e", { hpp = 1 }):apply("burn", { params = { power = 2 } })' \
  'print("unseen"); rpg.tick(); error("unreached")'
run 1 check errors.lua
at errors.lua:{1,1,2,3,3,3,5,6,8,10}
shows "did you mean 'round'" "did you mean 'period'" "did you mean 'died'" 'already defined, at errors.lua:1'
complains '10 errors'

write warnings.lua \
  'rpg.stat("attack", { tags = { "offence" } }); rpg.event("cast")' \
  'rpg.event("shout")' \
  'rpg.buff("heap", { max_stacks = 3, tags = { "debuff.stun" }, on_shout = function(self)' \
  '  self.owner:apply("haep") -- self.owner:apply("only a comment")' \
  '  self.owner:dispel("debuff"); self.owner:dispel "curse"; self.owner:emit_after(1, "cast")' \
  '  self.owner:emit("casst") end })' \
  'rpg.buff("banner", { aura = { buff = "inspired", radius = 1 } })' \
  "rpg.buff('wary', { when = 'has(\"debuf\") or stacks_of(\"nope\") > 1 or has(\"banner\")' })" \
  'rpg.trait("t", { each = "palyer", modifiers = { { tag = "offense", add = 1 } } })' \
  'rpg.item("sword", { slot = "hand", tags = { "weapon.sword" }, max_suffixes = 0 })' \
  'rpg.affix("Ringing", { weight = { { "ring", 1 } } })' \
  'rpg.affix("of Nothing", { kind = "suffix" })' \
  'rpg.affix("Keen", { weight = { { "weapon", 1 } } }); rpg.affix("Unique", { weight = 0 })' \
  'rpg.buff("by formula", { max_stacks = 3, modifiers = { { "attack", add = "stacks" } } })' \
  'rpg.buff("by hook", { max_stacks = 3, on_refresh = function(self) print(self.stacks) end })' \
  'rpg.buff("by others", { max_stacks = 3 })' \
  'rpg.spawn("e", { tags = { "player" } }):stacks("by others")'
run 0 check warnings.lua
at warnings.lua:{2,3,4,5,6,7,8,8,9,9,11,12}
shows "warning: event 'shout' is never raised" "buff 'heap' has max_stacks, but never reads" \
  "buff 'haep' is never defined (did you mean 'heap'?)" "tag 'curse'" "buff 'inspired'" "'debuf'" "'nope'" \
  "did you mean 'player'" "did you mean 'offence'" "affix 'Ringing' cannot roll"

write sheet/main.lua 'rpg.stat("attack"); rpg.item("ring", { slot = "finger", tags = "ring" })' \
  'rpg.affix_table("bad.csv")' 'rpg.affix_table("odd.csv")' 'rpg.archetype("a", { items = {' \
  '  { base = "ring", affixes = { { name = "A" } } } } })'
write sheet/bad.csv 'name,stat,op,min' 'A,atack,add,1' 'B,attack,ad,1'
write sheet/odd.csv 'name,stat,op,min,tags' 'C,attack,add,1,ring' 'D,attack,add,1,boots'
run 1 check sheet; at sheet/bad.csv:{2,3} sheet/odd.csv:3; shows "affix 'D' cannot roll"

# Modules: through the script that requires them, in the order that a game would, or each alone.
write game/content/stats.lua 'rpg.stat("attack")'
write game/content/buffs.lua 'rpg.buff("b", { modifiers = { { "attack", add = 1 } } })'
write game/content/more.lua 'require "content.stats"' 'rpg.buff("c", { duration = "atack" })'
write game/main.lua 'for _, name in ipairs({ "stats", "buffs", "more" }) do require("content." .. name) end'
write game/test_it.lua 'error("tests are not content")'
for path in game game/content game/content/more.lua; do
  run 1 check $path; at game/content/more.lua:2
done
write game/content/stats.lua 'rpg.stat("attack"'
write game/content/more.lua 'require "content.stats"' 'rpg.buff("c", { duration = "attack" })'
run 1 check game; at game/content/stats.lua:2
write apart/one.lua 'rpg.stat("attack")'
write apart/two.lua 'rpg.stat("attack")' 'rpg.buff("b", { on_start = function() return nil + 1 end })' \
  'rpg.spawn("e"):apply("b")' 'rpg.find("e"):apply("missing")'
run 1 check apart; at apart/two.lua:{2,4}; shows "buff 'b' on_start"

run 2 check nowhere; complains 'no such file or folder'
run 2 check sheet/bad.csv; complains 'not a Lua file'
mkdir empty; run 1 check empty; complains 'nothing to check'

# Content that spawns nothing leaves tags to the game, whatever archetypes it has.
write boss.lua 'rpg.archetype("lich", { tags = { "undead" } })' 'rpg.trait("a", { each = "player" })' \
  'rpg.trait("b", { each = "undaed" })'
run 0 check boss.lua; at boss.lua:3

# What the library defines for the content is judged as the content's; its own definitions are not.
write library.lua 'rpg.resource("hp", { max = 9, life = true }); rpg.item("axe", { slot = "hand" })' \
  'for name in ("abilities combat statuses procs loot turns"):gmatch("%a+") do require("rpg." .. name) end' \
  'require("rpg.turns").buff("venom", { turns = 2, max_stacks = 3 })' \
  'require("rpg.loot").tiers("Ringing", { weight = { { "ring", 1 } }, tiers = { {} } })' \
  'require("rpg.loot").unique("Fang", { base = "axe" }); require("rpg.procs").define("bash", { cooldown = 1 })' \
  'require("rpg.abilities").define("zap", { charges = 2, cooldown = 1, cast_time = 1, on_use = print })'
run 0 check library.lua; at library.lua:4

write displays.lua 'rpg.display({ text = "{one}" }):remove()' 'rpg.display({ text = "{two}" })' 'rpg.buff("b", { x = 1 })'
run 1 check displays.lua; at displays.lua:{1,2,3}

write hosted/rules.lua 'rpg.event("keys") -- check: ignore' '' 'rpg.event("pad")' 'rpg.stat(1) -- check: ignore'
write hosted/host.lua '-- check: ignore' 'require "ffi"'
run 1 check hosted; at hosted/rules.lua:{3,4}
run 0 check "$examples"; complains 'all well'

# A call that fails at the top level does not end the file, and what only follows from it is left out.
write calls.lua 'rpg.stat("attack"); rpg.buff("rage", { duration = 1 }); rpg.item("axe", { slot = "hand" })' \
  'local hero = rpg.spawn("hero", { atack = 1, luck = 2 })' \
  'hero:aply("rgae").remaning = 1' \
  'hero.mana = hero.atack + 1' \
  'hero:equip(rpg.roll("catapult"))' \
  'rpg.spwan("foe"):teleport()' \
  'for _ = 1, 1000 do hero:grant("flight") end' \
  'assert(not pcall(hero.apply, hero, "meant to" .. " fail"))' \
  'require("rpg.abilities").define("zap", { colldown = 1, reach = 2 })' \
  'rpg.trait("t", { modifiers = { { "zap_cooldown", add = 1 }, { "zap_nothing", add = 1 } } })' \
  'print(hero:apply("nothing like it").stacks)'
run 1 check calls.lua; at calls.lua:{2,2,3,3,3,4,4,5,6,6,7,9,9,10,11}
shows "did you mean 'apply'" "did you mean 'rage'" "did you mean 'remaining'" "did you mean 'spawn'" "'reach'"

# The library's names, in code that does not run.
write names.lua 'local loot = require("rpg.loot")' \
  'local abilities = require "rpg.abilities"; abilities.define("zap"); require("rpg.procs").define("bash", {})' \
  'rpg.item("axe", { slot = "hand" }); loot.unique("Fang", { base = "axe" }); require("rpg.combat").against("elf")' \
  'rpg.rule("r", { on = "died", run = function(e)' \
  '  abilities.use(rpg.entity(math.max(1, 2)), "zap"); abilities.use(e, "zpa")' \
  '  require("rpg.procs").try(e, "bash"); require "rpg.procs".try(e, "crush")' \
  '  loot.roll("Fang"); loot.roll("axe"); loot.drop("wolf")' \
  '  require("rpg.turns").apply(e, "venom")' \
  '  e:equip("axe"); e:equip(rpg.roll("Fang")); e.data.loot.table.drop("not the module")' \
  'end })' \
  'rpg.trait("a", { modifiers = { { "damage", inc = 1, only = { "critical", "vs.elf", "attack", "critcal" } } } })' \
  'rpg.trait("b", { modifiers = { { "damage", inc = 1, only = "vs.efl" } } })'
run 0 check names.lua; at names.lua:{5,6,7,8,9,11,12}
shows "ability 'zpa' is never defined (did you mean 'zap'?)" "proc 'crush'" "drop table 'wolf'" "buff 'venom'" \
  "item 'Fang'" "did you mean 'critical'" "did you mean 'vs.elf'"

# The engine's abilities, and the names in its calls.
write abilities.lua 'rpg.resource("mana", { max = 9 }); rpg.event("ability_used"); rpg.cooldown("global", { duration = 1 })' \
  'rpg.ability("zap", { learned = true, cost = { mana = "zap_levl", hp = 1 }, rang = 3, when = "zap_range > 1" })' \
  'rpg.cooldown("potions", { duration = "slowness" }); rpg.ability("heal", { shares = { "potions" } })' \
  'rpg.ability("ice nova", { tags = "cold", shares = "global", cost = { mana = 1 } })' \
  'rpg.trait("t", { immune = "casting", modifiers = { { "zap_mana_cost", add = 1 }, { tag = "cost.cold", add = 1 } } })' \
  'rpg.trait("u", { modifiers = { { tag = "cooldown.cld", add = 1 }, { tag = "max_charges", add = 1 } } })' \
  'rpg.rule("r", { on = "died", run = function(e)' \
  '  rpg.use_ability(e, "zap"); rpg.can_use_ability(e, "ice nova"); rpg.reset_cooldown(e, "global")' \
  '  rpg.learn_ability(e, "zpa"); require("rpg.abilities").inspect(e, "global")' \
  '  require("rpg.abilities").reset(e, "globl"); rpg.tag_damage_type("holy", "light")' \
  'end })' \
  'rpg.spawn("e", { tags = "undead" }); rpg.against("undead"); rpg.against("demon")' \
  'rpg.spawn("f"):modify({ tag = "range.fire", add = 1 })'
run 1 check abilities.lua; at abilities.lua:{2,2,2,3,6,9,9,10,10,12,13}
shows "did you mean 'zap_level'" "did you mean 'range'" "did you mean 'cooldown.cold'" "did you mean 'zap'" \
  "ability 'global' is never defined" "cooldown 'globl'" "damage type 'holy'" "entity or buff is given the tag 'demon'"

# Steps and triggers: each is judged by itself, and keeps its number.
write triggers.lua 'rpg.stat("luck"); rpg.event("dodged"); rpg.event("parried"); rpg.buff("rage", { params = { by = 1 } })' \
  'rpg.trait("a", { triggers = { { on = "dyed", heal = 1 }, { on = "killed", heal = "lukc", emit = "parried" } },' \
  '  steps = { { chanse = 1, tag = "x" }, { tag = "lucky" }, { on = "incoming_damage", cancel = true, emit = "dodged" } } })' \
  'rpg.trait("b", { steps = { tag = "alone" } }); rpg.spawn("e"):grant("a")' \
  'rpg.trait("c", { triggers = { { on = "killed", apply = "rgae", when = "ev.tags.lucky or ev.tags.luckey" } } })' \
  'rpg.trait("d", { triggers = { { on = "killed", apply = { buff = "rage", params = { by = 2, power = 1 } } },' \
  '  { on = "died", apply = { buff = "calm" } } } })' \
  'rpg.stat("steps"); rpg.stat("modifiers"); rpg.archetype("walker", { steps = 3, modifiers = 1 })'
run 1 check triggers.lua; at triggers.lua:{2,2,2,4,5,5,6,6}
shows "did you mean 'chance'" "trigger 4: unknown event 'dyed'" "trigger 5: " "did you mean 'rage'" \
  "did you mean 'lucky'" "the param 'power', which it lacks" "buff 'calm'"

write endless.lua 'rpg.stat(1)' 'while true do xpcall(function() while true do end end, tostring) end'
run 1 check endless.lua; at endless.lua:{1,2}; shows 'is this loop endless?'
write ticks.lua 'while true do xpcall(rpg.tick, function() return "caught" end) end'
run 0 check ticks.lua; complains 'all well'
