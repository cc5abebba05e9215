-- What would differ between 32 and 64 bits if it followed C's types.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

TestWordSizes = {}

function TestWordSizes.test_packing_has_the_same_sizes_everywhere()
  local zeros = ("\0"):rep(7)
  lu.assertEquals(string.pack("<lLT", -1, 2, 1 << 56), ("\255"):rep(8) .. "\2" .. zeros .. zeros .. "\1")
  lu.assertEquals(string.pack("<ss1", "ab", "c"), "\2" .. zeros .. "ab\1c")
  lu.assertEquals({ string.unpack("<s", "\2" .. zeros .. "ab") }, { "ab", 11 })
  lu.assertEquals({ string.packsize("!bd"), string.packsize("!4bd"), string.packsize("!bXl") }, { 16, 12, 8 })
  lu.assertErrorMsgContains("invalid format option '2'", string.packsize, "l2")
end

function TestWordSizes.test_a_count_beyond_32_bits_is_not_cut_short()
  local hero = fixture.start()
  rpg.buff("hex", { tags = { "curse" } })
  hero:apply("hex")
  lu.assertEquals(hero:dispel("curse", 1 << 32), 1)
end
