#!/usr/bin/env bash
# rpgrun sim and rpgrun report.
source "$(dirname "$0")/harness.sh"

# has_row CELL...: a line of standard output, whatever the spaces between its cells.
has_row() { output | tr -s ' ' | grep -qxF -- " $*" || fail "stdout lacks the row: $*"; }
same_as() { output | cmp -s - "$1" || fail "standard output differs from $1"; }
page_has() { grep -qF -- "$2" "$1" || fail "$1 lacks: $2"; }

# Seeds 1 to 8 roll 1 to 8, so that every figure can be worked out by hand.
write rolls.lua 'local first = rpg.random(1 << 40)' 'for seed = 1, 8 do' '  math.randomseed(seed)' \
  '  if rpg.random(1 << 40) == first then return seed end' 'end'
write fight.lua 'return function(bonus)' '  local roll = require "rolls"' '  print("noise")' \
  '  rpg.resource("hp", { max = 100, life = true })' '  rpg.damage_type("fire")' \
  '  rpg.buff("burning", { duration = 2, instances = "many", period = 1, damage = { amount = 3, type = "fire" } })' \
  '  local hero, rat = rpg.spawn(arg[1] or "hero"), rpg.spawn("rat")' \
  '  rat:apply("burning", { source = hero })' '  rpg.tick(60)' \
  '  rat:apply("burning", { source = hero })' '  rpg.tick(180)' \
  '  rat:take_damage(1000)' '  hero:take_damage(roll, { source = rat })' '  rpg.tick(60)' \
  '  rpg.metric("gold", roll)' '  rpg.metric("gold", bonus)' \
  '  rpg.stop(roll + bonus > 6 and "won" or "lost")' 'end'
write a.lua 'require "fight"(0)'
write b.lua 'require "fight"(2)'

run 0 sim a.lua --runs 8 --jobs 1
is_quiet
shows 'a.lua: 8 runs, seeds 1..8'
has_row won 25.0% 7.1% to 59.1%
has_row gold 4.500 2.452 to 6.548 1.000 1.350 4.500 7.650 8.000
has_row 'duration (s)' 5.000 5.000 to 5.000 5.000 5.000 5.000 5.000 5.000
has_row hero 12.00 12.00 to 12.00 12.00 12.00
has_row '(no source)' 88.00 88.00 to 88.00 88.00 88.00
has_row untyped 92.50 90.45 to 94.55 91.50 95.50
has_row burning on rat 75.0% 75.0% to 75.0% 75.0% 75.0% # two that overlap, for 3 of its 4 seconds
if output | grep -q noise; then fail "the script's print was shown"; fi

run 0 sim a.lua --seed 3 --runs 1
has_row gold 3.000 - 3.000 3.000 3.000 3.000 3.000

run 0 sim a.lua --vs b.lua --runs 8 --report versus.html
has_row gold 4.500 6.500 +2.000 +2.000 to +2.000 higher
has_row won 25.0% 50.0% +25.0% -17.2% to +57.2%
page_has versus.html "<tr class='clear'><th>gold</th>"

# ---- Why: teams, deaths, causes and healing, split by outcome ----

# The ogre falls to the rolls 7 and 8. A turncoat hits once from each team.
write raid.lua 'local roll = require "rolls"' 'rpg.resource("hp", { max = 100, life = true })' \
  'rpg.ability("smite", { cast_time = 1, on_use = function(e, foe) foe:take_damage(10 * roll, { source = e }) end })' \
  'rpg.buff("bleed", { duration = 2, period = 1, damage = { amount = 4 } })' \
  'rpg.buff("smite", { duration = 1, on_finish = function(self) self.owner:take_damage(1) end })' \
  'rpg.trait("thorns", { triggers = { { on = "took_damage", when = "ev.amount == 4", damage = 3, to = "source" } } })' \
  'local monk, ogre = rpg.spawn("monk", { team = 1 }), rpg.spawn("ogre", { team = 2 })' \
  'local spy = rpg.spawn("spy", { team = 2 })' 'ogre:grant("thorns")' \
  'rpg.rule("trap", { run = function() rpg.wait(0.5) ogre:take_damage(25) end })' \
  'ogre:apply("bleed", { source = monk })' 'monk:apply("smite")' 'rpg.tick(150)' \
  'monk:take_damage(2, { source = spy })' 'spy.team = 1' 'monk:take_damage(5, { source = spy })' \
  'monk:heal(1000, { source = spy })' 'rpg.use_ability(monk, "smite", ogre)' 'rpg.tick(90)' \
  'rpg.metric("roll", roll)' 'rpg.stop(ogre.alive and "ogre" or "勇者")'
