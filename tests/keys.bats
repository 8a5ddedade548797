#!/usr/bin/env bats
# How values are ordered: the rules from KEYS on in csvtape-records(7).

load helpers

# column VALUE...: writes in.csv, whose column k has the values.
column() {
    { printf 'k\tn\n'; printf '%s\t.\n' "$@"; } > in.csv
}

# ascends 'OPTION...' VALUE...: the values, given backwards, must come out in this order, both in
# memory and through runs of one record on tapes. The sort is stable, so no two can be equal.
ascends() {
    local options
    read -ra options <<< "$1"
    column "${@:2}"
    mv in.csv wanted
    { head -n 1 wanted; tail -n +2 wanted | tac; } > in.csv
    csvsortrun "${options[@]}" in.csv | diff wanted -
    csvxsort --run-rows 1 --tapes 3 "${options[@]}" in.csv | diff wanted -
}

# same 'OPTION...' VALUE...: the values must be one key.
same() {
    local options
    read -ra options <<< "$1"
    column "${@:2}"
    csvsortrun -u "${options[@]}" in.csv | cut -f 1 | gives k "$2"
}

# rejects REGEX 'OPTION...' VALUE...
rejects() {
    local options
    read -ra options <<< "$2"
    column "${@:3}"
    refuses "$1" csvsortrun "${options[@]}" in.csv
}

# first_by HEADER KEYS: of three rows, the one that sorts first; row N is least in column N.
first_by() {
    lines "$1" 1,2,3 3,1,2 2,3,1 | csvsortrun -k "$2" | sed -n 2p
}

# Users keep sorted files. If this fails, mend the code, not the file.
@test "the order is as released" {
    for flags in '' r n nr t tr s sr i ir v vr iv ivr; do
        awk -F '\t' -v flags="$flags" 'NR == 1 || $1 == flags' "$ROOT/tests/golden/keys.tsv" > wanted
        [ "$(wc -l < wanted)" -gt 30 ]
        # Equal keys keep their order; all others are turned round.
        { head -n 1 wanted; tail -n +2 wanted | LC_ALL=C sort -srt $'\t' -k 3; } > in.csv
        csvxsort -k "value${flags:+:$flags}" --run-rows 7 --tapes 3 in.csv | diff wanted -
    done
}

@test "a column is an exact name, else a loose one, else a number" {
    first_by 'a, Größe ,c' GRÖSSE | gives 3,1,2
    first_by 'id,ID,c' ID | gives 3,1,2
    first_by 'a,b,1' 1 | gives 2,3,1
    first_by 'a,b,c' 2 | gives 3,1,2
    first_by 'a,b,-a' -a | gives 2,3,1
    first_by 'a,a:n,c' a:n | gives 3,1,2
    first_by 'a,b,"a,b"' a,b | gives 2,3,1
    first_by 'a,b,"a,b"' -a,b:n,a | gives 1,2,3
    lines id,ID,c > in.csv
    refuses 'several columns' csvsortrun -k Id in.csv
    refuses "no column 'x'; the columns are 'id', 'ID', 'c'" csvsortrun -k x in.csv
    refuses "no column '4'" csvsortrun -k 4 in.csv
    refuses "no column '0'" csvsortrun -k 0 in.csv
    for flags in x nt in ''; do
        refuses 'bad flags' csvsortrun -k "c:$flags" in.csv
    done
}

@test "several keys, either direction, stable; no key means every column" {
    lines a,b,c x,1,q y,2,p x,2,s x,2,r > in.csv
    csvxsort --run-rows 1 -k a,-b in.csv | gives a,b,c x,2,s x,2,r x,1,q y,2,p
    csvxsort --run-rows 1 -k a:r -k b:nr in.csv | gives a,b,c y,2,p x,2,s x,2,r x,1,q
    csvxsort --run-rows 1 in.csv | gives a,b,c x,1,q x,2,r x,2,s y,2,p
}

@test "unflagged: numbers, times, text, then empty, in either direction" {
    ascends '-k k' -3 7 007 9 '12 kg' 1e3 '31 Jan 2023' 2024-01-01 1.2.3 10.0.0.1 1e1000 NA inf ''
    ascends '-k -k' 10 9 2024-01-02 2024-01-01 b a ''
    ascends '-k k' 12.50- -3 1 '1- Introduction' 192.168.100.200
}

