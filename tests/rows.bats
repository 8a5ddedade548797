# Rows of the wrong width, and what stands above and below the table.
load helpers

# gives EXPECTED COMMAND...: the output is EXPECTED, a format for printf.
gives() {
    local expected=$1
    shift
    "$@" >got
    # shellcheck disable=SC2059
    printf -- "$expected" | diff - got
}

# refuses PATTERN COMMAND...
refuses() {
    local pattern=$1 code=0
    shift
    "$@" >/dev/null 2>said || code=$?
    echo "status $code: $(cat said)"
    [ "$code" = 2 ]
    grep -qE -- "$pattern" said
}

# sorts_to EXPECTED FILE OPTION...: in every way that the sort can go.
sorts_to() {
    local expected=$1 file=$2
    shift 2
    gives "$expected" csvxsort -q "$@" "$file"
    gives "$expected" csvxsort -q --run-rows 1 --fan-in 2 -j 3 "$@" <(cat "$file")
    gives "$expected" csvxsort -q --run-rows 1 --tapes 3 "$@" <(gzip <"$file")
}

@test "rows: a short row is an error that names the ways on" {
    printf 'k,t,v\n2,5,a\n1,7\n' >f
    refuses 'f:3: 2 fields, but the header has 3.*--ragged.*--footer.*--rejects' csvxsort -k k f
    refuses f:3: csvxsort f
    refuses f:3: csvsplit -l 5 f
    sorts_to 'k,t,v\n1,7\n2,5,a\n' f -k k --ragged
    gives 'k,t,v\n2,5,a\n' csvxsort -q -k k --rejects bad f
    grep -q '^f,3,.*,"1,7"$' bad
}

@test "rows: unnamed last columns, bare delimiters and -H may be short" {
    printf 'k,v,w,,\n2,a,b\n,\n1,c,d,\n' >f
    sorts_to 'k,v,w,,\n1,c,d,\n2,a,b\n,\n' f -k k
    printf '2,a,b\n1\n' >f
    sorts_to '1\n2,a,b\n' f -H -k 1
}

@test "rows: csvload takes short rows with --ragged, and never wide ones" {
    printf 'k,v\n1,a\n2\n' >f
    refuses 'f:3:.*--ragged' csvload --table t --create db f
    csvload --table t --create --ragged db f
    gives '2\n' sqlite3 db 'select count(*) from t'
    printf 'k,v\n1,a,b\n' >g
    refuses 'g:2: 3 fields' csvload --table t --ragged db g
}

@test "rows: a repeated header is dropped, however it is spelled" {
    printf 'k,v\n2,v\nk,v\r\n\357\273\277k,v\n"k","v"\n\357\273\277"k",v\n1,k\n' >f
    sorts_to 'k,v\n1,k\n2,v\n' f -k k
    sorts_to 'k,v\n1,k\n2,v\n' f -k k:n
    sorts_to 'k,v\n1,k\n2,v\n' f
    csvxsort -k k f 2>said >/dev/null
    [ "$(grep -c 'f:3: .*repeats the header' said)" = 1 ]
    printf 'k\nk\na\n' >f
    sorts_to 'k\na\nk\n' f
    printf '"a,b",long name,c\n1,long name,c\n\357\273\277"a,b",long name,c\n' >f
    sorts_to '"a,b",long name,c\n1,long name,c\n' f -k c
}

@test "comments: they stay on top of copied records, and built rows lose them" {
    printf '# it is "open, k\n\n#k,v\nk,v\n2,5\n1,6\n' >f
    sorts_to '# it is "open, k\n#k,v\nk,v\n1,6\n2,5\n' f -k k
    sorts_to '# it is "open, k\n#k,v\nk,v\n1,6\n2,5\n' f -k 1
    gives 'k,v_sum\n1,6\n2,5\n' csvgroup -k k --agg sum:v <(csvxsort -k k f)
    csvsplit -l 1 f >/dev/null
    gives '# it is "open, k\n#k,v\nk,v\n1,6\n' cat part-*2.csv
    printf '# other\r\nk,v\r\n3\r\n' >g
    refuses g:3: csvxsort -k k f g
}

