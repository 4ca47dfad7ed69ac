# shellcheck shell=bash
# Completion for kshelf. Commands and flags come from its own help, so they cannot fall behind.

_kshelf() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} program=${COMP_WORDS[0]} choices=
    if [[ $COMP_CWORD -eq 1 ]]; then
        choices=$("$program" --help | sed -n 's/^  \([a-z][a-z]*\)  .*/\1/p')
    elif [[ $word == -* ]]; then
        choices=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -n 's/^  \(-h,\)\{0,1\}\(--[a-z-]*\).*/\2/p')
    else
        case $before in
        --format) choices=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -n 's/.*--format.*{\(.*\)}.*/\1/p' | tr , ' ') ;;
        --rule | explain) choices=$("$program" explain --format json | sed -n 's/.*"rule": "\([a-z-]*\)".*/\1/p') ;;
        --python) choices=$(compgen -c python) ;;
        --base) choices=$(git for-each-ref --format='%(refname:short)' 2>/dev/null) ;;
        --state) choices="validated stale unproven study excluded unindexed" ;;
        --dialect) choices="pypto pyasc triton ascendc" ;;
        --shape | --arg | --dtype | --cores | --seed | --max-steps | --rtol | --atol | --set | --retype) compopt +o default 2>/dev/null ;;
        --profile) choices="strict relaxed" ;;
        esac
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _kshelf kshelf