@test "s is bytes, i ignores case, v is natural" {
    ascends '-k k:s' ' z' 10 9 B a é ''
    ascends '-k k:i' 10 9 a B éa Éb ''
    same '-k k:i' Straße STRASSE strasse
    same '-k k:i' ΟΔΟΣ οδος
    ascends '-k k:i' $'\xc9' $'\xe9'
    ascends '-k k:v' 1.2.9 1.10.0 F3 f f2 f02 f2a f10 f99999999999999999999999
    ascends '-k k:iv' f2 F3 f10
}

@test "numbers compare exactly, at any length" {
    ascends '-k k:n' -inf -1e1000 -2 -1e-1000 0 0.1 0.10000000000000000000001 9007199254740992 \
        9007199254740993 1e1000 Infinity
    same '-k k:n' 0 -0 0.00 0e9
    rejects "in.csv:3: '12 kg' in column 'k' is not a number" '-k k:n' 1 '12 kg'
    for value in 1.2.3 0x10 - 1e --1 -1- +1- '1 2' 1,23,4 2024-01-31; do
        rejects 'not a number' '-k k:n' "$value"
    done
}

@test "every spelling of a number" {
    same '-k k:n' 1234.5 +1234.50 ' 1234.5 ' 1.2345e3 12345E-1 1,234.5 "1'234.5" "\$1,234.50" \
        '£ 1234.5' 1234.5% $'\x801234.5'
    same '-k k:n' 1234,5 1.234,5 '1 234,5' $'1\xc2\xa0234,5' '1.234,50 €'
    same '-k k:n' -12.5 '(12.50)' 12.50- −12.5 "-\$12.5" "\$-12.5" "(\$12.50)" "\$12.50-"
    same '-k k:n' 1234567 1,234,567 12,34,567 '1 234 567'
    same '-k k:n' 0,125 125e-3
    same '-k k:n' 12,5 125e-1
    same '-k k:n' 1.234 1234e-3
}

@test "full-width digits are digits" {
    ascends '-k k' －７．２５ 9 10 １０ 11 2024-01-30 ２０２４－０１－３１ 2024-02-01 1，2 １番
    same '-k k:n' 1234.5 １２３４.５ １，２３４．５
    same '-k k:t' 2024-01-31T09:30 '２０２４／０１／３１ ９：３０'
    lines k,v a,１.５ a,2 | csvgroup -k k --agg sum:v | gives k,v_sum a,3.5
}

@test "a number that reads two ways needs --decimal" {
    rejects "in.csv:2: '1,234'.*two ways.*--decimal" '-k k' 1,234
    same '-k k:n --decimal .' 1,234 1234
    same '-k k:n --decimal ,' 1,234 1234e-3
    rejects 'in.csv:3: .*both decimal marks.*--decimal' '-k k' 1.5 2,5
    rejects 'does not fit --decimal' '-k k --decimal ,' 1.5
    lines 'k;n' '1.234;a' '2;b' > in.csv
    refuses 'two ways.*--decimal' csvsortrun -k k in.csv
    csvxsort --run-rows 1 -k k --decimal , in.csv | gives 'k;n' '2;b' '1.234;a'
    csvxsort --run-rows 1 -k k --decimal . in.csv | gives 'k;n' '1.234;a' '2;b'
}

@test "the words for no value are empty under n and t, and --na replaces them" {
    same '-k k:n' '' NA n/a '#N/A' nan NULL '\N' ' '
    ascends '-k k:tr' 2024-01-02 2024-01-01 NA
    ascends '-k k:n --na -999,none' -1000 5 -999
    rejects "'NA'.*not a number.*--na" '-k k:n --na none' NONE NA
}

