#!/usr/bin/env bash
# An engine embeds kith as a meson subproject, and gets the library and nothing else.
source "$(dirname "$0")/common.sh"

# compile_flags BUILD: how the engine's source is compiled, one word a line.
compile_flags() {
    ninja -C "$1" -t commands engine.p/main.c.o | tr -s ' ' '\n'
}

cp -R "$root/tests/embedding/engine" engine
mkdir engine/subprojects
ln -s "$root" engine/subprojects/kith

export CXX=$scratch/no-such-compiler
quietly meson setup alone engine -Dwith_kith=false
quietly meson setup build engine --force-fallback-for=kith # even if one is installed
quietly meson compile -C build
build/engine

linked=$(ninja -C build -t targets all | awk -F ': ' '$2 ~ /LINKER/ { print $1 }' | sort)
same 'what is built' $'engine\nsubprojects/kith/src/libkith.a' "$linked"
same 'the tests' '[]' "$(meson introspect build --tests)"
same 'what is installed' '{}' "$(meson introspect build --installed)"
! grep -iE 'dependency.*criterion.*found|C\+\+ compiler' build/meson-logs/meson-log.txt ||
    die 'kith looked for Criterion or C++'
same "the engine's flags" "$(compile_flags alone)" \
    "$(compile_flags build | grep -vE "^'?(-I.*/kith/include|-DKITH_STATIC)'?$")"
