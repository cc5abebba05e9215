# Judges one kill of the zones example, from three files: the census `before`, the server's `log`,
# and the census `after`. It prints what is wrong, if anything, and then "mid-move" or
# "between-moves". `step` is where the server killed itself, or empty; `weapon` is what all hold.

function wrong(what) { print name " " what }
function larger(a, b) { return a > b ? a : b }

{
  zone = substr($1, 1, length($1) - 1)
  name = $2
}

$3 == "has" {
  for (i = 4; i <= NF; i++) {
    split($i, pair, "=")
    has[pair[1]] = pair[2]
  }
  trips = has["trips"] + 0
}

# A character comes back with `least` to `most` trips: all that were committed, and none unwritten.
FILENAME == "before" && $3 == "has" {
  least[name] = most[name] = trips
  destination[name, trips] = zone
}

FILENAME == "log" {
  last_name = name
  last_step = $3
  if ($3 == "starts") {
    trip[name, zone] = latest[name] = $5 + 0
    destination[name, $5 + 0] = $7
    travels[name] = in_transit[name] = 1
  } else if ($3 == "logs") {
    travels[name] = 0
  } else if ($3 == "written") {
    most[name] = larger(most[name], trip[name, zone])
  } else if ($3 == "committed") {
    least[name] = larger(least[name], trip[name, zone])
  } else if ($3 == "imported") {
    if (in_transit[name] && zone != destination[name, latest[name]]) wrong("arrived in " zone)
    in_transit[name] = 0
  } else if ($3 != "exported") {
    print "the log has: " $0
  }
}

FILENAME == "after" && $3 == "has" {
  found[name]++
  total += has["gold"] + has["pledged"]
  if (has["gold"] + has["pledged"] != 100 + has["gifts"]) wrong("has the wrong gold")
  if (has["weapon"] != weapon) wrong("has the wrong weapon")
  if (has["attack"] != (weapon == "sword" ? 15 : 18) * (has["buff"] == "none" ? 1 : 2))
    wrong("has the wrong attack")
  if (trips < least[name] || trips > most[name])
    wrong("has " trips " trips, not " least[name] " to " most[name])
  if (zone != destination[name, trips]) wrong("is in " zone ", not " destination[name, trips])
  if (step == "written" && name == last_name && travels[name] && trips == latest[name])
    wrong("has made a trip that was not committed")
}

END {
  for (name in least) {
    if (found[name] != 1) wrong("is there " found[name] + 0 " times")
    moving += in_transit[name]
  }
  if (total != 900) print "there is " total " gold, not 900"
  if (step != "" && last_step != step) print "the log should end at the step " step
  print ((step != "" ? travels[last_name] : moving) ? "mid-move" : "between-moves")
}
