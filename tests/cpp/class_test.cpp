/* Classes as components: they are constructed, copied, moved and destroyed as C++ says. */
#include "fixture.hpp"

#include <string>
#include <vector>

namespace {

struct Label {
    std::string text;
};

struct Brain {
    std::unique_ptr<int> thought;
};

/* Its use count says how many copies live. */
struct Token {
    std::shared_ptr<int> shared;
};

struct Health {
    int points = 100;
};

struct Point {
    int x, y;
};

struct Enemy {};

/* A short string lies inside its object, so moving it as bytes would break it. */
std::string text_for(size_t number) {
    return std::string(number % 40, '*') + std::to_string(number);
}

void churn_labels(kith_storage storage, bool is_queued) {
    const World owner = make_world();
    kith_world *world = owner.get();
    const kith_id Label_id = KITH_COMPONENT_WITH(world, Label, .storage = storage);
    const kith_id Point_id = KITH_COMPONENT(world, Point);
    std::vector<kith_entity> crowd(2000);
    if (is_queued) kith_defer_begin(world);
    for (size_t i = 0; i < crowd.size(); i++) {
        crowd[i] = KITH_SPAWN(world, KITH_VALUE(Label, {"first"}));
        KITH_SET(world, crowd[i], Label, {text_for(i)});
        if (i % 2 == 0) KITH_ADD(world, crowd[i], Point, {1, 2});
    }
    if (is_queued) kith_defer_end(world);

    kith_snapshot *snapshot = kith_snapshot_new(world);
    kith_snapshot_take(snapshot);
    kith_world_clear(world);
    kith_snapshot_restore(snapshot);
    for (size_t i = 0; i < crowd.size(); i++) {
        if (i % 10 != 0) kith_destroy(world, crowd[i]);
    }
    kith_gc(world);
    for (size_t i = 0; i < crowd.size(); i += 10)
        expect(KITH_GET(world, kith_clone(world, crowd[i]), Label)->text == text_for(i));
}

} // namespace

CppTest(classes, a_string_survives_growth_moves_the_queue_a_restore_and_a_clone) {
    for (const kith_storage storage : {KITH_STORAGE_TABLE, KITH_STORAGE_SPARSE}) {
        churn_labels(storage, false);
        churn_labels(storage, true);
    }
}

CppTest(classes, every_value_is_destroyed_once_also_when_its_call_fails) {
    const auto shared = std::make_shared<int>();
    World owner = make_world();
    kith_world *world = owner.get();
    const kith_id Token_id = KITH_COMPONENT(world, Token);
    const kith_entity entity = kith_create(world);
    KITH_ADD(world, entity, Token, {shared});
    KITH_SET(world, entity, Token, {shared});
    KITH_ADD_PAIR(world, entity, Token, entity, {shared});
    expect(shared.use_count() == 3);

    expect(KITH_ADD(world, entity, Token, {shared}) == KITH_ERR_EXISTS);
    kith_defer_begin(world);
    expect(KITH_ADD(world, entity, Token, {shared}) == KITH_OK);
    kith_defer_end(world);
    expect(kith_take_error(world) == KITH_ERR_EXISTS);
    expect(shared.use_count() == 3);

    owner.reset();
    expect(shared.use_count() == 1);
}

CppTest(classes, a_unique_ptr_is_moved_in_and_never_copied) {
    const World owner = make_world();
    kith_world *world = owner.get();
    const kith_id Brain_id = KITH_COMPONENT(world, Brain);
    const kith_entity entity = kith_create(world);
    KITH_ADD(world, entity, Brain, {std::make_unique<int>(1)});
    expect(*KITH_GET(world, entity, Brain)->thought == 1);

    Brain brain{std::make_unique<int>(2)};
    const int *thought = brain.thought.get();
    kith::set<Brain>(world, entity, Brain_id, std::move(brain));
    kith_add(world, entity, KITH_TAG(world, Awake), nullptr);
    expect(KITH_GET(world, entity, Brain)->thought.get() == thought);

    expect(kith_clone(world, entity) == KITH_NULL);
    expect(kith_take_error(world) == KITH_ERR_TYPE);
}

CppTest(classes, the_initial_value_is_the_default_constructors) {
    const World owner = make_world();
    kith_world *world = owner.get();
    const kith_id Health_id = KITH_COMPONENT(world, Health);
    const kith_id Label_id = KITH_COMPONENT(world, Label);
    const kith_entity entity = KITH_SPAWN(world, KITH_INITIAL(Label_id));
    expect(KITH_ENSURE(world, entity, Health)->points == 100);
    expect(KITH_GET(world, entity, Label)->text.empty());
}

