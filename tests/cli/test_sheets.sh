#!/usr/bin/env bash
# Sheets, in the forms that spreadsheets and people save them in.
source "$(dirname "$0")/harness.sh"

write_sheet_printer

# sheet TEXT: with the escapes of printf.
sheet() { printf '%b' "$1" >s.csv; }

is_the_usual_table() {
  run 0 table.lua "$@"
  prints 'crit_chance=0.25 hp=1250 name=<Wölfin>' 'crit_chance=0.055 name=<a, "b"; c>'
  is_quiet
}

usual='name,hp,crit chance\nWölfin,1250,0.25\n"a, ""b""; c",,0.055\n'
for form in "$usual" "\xEF\xBB\xBF${usual//\\n/\\r\\n}" "${usual//\\n/\\r}" "$usual\x1A" \
  "Monsters, v2\nby the team\n\n$usual" "Monsters,,\n,,\n$usual,,\nname,hp,crit chance" \
  'name;hp;crit chance\nWölfin;1.250;0,25\n"a, ""b""; c";;5,5 %' \
  'sep=;\nname;hp;crit chance\nWölfin;1\xC2\xA0250;25%\n"a, ""b""; c";;5,5E-02' \
  'Crit  Chance\tNAME\tHP\n25%\tWölfin\t1,250\n\n.055\ta, "b"; c\n' \
  ',name , hp,"crit\nchance",\n, Wölfin\xC2\xA0, "1,250.0" ,+0.25,\n, "a, ""b""; c" ,,"0.055",,,'; do
  sheet "$form"
  is_the_usual_table
done
for encoding in UTF-16 UTF-16LE UTF-16BE; do
  printf '%b' "$usual" | iconv -f UTF-8 -t $encoding >s.csv
  is_the_usual_table "{ encoding = '$encoding' }"
done
# A byte-order mark goes before the option.
for encoding in UTF-8 UTF-16LE UTF-16BE; do
  printf '%b' "\xEF\xBB\xBF$usual" | iconv -f UTF-8 -t $encoding >s.csv
  is_the_usual_table
  is_the_usual_table '{ encoding = "gbk" }'
done

sheet "${usual/ö/\\xF6}"
run 1 table.lua
complains 'is not UTF-8' 'encoding = "windows-1252"'
is_windows || complains "s.csv:2: the text after 'W' is not"
is_the_usual_table '{ encoding = "windows-1252" }'
sheet '\xC3\xFB\xD7\xD6,hp\n\xC0\xC7,5\n'
run 0 table.lua '{ encoding = "GBK" }'
prints 'hp=5 名字=<狼>'
sheet 'name,hp\nwolf,\xC0\n'
run 1 table.lua '{ encoding = "gbk" }'
complains 'is not gbk'
is_windows || complains "s.csv:2: the text after 'wolf,' is not"
run 1 table.lua '{ encoding = "martian" }'
complains "unknown encoding 'martian'"
run 1 table.lua '{ encodng = "gbk" }'
complains "unknown sheet option 'encodng'"

sheet 'name;hp\nwolf;1.250\n'
run 1 table.lua
complains "s.csv:2: column B (hp): '1.250' is ambiguous"
run 0 table.lua '{ decimal = "," }'
prints 'hp=1250 name=<wolf>'
run 0 table.lua '{ decimal = "." }'
prints 'hp=1.25 name=<wolf>'

sheet 'hp;speed\n1.250;0.5\n１２;５０％\n'
run 0 table.lua
prints 'hp=1.25 speed=0.5' 'hp=12 speed=0.5'
complains "warning: s.csv:2: column A (hp): '1.250' is ambiguous"

sheet 'rate\n1,5\n2,5\n'
run 0 table.lua '{ decimal = "," }'
prints rate=1.5 rate=2.5
sheet 'name\nwolf\nbear, brown\n"Big" Tom\n007\n1.2.3\n'
run 0 table.lua
prints 'name=<wolf>' 'name=<bear, brown>' 'name=<"Big" Tom>' 'name=<007>' 'name=<1.2.3>'

