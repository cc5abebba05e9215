#!/usr/bin/env bash
# Which row of a sheet is its header, which rows are data, and what a column holds.
source "$(dirname "$0")/harness.sh"

write_sheet_printer

# reads TEXT OPTIONS ROW..., refuses TEXT OPTIONS WORDS...: the text has the escapes of printf.
reads() {
  printf '%b' "$1" >s.csv
  run 0 table.lua "$2"
  prints "${@:3}"
}
refuses() {
  printf '%b' "$1" >s.csv
  run 1 table.lua "$2"
  complains "${@:3}"
}

# ---- Headings ----

names='id,name,power' types='int,string,int' data='1,spark,12\n2,needle,9\n'
spells=('id=1 name=<spark> power=12' 'id=2 name=<needle> power=9')
for captions in 编号,名字,威力 编号,,威力 ',名字,' 数值,名字,数值 'No.,Spell name,Attack power' Number,Title,Strength; do
  for heading in "$captions\n$names\n$types" "$captions\n$names" "$captions\n$types\n$names" \
    "$names\n$captions\n$types" "Spells v2\n\n$captions\n$names\n$types\ncs,c,s"; do
    [[ $heading != Number*"$types\n$names" ]] || continue
    reads "$heading\n$data" '' "${spells[@]}"
  done
done
for heading in "$names\n$types" "$types\n$names" "$names\n$types\n编号,名字,威力" "$names\n$types\n编号,," \
  "$names\n##编号,名字,威力" "$names\nall,client,all\n$types" "$names\nINT32,SpellName,float?"; do
  reads "$heading\n$data" '' "${spells[@]}"
  is_quiet
done
for marker in '##var' '##'; do
  reads "$marker,$names\n##type,$types\n##,编号,名字,威力\n,1,spark,12\n##,7,cut,0\n,2,needle,9\n" '' "${spells[@]}"
  is_quiet
done
reads "##,编号,名字,威力\n##var,$names\n,1,spark,12\n" '' "${spells[0]}"
reads '编号,名字,备注\nid,name,\nint,string,\n1,spark,new\n' '' 'id=1 name=<spark>'
reads '键,文本\nkey,text\nstring,string\nhi,12\n' '' 'key=<hi> text=<12>'
reads "$names\n$types\n" ''

# Data that is like a heading.
reads 'main,second\nstr,int\nint,str\n' '' 'main=<str> second=<int>' 'main=<int> second=<str>'
reads 'name,value\nstat,int\nlevel,5\n' '' 'name=<stat> value=<int>' 'name=<level> value=5'
reads '名字,生命\nghost,none\nwolf,5\n' '' '名字=<ghost> 生命=<none>' '名字=<wolf> 生命=5'
reads 'text,page\n## Rules,1\n' '' 'page=1 text=<## Rules>'

reads "a,b,c\nx,y,z\n$names\n?,?,?\n$data" '{ header_row = 3, skip = 1 }' "${spells[@]}"
reads "$(printf 'note\\n%.0s' {1..150})$names\n$types\n$data" '{ header_row = 151 }' "${spells[@]}"
reads 'id,kind\nint,string\n1,2\n' '{ skip = 0 }' 'id=<int> kind=<string>' 'id=1 kind=2'
reads 'level,hp\n1,2\n' '{ skip = 9 }'
refuses 'a,b\n\n1,2\n' '{ header_row = 2 }' "s.csv:2: 'header_row' names this row, which is empty"
refuses 'a,b\n' '{ header_row = 2000000000 }' 'which is empty'
for options in 'header_row = 0' 'header_row = "1"' 'skip = -1' 'skip = 1.5' 'skip = 1 << 62'; do
  refuses 'a\n' "{ $options }" 'must be a whole number'
done

# ---- Keys ----

reads 'a,A,a_2,a\n1,2,3,4\n' '' 'a=1 a_2=3 a_3=2 a_4=4'
reads 'Hit Points,n,n\n1,2,3\n' '{ columns = { ["hit points"] = "HP", n_2 = "m" } }' 'HP=1 m=3 n=2'
reads 'a,b\n1,2\n' '{ columns = { a = "b", b = "a" } }' 'a=2 b=1'
refuses 'a,b\n1,2\n' '{ columns = { a = "b" } }' 'column B (b): an earlier column has the same header'
refuses 'name,power\nx,2\n' '{ columns = { powre = "p" } }' "'columns' names the column 'powre'" "did you mean 'power'?"
refuses 'a\n' '{ columns = { a = "x", A = "y" } }' 'twice'
refuses 'a\n' '{ columns = { a = ("x"):rep(1001) } }' 'at most 1000 bytes'
refuses 'a\n' '{ columns = { "a" } }' "'columns' must be a table such as"

