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
    for flags in '' r n nr t tr s sr i ir v vr iv ivr a ar h hr; do
        awk -F '\t' -v flags="$flags" 'NR == 1 || $1 == flags' "$ROOT/tests/golden/keys.tsv" > wanted
        [ "$(wc -l < wanted)" -gt 8 ]
        # Equal keys keep their order; all others are turned round.
        { head -n 1 wanted; tail -n +2 wanted | LC_ALL=C sort -srt $'\t' -k 3; } > in.csv
        csvxsort -k "value${flags:+:$flags}" --tz UTC --run-rows 7 --tapes 3 in.csv | diff wanted -
    done
}

@test "a file in order 1 is in order still, or refused with the command that mends it" {
    for flags in '' r n nr t tr s sr i ir v vr iv ivr; do
        awk -F '\t' -v flags="$flags" 'NR == 1 || $1 == flags' "$ROOT/tests/fixtures/order-1/keys.tsv" > old
        csvmerge -k "value${flags:+:$flags}" --tz UTC old | cmp - old
    done
    cp "$ROOT/tests/fixtures/order-1/text.csv" .
    refuses 'out of order.*: csvxsort -k k text.csv$' csvmerge -k k text.csv
    csvxsort -k k text.csv | csvmerge -k k | sed -n '2p;4p;10p;$p' |
        gives '- £1100.00' 'Sun Dec 04 04:47:44 2005' 9:30 apple
}

