#!/usr/bin/env bats
# How files are read: the rules under RECORDS in csvtape-records(7).

load helpers

# sorts INPUT OUTPUT OPTION...: both are printf %b strings. The bytes must be the same in memory
# from a pipe, and through runs of one record on tapes.
sorts() {
    printf %b "$1" > in.csv
    printf %b "$2" > wanted
    shift 2
    csvsortrun -q "$@" < <(cat in.csv) | cmp - wanted
    csvxsort -q --run-rows 1 --tapes 3 "$@" in.csv | cmp - wanted
}

# rejects INPUT REGEX OPTION...
rejects() {
    printf %b "$1" > in.csv
    refuses "$2" csvsortrun "${@:3}" in.csv
}

@test "records are copied byte for byte, and compared decoded" {
    sorts 'k,v\n"b","x\r\n""y"""\na,9"\n  "a"  ,1\n a,2\n"a",\xe9\x00\n' \
        'k,v\n a,2\na,9"\n  "a"  ,1\n"a",\xe9\x00\n"b","x\r\n""y"""\n' -k k
    sorts 'k,v\n"a""b",1\na"b,2\na!,3\n' 'k,v\na!,3\n"a""b",1\n' -k k -u
}

@test "bad quoting names the line where the field began, and --no-quotes reads it" {
    rejects 'k,v\n"1\n",2\n3,"x\ny"z\n' 'in.csv:4: text follows.*--no-quotes'
    rejects 'k,v\n1,2\n3,"x\n4,y\n' 'in.csv:3: .*never closed.*--no-quotes'
    rejects 'k,"v\n1,2\n' 'in.csv:1: .*never closed'
    rejects 'k,v\n1,"x"y\n' 'in.csv:2: text follows' --rejects bad.csv
    sorts 'k,v\n2,"x\n1,"y"z\n' 'k,v\n1,"y"z\n2,"x\n' -k k --no-quotes
}

@test "every record ends as the header does" {
    sorts 'k,v\r\n3,c\n2,b\r\n1,a' 'k,v\r\n1,a\r\n2,b\r\n3,c\r\n' -k k
    sorts 'k,v\n2,"b"\r\n1,a\rz\n' 'k,v\n1,a\rz\n2,"b"\n' -k k
    sorts 'k,v\r3,"c\r"\r2,b\n1,a' 'k,v\r1,a\r2,b\r3,"c\r"\r' -k k
    sorts 'k,v\r\r\n2,b\r\r\n1,a\r\r\n' 'k,v\r\n1,a\r\n2,b\r\n' -k v
    rejects 'k,v\r1,a\r\r2,b,c\r' 'in.csv:4: 3 fields'
}

@test "a BOM is no part of a name, and starts the output only if it started the first input" {
    sorts '\xef\xbb\xbf"k",v\n2,b\n1,a\n' '\xef\xbb\xbf"k",v\n1,a\n2,b\n' -k k
    sorts '\xef\xbb\xbf2,b\n1,a\n' '\xef\xbb\xbf1,a\n2,b\n' -H -k 1:n
    printf '\xef\xbb\xbfk\r\n1\r\n' > marked.csv
    lines k 2 > plain.csv
    csvsortrun plain.csv marked.csv | gives k 1 2
    csvsortrun marked.csv plain.csv | cmp - <(printf '\xef\xbb\xbfk\r\n1\r\n2\r\n')
}

@test "the delimiter is the commonest in the header, outside quotes" {
    sorts 'a;b\nx,y,z;2\nw;1\n' 'a;b\nw;1\nx,y,z;2\n' -k b
    sorts 'a\tb;c\n\t2\n\t1\n' 'a\tb;c\n\t1\n\t2\n' -k 'b;c'
    sorts 'a,b|c\n1|2\n2|1\n' 'a,b|c\n2|1\n1|2\n' -k c
    sorts '"a;b;c",d\n1,2\n2,1\n' '"a;b;c",d\n2,1\n1,2\n' -k d
    sorts 'a:b,c\n1:2\n2:1\n' 'a:b,c\n2:1\n1:2\n' -d : -k 2
    sorts 'a,,\tb\n1\t2\n2\t1\n' 'a,,\tb\n2\t1\n1\t2\n' -d '\t' -k b
}

@test "a sep= line is obeyed and starts the output" {
    sorts 'sep=;\r\na,b,c;d\r\n1;2\r\n2;1\r\n' 'sep=;\r\na,b,c;d\r\n2;1\r\n1;2\r\n' -k d
    sorts '\xef\xbb\xbf"sep=|"\n1|2\n2|1\n' '\xef\xbb\xbfsep=|\n2|1\n1|2\n' -H -k 2
}

