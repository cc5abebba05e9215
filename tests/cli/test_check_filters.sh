# rpgrun check: modifiers whose `only`, `any_of`, `none_of` or `target.NAME` can never count, and no others.
source "$(dirname "$0")/harness.sh"

cat >game.lua <<'END'
rpg.stat("max_hp", { base = 100 })
rpg.resource("hp", { max = "max_hp", life = true })
rpg.resource("mana", { max = 100 })
for _, name in ipairs({ "might", "focus", "haste", "piety", "zeal", "reach", "lent", "greed" }) do rpg.stat(name) end
local abilities, combat = require "rpg.abilities", require "rpg.combat"
require "rpg.statuses"
require("rpg.procs").define("venom", { chance = 0.5, tags = "toxic" })
combat.against("undead")
rpg.tag_damage_type("fire", "elemental")
abilities.cooldown("global", { duration = 1, tags = "shared" })
abilities.define("zap", { tags = { "spell", "storm.bolt" }, cooldown = "4 - haste", cost = { mana = 5 },
  on_use = function(e, foe) combat.hit(e, foe, { tags = "spell" }) end })
abilities.define("cleave", { tags = "melee", on_use = function(e, foe)
  e:modify({ "crit_chance", add = "focus" })
  combat.hit(e, foe)
  e:heal(e:get("reach", { tags = { "lance" } }), { tags = "holy" })
end })
rpg.trait("hero", { each = true, modifiers = { { "damage", inc = "0.01 * might" } },
  steps = { { on = "taking_heal", amount = "ev.amount + piety" } },
  triggers = { { on = "ability_used", heal = "zeal" } } })
rpg.buff("loan", { modifiers = { { "damage", add = "source.lent" } } })
rpg.spawn("lich", { tags = { "undead", "boss" } })
END

# counts MODIFIER...: each has an effect somewhere.
counts() {
  write main.lua 'require "game"' 'rpg.item("ring", { modifiers = {' "${@/%/,}" '} })'
  run 0 check main.lua; complains 'all well'
}

# warns MODIFIER WORDS: there is one warning, which says so.
warns() {
  write main.lua 'require "game"' "rpg.item('ring', { modifiers = { $1 } })"
  run 0 check main.lua; shows 'main.lua:2: warning: ' "$2"; complains ' 1 warning'
}

# In a hit: its scaling, steps and `taken`, and the stats that those are made of.
counts '{ "damage", inc = 1, only = { "fire", "spell", "critical", "vs.undead" }, none_of = "attack" }' \
  '{ "damage", inc = 1, any_of = { "elemental", "poison" }, when = "target.hp < 10" }' \
  '{ "fire_min", add = 1, only = { "vs.undead", "elemental" } }' '{ "converted_to_fire", add = 1, only = "physical" }' \
  '{ "max_fire_res", add = 1, only = "spell" }' '{ "armor_penetration", add = 1, only = "attack" }' \
  '{ "evasion", add = 1, only = "cold" }' '{ "leech", add = 1, only = "cold" }' '{ tag = "resistance", add = 1, only = "cold" }' \
  '{ "might", add = 1, only = "fire" }' '{ "focus", add = 1, only = "fire" }'
warns '{ "max_hp", add = 1, only = "fire" }' \
  "a modifier of 'max_hp' can never count: \`only\` needs the tag 'fire', and 'max_hp' is never read with tags"
warns '{ "move_speed", add = 1, any_of = { "fire", "cold" } }' "\`any_of\` needs a tag such as 'fire'"
warns '{ "max_hp", add = 1, none_of = "fire" }' "has a \`none_of\` that never applies"
warns '{ "max_hp", add = "target.hp" }' "it reads \`target.hp\`, and 'max_hp' is never read against a target"
warns '{ "lent", add = 1, only = "fire" }' "'lent' is never read with tags"
warns '{ "armor", add = 1, only = "fire" }' "'armor' is never read with it"
warns '{ tag = "resistance", add = 1, only = { "cold", "elemental" } }' "never read with 'cold' and 'elemental' at once"

counts '{ "burn_damage", inc = 1, only = { "burn", "periodic", "elemental", "vs.undead" } }' \
  '{ tag = "ailment_damage", inc = "target.hp", only = "physical" }'
counts '{ "damage_taken", inc = 1, only = "burn" }' '{ "armor", add = 1, only = "thorns" }'
warns '{ "damage", inc = 1, only = "burn" }' "'damage' is never read with it"
warns '{ "burn_damage", inc = 1, only = "spell" }' "'burn_damage' is never read with it"

# Tags that no hit has.
warns '{ "damage", inc = 1, only = "projectile" }' "'projectile', which nothing gives"
warns '{ "damage", inc = 1, only = "spel" }' "did you mean 'spell'"
warns '{ "damage", inc = 1, any_of = { "fire", "colld" } }' "did you mean 'cold'"
warns '{ "damage", inc = 1, none_of = { "fire", "colld" } }' "did you mean 'cold'"
warns '{ "damage", inc = 1, only = "melee" }' "'damage' is never read with it"
warns '{ "damage", inc = 1, only = "undead" }' "did you mean 'vs.undead'"
warns '{ "damage", inc = 1, only = "vs.boss" }' 'without rpg.against("boss")'

