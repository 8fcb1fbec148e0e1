# shellcheck shell=bash disable=SC2034 # the lists are for the scripts that source this
# What each job needs, under Debian's and Ubuntu's names.

BUILD_PACKAGES=(gcc g++ libc6-dev cmake ninja-build pkg-config libvulkan-dev libvulkan-volk-dev spirv-headers
    spirv-tools libjansson-dev libyaml-dev libutf8proc-dev libmuparser-dev libpng-dev libxxhash-dev
    glslang-tools mesa-vulkan-drivers)
TEST_PACKAGES=("${BUILD_PACKAGES[@]}" libcmocka-dev vulkan-validationlayers python3-pytest python3-numpy
    python3-pytest-xdist python3-jsonschema python3-yaml glslc ffmpeg)
LINT_PACKAGES=(git clang clang-tidy shellcheck mypy)
FUZZ_PACKAGES=(clang libclang-rt-dev)
PACKAGING_PACKAGES=(git dpkg-dev file man-db vulkan-validationlayers)

is_installed() {
    # A package that another one provides, as pkgconf does pkg-config, counts too.
    grep -qxF "$1" <<<"$installed_packages"
}

# Installs those of the named packages that are missing, saying so first. Without apt, it only lists them.
need_packages() {
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        echo "This system has no apt. If the next step fails, install its equivalents of: $*" >&2
        return
    fi
    local installed_packages missing=() package as_root=()
    installed_packages=$(dpkg-query -W -f '${db:Status-Status} ${Package}, ${Provides}\n' |
        sed -n 's/^installed //p' | tr ',' '\n' | awk '{print $1}')
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing with apt-get: ${missing[*]}" >&2
    if ((EUID != 0)); then
        command -v sudo >/dev/null || { echo "That takes root. Install them, then run this again." >&2 && return 1; }
        as_root=(sudo)
    fi
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2
}

# Configures and builds a preset of CMakePresets.json, and shows the build's output only if it fails. Further
# arguments go to the configure step.
build_preset() {
    local preset=$1 output
    shift
    echo "Building..." >&2
    output=$({ cmake --preset "$preset" --log-level=WARNING "$@" && cmake --build --preset "$preset"; } 2>&1) ||
        { echo "$output" >&2 && return 1; }
}

# Prints the folder of an environment of conda-forge packages, making it first if need be.
conda_environment() {
    local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/unswitch/$1
    shift
    if [[ $(cat "$prefix/packages" 2>/dev/null) != "$*" ]]; then
        command -v micromamba >/dev/null || { echo "Install micromamba: it fetches $*" >&2 && return 1; }
        echo "Installing from conda-forge into $prefix: $*" >&2
        micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2 || return
        echo "$*" >"$prefix/packages"
    fi
    echo "$prefix"
}
