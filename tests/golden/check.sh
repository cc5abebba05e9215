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
recording=$(mktemp)
trap 'rm -f "$recording"' EXIT

found=$(while read -ra words; do
  "$@" --record "$recording" "${words[@]:1}" </dev/null >/dev/null || exit 1
  checksum=$(sed -n 's/.*"final_checksum": "\(.*\)"/\1/p' "$recording")
  echo "$checksum ${words[*]:1}"
done <"$scenes")

if $update; then
  echo "$found" >"$scenes"
else
  diff -u --label golden --label "$*" "$scenes" - <<<"$found"
fi
