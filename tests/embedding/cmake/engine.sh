#!/usr/bin/env bash
# Usage: engine.sh git|folder C|CXX system|engine|fetched static|shared [CMAKE_OPTION...]
# A CMake project in that language alone gets kith in the first way, and kith gets xxHash from the
# third place; with `engine`, jansson too. The project keeps its flags and its cache, its programs
# run, and so does a game that is built on it once it is installed.
source "$(dirname "$0")/common.sh"

way=$1
language=$2
xxhash=$3
kind=$4
here=$root/tests/embedding

have "${CXX:-c++}" || skip 'no C++ compiler'
[[ $xxhash != engine ]] || have libjansson-dev || skip 'no jansson'

programs=(game)
has_scenes=OFF
if have libjansson-dev; then
    programs+=(editor)
    has_scenes=ON
fi
suffix=c
main=$here/engine/main.c
if [[ $language == CXX ]]; then
    suffix=cpp
    main=$here/installed/cpp/main.cpp
fi
in_language=(-DLANGUAGE="$language" -DSUFFIX="$suffix")

options=("${in_language[@]}" -DCMAKE_BUILD_TYPE=Debug -DCMAKE_INSTALL_PREFIX="$scratch/prefix")
[[ $kind == static ]] || options+=(-DBUILD_SHARED_LIBS=ON)
[[ $xxhash != engine ]] || options+=(-DOWN_PACKAGES=ON)
[[ $xxhash != fetched ]] || options+=(-Dkith_XXHASH_INCLUDE_DIR="$scratch/old/include")

make_projects() {
    cp -R "$here"/cmake/{engine,user} .
    cp "$main" "engine/main.$suffix"
    tee {engine,user}/"editor.$suffix" <"$here/engine/editor.c" >/dev/null
    touch "user/empty.$suffix"
    cp "$system_header" engine/xxhash
    mkdir -p engine/include/base
    echo "#error kith has included the engine's header" >engine/include/base/hash.h

    if [[ $way == git ]]; then
        commit_folder kith
        sed "s|THE_REPOSITORY|file://$scratch/kith|; s|A_TAG_OR_A_COMMIT|$(git -C kith rev-parse HEAD)|" \
            "$here/cmake/engine/fetch.cmake" >engine/fetch.cmake
    else
        mv kith engine/vendor
    fi
}

# How the game's source is compiled, one word a line.
game_flags() {
    ninja -C build -t commands "CMakeFiles/game.dir/main.$suffix.o" | tr -s ' ' '\n'
}

# The cache, but for CMake's own notes and for what belongs to kith, to fetching it, or to a
# language that the engine has not enabled.
engine_cache() {
    local ours='WAY|kith_|KITH_|FETCHCONTENT_|GIT_EXECUTABLE'
    if [[ $language == C ]]; then ours+='|CMAKE_CXX_'; else ours+='|CMAKE_C_'; fi
    grep -vE "^(#|//|$|$ours)|:INTERNAL=" build/CMakeCache.txt
}

# check_header NAME OBJECT PATTERN: the header that one of kith's objects has included.
check_header() {
    local header
    header=$(ninja -C build -t deps "$(cd build && find . -path "*/$2" | cut -c 3-)" |
        grep -o "\S*/$1\$" | sort -u)
    # shellcheck disable=SC2053 # it is a pattern
    [[ $header == $3 ]] || die "kith was to include $3, but has $header"
}

check_headers() {
    case $xxhash in
    system) check_header xxhash.h base/hash.c.o '*/system/xxhash.h' ;;
    fetched) check_header xxhash.h base/hash.c.o '*/kith_xxhash-src/xxhash.h' ;;
    engine)
        check_header xxhash.h base/hash.c.o '*/engine/xxhash/*'
        check_header jansson.h write/printer.c.o '*jansson/include/jansson.h'
        ;;
    esac
}

# build_and_run FOLDER
build_and_run() {
    local program needed expected=''
    build_folder "$1"
    for program in "${programs[@]}"; do
        "$1/$program" || die "$1/$program failed"
    done
    [[ $kind == static ]] ||
        expected=libkith.so.$(sed -nE 's/^#define KITH_VERSION_M[AI].OR ([0-9]+).*/\1/p' \
            "$root/include/kith/export.h" | paste -sd .)
    needed=$(objdump -p "$1/game" | awk '$1 == "NEEDED" && /libkith/ { print $2 }')
    same "the kith that $1/game loads" "$expected" "$needed"
}

make_projects
run_cmake engine build "${options[@]}" -DWAY=none "${@:5}"
# kith asks for C11 or C++17, which is more than the engine has chosen.
own_flags=$(game_flags | sed 's/=gnu99$/=gnu11/; s/=gnu++14$/=gnu++17/')
own_cache=$(engine_cache)

run_cmake engine build -DWAY="$way"
added='-I.*/kith(-src)?/include'
[[ $kind == shared ]] || added+='|-DKITH_STATIC'
same "the engine's flags" "$own_flags" "$(game_flags | grep -vxE -e "$added")"
[[ $kind == shared || $(game_flags) == *-DKITH_STATIC* ]] || die 'the game lacks KITH_STATIC'
same "the engine's cache" "$own_cache" "$(engine_cache)"
build_and_run build
check_headers

quietly cmake --install build
rm -rf build engine kith
mv prefix moved
run_cmake user installed "${in_language[@]}" -DWITH_SCENES=$has_scenes \
    -DCMAKE_PREFIX_PATH="$scratch/moved"
build_and_run installed
