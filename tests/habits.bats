load helpers

tools() {
    find "$BUILD/bin" -type f -perm -u+x -printf '%f\n'
}

@test "habits: sort's -t, -s, --parallel and -S 50%, and xsv's --no-headers, are accepted" {
    lines 'b:1,5' 'a:2,5' 'b:0,5' >in
    csvxsort -t: -s --parallel=2 -S 50% --no-headers -k1,1 in | gives 'a:2,5' 'b:1,5' 'b:0,5'
    csvsortrun --field-separator : --stable --buffer-size 1% --temporary-directory . -H -k 1 in |
        gives 'a:2,5' 'b:1,5' 'b:0,5'
    csvgroup -t : --no-headers --agg count in | gives 3
    refuses 'up to 100%' csvxsort -S 101% in
    refuses 'above 0%' csvxsort -S 0% in
    refuses 'a size such as' csvsplit -b 50% in
}

@test "habits: a share of memory is passed on in bytes" {
    csvxsort --explain -S 50% in | grep -e "-S $(($(getconf _PHYS_PAGES) * $(getconf PAGESIZE) / 2)) " >/dev/null
}

@test "habits: what means something else here is answered with what to type" {
    lines a,b 1,2 >in
    mkdir 'my data'
    refuses 'type -k COLUMN:n$' csvxsort -nr in
    refuses 'type -k COLUMN:r' csvxsort -r in
    refuses 'type -k COLUMN:r' csvmerge --reverse in
    refuses 'type csvmerge --check' csvxsort -c in
    refuses 'see csvwatch --help' csvwatch -r . -- true
    refuses 'type -k 2:n$' csvxsort -k2n in
    refuses 'type -k 2:vr$' csvxsort -H -k2,2Vr in
    for command in csvxsort csvmerge 'csvsplit -l 1' 'csvgroup --agg count' 'csvrecon in' \
        'csvmjoin -k a --sort in' 'csvload --table t db' 'csvdsort -k a --work w --parallel :'; do
        # shellcheck disable=SC2086 # it has several words
        refuses "as in '[^']*my data'/\*.csv" $command 'my data'
    done
}

@test "habits: a near miss gets the nearest option, column, aggregate or function" {
    lines timestamp,speed,spend,id 1,2,3,4 >in
    refuses 'did you mean --unique\?' csvxsort --unqiue in
    refuses 'did you mean --output\?' csvxsort --ouptut=x in
    refuses 'did you mean --left-skip\?' csvmjoin --left-skp 1 in in
    refuses 'did you mean --no-header or --no-quotes\?' csvxsort --no- in
    refuses "did you mean 'speed'\?" csvxsort -k id,-Speeed:n in
    refuses "did you mean 'timestamp'\?" csvresample --time time --thin 1 in
    refuses "did you mean 'speed'\?" csvgroup --agg sum:spede in
    refuses "did you mean 'median'\?" csvgroup --agg meidan:speed in
    refuses "did you mean 'round'\?" csvcalc --where 'rond(speed) > 1' in
    refuses "did you mean 'speed'\?" csvcalc --where 'sped > 1' in
}

@test "habits: nothing is suggested for a word that is near nothing" {
    lines id,speed 1,2 >in
    refuses 'see csvxsort --help$' csvxsort --frobnicate in
    refuses "'speed'$" csvxsort -k to in
    refuses "'speed'$" csvxsort -k "$(printf 'x%.0s' {1..200})" in
}

@test "habits: a message is signed by the tool that was typed" {
    lines k 1 x >in
    refuses '^csvxsort: in:3' csvxsort -k k:n in
    refuses '^csvsortrun: in:3' csvsortrun -k k:n in
    refuses '^csvdsort: .*no column' csvdsort -k z --work w --parallel : in
    run -2 csvmjoin --sort -k k:n in in
    lines "${lines[@]}" | grep 'in:3' | cut -d : -f 1 | uniq | gives csvmjoin
    numbered 9 9 | csvxsort -v --run-rows 1 --tapes 3 2>&1 >/dev/null | cut -d : -f 1 | uniq | gives csvxsort
    run csvsplit -l 1 --exec 'csvxsort -k z' in
    [[ ${lines[0]} == csvxsort:* ]]
}

