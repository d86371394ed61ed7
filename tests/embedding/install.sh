#!/usr/bin/env bash
# Usage: install.sh static|shared
# A program builds against an installed kith with pkg-config alone, and meets no stray symbol.
source "$(dirname "$0")/common.sh"

kind=$1
prefix=$scratch/prefix

# Taken from the preprocessed headers rather than from KITH_API, so that a forgotten mark shows.
declared_functions() {
    run_cc -E -P -I "$prefix/include" "$prefix/include/kith/kith.h" |
        tr '\n;' ' \n' | grep -vw typedef | grep -oE '\bkith_\w+\(' | tr -d '(' | sort -u
}

# symbols NM_ARGUMENT...: what a library offers to the linker.
symbols() {
    nm --extern-only --defined-only "$@" | awk 'NF == 3 { print $3 }' | sort -u
}

header_version() {
    echo KITH_VERSION_{MAJOR,MINOR,PATCH} |
        run_cc -E -P -include "$prefix/include/kith/export.h" - | xargs | tr ' ' .
}

quietly meson setup build "$root" --prefix="$prefix" --libdir=lib --buildtype=debug \
    -Dauto_features=disabled -Ddefault_library="$kind"
quietly meson install -C build
rm -r build

# With only this folder to search, pkg-config fails if kith.pc requires anything.
export PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig PKG_CONFIG_PATH=''
flags=$(pkg-config --cflags --libs kith)
all_flags=$(pkg-config --static --cflags --libs kith)
[[ $all_flags != *xx[hH]ash* ]] || die "kith.pc names xxHash: $all_flags"
same 'the version in export.h' "$(pkg-config --modversion kith)" "$(header_version)"

read -ra flags <<<"$flags"
run_cc -std=c11 "$root/examples/hello/main.c" -o hello "${flags[@]}"
LD_LIBRARY_PATH=$prefix/lib \
    "$root/scripts/expect-output" "$root/examples/hello/expected.txt" ./hello

if [[ $kind == shared ]]; then
    exported=$(symbols --dynamic "$prefix/lib/libkith.so")
else
    # An archive cannot hide its internal names, so they carry a prefix of their own.
    exported=$(symbols "$prefix/lib/libkith.a" | grep -v '^kithi_')
fi
same 'the exported symbols' "$(declared_functions)" "$exported"
