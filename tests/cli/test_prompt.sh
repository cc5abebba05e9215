# rpgrun -i, with its lines from a pipe.
source "$(dirname "$0")/harness.sh"

# typing LINE...: runs the prompt on main.lua.
typing() { run 0 -i --tick-rate 1 main.lua < <(printf '%s\n' "$@"); }

write content.lua 'rpg.stat("attack", { base = 10 })' 'rpg.resource("hp", { max = 50, life = true })' \
  'rpg.buff("rage", { duration = 5, max_stacks = 3, modifiers = { { "attack", add = "stacks" } } })'
write main.lua 'require "content"' 'rpg.spawn("old hero"); rpg.spawn("hero", { tags = { "player" } })'

typing '1 + 1, "a"' 'x = { 1, k = { "v" } }' 'x' 'for i = 1, 2 do' 'print(i)' 'end' '2 *' '4' 'hero.hp'
prints $'2\ta' '{ 1, k = { "v" } }' 1 2 8 50; is_quiet

typing 'hero:apply("rage", { stacks = 2 })' ':tick 2' ':show hero' ':explain 2 attack' ':show old hero' ':show'
shows 'tick 2 (2 s)' 'hero #2: alive' 'player' 'hp 50/50' 'rage x2 (3 s)' 'attack of hero: 12' 'old hero #1' '2 in all'
typing 'rpg.ability("zap", { cooldown = 3, charges = 2 }); rpg.ability("nova", { learned = true })' \
  'rpg.use_ability(hero, "zap"); rpg.learn_ability(hero, "nova", 4)' ':show hero'
shows 'abilities  zap (1/2; 3 s), nova (level 4)'

typing 'hero:take_damage(5)' 'hero.hp' 'y = 1' ':undo' 'y' ':undo' 'hero.hp' ':undo' ':redo' 'hero.hp'
prints 5 45 'undone: y = 1' nil 'undone: hero:take_damage(5)' 50 'redone: hero:take_damage(5)' 45
complains 'nothing to undo'

typing ':save my save.json' 'hero.hp = 1' ':load my save.json' 'hero.hp' ':load missing.json' ':undo' 'hero.hp'
prints 'saved tick 0 to my save.json' 'loaded tick 0 from my save.json' 50 'undone: :load my save.json' 1
complains missing.json

typing 'hero.atack' 'x y' ':tick many' ':shw' ':show nobody' ':explain hero' ':save' ':reload' ':reload contnet' \
  ':reload content' '"still here"' ':quit' '"gone"'
prints 'still here'
complains "did you mean 'attack'" "near 'y'" 'whole number' "did you mean ':show'" "no entity 'nobody'" \
  'usage: :explain E STAT' 'usage: :save FILE' 'no file has changed' "did you mean 'content'" 'reloaded content'

typing ':help'; shows :tick :show :explain :undo :redo :save :load :reload
run 0 -i -e 'x = 3' <<<'x'; prints 3
run 1 -i -e 'error("early")' <<<'1'; prints; complains early
run 2 -i --record r.rpgrec main.lua </dev/null; complains 'recording'

# An item's rolls lie four tables deep.
typing '{ affixes = { { params = { edge = 2 } } } }'
prints '{ affixes = { { params = { edge = 2 } } } }'

# A command's mistake has no line of Lua; a chunk's has.
typing ':explain hero atack' ':show hero.atack' ':tick 9223372036854775808' 'hero.atack'
[ "$(cut -d"'" -f1 "$scratch/err")" = "$(printf 'rpgrun: %s\n' 'unknown stat ' 'unknown stat, field or method ' '' \
  'stdin:1: unknown stat, field or method ')" ] || fail 'only the chunk should have a place'
