/* What a binding to another language needs: keys, values that are only moved, and owned contexts.
 */
#include "support/support.h"

#include <setjmp.h>

static void trace_drop(void *values, size_t count, void *ctx) {
    (void)values;
    while (count--) trace(*(const char *)ctx);
}

static kith_id bind_script(char mark) {
    const kith_type_desc desc = {.name = "Script",
                                 .size = sizeof(int32_t),
                                 .hooks = {.drop = trace_drop, .ctx = letter(mark)}};
    return kith_bind_type(world, 7, &desc);
}

static void expect_drop(kith_id id, const char *mark) {
    expect_ok(kith_add(world, KITH_GLOBAL, id, NULL));
    expect_ok(kith_remove(world, KITH_GLOBAL, id));
    expect_trace(mark);
}

WorldTest(binding, a_key_has_the_look_up_of_its_own_type_or_none, ONCE) {
    enum { COUNT = 600 };
    const kith_id *tags = register_tags(COUNT);
    for (uint64_t key = 1; key <= COUNT; key++) {
        expect(!kith_key_lookup(world, key));
        const kith_type_desc desc = {.name = kith_type_name(world, tags[key % 500])};
        expect_eq(kith_bind_type(world, key, &desc), tags[key % 500]);
        expect_eq(kith_key_lookup(world, key)->id, tags[key % 500]);
    }
    for (uint64_t key = 0; key <= COUNT; key++) {
        const kith_lookup *lookup = kith_key_lookup(world, key);
        expect(!lookup || lookup->id == kith_find_key(world, key));
    }
    expect_ok(kith_module_begin(world, "game"));
    expect(!kith_key_lookup(world, COUNT));
    expect_ok(kith_module_end(world));
}

WorldTest(binding, a_key_finds_its_type_until_a_module_is_loaded, ONCE) {
    expect_eq(kith_find_key(world, 7), KITH_NULL);
    const kith_id script = bind_script('a');
    expect_eq(kith_find_key(world, 7), script);
    expect_eq(kith_find_key(world, 0), KITH_NULL);
    expect_refusal(kith_bind_type(world, 0, &(kith_type_desc){.name = "Other"}), KITH_ERR_ARGUMENT,
                   "key");
    expect_ok(kith_module_begin(world, "game"));
    expect_eq(kith_find_key(world, 7), KITH_NULL);
    expect_ok(kith_module_end(world));
}

WorldTest(binding, a_type_keeps_its_traits_and_the_hosts_hooks, ONCE) {
    const kith_id script = TYPE(.name = "Script", .size = sizeof(int32_t), .transient = true,
                                .hooks = {.drop = trace_drop, .ctx = letter('h')});
    expect_ok(kith_module_begin(world, "game"));
    expect_eq(bind_script('a'), script);
    expect_ok(kith_module_end(world));
    expect_drop(script, "h");
    const kith_type_desc stricter = {.name = "Script", .size = sizeof(int32_t), .exclusive = true};
    expect_refusal(kith_bind_type(world, 8, &stricter), KITH_ERR_TYPE, "exclusive");
    expect_eq(kith_find_key(world, 8), KITH_NULL);
}

static void bind_in_a_system(kith_iter *it) {
    (void)it;
    expect_ok(kith_add(world, kith_create(world), bind_script('s'), NULL));
}

WorldTest(binding, a_reload_replaces_the_hooks_or_says_that_they_are_lost, EACH_STORAGE) {
    expect_ok(kith_module_begin(world, "game"));
    SYSTEM(.fn = bind_in_a_system);
    expect_ok(kith_module_end(world));
    expect_step("");

    expect_ok(kith_module_begin(world, "game"));
    expect_error(kith_module_end(world), KITH_ERR_TYPE, "Script", "register it in every load");
    for (const char *mark = "ab"; *mark; mark++) {
        expect_ok(kith_module_begin(world, "game"));
        bind_script(*mark);
        expect_ok(kith_module_end(world));
    }
    expect_ok(kith_world_clear(world));
    expect_trace("b");
    expect_ok(kith_module_begin(world, "game"));
    expect_ok(kith_module_end(world));
}

