# The public interface of lib/. In the output, $ is a line feed, ^ a CR and @ a NUL.
# shellcheck disable=SC2016

load helpers

records() {
    "$BUILD/unit/records" "$@"
}

@test "library: the manual's example builds against the installed files" {
    env -u MAKEFLAGS make -s -C "$ROOT" -o all BUILD="$BUILD" PREFIX="$PWD/usr" install
    sed -n '/^#include/,/^\.Ed/{/^\.Ed/!p;}' usr/share/man/man3/csvtape.3 | sed 's/\\e/\\/g' >column.c
    local flags compile=(cc)
    [ -z "${CSVTAPE_SANITIZED-}" ] || compile=(clang "-fsanitize=$CSVTAPE_SANITIZED")
    [ -z "${CSVTAPE_MUSL-}" ] || compile=(musl-gcc -isystem "$CSVTAPE_MUSL" "-L$CSVTAPE_MUSL")
    read -ra flags < <(PKG_CONFIG_PATH=usr/lib/pkgconfig pkg-config --cflags --libs csvtape)
    "${compile[@]}" -std=c99 -Wall -Wextra -pedantic -Werror -o column column.c "${flags[@]}"
    lines 'id;name' '1;"a;""b"""' 2 '3;c' >in.csv
    ./column name in.csv | gives 'a;"b"' '' c
    refuses 'no column age' ./column age in.csv
    lines '4;"d' >>in.csv
    refuses 'in.csv: line 5: the quote' ./column name in.csv
    "${compile[@]}" -shared -fPIC -o column.so column.c "${flags[@]}"
}

@test "library: every exported symbol has the prefix, and there are under 2,000 lines" {
    # Names that begin with two underscores are the sanitizers'.
    nm -g -P --defined-only "$BUILD/libcsvtape.a" | awk 'NF > 1 && !/^_?__/ { print $1 }' >exported
    grep -qx csvtape_open exported
    run -1 grep -v '^csvtape_' exported
    (($(cat "$ROOT"/lib/* | wc -l) < 2000))
}

@test "library: quoted values read back, and a header reads as a record does" {
    records
}

@test "library: quoted line breaks, stray quotes, blanks, NULs and uneven rows" {
    printf '\n"a\nb",c\n"1\r\n""2""", 9" \n\n  "x" ,y\0z,w\nlast' | records '' - |
        gives '2:[a$b][c]' '4:[1^$"2"][ 9" ]' '7:[x][y@z][w]' '8:[last]'
    lines a '' b | records '' - | gives '1:[a]' '2:[]' '3:[b]'
    [ -z "$(records '' /dev/null)$(lines '' '' | records -H '' -)" ]
}

@test "library: a BOM, line ends and delimiters, with and without a header" {
    local end header
    for header in '' -H; do
        for end in '\n' '\r\n' '\r'; do
            printf '\xef\xbb\xbf"a"|b%b1,5|"2"%b3|4' "$end" "$end" | records $header '' - |
                gives '1:[a][b]' '2:[1,5][2]' '3:[3][4]'
        done
        printf 'a\tb\n\t"2"\n' | records $header '' - | gives '1:[a][b]' '2:[][2]'
        lines sep=: a,b:c 1:2 | records $header '' - | gives '2:[a,b][c]' '3:[1][2]'
        lines 'a,b c' | records $header ' ' - | gives '1:[a,b][c]'
    done
}

@test "library: lines stay right over many blocks, up to a fault" {
    awk 'BEGIN { print "n,v"; for (n = 2; n < 200000; n += 2) printf "%d,\"a\nb\"\n", n; print "\"x\ny\",\"z\"!" }' >in.csv
    awk 'BEGIN { print "1:[n][v]"; for (n = 2; n < 200000; n += 2) printf "%d:[%d][a$b]\n", n, n }' >wanted
    lines 'line 200001: text follows the closing quote of the field that begins here' >>wanted
    records '' in.csv | cmp - wanted
    records '' - < <(cat in.csv) | cmp - wanted
}

@test "library: a record from a pipe is delivered before the next arrives" {
    # shellcheck disable=SC2094
    { lines a,b 1,2 && eventually grep -qs '^2:' out && lines 3,4; } | records '' - >out
    gives '1:[a][b]' '2:[1][2]' '3:[3][4]' <out
}

@test "library: faults come back as errors" {
    lines a,b 1,2 '3,"4' 5 | records '' - |
        gives '1:[a][b]' '2:[1][2]' 'line 3: the quote that opens here is never closed'
    lines '' '"a"b,c' | records '' - | grep '^line 2: text follows'
    printf 'a\0,\0' | records '' - | grep '^line 1: .*NUL'
    head -c 100000 /dev/zero | tr '\0' , >wide
    records '' wide | grep '^line 1: .*100,000 columns'
    lines a,b | cat - wide | records '' - | grep '^line 2: .*100,000 columns'
    lines a,b >long && truncate -s 65M long
    records '' long | grep '^line 2: .*64 MiB'
    records '' absent | gives 'No such file or directory'
    records '' . | gives 'line 1: Is a directory'
    records '"' wide | gives 'Invalid argument'
}

@test "library: a lack of memory is an error, and does not end the program" {
    [ -z "${CSVTAPE_SANITIZED-}" ] || skip 'sanitizers need the address space'
    lines a,b >long && truncate -s 60M long
    (ulimit -v 40000 && records '' long) | gives '1:[a][b]' 'line 2: out of memory'
    (ulimit -v 40000 && refuses 'out of memory; give a smaller' csvsplit -j 1 -l 1 -p x long)
}
