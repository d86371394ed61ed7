/* The shorthands mean in C++ what they do in C. */
#include "fixture.hpp"

#include <cstring>
#include <stdexcept>

namespace {

struct Position {
    int x, y;
};

struct Velocity {
    int x, y;
};

enum class Side : uint8_t { left, right };

struct Unit {
    bool is_alive;
    Side side;
    char name[8];
    int16_t scores[3];
    uint64_t seed;
    float speed;
    double age;
    kith_entity friends[2];
    Position path[4];
};

bool save_nothing(const void * /*value*/, const kith_stream * /*out*/, void * /*ctx*/) {
    return true;
}

bool is(const kith_member &member, const char *name, kith_kind kind, size_t offset, size_t count) {
    return std::strcmp(member.name, name) == 0 && member.kind == kind && member.offset == offset &&
           member.count == count;
}

} // namespace

CppTest(shorthands, values_are_added_set_and_read_with_pairs_too) {
    const World owner = make_world();
    kith_world *world = owner.get();
    const kith_id Position_id = KITH_COMPONENT(world, Position);
    const kith_entity ship = kith_create(world);
    KITH_ADD(world, ship, Position, {1, 2});
    KITH_GET_MUT(world, ship, Position)->x += 10;
    expect(KITH_GET(world, ship, Position)->x == 11);
    KITH_SET(world, ship, Position, {3, 4});
    expect(KITH_GET(world, ship, Position)->y == 4);

    KITH_ADD_PAIR(world, ship, Position, KITH_GLOBAL, {5, 6});
    KITH_SET_PAIR(world, ship, Position, KITH_GLOBAL, {7, 8});
    KITH_GET_PAIR_MUT(world, ship, Position, KITH_GLOBAL)->y++;
    expect(KITH_GET_PAIR(world, ship, Position, KITH_GLOBAL)->y == 9);
    expect(std::strcmp(kith_type_name(world, Position_id), "Position") == 0);
}

CppTest(shorthands, terms_select_and_give_columns_and_single_values) {
    const World owner = make_world();
    kith_world *world = owner.get();
    const kith_id Position_id = KITH_COMPONENT(world, Position);
    const kith_id Velocity_id = KITH_COMPONENT(world, Velocity);
    const kith_id Frozen_id = KITH_TAG(world, Frozen);
    KITH_ADD(world, KITH_GLOBAL, Velocity, {100, 0});
    const kith_entity moving =
        KITH_SPAWN(world, KITH_VALUE(Position, {1, 0}), KITH_VALUE(Velocity, {10, 0}));
    const kith_entity frozen = kith_clone(world, moving);
    kith_add(world, frozen, Frozen_id, nullptr);

    kith_system_desc desc{};
    desc.query = kith::terms({KITH_INOUT(Position), KITH_IN(Velocity), KITH_NOT(Frozen),
                              KITH_FROM_MUT(Velocity, KITH_GLOBAL), KITH_HAS(Position)});
    for (kith_iter &it : kith::batches(world, kith_query_new(world, &desc.query))) {
        KITH_COLUMN_MUT(&it, Position, 0)->x +=
            KITH_COLUMN(&it, Velocity, 1)->x + KITH_SINGLE(&it, Velocity, 3)->x;
        KITH_SINGLE_MUT(&it, Velocity, 3)->y++;
    }
    expect(KITH_GET(world, moving, Position)->x == 111);
    expect(KITH_GET(world, frozen, Position)->x == 1);
    expect(KITH_GET(world, KITH_GLOBAL, Velocity)->y == 1);
}

CppTest(shorthands, more_fields_may_come_in_any_order) {
    const World owner = make_world();
    kith_world *world = owner.get();
    const kith_type_desc *info =
        kith_type_info(world, KITH_COMPONENT_WITH(world, Position, .hooks.save = save_nothing,
                                                  .exclusive = true, .id = KITH_TYPE_ID(9)));
    expect(info->hooks.save == save_nothing && info->exclusive && info->id == KITH_TYPE_ID(9));
    expect(info->size == sizeof(Position) && info->align == alignof(Position));

    info = kith_type_info(world, KITH_TAG_WITH(world, Slowed, .storage = KITH_STORAGE_SPARSE));
    expect(info->size == 0 && info->storage == KITH_STORAGE_SPARSE);
}

