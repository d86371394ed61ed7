/* What a load drops: it is heard of, or refused. */
#include "state/rig/forge.h"
#include "state/rig/rig.h"

static const kith_load_desc skipping = {.skip_unknown_types = true};
static const char *notes;

WorldTest(loss, each_lost_member_is_noted_once_or_refused, EACH_STORAGE) {
    const kith_id old =
        TYPE(.name = "Gear", .size = 2,
             KITH_MEMBERS({"cost", .kind = KITH_U8}, {"weight", KITH_U8, .offset = 1}));
    SPAWN_CROWD(3, TYPE(.name = "Hero", .size = 8,
                        KITH_MEMBERS({"gear", KITH_STRUCT, .count = 2, .type = old},
                                     {"pack", KITH_STRUCT, 4, .type = old})));
    const Bytes save = saved_before_restart();
    const kith_id gear = TYPE(.name = "Gear", .size = 1, KITH_MEMBERS({"cost", .kind = KITH_U8}));
    TYPE(.name = "Hero", .size = 2, KITH_MEMBERS({"gear", KITH_STRUCT, .count = 2, .type = gear}));

    expect_error(load_noting(save, (kith_load_desc){.refuse_loss = true}, &notes), KITH_ERR_TYPE,
                 "kith_load_with", "would drop", "Hero.gear.weight");
    expect(!*notes && stats().entities == 0);
    expect_ok(load_noting(save, (kith_load_desc){0}, &notes));
    expect_text(notes, "Hero.gear.weight is no longer a member\nHero.pack is no longer a member\n");
    expect_ok(load_noting(saved(), (kith_load_desc){.refuse_loss = true}, &notes));
}

WorldTest(loss, a_type_is_noted_if_it_is_transient_or_skipped_as_unknown, EACH_STORAGE) {
    const kith_id bond = OWNING_TYPE(.name = "Bond");
    const kith_entity entity =
        SPAWN(1, Health_id, bond, KITH_PAIR(bond, KITH_GLOBAL), TYPE(.name = "Glow"));
    const Bytes save = saved_before_restart();
    TYPE(.name = "Glow", .transient = true);
    expect_error(load_noting(save, (kith_load_desc){0}, &notes), KITH_ERR_TYPE, "\"Bond\"");
    expect_error(load_noting(save,
                             (kith_load_desc){.skip_unknown_types = true, .refuse_loss = true},
                             &notes),
                 KITH_ERR_TYPE, "would drop", "\"Bond\"");
    expect_ok(load_noting(save, skipping, &notes));
    expect_text(notes, "type \"Bond\" is not registered\ntype \"Glow\" is transient\n");
    expect(number_of(entity, Health_id) == 1 && kith_ids(world, entity, NULL, 0) == 1);
}

WorldTest(loss, the_objects_of_a_skipped_type_die, EACH_STORAGE) {
    for (int keeps_one = 0; keeps_one < 2; keeps_one++) {
        restart_world();
        const kith_id gone = TYPE(.name = "Gone", .size = 4, .shared = true);
        const kith_entity holder = SPAWN(1, Health_id);
        const kith_entity shared = object_of(gone, 5);
        const kith_entity linked = object_of(gone, 6);
        const kith_entity kept =
            keeps_one ? object_of(TYPE(.name = "Kept", .size = 4, .shared = true), 7) : KITH_NULL;
        expect_ok(kith_share(world, holder, shared));
        expect_ok(kith_link(world, holder, linked));
        expect_ok(kith_object_release(world, linked));
        const Bytes save = saved_before_restart();
        TYPE(.name = "Kept", .size = 4, .shared = true);
        expect_ok(load_noting(save, skipping, &notes));
        expect_ok(kith_world_validate(world));
        expect(!kith_alive(world, shared) && !kith_alive(world, linked));
        expect(kith_alive(world, kept) == keeps_one && number_of(holder, Health_id) == 1);
        expect(kith_create(world) != linked && kith_create(world) != shared);
        expect_ok(load(saved()));
    }
}

