#include "query/compile/sort_key.h"

#include "storage/types/members.h"

#include <kith/member.h>

#include <stdlib.h>

/* The member whose name begins the path; NULL if there is none. KITH_FIELDS() can give names such
 * as "at.x" and "v[2]", so the longest wins. */
static const kith_member *leading_member(const kithi_type *type, const char *path) {
    for (size_t length = strlen(path); length > 0; length--) {
        const kith_member *member =
            strcspn(path + length, ".[") == 0 ? kithi_member_named(type, path, length) : NULL;
        if (member) return member;
    }
    return NULL;
}

/* Steps over a member's name and any index, and adds up the offset of what they name. Returns the
 * member; NULL, with the flaw, if they name nothing. */
static const kith_member *take_member(const kithi_types *types, const kithi_type *type,
                                      const char **path, size_t *offset, const char **flaw) {
    const kith_member *member = leading_member(type, *path);
    *flaw = "is not among its described members";
    if (!member) return NULL;
    *path += strlen(member->name);
    *offset += member->offset;
    if (member->kind == KITH_CHARS) return member;

    *flaw = "has an array that needs an index within its length, as in v[0]";
    if (**path != '[') return kithi_length_of(member) == 1 ? member : NULL;
    const size_t digits = strspn(++*path, "0123456789");
    const unsigned long long index = strtoull(*path, NULL, 10);
    if (digits == 0 || (*path)[digits] != ']' || index >= kithi_length_of(member)) return NULL;
    *path += digits + 1;
    *offset += (size_t)index * kithi_element_size(types, member);
    return member;
}

/* What keeps a path from leading to a number; NULL if nothing does. */
static const char *follow_path(const kithi_types *types, const kithi_type *type, const char *path,
                               kithi_sort_key *key) {
    for (;; path++) {
        const char *flaw = NULL;
        const kith_member *member = take_member(types, type, &path, &key->offset, &flaw);
        if (!member) return flaw;
        key->kind = member->kind;
        if (member->kind != KITH_STRUCT || *path != '.') break;
        type = kithi_known_type(types, member->type);
    }
    if (key->kind > KITH_F64) return "is not a number; give a compare function";
    return *path ? "is not among its described members" : NULL;
}

bool kithi_compile_sort_key(const kithi_store *store, const kith_sort *sort, const kithi_type *type,
                            kithi_sort_key *key, kithi_fault *fault) {
    *key = (kithi_sort_key){.term = 1U << sort->term,
                            .compare = sort->compare,
                            .ctx = sort->ctx,
                            .descending = sort->descending};
    const char *flaw = sort->member ? follow_path(&store->types, type, sort->member, key) : NULL;
    return !flaw || KITHI_FAIL(fault, KITHI_FAULT_BAD_SORT_KEY, .id = type->desc.id,
                               .name = sort->member, .text = flaw);
}

/* The bits of a member, as an unsigned number of its size. */
KITHI_HOT uint64_t bits_at(const void *member, size_t size) {
    union {
        uint8_t u8;
        uint16_t u16;
        uint32_t u32;
        uint64_t u64;
    } bits;
    switch (size) {
    case 1: return *(uint8_t *)memcpy(&bits.u8, member, 1);
    case 2: return *(uint16_t *)memcpy(&bits.u16, member, 2);
    case 4: return *(uint32_t *)memcpy(&bits.u32, member, 4);
    default: return *(uint64_t *)memcpy(&bits.u64, member, 8);
    }
}

/* Without its sign, a float's bits order as its magnitude does, and a NaN's are above infinity's.
 * Both zeros get one key. */
KITHI_HOT uint64_t key_of_float(uint64_t bits, uint64_t sign, uint64_t infinity, uint64_t flip) {
    const uint64_t magnitude = bits & ~sign;
    if (magnitude > infinity) return UINT64_MAX;
    return (bits & sign ? sign - magnitude : sign + magnitude) ^ flip;
}

void kithi_read_keys(const kithi_sort_key *key, void *const *values, size_t count, uint64_t *out) {
    if (key->compare) {
        for (size_t i = 0; i < count; i++) out[i] = (uintptr_t)values[i];
        return;
    }
    const kith_kind kind = key->kind;
    const size_t size = KITH_KIND_SIZE(kind);
    const uint64_t sign = kind == KITH_BOOL || (kind >= KITH_U8 && kind <= KITH_U64)
                              ? 0
                              : (uint64_t)1 << (8 * size - 1);
    const uint64_t infinity = kind == KITH_F32 ? 0x7F800000 : 0x7FF0000000000000;
    const uint64_t flip = key->descending ? UINT64_MAX : 0;
    for (size_t i = 0; i < count; i++) {
        const uint64_t bits = bits_at((char *)values[i] + key->offset, size);
        out[i] = kind >= KITH_F32 ? key_of_float(bits, sign, infinity, flip) : bits ^ sign ^ flip;
    }
}

int kithi_compare_by_function(const void *key, uint64_t a, uint64_t b) {
    const kithi_sort_key *by = key;
    const void *first = kithi_address_at(NULL, (size_t)(by->descending ? b : a));
    const void *second = kithi_address_at(NULL, (size_t)(by->descending ? a : b));
    return by->compare(first, second, by->ctx);
}