/* ---- Values without an initial one ---- */

static kith_id register_textured(bool is_shared) {
    kith_type_desc desc = *kith_type_info(world, Owned_id);
    desc.name = is_shared ? "Atlas" : "Texture";
    desc.id = KITH_NULL;
    desc.shared = is_shared;
    desc.hooks.no_initial_value = true;
    return kith_register(world, &desc);
}

WorldTest(no_initial_value, every_call_that_would_make_one_is_refused, EACH_STORAGE | EACH_TIMING) {
    const kith_id texture = register_textured(false);
    const kith_id atlas = register_textured(true);
    const kith_entity bare = kith_create(world);
    const kith_entity rock = SPAWN(1, texture);
    SPAWN(2, texture);
    expect_ok(kith_share(world, rock, kith_object_new(world, atlas, NUMBER(3))));
    const kith_value initial = {.id = texture};
    const char *const words = "has no initial value";

    begin_changes();
    expect_error(kith_add(world, bare, texture, NULL), KITH_ERR_TYPE, words);
    expect_error(kith_set(world, rock, texture, NULL), KITH_ERR_TYPE, words);
    expect_error(kith_set_move(world, bare, kith_pair(texture, rock), NULL), KITH_ERR_TYPE, words);
    expect_error(kith_add_move(world, bare, texture, NULL), KITH_ERR_TYPE, words);
    expect_error(kith_add_all(world, EVERYTHING(), texture, NULL), KITH_ERR_TYPE, words);
    expect_refusal(kith_ensure(world, bare, texture), KITH_ERR_TYPE, words);
    expect_refusal(kith_spawn(world, &initial, 1), KITH_ERR_TYPE, words);
    expect_refusal(kith_spawn_move(world, &initial, 1), KITH_ERR_TYPE, words);
    expect_refusal(kith_object_new(world, atlas, NULL), KITH_ERR_TYPE, words);
    expect_eq(number_in(kith_ensure(world, rock, texture), texture), 1);
    const kith_entity copy = kith_clone(world, rock);
    expect_eq(number_in(kith_ensure(world, copy, texture), texture), 1);
    expect_ok(end_changes());
    expect_eq(ledger.inits, 0);
}

WorldTest(no_initial_value, it_needs_a_drop_hook, ONCE) {
    const kith_type_desc desc = {.name = "Plain", .size = 4, .hooks.no_initial_value = true};
    expect_refusal(kith_register(world, &desc), KITH_ERR_ARGUMENT, "needs a drop hook");
}

WorldTest(spawn_move, it_takes_every_value_or_none, EACH_STORAGE | EACH_TIMING) {
    Owned value;
    owned_make(&value, 5);
    const kith_value values[] = {
        {Unique_id, &value, 0}, {.id = Frozen_id}, {.id = KITH_TYPE_ID(999)}};
    begin_changes();
    expect_refusal(kith_spawn_move(world, values, 3), KITH_ERR_TYPE, "kith_spawn_move");
    const kith_entity made = kith_spawn_move(world, values, 2);
    expect_ok(end_changes());
    expect_eq(number_of(made, Unique_id), 5);
    expect_eq(ledger.live, 1);
}

/* ---- The remap hook ---- */

static void remap_each(void *values, size_t count, kith_remap_fn *map, void *map_ctx, void *ctx) {
    (void)ctx;
    for (kith_entity *handle = values; count--; handle++) *handle = map(*handle, map_ctx);
}

