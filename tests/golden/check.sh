#!/usr/bin/env bash
# check.sh [--update] COMMAND...: runs each scene of scenes.txt with that rpgrun, from the project's
# root, and compares its checksum with the one listed there; or lists the new ones.
set -euo pipefail
scenes=tests/golden/scenes.txt
update=false
if [[ $1 == --update ]]; then
  update=true
  shift
fi

found=$(while read -ra words; do
  checksum=$("$@" --checksum "${words[@]:1}" </dev/null | tail -n 1) || exit 1
  echo "$checksum ${words[*]:1}"
done <"$scenes")

if $update; then
  echo "$found" >"$scenes"
else
  diff -u --label golden --label "$*" "$scenes" - <<<"$found"
fi