CppTest(classes, plain_bytes_get_no_hooks_and_an_empty_struct_is_a_tag) {
    const kith_hooks hooks = kith::hooks_of<Point>();
    expect(hooks.init == nullptr && hooks.copy == nullptr);
    expect(hooks.move == nullptr && hooks.drop == nullptr);
    expect(kith::hooks_of<Health>().drop == nullptr);
    expect(kith::describe<Enemy>("Enemy").size == 0);
}

/* ---- Telling classes apart ---- */

namespace ai {
struct State {
    std::vector<int> plan;
};
template <class A, class B> struct Pair { A *first; };
} // namespace ai

namespace door {
struct State {
    unsigned char bytes[sizeof(ai::State)];
};
} // namespace door

namespace {

bool was_refused(kith_world *world, const char *word, const char *other_word) {
    const std::string message = kith_last_message(world);
    return kith_take_error(world) == KITH_ERR_TYPE && message.find(word) != std::string::npos &&
           message.find(other_word) != std::string::npos;
}

template <class State> kith_id register_state(kith_world *world) {
    return KITH_COMPONENT(world, State);
}

} // namespace

CppTest(classes, a_name_is_spelled_without_what_compilers_differ_in) {
    using Nested = ai::Pair<const door::State *, ai::Pair<unsigned char, ai::State>>;
    expect(std::string(kith::describe<Nested>("").class_name) ==
           "ai::Pair<const door::State*,ai::Pair<unsigned char,ai::State>>");
    expect(std::string(kith::describe<const int>("").class_name) == "int");
    expect(kith::describe<Enemy>("").class_name == nullptr);
}

CppTest(classes, a_second_class_cannot_take_a_name) {
    for (const bool begins_in_c : {false, true}) {
        const World owner = make_world();
        kith_world *world = owner.get();
        kith_type_desc plain{};
        plain.name = "State";
        plain.size = sizeof(ai::State);
        plain.align = alignof(ai::State);
        if (begins_in_c) kith_register(world, &plain);
        const kith_id minds = register_state<ai::State>(world);
        expect(register_state<door::State>(world) == KITH_NULL);
        expect(was_refused(world, "ai::State", "door::State"));
        expect(register_state<ai::State>(world) == minds);
        expect(kith_register(world, &plain) == minds);
        expect(std::string(kith_type_name(world, minds)) == "State");
    }
}

CppTest(classes, a_value_of_another_class_is_refused) {
    const World owner = make_world();
    kith_world *world = owner.get();
    const kith_id minds = register_state<ai::State>(world);
    const kith_id Enemy_id = KITH_COMPONENT(world, Enemy);
    const kith_entity entity = kith_create(world);
    expect(kith::set<door::State>(world, entity, minds, {}) == KITH_ERR_TYPE);
    expect(was_refused(world, "ai::State", "door::State"));
    expect(kith::add<Label>(world, entity, kith_pair(minds, entity), {text_for(39)}) ==
           KITH_ERR_TYPE);
    expect(was_refused(world, "ai::State", "Label"));
    expect(kith::add<Enemy>(world, entity, minds, {}) == KITH_ERR_TYPE);
    expect(was_refused(world, "ai::State", "an empty class"));
    expect(kith::add<Health>(world, entity, Enemy_id, {}) == KITH_ERR_TYPE);
    expect(was_refused(world, "size 0", "Health"));

    const kith_id Health_id = minds;
    expect(KITH_SPAWN(world, KITH_INITIAL(Enemy_id), KITH_VALUE(Health, {5})) == KITH_NULL);
    expect(was_refused(world, "ai::State", "Health"));
    expect(kith_ids(world, entity, nullptr, 0) == 0 && kith_world_stats(world).entities == 1);
}

CppTest(classes, a_type_that_c_has_registered_takes_any_class_of_its_size) {
    const World owner = make_world();
    kith_world *world = owner.get();
    kith_type_desc plain{};
    plain.name = "Point";
    plain.size = sizeof(Point);
    const kith_id id = kith_register(world, &plain);
    expect(kith::set<Point>(world, KITH_GLOBAL, id, {1, 2}) == KITH_OK);
    expect(kith::set<Health>(world, KITH_GLOBAL, id, {}) == KITH_ERR_TYPE);
    expect(was_refused(world, "size 8", "Health"));
}
