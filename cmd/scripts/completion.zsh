#compdef @TOOLS@
# Zsh completion for csvtape. The tool itself knows what may come next: see cmd/common/cli/complete.h.

local -a plain answer described suffix
local line name

plain=("${(@Q)words}")
plain=("${(@)plain/#\~\//$HOME/}")
answer=("${(@f)$("$plain[1]" --complete "$words[CURRENT-1]" "${(Q)PREFIX}" "${(@)plain[2,-1]}" 2>/dev/null)}")
case $answer[1] in
files)
    compset -P 1 '--*='
    _files
    return
    ;;
parts) suffix=(-S '') ;;
esac
for line in "${(@)answer[2,-1]}"; do
    name=${${line%%$'\t'*}//\\/\\\\}
    name=${name//:/\\:}
    [[ $line == *$'\t'* ]] && name+=:${line#*$'\t'}
    described+=("$name")
done
_describe argument described "${suffix[@]}"
