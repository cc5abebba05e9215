# The zones example is killed in the middle of moves, before and after a patch. Each restart must
# find every character once, where its last committed move left it, and with all its gold.
example=$PWD/examples/zones
judge=$PWD/tests/embedding/zones.awk
source "$(dirname "$0")/../cli/harness.sh"
script=$example/content/main.lua
RANDOM=1
patch=()
weapon=sword
kills=0

# with_players NAME FIELDS: makes the patch NAME, which is the example's with other players.
with_players() {
  cp -R "$example/patch" "$1"
  write "$1/players.lua" 'rpg.event("leave")' "rpg.trait('player', { $2 })"
}

# saved_ago DATABASE SECONDS. With a time in the future none has elapsed, however slow the test is.
saved_ago() { sqlite3 "$1" "UPDATE characters SET saved_at = strftime('%s', 'now') - ($2)"; }

# all_show REGEX: the census line of each of the nine characters matches.
all_show() { [ "$(output | grep -cE " has .*$1")" = 9 ] || fail "all nine should show: $1"; }

# restart [STEP]: holds a new census against the one before and the log of the server that was
# killed. Its status is 0 if the kill fell in the middle of a move: at that step, if one is given.
restart() {
  kills=$((kills + 1))
  run 0 "${patch[@]}" -t 0 game.db "$script"
  is_quiet
  output >after
  local verdict
  verdict=$(awk -v step="${1-}" -v weapon="$weapon" -f "$judge" before log after)
  [[ $verdict == mid-move || $verdict == between-moves ]] ||
    fail "after kill $kills: $verdict"$'\n'"$(tail -n 20 log)"
  [ "$failures" = 0 ] || exit 1
  cat after >>censuses
  mv after before
  [ "$verdict" = mid-move ]
}

# The server kills itself at a step, while its other threads are wherever they happen to be.
kill_at() {
  local count=$((RANDOM % 12 + 1))
  [ "$1" != imported ] || count=$((count + 9)) # the first imports are logins
  run 137 "${patch[@]}" -t 20000 -w 1 -s "$RANDOM" -k "$1" -n "$count" game.db "$script" 2>/dev/null
  is_quiet
  output >log
  restart "$1"
}

# The test kills the server once it has read some lines of its log, so at no particular instruction.
kill_from_outside() {
  local lines=$((RANDOM % 80 + 15)) seed=$RANDOM line server
  "$program" "${patch[@]}" -t 20000 -w 1 -s "$seed" game.db "$script" >pipe 2>&1 &
  server=$!
  {
    while ((lines-- > 0)) && IFS= read -r line; do echo "$line"; done
    kill -KILL "$server"
    cat
    wait "$server"
  } <pipe >log 2>/dev/null
  [ $? = 137 ] || fail "the server should have run until it was killed: $(tail -n 3 log)"
  restart
}

# until_mid_move COUNT COMMAND...: repeats a kill until so many have fallen in the middle of a move.
# The threads' order is not seeded, so a kill can fall in a logout, or between moves.
until_mid_move() {
  local landed=0 tries=0
  while ((landed < $1 && tries++ < 60)); do
    if "${@:2}"; then landed=$((landed + 1)); fi
  done
  [ "$landed" = "$1" ] || fail "only $landed kills of '${*:2}' fell in the middle of a move"
}

kill_everywhere() {
  local step
  for step in imported exported written committed; do
    until_mid_move 2 kill_at "$step"
  done
  until_mid_move 7 kill_from_outside
}

# ---- Kills, then the patch, then more kills ----

mkfifo pipe
run 0 -t 0 game.db "$script"
all_show 'gold=100 pledged=0 gifts=0 trips=0'
output >before
kill_everywhere
patch=(-p "$example/patch")
weapon=sabre
kill_everywhere
for carried in 'pledged=[1-9]' 'gifts=-[1-9]' buff=blessed buff=inspired 'cooldown=[1-9]'; do
  grep -q "$carried" censuses || fail "some character should have come back with $carried"
done

# An hour later every waiting run has paid back its stake, once.
with_players idle ''
saved_ago game.db 3600
run 0 -p idle -t 1 -w 0 game.db "$script"
is_quiet
all_show 'pledged=0 '
[ "$(output | awk -F '[ =]' '$3 == "has" && $5 == 100 + $9' | wc -l)" -eq 9 ] ||
  fail "each character should have its 100 gold and the balance of its gifts"

# ---- Logging out, the patch, and time offline ----

with_players brief 'period = 0.1, on_tick = function(self)
  if rpg.use_ability(self.owner, "pray") then self.owner:emit("pledge") else self.owner:emit("leave") end
end'
rm brief/combat.lua
: >brief/renames.txt
run 0 -p brief -t 2 -w 0 offline.db "$script"
is_quiet
[ "$(output | grep -c ' committed$')" = 9 ] || fail "all nine should log out"

saved_ago offline.db -3600
run 0 -p idle -t 0 offline.db "$script"
all_show 'pledged=[1-9][0-9]? .* weapon=sabre attack=36 buff=inspired cooldown=29.9$'

# A patch that lacks its renamings stops the server, and changes no row.
cp -R idle careless
: >careless/renames.txt
rows=$(sqlite3 offline.db 'SELECT * FROM characters')
run 1 -p careless offline.db "$script"
complains sword blessed
[ "$(sqlite3 offline.db 'SELECT * FROM characters')" = "$rows" ] || fail "the rows should be unchanged"

saved_ago offline.db 3600
run 0 -p idle -t 1 -w 0 offline.db "$script"
is_quiet
all_show 'gold=100 pledged=0 .* away=3[6-9][0-9][0-9] weapon=sabre attack=18 buff=none cooldown=0$'

# ---- A road to nowhere, and a second server ----

with_players lost 'period = 0.1, on_tick = function(self) self.owner:emit("leave", { to = "moon" }) end'
run 0 -p lost -t 1 -w 0 offline.db "$script"
complains 'archer stays'
all_show 'gold=100 '

"$program" -p idle -t 3000 offline.db "$script" >pipe &
server=$!
{
  read -r _ # it has opened the database by its first line
  run 1 -p idle -t 0 offline.db "$script"
  kill -KILL "$server"
  wait "$server" 2>/dev/null
} <pipe
complains 'database is locked'
echo "$kills kills"
