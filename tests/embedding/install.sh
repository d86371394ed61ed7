#!/usr/bin/env bash
# Usage: install.sh static|shared
# A program builds against an installed kith with pkg-config alone, and meets no stray symbol.
source "$(dirname "$0")/common.sh"

kind=$1
prefix=$scratch/prefix
scene=disabled
! have libjansson-dev || scene=enabled

# declared_functions HEADER: taken from the preprocessed text rather than from KITH_API, so that a
# forgotten mark shows.
declared_functions() {
    run_cc -E -P -I "$prefix/include" "$prefix/include/kith/$1" |
        tr '\n;' ' \n' | grep -vw typedef | grep -oE '\bkith_\w+\(' | tr -d '(' | sort -u
}

# symbols NM_ARGUMENT...: what a library offers to the linker.
symbols() {
    nm --extern-only --defined-only "$@" | awk 'NF == 3 { print $3 }' | sort -u
}

# exported LIBRARY: an archive cannot hide its internal names, so they carry a prefix of their own.
exported() {
    if [[ $kind == shared ]]; then
        symbols --dynamic "$prefix/lib/$1.so"
    else
        symbols "$prefix/lib/$1.a" | grep -v '^kithi_'
    fi
}

# build_against PACKAGE SOURCE: makes ./program.
build_against() {
    local flags
    flags=$(pkg-config --cflags --libs "$1")
    read -ra flags <<<"$flags"
    run_cc -std=c11 "$root/$2" -o program "${flags[@]}"
}

header_version() {
    echo KITH_VERSION_{MAJOR,MINOR,PATCH} |
        run_cc -E -P -include "$prefix/include/kith/export.h" - | xargs | tr ' ' .
}

check_kith() {
    # With only this folder to search, pkg-config fails if kith.pc requires anything.
    local -x PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig PKG_CONFIG_PATH=''
    local all_flags
    all_flags=$(pkg-config --static --cflags --libs kith)
    [[ $all_flags != *xx[hH]ash* ]] || die "kith.pc names xxHash: $all_flags"
    same 'the version in export.h' "$(pkg-config --modversion kith)" "$(header_version)"

    build_against kith examples/hello/main.c
    "$root/scripts/expect-output" "$root/examples/hello/expected.txt" ./program
    same 'the exported symbols' "$(declared_functions kith.h)" "$(exported libkith)"
}

check_kith_scene() {
    local -x PKG_CONFIG_PATH=$prefix/lib/pkgconfig:${PKG_CONFIG_PATH-}
    build_against kith-scene tests/embedding/engine/editor.c
    ./program
    same "kith-scene's symbols" "$(declared_functions scene.h | grep '^kith_scene_')" \
        "$(exported libkith-scene)"
    [[ $kind == shared ]] || same 'the names that both archives define' '' \
        "$(comm -12 <(symbols "$prefix/lib/libkith.a") <(symbols "$prefix/lib/libkith-scene.a"))"
}

quietly meson setup build "$root" --prefix="$prefix" --libdir=lib --buildtype=debug \
    -Dauto_features=disabled -Dscene="$scene" -Ddefault_library="$kind"
quietly meson install -C build
rm -r build

export LD_LIBRARY_PATH=$prefix/lib
check_kith
[[ $scene == disabled ]] || check_kith_scene
