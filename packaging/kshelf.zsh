#compdef kshelf
# Completion for kshelf. Commands and flags come from its own help, so they cannot fall behind.

local program=${~${(Q)words[1]}} command=$words[2]
local -a choices

if ((CURRENT == 2)); then
    choices=(${(f)"$($program --help | sed -n 's/^  \([a-z][a-z]*\)   *\(.*\)/\1:\2/p')"})
    _describe command choices
    return
fi

if [[ $PREFIX == -* ]]; then
    choices=($($program $command --help 2>/dev/null | sed -n 's/^  \(-h,\)\{0,1\}\(--[a-z-]*\).*/\2/p'))
else
    case $words[CURRENT-1] in
    --format) choices=($($program $command --help 2>/dev/null | sed -n 's/.*--format.*{\(.*\)}.*/\1/p' | tr , ' ')) ;;
    --rule | explain) choices=($($program explain --format json | sed -n 's/.*"rule": "\([a-z-]*\)".*/\1/p')) ;;
    --base) choices=($(git for-each-ref --format='%(refname:short)' 2>/dev/null)) ;;
    --state) choices=(validated stale unproven study excluded unindexed) ;;
    --dialect) choices=(pypto pyasc triton ascendc) ;;
    --python) _command_names -e; return ;;
    --shape | --arg | --dtype | --cores | --seed | --max-steps | --rtol | --atol | --set | --retype) return 1 ;;
    --profile) choices=(strict relaxed) ;;
    esac
fi
compadd -a choices || _files