@test "comments: the header may begin with #, and so may records" {
    printf '##a=1,2\n#CHROM\tPOS\nX\t5\n1\t9\n' >f
    sorts_to '##a=1,2\n#CHROM\tPOS\n1\t9\nX\t5\n' f
    sorts_to '##a=1,2\n#CHROM\tPOS\n1\t9\nX\t5\n' f -k '#CHROM'
    head -n 2 f >g
    sorts_to '##a=1,2\n#CHROM\tPOS\n' g -k POS
    printf '#hex,name\n#f00,red\n#00f,blue\n' >f
    sorts_to '#hex,name\n#00f,blue\n#f00,red\n' f
    printf '# x,y\n2,1\n1,2\n' >f
    sorts_to '# x,y\n1,2\n2,1\n' f -k 1
    printf '#b\n#a\n' >f
    sorts_to '#a\n#b\n' f -H
}

@test "header: a value for a name needs -H, --names or --header" {
    printf '1,2024-01-05\n0,2024-01-04\n' >f
    refuses 'f:1:.*-H.*--header' csvxsort -k 1 f
    refuses '-H.*--header' csvxsort -k -2:t f
    sorts_to '1,2024-01-05\n0,2024-01-04\n' f -k 2 --header
    sorts_to 'n,"a,b"\n0,2024-01-04\n1,2024-01-05\n' f -k n --names 'n,"a,b"'
    printf 'id,2020\na,2\nb,1\n' >f
    sorts_to 'id,2020\nb,1\na,2\n' f -k 2020
    refuses "no column '3'" csvxsort -k 3 <(printf 'a,b\n3,x\n')
    refuses 'drop it, or -H' csvxsort -H --names a,b f
}

@test "header: --names takes the file's dialect, and cures row names" {
    printf '2;1,5\r\n1;2,5\r\n' >f
    sorts_to 'k;v\r\n1;2,5\r\n2;1,5\r\n' f -k k --names k,v
    printf '"v"\n"b",1\n"a",2\n' | sed 's/$/,0/; 1s/0/w/' >f
    refuses 'f:2:.*--skip 1.*--names' csvxsort -k v f
    sorts_to 'row,v,w\n"a",2,0\n"b",1,0\n' f -k row --skip 1 --names row,v,w
}

@test "--comment, --units-row and --footer drop lines, and line numbers hold" {
    printf '// "top\nk,v\n// c\nm,s\n2,"a\n// kept"\n// "odd\n1,b\n\nTotal "3\n' >f
    sorts_to 'k,v\n1,b\n2,"a\n// kept"\n' f -k k:n --comment // --units-row --footer 2
    refuses 'f:10: 1 field' csvxsort -k k --comment // f
    printf 'k\n2\n#c\n\n1\n' >f
    sorts_to 'k\n1\n2\n\n' f --comment '#'
    refuses 'no header is left after --footer' csvxsort --footer 9 f
}

@test "totals: a last row of totals is not added up, wherever the blocks end" {
    { echo day,payee,amount && seq 50000 | sed 's/.*/2024-01-31,shop,2/'; } >clean
    for row in Total,,100000 ',"TOTAL:","100,000.00"' 'Summe,,100000' 'Grand Total,5,100000'; do
        { cat clean && echo "$row"; } >f
        refuses 'f:50002: .*totals.*--footer 1,' csvgroup --agg sum:amount -o out f
        refuses 'f:50002: .*totals' csvgroup --sort -k payee --agg count -S 1M f clean
        refuses ':50002: .*totals' csvgroup --agg sum:amount <(gzip <f)
        gives 'amount_sum\n100000\n' csvgroup --agg sum:amount --footer 1 f
    done
    [ ! -e out ]
    { cat clean && echo Total,,100000 && seq 200000 | sed 's/.*/,,/'; } >f
    refuses 'f:50002: .*--footer 200001,' csvgroup --agg sum:amount f
    printf 'id;v\r\n1;2,5\r\nTotal;2,5' >f
    refuses 'f:3: .*--footer 1,' csvgroup --agg sum:v f
    gives 'id;v_sum\r\n1;2,5\r\n' csvgroup -k id:n --agg sum:v --rejects bad f
}

@test "totals: a company named Total is a record, in csvgroup's own output too" {
    printf 'firm,city,v\nShell,London,1\nShell,Hague,3\nTotal,Paris,4\n' >f
    gives 'v_sum\n8\n' csvgroup --agg sum:v f 2>said
    [ ! -s said ]
    csvgroup -k firm --agg v=sum:v,stddev:v f >g
    gives 'v_sum\n8\n' csvgroup --agg sum:v g 2>said
    grep -q 'g:3: .*totals.*--footer 0' said
    printf 'firm,city,v\nShell,London,1\nTotal,,4\n' >f
    gives 'v_sum\n5\n' csvgroup --agg sum:v --footer 0 f 2>said
    [ ! -s said ]
    gives 'firm,city,v\nTotal,,4\n' csvgroup --tail 1 f
    echo Total Energies,,2 >>f
    gives 'v_sum\n7\n' csvgroup --agg sum:v f
}

