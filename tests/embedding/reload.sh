#!/usr/bin/env bash
# Usage: reload.sh static|shared [MESON_OPTION...]
# A host with kith linked in that way reloads its game. reload/host/main.c has the checks.
source "$(dirname "$0")/common.sh"

[[ -r /proc/self/maps ]] || skip 'only Linux shows what is mapped'
have "${CXX:-c++}" || skip 'no C++ compiler'

cp -R "$root/tests/embedding/reload" host
cd host
copy_kith subprojects/kith
cp game/first.c game/game.c
quietly meson setup build --fatal-meson-warnings --force-fallback-for=kith -Dkith:scene=disabled \
    -Dlink="$1" "${@:2}"
build_folder build
quietly build/host

# A module has its own inline functions, which it neither asks for nor offers, and no other of kith's.
for module in build/lib{game,radar}.so; do
    symbols=$(nm --dynamic "$module")
    grep -q ' U kith_system_new' <<<"$symbols" || die "$module does not use the host's kith"
    same "kith's symbols in $module" '' "$(grep -E ' [^U] kithi?_|kith_(column|iter_data)' <<<"$symbols")"
done
needs=$(objdump -p build/host | grep -c 'NEEDED.*libkith' || true)
[[ $1$needs == @(static0|shared1) ]] || die "the host's kith is not $1"
