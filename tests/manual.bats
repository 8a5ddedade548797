load helpers

# Prints a page's examples, or the README's, as they are shown.
# shellcheck disable=SC2016 # the backquotes are Markdown's
examples_of() {
    case $1 in
    *.md) sed -n '/^```console$/,/^```$/{/^```/!p;}' "$1" ;;
    *) awk '/^\.Bd -literal/ { first = 1; next } /^\.Ed/ { shown = 0 } first { shown = /^\$ /; first = 0 } shown' "$1" |
        sed -e 's/\\&//g' -e 's/\\(dq/"/g' -e "s/\\\\(aq/'/g" -e 's/\\-/-/g' -e 's/\\e/\\/g' ;;
    esac
}

@test "manual: every example gives the output shown" {
    local page ran=0
    for page in "$ROOT/README.md" "$ROOT"/man/*; do
        mkdir "${page##*/}"
        examples_of "$page" >shown
        sed -n 's/^[$>] //p' shown >script
        # GNU parallel runs lscpu, which complains where /sys is not mounted, as in a chroot.
        (cd "${page##*/}" && PARALLEL_HOME=$TMPDIR bash ../script 2>&1 </dev/null) | sed '/^lscpu: /d' |
            diff <(sed '/^[$>] /d' shown) - || { echo "in $page" && return 1; }
        [ ! -s script ] || ran=$((ran + 1))
    done
    ((ran >= 14))
}

@test "manual: each page has the options of its tool's --help, and no others" {
    local tool
    for tool in "$BUILD"/bin/*; do
        [ -x "$tool" ] || continue
        tool=${tool##*/}
        "$tool" --help >help
        {
            sed -n '/^Options:/,/^$/s/^  .\{4\}--\([a-z-]*\).*/\1/p' help
            sed -n '/^Shared options/,$p' help | grep -o -e '--[a-z-]*' | cut -c 3-
        } | sort >helped
        sed -n '/^\.Sh OPTIONS/,/^\.Sh [^O]/p' "$ROOT/man/$tool.1" >section
        { grep '^\.It' section; sed -n '/Xr csvtape 1/,$p' section; } | grep -o 'Fl -[a-z-]*' | cut -c 5- | sort -u |
            diff helped - || { echo "in $tool" && return 1; }
        "$tool" --version | grep -q "^$tool (csvtape) [0-9]"
    done
}

@test "manual: every page that is referred to exists" {
    cat "$ROOT"/man/* | grep -o 'Xr csv[a-z-][a-z-]* [1357]' | sort -u | while read -r _ name section; do
        [ -e "$ROOT/man/$name.$section" ] || { echo "no $name.$section" && exit 1; }
    done
}