sheet 'name,hp,HP\n"two\nlines",1,2\nwolf,0,5,1\n"bear,3,4\n'
run 1 table.lua
complains 'has 2 problems' \
  "s.csv:3: column D: '1' is beyond the header's last column" 's.csv:4: column A (name): the quote'
sheet 'PK\x03\x04'
run 1 table.lua
complains 'the file is a workbook; save it as CSV'
sheet ' \n'
run 1 table.lua
complains 'the sheet is empty'

# ---- Where sheets are found, and what they cost ----

write data/far.csv a,b 1,2
write game/main.lua 'print(#rpg.read_table(arg[1]))'
run 0 --path data game/main.lua far.csv
prints 1
run 1 game/main.lua far.csv
complains "sheet 'far.csv' not found in 'game'"
run 1 game/main.lua ../data/far.csv
complains 'is not a name below the script folders'
ln -s ../data/far.csv game/link.csv
run 1 game/main.lua link.csv
complains 'a link leads out of the script folders'

{ echo a,b && seq -f '%g,1' 30000; } >game/long.csv
run 1 --memory 2 game/main.lua long.csv
complains 'memory'
run 1 --path game --budget 100000 -e 'rpg.rule("read", { run = function() rpg.read_table("long.csv") end })'
complains 'over its budget'

# ---- Affixes ----

write content.lua 'rpg.stat("max_hp", { base = 100 })' 'rpg.stat("attack", { base = 10 })' \
  'rpg.flag("brave")' 'rpg.item("band", { slot = "hand", tags = { "ring" } })' \
  'rpg.item("axe", { slot = "hand", tags = { "weapon" } })'
write affixes.lua 'require "content"' 'print(table.concat(rpg.affix_table("s.csv"), "|"))' \
  'local ring = rpg.roll("band", { level = 10, affixes = 6 })' \
  'local e = rpg.spawn("e")' 'e:equip(ring)' \
  'print(e.max_hp, e.attack, e.brave, table.unpack(rpg.describe(ring)))' \
  'local cruel = rpg.definition("affix", "Cruel")' \
  'print(cruel.kind, cruel.group, cruel.level, cruel.weight[1][2], cruel.params.value.step)' \
  'print(#rpg.roll("axe", { level = 9, affixes = 6 }).affixes)' \
  'print(select(2, pcall(rpg.affix, "Cruel")))'
write s.csv 'Affixes;;draft 3' \
  'Name;Kind;Group;Level;Weight;Tags;Stat;Op;Min;Max;When;Text;Notes;Notes' \
  'of the Bear;SUFFIX;life;1;1000;armour ring;max_hp;Add;12,5;;;+{value} life;v1.2' \
  'Cruel;Prefix;power;10;500;weapon;attack;inc;100%;200%' ';;;;;;;;;;;;to do: more' \
  $'of the Bear;suffix;;;;;attack;MORE;50%;50%;max_hp\xC2\xA0> 100;{value2 * 100}% more attack' \
  'of the Bear;;;;;;brave;set;TRUE'
run 0 affixes.lua
prints 'of the Bear|Cruel' $'112.5\t15\ttrue\t+12.5 life, 50% more attack' \
  $'prefix\tpower\t10\t500\t0.01' 0 "affixes.lua:10: affix 'Cruel' is already defined, at s.csv:4"
is_quiet

# A sheet may have had these columns for notes, so they are read only when the call says so.
write filters.lua 'require "content"' 'rpg.affix_table("s.csv", load("return " .. (arg[1] or ""))())' \
  'local e = rpg.spawn("e")' 'e:equip(rpg.make("axe", { affixes = { "Keen" } }))' \
  'for _, tags in ipairs({ {}, { "melee", "axe" }, { "melee" }, { "cold" }, { "fire", "spell" } }) do' \
  '  print(e:get("attack", { tags = tags }))' 'end'
write s.csv 'name,stat,op,min,Only,Any of,none_of' 'Keen,attack,add,1,melee axe' 'Keen,attack,add,2,,"fire, cold",spell' \
  'Keen,attack,add,4,,,melee;fire'
