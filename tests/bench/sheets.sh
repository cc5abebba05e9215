#!/usr/bin/env bash
# sheets.sh RPGRUN: the time to load an affix sheet and to roll from it, for each of its rows.
# Time that grows no faster than the sheet keeps both ratios near 1.
set -euo pipefail
rpgrun=$1
rolls=2000
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cat >"$scratch/main.lua" <<'LUA'
rpg.stat("attack")
rpg.item("axe", { tags = { "weapon" } })
rpg.affix_table("affixes.csv")
for _ = 1, tonumber(arg[1]) do
  assert(#rpg.roll("axe", { level = 100, affixes = 6 }).affixes == 6)
end
LUA

write_sheet() {
  awk -v rows="$1" 'BEGIN {
    print "name,kind,group,level,weight,tags,stat,op,min,max,text"
    for (i = 0; i < rows; i++)
      printf "a%d,%s,g%d,%d,100,weapon ring,attack,inc,5%%,25%%,+{value * 100}%% attack\n",
        i, i % 2 ? "prefix" : "suffix", i / 5, i % 80
  }' >"$scratch/affixes.csv"
}

# Processor seconds: the least of three runs.
measure() {
  local TIMEFORMAT='%3U %3S'
  for _ in 1 2 3; do
    time "$rpgrun" "$scratch/main.lua" "$1"
  done 2>&1 | awk 'NR == 1 || $1 + $2 < least { least = $1 + $2 } END { print least }'
}

for rows in 2500 5000 10000 20000 40000; do
  write_sheet $rows
  "$rpgrun" "$scratch/main.lua" 1
  echo "$rows $(measure 0) $(measure $rolls)"
done | awk -v rolls=$rolls '
  NR == 1 {
    first_load = $2 / $1
    first_roll = ($3 - $2) / $1
    print "  rows   load ms  for each row   roll ms  for each row"
  }
  {
    printf "%6d %9.0f %12.2fx %9.3f %12.2fx\n", $1, $2 * 1000, $2 / $1 / first_load,
      ($3 - $2) * 1000 / rolls, ($3 - $2) / $1 / first_roll
  }'
