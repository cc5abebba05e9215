# Affix sheets: the columns of triggers, and of tags for rolling.
source "$(dirname "$0")/harness.sh"

write content.lua 'rpg.resource("hp", { max = 100, life = true }); rpg.stat("attack"); rpg.damage_type("fire")' \
  'rpg.buff("ignite", { duration = 1, max_stacks = 9, params = { by = 0, more = 0 } })' \
  'rpg.item("axe", { slot = "hand", tags = "weapon" })' \
  'rpg.affix_table("s.csv", load("return " .. (arg[1] or ""))())'
write fight.lua 'require "content"' 'local e, foe = rpg.spawn("e", { hp = 50 }), rpg.spawn("foe")' \
  'local axe = rpg.make("axe", { affixes = rpg.definitions("affix") })' 'e:equip(axe)' \
  'foe:take_damage(10, { source = e, tags = "melee" })' 'local buff = foe:buff("ignite")' \
  'print(e.attack, e.hp, foe.hp, buff.remaining, buff.stacks, buff.params.by, buff.params.more)' \
  'print(rpg.describe(axe)[1])'
write s.csv 'name;stat;op;min;on;when;Chance;to;apply;duration;stacks;params;damage;Damage Type;heal;cooldown;text' \
  'Hot;attack;add;3;;;;;;;;;;;;;+{value} attack' \
  'Hot;;;100%;dealt_damage;ev.tags.melee;value2;Target;ignite;2,5;2;"by = ev.amount / 2; more=value";;;;;{value2 * 100}% to ignite' \
  'Searing;;;;dealt_damage;;100 %;target;;;;;ev.amount / 5;fire;;1' 'Vampiric;;;;dealt_damage;ev.tags.melee;;;;;;;;;4' \
  'Idle;;;;dealt_damage;;0%;;;;;;;;30'
run 0 fight.lua '{ triggers = true }'; prints $'3\t54\t88\t2.5\t2\t5\t3' '+3 attack, 100% to ignite'; is_quiet

# A sheet of triggers alone, and a chance that holds over many hits.
write s.csv name,on,chance,to,apply 'Igniting,dealt_damage,20%,target,ignite'
write often.lua 'require "content"' 'local e, count = rpg.spawn("e"), 0' 'e:equip(rpg.roll("axe", { affixes = 1 }))' \
  'for _ = 1, 2000 do local foe = rpg.spawn("foe"); foe:take_damage(1, { source = e }); count = count + foe:stacks("ignite") end' \
  'print(math.abs(count - 400) < 80)'
run 0 often.lua '{ triggers = true }'; prints true

# With every column in use, the affixes play as those that `rpg.affix` makes of their options.
write s.csv 'name,kind,label,group,level,max_level,weight,tags,not_on,affix_tags,text,stat,op,min,max,step,when,only,any_of,none_of,on,chance,cooldown,to,heal,emit,damage,damage_type,apply,duration,stacks,params' \
  'Hot,suffix,of Heat,heat,2,40,300,weapon,rare,fire hot,+{value} attack,attack,add,2,12,2,hp > 20,melee' \
  'Hot,,,,,,,,,,+{value} attack,attack,inc,10%,90%,,,,melee spell,slow' \
  'Hot,,,,,,,,,,{value3} more,,,1,9,,ev.tags.melee,,,,dealt_damage,60%,0.1,target,,,value3,fire,ignite,2.5,2,more = value; by = 1' \
  'Warm,prefix,,heat,,,50,,,,,attack,more,0.5' 'Late,,,,41,,,,,,,attack,add,70' 'Lost,,,,,,,;,,,,attack,add,80' \
  'Bold,,,,,,,,,,,brave,set,true' 'Bold,,,,,,,,,,,,,,,,,,,,took_damage,,,source,3,cheer'
for row in 1 2 3 4 5 6 7 8 9 10 11; do echo "Many,,,,,,,,,,,attack,add,$row,99" >>s.csv; done
write twins.lua 'local function play(define)' '  rpg.reset({ seed = 5 })' \
  '  rpg.resource("hp", { max = 1000, life = true }); rpg.stat("attack"); rpg.flag("brave"); rpg.damage_type("fire")' \
  '  rpg.buff("ignite", { duration = 1, max_stacks = 9, params = { by = 0, more = 0 } })' \
  '  rpg.item("axe", { slot = "hand", tags = "weapon" }); rpg.event("cheer")' \
  '  rpg.rule("hear", { on = "cheer", run = function(e) rpg.metric(e.name, 1) end })' \
  '  local names, seen = define(), {}' '  for level = 1, 45 do' \
  '    local e, foe = rpg.spawn("e", { hp = level }), rpg.spawn("foe", { hp = 900 })' \
  '    local axe = rpg.roll("axe", { level = level, affixes = 2, tags = level % 5 == 0 and "rare" or nil, force = level % 5 == 2 and level < 40 and "hot" or nil })' \
  '    e:equip(axe)' '    for _, tag in ipairs({ "melee", "melee", "spell", "slow" }) do' \
  '      foe:take_damage(1, { source = e, tags = tag }); e:take_damage(0.1, { source = foe })' \
  '      seen[#seen + 1] = e:get("attack", { tags = { tag, "spell" } }) .. tostring(e.brave)' '    end' \
  '    seen[#seen + 1] = table.concat(rpg.describe(axe)) .. rpg.label("affix", axe.affixes[1].name)' '    rpg.tick()' '  end' \
  '  return rpg.checksum() .. table.concat(seen, " "), names' 'end' \
  'local all = { filters = true, triggers = true, loot = true, labels = true }' \
  'local from_sheet, names = play(function() return rpg.affix_table("s.csv", all) end)' \
  'local options = {}' 'for i, name in ipairs(names) do options[i] = rpg.definition("affix", name) end' \
  'local from_options = play(function() for i, name in ipairs(names) do rpg.affix(name, options[i]) end end)' \
  'print(#names, from_sheet == from_options, from_sheet:find("of Heat") ~= nil, options[1].text)'
