load helpers

# bodies FILE...: their records without the headers.
bodies() {
    tail -q -n +2 -- "$@"
}

@test "split: -l gives whole files in order, and prints their names" {
    printf '\xef\xbb\xbfk,v\r\n1,"a\r\n2,b"\r\n\r\n3,9"\n4,d' | csvsplit -l 2 -p o/p | gives o/p000000001.csv o/p000000002.csv
    cmp o/p000000001.csv <(printf '\xef\xbb\xbfk,v\r\n1,"a\r\n2,b"\r\n3,9"\r\n')
    cmp o/p000000002.csv <(printf '\xef\xbb\xbfk,v\r\n4,d\r\n')
    lines k 1 | csvsplit -0 -l 1 | cmp - <(printf 'part-000000001.csv\0')
}

@test "split: -b keeps pieces within the size, and a larger record alone" {
    numbered 50000 97 >in.csv
    csvsplit -b 100K in.csv >names
    [ "$(wc -l <names)" = 7 ]
    [ -z "$(find . -name 'part-*' -size +102400c)" ]
    bodies part-* | cmp - <(bodies in.csv)
    lines k 1 123456789 2 3 | csvsplit -b 6 -p s | xargs cat | gives k 1 k 123456789 k 2 3
}

@test "split: -n makes that many pieces, from a regular file only" {
    numbered 1000 97 >in.csv
    csvsplit -n 8 in.csv | xargs grep -hc . | sort -u | gives 126
    lines k 1 2 >few.csv
    csvsplit -n 5 -p few- few.csv | xargs cat | gives k 1 k 2
    refuses 'regular file' csvsplit -n 2 -p p < <(cat in.csv)
}

@test "split: a header alone gives one piece, and zero bytes none" {
    lines k,v | csvsplit -l 5 | xargs cat | gives k,v
    [ -z "$(csvsplit -l 5 -p e </dev/null)" ]
}

@test "split: a prefix in use is refused, and a bad record leaves no partial piece" {
    lines k 1 >part-000000007.csv
    refuses 'part-000000007.csv.*-p' csvsplit -l 1 part-000000007.csv
    lines k 1 2 3 '"4' >bad.csv
    refuses 'bad.csv:5' csvsplit -l 2 -p o/ bad.csv
    cat o/* | gives k 1 2
    refuses 'bad.csv:5' csvsplit -k k --by-value -p v/ bad.csv
    [ -z "$(ls -A v)" ]
    refuses 'File too large' limited -f 1 csvsplit -l 9999 -p f/ <(numbered 999 7)
    no_temporary_files
}

@test "split: the spelled-out polyphase pipeline equals csvxsort" {
    generate orders 5000 >in.csv
    csvsplit -0 -b 16K -p t/part in.csv | xargs -0 -P 4 -n 1 csvsortrun -k day --runs t/runs >/dev/null
    csvmerge -k day --tapes 6 --plan t/runs/* | sh | cmp - <(csvxsort -k day in.csv)
}

@test "split: byte ranges end at true record ends, and sort into one directory" {
    { lines k,v && seq 300 | awk '{ print $1 % 7 ",\"x\n" $1 ",y\n\"" }'; } >in.csv
    csvsplit --ranges -n 7 in.csv >ranges
    [ "$(wc -l <ranges)" = 7 ]
    while read -r range; do csvsplit --range "$range" in.csv | bodies; done <ranges | cmp - <(bodies in.csv)
    csvsplit --ranges -b 500 in.csv | xargs -P 3 -I @ csvsortrun -k k --range @ --runs runs in.csv >/dev/null
    csvmerge -k k runs/* | cmp - <(csvxsort -k k in.csv)
    refuses 'byte 6: no record starts' csvsplit --range 6-20 in.csv
    lines k 1 2,3 >wide.csv
    refuses 'wide.csv: byte 4: .*--ragged' csvsplit --range 2-8 wide.csv
    gzip in.csv
    refuses compressed csvsplit --ranges -n 2 in.csv.gz
}

@test "split: --by-value names are safe and distinct" {
    lines k ab AB '""' ../x .hidden -rf "\$(touch hit)" 'a b' ab | csvsplit -k k --by-value -p o/ |
        gives o/%24%28touch%20hit%29.csv o/%2Drf.csv o/%2E.%2Fx.csv o/%2Ehidden.csv o/%empty.csv o/AB.csv o/a%20b.csv o/ab.csv
    gives k ab ab <o/ab.csv
    long=$(printf 'x%.0s' {1..300})
    lines k "${long}1" "${long}2" | csvsplit -k k --by-value -p l/ | awk '{ print length }' | gives 126 126
    lines a,b x,y '"x,y",' | csvsplit -k a,b --by-value -p m/ | gives m/x%2Cy,%empty.csv m/x,y.csv
}

@test "split: --by-value keeps letters of any script, and cuts a name between them" {
    lines k AAPL Zürich 東京 '€5' $'\xfc' $'a\xe2\x80\xaeb' | csvsplit -k k:s --by-value -p o/ |
        gives o/%E2%82%AC5.csv o/%FC.csv o/AAPL.csv o/Zürich.csv o/a%E2%80%AEb.csv o/東京.csv
    lines k "$(printf 'é%.0s' {1..100})" | csvsplit -k k --by-value -p l/ | sed 's/=.*//' |
        gives "l/$(printf 'é%.0s' {1..43})"
}