@test "-H guesses nothing" {
    sorts '2,b;c;d\n1,a,wide\n' '1,a,wide\n2,b;c;d\n' -H -k 1
    sorts '1;b\n2;a\n' '2;a\n1;b\n' -H -d ';' -k 2
    sorts '1\n2,b\n3,a\n' '3,a\n2,b\n1\n' -H -k 2
    sorts '1,a\nx;y\n' '1,a\nx;y\n' -H -k 1
    rejects '1;b\n2;a\n' "no comma, but has ';'.*-d" -H
    rejects '1,b\n' "no column 'name'.*numbers" -H -k name
}

@test "with -H, only the file's own BOM and sep= line are taken off" {
    sorts 'sep=;\nb;1\nsep=;\na;2\n' 'sep=;\na;2\nb;1\nsep=;\n' -H -k 1
    sorts '\xef\xbb\xbfb,1\n\xef\xbb\xbfa,2\n' '\xef\xbb\xbfb,1\n\xef\xbb\xbfa,2\n' -H -k 1
}

@test "titles are dropped only for a column given by name" {
    sorts 'Sales, by month\n\nMarch;;\nk;v;w\n2;b;\n1;a;\n' 'k;v;w\n1;a;\n2;b;\n' -k k
    sorts 'Sales,\nk,v\n2,b\n' 'Sales,\n2,b\nk,v\n' -k 1
    lines 'Sales,' k,v 1,a | csvsortrun -k k 2>&1 >/dev/null | grep 'took line 2 for the header'
    rejects 'Sales\nk,v\n1,a\n' 'in.csv:2: 2 fields.*--skip'
}

@test "a later header is refused with the --skip that reaches it" {
    rejects 'from,me\n\nto,you\nk,v\n2,b\n1,a\n' 'line 4 has them.*--skip 3' -k k
    sorts 'from,me\n\nto,"you\nk,v\n2,b\n1,a\n' 'k,v\n1,a\n2,b\n' -k k --skip 3
    rejects 'x\nk,v\n1,a,z\n' 'in.csv:3: 3 fields' --skip 1
    rejects 'k,v\n' 'no header is left' --skip 5
}

@test "blank lines are records only in a one-column file" {
    sorts '\n \nk,v\n\n,\n2,b\n  \r\n1,a\n\n' 'k,v\n1,a\n2,b\n,\n' -k k
    sorts 'k\n\n2\n \n1\n' 'k\n1\n2\n \n\n' -k k
    sorts 'k\r\r2\r1\r' 'k\r1\r2\r\r' -k k
    sorts 'k\r2\r\r1\r' 'k\r1\r2\r\r' -k k
    sorts 'k\tv\n\t\n1\ta\n' 'k\tv\n1\ta\n\t\n' -k k
}

@test "under --ragged a short row has empty fields, and a wide one passes" {
    sorts 'k,v\n1\n2,b,,""\n3,a\n' 'k,v\n3,a\n2,b,,""\n1\n' -k v --ragged
    sorts 'k,v\n1,\n1\n' 'k,v\n1,\n' -u --ragged
    rejects 'k,v\n1,a\n2,b,c\n' 'in.csv:3: 3 fields, but the header has 2.*--ragged'
    sorts 'k,v\n2,b,c\n1,a\n' 'k,v\n1,a\n2,b,c\n' -k k --ragged
}

@test "a header alone gives a header alone, and nothing gives nothing" {
    sorts 'k,v' 'k,v\n' -k k
    sorts '' '' -k k
    sorts '' '' -H -k 2
}

@test "--encoding converts the input once" {
    sorts 'k\n\xe9\n\x80\n' 'k\né\n€\n' --encoding windows-1252
    sorts '\xff\xfek\0\n\0\xe9\0\n\0a\0' 'k\na\né\n' --encoding UTF-16
    sorts 'k\nb\na' 'k\na\nb\n' --encoding CP1258
    rejects '\xff\xfek\0\n\0' 'NUL.*--encoding UTF-16'
    rejects 'k\na\n\xff\n' 'in.csv:3: these bytes are not UTF-8' --encoding UTF-8
    rejects 'k\0\n\0a' 'not UTF-16LE' --encoding UTF-16LE
    rejects 'k\n' 'unknown --encoding' --encoding klingon
}

@test "gzip and zstd are read by their first bytes, and written by name" {
    { echo k; seq 30000 -1 1; } > in.csv
    { echo k; seq 30000; } > wanted
    for tool in gzip:gz zstd:zst; do
        { head -n 100 in.csv | "${tool%:*}"; tail -n +101 in.csv | "${tool%:*}"; } > packed
        csvsortrun < <(cat packed) | cmp - wanted
        csvxsort --run-rows 9000 --compress -o "out.${tool#*:}" packed
        "${tool%:*}" -t "out.${tool#*:}"
        "${tool%:*}" -dc "out.${tool#*:}" | cmp - wanted
        head -c -1 packed > short
        refuses 'short: .*truncated' csvsortrun short
        { cat packed; echo rubbish; } > long
        refuses 'long: .*damaged' csvsortrun long
    done
    no_temporary_files
}

