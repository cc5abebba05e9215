#!/usr/bin/env bash
# The arena is the first thing that a newcomer runs: every seed must give a short, whole, fair fight.
set -euo pipefail
rpgrun=$1
arena=$(dirname -- "${BASH_SOURCE[0]}")/../../examples/arena.lua
seeds=40
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
  echo "$1"
  exit 1
}

for seed in $(seq "$seeds"); do
  fight=$scratch/fight-$seed
  "$rpgrun" "$arena" --seed "$seed" >"$fight" 2>"$scratch/stderr" ||
    fail "seed $seed failed: $(<"$scratch/stderr")"
  [[ ! -s $scratch/stderr ]] || fail "seed $seed did not end cleanly: $(<"$scratch/stderr")"

  lines=$(wc -l <"$fight")
  ((lines >= 28 && lines <= 50)) || fail "seed $seed is told in $lines lines"
  [[ $(grep -c ' win after ' "$fight") -eq 1 ]] || fail "seed $seed has no single winner"
  if sed '1,/ win after /d' "$fight" | grep -v ' walks away '; then
    fail "seed $seed goes on after the victory"
  fi
  deaths=$(grep -c '\*\*' "$fight" || true)
  survivors=$(grep -c ' walks away ' "$fight" || true)
  ((deaths >= 3 && deaths + survivors == 6)) ||
    fail "seed $seed: $deaths of six fighters die and $survivors walk away"
done

"$rpgrun" "$arena" --seed 1 | cmp - "$scratch/fight-1" || fail "one seed gave two fights"
different=$(cksum "$scratch"/fight-* | cut -d ' ' -f 1 | sort -u | wc -l)
((different == seeds)) || fail "$seeds seeds gave only $different different fights"

for party in 'The Lantern Guard' 'The Fen Raiders'; do
  wins=$(cat "$scratch"/fight-* | grep -c "^$party win" || true)
  ((wins * 4 >= seeds)) || fail "$party win only $wins of $seeds fights"
done

for sight in 'burns to death' 'succumbs to poison' 'ward shatters' 'banner falls' 'critical' 'rage'; do
  grep -q "$sight" "$scratch"/fight-* || fail "no fight shows '$sight'"
done
