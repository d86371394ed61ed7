#!/usr/bin/env bash
# Usage: headers.sh c11|c++17
# Each public header compiles alone, twice over, and without a warning; kith.h or kith.hpp has all of
# libkith's.
source "$(dirname "$0")/common.sh"

standard=$1
language=${standard%??}
if [[ $language == c++ ]]; then
    read -ra compiler <<<"${CXX:-c++}"
    have "${compiler[0]}" || skip 'no C++ compiler'
fi

headers=("$root"/include/kith/*.h)
[[ $language == c ]] || headers+=("$root"/include/kith/{,cpp/}*.hpp)

[[ $language == c ]] && whole=kith.h || whole=kith.hpp
umbrella=$(run_cc -x "$language" -std="$standard" -I "$root/include" -MM "$root/include/kith/$whole" |
    tr " " "\n")

for path in "${headers[@]}"; do
    header=${path#"$root"/include/}
    printf '#include <%s>\n#include <%s>\nint main(void) {}\n' "$header" "$header" |
        run_cc -x "$language" -std="$standard" -I "$root/include" -fsyntax-only \
            -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wcast-qual -Wundef -Werror - ||
        die "$header does not compile alone as $standard"
    [[ $header =~ ^kith/(scene|replica|inspect)\.h$ ]] || grep -qxF "$path" <<<"$umbrella" ||
        die "$whole does not include $header"
done

# MSVC takes `char` and `signed char` for one type in a _Generic, as this compiler now will.
[[ $language == c++ ]] || run_cc -xc -std="$standard" -I "$root/include" -fsyntax-only - <<EOF
#include <kith/kith.h>
#define signed
typedef struct Sign { char letter, text[8]; } Sign;
const kith_member members[] = {KITH_FIELDS(Sign, letter, text)};
EOF
