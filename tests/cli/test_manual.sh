#!/usr/bin/env bash
# Runs every Lua sample in the README and the manual, and follows every link between files.
# A sample whose first line is "-- FILE" is saved under that name, for the page's later samples.
project=$PWD
source "$(dirname "$0")/harness.sh"

samples=0
for page in "$project"/README.md "$project"/docs/*.md "$project"/docs/*/*.md; do
  folder=$(mktemp -d "$scratch/work/$(basename "$page" .md).XXXX")
  awk -v folder="$folder" '
    /^```/ && file { close(file); file = ""; next }
    /^```lua$/ { file = sprintf("%s/%04d.sample", folder, NR); next }
    file { print > file }' "$page"
  for sample in "$folder"/*.sample; do
    [[ -e $sample ]] || continue
    samples=$((samples + 1))
    name=$(sed -n '1s/^-- \([a-z_/]*\.lua\)$/\1/p' "$sample")
    mkdir -p "$(dirname "$folder/${name:-.}")"
    [[ -z $name ]] || cp "$sample" "$folder/$name"
    if grep -q 'require "luaunit"' "$sample"; then
      run 0 test "$sample"
    elif [[ $page == */attached.md ]]; then
      run 0 -e 'function warn() end' "$sample" # written for a Lua that has it
    else
      run 0 "$sample" --seconds 60
    fi
  done

  latest="(links of $page)"
  while read -r link; do
    [[ -e $(dirname "$page")/$link ]] || fail "there is no $link"
  done < <(grep -o '](\([^):#]*\)[#)]' "$page" | sed 's/^](//; s/.$//' | grep .)
done
((samples >= 20)) || fail "only $samples samples were found"
