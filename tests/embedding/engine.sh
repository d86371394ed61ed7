#!/usr/bin/env bash
# Usage: engine.sh folder|git|tarball system|wrap|engine [MESON_OPTION...]
# An engine gets kith in the first way, and kith gets xxHash from the second place. All its programs
# must build without a warning from meson, and run. With -Down_xxhash=..., the engine has an xxHash
# too: a copy of the system's, which for `wrap` passes for one that is too old for kith.
# Where the system's xxHash is hidden, so is its jansson, and the engine has a wrap for that.
source "$(dirname "$0")/common.sh"

way=$1
xxhash=$2
options=("${@:3}")
here=$root/tests/embedding

have libxxhash-dev || skip 'no xxHash on this system'
system_header=$(pkg-config --variable=includedir libxxhash)/xxhash.h

get_kith_by_folder() {
    copy_kith engine/subprojects/kith
    options+=(--wrap-mode=nodownload)
}

get_kith_by_git() {
    copy_kith kith
    commit_folder kith
    sed "s|THE_REPOSITORY|file://$scratch/kith|; s|A_TAG_OR_A_COMMIT|$(git -C kith rev-parse HEAD)|" \
        "$here/wraps/git.wrap" >engine/subprojects/kith.wrap
}

get_kith_by_tarball() {
    copy_kith kith
    commit_folder kith
    quietly meson setup release kith -Dauto_features=disabled
    quietly meson dist -C release --no-tests
    local hash name
    read -r hash name <release/meson-dist/kith-*.tar.xz.sha256sum
    name=${name%.tar.xz}
    sed "s|VERSION|${name#*kith-}|; s|THE_FOLDER|file://$scratch/release/meson-dist|; s|ITS_SHA256|$hash|" \
        "$here/wraps/tarball.wrap" >engine/subprojects/kith.wrap
}

# give_engine_xxhash VERSION: as a plain folder, and as a subproject with the usual names.
give_engine_xxhash() {
    local folder=engine/subprojects/xxHash-0.8.3
    mv engine/xxhash "$folder"
    cp "$system_header" "$folder"
    printf '#define XXH_%s\n' STATIC_LINKING_ONLY IMPLEMENTATION >"$folder/xxhash.c"
    echo '#include <xxhash.h>' >>"$folder/xxhash.c"
    echo "$1" >"$folder/VERSION"
    cp -R "$folder" engine/vendored
    printf '[wrap-file]\ndirectory = %s\n[provide]\ndependency_names = libxxhash\n' "${folder##*/}" \
        >engine/subprojects/xxhash.wrap
}

give_engine_jansson() {
    mv engine/jansson engine/subprojects/jansson-2.14
    printf '[wrap-file]\ndirectory = jansson-2.14\n[provide]\ndependency_names = jansson\n' \
        >engine/subprojects/jansson.wrap
}

hide_system_packages() {
    mkdir packages
    export PKG_CONFIG_LIBDIR=$scratch/packages PKG_CONFIG_PATH=''
}

check_kiths_xxhash() {
    local object header
    object=$(cd build && find subprojects -name base_hash.c.o | head -n 1)
    header=$(ninja -C build -t deps "$object" | grep -o '\S*/xxhash\.h$' | sort -u)
    case $xxhash in
    system) [[ $header == "$system_header" ]] ;;
    wrap) [[ $header == */subprojects/kith-xxhash/* ]] ;;
    engine) [[ $header == */subprojects/xxHash-0.8.3/* ]] ;;
    esac || die "kith was to have the $xxhash's xxHash, but has $header"
}

cp -R "$here/engine" engine
mkdir engine/subprojects
programs=(engine)
if have libjansson-dev; then
    options+=(-Dwith_scenes=true)
    programs+=(editor)
    [[ $xxhash == system ]] || give_engine_jansson
fi
if [[ ${options[*]} == *-Down_xxhash=* ]]; then
    version=$(pkg-config --modversion libxxhash)
    [[ $xxhash != wrap ]] || version=0.6.5
    give_engine_xxhash "$version"
    programs+=(packer)
fi
[[ $xxhash != wrap ]] || give_xxhash_archive engine
"get_kith_by_$way"
[[ $xxhash == system ]] || hide_system_packages

cd engine
quietly meson setup build --fatal-meson-warnings --force-fallback-for=kith "${options[@]}"
build_folder build
for program in "${programs[@]}"; do
    "build/$program" || die "$program failed"
done
check_kiths_xxhash
