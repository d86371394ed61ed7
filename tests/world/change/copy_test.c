/* kith_copy(), from a second world into the test's. tests/model/copy_test.c compares whole trees.
 */
#include "support/support.h"

static kith_world *source;

/* A world with the same types and ids. Its memory is not counted with the test's. */
static void open_source(void) {
    source = kith_world_new(NULL);
    kith_id types[32];
    const size_t count = kith_types(world, types, COUNT_OF(types));
    for (size_t i = 0; i < count; i++)
        expect(kith_register(source, kith_type_info(world, types[i])));
}

#define CopyTest(name, variants) \
    static void name##_between(void); \
    RelationTest(copy, name, variants) { \
        register_symmetric_relations(); \
        open_source(); \
        name##_between(); \
        kith_world_free(source); \
    } \
    static void name##_between(void)

static kith_entity make(kith_entity parent, const char *name, kith_id id) {
    const kith_entity entity = kith_create(source);
    if (parent) expect_ok(kith_set_parent(source, entity, parent));
    if (name) expect_ok(kith_set_name(source, entity, name));
    if (id) expect_ok(kith_add(source, entity, id, NULL));
    return entity;
}

static kith_status copy_all(void) {
    return kith_copy(world, source, NULL, 0, NULL, NULL);
}

/* The copy fails with this status and these words, and changes nothing. */
#define expect_refused(call, ...) \
    do { \
        const uint64_t before = kith_world_hash(world); \
        expect_error(call, __VA_ARGS__); \
        expect_eq(kith_world_hash(world), before); \
    } while (0)

CopyTest(an_empty_world_or_list_copies_nothing, ONCE) {
    expect_ok(copy_all());
    const kith_entity root = make(KITH_NULL, NULL, Owned_id);
    expect_ok(kith_copy(world, source, &root, 0, NULL, NULL));
    expect_eq(stats().entities, 0);
}