# By itself.
warns '{ "damage", inc = 1, only = "fire", none_of = "fire" }' "'fire', which \`none_of\` rules out"
warns '{ "damage", inc = 1, only = "vs.undead", none_of = "vs" }' 'rules out'
warns '{ "damage", inc = 1, any_of = { "fire", "cold" }, none_of = { "cold", "fire" } }' 'rules out every tag'

# Abilities, cooldowns and procs.
counts '{ "zap_cooldown", add = 1, only = { "spell", "storm" } }' '{ "haste", add = 1, only = "storm.bolt" }' \
  '{ tag = "cooldown", add = 1, none_of = "spell" }' '{ tag = "cost", add = 1, only = "spell" }' \
  '{ "cooldown_rate", add = 1, any_of = { "melee", "shared" } }' '{ "global_cooldown", add = 1, only = "shared" }' \
  '{ "silenced", set = true, only = "spell" }' '{ "zeal", add = "target.hp", only = "melee" }' \
  '{ "venom_proc_chance", add = 1, only = "toxic" }'
warns '{ "zap_mana_cost", add = 1, only = "melee" }' "'melee', which ability 'zap' lacks"
warns '{ "global_cooldown", add = 1, only = "spell" }' "which cooldown 'global' lacks"
warns '{ "zap_cooldown", add = 1, none_of = "storm" }' 'is always read with it'
warns '{ "zap_cooldown", add = 1, only = "vs.undead" }' "which only a hit has, and no hit reads 'zap_cooldown'"
warns '{ "haste", add = 1, only = "melee" }' "'haste' is never read with it"
warns '{ "cooldown_rate", add = 1, only = { "spell", "melee" } }' 'at once'
warns '{ "venom_proc_chance", add = 1, only = "spell" }' 'is never read with it'

# Buffs, heals and queries.
counts '{ "status_duration", inc = 1, only = "burn" }' '{ "status_duration_taken", inc = 1, only = "control" }' \
  '{ "diminishing_limit", add = 1, only = "stun" }' '{ "diminishing_window", add = 1, only = "root" }' \
  '{ "piety", add = 1, only = "holy" }' '{ "reach", add = 1, only = "lance" }'
warns '{ "status_duration", inc = 1, only = "spell" }' 'is never read with it'
warns '{ "piety", add = 1, only = "vs.undead" }' 'no hit reads'

# Wherever a modifier can stand.
write places.csv 'name,stat,op,min,only' 'Sound,damage,inc,1,fire' 'Vain,greed,add,1,fire'
write places.lua 'require "game"; local vain = { "greed", add = 1, only = "fire" }' \
  'rpg.buff("b", { modifiers = vain })' \
  'rpg.item("ring", { slot = "finger" }); rpg.affix("a", { modifiers = { vain } })' \
  'require("rpg.loot").set("s", { pieces = { "ring" }, bonuses = { { modifiers = { vain } } } })' \
  'for _ = 1, 100 do rpg.spawn("e"):modify(vain) end' \
  'rpg.spawn("f"):modify({ { "greed", add = 1, only = "cold" }, { "damage", add = 1, only = "cold" } })' \
  'rpg.rule("r", { on = "died", run = function(e, ev) e:modify({ "greed", add = 1, only = ev.tags })' \
  '  e:modify { "greed", add = 1, only = { "cold" } } end })' \
  'rpg.trait("meant", { modifiers = { vain } }) -- check: ignore' \
  'rpg.affix_table("places.csv", { filters = true })'
run 0 check places.lua
[ "$(output | cut -d: -f1,2 | xargs)" = "$(echo places.csv:3 places.lua:{2,3,4,5,6,8})" ] || fail 'other places'

# What cannot be seen is given the benefit of the doubt.
is_silent_with() {
  write main.lua "$1" "rpg.trait('t', { modifiers = { $2 } })"
  run 0 check main.lua; complains 'all well'
}
is_silent_with 'require "game"; function later(e, name) e:get(name, { tags = "fire" }) end' \
  '{ "greed", add = 1, only = "fire" }'
is_silent_with 'require "game"; function later(e, skill) e:take_damage(1, { tags = skill.words }) end' \
  '{ "armor", add = 1, only = "projectile" }'
is_silent_with 'require "game"; function later(e) rpg.hit(e, e) end' \
  '{ "damage", add = 1, only = "attack" }'
is_silent_with 'require "game"; function later(_, ev) ev.tags["long.range"] = true end' \
  '{ "damage", add = 1, only = "long" }'
is_silent_with 'require "game"; for _, tag in ipairs({ "boss" }) do rpg.against(tag) end' \
  '{ "damage", add = 1, only = "vs.boss" }'
is_silent_with 'require "rpg.combat"' '{ "damage", add = 1, only = "projectile" }'

# Nor does a warning follow from an error.
write broken.lua 'require "game"' 'rpg.trait("a", { steps = { { chanse = "greed", tag = "lucky" } } })' \
  'rpg.trait("b", { modifiers = { { "greed", add = 1, only = "fire" }, { "damage", add = 1, only = "lucky" } } })' \
  'rpg.trait("c", { modifiers = { { "max_hp", add = 1, only = "fire" } } })'
run 1 check broken.lua; complains '1 error, 1 warning'; shows 'broken.lua:4: warning'
