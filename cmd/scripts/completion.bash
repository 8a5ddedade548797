# shellcheck shell=bash disable=SC2088 # a tilde is looked for, not expanded
# Bash completion for csvtape: options from --help, and column names from a file on the command line.

# Prints the column names of the first regular file among the words. They are data: nothing here
# lets the shell expand them.
_csvtape_columns() {
    local i word reading=() file=''
    for ((i = 1; i < ${#words[@]}; i++)); do
        word=${words[i]//[\\\'\"]/}
        [[ $word == '~/'* ]] && word=$HOME/${word:2}
        case $word in
        -d | --delimiter | --skip | --encoding) reading+=("$word" "${words[++i]//[\'\"]/}") ;;
        -o | --output | --rejects | --bounds | --files-from) ((i++)) ;;
        *) [[ -z $file && -f $word && $i != "$cword" ]] && file=$word ;;
        esac
    done
    [[ $file ]] && csvtape-args columns "${reading[@]}" -- "$file" 2>/dev/null
}

# Completes the name after the last comma, colon or leading dash.
_csvtape_complete_column() {
    local name before=${cur%"${cur##*[,:]}"}
    [[ ${cur#"$before"} == -* ]] && before+=-
    while IFS= read -r name; do
        printf -v name %q "$name"
        [[ $before$name == "$cur"* ]] && COMPREPLY+=("$before$name")
    done < <(_csvtape_columns)
    __ltrim_colon_completions "$cur"
    compopt -o nospace 2>/dev/null
}

_csvtape() {
    local cur prev words cword split choices=''
    _init_completion -s -n : || return
    case $prev in
    -k | --key | --right-key | --by | --time | --value | --agg | --ignore | --map | --tolerance | --translate | \
        --select | --drop | --rename)
        _csvtape_complete_column
        return 0
        ;;
    --type) choices='inner left right full semi anti' ;;
    --asof) choices='backward forward nearest' ;;
    --to) [[ $1 == *csvcalc ]] && choices='csv tsv jsonl table' ;;
    --keep) choices='first last' ;;
    --fill) choices='empty previous linear' ;;
    --repeated) choices='first' ;;
    --dates) choices='dmy mdy ymd' ;;
    --epoch) choices='s ms us ns' ;;
    *) [[ $cur == -* && $split == false ]] && choices=$("$1" --help | sed -n 's/^  .\{4\}\(--[a-z-]*\).*/\1/p') ;;
    esac
    if [[ $choices ]]; then
        mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$cur")
    else
        _filedir
    fi
}

complete -F _csvtape csv{calc,profile,split,sortrun,merge,resample,xsort,group,mjoin,recon,watch,load,dsort}