run 0 sim raid.lua --runs 8 --report raid.html
# has_row_in TITLE CELL...: a row of the table with that title.
has_row_in() {
  output | tr -s ' ' | sed -n "/^$1 /,/^\$/p" | grep -qxF -- " ${*:2}" || fail "'$1' lacks the row: ${*:2}"
}
shows 'if ogre  if 勇者' 'Team 1: monk, spy' 'Team 2: ogre'
has_row_in 'Metric by outcome' roll 3.500 7.500
has_row_in Teams damage by team 1 56.00 37.89 to 74.11 48.00 80.00
has_row_in Teams damage by team 2 8.000 8.000 to 8.000 8.000 8.000
has_row_in Teams damage to team 2 76.00 57.89 to 94.11 68.00 100.00
has_row_in Teams healing of team 1 14.00 14.00 to 14.00 14.00 14.00
has_row_in Teams deaths in team 1 0 0 to 0 0 0
has_row_in Teams deaths in team 2 0.2500 0.0000 to 0.6370 0.0000 1.0000
has_row_in Deaths ogre 0.2500 0.0000 to 0.6370 0.0000 1.0000
has_row_in 'Damage by cause' 'smite (ability)' 43.00 24.89 to 61.11 35.00 67.00 # without overkill
has_row_in 'Damage by cause' 'smite (buff)' 1.000 1.000 to 1.000 1.000 1.000
has_row_in 'Damage by cause' 'bleed (buff)' 8.000 8.000 to 8.000 8.000 8.000
has_row_in 'Damage by cause' 'thorns (trait)' 6.000 6.000 to 6.000 6.000 6.000
has_row_in 'Damage by cause' 'trap (rule)' 25.00 25.00 to 25.00 25.00 25.00
has_row_in 'Damage by cause' '(other)' 7.000 7.000 to 7.000 7.000 7.000
has_row_in 'Damage taken' monk 14.00 14.00 to 14.00 14.00 14.00
has_row_in 'Healing by source' spy 14.00 14.00 to 14.00 14.00 14.00 # without overheal
has_row_in 'Healing taken' monk 14.00 14.00 to 14.00 14.00 14.00
output >raid.txt
run 0 sim raid.lua --runs 8 --json
shows '{"by_outcome":{"ogre":{"interval":[0.0,0.0],"mean":0.0},"勇者":{"interval":[1.0,1.0],"mean":1.0}},"detail":"","interval":[0.0,0.6'
output >raid.json
run 0 report raid.json
same_as raid.txt

run 0 sim a.lua --runs 6
if output | grep -qE '^Teams|by outcome| if '; then fail "one team or one outcome is split"; fi

# ---- What a comparison says ----