@test "gzip's padding of zeros is passed over" {
    { lines k 2 1 | gzip; head -c 50000 /dev/zero; } | csvsortrun | gives k 1 2
}

@test "--compress writes runs with zstd" {
    lines k 2 1 | csvsortrun --compress --runs runs > names
    zstd -t "$(cat names)"
    csvmerge --files-from names | gives k 1 2
}

@test "other containers are named" {
    rejects 'PK\x03\x04....' 'zip archive'
    rejects '\xfd7zXZ\0' 'xz -dc'
    rejects 'BZh91AY&SY' 'bzip2 -dc'
    rejects 'PAR1\x15\x04' 'Parquet'
}

@test "several inputs need the same names and delimiter" {
    lines k,v 2,b > a.csv
    lines '"k","v"' 1,a > b.csv
    lines v,k a,1 > c.csv
    lines 'k;v' '1;a' > d.csv
    : > empty.csv
    csvsortrun empty.csv a.csv b.csv | gives k,v 1,a 2,b
    refuses 'c.csv.*column 1.*a.csv' csvsortrun a.csv c.csv
    refuses 'd.csv.*delimiter.*a.csv' csvsortrun a.csv d.csv
}

@test "--rejects appends bad records, counts them and goes on" {
    lines k,v 2,b 'x,"a""b"' 3,c,d 1,a > in.csv
    echo earlier > bad.csv
    csvxsort -k k:n --run-rows 1 --tapes 3 --rejects bad.csv in.csv 2> said | gives k,v 1,a 2,b
    grep 'set 2 bad records aside in bad.csv' said
    gives earlier "in.csv,3,'x' in column 'k' is not a number,"'"x,""a""""b"""' \
        'in.csv,4,"3 fields, but the header has 2","3,c,d"' < bad.csv
    refuses 'names an input' csvsortrun --rejects in.csv in.csv
    lines k 2 1 | refuses 'out of order' csvmerge --rejects bad.csv
}

@test "a quote after a character that is not the delimiter is part of a name" {
    sorts 'a,b;"c,d\n2,x,y\n1,x,y\n' 'a,b;"c,d\n1,x,y\n2,x,y\n' -k a
    sorts 'a,b;"c,d\n2;;;;,"x",y\n1,\0,y\n' 'a,b;"c,d\n1,\0,y\n2;;;;,"x",y\n' -k a
    sorts 'a,b,c;"x\ny";e;f\n1;2\n2;1\n' 'a,b,c;"x\ny";e;f\n2;1\n1;2\n' -k 2 --ragged
    { echo 'a,b;"c,d' && seq -f 1,x,%01000.0f 68000; } | csvgroup -k a --agg count | gives a,count 1,68000
}

@test "UTF-16 in the other byte order is refused, with the name that reads it" {
    for text in 'k,v\n2,Ø\n1,a\n' '\xef\xbb\xbfk\n2\n1\n' 'k\r2\r1\r' '一\n2\n1\n'; do
        for orders in LE:BE BE:LE; do
            printf %b "$text" | iconv -f UTF-8 -t "UTF-16${orders%:*}" > in.csv
            refuses "in.csv: .*byte order.*--encoding UTF-16${orders%:*}" \
                csvsortrun --encoding "UTF-16${orders#*:}" in.csv
            csvsortrun --encoding "UTF-16${orders%:*}" in.csv | cmp - <(printf %b "$text" | csvsortrun)
        done
    done
    sorts '\xfe\xff\0k\0\n\0b\0\n\0a' 'k\na\nb\n' --encoding UTF-16
}

@test "bgzip that is cut between two members is truncated" {
    python3 - <<'PYTHON'
import struct, zlib
for name, text in ("first", b"k\n2\n"), ("second", b"1\n"), ("end", b""):
    data = zlib.compress(text)[2:-4]
    with open(name, "wb") as file:
        file.write(b"\x1f\x8b\x08\x04\0\0\0\0\0\xff\x06\0BC\x02\0" + struct.pack("<H", len(data) + 25) +
                   data + struct.pack("<II", zlib.crc32(text), len(text)))
PYTHON
    cat first second end | csvsortrun | gives k 1 2
    { cat first end second end && echo 3 | gzip; } | csvsortrun | gives k 1 2 3
    refuses 'first: .*truncated' csvsortrun first
    cat first end second | refuses truncated csvsortrun
}

@test "zstd's long windows are read" {
    lines k 2 1 | zstd -q --long=28 | csvsortrun | gives k 1 2
}