WorldTest(loss, a_skipped_object_cannot_be_anything_else, ONCE) {
    TYPE(.name = "Mark");
    TYPE(.name = "Kept", .size = 1, .shared = true, .id = KITH_TYPE_ID(1000));
#define TYPES "2 'Gone #1 #1 1 'Mark #0 #0"
    const Draft forgeries[] = {
        {.types = TYPES, .lists = "(0) #7 0 0  0 0 0"},
        {.types = TYPES, .lists = "(4) #7 0 0  0 0 0"},
        {.types = TYPES, .lists = "(1) #7 0 0  (1) 0 0"},
        {.types = TYPES, .lists = "(1) #7 0 0  0 1 2 1 0 0 0"},
        {.types = TYPES, .lists = "(1) #7 0 0  0 0 0", .names = "(1) 'bob"},
        {.types = "2 'Gone #1 #1 1 'Kept #1 #1 1", .lists = "(1) #7 0 0  0 1 2 1 0 0 0"},
    };
    expect_ok(load_noting(forged((Draft){.types = TYPES, .lists = "(1) #7 0 0  (2) 0 0"}), skipping,
                          &notes));
    for (size_t i = 0; i < COUNT_OF(forgeries); i++) {
        note("forgery %zu", i);
        expect_error(load_noting(forged(forgeries[i]), skipping, &notes), KITH_ERR_FORMAT, "save");
        expect_text(notes, "");
    }
}

static bool save_byte(const void *value, const kith_stream *out, void *ctx) {
    (void)ctx;
    return out->write(value, 1, out->ctx) == 1;
}

static bool load_and_tell(void *dst, const kith_stream *in, void *ctx) {
    (void)ctx;
    const bool is_read = in->read(dst, 1, in->ctx) == 1;
    kith_note_loss(in, "ink");
    if (*(uint8_t *)dst == 9) kith_note_misfit(in, "pages", "nine\n");
    return is_read;
}

WorldTest(loss, a_load_hook_tells_what_it_drops_or_cannot_hold, EACH_STORAGE) {
    const kith_id book =
        TYPE(.name = "Book", .size = 1, .hooks = {.save = save_byte, .load = load_and_tell});
    const kith_entity *crowd = create_crowd(2);
    for (size_t i = 0; i < 2; i++) expect_ok(kith_add(world, crowd[i], book, NULL));
    expect_ok(load_noting(saved(), (kith_load_desc){0}, &notes));
    expect_text(notes, "Book.ink is no longer a member\n");
    expect_error(load_noting(saved(), (kith_load_desc){.refuse_loss = true}, &notes), KITH_ERR_TYPE,
                 "Book.ink");
    expect_ok(kith_set(world, crowd[1], book, &(uint8_t){9}));
    expect_error(load(saved()), KITH_ERR_TYPE, "Book.pages of 2v1 is nine\\x0a, which");
}

static bool attempt_lossy_load(size_t grants, Outage outage) {
    const kith_id type = TYPE(.name = "Hero", .size = 4, KITH_MEMBERS({"gold", .kind = KITH_U8}));
    const Bytes save = forged((Draft){.types = "2 'Gone #1 #1 1 'Hero #0 #2 1 'gems #6 1",
                                      .lists = "(1) #7 0 0  (2) #3 0 0"});
    const uint64_t before = hash();
    heap_fail_after(grants, outage);
    const kith_status status = load_noting(save, skipping, &notes);
    const bool has_met = heap_recover();
    if (status != KITH_OK) expect_report(KITH_ERR_MEMORY, "kith_load_with");
    expect(status == KITH_OK ? kith_has(world, kith_entity_in_slot(world, 2), type)
                             : hash() == before);
    expect_text(notes, status != KITH_OK
                           ? ""
                           : "type \"Gone\" is not registered\nHero.gems is no longer a member\n");
    return has_met;
}

WorldTest(loss, nothing_is_noted_of_a_load_that_runs_out_of_memory, ONCE) {
    fail_each_allocation(attempt_lossy_load);
}
