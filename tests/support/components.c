#include "support/components.h"

#include "support/fixture.h"
#include "support/reports.h"

#include <stdio.h>

enum { MAX_SPAWNED_IDS = 64 };

kith_id Position_id, Velocity_id, Health_id, Frozen_id, Unique_id, Owned_id, Wide_id;

kith_id register_type(kith_type_desc desc) {
    desc.storage = storage_of_type(kith_types(world, NULL, 0));
    const kith_id id = kith_register(world, &desc);
    expect_ok(failure_if(id == KITH_NULL));
    return id;
}

/* Mixed storage alternates, so Position differs from Velocity, Frozen and Owned. */
void register_standard_types(void) {
    static size_t owned_size = sizeof(Owned);
    static size_t wide_size = sizeof(Wide);
    kith_hooks move_only = ledger_hooks(&owned_size);
    move_only.copy = NULL;

    Position_id = TYPE(.name = "Position", .size = sizeof(Position), .align = _Alignof(Position));
    Velocity_id = TYPE(.name = "Velocity", .size = sizeof(Velocity));
    Health_id = TYPE(.name = "Health", .size = sizeof(Health));
    Frozen_id = TYPE(.name = "Frozen");
    Unique_id =
        TYPE(.name = "Unique", .size = owned_size, .align = _Alignof(Owned), .hooks = move_only);
    Owned_id = TYPE(.name = "Owned", .size = owned_size, .align = _Alignof(Owned),
                    .hooks = ledger_hooks(&owned_size));
    Wide_id = TYPE(.name = "Wide", .size = wide_size, .align = WIDE_ALIGN,
                   .hooks = ledger_hooks(&wide_size));
}

const kith_id *register_tags(size_t count) {
    kith_id *tags = scratch(count, sizeof *tags);
    for (size_t i = 0; i < count; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "Tag%zu", i);
        tags[i] = TYPE(.name = name);
    }
    return tags;
}

void describe_health(void) {
    KITH_COMPONENT_WITH(world, Health, .storage = kith_type_info(world, Health_id)->storage,
                        KITH_MEMBERS(KITH_FIELDS(Health, points)));
}

bool is_tag(kith_id id) {
    return kith_type_info(world, id)->size == 0;
}

int32_t number_in(const void *value, kith_id id) {
    const kith_type_desc *type = kith_type_info(world, id);
    expect(value != NULL && is_aligned(value, type->align));
    if (type->hooks.move) expect_intact(value);
    return *(const int32_t *)value;
}

int32_t number_of(kith_entity entity, kith_id id) {
    const void *value = kith_get(world, entity, id);
    const bool has = kith_has(world, entity, id);
    if (has && !is_tag(id)) return number_in(value, id);
    expect(value == NULL);
    return has ? 0 : ABSENT;
}

kith_entity spawn_with(int32_t number, const kith_id *ids) {
    const void *data = NUMBER(number);
    kith_value values[MAX_SPAWNED_IDS];
    size_t count = 0;
    for (; ids[count]; count++) {
        expect(count < MAX_SPAWNED_IDS);
        values[count] = (kith_value){.id = ids[count], .data = is_tag(ids[count]) ? NULL : data};
    }
    const kith_entity entity = kith_spawn(world, values, count);
    expect_ok(failure_if(entity == KITH_NULL));
    return entity;
}

kith_entity *spawn_crowd_with(size_t count, const kith_id *ids) {
    kith_entity *crowd = scratch(count, sizeof *crowd);
    for (size_t i = 0; i < count; i++) crowd[i] = spawn_with((int32_t)i, ids);
    return crowd;
}

kith_entity dead_entity(void) {
    const kith_entity entity = kith_create(world);
    expect_ok(kith_destroy(world, entity));
    return entity;
}

void expect_numbered_at(const char *place, const kith_entity *crowd, size_t count, kith_id id) {
    for (size_t i = 0; i < count; i++) {
        expect_eq_at(place, "a number in the crowd", number_of(crowd[i], id), (int64_t)i);
    }
}
