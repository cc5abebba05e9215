#!/usr/bin/env bash
# A size that overflows 32 bits is a lack of memory, as it is on 64.
source "$(dirname "$0")/harness.sh"

# Compiled, this pattern takes a little over 4 GiB on 32 bits.
write pattern.lua 'local piece = ("x."):rep(13500000)' \
  'local pattern = piece .. piece .. piece .. piece .. piece .. piece .. piece .. piece' \
  'print(pcall(string.find, "x", pattern))' \
  'print(pcall(string.gmatch, "x", pattern))'
run 0 pattern.lua --memory 256 --budget 0
[[ $(output | grep -c '^false.*memory') == 2 ]] || fail "each call should fail for lack of memory"
