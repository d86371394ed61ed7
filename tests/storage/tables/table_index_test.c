#include "storage/tables/table_index.h"
#include "world/table_events.h"

#include "support/support.h"

static kithi_table *table_with_hash(const kith_id *id, uint64_t hash) {
    kithi_table *table = kithi_obtain_hashed_table(kithi_store_of(world), (kithi_signature){id, 1},
                                                   hash, kithi_fault_of(world));
    expect(kithi_finish_reserving(world, table != NULL));
    return table;
}

WorldTest(table_index, two_signatures_with_the_same_hash_are_two_tables, ONCE) {
    const uint64_t hash = 42;
    kithi_table *positions = table_with_hash(&Position_id, hash);
    kithi_table *velocities = table_with_hash(&Velocity_id, hash);
    expect(positions != velocities);
    expect(table_with_hash(&Position_id, hash) == positions);

    kithi_retire_table(kithi_store_of(world), positions);
    expect(table_with_hash(&Velocity_id, hash) == velocities);
    expect_eq(stats().empty_tables, 1);
}
