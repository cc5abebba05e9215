#!/usr/bin/env bash
# What rpgrun does only on a terminal, which `script` from util-linux provides.
source "$(dirname "$0")/harness.sh"

if is_windows || ! script --version 2>/dev/null | grep -q util-linux; then skip; fi
export HOME=$PWD TERM=xterm

# open_terminal ARGUMENT...: what is written to descriptor 3 is typed.
open_terminal() {
  latest="$*"
  rm -f keys && mkfifo keys
  : >"$scratch/out"
  script --quiet --flush --return --command "$(printf '%q ' "$program" "$@")" /dev/null \
    <keys >"$scratch/out" 2>"$scratch/err" &
  terminal=$!
  exec 3>keys
}

close_terminal() {
  wait "$terminal" || fail "the status is $?"
  exec 3>&-
}

awaits() {
  for _ in {1..600}; do
    if grep -qF -- "$1" "$scratch/out"; then return; fi
    sleep 0.1
  done
  fail "the terminal never showed: $1"
}

# ---- The panel of displays ----

write hud.lua 'rpg.var("gold", 7)' 'rpg.display({ text = "hidden", when = "gold < 0" })' \
  'for i = 1, 20 do rpg.display({ text = "line\t" .. i, values = { gold = "gold", rich = "gold > 5" } }) end' \
  'rpg.tick(2)'
open_terminal hud.lua --realtime
close_terminal
shows '[hud] world: line 15 gold=7 rich=true' '... and 5 more' $'\e[16A\e[J'
if output | grep -qE 'hidden|line 16'; then fail "the panel shows too much"; fi

# ---- The prompt ----

if ! grep -qa rpgrun_history "$program"; then exit; fi # built without libedit

# types KEYS WORDS: once there is a new prompt; then waits for the words.
prompts=0
types() {
  prompts=$((prompts + 1))
  for _ in {1..600}; do
    if [ "$(grep -c '^> ' "$scratch/out")" -ge "$prompts" ]; then break; fi
    sleep 0.1
  done
  printf '%b' "$1" >&3
  awaits "$2"
}

write main.lua 'rpg.stat("attack", { base = 1234 })' 'rpg.stat("attunement")' 'rpg.spawn("hero")'
open_terminal -i main.lua
types 'hero.atta\t + 1\n' 1235
types '\e[A + 1\n' 1236
types 'hero.att\t' 'attunement'
types 'unement\n' '0'
types ':ti\t 3\n' 'tick 3 '
types ':quit\n' ':quit'
close_terminal
shows '(:help for help)'
grep -q 'hero.attack' .rpgrun_history || fail "the history was not kept"