run 0 twins.lua; prints $'6\ttrue\ttrue\t+{value} attack, {value3} more'; is_quiet
write other.lua 'rpg.stat("luck")'
write kept.lua 'require "other"' 'rpg.stat("attack"); rpg.affix_table("s.csv")' 'assert(rpg.reload("other"))' \
  'print(rpg.definition("affix", "Keen").params.value)'
write s.csv name,stat,op,min 'Keen,attack,add,7'
run 0 kept.lua; prints 7

# Without the option these columns are notes.
write s.csv name,stat,op,min,chance,duration,damage,params 'Keen,attack,add,1,often,#REF!,lots,none'
run 0 content.lua; is_quiet
write s.csv name,stat,op,min,on,not_on 'Keen,attack,add,1,Tuesday,Sunday'
run 0 content.lua; complains 'column E (on): this column is taken for notes; give { triggers = true }' '{ loot = true }'
run 0 content.lua '{ triggers = false, loot = false }'; is_quiet
run 1 content.lua '{ triggers = 1 }'; complains "'triggers' must be true or false"

write s.csv name,stat,op,min,max,on,chance,to,apply,duration,params,damage,damage_type \
  'A,,,,,dealt_damag,,,ignite' 'B,,,,,dealt_damage,20,enemy,ignite,valeu' 'C,attack,add,1,,dealt_damage' \
  'D,,,,,dealt_damage' 'E,,,,,,,,ignite' 'F,,add,,5,dealt_damage,,,,3,,1,fier' 'G,,,,,dealt_damage,,,ignite,,by 3' \
  'H,,,,,dealt_damage,,,ignite,,by = 1 +'
run 1 content.lua '{ triggers = true }'
complains 'has 13 problems' "s.csv:2: column F (on)" "did you mean 'dealt_damage'" "'20' is no chance" \
  "unknown recipient 'enemy'" 's.csv:3: column J (duration)' 's.csv:4: column F (on): this row is a modifier' \
  "s.csv:5: column F (on): a trigger needs 'apply'" "s.csv:6: column F (on): a trigger's row needs 'on'" \
  's.csv:7: column C (op)' "column E (max): it means nothing without 'min'" "means nothing without 'apply'" \
  's.csv:7: column M (damage_type)' "'by 3' must give each param once" 's.csv:9: column K (params)'

write odds.lua 'require "content"' 'for _, options in ipairs({ { affixes = 1 }, { affixes = 1, tags = "rare" }, { force = "fire" } }) do' \
  '  local odds = rpg.affix_odds("axe", options); print(odds.Hot, odds.Keen)' 'end'
write s.csv name,stat,op,min,weight,tags,not_on,affix_tags 'Hot,attack,add,1,300,weapon,rare set,fire' 'Keen,attack,add,1'
run 0 odds.lua '{ loot = true }'; prints $'0.75\t0.25' $'nil\t1.0' $'1.0\tnil'
write s.csv name,stat,op,min,not_on 'Hot,attack,add,1,rare'
run 1 content.lua '{ loot = true }'; complains "column E (not_on): it makes exceptions to 'tags'"

write label.lua 'require "content"' 'print(rpg.label("affix", "p12"))'
write s.csv name,label,stat,op,min 'p12,Keen,attack,add,1'
run 0 label.lua '{ labels = true }'; prints Keen
run 0 label.lua '{ labels = false }'; prints p12
run 0 content.lua; complains 'column B (label): this column is taken for notes; give { labels = true }'

# An affix that only a rarity's tag gives weight can roll.
write main.lua 'rpg.item("axe"); require("rpg.loot").rarity("rare", { tags = "rare.yellow" })' \
  'rpg.affix("Kingly", { weight = { { "rare", 5 } } })' 'rpg.affix("Lost", { weight = { { "epic", 5 } } })'
run 0 check main.lua; shows "main.lua:3: warning"; complains ' 1 warning'
