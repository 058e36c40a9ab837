# shellcheck shell=bash disable=SC2034
# Shared by the scripts that build, test and package. Source it; it needs bash.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_dir=${FITSCOPE_BUILD_DIR:-$root/build}

core_packages=(g++ cmake ninja-build pkgconf libprotobuf-dev libonnx-dev libflatbuffers-dev
    flatbuffers-compiler libfmt-dev libexpected-dev nlohmann-json3-dev libcli11-dev liblz4-dev
    libicu-dev libssl-dev libstb-dev libzip-dev)
window_packages=(qt6-base-dev qt6-svg-dev qt6-qpa-plugins libqcustomplot-dev fonts-dejavu-core)

# Installs those of the given Debian packages that are missing.
install_packages() {
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian. Carrying on; install your system's equivalents of: $*" >&2
        return
    fi
    local package missing=()
    for package in "$@"; do
        if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed* ]]; then
            missing+=("$package")
        fi
    done
    ((${#missing[@]} > 0)) || return 0

    local as_root=()
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "Some packages are missing. As root, run: apt-get install ${missing[*]}" >&2
            exit 1
        fi
        as_root=(sudo)
    fi
    echo "Installing ${missing[*]}" >&2
    # One unreachable source should not stop an install that the others can serve.
    "${as_root[@]}" apt-get update -qq >&2 || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# One job a core, as far as memory allows: a compiler takes up to 1.5 GiB.
job_count() {
    local jobs free_kib limit
    jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)}
    free_kib=$(awk '/^MemAvailable:/ { print $2 }' /proc/meminfo 2>/dev/null || true)
    limit=$(cat /sys/fs/cgroup/memory.max 2>/dev/null || true)
    if [[ $limit =~ ^[0-9]+$ && -n $free_kib ]] && ((limit / 1024 < free_kib)); then
        free_kib=$((limit / 1024))
    fi
    if [[ -n $free_kib ]] && ((free_kib / 1572864 < jobs)); then
        jobs=$((free_kib / 1572864))
    fi
    echo $((jobs > 0 ? jobs : 1))
}

# Configures an optimised build, with these further CMake arguments.
configure() {
    local generator=()
    [[ -f $build_dir/CMakeCache.txt ]] || generator=(-G Ninja)
    cmake -S "$root" -B "$build_dir" "${generator[@]}" --log-level=WARNING \
        -DCMAKE_BUILD_TYPE=Release "$@" >&2
}

build() {
    cmake --build "$build_dir" --parallel "$(job_count)" --target "$@" >&2
}

# Whether these CMake arguments leave the window in.
wants_window() {
    [[ " $* " != *" -DFITSCOPE_GUI=OFF "* ]]
}
