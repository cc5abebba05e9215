#!/usr/bin/env bash
# Sheets of strings: rpgrun strings, what rpgrun check says of them, and peers with different ones.
source "$(dirname "$0")/harness.sh"

bom=$'\xEF\xBB\xBF'
holds() { [ "$(cat "$1")" = "$(printf '%s\n' "${@:2}")" ] || fail "$1 is: $(cat "$1")"; }

write main.lua 'rpg.strings("s.csv")' \
  'rpg.var("gold", 0, { label = "Gold, \"pure\"" })' \
  'rpg.item("axe", { slot = "hand" })' \
  'rpg.affix("p12", { label = "Keen", params = { edge = 4 }, text = "+{edge} attack" })' \
  'rpg.display({ text = "{gold}" })' \
  'rpg.rule("won", { when = "gold > 9", run = function() rpg.display({ text = "=) {gold} won" }) end })' \
  'print(rpg.describe(rpg.make("axe", { affixes = { "p12" } }), { locale = arg[1] })[1])'

# A new sheet.
run 0 strings main.lua s.csv de
complains "4 keys in use, 4 new"
holds s.csv "${bom}key,notes,de" "\"Gold, \"\"pure\"\"\",the label of var 'gold'," "Keen,the label of affix 'p12'," \
  "'+{edge} attack,the text of affix 'p12'," "'=) {gold} won,a display,"
cp s.csv first.csv
run 0 strings main.lua s.csv DE
complains "0 new"
cmp -s s.csv first.csv || fail "a second run should change nothing"

# An old sheet keeps its title, delimiter, notes and unused rows, and its formulas become text.
write s.csv 'Our texts' 'de;Key;# cost' '+{edge} Angriff;+{edge} attack;=1+1' '"Alt;' 'zwei";Old'
run 0 strings main.lua s.csv zh
holds s.csv "${bom}Our texts" 'de;Key;# cost;zh' "'+{edge} Angriff;'+{edge} attack;=1+1;" '"Alt;' 'zwei";Old;;' \
  ';"Gold, ""pure""";;' ';Keen;;' ";'=) {gold} won;;"
run 0 main.lua de
prints "+4 Angriff"
is_quiet

# The script's options say how the sheet is read.
write legacy.lua 'rpg.strings("l.csv", { encoding = "latin1", columns = { English = "key" } })' \
  'rpg.stat("size", { label = "Size" }); rpg.stat("luck", { label = "Luck" })' \
  'print(rpg.label("stat", "size", { locale = "de" }))'
printf 'English,de\r\nSize,Gr\xf6\xdfe\r\n' >l.csv
run 0 strings legacy.lua l.csv
holds l.csv "${bom}English,de"$'\r' $'Size,Größe\r' $'Luck,\r'
run 0 legacy.lua
prints "Größe"

# Nothing is written over what cannot be read, or from content with errors.
write s.csv 'key,de' 'Keen,Scharf, sehr'
run 1 strings main.lua s.csv
complains "s.csv:2: column C" "was not written"
holds s.csv 'key,de' 'Keen,Scharf, sehr'
write bad.lua 'rpg.stat("a", { lable = "A" })'
run 1 strings bad.lua new.csv
complains "bad.lua:1:" "did you mean 'label'"
[ ! -e new.csv ] || fail "new.csv should not be there"
run 2 strings main.lua
run 2 strings main.lua bad.lua
run 2 strings main.lua de
run 2 strings main.lua s.csv other.csv

# What check lists.
write s.csv 'key,de,de-AT,zh' '+{edge} attack,+{edge Angriff,,攻击力' 'Keen,Scharf,,' 'Keen,Spitz,,' \
  '"Gold, ""pure""",Gold,,金' '=) {gold} won,{geld},,#NAME?'
run 1 check main.lua
shows "s.csv:2: column B (de): this '{' is not closed" "s.csv:2: warning: column D (zh): the translation leaves out {edge}" \
  "s.csv:4: warning: column B (de): row 3 translates this key already" "s.csv:6: column B (de): the key has no {geld}" \
  "s.csv:6: column D (zh): the spreadsheet saved an error" \
  "main.lua:4: warning: 'Keen', the label of affix 'p12', has no translation for zh" \
  "main.lua:6: warning: '=) {gold} won', a display, has no translation for de, de-at, zh"
complains "3 errors, 5 warnings"

# The game goes on with that sheet, or one that is no text at all, and with the same checksum.
run 0 --checksum --ticks 3 --record r.rpgrec --save a.json main.lua de
shows "+4 attack"
complains "warning: s.csv:2: column B"
checksum=$(output | tail -n 1)
printf 'key,de\nKeen,\xff\n' >s.csv
run 0 --checksum --ticks 3 --sync-test --save b.json main.lua de
ends_with "$checksum"
complains "is not UTF-8"
cmp -s a.json b.json || fail "the saves should be the same"
run 0 replay r.rpgrec
complains "'s.csv' has changed"

# A script called "strings" still runs.
write strings 'print("mine", ...)'
run 0 strings main.lua s.csv
prints $'mine\tmain.lua\ts.csv'
