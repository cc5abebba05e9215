# --watch, Ctrl-C and other signals, on a program that runs in the background.
source "$(dirname "$0")/harness.sh"

# start ARGUMENT...: what is written to descriptor 3 is its input.
start() {
  latest="$*"
  : >"$scratch/out" 2>"$scratch/err"
  "$program" "$@" <"$scratch/input" >"$scratch/out" 2>"$scratch/err" &
  running=$!
  exec 3>"$scratch/input"
}

# awaits STREAM WORDS [COUNT]
awaits() {
  for _ in {1..600}; do
    [ "$(grep -cF -- "$2" "$scratch/$1")" -lt "${3:-1}" ] || return 0
    sleep 0.05
  done
  fail "std$1 never had: $2"
}

# ends STATUS
ends() {
  exec 3>&-
  wait "$running"
  local status=$?
  [ "$status" = "$1" ] || fail "the status is $status, not $1"
}

# speaks WORD: content that says so at each tick.
speaks() {
  write content.lua 'rpg.stat("attack"); rpg.item("ring", { slot = "finger" }); rpg.affix_table("rings.csv")' \
    "rpg.rule('speak', { each = true, loop = true, run = function(e) print('$1', e.attack) end })"
}

# Signals do not reach a program under an emulator as they would a native one.
if is_windows; then skip; fi
mkfifo "$scratch/input"
write rings.csv 'name,stat,op,min' 'Keen,attack,add,1'
speaks old
write main.lua 'require "content"' 'rpg.spawn("e"):equip(rpg.make("ring", { affixes = { "Keen" } }))'

start --watch --realtime --tick-rate 20 main.lua
awaits out $'old\t1'
speaks new; awaits out $'new\t1'; complains 'reloaded content'
write rings.csv 'name,stat,op,min' 'Keen,attack,add,1' 'Keen,attack,add,4'; awaits out $'new\t5'
speaks "'broken"; awaits err 'keeps its old definitions'
awaits out new $(($(grep -c new "$scratch/out") + 2))
speaks mended; awaits out mended
speaks whole; echo 'require "extra"' >>content.lua; awaits err "'extra' not found"
write extra.lua 'rpg.buff("b", {})'; awaits out whole
write extra.lua 'rpg.buff("c", {})'; awaits err 'reloaded extra'
write main.lua 'require "content"' 'error("a bad start")'; awaits err 'watching for changes'
write main.lua 'require "content"' 'print("afresh", rpg.now()); rpg.stop()'; awaits out $'afresh\t0'
awaits err 'watching for changes' 2
speaks again; awaits out afresh 2
awaits err 'watching for changes' 3
write main.lua 'print(rpg.read_table("late.csv")[1].word); rpg.stop()'; awaits err "'late.csv' not found"
awaits err 'watching for changes' 4
write late.csv word,count arrived,1; awaits out arrived
awaits err 'watching for changes' 5
kill -INT "$running"; ends 0

write main.lua 'require "content"; rpg.spawn("e")'
start -i main.lua
echo 'kept = 7; print("ready")' >&3; awaits out ready
speaks edited
printf '%s\n' ':reload' ':tick' >&3; awaits out edited
# A warning is written at once, so it tells that the chunk is running.
echo 'world:has("first"); while true do pcall(function() while true do end end) end' >&3
awaits err "'first'"; kill -INT "$running"; awaits err interrupted
echo 'rpg.reset(); world:has("second"); rpg.tick(1e15)' >&3
awaits err "'second'"; kill -INT "$running"; awaits err interrupted 2
echo '"kept " .. kept' >&3; ends 0; shows 'kept 7'

run 2 --watch -e 'x = 1'; complains 'needs a script'

# ---- An interrupted run writes its files ----

write endless.lua 'rpg.var("age", 0); rpg.spawn("e")' \
  'rpg.rule("grow", { each = true, loop = true, run = function(e) e.age = e.age + 1; e:has("running") end })' \
  'if arg[1] then rpg.tick(1e15) end'

# interrupted SIGNAL STATUS ARGUMENT...
interrupted() {
  rm -f end.json end.rpgrec
  start "${@:3}"
  awaits err "'running'"; kill "-$1" "$running"; wait "$running" 2>/dev/null
  local status=$?
  exec 3>&-
  [ "$status" = "$2" ] || fail "the status is $status, not $2"
}

has_saved() {
  run 0 endless.lua --load end.json --ticks 0 --checksum
  saved=$(output)
}

for way in 'TERM 143' 'HUP 129' 'INT 1'; do
  interrupted "${way% *}" "${way#* }" endless.lua --realtime --save end.json --record end.rpgrec
  complains 'interrupted at tick'
  has_saved
  run 0 replay --checksum end.rpgrec; prints "$saved"
done
interrupted TERM 143 endless.lua --ticks 1000000000000 --save end.json; has_saved
interrupted TERM 143 endless.lua waiting --realtime --save end.json --record end.rpgrec; has_saved
run 0 replay end.rpgrec
interrupted TERM 143 endless.lua --ticks 2 -i --save end.json; has_saved

# A save that has not been loaded yet is not written over.
cp end.json kept.json && cp end.json before.json
interrupted TERM 143 endless.lua waiting --load kept.json --save kept.json
cmp -s kept.json before.json || fail 'the save was replaced'

# A main script that never returns is ended where it stands, and so is its replay.
write stuck.lua 'rpg.var("age", 0); local e = rpg.spawn("e"); rpg.tick(tonumber(arg[1]))' \
  'local function age() e.age = e.age + 1 end' 'rpg.buff("aging", { on_start = age })' \
  'local _ <close> = setmetatable({}, { __close = function() while true do end end })' \
  'e:has("running")' 'while true do xpcall(load(arg[2]), age, e); age() end'
for way in 'TERM 143 0 return' 'HUP 129 2 (...):apply("aging"):remove()' 'INT 1 2 repeat until false' \
  'TERM 143 1 ("a"):rep(60):find(("a*"):rep(30).."b")' 'TERM 143 0 rpg.tick()'; do
  read -r signal status ticks code <<<"$way"
  interrupted "$signal" "$status" stuck.lua "$ticks" "$code" --save end.json --record end.rpgrec --checksum
  saved=$(output)
  [ "$code" = 'rpg.tick()' ] || complains 'the main script was interrupted'
  grep -q '"age"' end.json || fail 'the save lacks the entity'
  run 0 replay --checksum end.rpgrec; prints "$saved"
done
# With a budget of 0, so is a rule or a hook.
write unbounded.lua 'rpg.var("age", 0); local e = rpg.spawn("e")' \
  'local function age() e:has("running"); while true do e.age = e.age + 1 end end' \
  'rpg.buff("aging", { on_start = age })' \
  'if arg[1] == "rule" then rpg.rule("aging", { run = age }) elseif arg[1] == "main" then age() end' \
  'while arg[1] == "hook" do e:apply("aging") end'
for way in main rule hook; do
  interrupted TERM 143 unbounded.lua "$way" --save end.json --record end.rpgrec --checksum --budget 0
  saved=$(output)
  grep -q '"age"' end.json || fail 'the save lacks the entity'
  run "$([ "$way" = main ] && echo 0 || echo 1)" replay --checksum end.rpgrec; prints "$saved"
done
