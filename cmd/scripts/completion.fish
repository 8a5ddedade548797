# Fish completion for csvtape. The tool itself knows what may come next: see cmd/common/cli/complete.h.

function __csvtape_complete
    set -l before (commandline -opc)
    set -l current (commandline -ct | string replace -ra '[\\\\\'"]' '')
    set -l plain (string replace -r -- '^~/' "$HOME/" $before) # fish hides what follows the cursor
    set -l answer (command $plain[1] --complete $before[-1] "$current" $plain[2..] 2>/dev/null)
    if test "$answer[1]" = files
        set -l option (string match -r -- '^--[^=]*=' "$current")
        set -l path (string replace -r -- '^--[^=]*=' '' "$current")
        printf '%s\n' "$option"(__fish_complete_path "$path")
    else
        printf '%s\n' $answer[2..]
    end
end

for tool in @TOOLS@
    complete -c $tool -e
    complete -c $tool -f -a '(__csvtape_complete)'
end
