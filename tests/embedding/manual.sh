# The manual's C does what the pages say, and they name only what exists.
root=$PWD
source "$(dirname "$0")/../cli/samples.sh"
source "$(dirname "$0")/../cli/harness.sh"

echo 'rpg.spawn("wolf")' >zone.lua
run 0

sample "$root/docs/embedding.md" lua >rules.lua
run 0 first
prints "$(sample "$root/docs/embedding.md" text)"
shows "attack 15"

while read -r name; do
  grep -qrw -- "$name" "$root"/{engine,bindings/runtime,bindings/rpgrun}/include || fail "no header has $name"
done < <(grep -rohE --include='*.md' --exclude={architecture,building,contributing}.md \
  '\b(rpg|RPG)_\w*[a-zA-Z]\b' "$root/docs" | grep -vxE 'RPG_(BUILD_WORKBENCH|LIBRARY|MITHRIL_DIR|SELF_CONTAINED)' | sort -u)
