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

# Each misuse of kith.hpp gives one error, an assertion with these words. They share one file, since
# reading the headers takes most of the time.
misuses=(
    'not a pointer' 'bob.set("text")'
    'not a pointer' 'world.spawn(&bob)'
    'an entity is not a component' 'bob.add(bob)'
    'needs a move constructor' 'bob.add<Fixed>()'
    'no default constructor' 'bob.add<Texture>()'
    'is a tag' 'bob.get<Tag>()'
    'cannot save this member' 'world.use<Linked>()'
    'cannot save this member' 'world.use<Maybe>()'
    'cannot save this member' 'world.use<Viewed>()'
    'that is not virtual' 'world.use<Diamond>()'
    'so name them' 'world.each([](auto &) {})'
    'so name them' 'world.system().each([](auto &, int) {})'
    "the query's items in their order" 'world.query<const int>().each([](int &) {})'
    'anything else by value' 'world.each([](kith::entity &, int &) {})'
    'anything else by value' 'world.each([](std::unique_ptr<int>) {})'
    'anything else by value' 'world.system().each([](kith_world *, int &&) {})'
    'anything else by value' 'world.system().run([](kith::world) {})'
    'anything else by value' 'world.observer().each([](kith::pair<int> &) {})'
    'take the time step as' 'world.system().each([](int &, float) {})'
    'take the time step as' 'world.each([](kith_entity, int &) {})'
    'only an observer takes' 'world.each([](kith_event, int) {})'
    'use each() to visit' 'world.system().run([](int &) {})'
    "the entity's own components" 'world.observer().each([](int, kith::via<int>) {})'
    "the entity's own components" 'world.observer().each([](int, kith::old<short>) {})'
    'for an observer alone' 'world.each([](kith::old<int>) {})'
    'is copied as bytes' 'world.defer_call([name = std::string()] {})'
    'keep a kith::handle' 'kith_member member = KITH_MEMBER_AS(Aim, at, KITH_ENTITY)'
)
{
    cat <<EOF
#include <kith/kith.hpp>
#include <optional>
struct Tag {};
struct Fixed { int number; Fixed() = default; Fixed(Fixed &&) = delete; };
struct Texture { explicit Texture(int); std::string path; };
struct Linked { Linked *next; };
struct Aim { kith::entity at; };
void kith_traits(kith::traits<Linked> &type) { type.member("next", &Linked::next); }
struct Maybe { std::optional<kith::entity> at; };
void kith_traits(kith::traits<Maybe> &type) { type.member("at", &Maybe::at); }
struct Viewed { std::string_view text; };
void kith_traits(kith::traits<Viewed> &type) { type.member("text", &Viewed::text); }
struct Diamond : virtual Aim {};
void kith_traits(kith::traits<Diamond> &type) { type.member("at", &Diamond::at); }
EOF
    for ((i = 1; i < ${#misuses[@]}; i += 2)); do
        echo "void use_$i(kith::world &world, kith::entity bob) { ${misuses[i]}; }"
    done
} >misuse.cpp
read -ra compiler <<<"${CXX:-c++}"
[[ $("${compiler[@]}" --version) != *clang* ]] || compiler+=(-ferror-limit=0)
"${compiler[@]}" -std=c++17 -I "$root/include" -fsyntax-only misuse.cpp 2>&1 | grep 'error:' >errors || true
for ((i = 0; i < ${#misuses[@]}; i += 2)); do
    line=$(grep -nF -m 1 "${misuses[i]}" errors) || die "no assertion for ${misuses[i + 1]}"
    sed -i "${line%%:*}d" errors
done
[[ ! -s errors ]] || die "misuse gives more errors than its assertion:"$'\n'"$(<errors)"