@test "split: --by-value makes no piece if one's name is taken meanwhile" {
    feed() {
        lines k AB ab && seq 200000 | sed 's/.*/AB/'
        eventually compgen -G 'o/.csvtape-*' >/dev/null
        echo other >o/ab.csv
    }
    refuses 'o/ab.csv: the name is taken.*case' csvsplit -k k --by-value -p o/ < <(feed)
    find o -mindepth 1 | gives o/ab.csv
    gives other <o/ab.csv
}

@test "split: --by-width takes a duration, and names pieces by their start" {
    lines t 2024-06-01T00:30 2024-05-31T23:00 '' '1 May 2024' >in.csv
    csvsplit -k t --by-width 1mo -p m/ in.csv | gives m/2024-05-01.csv m/2024-06-01.csv m/empty.csv
    gives t 2024-05-31T23:00 '1 May 2024' <m/2024-05-01.csv
    csvsplit -k t --by-width 12h -p h/ in.csv |
        gives h/2024-05-01T00:00:00.csv h/2024-05-31T12:00:00.csv h/2024-06-01T00:00:00.csv h/empty.csv
    lines t 1717196400000 | csvsplit -k t --by-width 1d -p u/ | gives u/2024-05-31.csv
    lines t 1717196400000 | csvsplit -k t --by-width 1d --tz Europe/Berlin -p z/ | gives z/2024-06-01.csv
    lines t 90000 | csvsplit -k t --by-width 1h --epoch s -p e/ | gives e/1970-01-02T01:00:00Z.csv
    refuses 'give --tz' csvsplit -k t --by-width 1d -p x/ <(lines t 2024-05-31T23:00+02:00)
    refuses 'or a duration' csvsplit -k t --by-width 0d -p x/ in.csv
}

@test "split: --by-value names equal keys alike" {
    lines k 1.0 1 01e0 NA | csvsplit -k k:n --by-value -p n/ | gives n/%empty.csv n/1.csv
    lines k Ab aB | csvsplit -k k:i --by-value -p i/ | gives i/ab.csv
    lines k 7 007 | csvsplit -k k --by-value -p u/ | gives u/007.csv u/7.csv
}

@test "split: --by-value takes more keys than memory and descriptors hold" {
    numbered 12000 4000 >in.csv
    limited -n 20 csvsplit -S 1K -k k --by-value -p o/ in.csv >names
    [ "$(wc -l <names)" = 4000 ]
    xargs tail -q -n +2 <names | cmp - <(sorted_by_k in.csv | bodies)
    no_temporary_files
}