@test "every spelling of a date" {
    same '-k k:t' 2024-01-31 2024/01/31 2024/1/31 31.01.2024 31.1.24 '31 Jan 2024' 31-Jan-24 \
        'Jan 31, 2024' 'Wednesday, January 31st, 2024' 31JAN2024 31/01/2024 2024-01-30T24:00
    same '-k k:t' 2024-01-31 1/31/24 01-31-2024
    same '-k k:t' 1969-01-31 31-Jan-69
    same '-k k:t' 2068-01-31 31-Jan-68
    for value in 2023-02-29 0000-01-01 2024-01-31T25:00 '2024-01-31 13:00 PM' '2024-01-31 2' soon inf; do
        rejects 'not a time.*--time-format' '-k k:t' "$value"
    done
}

@test "every spelling of a time of day" {
    same '-k k:t' 2024-01-31T14:00:00Z '2024-01-31 14:00' 2024-01-31t14:00:00.000z \
        2024-01-31T15:00:00+01 2024-01-31T15:00:00+01:00 2024-01-31T08:30:00-0530 \
        '2024-01-31 14:00:00 UTC' '31/Jan/2024:14:00:00 +0000' '1/31/24 2:00 PM' \
        'Jan 31, 2024, 2:00:00pm' 'Wed, 31 Jan 2024 14:00:00 GMT' 20240131T140000Z \
        '31 Jan 2024 2 PM' '2024-01-31 2pm' '2024-01-31 2:00 p.m.'
    ascends '-k k:t' 0001-01-01 '2024-01-31 12:00 AM' 2024-01-31T00:00:00.000000001 \
        '2024-01-31 11:59 AM' '2024-01-31 12:00 PM' 9999-12-31T23:59:59.999999999
}

@test "a date that reads two ways needs --dates" {
    rejects "'03/04/2024'.*two ways.*--dates.*flag s" '-k k' 03/04/2024
    rejects 'two ways' '-k k' 20.10.24
    rejects 'in.csv:3: .*no one order.*--dates' '-k k' 31/01/2024 1/31/24
    rejects 'does not fit --dates' '-k k --dates mdy' 31/01/2024
    ascends '-k k --dates dmy' 04/03/2024 03/04/2024
    ascends '-k k --dates mdy' 03/04/2024 04/03/2024
    ascends '-k k' 04.03.2024 03.04.2024 05/05/2024 '03/04/2024 draft'
}

@test "--time-format is tried first" {
    ascends '-k k --time-format %d%m%Y' 31122023 01012024 2024-01-02
    same '-k k:t --time-format %Y.%j/%H%M%S.%f%z' 2024.031/010000.25+0100 2024-01-31T00:00:00.25Z
    same '-k k:t --time-format %F_%I:%M:%S.%f_%p' 2024-01-31_02:00:00.5_PM 2024-01-31T14:00:00.5
    TZ=Asia/Tokyo same '-k k:t --time-format %s' 1706659200 2024-01-31
}

@test "a time with no offset is in --tz" {
    local new_york='-k k:t --tz America/New_York'
    TZ=Asia/Tokyo same '-k k:t' '2024-01-31 10:00' 2024-01-31T10:00Z
    same "$new_york" '2024-01-31 10:00' 2024-01-31T15:00Z
    same "$new_york" '2024-11-03 01:30' 2024-11-03T01:30-04:00
    same "$new_york" '2024-03-10 02:30:00.5' '2024-03-10 03:00' 2024-03-10T07:00Z
    ascends '-k k --tz Asia/Tokyo' '2024-01-31 08:00' 2024-01-31T00:00Z
    rejects 'tzdata' '-k k --tz Mars/Olympus' 1
}

@test "under t, numbers are times, but not beside dates" {
    ascends '-k k:t' -1 9 9.5 1706659200
    rejects 'in.csv:3: .*mixes plain numbers with dates' '-k k:t' 1706659200 2024-01-31
}

@test "a column's two readings are caught across runs too" {
    column 1.5 2,5
    refuses 'both decimal marks' csvxsort -k k --run-rows 1 --tapes 3 in.csv
}

@test "keys: the flag i folds a character alike each time it comes" {
    lines k ЖŉΐＡ жŉΐａ ЖŉΐＢ ЖŉΐＡ | csvsortrun -k k:i -u | gives k ЖŉΐＡ ЖŉΐＢ
}
