#!/usr/bin/env bash
# Misuse of the shorthands that would corrupt memory does not compile, while its right form does.
source "$(dirname "$0")/../embedding/common.sh"

# compiles STANDARD STATEMENT
compiles() {
    local language=${1%??} command=${CC:-cc}
    [[ $language == c ]] || command=${CXX:-c++}
    $command -x "$language" -std="$1" -I "$root/include" -fsyntax-only - 2>/dev/null <<EOF
#include <kith/kith.h>
typedef struct Gun { uint32_t small; kith_entity owner; char *maker, model[8]; void *ctx; } Gun;
void use(kith_world *world, kith_id Gun_id, Gun gun) { $2; }
EOF
}

# refused STANDARD WRONG RIGHT
refused() {
    compiles "$1" "$3" || die "this does not compile as $1: $3"
    ! compiles "$1" "$2" || die "this compiles as $1: $2"
}

for standard in c11 c++17; do
    refused $standard 'kith_member m = KITH_MEMBER_AS(Gun, small, KITH_ENTITY)' \
        'kith_member m = KITH_MEMBER_AS(Gun, owner, KITH_ENTITY)'
    for pointer in maker ctx; do
        refused $standard "kith_member m = KITH_MEMBER(Gun, $pointer)" \
            'kith_member m = KITH_MEMBER(Gun, model)'
    done
done
refused c++17 'kith::add(world, 0, Gun_id, &gun)' 'kith::add<Gun>(world, 0, Gun_id, gun)'
refused c++17 'kith_value v[] = {KITH_VALUE(Gun, {})}' 'KITH_SPAWN(world, KITH_VALUE(Gun, {}))'
refused c++20 'kith_type_desc d{KITH_MEMBERS(KITH_MEMBER(Gun, small))}' \
    'KITH_COMPONENT_WITH(world, Gun, KITH_MEMBERS(KITH_MEMBER(Gun, small)))'