@test "split: --by-hash is XXH3 of the key bytes, in either direction" {
    lines k a b c d 1 2 2024-01-31 '' a >in.csv
    csvsplit -k k --by-hash 4 -p o/ in.csv | xargs -n 1 paste -s -d ' ' | gives 'k c' 'k 2024-01-31' 'k a b d 1  a' 'k 2'
    csvsplit -k -k --by-hash 4 -p r/ in.csv >/dev/null
    diff -r o r
}

@test "split: --by-range pieces sort to the whole, and the bounds can be given back" {
    generate orders 4000 >in.csv
    csvsplit -k customer,-amount --by-range 5 -p o/ in.csv >names
    [ "$(wc -l <names)" = 5 ]
    while read -r name; do csvsortrun -k customer,-amount "$name" | bodies; done <names |
        cmp - <(csvxsort -k customer,-amount in.csv | bodies)
    csvsplit -k customer,-amount --by-range 5 --print-bounds in.csv >bounds.csv
    csvsplit -k customer,-amount --bounds bounds.csv -p b/ < <(cat in.csv) >/dev/null
    diff -r o b
    lines k 5 3 >bounds.csv
    refuses 'bounds.csv:3.*out of order' csvsplit -k k --bounds bounds.csv -p x/ <(lines k 1)
    refuses 'no column .n.' csvsplit -k n --bounds bounds.csv -p x/ <(lines n 1)
}

@test "split: --by-range is balanced on skewed keys" {
    awk 'BEGIN { srand(1); print "k,v"; for (i = 0; i < 200000; i++) print int(1 / (rand() + 1e-6) ^ 0.5 * 100) "," i }' >in.csv
    csvsplit -k k --by-range 16 in.csv | xargs wc -c |
        awk '$2 != "total" { n++; sum += $1; if ($1 > most) most = $1 } END { exit !(n == 16 && most < 1.25 * sum / n) }'
}

@test "split: --by-width names sort in key order" {
    lines v 1050 -3 99.99 '' 100 -100.01 0 >in.csv
    csvsplit -k v --by-width 100 -p o/ in.csv | sed 's/.*[_/]//' | gives -200.csv -100.csv 0.csv 100.csv 1000.csv empty.csv
    bodies o/* | gives -100.01 -3 99.99 0 100 1050 ''
    lines v 0.3 0.29 | csvsplit -k -v --by-width 0.1 -p d/ | sed 's/.*_//' | gives 0.3.csv 0.2.csv
    refuses 'not a number' csvsplit -k v --by-width 1 -p x/ <(lines v one)
}

# shellcheck disable=SC2016
@test "split: --exec pipes whole pieces, side by side, and names a failure" {
    numbered 30000 97 >in.csv
    csvsplit -l 10000 -S 100K --exec 'cat >"$CSV_PIECE.out"' in.csv
    bodies part-*.out | cmp - <(bodies in.csv)
    mkfifo meet
    lines k 1 2 | timeout 20 csvsplit -l 1 -j 2 --exec 'case $CSV_PIECE in *1.csv) cat meet ;; *) cat >meet ;; esac' | gives k 2
    csvsplit -l 20000 -j 1 --exec 'head -n 1' in.csv | gives k,n k,n
    refuses 'status 3 on part-000000002' csvsplit -l 10000 -j 1 --exec '[ $CSV_PIECE != part-000000002.csv ] || exit 3' in.csv
    no_temporary_files
}

@test "split: modes that do not go together are refused" {
    refuses 'give one of' csvsplit -l 1 -b 1
    refuses 'with -k' csvsplit --by-value
    refuses 'go with' csvsplit -k k --by-value --exec cat
    refuses 'drop -o' csvsplit -l 1 -o out
}

@test "split: a number too large to spell is not named as an empty value" {
    lines k inf 1e400 NA | csvsplit -k k:n --by-value | sed 's/=[0-9a-f]*/=/' |
        gives part-%empty.csv part-number=.csv part-number=.csv
}