@test "help: the example comes first, and the shared options last" {
    csvgroup --help >help
    grep -oE '^(usage|Example|Options|Key flags|Aggregates|Shared options)' help |
        gives usage Example Options 'Key flags' Aggregates 'Shared options'
    grep -q '^  count, distinct, sum' help
    csvxsort --help | sed -n 's/^  \([a-z]\)  .*/\1/p' | gives s i a v n t h r
    csvcalc --help | grep -A 1 '^Functions' | grep '^  abs, round' >/dev/null
    csvwatch --help | grep -oE '^(Key flags|Shared options)' | gives 'Shared options'
}

@test "help: every tool's example runs" {
    local tool example
    mkdir incoming
    lines id,time,speed V8,2024-05-12T12:00Z,250 V7,2024-05-12T12:01Z,9 >events.csv
    lines id,owner V7,x >owners.csv
    csvxsort -k id,time events.csv | tee more.csv copy.csv >sorted.csv
    for tool in $(tools); do
        example=$("$tool" --help | sed -n '/^Example:/,/^$/s/^  //p')
        [[ $example == "$tool "* ]] || { echo "no example in $tool" && return 1; }
        PARALLEL_HOME=$TMPDIR sh -ec "${example/node1,node2/:}" >/dev/null
    done
}

@test "habits: the options of Miller, SQL and pandas are answered with ours" {
    lines a,b 1,2 >in
    refuses 'type --limit N$' csvxsort --head 3 in
    refuses 'type --limit N$' csvcalc --head=3 in
    refuses 'pipe to csvcalc --limit' csvwindow --head 3 in
    csvgroup --head 1 in | gives a,b 1,2
    csvxsort --header --lim 1 in | gives a,b 1,2
    refuses 'type --where' csvcalc --filter 'a > 0' in
    refuses 'type --select' csvcalc -f a in
    refuses 'with --by$' csvgroup -g a in
    refuses 'with --by$' csvwindow --partition-by a in
    refuses 'with -k$' csvmjoin --on a in in
    refuses '--agg count,sum:COLUMN$' csvgroup -k a -f b in
    refuses '--type left$' csvmjoin -k a --left in in
    refuses '--every 5min$' csvresample --time a -i 1h in
    refuses 'type -k -COLUMN$' csvxsort -k 'a DESC' in
    refuses 'Etc/GMT-2 for' csvxsort --tz +02:00 in
    refuses 'put -- before the command' csvwatch . csvxsort --union
}

@test "habits: an option that would forget its first value may not be repeated" {
    lines k,v 1,- 2,x >in
    refuses "--na is given twice, as '-' and as 'x'.*commas" csvgroup --na - --na x --agg sum:v in
    refuses '--comment is given twice' csvcalc --comment '#' --comment // in
    refuses '--output is given twice' csvxsort -o a -o b in
    refuses '--files-from is given twice' csvxsort --files-from a --files-from b
    refuses '--left-na is given twice' csvrecon --left-na a --left-na b in in
    csvgroup --na -,x --na -,x --agg count:v in | gives v_count 0
    csvrecon -k k --sort --na a --left-na b --comment '#' --right-comment // in in | gives change,k,v
}

@test "habits: aggregates and expressions written as in SQL or awk are shown their form" {
    lines size,t 1,2024-05-01T09:30 >in
    refuses "write 'sum:size'$" csvgroup --agg 'SUM(size)' in
    refuses "write 'count'$" csvgroup --agg 'sum:size,n=count(*)' in
    refuses "write 'distinct:size'$" csvgroup --agg 'count(distinct size)' in
    refuses "write 'sum'$" csvgroup --agg 'sum(' in
    refuses 'contains\(x' csvcalc --where "t like '2%'" in
    refuses 'contains\(x' csvcalc --where "t not like '2%'" in
    refuses 'x is empty' csvcalc --where 't is not null' in
    refuses 'x is empty' csvcalc --where 't = NULL' in
    refuses 'leave out the \$, as in .\[size\]' csvcalc --where "\$size > 1" in
    refuses 'strftime\(t, "%H"\)' csvcalc --where 'hour(t) = 9' in
    csvcalc --where 'strftime(t, "%H") = 9' --add 'd=strftime(t, "%u")' --select d in | gives d 3
}
