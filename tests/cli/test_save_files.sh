#!/usr/bin/env bash
# The files of saves and recordings: what killed writers leave, and files that are too large.
source "$(dirname "$0")/harness.sh"

has_only() { [ "$(echo *)" = "$*" ] || fail "the folder holds $(echo *)"; }

touch game.json.0.tmp game.json.3.tmp game.rpgrec.0.tmp other.json.0.tmp
run 0 -e '' --save game.json --record game.rpgrec
has_only game.json game.rpgrec other.json.0.tmp
rm other.json.0.tmp game.rpgrec

head -c 17000000 /dev/zero >large.json
run 1 -e '' --memory 1 --load large.json
complains "cannot load 'large.json'" "too large: the limit is 16 MiB"
rm large.json

if is_windows; then exit; fi

# A pipe has no size to go by.
run 1 -e '' --memory 1 --load <(yes '')
complains "too large: the limit is 16 MiB"

# The limit on a file's size kills the writer in the middle.
cp game.json "$scratch/before.json"
for _ in 1 2; do
  (
    ulimit -S -c 0 -f 50
    "$program" -e 'rpg.world.data.text = ("x"):rep(200000)' --save game.json
    exit
  ) 2>/dev/null
  has_only game.json game.json.0.tmp
done
cmp -s game.json "$scratch/before.json" || fail "the old save was changed"

# A writer that is still at work holds a lock.
if command -v flock >/dev/null; then
  exec 9<game.json.0.tmp
  flock 9
  run 0 -e 'rpg.spawn("hero")' --save game.json
  has_only game.json game.json.0.tmp
  grep -q hero game.json || fail "the save was not written"
  exec 9<&-
fi
run 0 -e '' --save game.json
has_only game.json

# A link with the temporary name is neither followed nor removed.
echo notes >notes.txt
ln -s notes.txt game.json.0.tmp
run 0 -e '' --save game.json
has_only game.json game.json.0.tmp notes.txt
[ "$(cat notes.txt)" = notes ] || fail "the link was followed"
