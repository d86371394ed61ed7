#!/usr/bin/env bash
# Usage: install.sh static|shared|both [MESON_OPTION...]
# An installed kith is found by pkg-config and by CMake: where it was meant to be, and also when it
# was staged with DESTDIR and then moved.
source "$(dirname "$0")/common.sh"

kind=$1
prefix=$scratch/prefix
# As deep as Debian's, where the compiler knows of that.
multiarch=$(run_cc -print-multiarch 2>/dev/null || true)
libdir=lib${multiarch:+/$multiarch}
scene=disabled
! have libjansson-dev || scene=enabled
options=(--fatal-meson-warnings --werror --buildtype=debug --libdir="$libdir" -Dscene="$scene"
    -Dreplica=enabled -Ddefault_library="$kind" -Dpkgconfig.relocatable=true "${@:2}")

# The manual's commands run as they are, with this test's options behind them.
meson() {
    case $1 in
    setup) CMAKE=$scratch/no-such-cmake quietly command meson "$@" "${options[@]}" ;;
    *) build_folder build && quietly command meson "$@" ;;
    esac
}

# check_found PREFIX c|cpp
check_found() {
    "$root/tests/embedding/installed/pkg-config.sh" "$kind" "$1" "$libdir"
    "$root/tests/embedding/installed/cmake.sh" "$kind" "$1" "$2"
}

copy_kith kith
cd kith
meson setup build --prefix="$prefix" -Dauto_features=disabled
meson install -C build
DESTDIR=$scratch/stage meson install -C build
cd ..
rm -r kith

check_found "$prefix" c
rm -r "$prefix"
mv "stage$prefix" moved
check_found "$scratch/moved" cpp
