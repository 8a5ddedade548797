# The check behind "make lint-layers", on a small tree with planted violations.

load helpers

# plant FILE LINE...: writes a source file and compiles it.
plant() {
    mkdir -p "${1%/*}" "obj/${1%/*}"
    lines "${@:2}" >"$1"
    [[ $1 == *.h ]] || cc -I. -Icmd/common -Icmd -c -o "obj/${1%.c}.o" "$1"
}

setup() {
    enter_sandbox
    plant lib/a.h 'int a(void);'
    plant lib/a.c '#include <sys/stat.h>' '#include "a.h"' 'int a(void) { return 0; }'
    plant cmd/common/io/b.h '#include "lib/a.h"' 'int b(void);'
    plant cmd/common/io/b.c '#include "io/b.h"' 'int b(void) { return a(); }'
    plant cmd/one/c.h 'int c(void);'
    plant cmd/one/c.c '#include "io/b.h"' 'int c(void) { return b(); }'
    sh "$ROOT/tests/layers.sh" obj
}

# finds LINE...: the check must fail, and say exactly this.
finds() {
    run -1 sh "$ROOT/tests/layers.sh" obj
    echo "$output" | gives "$@"
}

@test "layers: an include that goes up fails, however it is spelled" {
    plant cmd/common/key/up.h '#include "io/b.h"' '#include "../io/b.h"' '# include <common/io/b.h>'
    finds 'cmd/common/key/up.h:'{1,2,3}': key must not include cmd/common/io/b.h'
}

@test "layers: a call that goes up fails, with no include to show it" {
    plant lib/up.c 'int b(void);' 'int up(void) { return b(); }'
    finds 'lib/up.c: lib must not use b of cmd/common/io/b.c'
}

@test "layers: a tool may share a name with another, but not reach into it" {
    plant cmd/two/main.c '#include "one/c.h"' 'int main(void) { return c(); }'
    finds 'cmd/two/main.c:1: cmd/two must not include cmd/one/c.h' \
        'cmd/two/main.c: cmd/two must not use c of cmd/one/c.c'
    plant cmd/two/main.c 'int c(void);' 'int main(void) { return c(); }'
    plant cmd/two/c.c 'int c(void) { return 2; }'
    sh "$ROOT/tests/layers.sh" obj
}

@test "layers: a shared folder must have a place in the order" {
    plant cmd/common/misc/d.h 'int d(void);'
    finds 'cmd/common/misc/d.h: is in no layer; add its folder to tests/layers.sh'
}
