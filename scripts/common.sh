# shellcheck shell=bash
# What the scripts share. Set-up talks on stderr, so a script's stdout is only its result.
set -euo pipefail

root=$(CDPATH='' cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
code_folders=(include src tests bench examples)
# shellcheck disable=SC2034 # used by the scripts that source this one
build_packages=(gcc libc6-dev meson ninja-build pkg-config libxxhash-dev)

say() {
    printf 'kith: %s\n' "$*" >&2
}

die() {
    say "$@"
    exit 1
}

# Whether the machine has what a Debian package gives. It tries the thing itself rather than asking
# dpkg, so that a copy from anywhere else will do.
have() {
    local cc=${CC:-cc}
    case $1 in
    gcc) command -v "${cc%% *}" ;;
    libc6-dev) $cc -E - <<<'#include <stdio.h>' ;;
    ninja-build) command -v ninja ;;
    binutils) command -v nm ;;
    llvm) command -v llvm-symbolizer ;; # names the frames in a sanitizer's report
    libxxhash-dev) pkg-config --atleast-version=0.8.0 libxxhash ;;
    libcriterion-dev) pkg-config --exists criterion ;;
    libjansson-dev) pkg-config --atleast-version=2.11 jansson ;;
    locales) [[ -f /usr/share/i18n/locales/de_DE ]] ;; # the sources that localedef compiles
    libmicrohttpd-dev) pkg-config --atleast-version=0.9.71 libmicrohttpd ;;
    libenet-dev) pkg-config --exists libenet ;;
    libsdl2-dev) pkg-config --exists sdl2 ;;
    libclang-rt-dev) clang -fsanitize=address -xc -o /dev/null - <<<'int main(void) {}' ;;
    gcc-mingw-w64-x86-64) command -v x86_64-w64-mingw32-gcc ;;
    gcc-*-linux-gnu) command -v "${1#gcc-}-gcc" ;;
    libc6-dev-i386-cross) i686-linux-gnu-gcc -E - <<<'#include <stdio.h>' ;;
    libc6-dev-arm64-cross) aarch64-linux-gnu-gcc -E - <<<'#include <stdio.h>' ;;
    libc6-dev-s390x-cross) s390x-linux-gnu-gcc -E - <<<'#include <stdio.h>' ;;
    wine64) wine --version ;; # Debian's `wine` is only a launcher
    qemu-user) command -v qemu-aarch64 ;;
    emscripten) command -v emcc ;;
    nodejs) command -v node ;;
    *) command -v "$1" ;;
    esac >/dev/null 2>&1
}

# missing PACKAGE...: prints those that the machine lacks, on one line.
missing() {
    local package lacking=''
    for package; do
        have "$package" || lacking+=" $package"
    done
    echo "${lacking# }"
}

apt_install() {
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
    have apt-get || return
    if ((EUID != 0)); then
        have sudo || return
        apt=(sudo "${apt[@]}")
    fi
    say "installing with apt: $*"
    # One unreachable source fails the update, yet may not be the one that has these packages.
    "${apt[@]}" update >&2 || true
    "${apt[@]}" install -y --no-install-recommends "$@" >&2
}

# need PACKAGE...: installs those that are missing, or lists them and stops.
need() {
    local lacking
    read -ra lacking <<<"$(missing "$@")"
    ((${#lacking[@]})) || return 0
    if apt_install "${lacking[@]}"; then
        read -ra lacking <<<"$(missing "$@")"
        ((${#lacking[@]})) || return 0
    fi
    say "cannot install these packages (Debian's names): ${lacking[*]}"
    die 'install them, or what your system calls them, and run this again'
}

# Installs what checks and tests the inspector's page, unless package-lock.json's versions are there.
need_node_packages() {
    need nodejs npm
    [[ $root/node_modules/.package-lock.json -nt $root/package-lock.json ]] ||
        (cd "$root" && npm ci --no-audit --no-fund --loglevel=error >&2)
}

# configure NAME [OPTION...]: sets $build to the folder build-NAME, and makes it with these meson
# options unless it is there already. KITH_WERROR=true makes its warnings errors.
configure() {
    build=$root/build-$1
    [[ -f $build/build.ninja ]] || meson setup -Dwerror="${KITH_WERROR:-false}" "${@:2}" "$build" "$root" >&2
}

# with_huge_pages COMMAND...: they save clang and clang-tidy a twentieth of their time.
with_huge_pages() {
    GLIBC_TUNABLES=glibc.malloc.hugetlb=1 "$@"
}

# Builds the folder that was configured last.
compile() {
    with_huge_pages meson compile -C "$build" >&2
}

# Every C and C++ source and header, from the root, one a line.
code_files() {
    (cd "$root" && find "${code_folders[@]}" -name '*.[ch]' -o -name '*.[ch]pp' | sort)
}
