#!/usr/bin/env bash
# rpgrun test
source "$(dirname "$0")/harness.sh"

header='local lu = require "luaunit"; TestIt = {}'
for folder in good good/nested; do
  write $folder/fixture.lua "return '$folder'"
  write $folder/test_world.lua "$header" \
    'function TestIt.test_alone() lu.assertNil(seen); seen = true; rpg.stat("luck"); rpg.tick(2) end' \
    "function TestIt.test_fixture() lu.assertEquals(require 'fixture', '$folder') end"
done
write good/helper.lua 'error("not a test")'
write good/.hidden/test_hidden.lua 'error("hidden")'
ln -s .. good/loop
run 0 test good; ends_with "4 passed, 0 failed"; is_quiet
run 0 test good/test_world.lua good/nested/; ends_with "4 passed, 0 failed"
cd good && run 0 test; ends_with "4 passed, 0 failed"; cd ..

write bad/test_mixed.lua "$header" \
  'function TestIt.test_a_wrong() lu.assertEquals(1 + 1, 3) end' \
  'function TestIt.test_b_raises() local t; return t.field end' \
  'function TestIt.test_c_leaves() rpg.rule("r", { run = function() error("drip") end }); rpg.tick() end' \
  'function TestIt.test_d_fine() lu.assertEquals({ io, os, debug }, {}) end' \
  'function TestIt.test_e_skipped() lu.skip("later") end'
run 1 test bad good; ends_with "5 passed, 3 failed"
shows "TestIt.test_a_wrong" "test_mixed.lua:2: expected: 3, actual: 2" "test_mixed.lua:3: attempt to index" \
  "TestIt.test_c_leaves" "not taken" "drip" "1 skipped"

write broken/test_syntax.lua 'if then'
write broken/test_raises.lua 'error("while loading")'
write broken/test_class.lua "$header" 'function TestIt.setupClass() error("no class") end' 'function TestIt.test_a() end'
run 1 test broken; ends_with "1 passed, 3 failed"
shows "test_syntax.lua:1:" "test_raises.lua:1: while loading" "test_class.lua:2: no class"

write seeded/test_seed.lua 'print(rpg.random(1 << 40))' "$header" 'function TestIt.test_a() end'
run 0 -e 'print(rpg.random(1 << 40))' --seed 9
drawn=$(output)
run 0 test seeded --seed 9; shows "$drawn"

mkdir empty
run 1 test empty; ends_with "0 passed, 0 failed"; complains "no test found"
write empty/test_none.lua "$header"
run 1 test empty good; complains "no test found in 'empty/test_none.lua'"
run 2 test godo; complains "cannot open 'godo'" "did you mean 'good'?"
