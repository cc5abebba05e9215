# The rollback example ends in sync, and had to work for it.
script=$PWD/examples/netcode/duel.lua
source "$(dirname "$0")/../cli/harness.sh"

run 0 "$script"
is_quiet
ends_with "in sync"
[ "$(output | grep -o 'checksum [0-9a-f]*' | uniq -c | awk '{ print $1 }')" = 3 ] ||
  fail "there should be one checksum, three times"
if output | grep -qE '(^| )0 (rollbacks|of|repeats)'; then
  fail "each peer should roll back, play sounds late and suppress repeats"
fi
