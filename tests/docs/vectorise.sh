#!/usr/bin/env bash
# gcc -O3 vectorises the README's loops, in C and in C++, with no hint from the programs.
source "$(dirname "$0")/common.sh"

# On some systems `gcc` is another name for clang.
gcc -fopt-info-vec -E - </dev/null >/dev/null 2>&1 || skip 'no gcc'

extract README.md
programs=(README.md-*.c)
grep -v "^#line" "${programs[0]}" >readme.c
line=$(awk '/for \(.* < it\.count;/ { print NR; exit }' readme.c)
[[ -n $line ]] || die 'the README has no loop up to it.count'

# vectorises FLAG...: whether gcc reports that very loop.
vectorises() {
    local report
    report=$(gcc -std=c11 -I "$root/include" -c readme.c -fopt-info-vec "$@" 2>&1) || die "$report"
    grep -q "^readme\.c:$line:.*loop vectorized" <<<"$report"
}

vectorises -O3 || die "gcc -O3 does not vectorise line $line of the README's program"
! vectorises -O3 -fno-tree-vectorize || die 'this test passes even with the vectoriser off'

have g++ || exit 0
programs=(README.md-*.cpp)
report=$(g++ -std=c++17 -O3 -I "$root/include" -c "${programs[0]}" -fopt-info-vec 2>&1) || die "$report"
grep -q 'kith/cpp/parameter\.hpp:.*loop vectorized' <<<"$report" ||
    die "g++ -O3 does not vectorise the README's each"