write affixes.lua 'rpg.stat("attack")' 'print(table.unpack(rpg.affix_table("s.csv", load("return " .. (arg[1] or ""))())))'
write s.csv 名称,属性,运算,数值 name,stat,op,min string,string,string,float '" Keen "," attack ",add," 1 "'
run 0 affixes.lua; prints Keen; is_quiet
write s.csv name,stat,op,min,min Keen,attack,add,1,2
run 1 affixes.lua; complains 'column E (min): an earlier column has the same header'
run 0 affixes.lua '{ columns = { min_2 = "max" } }'; prints Keen

# ---- Texts ----

reads 'line\nRun; now\nWait; then go\n' '' 'line=<Run; now>' 'line=<Wait; then go>'
reads 'line\nRun, now\nWait, then go\n' '' 'line=<Run, now>' 'line=<Wait, then go>'
reads 'tags\nfire;cold\na;b;c\n' '' 'tags=<fire;cold>' 'tags=<a;b;c>'
reads 'ids\n1|2\n3|4\n' '' 'ids=<1|2>' 'ids=<3|4>'
reads 'tags\nfire;cold\na;b\n' '{ header_row = 1 }' 'tags=<fire;cold>' 'tags=<a;b>'
reads 'Monsters\nname;kind\nwolf;beast\n' '' 'kind=<beast> name=<wolf>'
reads 'Monsters\nname,kind,hp\n' ''
reads 'Monsters\nname\tkind\nwolf\n' '' 'name=<wolf>'
reads 'Monsters\nname; hp\nwolf; 5\n' '' 'hp=5 name=<wolf>'
reads '" a ",b,c\n " x ", " 12 " ," "\n" ",,\n' '' 'a=< x > b=12 c=< >'

# ---- Lists and numbers ----

reads 'a\tb\n1,2,3\t0.5\n2,10\t1\n5\t2\n' '' 'a=<1,2,3> b=0.5' 'a=<2,10> b=1' 'a=5 b=2'
is_quiet
reads 'a;b\n101,102;0,5\n1001,1002,1003;1,5\n' '' 'a=<101,102> b=0.5' 'a=<1001,1002,1003> b=1.5'
reads 'a,b\n101 102,x\n7 8,y\n' '' 'a=<101 102> b=<x>' 'a=<7 8> b=<y>'
for cell in 101,102 201,202,203 1001,1002 '101 102' 101，102; do
  for options in '' '{ decimal = "." }' '{ decimal = "," }'; do
    refuses "drops\tchance\n$cell\t0.5\n" "$options" "s.csv:2: column A (drops): '$cell' is ambiguous" 'types'
  done
  reads "drops\tchance\n$cell\t0.5\n" '{ types = { drops = "text" } }' "chance=0.5 drops=<$cell>"
done
refuses 'a,b\n"2,10",x\n"3,4",y\n' '' 'has 1 problem' "column A (a): '2,10' is ambiguous: it may be a list or a number"
refuses 'a;b\n2,10;0.5\n' '' "'2,10' is ambiguous"
refuses 'a;b\n1,2,3;x\n0,5;y\n' '' "'0,5' is ambiguous"
reads 'a,b\n"2,10",x\n' '{ decimal = "," }' 'a=2.1 b=<x>'
reads 'a,b\n"2,10","0,5"\n' '' 'a=2.1 b=0.5'
reads 'a;b\n2,10;x\n' '' 'a=2.1 b=<x>'
refuses 'ranks\n"2,10"\n"3,4"\n' '' "column A (ranks): '2,10' is ambiguous"
refuses 'ranks\n2,10\n3,4\n' '' "column A (ranks): '2,10' is ambiguous"
reads 'rate\n2,10\n0,5\n' '' 'rate=2.1' 'rate=0.5'
reads 'a\tb\n101,102\t0.5\n1,000\t1\n' '' 'a=101102 b=0.5' 'a=1000 b=1'
reads 'a\tb\n101,102\t007\n1,201,202\t8\n' '{ types = { a = "number", B = "number" } }' 'a=101102 b=7' 'a=1201202 b=8'
reads 'id\tdrops\trate\nint\tint[]\tfloat\n1\t101,102\t2,5\n2\t7\t1\n' '' 'drops=<101,102> id=1 rate=2.5' 'drops=<7> id=2 rate=1'
refuses 'a,b\n1,2\nten,3\n' '{ types = { a = "number" } }' "s.csv:3: column A (a): 'ten' is not a number"
refuses 'a\n' '{ types = { a = "int" } }' 'must be "text" or "number"'
refuses 'a\n' '{ types = { b = "text" } }' "'types' names the column 'b'"
