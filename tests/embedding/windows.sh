#!/usr/bin/env bash
# A kith that was installed for Windows is found by CMake, both as a DLL and as an archive, and the
# program runs under wine.
source "$(dirname "$0")/common.sh"

mingw=x86_64-w64-mingw32
for tool in $mingw-gcc wine cmake; do
    have "$tool" || skip "no $tool"
done

copy_kith kith
give_xxhash_archive kith
quietly meson setup kith/build kith --cross-file "$root/cross/windows.ini" --wrap-mode=nodownload \
    --buildtype=debug -Dauto_features=disabled -Ddefault_library=both
build_folder kith/build
quietly meson install -C kith/build --destdir "$scratch/stage"
prefix=$scratch/stage/usr/local

export WINEPREFIX=$scratch/wine WINEDEBUG=-all
for use_static in ON OFF; do
    quietly cmake -G Ninja -S "$root/tests/embedding/installed/c" -B build -DWITH_SCENES=OFF \
        -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=$mingw-gcc -DCMAKE_PREFIX_PATH="$prefix" \
        -Dkith_USE_STATIC_LIBS=$use_static
    build_folder build
    # The static program comes first, and must run without the DLL.
    if [[ $use_static == OFF ]]; then
        $mingw-objdump -p build/game.exe | grep 'DLL Name: libkith' >/dev/null || die 'no DLL is used'
        cp "$prefix"/bin/libkith*.dll build
    fi
    same 'the output' "$(<"$root/examples/hello/expected.txt")" "$(wine build/game.exe | tr -d '\r')"
done
wineserver --wait
