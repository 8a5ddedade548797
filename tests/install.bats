load helpers

@test "install: the tools run from PREFIX, also through a link, and uninstall leaves nothing" {
    # What is built is installed as it is, even if other flags would build it anew.
    local make=(env -u MAKEFLAGS make -s -C "$ROOT" -o all BUILD="$BUILD" DESTDIR="$PWD/a root" PREFIX=/opt/tape)
    "${make[@]}" install
    ln -s 'a root/opt/tape/bin/csvxsort' link
    lines k 2 1 | PATH=/usr/bin:/bin ./link -k k | gives k 1 2
    [ -e 'a root/opt/tape/share/man/man7/csvtape.7' ]
    [ -e 'a root/opt/tape/share/bash-completion/completions/csvrecon' ]
    [ -e 'a root/opt/tape/share/fish/vendor_completions.d/csvrecon.fish' ]
    grep -q '^#compdef .*csvrecon' 'a root/opt/tape/share/zsh/site-functions/_csvtape'
    "${make[@]}" uninstall
    [ -z "$(find 'a root' ! -type d)" ]
}

@test "install: only csvload links a database library" {
    [ -z "${CSVTAPE_MUSL-}" ] || skip 'the libraries are linked statically'
    for tool in "$BUILD"/bin/*; do
        if ldd "$tool" 2>/dev/null | grep -E 'libpq|libmariadb|libsqlite3' >/dev/null; then echo "${tool##*/}"; fi
    done | gives csvload
}
