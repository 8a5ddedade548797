# Under --sort, faults that are found after the sort still name the user's file and line.
load helpers

@test "origins: a bad number under --tolerance, in a file, a pipe and a relayed pipe" {
    lines Title k,v,note 'c,1,"two' 'lines"' '' b,2, a,oops, d,4, >l.csv
    lines k,v,note a,1, >r.csv
    gzip -k l.csv
    set -- csvrecon -q --sort -k k --tolerance v=1
    refuses " l.csv:7: 'oops'" "$@" l.csv r.csv
    refuses " l.csv.gz:7: 'oops'" "$@" r.csv l.csv.gz
    refuses " stdin:7: 'oops'" "$@" - r.csv <l.csv
    refuses " /dev/fd/[0-9]+:7: 'oops'" "$@" <(cat l.csv) r.csv
    refuses " /dev/fd/[0-9]+:7: 'oops'" "$@" --right-key k r.csv <(cat l.csv.gz)
    no_temporary_files
}

@test "origins: rejects have each record's own line, repeats too, in any memory" {
    awk 'BEGIN { print "k,v"; for (n = 0; n < 60000; n++) print n * 7919 % 9000 "," (n % 7 ? n : "x" n % 2) }' >l.csv
    lines k,v >r.csv
    grep -n x l.csv | sed 's/:/,/' >wanted
    for options in '' '-S 1M' '-S 1M --right-key 1'; do
        for left in l.csv -; do
            rm -f bad
            # shellcheck disable=SC2086 # several words
            run -1 csvrecon --sort --summary $options -k k --tolerance v=1 --rejects bad "$left" r.csv < <(cat l.csv)
            cut -d, -f2,4- bad | tr -d '"' | sort -n | cmp - wanted
            cut -d, -f1 bad | uniq | gives "${left/#-/stdin}"
        done
    done
    no_temporary_files
}

@test "origins: a second spelling, and a time in the wrong unit" {
    lines k,a 3,x 2,x 1,x >l.csv
    lines k,b 9,y 1.0,y 5,y 0,y 0,z >r.csv
    refuses "l.csv:4: '1' .* '1.0' at r.csv:3;" csvmjoin --sort -k k l.csv r.csv
    refuses "stdin:4: '1' .* at /dev/fd/[0-9]+:3;" csvrecon --sort --map a=b -k k - <(cat r.csv) <l.csv
    lines t,a 2700000000 1700000002 1700000001 | sed '2,$s/$/,x/' >l.csv
    lines t,b 1700000000,y >r.csv
    refuses 'l.csv:2: .*unit' csvmjoin --sort -k t --asof backward --within 1s l.csv r.csv
    refuses 'stdin:2: .*unit' csvmjoin --sort -k t --asof backward --within 1s - r.csv < <(cat l.csv)
}

@test "origins: records that were translated" {
    lines Title k,v c,1 b,oops a,3 >l.csv
    lines k,v 1,1 >r.csv
    lines old,new a,1 b,2 >codes.csv
    refuses "l.csv:4: 'oops'" csvrecon --sort -k k --translate k=codes.csv --tolerance v=1 l.csv r.csv
    refuses "l.csv:3: 'c' .*not a number" csvrecon --sort -k k:n --translate k=codes.csv l.csv r.csv
}
