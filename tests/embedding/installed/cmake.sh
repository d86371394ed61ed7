#!/usr/bin/env bash
# Usage: cmake.sh static|shared|both PREFIX c|cpp
# A CMake project in that language alone builds against an installed kith, and gets the right kind.
source "$(dirname "$0")/../common.sh"

kind=$1
prefix=$2
language=$3

have cmake || skip 'no CMake'
[[ $language == c ]] || have "${CXX:-c++}" || skip 'no C++ compiler'
has_scenes=OFF
[[ ! -f $prefix/include/kith/scene.h ]] || has_scenes=ON
has_replica=OFF
[[ $language != c || ! -f $prefix/include/kith/replica.h ]] || has_replica=ON
has_inspector=OFF
[[ $language != c || ! -f $prefix/include/kith/inspect.h ]] || has_inspector=ON

# check static|shared [CMAKE_OPTION...]
check() {
    quietly cmake -G Ninja -S "$root/tests/embedding/installed/$language" -B build -Werror=dev \
        -DCMAKE_PREFIX_PATH="$prefix" -DWITH_SCENES="$has_scenes" -DWITH_REPLICA="$has_replica" \
        -DWITH_INSPECTOR="$has_inspector" -DINSTALLED_KIND="$kind" "${@:2}"
    build_folder build
    if [[ $language == c ]]; then
        "$root/scripts/expect-output" "$root/examples/hello/expected.txt" build/game
    else
        build/game
    fi
    [[ $has_scenes == OFF ]] || build/editor
    [[ $has_replica == OFF ]] || build/relay
    [[ $has_inspector == OFF ]] || quietly build/inspected

    local linked=static
    ! objdump -p build/game | grep 'NEEDED.*libkith' >/dev/null || linked=shared
    same 'the kind of library' "$1" "$linked"
    ! grep 'DEFINES.*-DKITH_STATIC' build/build.ninja >/dev/null || linked+=' with KITH_STATIC'
    [[ $linked == @(shared|static with KITH_STATIC) ]] || die "wrong: $linked"
}

if [[ $kind == both ]]; then
    check shared
    check static -Dkith_USE_STATIC_LIBS=ON
else
    check "$kind"
fi