@test "comments: a header that begins with # may have a line break in quotes" {
    printf '# note\n#id,"unit\nprice",n\n2,5,1\n1,7,2\n' >f
    for key in '#id' n:r 1; do
        sorts_to '# note\n#id,"unit\nprice",n\n1,7,2\n2,5,1\n' f -k "$key"
    done
    gives 'n_sum\n6\n' csvgroup --agg sum:n f f
    printf '#id;"a, b, c\r\n\r\n#d"\r\n2;5\r\n1;7\r\n' >f
    sorts_to '#id;"a, b, c\r\n\r\n#d"\r\n1;7\r\n2;5\r\n' f
    printf '#hex,name\n#f00,"bright\nred"\n#00f,blue\n' >f
    sorts_to '#hex,name\n#00f,blue\n#f00,"bright\nred"\n' f
    # In comments, quotes still mean nothing.
    printf '# he said,"sort\n# it"\nid,n\n2,1\n1,2\n' >f
    sorts_to '# he said,"sort\n# it"\nid,n\n1,2\n2,1\n' f
    printf '# pipes,"open\nid,size\n2,9"\n1,5\n' >f
    sorts_to '# pipes,"open\nid,size\n1,5\n2,9"\n' f -k id
    sorts_to '# pipes,"open\nid,size\n1,5\n2,9"\n' f
}

@test "errors name the option that cures them" {
    refuses --units-row csvxsort -k v:n <(printf 'k,v\n,m/s\n1,2\n')
    refuses --comment csvxsort -k v <(printf 'k,v\n1,2\n# note\n')
    refuses --footer csvxsort -k k:n <(printf 'k,v\n1,2\nTotal,2\n')
    refuses --backslash csvxsort -k k <(printf 'k,v\n1,"a\\"b"\n')
    refuses --union csvxsort -k k <(printf 'k,v\n') <(printf 'k,w\n')
}

@test "--backslash converts quoted fields only, at any place in a read" {
    printf 'k;"a\\"b"\n2;"x\\";\\\\"\n1;c\\"\\\\\n3;"\\n""y"\n' >f
    sorts_to 'k;"a""b"\n1;c\\"\\\\\n2;"x"";\\"\n3;"\\n""y"\n' f -k k --backslash
    { echo k,v; seq 60000 | sed 's/.*/&,"\\"\\\\"\n--x"/'; echo end; } >f
    { echo k,v; seq 60000 | sed 's/.*/&,"""\\"/'; } >wanted
    gzip <f | csvxsort -k k -S 1M --backslash --comment=-- --footer 1 | cmp - wanted
}

@test "--footer, --names and --units-row work by byte ranges, and --comment says why not" {
    { echo m,s; seq 3000 | sed 's/$/,x/'; echo 'the "end'; } >f
    local options=(--names 'k,v' --units-row --footer 1) range
    csvsplit --ranges -n 3 "${options[@]}" f >ranges
    [ "$(wc -l <ranges)" = 3 ]
    while read -r range; do csvsplit --range "$range" "${options[@]}" f | sed 1d; done <ranges >rows
    sed '1d;$d' f | cmp - rows
    refuses 'plain CSV first' csvsplit --ranges -n 3 --comment '#' f
    refuses 'byte ranges' csvdsort -k k --work w --parallel : --backslash f
}

@test "csvdsort keeps comments, and drops a footer, a units row and repeated headers" {
    { printf '##a\n#k,v\nm,s\n'; seq 900 -1 1 | sed 's/$/,x/; 400s/^/#k,v\n/'; echo end; } >f
    PARALLEL_HOME=$TMPDIR csvdsort -q -k '#k:n' --work w --parallel : -n 3 --units-row --footer 1 f >got
    { printf '##a\n#k,v\n'; seq 900 | sed 's/$/,x/'; } | cmp - got
}

