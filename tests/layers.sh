#!/bin/sh
# layers.sh OBJECTS: run at the top of the source tree, with the folder of its object files.
# Fails if an include or a symbol leads up a layer, or from one tool into another.
set -eu

# A layer may use those before it. Each tool comes after them all.
layers='lib sys value key cli io table sort calc'

sources=$(find lib cmd -name '*.[ch]' | sort)
objects=$(echo "$sources" | sed -n 's/\.c$/.o/p')
# shellcheck disable=SC2086 # the names have no spaces
includes=$(grep -nE '^ *# *include' $sources) symbols=$(cd "$1" && nm -A -P -g $objects)

{
    echo "$sources" | sed 's/^/source /'
    echo "$includes" | sed -E 's/^([^:]*):([0-9]*):[^"<]*["<]([^">]*).*/include \1 \2 \3/'
    echo "$symbols" | sed 's/^/symbol /; s/\.o: /.c /'
} | awk -v layers="$layers" '
    function folder_of(file, part) {
        split(file, part, "/")
        return part[1] == "lib" ? "lib" : part[2] == "common" ? part[3] : "cmd/" part[2]
    }
    function may_use(user, used) {
        user = folder_of(user)
        used = folder_of(used)
        return user == used || (used in rank && (!(user in rank) || rank[used] < rank[user]))
    }
    # The file of ours that the compiler finds for an include, if any.
    function resolve(file, name, roots, i, path) {
        sub(/[^\/]*$/, "", file)
        split(file " ./ cmd/common/ cmd/", roots, " ")
        for (i = 1; i <= 4; i++) {
            path = "/" roots[i] name
            while (sub(/\/\.\//, "/", path) || sub(/\/[^\/]+\/\.\.\//, "/", path)) {}
            if (substr(path, 2) in ours) return substr(path, 2)
        }
    }
    function complain(message) {
        print message
        failed = 1
    }

    BEGIN { for (i = split(layers, names, " "); i; i--) rank[names[i]] = i }
    $1 == "source" {
        ours[$2]
        if (!(folder_of($2) in rank) && folder_of($2) !~ /^cmd\//)
            complain($2 ": is in no layer; add its folder to tests/layers.sh")
    }
    $1 == "include" && (used = resolve($2, $4)) != "" && !may_use($2, used) {
        complain($2 ":" $3 ": " folder_of($2) " must not include " used)
    }
    $1 == "symbol" && $4 ~ /^[Uvw]$/ { uses[++count] = $2 " " $3; next }
    $1 == "symbol" { definers[$3] = definers[$3] " " $2 }

    # Several tools may define one name, so a use is fine if any definition is within reach.
    END {
        for (i = 1; i <= count; i++) {
            split(uses[i], use, " ")
            n = split(definers[use[2]], files, " ")
            for (j = 1; j <= n && !may_use(use[1], files[j]); j++) {}
            if (n && j > n)
                complain(use[1] ": " folder_of(use[1]) " must not use " use[2] " of " files[1])
        }
        exit failed
    }' >&2
