load helpers

# differs OPTION...: csvrecon on l.csv and r.csv, which must exit 1.
differs() {
    local status=0
    csvrecon "$@" l.csv r.csv || status=$?
    [ "$status" = 1 ]
}

@test "recon: applying the output to the left gives the right, on seeded tables" {
    python3 -B "$ROOT/tests/models/reconciling.py"
}

@test "recon: records, cells and counts" {
    lines k,a,b 1,x,y 2,x,y 3,x,y >l.csv
    lines 'B;K;a' '"y";1;x' 'z;3;p,q' 'y;4;x' >r.csv
    differs -k k | gives change,k,a,b removed,2,x,y old,3,x,y 'new,3,"p,q",z' added,4,x,y
    differs -k k --cells | gives change,k,column,old,new removed,2,,, 'changed,3,a,x,"p,q"' changed,3,b,y,z added,4,,,
    differs -k k --summary | gives change,count added,1 removed,1 changed,1 unchanged,1
    csvrecon -k k l.csv l.csv | gives change,k,a,b
}

@test "recon: within a key, identical records cancel and the rest pair off in order" {
    lines k,v m,1 m,2 m,3 m,2 >l.csv
    lines k,v m,8 m,2 m,9 >r.csv
    differs -k k | gives change,k,v old,m,1 new,m,8 old,m,3 new,m,9 removed,m,2
}

@test "recon: a large group in another order, in little memory" {
    numbered 100000 1 >l.csv
    { lines k,n 00000,new && tail -n +3 l.csv | tac; } >r.csv
    differs -k k -S 1K | gives change,k,n old,00000,0000000 new,00000,new
    no_temporary_files
}

@test "recon: a column on one side needs --ignore or --map" {
    lines id,ccy,note 1,EUR,x >l.csv
    lines ref,cur,seen 1,EUR,y >r.csv
    refuses "only l.csv has 'ccy', .*only r.csv has .*'cur'.*--ignore.*--map" csvrecon -k id --map id=ref l.csv r.csv
    refuses "differ: only r.csv has 'seen';" csvrecon -k id --map id=ref --map ccy=cur --ignore note l.csv r.csv
    csvrecon -k id --map id=ref --map ccy=cur --ignore note,seen l.csv r.csv | gives change,id,ccy,note
    refuses "no column 'nope'" csvrecon -k id --ignore nope l.csv l.csv
    csvrecon -k k <(lines k,v 1,2) <(lines k,v, 1,2,) | gives change,k,v
}

@test "recon: --tolerance compares exactly, as numbers" {
    lines k,v 1,0.1 2,1.00 3,NA 4,5 5, >l.csv
    lines 'k;v' '1;0,3' '2;1' '3;' '4;5,21' '5;0' >r.csv
    differs -k k --tolerance v=0.2 --cells | gives change,k,column,old,new 'changed,4,v,5,"5,21"' changed,5,v,,0
    refuses "'x' in column 'v' is not a number" csvrecon -k k --tolerance v=1 l.csv <(lines k,v 1,x)
}

@test "recon: --translate maps the left's codes, and keys before the sort" {
    lines from,to 978,EUR 840,USD >codes.csv
    lines k,ccy 1,978 2,840 3,GBP >l.csv
    lines k,ccy 1,EUR 2,EUR 3,GBP >r.csv
    differs -k k --translate ccy=codes.csv | gives change,k,ccy old,2,USD new,2,EUR
    differs -k ccy,k --sort --translate ccy=codes.csv | gives change,k,ccy added,2,EUR removed,2,USD
    refuses 'give --sort' csvrecon -k ccy --translate ccy=codes.csv l.csv r.csv
    lines 978,XEU >>codes.csv
    refuses 'codes.csv:4: .*another translation' csvrecon -k k --sort --translate ccy=codes.csv l.csv r.csv
    no_temporary_files
}

@test "recon: fields beyond the header are compared too" {
    lines k,v 1,a,x >l.csv
    lines k,v 1,a,y >r.csv
    differs -k k --ragged | gives change,k,v old,1,a,x new,1,a,y
}

@test "recon: trouble is status 2, never 1" {
    lines k 2 1 >l.csv
    lines k 3 >r.csv
    refuses 'l.csv:3: .*--sort' csvrecon -k k l.csv r.csv
    refuses 'empty' csvrecon -k k r.csv /dev/null
    refuses 'No such file' csvrecon -k k --sort r.csv missing.csv
    refuses 'No space' csvrecon -k k --sort l.csv r.csv -o /dev/full
}

@test "recon: a column has one partner, so that none goes uncompared" {
    lines k,v 1,a >l.csv
    lines k,c,d 1,x,a >r.csv
    refuses 'v=d .*paired already' csvrecon -k k --map v=c --map v=d l.csv r.csv
    refuses 'k=c .*paired already' csvrecon -k 1 --right-key 1 --map k=c --map v=d l.csv r.csv
    refuses 'v=k .*paired already' csvrecon -k k --map v=k --ignore c,d l.csv r.csv
    lines v,k a,1 >r.csv
    refuses "'v' of l.csv has no partner.*keys by name" csvrecon -k 1 l.csv r.csv
}

@test "recon: numbers of any length, and a large repeated key, agree with Python" {
    python3 -B "$ROOT/tests/models/tolerances.py"
    no_temporary_files
}

@test "recon: within a repeated key, numbers cancel only if all their digits agree" {
    lines k,v a,1.0000000000000001e60 a,5 a,NA a,inf b,1e999999999 c,inf >l.csv
    lines k,v a,Inf a, a,5.00 a,1.0000000000000002e60 b,10e999999998 c,-inf >r.csv
    differs -k k --tolerance v=1e-999999999 |
        gives change,k,v old,a,1.0000000000000001e60 new,a,1.0000000000000002e60 old,c,inf new,c,-inf
}

