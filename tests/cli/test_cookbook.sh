#!/usr/bin/env bash
# Each recipe runs by itself, says something and ends; and it has a test and a line in the index.
root=$(cd "$(dirname -- "${BASH_SOURCE[0]}")/../.." && pwd)
source "$(dirname "$0")/harness.sh"

for recipe in "$root"/examples/cookbook/*.lua; do
  name=$(basename "$recipe")
  [[ $name != test_* ]] || continue
  run 0 "$recipe"
  is_quiet
  lines=$(output | wc -l)
  ((lines >= 3 && lines <= 30)) || fail "it prints $lines lines"
  [[ -f $root/examples/cookbook/test_$name ]] || fail "it has no test"
  grep -qF "cookbook/$name" "$root/docs/cookbook.md" || fail "it is not in docs/cookbook.md"
done
