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

# libedit never frees its copies of the name and the help of a function that is added to it.
write known_leaks 'leak:wcsdup'
export LSAN_OPTIONS=suppressions=known_leaks

# types KEYS: at the next prompt, since the terminal's mode changes between two lines.
prompts=0
types() {
  prompts=$((prompts + 1))
  local tries=0
  until [ "$(grep -c '^> ' "$scratch/out")" -ge "$prompts" ]; do
    if ((++tries > 600)); then
      fail "prompt $prompts never came"
      break
    fi
    sleep 0.05
  done
  printf '%b' "$1" >&3
}

write main.lua 'rpg.stat("attack", { base = 1234 })' 'rpg.stat("attunement", { base = 4321 })' 'rpg.spawn("hero")'
open_terminal -i main.lua
types 'hero.atta\t + 1\n'
types '\e[A + 1\n'
types 'hero.att\tunement\n'
types ':ti\t 3\n'
types ':quit\n'
close_terminal
shows '(:help for help)' 1235 1236 'attack  attunement' 4321 'tick 3 '
grep -q 'hero.attack' .rpgrun_history || fail "the history was not kept"
