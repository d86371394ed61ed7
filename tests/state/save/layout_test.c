/* Values of unusual shapes, and one type that two worlds lay out differently. */
#include "state/rig/rig.h"

#include <string.h>

enum { SAMPLES = 2000 };

/* It is packed on some platforms, and padded on others. */
static kith_type_desc wave_with(size_t padding, kith_member members[2]) {
    members[0] = (kith_member){"rate", .kind = KITH_I32};
    members[1] = (kith_member){"samples", KITH_I32, .offset = 4 + padding, .count = SAMPLES};
    return (kith_type_desc){.name = "Wave",
                            .size = 4 + padding + (size_t)4 * SAMPLES,
                            .members = members,
                            .member_count = 2};
}

WorldTest(layout, padding_changes_neither_the_hash_nor_the_save_of_a_large_value, EACH_STORAGE) {
    kith_member members[2];
    kith_world *twin = new_twin(IDENTICAL);
    const kith_type_desc padded = wave_with(4, members);
    const kith_id padded_id = kith_register(twin, &padded);
    int32_t *wave = kith_ensure(world, KITH_GLOBAL, register_type(wave_with(0, members)));
    for (int32_t i = 0; i <= SAMPLES; i++) wave[i] = i;
    const Bytes save = saved();

    swap_worlds(&twin);
    expect_ok(load(save));
    expect(same_bytes(saved(), save));
    expect_eq(differences_from_world(twin).count, 0);
    ((int32_t *)kith_get_mut(world, KITH_GLOBAL, padded_id))[2] = -1;
    expect_text(differences_from_world(twin).items[0].member, "samples[0]");
    swap_worlds(&twin);
    kith_world_free(twin);
}

WorldTest(layout, types_that_share_only_their_name_differ, ONCE) {
    kith_world *twin = new_twin(IDENTICAL);
    const kith_type_desc others[] = {
        {.name = "A"},
        {.name = "B", .size = 2},
        {.name = "C", .size = 8, KITH_MEMBERS({"gold", .kind = KITH_I64})},
        {.name = "D", .size = 4, KITH_MEMBERS({"gems", .kind = KITH_I16})},
    };
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        const kith_id type =
            TYPE(.name = others[i].name, .size = 4, KITH_MEMBERS({"gold", .kind = KITH_I32}));
        expect_ok(kith_add(world, KITH_GLOBAL, type, NULL));
        expect_ok(kith_add(twin, KITH_GLOBAL, kith_register(twin, &others[i]), NULL));
    }
    for (int turn = 0; turn < 2; turn++) {
        const Differences all = differences_from_world(twin);
        expect_eq(all.count, COUNT_OF(others));
        for (size_t i = 0; i < all.count; i++) expect_text(all.items[i].type, others[i].name);
        swap_worlds(&twin);
    }
    kith_world_free(twin);
}

typedef struct Route {
    int32_t length;
    Position stops[2];
    bool is_open;
} Route;

RewindTest(layout, a_struct_member_without_members_of_its_own_counts_as_bytes, EACH_STORAGE) {
    const kith_id Route_id =
        TYPE(.name = "Route", .size = sizeof(Route),
             KITH_MEMBERS(KITH_MEMBER(Route, length), KITH_STRUCT_MEMBER(Route, stops, Position),
                          KITH_MEMBER(Route, is_open)));
    expect_ok(KITH_SET(world, KITH_GLOBAL, Route, {1, {{2, 3}, {4, 5}}, true}));
    const kith_snapshot *before = taken();
    const Moment then = now();
    KITH_GET_MUT(world, KITH_GLOBAL, Route)->stops[1].y = 6;
    expect_text(differences_from(before).items[0].member, "stops[1]");
    go_back_to(then);
    expect_eq(KITH_GET(world, KITH_GLOBAL, Route)->stops[1].y, 5);
}

/* A text, of which the hooks save only the letters, one at a time. */
typedef struct Scroll {
    char letters[SAMPLES];
} Scroll;

static bool save_scroll(const void *value, const kith_stream *out, void *ctx) {
    (void)ctx;
    const char *letter = value;
    while (*letter && out->write(letter, 1, out->ctx) == 1) letter++;
    return !*letter;
}

static bool load_scroll(void *dst, const kith_stream *in, void *ctx) {
    (void)ctx;
    ((char *)dst)[in->read(dst, SAMPLES - 1, in->ctx)] = '\0';
    return true;
}

WorldTest(layout, a_hook_may_write_nothing_or_a_lot_and_reads_only_its_own, EACH_STORAGE) {
    const kith_id type = TYPE(.name = "Scroll", .size = sizeof(Scroll),
                              .hooks = {.save = save_scroll, .load = load_scroll});
    const size_t lengths[] = {0, SAMPLES - 1, 3};
    const kith_entity *crowd = create_crowd(COUNT_OF(lengths));
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        memset(kith_ensure(world, crowd[i], type), 'a', lengths[i]);
    }
    const kith_snapshot *before = taken();
    expect_ok(load(saved()));
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        expect_eq(strlen(kith_get(world, crowd[i], type)), lengths[i]);
    }
    *(char *)kith_get_mut(world, crowd[1], type) = 'b';
    expect_eq(differences_from(before).count, 1);
}

WorldTest(layout, a_float_keeps_its_bits_even_if_it_is_not_a_number, ONCE) {
    register_sheet();
    const uint32_t signalling = 0x7F800001;
    memcpy(&blank_sheet(KITH_GLOBAL, 0)->f32, &signalling, sizeof signalling);
    const kith_snapshot *before = taken();
    expect_ok(load(saved()));
    expect_eq(differences_from(before).count, 0);
}
