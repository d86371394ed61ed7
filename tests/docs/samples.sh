#!/usr/bin/env bash
# Usage: samples.sh c|cpp KITH_LIBRARY [SCENE_LIBRARY [REPLICA_LIBRARY]]
# Compiles and runs the manual's samples in that language, and compares what they print with the
# page. $CC is that language's compiler, or empty if there is none. $CFLAGS has the warnings, and
# whatever else a program needs to link with this build.
source "$(dirname "$0")/common.sh"
shopt -s nullglob

language=$1 kith_library=$2 scene_library=${3:-} replica_library=${4:-}
read -ra flags <<<"${CFLAGS:-}"
flags+=(-Wall -Wextra -Wpedantic -Werror -Wno-unused-parameter -I "$root/include")
libraries=("$kith_library" "-Wl,-rpath,${kith_library%/*}" -pthread -lm)

[[ -n ${CC-cc} ]] || skip "no compiler for $language"

check_program() {
    local stem=${1%.*} scene=() replica=()
    if grep -qF '<kith/scene.h>' "$1"; then
        [[ -n $scene_library ]] || { say "skipped $stem: this build has no kith-scene" && return; }
        read -ra scene <<<"$(pkg-config --libs jansson)"
        scene=("$scene_library" "-Wl,-rpath,${scene_library%/*}" "${scene[@]}")
    fi
    if grep -qF '<kith/replica.h>' "$1"; then
        [[ -n $replica_library ]] || { say "skipped $stem: this build has no kith-replica" && return; }
        replica=("$replica_library" "-Wl,-rpath,${replica_library%/*}")
    fi
    if ! run_cc "${flags[@]}" "$1" -o "$stem" "${scene[@]}" "${replica[@]}" "${libraries[@]}"; then
        fault "$stem does not compile"
    elif ! "$root/scripts/expect-output" "$stem.expected" "./$stem"; then
        fault "$stem fails, or does not print what its page shows"
    fi
}

programs=0
for page in "${pages[@]}"; do
    cd "$(mktemp -d "$scratch/page.XXXX")" || exit
    extract "$page" || fault "$page has blocks that cannot be tested"
    unpack_files
    for source in *.md-*."$language"; do
        check_program "$source"
        programs=$((programs + 1))
    done
done
verdict programs "$programs"
