# The program in docs/embedding.md prints what the page says, and the page names only what exists.
root=$PWD
source "$(dirname "$0")/../cli/harness.sh"
cp "$(dirname "$program")"/{rules.lua,printed.txt} .

run 0
prints "$(cat printed.txt)"
shows "attack 15"
while read -r name; do
  grep -qrw -- "$name" "$root"/{engine,bindings/runtime}/include || fail "no header has $name"
done < <(grep -oE '\b(rpg|RPG)_\w*[a-zA-Z]\b' "$root/docs/embedding.md" | grep -vx RPG_LIBRARY | sort -u)
