#!/usr/bin/env bash
# Builds this package with the installed CANN toolkit, and runs it.

toolkit=${ASCEND_INSTALL_PATH:-${ASCEND_HOME_PATH:-}}
if [[ -z $toolkit ]]; then
    echo "Set ASCEND_INSTALL_PATH (or ASCEND_HOME_PATH) to the CANN toolkit's folder." >&2
    exit 1
fi
environment=$toolkit/bin/setenv.bash
[[ -f $environment ]] || environment=$toolkit/set_env.sh
if [[ ! -f $environment ]]; then
    echo "$toolkit has neither bin/setenv.bash nor set_env.sh." >&2
    exit 1
fi
# shellcheck source=/dev/null
source "$environment"

# Only now: the toolkit's script does not expect to be stopped by a failed test.
set -e
cd "$(dirname "${BASH_SOURCE[0]}")"
cmake -S . -B build
cmake --build build
build/main