CopyTest(a_type_must_be_there_and_alike_if_it_is_used, ONCE) {
    const kith_member first = {.name = "a", .kind = KITH_I32};
    const kith_member second = {.name = "a", .kind = KITH_F32};
    const kith_constant jobs[] = {{"HAUL", 0}, {"MINE", 0}};
    const struct {
        kith_type_desc here, there;
        const char *words;
    } cases[] = {
        {{.name = "Other"}, {.name = "Lacked"}, "\"Lacked\", which is not registered"},
        {{"Size", .size = 4}, {"Size", .size = 8}, "\"Size\" has another layout"},
        {{"Kind", 4, .members = &first, .member_count = 1},
         {"Kind", 4, .members = &second, .member_count = 1},
         "\"Kind\" has another layout"},
        {{"Job", 4, .constants = jobs, .constant_count = 1},
         {"Job", 4, .constants = jobs + 1, .constant_count = 1},
         "\"Job\" has another layout"},
        {{"Class", 4, .class_name = "a"}, {"Class", 4, .class_name = "b"}, "another class"},
        {{"Rule", .exclusive = true}, {.name = "Rule"}, "exclusive"},
        {{"Hooks", .size = sizeof(Owned)},
         {"Hooks", sizeof(Owned), .hooks = kith_type_info(world, Owned_id)->hooks},
         "set of hooks"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        note("case %zu", i);
        expect(kith_register(world, &cases[i].here));
        const kith_id id = kith_register(source, &cases[i].there);
        expect_ok(copy_all());
        const kith_entity root = make(KITH_NULL, "root", Owned_id);
        make(root, NULL, id);
        expect_refused(copy_all(), KITH_ERR_TYPE, "kith_copy", cases[i].words);
        expect_ok(kith_destroy(source, root));
    }
}

CopyTest(a_move_only_value_is_refused_unless_it_is_transient, EACH_STORAGE) {
    kith_type_desc sprite = *kith_type_info(world, Unique_id);
    sprite = (kith_type_desc){"Sprite", sprite.size, .transient = true, .hooks = sprite.hooks};
    const kith_entity entity = make(KITH_NULL, "lamp", kith_register(source, &sprite));
    expect_ok(kith_add(source, entity, Unique_id, NULL));
    expect_refused(copy_all(), KITH_ERR_TYPE, "Unique", "cannot be copied");
    expect_ok(kith_remove(source, entity, Unique_id));
    expect_ok(copy_all());
    expect_eq(kith_ids(world, kith_find(world, "lamp"), NULL, 0), 0);
}

CopyTest(a_roots_name_must_be_free, ONCE) {
    const kith_entity roots[] = {make(make(0, NULL, 0), "door", 0), make(0, "door", 0)};
    expect_refused(kith_copy(world, source, roots, 2, NULL, NULL), KITH_ERR_EXISTS, "\"door\"");
    expect_ok(kith_copy(world, source, roots, 1, NULL, NULL));
    expect_refused(kith_copy(world, source, roots, 1, NULL, NULL), KITH_ERR_EXISTS, "\"door\"");
}

CopyTest(roots_and_worlds_are_checked, ONCE) {
    const kith_entity roots[] = {make(0, NULL, 0), kith_object_new(source, Mesh_id, NULL),
                                 KITH_GLOBAL, make(0, NULL, 0)};
    expect_ok(kith_destroy(source, roots[3]));
    expect_refused(kith_copy(world, source, roots, 2, NULL, NULL), KITH_ERR_TYPE, "root 1");
    expect_refused(kith_copy(world, source, roots + 2, 1, NULL, NULL), KITH_ERR_ARGUMENT, "GLOBAL");
    expect_refused(kith_copy(world, source, roots + 3, 1, NULL, NULL), KITH_ERR_DEAD, "root 0");
    expect_refused(kith_copy(world, source, NULL, 1, NULL, NULL), KITH_ERR_ARGUMENT, "roots");
    expect_refused(kith_copy(world, NULL, NULL, 0, NULL, NULL), KITH_ERR_ARGUMENT, "copy from");
    expect_refused(kith_copy(world, world, NULL, 0, NULL, NULL), KITH_ERR_ARGUMENT, "kith_clone");
}

static size_t questions;

static kith_entity always(kith_entity entity, void *ctx) {
    expect(kith_alive(source, entity));
    expect_ok(kith_world_validate(world));
    questions++;
    return *(kith_entity *)ctx;
}

CopyTest(a_stand_in_must_suit_its_pairs, EACH_STORAGE) {
    const kith_entity left[] = {make(0, NULL, 0), make(0, NULL, 0)};
    const kith_entity root = make(0, NULL, PAIR(Owes, left[0]));
    const kith_entity child = make(root, NULL, PAIR(Likes, left[0]));
    kith_entity stand_in = dead_entity();
    const kith_copy_desc desc = {.outside = always, .ctx = &stand_in};
    expect_refused(kith_copy(world, source, &root, 1, &desc, NULL), KITH_ERR_DEAD, "not alive");
    stand_in = object_of(Mesh_id, 1);
    expect_refused(kith_copy(world, source, &root, 1, &desc, NULL), KITH_ERR_TYPE, "is an object");

    stand_in = kith_create(world);
    questions = 0;
    expect_ok(kith_copy(world, source, &root, 1, &desc, NULL));
    expect_eq(questions, 1);
    expect_ok(kith_add(source, root, PAIR(Owes, left[1]), NULL));
    expect_refused(kith_copy(world, source, &root, 1, &desc, NULL), KITH_ERR_EXISTS, "twice");

    expect_ok(kith_remove(source, root, PAIR(Owes, left[1])));
    expect_ok(kith_add(source, root, PAIR(Weds, left[0]), NULL));
    expect_ok(kith_add(source, child, PAIR(Weds, left[1]), NULL));
    expect_refused(kith_copy(world, source, &root, 1, &desc, NULL), KITH_ERR_EXISTS, "Weds");
}

static void remap_handles(void *values, size_t count, kith_remap_fn *map, void *map_ctx,
                          void *ctx) {
    (void)ctx;
    for (kith_entity *handle = values; count--; handle++) *handle = map(*handle, map_ctx);
}

static kith_entity make_a_placeholder(kith_entity entity, void *ctx) {
    (void)entity;
    return *(kith_entity *)ctx = SPAWN(5, Health_id);
}

CopyTest(a_hook_maps_its_handles_and_outside_may_make_them, ONCE) {
    const kith_type_desc type = {"Handle", sizeof(kith_entity), .hooks.remap = remap_handles};
    const kith_id here = kith_register(world, &type);
    const kith_id there = kith_register(source, &type);
    const kith_entity root = make(0, "root", 0);
    const kith_entity targets[] = {root, KITH_GLOBAL, KITH_NULL, make(0, NULL, 0)};
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        expect_ok(kith_add(source, make(root, NULL, 0), there, &targets[i]));
    create_crowd(3);
    kith_entity placeholder = KITH_NULL;
    kith_entity copy = KITH_NULL;
    const kith_copy_desc desc = {.outside = make_a_placeholder, .ctx = &placeholder};
    expect_ok(kith_copy(world, source, &root, 1, &desc, &copy));
    const kith_entity expected[] = {copy, KITH_GLOBAL, KITH_NULL, placeholder};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        expect_eq(*(const kith_entity *)kith_get(world, children_of(copy).entities[i], here),
                  expected[i]);
    expect_eq(number_of(placeholder, Health_id), 5);
}

CopyTest(outside_may_make_the_targets_of_pairs, EACH_STORAGE) {
    const kith_entity left = make(0, NULL, 0);
    const kith_entity root = make(0, "root", PAIR(Weds, left));
    make(root, "child", PAIR(Owes, left));
    kith_entity placeholder = KITH_NULL;
    kith_entity copy = KITH_NULL;
    const kith_copy_desc desc = {.outside = make_a_placeholder, .ctx = &placeholder};
    expect_ok(kith_copy(world, source, &root, 1, &desc, &copy));
    expect(kith_has(world, placeholder, PAIR(Weds, copy)));
    expect(kith_has(world, kith_find(world, "root/child"), PAIR(Owes, placeholder)));
    expect_eq(kith_entities(world, NULL, 0), 3);
}

CopyTest(no_mirror_may_destroy_the_global_entity, ONCE) {
    kith_type_desc bond = {"Bond", .symmetric = true};
    const kith_id there = kith_register(source, &bond);
    bond.on_target_destroyed = KITH_CLEANUP_DESTROY;
    expect(kith_register(world, &bond));
    const kith_entity root = make(0, NULL, KITH_PAIR(there, make(0, NULL, 0)));
    const kith_copy_desc desc = {.outside = always, .ctx = &(kith_entity){KITH_GLOBAL}};
    expect_refused(kith_copy(world, source, &root, 1, &desc, NULL), KITH_ERR_ARGUMENT, "GLOBAL");
    make(0, NULL, KITH_PAIR(there, KITH_GLOBAL));
    expect_refused(copy_all(), KITH_ERR_ARGUMENT, "GLOBAL");
}

CopyTest(a_trees_objects_go_with_it_and_a_worlds_stay, ONCE) {
    const kith_entity root = make(0, NULL, 0);
    expect_ok(kith_share(source, root, kith_object_new(source, Mesh_id, NULL)));
    expect(kith_object_new(source, Skin_id, NULL));
    kith_entity copy = KITH_NULL;
    expect_ok(kith_copy(world, source, &root, 1, NULL, &copy));
    expect_eq(kith_entities(world, NULL, 0), 2);
    expect_ok(kith_destroy(world, copy));
    expect_eq(kith_entities(world, NULL, 0), 0);
    expect_ok(copy_all());
    expect_ok(kith_destroy_all(world, EVERYTHING()));
    expect_eq(kith_entities(world, NULL, 0), 2);
}

static void expect_its_child(kith_entity entity) {
    expect_eq(number_of(kith_find_in(world, entity, "child"), Owned_id), INITIAL_NUMBER);
    expect_ok(kith_add(world, entity, Frozen_id, NULL));
}

CopyTest(observers_and_queries_see_whole_trees, EACH_STORAGE) {
    const kith_entity root = make(0, NULL, Health_id);
    make(root, "child", Owned_id);
    expect_ok(kith_share(source, root, kith_object_new(source, Mesh_id, NULL)));
    kith_query *changed = SETTLED_QUERY(KITH_CHANGED(Health));
    react(KITH_ON_ADD, Health_id, expect_its_child);
    watch(Mesh_id);
    WATCH_MATCHES(KITH_HAS(Health), KITH_HAS(Frozen));
    kith_entity copy = KITH_NULL;
    expect_ok(kith_copy(world, source, &root, 1, NULL, &copy));
    expect_events(ADDED(copy, Mesh_id, INITIAL_NUMBER), ENTERED(copy));
    expect_changes(changed, copy);
}

static bool attempt_copy(size_t grants, Outage outage) {
    register_relations();
    register_symmetric_relations();
    open_source();
    const kith_entity left = make(0, NULL, 0);
    const kith_entity root = make(0, "root", PAIR(Knows, left));
    const kith_entity mesh = kith_object_new(source, Mesh_id, NULL);
    for (int i = 0; i < 3; i++)
        expect_ok(
            kith_share(source, make(make(root, NULL, PAIR(Owes, root)), "leaf", Wide_id), mesh));
    kith_entity stand_in = kith_create(world);
    const kith_copy_desc desc = {stand_in, always, &stand_in};
    const uint64_t before = kith_world_hash(world);

    heap_fail_after(grants, outage);
    const kith_status status = kith_copy(world, source, &root, 1, &desc, NULL);
    const bool met_outage = heap_recover();
    if (status != KITH_OK) {
        expect_error(status, KITH_ERR_MEMORY, "out of memory");
        expect_eq(kith_world_hash(world), before);
        expect_ok(kith_copy(world, source, &root, 1, &desc, NULL));
    }
    expect_eq(descendants_of(stand_in, ChildOf_id).count, 7);
    kith_world_free(source);
    return met_outage;
}

WorldTest(copy, it_changes_nothing_when_memory_runs_out, EACH_STORAGE) {
    fail_each_allocation(attempt_copy);
}
