#!/usr/bin/env bash
# Sheets with rarer forms and mistakes than those of test_sheets.sh.
source "$(dirname "$0")/harness.sh"

# reading STATUS TEXT [OPTIONS]: prints each row's `a`. The text has the escapes of printf.
reading() {
  printf '%b' "$2" >s.csv
  run "$1" -e "for _, row in ipairs(rpg.read_table('s.csv', ${3:-nil})) do print(row.a) end"
}

reading 0 '\xFE\xFF\0a\0\n\xD8\x3D\xDD\x25'
prints '🔥'
reading 1 '\xFF\xFE\0\0a\0\0\0'
complains 'UTF-32'
reading 1 'a\0\n\0b\0'
complains 'is not UTF-8' 'utf-16le'
reading 1 'a\n\xF4\x90\x80\x80\n'
complains 'is not UTF-8'
reading 1 '\xFF\xFEa\0\n\0\x3D\xD8'
complains 'is not UTF-16LE'

# means BYTES TEXT ENCODING...: each name stands for the code page that Windows writes.
means() {
  for encoding in "${@:3}"; do
    reading 0 "a\n$1\n" "{ encoding = '$encoding' }"
    prints "$2"
  done
}
means '~= \x5C \x87\x40\x95\x5C' '~= \ ①表' shift_jis Shift-JIS sjis windows-31j cp932
means '\x8C\x63\xB0\xA1' '똠가' euc-kr ks_c_5601-1987 windows-949
means '\xE9\x46\xA1\xA4\xA1\xAA' '镕·—' gb2312 gbk cp936
means '\x80\x93' '€“' latin1 ISO-8859-1 windows-1252
means '\xA4\xA4' '中' big5
means '\xB1' 'ą' iso-8859-2
reading 1 'a\n' '{ encoding = "" }'
complains "'encoding' must be the name of one"
reading 1 'a\n' '{ decimal = ";" }'
complains "'decimal' must be"
reading 0 'a;b\n0.5;x\n0,25;y\n'
prints 0.5 0.25
complains "s.csv:3: column A (a): '0,25' has another decimal mark than '0.5'"
reading 0 'a,,b,c\n1,x,2,3\n4,y,5,6\n'
prints 1 4
complains 's.csv:2: column B: this column has no header'
[ "$(wc -l <"$scratch/err")" = 1 ] || fail "there should be one warning"
digits=$(printf '1%.0s' {1..200})
reading 0 "a\n$digits\n"
prints "$digits"

# affixes ROW...: all of which are refused.
affixes() {
  write s.csv 'name,level,max_level,weight,stat,op,min,max,step' "$@"
  run 1 -e 'rpg.stat("attack") rpg.affix_table("s.csv")'
}

affixes 'A,,,,attack,add,1,1e20,' 'B,,,,attack,add,1,2,0' 'C,,,-1,atack,add,1,,' 'D,,,,,add,1,,' \
  $'E,,,,attack,"ad\nd",1,,'
complains "s.csv:2: column H (max): '1e20' is out of range" 's.csv:3: column I (step): a step must be above 0' \
  "s.csv:4: column D (weight): affix 'C': a weight is from 0" "s.csv:4: column E (stat): affix 'C': unknown stat" \
  's.csv:5: column E (stat)' "'ad d'"
mapfile -t rows < <(yes 'Long,,,,attack,add,1,,' | head -n 70)
affixes "${rows[@]}"
complains 'an affix has at most'