@test "recon: --map finds a key by its column, whatever the name looks like" {
    lines 'id:int,"Ä,b",v' 10,1,x 9,1,y >l.csv
    lines 'v,ref:str,c' x,10.0,1 z,9,1 >r.csv
    lines from,to y,z >codes.csv
    for keys in 'id:int:nr,Ä,b' -1:n,2; do
        for sort in '' --sort; do
            set -- $sort -k "$keys" --map ID:INT=ref:str --map ä,B=c
            differs "$@" | tail -n +2 | gives old,9,1,y new,9,1,z
            csvrecon "$@" --translate v=codes.csv <(cat l.csv) <(cat r.csv) >/dev/null
        done
    done
}

@test "recon: with no key, whole records are matched" {
    lines a,b 2,y 1,x 1,x 3.0,z >l.csv
    lines b,a x,1 z,3 >r.csv
    run -1 csvrecon --sort l.csv r.csv
    gives change,a,b removed,1,x removed,2,y added,3,z removed,3.0,z <<<"$output"
    refuses 'csvxsort -k a,b l.csv' csvrecon l.csv r.csv
    lines n,a,v 1,x,5 2,y,7 >l.csv
    lines n,c,v 8,x,5.01 9,y,7 >r.csv
    csvrecon --ignore n --map a=c --tolerance v=0.1 l.csv r.csv | gives change,n,a,v
    refuses 'no column is left' csvrecon --ignore n,a,v l.csv r.csv
}

@test "within a repeated key, an amount cancels one with its own sign or with none" {
    # shellcheck disable=SC2016 # dollars
    lines k,v 'a,$5' 'a,$7' >dollars.csv
    lines k,v a,7 a,5.0 >bare.csv
    lines k,v a,€7 a,€5 >euros.csv
    csvrecon -k k --tolerance v=0 dollars.csv bare.csv | gives change,k,v
    refuses 'no common measure' csvrecon -k k --tolerance v=0 dollars.csv euros.csv
}

@test "recon: a tolerance with a unit compares times, in any spelling" {
    lines 'id;day' '1;17.05.2024' '2;18.05.2024' '3;' '4;NA' '5;01.06.2024' '5;02.06.2024' >l.csv
    lines id,day 1,05/17/2024 2,05/20/2024 3,05/01/2024 4, 5,06/02/2024 5,06/01/2024 >r.csv
    run -1 csvrecon -k id --tolerance day=0s --cells l.csv r.csv
    lines "${lines[@]:1}" | gives 'changed;2;day;18.05.2024;05/20/2024' 'changed;3;day;;05/01/2024'
    run -1 csvrecon -k id --sort --tolerance day=2d --cells l.csv r.csv
    lines "${lines[@]:1}" | gives 'changed;3;day;;05/01/2024'
    csvrecon -k id --tz Europe/Berlin --tolerance t=1d <(lines id,t 1,2024-10-27) <(lines id,t 1,2024-10-28)
    lines id,t 1,2024-05-01T12:00+02:00 >l.csv
    csvrecon -k id --tolerance t=0s l.csv <(lines id,t 1,2024-05-01T10:00Z)
    refuses '--tz' csvrecon -k id --tolerance t=0s l.csv <(lines id,t 1,2024-05-01T10:00)
    refuses ":2: 'soon'.* is not a time" csvrecon -k id --tolerance t=0s l.csv <(lines id,t 1,soon)
    refuses 'without a unit' csvrecon -k id --tolerance t=1s <(lines id,t 1,5) <(lines id,t 1,6)
    refuses 'l.csv:2: .*give --tolerance a unit' csvrecon -k id --tolerance t=0 l.csv l.csv
    refuses 'such as 0s or 2d' csvrecon -k id --tolerance t=1mo l.csv l.csv
}

@test "recon: under a tolerance, the same bytes differ if the files read them differently" {
    lines id,v,t 1,1.250,03/04/2024 2,7,05/05/2024 >f.csv
    run -1 csvrecon -k id --left-dates dmy --right-dates mdy --tolerance t=0s --cells f.csv f.csv
    lines "${lines[@]:1}" | gives changed,1,t,03/04/2024,03/04/2024
    run -1 csvrecon -k id --cells --tolerance v=0 <(lines id,v 1,1.250 2,9.5) <(lines 'id;v' '1;1.250' '2;9,5')
    lines "${lines[@]:1}" | gives changed,1,v,1.250,1.250
}

@test "recon: pairs in one option, or named from the right, are answered with what to type" {
    lines id,a,b 1,2,3 >l.csv
    lines id,x,y 1,2,3 >r.csv
    refuses 'repeat --map' csvrecon -k id --map a=x,b=y l.csv r.csv
    refuses "left file's name comes before" csvrecon -k id --map a=x --map b=y --tolerance x=0 l.csv r.csv
    refuses 'repeat the option' csvrecon -k id --tolerance a=0,b=0 l.csv l.csv
}

@test "csvrecon: --sort refuses wrong columns before it sorts" {
    # The sort would fail on the last row, far below the header.
    { numbered 200000 1000 && echo 1,2,3; } >l.csv
    lines k,m 1,2 >r.csv
    refuses "no column 'z'" csvrecon --sort -k k --map n=z l.csv r.csv
    refuses "no column 'z'" csvrecon --sort -k k --map n=z - r.csv <l.csv
    refuses 'the columns differ' csvrecon --sort -k k l.csv r.csv
    refuses "no column 'z'" csvrecon --sort -k k --ignore z l.csv l.csv
    refuses 'tolerance needs a number' csvrecon --sort -k k --tolerance n=x l.csv l.csv
}
