-- The formula language.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

local equals = lu.assertEquals
local apply_all, rejects = fixture.apply_all, fixture.rejects

TestFormulas = {}

local hero

function TestFormulas.setUp()
  hero = fixture.start()
end

local function evaluates(cases)
  for formula, expected in pairs(cases) do
    equals(hero:eval(formula), expected, formula)
  end
end

function TestFormulas.test_arithmetic_is_luas()
  evaluates({
    ["7 + 2"] = 9, ["7 - 2"] = 5, ["7 * 2"] = 14, ["7 / 2"] = 3.5, ["7 // 2"] = 3, ["-7 // 2"] = -4,
    ["7.5 // 2"] = 3, ["7 % 3"] = 1, ["-7 % 3"] = 2, ["7 % -3"] = -2, ["5.5 % 2"] = 1.5,
    ["2 ^ 10"] = 1024, ["2 ^ -1"] = 0.5, ["9 ^ 0.5"] = 3, ["2 ^ 0.5"] = 1.414214, ["(-2) ^ 3"] = -8, ["0 ^ 0"] = 1,
  })
end

function TestFormulas.test_precedence_and_association_are_luas()
  evaluates({
    ["1 + 2 * 3"] = 7, ["(1 + 2) * 3"] = 9, ["10 - 3 - 2"] = 5, ["24 / 4 / 2"] = 3, ["2 ^ 3 ^ 2"] = 512,
    ["-2 ^ 2"] = -4, ["- -2"] = 2, ["1 + 1 == 2"] = true, ["true or true and false"] = true,
    ["not true or true"] = true, ["not (true or true)"] = false,
  })
end

function TestFormulas.test_numerals_are_luas()
  evaluates({ [".5"] = 0.5, ["5."] = 5, ["1e3"] = 1000, ["25E-2"] = 0.25, ["0x10"] = 16, ["\t1 +\n2 "] = 3 })
end

function TestFormulas.test_comparisons_and_logic()
  evaluates({
    ["1 < 2"] = true, ["2 < 2"] = false, ["2 <= 2"] = true, ["3 <= 2"] = false, ["3 > 2"] = true, ["2 > 2"] = false,
    ["2 >= 2"] = true, ["1 >= 2"] = false, ["2 == 2"] = true, ["2 ~= 2"] = false, ["true == false"] = false,
    ["true ~= false"] = true, ["true and false"] = false, ["false or true"] = true, ["not false"] = true,
  })
end

function TestFormulas.test_the_numeric_functions()
  evaluates({
    ["min(3, 2)"] = 2, ["min(3, 2, 1)"] = 1, ["max(3, 4)"] = 4, ["max(3, 9, 4)"] = 9, ["abs(-2.5)"] = 2.5,
    ["floor(2.7)"] = 2, ["floor(-2.1)"] = -3, ["ceil(2.1)"] = 3, ["ceil(-2.7)"] = -2,
    ["round(2.5)"] = 3, ["round(-2.5)"] = -3, ["round(2.49)"] = 2, ["sqrt(16)"] = 4, ["sqrt(2)"] = 1.414214,
    ["clamp(5, 1, 3)"] = 3, ["clamp(0, 1, 3)"] = 1, ["clamp(2, 1, 3)"] = 2,
    ["pick(true, 1, 2)"] = 1, ["pick(1 > 2, 1, 2)"] = 2,
  })
end

function TestFormulas.test_division_by_zero_and_the_root_of_a_negative_give_zero()
  evaluates({ ["1 / 0"] = 0, ["1 // 0"] = 0, ["1 % 0"] = 0, ["0 ^ -1"] = 0, ["sqrt(-4)"] = 0, ["(-4) ^ 0.5"] = 0 })
end

function TestFormulas.test_a_constant_is_a_formula()
  equals({ hero:eval(2.5), hero:eval(true) }, { 2.5, true })
end

function TestFormulas.test_names_are_the_entitys_values_and_fields()
  hero.x, hero.y, hero.z, hero.team, hero.hp, hero.up = 1, 2, 3, 4, 50, true
  evaluates({ attack = 10, stunned = false, hp = 50, up = true, alive = true, x = 1, y = 2, z = 3, team = 4 })
end

function TestFormulas.test_world_names_read_the_world()
  rpg.world:set_base("attack", 3)
  rpg.world.up = true
  evaluates({ ["world.attack + attack"] = 13, ["world.up and not up"] = true })
end

function TestFormulas.test_has_and_stacks_of_read_the_effects()
  rpg.buff("poison", { instances = "many", tags = { "debuff.dot" } })
  rpg.trait("brave")
  evaluates({ ["has('poison')"] = false, ['stacks_of("poison")'] = 0, ["has('brave')"] = false })
  apply_all(hero, "poison", "poison")
  hero:grant("brave")
  evaluates({ ["has('poison') and has('debuff') and has('brave')"] = true, ['stacks_of("poison")'] = 2 })
end

function TestFormulas.test_distance_is_to_a_point()
  hero.x, hero.y = 1, 1
  evaluates({ ["distance(4, 5)"] = 5, ["distance(3, 4, 6)"] = 7 })
end

function TestFormulas.test_flat_and_inc_read_the_parts_of_a_stat()
  rpg.stat("echo", { base = "flat('attack') + 100 * inc('attack')" })
  equals(hero.echo, 10)
  hero:modify({ "attack", add = 5, inc = 0.25, more = 1 })
  evaluates({ ["flat('attack')"] = 15, ["inc('attack')"] = 0.25, echo = 40 })
