#!/usr/bin/env bash
# Usage: pkg-config.sh static|shared|both PREFIX LIBDIR
# A program builds against an installed kith with pkg-config alone, and meets no stray symbol.
source "$(dirname "$0")/../common.sh"

kind=$1
include=$2/include
lib=$2/$3

cc() {
    command "${compiler[@]}" "$@"
}

# declared_functions HEADER: taken from the preprocessed text rather than from KITH_API, so that a
# forgotten mark shows.
declared_functions() {
    cc -E -P -I "$include" "$include/kith/$1" |
        tr '\n;' ' \n' | grep -vw typedef | grep -oE '\bkith_\w+\(' | tr -d '(' | sort -u
}

# symbols NM_ARGUMENT...: what a library offers to the linker.
symbols() {
    nm --extern-only --defined-only "$@" | awk 'NF == 3 { print $3 }' | sort -u
}

# check_library NAME FUNCTIONS
check_library() {
    if [[ $kind != static ]]; then
        same "the symbols of $1.so" "$2" "$(symbols --dynamic "$lib/$1.so")"
        same "the soname of $1.so" "$1.so.${version%.*}" \
            "$(objdump -p "$lib/$1.so" | awk '$1 == "SONAME" { print $2 }')"
    fi
    # An archive cannot hide its internal names, so they carry a prefix of their own.
    [[ $kind == shared ]] ||
        same "the symbols of $1.a" "$2" "$(symbols "$lib/$1.a" | grep -v '^kithi_')"
}

check_kith() {
    # With only this folder to search, pkg-config fails if kith.pc requires anything.
    local -x PKG_CONFIG_LIBDIR=$lib/pkgconfig PKG_CONFIG_PATH=''
    local all_flags
    all_flags=$(pkg-config --static --cflags --libs kith)
    [[ $all_flags != *xx[hH]ash* ]] || die "kith.pc names xxHash: $all_flags"
    same 'the version in export.h' "$(pkg-config --modversion kith)" "$version"

    cp "$root/examples/hello/main.c" .
    # shellcheck disable=SC2046 # the flags are meant to be split
    cc -std=c11 main.c -o game $(pkg-config --cflags --libs kith)
    "$root/scripts/expect-output" "$root/examples/hello/expected.txt" ./game
    check_library libkith "$(declared_functions kith.h)"
}

# The program has the sanitizer, and the installed kith has not.
check_leak_reports() {
    local -x PKG_CONFIG_PATH=$lib/pkgconfig
    local flags
    cc -fsanitize=address -xc -o /dev/null - <<<'int main(void) {}' 2>/dev/null ||
        { say 'skipped the leak reports: no AddressSanitizer' && return; }
    read -ra flags < <(pkg-config --cflags --libs kith)
    cc -std=c11 -fsanitize=address "$root/tests/embedding/installed/leaks.c" -o leaks "${flags[@]}"
    same 'the leaks' $'in the world: none\nafter it: leaks' \
        "$(ASAN_OPTIONS=detect_leaks=1 ./leaks 2>/dev/null)"
}

check_kith_scene() {
    local -x PKG_CONFIG_PATH=$lib/pkgconfig:${PKG_CONFIG_PATH-}
    local flags
    flags=$(pkg-config --cflags --libs kith-scene)
    read -ra flags <<<"$flags"
    cc -std=c11 "$root/tests/embedding/engine/editor.c" -o editor "${flags[@]}"
    ./editor
    check_library libkith-scene "$(declared_functions scene.h | grep '^kith_scene_')"
    [[ $kind == shared ]] || same 'the names that both archives define' '' \
        "$(comm -12 <(symbols "$lib/libkith.a") <(symbols "$lib/libkith-scene.a"))"
}

check_kith_replica() {
    local -x PKG_CONFIG_PATH=$lib/pkgconfig
    local flags
    read -ra flags < <(pkg-config --cflags --libs kith-replica)
    cc -std=c11 "$root/tests/embedding/engine/relay.c" -o relay "${flags[@]}"
    ./relay
    check_library libkith-replica "$(declared_functions replica.h | grep -E '^kith_(server|peer|client)_')"
    [[ $kind == shared ]] || same 'the names that two archives define' '' \
        "$(for archive in "$lib"/libkith*.a; do symbols "$archive"; done | sort | uniq -d)"
}

version=$(echo KITH_VERSION_{MAJOR,MINOR,PATCH} |
    cc -E -P -include "$include/kith/export.h" - | xargs | tr ' ' .)
export LD_LIBRARY_PATH=$lib
check_kith
check_leak_reports
[[ ! -f $include/kith/scene.h ]] || check_kith_scene
[[ ! -f $include/kith/replica.h ]] || check_kith_replica
