# shellcheck shell=bash disable=SC2034
# The Debian 12 packages that the project needs, for the scripts that source this file.

build_packages=(
    ca-certificates ccache cmake g++ ninja-build pkgconf qt6-base-dev
    libboost-dev libcli11-dev libcmark-gfm-dev libcmark-gfm-extensions-dev libdtl-dev libexpected-dev libfmt-dev
    libeigen3-dev libicu-dev libmimalloc-dev libssl-dev libtree-sitter-dev nlohmann-json3-dev
)
desktop_packages=(
    libgl-dev libqt6webenginecore6-bin qt6-l10n-tools qt6-qpa-plugins qt6-svg-dev qt6-tools-dev qt6-tools-dev-tools
    qt6-translations-l10n qt6-webengine-dev fonts-inter fonts-jetbrains-mono fonts-noto-cjk graphviz
)
test_packages=(git neovim python3 python3-pytest python3-torch xauth xvfb)
lint_packages=(clang-format clang-tidy-19 flake8 gettext mypy shellcheck)

install_missing() {
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian: install the equivalents of these yourself, if the build fails: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -x installed >/dev/null || missing+=("$package")
    done
    [[ ${#missing[@]} -gt 0 ]] || return 0
    echo "Installing: ${missing[*]}" >&2
    [[ $EUID -eq 0 ]] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}