end

function TestFormulas.test_a_formula_follows_each_kind_of_input()
  rpg.buff("poison", { max_stacks = 5, tags = { "debuff" } })
  rpg.stat("sum", {
    base = "x + y + z + team + hp + world.attack + stacks_of('poison')"
      .. " + pick(has('debuff'), 1000, 0) + pick(up or stunned, 2000, 0) + pick(alive, 0, 4000)",
  })
  local steps = {
    { function() hero.x = 1 end, 111 }, { function() hero.y = 1 end, 112 }, { function() hero.z = 1 end, 113 },
    { function() hero.team = 1 end, 114 }, { function() hero.hp = 50 end, 64 },
    { function() rpg.world:modify({ "attack", add = 1 }) end, 65 },
    { function() hero:apply("poison") end, 1066 }, { function() hero:buff("poison"):add_stacks(2) end, 1068 },
    { function() hero:clear_buffs() end, 65 }, { function() hero.up = true end, 2065 },
    { function() hero.hp = 0 end, 6015 },
  }
  equals(hero.sum, 110)
  for _, step in ipairs(steps) do
    step[1]()
    equals(hero.sum, step[2])
  end
end

function TestFormulas.test_distance_follows_the_position()
  rpg.stat("range", { base = "distance(0, 0, 0)" })
  equals(hero.range, 0)
  hero.z = 4
  equals(hero.range, 4)
end

function TestFormulas.test_an_effects_formula_reads_params_stacks_and_the_source()
  rpg.buff("b", {
    params = { power = 2 }, max_stacks = 3, modifiers = { { "max_hp", add = "power * stacks * source.attack" } },
  })
  hero:apply("b", { stacks = 3, source = rpg.spawn("caster", { attack = 5 }) })
  equals(hero.max_hp, 130)
end

function TestFormulas.test_without_a_source_the_owner_is_read()
  rpg.buff("b", { modifiers = { { "max_hp", add = "source.attack" } } })
  hero:apply("b")
  equals(hero.max_hp, 110)
end

function TestFormulas.test_numbers_and_booleans_do_not_mix()
  for _, formula in ipairs({
    "stunned + 1", "-stunned", "not hp", "hp and stunned", "stunned or 1", "stunned < true", "hp == true",
    "min(alive, 1)", "pick(1, 2, 3)", "pick(alive, 1, true)",
  }) do
    rejects(function() hero:eval(formula) end, "boolean")
  end
  rejects(function() rpg.rule("r", { when = "hp", run = print }) end, "boolean")
  rejects(function() rpg.stat("s", { base = "alive" }) end, "number")
  rejects(function() rpg.buff("b", { duration = "hp > 1" }) end, "number")
end

function TestFormulas.test_a_malformed_formula_is_an_error()
  for _, formula in ipairs({
    "", "1 +", "(1", "1)", "1 2", "hp = 1", "hp != 1", "1..2", "'text'", "has(hp)", "has('open", "abs()", "abs(1, 2)",
    "clamp(1, 2)", "distance(1)", "world.", "world", "hp.max", "1e99",
  }) do
    rejects(function() hero:eval(formula) end)
  end
end

function TestFormulas.test_names_that_need_a_context_are_errors_outside_it()
  for _, formula in ipairs({ "stacks", "source.attack", "amount", "ev.amount" }) do
    rejects(function() rpg.stat("s", { base = formula }) end)
  end
end

function TestFormulas.test_full_width_punctuation_stands_for_ascii()
  rpg.stat("攻击力", { base = 10 })
  rpg.stat("ＨＰ１", { base = 3 })
  rpg.stat("hunter’s", { base = 4 })
  rpg.buff("灼烧（强）")
  rpg.buff("“quoted”")
  apply_all(hero, "灼烧（强）", "“quoted”")
  evaluates({
    ["（攻击力＋2）＊3－1"] = 35, ["攻击力／４　＋　０．５"] = 3, ["攻击力％3＾2"] = 1, ["攻击力／／3"] = 3, ["1。5−1"] = 0.5,
    ["max（1，攻击力、3）"] = 10, ["ＨＰ１＋hunter’s"] = 7, ["１e＋２"] = 100, ["1－－ 注释"] = 1,
    ["攻击力＞＝10"] = true, ["攻击力＜=9"] = false, ["攻击力～＝10"] = false, ["攻击力〜＝9"] = true, ["攻击力＝＝10"] = true,
    ["攻击力》9　and　攻击力《11"] = true, ["world．alive == world.alive"] = true,
    ["has（“灼烧（强）”）"] = true, ["has(‘灼烧（强）’)"] = true, ["has(”灼烧（强）”)"] = true, ["has(「灼烧（强）」)"] = true,
    ['has("“quoted”")'] = true,
  })
  rejects(function() hero:eval("攻击力！＝1") end, "write '~='", "column 4")
  rejects(function() hero:eval("（1＋2") end, "expected ')'")
  rejects(function() hero:eval("has（“灼烧）") end, "no closing quote")
end

function TestFormulas.test_a_text_has_full_width_punctuation_in_its_braces_and_keeps_it_outside()
  rpg.stat("攻击力", { base = 10 })
  rpg.display({ of = hero, text = "攻击（｛甲｝）：{　攻击力／４：．２f　}，{攻击力＋1｝" })
  equals(rpg.displays()[1].text, "攻击（｛甲｝）：2.50，11")
end
