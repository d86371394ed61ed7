#!/usr/bin/env bash
# CMake would compile the same sources as meson, in the same way, and follows meson's lists when they
# change. Its options do what the manual says. Nothing is compiled.
source "$(dirname "$0")/common.sh"

have libjansson-dev || skip 'no jansson'

# compilations BUILD: each source, with the flags that decide its speed and its symbols.
compilations() {
    ninja -C "$1" -t compdb | awk '
        /"command": .* -c [^ ]*src\/[^ ]*\.c",$/ && !/page\.c",$/ {
            level = "-O0"
            for (i = 1; i <= NF; i++) if ($i ~ /^-O.$/) level = $i
            if (level == "-Oz") level = "-Os" # as some versions of meson write it for clang
            source = $NF
            gsub(/^.*\/src\/|",$/, "", source)
            print source, level
            for (i = 1; i <= NF; i++) {
                if ($i ~ /^-(DKITH|DNDEBUG|std=|fvisibility|fPIC)/) print source, $i
            }
        }' | sort -u
}

# check_alike WHAT 'MESON_OPTION...' 'CMAKE_OPTION...': the options add to those of earlier calls.
check_alike() {
    # shellcheck disable=SC2086 # the options are meant to be split
    quietly meson configure by-meson $2 && run_cmake kith by-cmake $3
    check_builds_agree "$1"
}

check_builds_agree() {
    local expected
    build_folder by-meson build.ninja
    build_folder by-cmake build.ninja
    expected=$(compilations by-meson)
    [[ $expected == *base/hash.c* ]] || die "meson's commands were not understood"
    same "how CMake compiles $1" "$expected" "$(compilations by-cmake)"
}

# check_refused WORDS CMAKE_OPTION...
check_refused() {
    local output
    ! output=$(cmake -S kith -B by-cmake "${@:2}" 2>&1) || die "not refused: ${*:2}"
    [[ $output == *"$1"* ]] || die "refused without \"$1\": $output"
}

quietly meson setup by-meson kith -Dauto_features=disabled -Dscene=enabled -Dreplica=enabled \
    -Dinspect=disabled
run_cmake kith by-cmake -DCMAKE_BUILD_TYPE=Release
check_builds_agree 'a release build'

touch kith/src/base/{added,retired}.c
cat >>kith/src/base/meson.build <<'END'
seldom_sources += files(
  # It's new (and small), unlike 'retired.c'.
  'added.c',
)
END
check_builds_agree 'a new source'
[[ $(compilations by-cmake) == *'base/added.c -Os'* ]] || die 'neither has seen the new source'

check_alike 'a debug build' '--buildtype=debug -Ddefault_library=shared' \
    '-DCMAKE_BUILD_TYPE=Debug -DBUILD_SHARED_LIBS=ON'
check_alike 'with its options' '-Doptimize=true -Dthreads=false -Ddefault_library=static' \
    '-DKITH_OPTIMIZE=ON -DKITH_THREADS=OFF -Dkith_USE_STATIC_LIBS=ON'

if have libmicrohttpd-dev; then
    check_alike 'the inspector' -Dinspect=enabled -DKITH_INSPECT=ON
    cmp by-meson/src/inspect/page.c by-cmake/page.c || die 'CMake writes another page than meson'
    run_cmake kith by-cmake -DKITH_INSPECT=OFF
fi

old_jansson=-Dkith_JANSSON_INCLUDE_DIR=$scratch/old/include
for option in -DKITH_SCENE={OFF,"AUTO $old_jansson"}; do
    # shellcheck disable=SC2086 # the options are meant to be split
    run_cmake kith by-cmake $option
    [[ $(compilations by-cmake) != *scene/* ]] || die "kith-scene is built with $option"
done
check_refused 'needs jansson 2.11' -DKITH_SCENE=ON

run_cmake kith by-cmake -DKITH_SCENE=OFF -DKITH_INSTALL=OFF
quietly cmake --install by-cmake --prefix prefix
[[ ! -e prefix ]] || die 'KITH_INSTALL=OFF installs something'

echo 'other bytes' >>xxhash.tar.gz
check_refused 'SHA256' -Dkith_XXHASH_INCLUDE_DIR="$scratch/old/include"