@test "s gives a text column the order and the hash pieces of order 1" {
    local old=$ROOT/tests/fixtures/order-1
    { echo k; tail -n +2 "$old/text.csv" | tac; } | csvxsort -k k:s | cmp - "$old/text.csv"
    csvsplit -k k:s --by-hash 3 -p hashed/ "$old/text.csv"
    diff -r hashed "$old/hashed"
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
    same '-k k:t --tz UTC' 2024-01-31T14:00:00Z '2024-01-31 14:00' 2024-01-31t14:00:00.000z \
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

@test "a date may have its year first" {
    ascends '-k k --dates ymd' 99/12/31 17/6/9 17/06/10 23-12-25 24.01.31
    ascends '-k k' 98-12-31 99-01-02 05-05-05
    rejects 'two ways.*ymd' '-k k' 17/06/09
    rejects 'does not fit --dates' '-k k --dates ymd' 31/01/2024
    same '-k k:t' 17.06.09 2009-06-17
}

@test "times of day come after dates and before text" {
    ascends '-k k' 5 2024-01-31 -1:30 -0:00:00.5 '12:05 AM' '9 AM' 9:30 09:30 9:59:00 10:00:00 \
        '1:00 PM' 25:10:00.5 100:00 '#1' 16:9
    ascends '-k -k' 10:00 9:30 text
    ascends '-k k' 0:59.9 1:23.45 10:00.0 1:00:00
    same '-k k:t' 13:00 13:00:00.0 '1:00 PM' 1pm ' 13:00' １３：００
    rejects 'mixes.*times of day' '-k k:t' 9:30 2024-01-31
    rejects 'mixes hours and minutes.*flag v' '-k k' 1:24 1:23.5
    rejects 'not a number' '-k k:n' 9:30
}

@test "times of day are computed on" {
    lines t,v 9:30,1 9:59:59.5,2 10:00,4 25:10,8 > in.csv
    csvgroup --agg min:t,max:t in.csv | gives t_min,t_max 9:30,25:10
    csvresample --time t --every 1h --tz Asia/Kolkata --agg sum:v in.csv |
        gives t,v_sum 09:00:00,3 10:00:00,4 25:00:00,8
    csvresample --time t --every 1d --origin 9:45 --agg sum:v in.csv |
        gives t,v_sum -14:15:00,1 09:45:00,14
    refuses 'no date.*months' csvresample --time t --every 1mo --agg count in.csv
    lines t 9:45 '10:20 AM' | csvmjoin -k t --asof backward --within 15min - in.csv |
        gives t,t_right,v 9:45,9:30,1 '10:20 AM,,'
    lines t 2024-01-31 > dates.csv
    refuses 'not of the kind' csvmjoin -k t --asof backward dates.csv in.csv
}

@test "dates as servers and some countries write them" {
    same '-k k:t --tz UTC' 2005-12-04T04:47:44Z 'Sun Dec 04 04:47:44 2005' 'Dec  4 04:47:44 2005' \
        '[Sun Dec 04 04:47:44.000 2005]' 'Sun Dec 4 04:47:44 UTC 2005' 'Sat Dec 3 11:47:44 PM EST 2005' \
        'Sun Dec 04 05:47:44 +0100 2005' 'Sun Dec 4 05:47:44 2005 +0100' '[04/Dec/2005:04:47:44 +0000]'
    same '-k k:t' 2019-04-01 'Apr 2019' 'April, 2019' 2019.04.01. '2019. 4. 1.' 01.04.2019.
    ascends '-k k' 2019.04.19. 'Jan 2024' 'Feb 2024' '#1'
    rejects 'not a time' '-k k:t' 'Dec 10 06:15:46'
}

@test "zone names are those of --tz, or have one usual meaning" {
    local day=2024-07-15
    same '-k k:t' ${day}T12:00Z "$day "{'08:00 EDT','7:00 AM EST','07:00 CDT','05:00 MST','06:00 MDT'} \
        "$day "{'04:00 PST','05:00 PDT','13:00 CET','14:00 CEST','21:00 JST','06:00 -0600 CST'}
    same '-k k:t --tz America/Chicago' ${day}T12:00Z "$day "{'06:00 CST','07:00 CDT','08:00 EDT'}
    same '-k k:t --tz Asia/Shanghai' ${day}T12:00Z "$day 20:00 CST"
    same '-k k:t --tz Asia/Manila' ${day}T12:00Z "$day 20:00 PST"
    same '-k k:t --tz Europe/Moscow' 2012-07-15T12:00Z '2012-07-15 16:00 MSK'
    ascends '-k k --tz America/Chicago' '2024-11-03 01:45 CDT' '2024-11-03 01:15 CST'
    for name in CST IST BST; do
        rejects 'zone name.*--tz' '-k k' "$day 12:00 $name"
    done
    rejects 'zone name.*--tz' '-k k --tz Europe/Berlin' "$day 12:00 IST"
}

# shellcheck disable=SC2016 # dollars
@test "a sign may stand apart from its amount" {
    ascends '-k k' '- £1,100.00' '- 5' 0 '+ $20.00' 21 '#1' '- 2 eggs'
    same '-k k:n' -5 '- 5' '- $5' '$ - 5'
}

@test "h orders sizes, and a ignores accents and case" {
    ascends '-k k:h' -1K 0 900 '1000 B' 1K 1.5k '900 KB' 1MiB '1500 MB' 2G 1T NA
    same '-k k:h' 1048576 1024K '1 MB' 1.0Mi
    rejects 'not a size' '-k k:h' '5 kg'
    ascends '-k k:a' Åberg Ärger émile Łukasz Øst Zola
    ascends '-k k:av' É2 e10
    same '-k k:ia' Émile EMILE $'e\xcc\x81mile'
}

@test "times with an offset do not mix with those without, unless --tz is given" {
    rejects 'in.csv:3: .*offset.*--tz' '-k k' 2024-01-31T10:00:00+01:00 2024-01-31T10:00:00
    rejects 'offset.*--tz' '-k k:t' '31 Jan 2024' '31 Jan 2024 10:00 EST'
    ascends '-k k' 2024-01-31T10:00:00+00:00 2024-01-31T11:00:00 2024-01-31T12:00:00Z
    lines t,a 2024-01-31T10:00:00+01:00,1 > l.csv
    lines t,a 2024-01-31T09:00:00,1 > r.csv
    refuses 'comparing.*offset.*--tz' csvmjoin -k t:t l.csv r.csv
    refuses 'comparing.*offset.*--tz' csvmjoin -k t --asof backward l.csv r.csv
    refuses 'comparing.*offset.*--tz' csvrecon -k t:t l.csv r.csv
    csvrecon -k t:t --right-tz UTC l.csv r.csv
    refuses 'origin.*--tz' csvresample --time t --every 1h --origin 2024-01-01T00:30 --agg count l.csv
    refuses 'origin.*--tz' csvresample --time t --every 1h --origin 2024-01-01T00:30+01 --agg count r.csv
}

@test "epochs of different lengths do not mix as times, unless --epoch is given" {
    rejects 'in.csv:3: .*epochs.*--epoch' '-k k:t' 1700000000.5 1700000000500
    rejects 'epochs' '-k k:t' 1700000000500000 1700000000500000000
    ascends '-k k:t --epoch ms' 1700000000 1700000000500
    ascends '-k k' 1700000000 1700000000500
    csvgroup --agg max:k in.csv | gives k_max 1700000000500
    lines t 1700000000500 > l.csv
    lines t,v 1700000000,9 1700009999,77 > r.csv
    refuses 'epochs.*--left-epoch' csvmjoin -k t --asof backward l.csv r.csv
    csvmjoin -k t --asof backward --within 1s --left-epoch ms --right-epoch s l.csv r.csv |
        gives t,t_right,v 1700000000500,1700000000,9
    refuses 'two units' csvmjoin -k t:t --left-epoch ms --right-epoch s l.csv r.csv
}

# shellcheck disable=SC2016 # dollars
@test "two currencies are neither added nor compared" {
    lines k,v 'a,$5' a,6 b,€7 'b,8 €' > in.csv
    csvgroup -k k --agg sum:v in.csv | gives k,v_sum a,11 b,15
    for function in sum mean max median; do
        refuses 'in.csv:4: .*both \$ and €' csvgroup --agg $function:v in.csv
    done
    lines t,v 1,£5 2,5% > in.csv
    refuses 'in.csv:3: .*both £ and %' csvresample --time t --every 10 --agg sum:v in.csv
    lines t,v '1,$5' > other.csv
    refuses 'no common measure' csvrecon -k t --tolerance v=0 in.csv other.csv
}

@test "--time-format honours each conversion, or is refused" {
    local format value
    while read -r format value; do
        same "-k k:t --time-format $format" 2024-12-30T00:00Z "$value"
    done <<'END'
%G-W%V-%u 2025-W01-1
%g/%V 25/01
%Y:%U:%a 2024:52:Mon
%Y:%W 2024:53
%C%y%j 2024365
%A_%F_%Z Monday_2024-12-30_GMT
%F_%H%Z 2024-12-30_09JST
%D_%H%p 12/30/24_12AM
%-d%B%Y 30december2024
END
    rejects 'not a time' '-k k:t --time-format %d_%m_%Y' 30_12_24
    rejects 'not a time' '-k k:t --time-format %a_%F' Tue_2024-12-30
    rejects 'not a time' '-k k:t --time-format %G_%V' 2024_53
    rejects 'zone name.*--tz' '-k k --time-format %F_%H%Z' 2024-12-30_09XYZ
    for format in %Y-%V %G %U %a %I:%M %F%p %H-%H %s%Y %Q %F%; do
        rejects 'time-format needs' "-k k --time-format $format" 1
    done
}

@test "--na matches a number by its value" {
    ascends '-k k:n --na -9999' -9999.5 -999 9999 99990 -9999.0
    same '-k k:n --na -9999,0' '' -9999.00 -9.999e3 0.0 '(9999)'
}

@test "--tz takes the zone from TZDIR, even one whose name looks like a rule" {
    mkdir zones
    cp /usr/share/zoneinfo/Asia/Tokyo zones/EST5EDT
    TZDIR=zones same '-k k:t --tz EST5EDT' '2024-01-31 10:00' 2024-01-31T01:00Z
    TZDIR=$PWD/zones same '-k k:t --tz EST5EDT' '2024-07-31 10:00' 2024-07-31T01:00Z
}

@test "a zone whose clocks changed only once has local mean time before that" {
    same '-k k:t --tz Africa/Abidjan' '1911-06-01 12:00' 1911-06-01T12:16:08Z
    same '-k k:t --tz Africa/Abidjan' '1912-06-01 12:00' 1912-06-01T12:00Z
}