WorldTest(remap, a_clone_maps_the_handles_into_its_tree_and_no_others, EACH_STORAGE | EACH_TIMING) {
    const kith_id aim = TYPE(.name = "Aim", .size = sizeof(kith_entity), .hooks.remap = remap_each);
    const kith_entity root = kith_create(world);
    const kith_entity outsider = kith_create(world);
    expect_ok(kith_set(world, root, aim, &root));
    expect_ok(kith_set(world, root, kith_pair(aim, outsider), &outsider));
    begin_changes();
    const kith_entity copy = kith_clone(world, root);
    expect(kith_ensure(world, copy, aim) != NULL);
    expect_ok(end_changes());
    expect_eq(*(const kith_entity *)kith_get(world, copy, aim), copy);
    expect_eq(*(const kith_entity *)kith_get(world, copy, kith_pair(aim, outsider)), outsider);
}

/* ---- Contexts ---- */

static void trace_end(void *ctx) {
    trace((char)(*(const char *)ctx - 'a' + 'A'));
}

static kith_system *owning_system(const char *name, kith_batch_fn *fn, void *ctx) {
    return SYSTEM(.name = name, .fn = fn, .ctx = ctx, .free_ctx = trace_end);
}

static kith_observer *owning_observer(kith_observer_fn *fn, char mark) {
    return OBSERVER(.name = "o", .id = Health_id, .events = KITH_ON_ADD, .fn = fn,
                    .ctx = letter(mark), .free_ctx = trace_end);
}

WorldTest(free_ctx, it_is_called_once_when_its_owner_goes_or_gets_another, ONCE) {
    void *const kept = letter('b');
    owning_system("s", trace_system, letter('a'));
    owning_system("s", trace_system, kept);
    kith_system *system = owning_system("s", trace_system, kept);
    expect_trace("A");
    kith_system_free(system);
    owning_observer(trace_observer, 'c');
    kith_observer_free(owning_observer(trace_observer, 'd'));
    expect_trace("BCD");
    const kith_system_desc flawed = {.ctx = kept, .free_ctx = trace_end};
    expect_refusal(kith_system_new(world, &flawed), KITH_ERR_ARGUMENT, "fn");
}

static void replace_twice(kith_iter *it) {
    owning_system("s", trace_system, letter('b'));
    kith_system_free(owning_system("s", trace_system, letter('c')));
    trace_system(it);
}

static void leave(kith_world *view, kith_event event, kith_entity entity, kith_id id, void *ctx) {
    kith_observer_free(owning_observer(trace_observer, 'e'));
    trace_observer(view, event, entity, id, ctx);
}

WorldTest(free_ctx, it_waits_for_the_run_that_is_using_it, ONCE) {
    owning_system("s", replace_twice, letter('a'));
    expect_step("BCaA");
    owning_observer(leave, 'd');
    SPAWN(1, Health_id);
    expect_trace("EdD");
}

static jmp_buf escape;

static void leave_by_a_jump(kith_iter *it) {
    kith_system_free(kith_find_system(it->world, "s"));
    longjmp(escape, 1);
}

WorldTest(free_ctx, freeing_the_world_calls_all_that_are_left, ONCE) {
    kith_world *const fixture = world;
    world = kith_world_new(NULL);
    OBSERVER(.id = KITH_DISABLED, .events = KITH_ON_ADD, .fn = trace_observer, .ctx = letter('c'),
             .free_ctx = trace_end);
    owning_system("s", leave_by_a_jump, letter('a'));
    owning_system("t", trace_system, letter('b'));
    if (setjmp(escape) == 0) kith_step(world, 0);
    expect_eq(kith_unwind(world), KITH_OK);
    kith_world_free(world);
    world = fixture;
    expect_trace("BCA");
}

WorldTest(free_ctx, a_module_releases_its_own_before_it_is_unloaded, ONCE) {
    kith_system *hosts = owning_system(NULL, trace_system, letter('h'));
    expect_ok(kith_module_begin(world, "game"));
    owning_system("s", trace_system, letter('a'));
    owning_observer(trace_observer, 'b');
    expect_ok(kith_module_end(world));
    expect_ok(kith_module_release(world, "game"));
    expect_trace("AB");
    expect_ok(kith_module_begin(world, "game"));
    expect_ok(kith_module_end(world));
    kith_system_free(hosts);
    expect_trace("H");
}
