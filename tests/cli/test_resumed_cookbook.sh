#!/usr/bin/env bash
# A save of each recipe that is loaded in a new process goes on as the unbroken run did.
root=$(cd "$(dirname -- "${BASH_SOURCE[0]}")/../.." && pwd)
source "$(dirname "$0")/resuming.sh"

# Most recipes play their demonstration in the main script, which is over before --save can act. This prints the recipe
# with the demonstration in a rule, which waits where it ticked and after each line that it prints. A rule that the
# demonstration defines stays outside, with all that comes before it, since a save holds no definitions.
as_a_rule() {
  awk '
    { lines[NR] = $0 }
    /^if \.\.\. == / { outside = NR }
    outside && /^rpg\.rule\(/ { defining = 1 }
    defining && /}\)$/ && !/^ / { outside = NR; defining = 0 }
    END {
      if (!outside) exit 1
      for (i = 1; i <= outside; i++) print lines[i]
      print "local function pass(ticks) rpg.wait((ticks or 1) / rpg.tick_rate()); print(\"tick\", rpg.now()) end"
      print "local function say(...) print(...); pass(15) end"
      print "rpg.rule(\"demonstration\", { run = function()"
      for (; i <= NR; i++) {
        gsub(/rpg\.tick\(/, "pass(", lines[i])
        gsub(/print\(/, "say(", lines[i])
        print lines[i]
      }
      print "end })"
    }' "$1"
}

for recipe in "$root"/examples/cookbook/*.lua; do
  name=$(basename "$recipe")
  [[ $name != test_* ]] || continue
  goes_on_the_same "$recipe" 600 13

  as_a_rule "$recipe" >"$name" || fail "$name has no line that ends its definitions"
  run 0 "$name" --ticks 3000
  ticks=$(output | awk '$1 == "tick" { last = $2 } END { print last + 0 }')
  ((ticks < 2500)) || fail "the demonstration should have ended"
  [[ -n $(output) ]] || fail "the demonstration should print"
  # Four seconds more for what it has set going.
  goes_on_the_same "$name" $((ticks + 240)) $((ticks / 30 + 13))
done
