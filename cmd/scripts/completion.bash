# shellcheck shell=bash disable=SC2088,SC2034 # a tilde is looked for; _init_completion sets cword
# Bash completion for csvtape. The tool itself knows what may come next: see cmd/common/cli/complete.h.
# Column names are data: nothing here lets the shell expand them.

_csvtape() {
    local cur prev words cword word plain=() kind line typed kept
    _init_completion -n := || return
    for word in "${words[@]}"; do
        word=${word//[\\\'\"]/}
        [[ $word == '~/'* ]] && word=$HOME/${word:2}
        plain+=("$word")
    done
    # Bash replaces only what follows an open quote, or else the last colon or equals sign.
    typed=${cur//[\\\'\"]/} kept=${typed%"${typed##*[:=]}"}
    [[ $cur == [\'\"]* ]] && kept=''
    {
        read -r kind
        while IFS= read -r line; do
            line=${line%%$'\t'*}
            [[ $line == "$typed"* ]] || continue
            line=${line#"$kept"}
            case $cur in
            \'*) line=${line//\'/\'\\\'\'} ;;
            \"*) [[ $line == *[\$\`\\\"!]* ]] && continue ;;
            *) printf -v line %q "$line" && line=${line//\\,/,} ;;
            esac
            COMPREPLY+=("$line")
        done
    } < <("${plain[0]}" --complete "$prev" "$typed" "${plain[@]:1}" 2>/dev/null)
    case $kind in
    files) cur=${cur#--*=} && _filedir ;;
    parts) compopt -o nospace 2>/dev/null ;;
    esac
    return 0
}

complete -F _csvtape @TOOLS@
