# shellcheck shell=bash
# What the tests of CMakeLists.txt share. Each starts with a copy of kith in the folder `kith`, whose
# wrap names an archive of the system's xxhash.h, so that nothing is ever downloaded.
source "$(dirname "${BASH_SOURCE[0]}")/../common.sh"

have cmake || skip 'no CMake'
have libxxhash-dev || skip 'no xxHash on this system'
system_header=$(pkg-config --variable=includedir libxxhash)/xxhash.h

copy_kith kith
mkdir xxHash-0.8.3
cp "$system_header" xxHash-0.8.3
tar -czf xxhash.tar.gz xxHash-0.8.3
read -r hash _ < <(cmake -E sha256sum xxhash.tar.gz)
sed "s|^source_url = .*|source_url = file://$scratch/xxhash.tar.gz|; s|^source_hash = .*|source_hash = $hash|" \
    "$root/subprojects/kith-xxhash.wrap" >kith/subprojects/kith-xxhash.wrap

# A prefix whose packages are too old for kith. CMake looks there first when it is given.
mkdir -p old/include
echo '#define XXH_VERSION_MINOR    7' >old/include/xxhash.h
echo '#define JANSSON_MINOR_VERSION 10' >old/include/jansson.h

# run_cmake SOURCE BUILD [OPTION...]
run_cmake() {
    quietly cmake -G Ninja -Werror=dev -Werror=deprecated -S "$1" -B "$2" "${@:3}"
}