mkdir old new
write old/main.lua 'rpg.metric("gold", require "gold")' 'require "same"'
write old/same.lua 'return 1'
write old/gold.lua 'return 5000'
cp old/* new
run 0 sim old/main.lua --vs new/main.lua --runs 2
shows 'No file differs.'
write new/gold.lua 'return 5000 + require "bonus"'
write new/bonus.lua 'return 0.4'
run 0 sim old/main.lua --vs new/main.lua --runs 2 --report tiny.html
output | grep -qxF 'Files that differ: bonus.lua (only in B), gold.lua' || fail "the files are not named"
has_row gold 5000 5000 0 0 to 0
page_has tiny.html '<tr><th>gold</th>'
write new/bonus.lua 'return 0.6'
echo '-- edited' >>new/main.lua
run 0 sim new/main.lua --vs old/main.lua --runs 2
shows 'Files that differ: bonus.lua (only in A), gold.lua, main.lua'
has_row gold 5001 5000 -1 -1 to -1 lower
run 0 sim a.lua --vs b.lua --runs 1
shows 'Files that differ: a.lua and b.lua'

# ---- Outcomes that no script gave ----

write idle.lua 'rpg.metric("level", -1)'
run 0 sim idle.lua --runs 2
shows '(no outcome)'
write endless.lua 'rpg.rule("wait", { loop = true, run = function() rpg.wait() end })'
run 0 sim endless.lua --runs 2 --seconds 2
shows '(out of time)'
has_row 'duration (s)' 2.000 2.000 to 2.000 2.000 2.000 2.000 2.000 2.000
write seeded.lua 'rpg.reset({ seed = 99 })'
run 0 sim seeded.lua --runs 3
complains 'warning: the script gives rpg.reset a seed of its own'

# ---- The same figures, however the work is divided ----

write dice.lua 'require "sides"' 'rpg.metric("roll " .. rpg.random(3), rpg.random() / 7)' \
  'rpg.stop(tostring(rpg.random(4)))'
write sides.lua 'return 6'
run 0 sim dice.lua --runs 60 --jobs 1 --report whole.html
output >whole.txt
run 0 sim dice.lua --runs 60 --jobs 1 --json
output >whole.json
run 0 sim dice.lua --runs 60 --jobs 5 --json
same_as whole.json

for range in 41..60 1..7 8..40; do
  run 0 sim dice.lua --seeds $range --json
  output >"part-$range.json"
done
run 0 report part-41..60.json part-1..7.json part-8..40.json --report merged.html
same_as whole.txt
cmp -s whole.html merged.html || fail "the merged page differs"
run 0 report --json part-*.json
same_as whole.json
run 0 report part-1..7.json part-41..60.json
shows '27 runs, seeds 1..60 with gaps'

if parallel --version 2>/dev/null | grep -q GNU; then
  PARALLEL_HOME=$PWD/.parallel parallel "$(printf %q "$program")" sim dice.lua --seeds {} --json \
    ::: 1..20 21..40 41..60 >parts.json
  run 0 report - <parts.json
  same_as whole.txt
else
  echo "skipped: GNU parallel is not installed"
fi

# ---- Refusals ----

run 1 report whole.json part-8..40.json
complains "the seeds overlap: 'part-8..40.json' has seed 8 again"
run 0 sim dice.lua --seeds 61..62 --tick-rate 30 --json
output >slower.json
run 1 report whole.json slower.json
complains "'slower.json' belongs to another simulation" "'--tick-rate' differs"
write sides.lua 'return 8'
run 0 sim dice.lua --seeds 61..62 --json
output >edited.json
run 1 report whole.json edited.json
complains "the file 'sides.lua' differs"
run 0 sim idle.lua --seeds 61..62 --json
output >other.json
run 1 report whole.json other.json
complains "'script' differs"
head -c 900 whole.json >cut.json
run 1 report cut.json
complains 'is cut short'
sed 's/"results":\[\[[0-9]*/"results":[[999/' whole.json >damaged.json
run 1 report damaged.json
complains "'damaged.json' is damaged"
for words in sim report 'sim none.lua' 'sim a.lua --vs none.lua' 'sim a.lua --runs 0' \
  'sim a.lua --seeds 9..1' 'sim a.lua --seeds 1..9 --runs 9' 'sim a.lua --seed -1' \
  'sim a.lua --report none/a.html' 'report --report whole.json cut.json' 'report whole.json --jobs 2'; do
  read -ra arguments <<<"$words"
  run 2 "${arguments[@]}"
done

# ---- A seed that fails ----

write flaky.lua 'local roll = require "rolls"' 'rpg.metric("gold", roll)' \
  'rpg.rule("luck", { run = function() assert(roll ~= 3, "unlucky " .. arg[1]) end })' \
  'assert(roll ~= 7, "cursed")'
run 1 sim flaky.lua --runs 8 --tick-rate 30 "it's me" --report flaky.html
shows '2 failed, and are left out'
has_row gold 4.333 1.624 to 7.043 1.000 1.250 4.500 7.500 8.000
complains 'seed 3 failed: ' 'seed 7 failed: flaky.lua:4: cursed' \
  "rpgrun --seed 3 --tick-rate 30 flaky.lua 'it'\\''s me'"
page_has flaky.html '<b>Seed 7:</b>'
again=$(sed -n 's/.*again: rpgrun //p' "$scratch/err" | head -n 1)
eval "run 1 $again"
complains "unlucky it's me"

# ---- Names stay text ----

run 0 sim a.lua '<img src=x onerror=alert(1)>' --runs 8 --report page.html
page_has page.html '<th>&#60;img src=x onerror=alert(1)&#62;</th>'
page_has page.html '<svg'
if grep -qiE '<img|<script|https?:' page.html; then fail "the page has an image, a script or a link"; fi
run 0 sim a.lua $'\e[2J' --runs 1 --json
shows '"name":"?[2J"'

# ---- Ctrl-C ----

# interrupt CODE: in the second seed, which runs CODE. The script is a pipe, a new one for each
# seed, so that the test knows when a run has begun.
interrupt() {
  latest="sim, interrupted in: $1"
  rm -f piped.lua && mkfifo piped.lua
  "$program" sim piped.lua --runs 1000 --jobs 1 \
    >"$scratch/out" 2>"$scratch/err" &
  local simulation=$!
  mkfifo next.lua
  exec 3>piped.lua
  mv next.lua piped.lua
  echo 'rpg.stop("done")' >&3
  exec 3>&-
  echo "$1" >piped.lua
  kill -INT $simulation
  wait $simulation
  local status=$?
  [ $status = 1 ] || fail "the status is $status, not 1"
  complains 'interrupted after 1 of 1000 seeds'
  shows '1 run, seeds 1..1' 'done'
}
if ! is_windows; then
  interrupt 'rpg.tick(1 << 50)'
  interrupt 'while true do end'
fi
