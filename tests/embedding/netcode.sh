# The rollback example ends in sync, and had to work for it.
script=$PWD/examples/netcode/duel.lua
source "$(dirname "$0")/../cli/harness.sh"

run 0 "$script"
is_quiet
ends_with "in sync"
[ "$(output | grep -o 'checksum [0-9a-f]*' | uniq -c | awk '{ print $1 }')" = 4 ] ||
  fail "there should be one checksum, four times"
output | grep -qE '^spectator: the save of tick [1-9][0-9]* comes after the pads of [1-9][0-9]* more' ||
  fail "the spectator should join from a save, and collect pads while it is on its way"
if output | grep -qE '(^| )0 (rollbacks|of|repeats)'; then
  fail "each peer should roll back, play sounds late and suppress repeats"
fi
