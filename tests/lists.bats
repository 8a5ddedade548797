# Lists in options, and the small side files.

load helpers

setup() {
    enter_sandbox
    lines 'id,"net, EUR","a:b,""c""",9"' 1,10,y,3 2,9,x,2 3,100,z,1 >in.csv
}

ids() {
    csvxsort "$@" | tail -n +2 | cut -d , -f 1 | paste -sd ' '
}

@test "lists: a key's name may be quoted, with or without its flags" {
    local list
    for list in '"net, EUR"' '"net, EUR",id' ' "NET, eur" ,"id"' '"a:b,""c"""' '"2"' 'net, EUR' 'a:b,"c",id'; do
        ids -k "$list" in.csv | gives '2 1 3'
    done
    for list in '"net, EUR:sr"' '"net, EUR":sr,id' '-"net, EUR":s' '"-net, EUR:s"' '-net, EUR:s,id'; do
        ids -k "$list" in.csv | gives '2 3 1'
    done
    refuses 'no column .*id,2' csvxsort -k '"id,2"' in.csv
    refuses 'bad flags' csvxsort -k '"net, EUR":q' in.csv
    refuses 'no column .*"net' csvxsort -k '"net, EUR' in.csv
}

@test "lists: a name with quotes in it needs no more" {
    ids -k '9",id' in.csv | gives '3 2 1'
    lines 'id,q,"""q""","""r",s"' 1,1,2,1,2 2,2,1,1,1 >odd.csv
    ids -k '"q"' odd.csv | gives '2 1'
    ids -k '"r,s"' odd.csv | gives '2 1'
}

@test "lists: --agg takes quoted items and quoted names" {
    lines 'k,"n, E","w:1,2"' a,1,1 a,4,2 >in.csv
    csvgroup -k k --agg 'sum:"n, E","max:n, E",min:n, E,"count",wmean:"n, E":"w:1,2","wmean:n, E:w:1,2"' in.csv |
        tail -n 1 | gives a,5,4,1,2,3,3
    refuses 'no column' csvgroup -k k --agg '"sum:k,count"' in.csv
}

@test "lists: --na takes a quoted word with a comma" {
    lines k,v 'a,"none, yet"' 'a,?' 'a,"x""y"' 'a,"""z"' a,-1 a,2 >in.csv
    csvgroup -k k --agg sum:v --na 'x"y,, ? , "None, yet",-1,"z' in.csv | gives k,v_sum a,2
    refuses 'none, yet.* not a number' csvgroup -k k --agg sum:v --na 'none, yet' in.csv
    lines k,v a,NA >in.csv
    refuses 'not a number' csvgroup -k k --agg sum:v --na '' in.csv
}

@test "lists: --ignore and the keys of two inputs may be quoted" {
    lines '"k,1",v,"x,y"' a,1,2 >l.csv
    lines '"k,1",v,"p,q"' a,1,3 >r.csv
    csvrecon -k '"k,1"' --sort --ignore '"x,y","p,q"' l.csv r.csv
    csvmjoin -k '"k,1":s' --sort l.csv r.csv | tail -n 1 | gives a,1,2,1,3
}

@test "side files: the advice on bounds out of order sorts them" {
    local options advice
    lines 'a;b;c' '1;2;3' >in.csv
    for options in '-k -3:n' '-H -k 3:nr'; do
        if [[ $options == -H* ]]; then lines 1 5 >bounds.csv && sed -i 1d in.csv; else lines c 1 5 >bounds.csv; fi
        # shellcheck disable=SC2086
        set -- csvsplit $options -d ';' --bounds
        run -2 "$@" bounds.csv -p x/ in.csv
        advice=${output##*first: }
        [[ $advice != *' -d '* ]]
        eval "$advice" >sorted.csv
        tail -n 2 sorted.csv | gives 5 1
        "$@" sorted.csv -p "p${#options}/" in.csv | wc -l | gives 3
    done
}

@test "side files: they are read as any input is" {
    printf '\xef\xbb\xbffrom;to\r\n9";"a\nb"\r\n x ;y\r\n' >codes.csv
    gzip -k codes.csv
    lines k,v '1,9"' '2, x ' >l.csv
    lines k,v '1,"a' 'b"' 2,y >r.csv
    csvrecon -k k --translate v=codes.csv.gz l.csv r.csv
    lines ' x ;z' >>codes.csv
    refuses 'codes.csv:5: ' csvrecon -k k --translate v=codes.csv l.csv r.csv
    lines v '9"' | gzip >bounds.gz
    csvsplit -k v:s --bounds bounds.gz -p p/ l.csv | tail -n 1 | xargs cat | gives k,v '1,9"'
}
