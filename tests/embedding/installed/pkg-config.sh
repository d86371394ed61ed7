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

# check_optional NAME PROGRAM PATTERN: the pattern matches the second word of its functions' names.
check_optional() {
    [[ -f $include/kith/$1.h ]] || return 0
    local -x PKG_CONFIG_PATH=$lib/pkgconfig:${PKG_CONFIG_PATH-}
    local flags
    flags=$(pkg-config --cflags --libs "kith-$1")
    read -ra flags <<<"$flags"
    cc -std=c11 "$root/tests/embedding/engine/$2.c" -o "$2" "${flags[@]}"
    quietly "./$2"
    check_library "libkith-$1" "$(declared_functions "$1.h" | grep -E "^kith_($3)_")"
}

version=$(echo KITH_VERSION_{MAJOR,MINOR,PATCH} |
    cc -E -P -include "$include/kith/export.h" - | xargs | tr ' ' .)
export LD_LIBRARY_PATH=$lib
check_kith
check_leak_reports
check_optional scene editor scene
check_optional replica relay 'server|peer|client'
check_optional inspect inspected inspector
[[ $kind == shared ]] || same 'the names that two archives define' '' \
    "$(for archive in "$lib"/libkith*.a; do symbols "$archive"; done | sort | uniq -d)"
