/* Every other test leans on kith_world_validate(), so these show that it can fail. */
#include "storage/access.h"
#include "world/view.h"

#include "support/support.h"

/* Flips a bit that the world relies on, and puts it back. */
static void expect_noticed(uint32_t *word, const char *invariant) {
    *word ^= 1;
    expect_error(kith_world_validate(world), KITH_ERR_FORMAT, invariant);
    *word ^= 1;
    expect_eq(kith_world_validate(world), KITH_OK);
}

WorldTest(check, a_record_that_points_at_another_row_is_noticed, ONCE) {
    const kith_entity entity = SPAWN(1, Position_id);
    expect_noticed(&kithi_record_of(&kithi_store_of(world)->entities, entity)->row,
                   "recorded there");
}

WorldTest(check, a_miscounted_free_list_is_noticed, ONCE) {
    expect_noticed(&kithi_store_of(world)->entities.free_count, "free slots");
}

WorldTest(check, a_broken_list_of_children_is_noticed, ONCE) {
    const kith_entity parent = kith_create(world);
    for (int i = 0; i < 3; i++) apply(kith_set_parent(world, kith_create(world), parent));
    const kithi_pair_pool *pool =
        kithi_known_type(&kithi_store_of(world)->types, KITH_CHILD_OF)->pairs;
    expect_noticed(&kithi_pool_node(pool, 1)->links[KITHI_TARGET].prev, "linked both ways");
}

RelationTest(check, a_symmetric_pair_without_its_mirror_is_noticed, EACH_STORAGE) {
    register_symmetric_relations();
    const kith_entity fan = kith_create(world);
    apply(kith_add(world, fan, PAIR(Likes, kith_create(world)), NULL));
    bool *symmetric = &kithi_known_type(&kithi_store_of(world)->types, Likes_id)->desc.symmetric;
    *symmetric = true;
    expect_error(kith_world_validate(world), KITH_ERR_FORMAT, "its mirror");
    *symmetric = false;
}