CppTest(shorthands, members_get_their_kinds_from_their_types) {
    const World owner = make_world();
    kith_world *world = owner.get();
    const kith_id Position_id = KITH_COMPONENT(world, Position);
    const kith_id Unit_id = KITH_COMPONENT_WITH(
        world, Unit,
        KITH_MEMBERS(KITH_FIELDS(Unit, is_alive, side, name, scores, seed, speed, age),
                     KITH_MEMBER_AS(Unit, friends, KITH_ENTITY),
                     KITH_STRUCT_MEMBER(Unit, path, Position)));
    const kith_type_desc *info = kith_type_info(world, Unit_id);
    expect(info->member_count == 9);
    expect(is(info->members[0], "is_alive", KITH_BOOL, 0, 1));
    expect(is(info->members[1], "side", KITH_U8, offsetof(Unit, side), 1));
    expect(is(info->members[2], "name", KITH_CHARS, offsetof(Unit, name), 8));
    expect(is(info->members[3], "scores", KITH_I16, offsetof(Unit, scores), 3));
    expect(is(info->members[4], "seed", KITH_U64, offsetof(Unit, seed), 1));
    expect(is(info->members[5], "speed", KITH_F32, offsetof(Unit, speed), 1));
    expect(is(info->members[6], "age", KITH_F64, offsetof(Unit, age), 1));
    expect(is(info->members[7], "friends", KITH_ENTITY, offsetof(Unit, friends), 2));
    expect(is(info->members[8], "path", KITH_STRUCT, offsetof(Unit, path), 4));
}

CppTest(batches, a_loop_that_is_left_by_break_or_an_exception_applies_its_queue) {
    const World owner = make_world();
    kith_world *world = owner.get();
    const kith_id Position_id = KITH_COMPONENT(world, Position);
    const kith_value value = KITH_INITIAL(Position_id);
    kith_spawn_many(world, &value, 1, 3, nullptr);
    kith_query *query = KITH_QUERY(world, KITH_IN(Position));

    for (kith_iter &it : kith::batches(world, query)) {
        kith_destroy(world, it.entities[0]);
        break;
    }
    expect(kith_query_count(world, query) == 2);
    try {
        for (kith_iter &it : kith::batches(world, query)) {
            kith_destroy(world, it.entities[0]);
            throw std::runtime_error("a script failed");
        }
    } catch (const std::runtime_error &) {
        expect(!kith_is_queueing(world));
    }
    expect(kith_query_count(world, query) == 1);
}

CppTest(batches, its_iterator_can_be_narrowed_and_tells_how_the_queue_fared) {
    const World owner = make_world();
    kith_world *world = owner.get();
    const kith_id Likes_id = KITH_TAG(world, Likes);
    const kith_entity idol = KITH_SPAWN(world, KITH_INITIAL(kith_pair(Likes_id, KITH_GLOBAL)));
    const kith_entity fan = KITH_SPAWN(world, KITH_INITIAL(kith_pair(Likes_id, idol)));

    kith::batches fans(
        world, KITH_QUERY(world, KITH_TERM(KITH_PAIR(Likes_id, KITH_ANY), KITH_WITH, KITH_READ)));
    kith_iter_set_target(&fans.iter(), 0, idol);
    for (const kith_iter &it : fans) {
        expect(it.count == 1 && it.entities[0] == fan);
        kith_add(world, fan, kith_matched(&it, 0), nullptr);
    }
    expect(fans.iter().status == KITH_ERR_EXISTS);
    expect(kith_take_error(world) == KITH_ERR_EXISTS);
}

CppTest(batches, one_with_a_name_ends_with_its_loop_and_may_outlive_its_world) {
    World owner = make_world();
    kith_world *world = owner.get();
    const kith_id Position_id = KITH_COMPONENT(world, Position);
    KITH_SPAWN(world, KITH_INITIAL(Position_id));
    kith::batches placed(world, KITH_QUERY(world, KITH_IN(Position)));
    for (const kith_iter &it : placed) {
        if (it.count > 0) break;
    }
    expect(!kith_is_queueing(world));
    owner.reset();
}

/* No world is needed to see that these compile outside a function. */
/* NOLINTNEXTLINE(cert-err58-cpp): C throws nothing */
static const kith_id unplaced_id = KITH_COMPONENT(nullptr, Position) | KITH_TAG(nullptr, Frozen);

CppTest(shorthands, a_type_can_be_registered_outside_a_function_or_with_members_of_ones_own) {
    expect(unplaced_id == KITH_NULL);
    const World owner = make_world();
    const kith_member members[] = {KITH_FIELDS(Position, x, y)};
    const kith_id id =
        KITH_COMPONENT_WITH(owner.get(), Position, .members = members, .member_count = 2);
    expect(is(kith_type_info(owner.get(), id)->members[1], "y", KITH_I32, sizeof(int), 1));
    expect(kith_type_info(owner.get(), KITH_TAG(owner.get(), Frozen))->size == 0);
}
