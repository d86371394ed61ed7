#!/usr/bin/env bash
# An engine embeds kith as a meson subproject, and gets what it asks for and nothing else.
source "$(dirname "$0")/common.sh"

# compile_flags BUILD: how the engine's source is compiled, one word a line.
compile_flags() {
    ninja -C "$1" -t commands engine.p/main.c.o | tr -s ' ' '\n'
}

# check_flags_are_the_engines_own BUILD: they are as without kith, but for finding its headers.
check_flags_are_the_engines_own() {
    same "the engine's flags" "$(compile_flags alone)" \
        "$(compile_flags "$1" | grep -vE "^'?(-I.*/kith/include|-DKITH_STATIC)'?$")"
}

cp -R "$root/tests/embedding/engine" engine
cd engine
mkdir subprojects
ln -s "$root" subprojects/kith

export CXX=$scratch/no-such-compiler
quietly meson setup alone -Dwith_kith=false
quietly meson setup build -Dkith:werror=true --force-fallback-for=kith # even if one is installed
build_folder build
build/engine

linked=$(cd build && find . -name 'meson-*' -prune -o -type f \( -name '*.a' -o -perm -u+x \) -print |
    sort)
same 'what is built' $'./engine\n./subprojects/kith/src/libkith.a' "$linked"
same 'the tests' '[]' "$(meson introspect build --tests)"
same 'what is installed' '{}' "$(meson introspect build --installed)"
! grep -iE 'dependency.*criterion.*found|C\+\+ compiler' build/meson-logs/meson-log.txt ||
    die 'kith looked for Criterion or C++'
check_flags_are_the_engines_own build

quietly meson configure build -Dwith_replica=true
build_folder build
build/relay

if have libjansson-dev; then
    quietly meson configure build -Dwith_scenes=true
    build_folder build
    build/editor
fi

if have libjansson-dev && have libmicrohttpd-dev; then
    quietly meson configure build -Dwith_inspector=true
    build_folder build
    quietly build/inspected
fi

quietly meson setup fast --force-fallback-for=kith -Dkith:optimize=true -Dkith:scene=disabled
! grep -i 'dependency.*jansson.*found' fast/meson-logs/meson-log.txt || die 'kith looked for jansson'
library_commands=$(ninja -C fast -t commands subprojects/kith/src/libkith.a)
[[ $library_commands == *-O2* ]] || die 'kith:optimize does not optimise kith'
check_flags_are_the_engines_own fast