@test "--union matches columns by name, in files, pipes and plans" {
    printf '# a\nk,v\n2,"a"\n' >a
    printf 'w,v,k\r\n"x\ny",b,1\r\nw,v,k\r\n' >b
    printf 'u\nq\n' >c
    : >empty
    local all='# a\nk,v,w,u\n1,b,"x\ny",\n2,"a",,\n,,,q\n'
    gives "$all" csvxsort -q --union -k k empty a b c
    gives "$all" csvxsort -q --union -k k --run-rows 1 --tapes 3 <(cat a) - <(gzip <c) <b
    gives "$all" csvmerge -q --union -k k --fan-in 2 a b c
    csvmerge -q --union -k k --fan-in 2 --plan a b c >plan
    gives "$all" sh plan
    printf 'v,k\n"1\n2",3\n4\n' >short
    refuses 'short:4: 1 field' csvxsort --union -k k a short
    printf 'k\n1,2\n' >wide
    refuses 'wide:2:' csvxsort --union -k k a wide
    refuses "no column 'z'" csvxsort --union -k z a b
}

@test "--union matches names that differ in case and outer spaces, unless in doubt" {
    lines time,v 3,a >a
    lines Time,v 1,b Time,v >b
    lines 'V, time' c,2 >c
    gives 'time,v\n1,b\n2,c\n3,a\n' csvxsort -q --union -k time a b c
    gives 'time,v\n1,b\n2,c\n3,a\n' csvmerge -q --union -k time --fan-in 2 a b c
    lines v,V 1,2 >both
    lines V,v 4,3 >swapped
    gives 'v,V\n1,2\n3,4\n' csvcalc --union both swapped
    lines ' v,w' 5,6 >either
    refuses "either: .*' v' goes with 'v' or with 'V'" csvcalc --union both either
    refuses "both: .*' v' goes with 'v' or with 'V'" csvcalc --union either both
}

@test "inputs with different delimiters are refused, with a remedy that works" {
    lines k,v 1,a >a
    lines 'v;k' 'b,c;2' >b
    lines k 3 >c
    refuses "b: the delimiter is ';'.*csvcalc --to csv" csvcalc --union a b
    gives 'k,v\n1,a\n2,"b,c"\n' csvcalc --union a <(csvcalc --to csv b)
    refuses 'give it with -d' csvcalc --union b c
    gives 'v;k\nb,c;2\n;3\n' csvcalc --union -d ';' b c
}

@test "a column that is not found in a header of another encoding names --encoding" {
    printf 'k,Stra\xdfe\n1,2\n' >in
    refuses "e'; the header is not UTF-8.*--encoding cp1252$" csvxsort -k Straße in
    refuses --encoding csvcalc --where 'Straße = 2' in
    refuses --left-encoding csvrecon -k Straße in in
    gives 'k,Straße\n1,2\n' csvxsort --encoding cp1252 -k Straße in
}

@test "advice about one of two inputs names that side's option, with --sort too" {
    local tool sort
    lines k,v 1,a >plain
    lines x,y,z k,v 1,a >titled
    lines k,v 1,a end >footed
    for tool in csvrecon csvmjoin; do
        for sort in --sort -q; do
            refuses 'give --left-skip 1$' "$tool" "$sort" -k k titled plain
            refuses 'give --right-skip 1$' "$tool" "$sort" -k k plain titled
            refuses 'alone, write --right-ragged, --right-footer' "$tool" "$sort" -k k plain footed
        done
    done
    refuses 'give --skip 1$' csvxsort -k k titled
}

@test "each side of a join has its own options of reading" {
    printf 'id,a\n"1,000",x\n' >l
    printf 'Account;77\n1.000;y\nTotal;5\n' >r
    local options=(-k id:n --left-decimal . --right-decimal ',' --right-skip 1 --right-footer 1 --right-names 'id,b')
    gives 'id,a,b\n"1,000",x,y\n' csvmjoin "${options[@]}" l r
    gives 'id,a,b\n"1,000",x,y\n' csvmjoin --sort "${options[@]}" l r
    gives 'id,a,b\n"1,000",x,y\n' csvmjoin --sort --right-key id "${options[@]}" l <(cat r)
    printf 'id,b\n1000,"y\n' >r
    gives 'id,a,b\n"1,000",x,"""y"\n' csvmjoin -k id:n --decimal . --right-no-quotes l r
    refuses '--left-skip needs a whole number' csvrecon -k id --left-skip x l r
    refuses --right-names csvrecon -k 1 --right-no-header l r
}

@test "-o refuses a name that promises another format" {
    local name
    for name in o.parquet o.json o.jsonl.gz o.XLSX o.zip o.csv.xz o.bz2; do
        refuses "$name: this name promises" csvxsort -o "$name" <(echo k)
        refuses promises csvgroup -k k --agg count -o "$name" <(echo k)
        [ ! -e "$name" ]
    done
    csvxsort -o json.csv <(echo k)
}
