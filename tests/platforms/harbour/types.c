#include "platforms/harbour/types.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_LOG = 40 };

kith_id Place_id, Offset_id, Crate_id, Ship_id, Ledger_id, Log_id, Burning_id, Nation_id, Sprite_id,
    Bound_id, Owes_id, Tow_id;

static Log log_of(const uint8_t *entries, size_t length) {
    if (length == 0) return (Log){0};
    uint8_t *copy = malloc(LONGEST_LOG);
    if (!copy) abort();
    return (Log){length, memcpy(copy, entries, length)};
}

void append_to_log(Log *log, uint8_t entry) {
    if (log->length == 0) {
        *log = log_of(&entry, 1);
    } else if (log->length < LONGEST_LOG) {
        log->entries[log->length++] = entry;
    }
}

static void copy_logs(void *dst, const void *src, size_t count, void *ctx) {
    const Log *from = src;
    (void)ctx;
    for (size_t i = 0; i < count; i++) ((Log *)dst)[i] = log_of(from[i].entries, from[i].length);
}

static void drop_logs(void *values, size_t count, void *ctx) {
    (void)ctx;
    for (size_t i = 0; i < count; i++) free(((Log *)values)[i].entries);
}

static bool save_log(const void *value, const kith_stream *out, void *ctx) {
    const Log *log = value;
    (void)ctx;
    return log->length == 0 || out->write(log->entries, log->length, out->ctx) == log->length;
}

static bool load_log(void *dst, const kith_stream *in, void *ctx) {
    uint8_t entries[LONGEST_LOG];
    (void)ctx;
    *(Log *)dst = log_of(entries, in->read(entries, sizeof entries, in->ctx));
    return true;
}

/* A type that is one number. */
static kith_id register_number(kith_world *world, kith_type_desc desc, kith_kind kind) {
    const kith_member member = {.name = "value", .kind = kind};
    desc.size = KITH_KIND_SIZE(kind);
    desc.members = &member;
    desc.member_count = 1;
    return kith_register(world, &desc);
}

static void register_structs(kith_world *world) {
    Place_id = KITH_COMPONENT_WITH(world, Place,
                                   KITH_MEMBERS(KITH_MEMBER(Place, x), KITH_MEMBER(Place, y)));
    Offset_id = KITH_COMPONENT_WITH(world, Offset,
                                    KITH_MEMBERS(KITH_MEMBER(Offset, x), KITH_MEMBER(Offset, y)));
    Crate_id = KITH_COMPONENT_WITH(
        world, Crate, KITH_MEMBERS(KITH_MEMBER(Crate, goods), KITH_MEMBER(Crate, worth)));
    Ship_id = KITH_COMPONENT_WITH(
        world, Ship,
        KITH_MEMBERS(KITH_MEMBER(Ship, is_laden), KITH_MEMBER(Ship, luck), KITH_MEMBER(Ship, hull),
                     KITH_STRUCT_MEMBER(Ship, hold, Crate), KITH_MEMBER(Ship, motto),
                     KITH_MEMBER_AS(Ship, mast, KITH_ENTITY)));
    Ledger_id =
        KITH_COMPONENT_WITH(world, Ledger,
                            KITH_MEMBERS(KITH_MEMBER(Ledger, frame), KITH_MEMBER(Ledger, luck),
                                         KITH_MEMBER(Ledger, tide), KITH_MEMBER(Ledger, dues),
                                         KITH_MEMBER(Ledger, launched), KITH_MEMBER(Ledger, lost),
                                         KITH_MEMBER(Ledger, fires)));
    Log_id = KITH_COMPONENT_WITH(
        world, Log,
        .hooks = {.copy = copy_logs, .drop = drop_logs, .save = save_log, .load = load_log});
}

void register_harbour_types(kith_world *world) {
    typedef void *Sprite;
    register_structs(world);
    Burning_id = register_number(
        world, (kith_type_desc){.name = "Burning", .storage = KITH_STORAGE_SPARSE}, KITH_U16);
    Nation_id =
        register_number(world, (kith_type_desc){.name = "Nation", .shared = true}, KITH_U32);
    Owes_id = register_number(world, (kith_type_desc){.name = "Owes"}, KITH_I64);
    Sprite_id = KITH_COMPONENT_WITH(world, Sprite, .transient = true);
    Bound_id = KITH_TAG_WITH(world, Bound, .exclusive = true);
    Tow_id = KITH_TAG_WITH(world, Tow, .storage = KITH_STORAGE_SPARSE, .exclusive = true,
                           .acyclic = true, .on_target_destroyed = KITH_CLEANUP_DESTROY);
}
