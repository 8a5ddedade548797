load helpers

# completes WORD...: what completion offers for the word that ends in @.
completes() {
    bash -c '. /usr/share/bash-completion/bash_completion; . "$0"
        line="$*"; before=${line%%@*}
        COMP_LINE=${line/@/} COMP_POINT=${#before} COMP_WORDS=("${@/@/}")
        for ((COMP_CWORD = 0; COMP_CWORD < $#; COMP_CWORD++)); do [[ ${*:COMP_CWORD+1:1} == *@ ]] && break; done
        _csvtape "$1"; printf "%s\n" "${COMPREPLY[@]}"' "$ROOT/cmd/scripts/completion.bash" "$@"
}

@test "install: the tools run from PREFIX, also through a link, and uninstall leaves nothing" {
    # What is built is installed as it is, even if other flags would build it anew.
    local make=(env -u MAKEFLAGS make -s -C "$ROOT" -o all BUILD="$BUILD" DESTDIR="$PWD/a root" PREFIX=/opt/tape)
    "${make[@]}" install
    ln -s 'a root/opt/tape/bin/csvxsort' link
    lines k 2 1 | PATH=/usr/bin:/bin ./link -k k | gives k 1 2
    [ -e 'a root/opt/tape/share/man/man7/csvtape.7' ]
    [ -e 'a root/opt/tape/share/bash-completion/completions/csvrecon' ]
    "${make[@]}" uninstall
    [ -z "$(find 'a root' ! -type d)" ]
}

@test "install: only csvload links a database library" {
    for tool in "$BUILD"/bin/*; do
        if ldd "$tool" 2>/dev/null | grep -E 'libpq|libmariadb|libsqlite3' >/dev/null; then echo "${tool##*/}"; fi
    done | gives csvload
}

# shellcheck disable=SC2016
@test "completion: options, choices, and the file's column names as data" {
    lines 'id;"unit price";$(touch hit)' | gzip >in.gz
    completes csvxsort --fa@ | gives --fan-in
    completes csvmjoin --type f@ | gives full
    completes csvxsort -k id,-u@ in.gz | gives 'id,-unit\ price'
    completes csvresample in.gz --time @ | gives id 'unit\ price' '\$\(touch\ hit\)'
    [ ! -e hit ]
}