run 0 filters.lua '{ filters = true }'; prints 14 11 10 16 10; is_quiet
run 0 filters.lua '{ filters = false }'; prints 17 17 17 17 17; is_quiet
run 0 filters.lua; prints 17 17 17 17 17
complains 's.csv:1: column E (only): this column is taken for notes; give { filters = true }' 'column G (none_of)'
run 1 filters.lua '{ filters = "yes" }'; complains "'filters' must be true or false"
run 1 table.lua '{ filters = true }'; complains "unknown sheet option 'filters'"
write s.csv name,stat,op,min,only,only,anyof 'Keen,attack,add,1,,,#REF!'
run 0 filters.lua; is_quiet
write s.csv name,stat,op,min,only,anyof,none_of "Keen,attack,add,1,fire,,$(printf 'x%.0s' {1..300})"
run 1 filters.lua '{ filters = true }'; complains 'has 1 problem' 's.csv:2: column G (none_of)' "did you mean 'any_of'"

write faulty.lua 'require "content"' 'rpg.affix("Old")' \
  'print(select(2, pcall(rpg.affix_table, "s.csv")))' 'print(table.unpack(rpg.definitions("affix")))'
write s.csv name,kind,wieght,level,stat,op,min,max,when,text \
  Good,,,,attack,add,1 'Typos,sufix,,,atack,plus,ten,,,{valeu}' 'Range,,,,attack,add,5,1,hp >' \
  Old,,,,attack,add,1 ,,,,attack,add,1 Twice,,,1,attack,add,1 'Twice,,,2,attack,add,1,,,#NAME?'
run 0 faulty.lua
shows 'the sheet has 11 problems' "s.csv:3: column B (kind): unknown kind 'sufix' (did you mean 'suffix'?)" \
  "s.csv:3: column E (stat): affix 'Typos': unknown stat 'atack' (did you mean 'attack'?)" \
  "s.csv:3: column F (op): unknown op 'plus'" "s.csv:3: column G (min): 'ten' is not a number" \
  's.csv:3: column J (text): ' "s.csv:4: column H (max): '1' is below the min, '5'" \
  's.csv:4: column I (when): ' "s.csv:5: column A (name): affix 'Old' is already defined, at faulty.lua:2" \
  's.csv:6: column A (name): it is empty' "s.csv:8: column D (level): '2' contradicts '1'" \
  's.csv:8: column J (text): the spreadsheet saved an error here'
ends_with Old
complains "warning: s.csv:1: column C (wieght): unknown column 'wieght' is taken for notes (did you mean 'weight'?)"

write s.csv name,stat,operation,min Good,attack,add,1
run 1 affixes.lua
complains "s.csv:1: the required column 'op' is missing"

{ echo name,stat,op,min && seq -f 'a%g,atack,add,1' 200; } >s.csv
run 1 affixes.lua
complains 'has 200 problems' 's.csv:201: column B (stat)'

# Whatever the memory limit, a sheet is defined whole or not at all.
{ echo name,stat,op,min,max,when,text && seq -f 'a%g,attack,add,1,9,max_hp > value,+{value}' 3000; } >s.csv
write limited.lua 'require "content"' 'pcall(rpg.affix_table, "s.csv")' 'print(#rpg.definitions("affix"))'
counts=$(for megabytes in $(seq 2 14); do "$program" --memory "$megabytes" limited.lua; done | uniq | xargs)
[ "$counts" = '0 3000' ] || fail "the numbers of affixes defined are $counts"

# A reload reads the sheet again, and keeps the old affixes if it has a mistake.
write reloaded.lua 'require "content"' 'rpg.affix_table("s.csv", { decimal = mark })'
write s.csv 'name;stat;op;min' 'Keen;attack;add;1,250'
write reload.lua 'mark = ","' 'require "reloaded"' 'local e = rpg.spawn("e")' \
  'e:equip(rpg.make("axe", { affixes = { "Keen" } }))' \
  'local function roll() return rpg.make("axe", { affixes = { "Keen" } }).affixes[1].params.value end' \
  'mark = nil' 'print(pcall(rpg.reload, "reloaded") == false, roll())' \
  'mark = "."' 'rpg.reload("reloaded")' 'print(e.attack, roll())'
run 0 reload.lua
prints $'true\t1.25' $'11.25\t1250'
