/* Enums, which saves and diffs know by their constants' names. saves/version-2-enums.kith is the
 * world of build_colony(), and may not change. */
#include "state/rig/forge.h"
#include "state/rig/rig.h"

#include <stdio.h>

#define COLONY_PATH SAVES_FOLDER "/version-2-enums.kith"

enum { IDLE, HAUL, DIG, NO_CONSTANT = 9 };

typedef int16_t Job;

typedef struct Shift {
    Job jobs[2];
} Shift;

typedef struct Worker {
    int16_t age;
    Shift shift;
} Worker;

static kith_id Job_id, Worker_id;
static kith_entity bob;

#define JOBS(...) TYPE(.name = "Job", .size = sizeof(Job), KITH_CONSTANTS(__VA_ARGS__))
#define FIRST_JOBS JOBS(KITH_ENUMERATORS(IDLE, HAUL, DIG))

/* Without an enum, the jobs are plain integers. */
static void register_worker(kith_id job) {
    Job_id = job;
    const kith_id Shift_id =
        KITH_COMPONENT_WITH(world, Shift, KITH_MEMBERS(KITH_ENUM_MEMBER(Shift, jobs, Job)));
    Worker_id =
        TYPE(.name = "Worker", .size = sizeof(Worker),
             KITH_MEMBERS(KITH_MEMBER(Worker, age), KITH_STRUCT_MEMBER(Worker, shift, Shift)));
}

static void build_colony(kith_id job) {
    register_worker(job);
    bob = KITH_SPAWN(world, KITH_VALUE(Worker, {HAUL, {{HAUL, NO_CONSTANT}}}));
    expect_ok(kith_set_name(world, bob, "bob"));
    expect_ok(kith_add(world, bob, KITH_PAIR(Worker_id, bob), &(Worker){1, {{DIG, IDLE}}}));
    if (job) expect_ok(KITH_ADD(world, bob, Job, {HAUL}));
}

static Bytes old_colony(kith_id job) {
    build_colony(job);
    return saved_before_restart();
}

static void expect_jobs(Job idle, Job haul, Job dig) {
    bob = kith_find(world, "bob");
    expect(!memcmp(kith_get(world, bob, Worker_id), &(Worker){HAUL, {{haul, NO_CONSTANT}}},
                   sizeof(Worker)));
    expect(!memcmp(kith_get(world, bob, KITH_PAIR(Worker_id, bob)), &(Worker){1, {{dig, idle}}},
                   sizeof(Worker)));
}

WorldTest(enums, the_committed_save_loads_after_constants_came_moved_and_were_renamed,
          EACH_STORAGE) {
    register_worker(JOBS({"NONE", -1}, {"MINE", 1}, {"HAUL", 2}, {"IDLE", -7}));
    expect_ok(kith_alias(world, Job_id, "MINE", "DIG"));
    expect_ok(kith_load_file(world, COLONY_PATH));
    expect_jobs(-7, 2, 1);
    expect_eq(*KITH_GET(world, bob, Job), 2);
    expect_ok(load(saved()));
    expect_jobs(-7, 2, 1);
}

WorldTest(enums, the_same_world_is_written_as_the_same_bytes_today, ONCE) {
    build_colony(FIRST_JOBS);
    expect(same_bytes(saved(), contents_of(COLONY_PATH)));
}

WorldTest(enums, a_save_of_version_1_keeps_its_numbers_and_its_hash_in_an_enum, EACH_STORAGE) {
    build_colony(KITH_NULL);
    expect_ok(kith_add(world, bob, TYPE(.name = "Job", .size = sizeof(Job)), &(Job){DIG}));
    TYPE(.name = "Unused", KITH_CONSTANTS({"A", 1}));
    const uint64_t before = hash();
    const Bytes save = saved_before_restart();
    expect_eq(save.data[VERSION_AT], 1);
    register_worker(JOBS({"MINE", 1}, {"HAUL", 2}));
    expect_ok(load(save));
    expect_jobs(IDLE, HAUL, DIG);
    expect_eq(*KITH_GET(world, bob, Job), DIG);
    if (*(const uint8_t *)&(Job){1} == 1) expect_eq(hash(), before); /* Job was bytes */
    expect_eq(saved().data[VERSION_AT], 2);
}

WorldTest(enums, a_plain_integer_takes_the_saved_number, ONCE) {
    const Bytes save = old_colony(FIRST_JOBS);
    register_worker(KITH_NULL);
    expect_ok(kith_load_memory(world, save.data, save.size,
                               &(kith_load_desc){.skip_unknown_types = true}));
    expect_jobs(IDLE, HAUL, DIG);
}

WorldTest(enums, a_constant_may_go_only_if_nothing_has_it, EACH_STORAGE) {
    Bytes save = old_colony(
        JOBS({"FIRST", IDLE}, KITH_ENUMERATORS(IDLE, HAUL, DIG), {"REST", 3}, {"CARRY", HAUL}));
    register_worker(JOBS({"CARRY", 3}, {"IDLE", 4}, {"HAUL", 5}, {"DIG", 6}));
    expect_ok(load(save));
    expect_jobs(4, 5, 6);

    restart_world();
    save = old_colony(FIRST_JOBS);
    register_worker(JOBS({"IDLE", IDLE}, {"HAUL", HAUL}, {"MINE", DIG}));
    expect_error(
        load(save), KITH_ERR_TYPE,
        "(Worker, bob (1v1)).shift.jobs[0] of bob (1v1) is DIG, which is no longer a constant");
}

WorldTest(enums, a_constant_must_fit_its_member, ONCE) {
    const Bytes save = old_colony(FIRST_JOBS);
    register_worker(JOBS({"IDLE", -1}, {"HAUL", HAUL}, {"DIG", 40000}));
    expect_error(load(save), KITH_ERR_TYPE, "is DIG, which today's member cannot hold");
}

WorldTest(enums, a_number_without_a_constant_is_refused_if_an_old_constant_has_moved_there, ONCE) {
    Bytes save = old_colony(FIRST_JOBS);
    register_worker(JOBS({"IDLE", IDLE}, {"HAUL", DIG}, {"DIG", HAUL}, {"NEW", NO_CONSTANT}));
    expect_ok(load(save));
    expect_jobs(IDLE, DIG, HAUL);

    restart_world();
    save = old_colony(FIRST_JOBS);
    register_worker(JOBS({"IDLE", IDLE}, {"HAUL", HAUL}, {"DIG", NO_CONSTANT}));
    expect_error(load(save), KITH_ERR_TYPE,
                 "Worker.shift.jobs[1] of bob (1v1) is 9, which a constant has moved to");
}

WorldTest(enums, a_negative_constant_may_be_appended_to_a_registered_one, ONCE) {
    const kith_id job = JOBS({"IDLE", 0});
    expect_eq(JOBS({"IDLE", 0}, {"NONE", -1}), job);
    expect_ok(kith_add(world, KITH_GLOBAL, job, &(Job){-1}));
    const Bytes save = saved_before_restart();
    Job_id = JOBS({"IDLE", 0}, {"NONE", 5});
    expect_ok(load(save));
    expect_eq(*KITH_GET(world, KITH_GLOBAL, Job), 5);
}

WorldTest(enums, a_diff_names_the_constants, ONCE) {
    kith_world *twin = new_twin(IDENTICAL);
    build_colony(FIRST_JOBS);
    const kith_snapshot *before = taken();
    KITH_GET_MUT(world, bob, Worker)->shift = (Shift){{DIG, IDLE}};
    const Differences found = differences_from(before);
    expect_text(found.items[0].text,
                "bob (1v1): Worker.shift.jobs[0] is DIG in the first, HAUL in the second");
    expect_text(found.items[1].text,
                "bob (1v1): Worker.shift.jobs[1] is IDLE in the first, 9 in the second");

    const Bytes save = saved();
    swap_worlds(&twin);
    register_worker(JOBS({"IDLE", IDLE}, {"HAUL", 7}, {"DIG", DIG}));
    expect_ok(load(save));
    expect_text(differences_from_world(twin).items[0].text,
                "bob (1v1): Job.value is HAUL = 7 in the first, HAUL = 1 in the second");
    swap_worlds(&twin);
    kith_world_free(twin);
}

WorldTest(enums, registering_one_again_may_only_append_constants, ONCE) {
    char name[] = "IDLE";
    const kith_id job = TYPE(.name = "Job", .size = sizeof(Job));
    expect_eq(JOBS({name, IDLE}), job);
    name[0] = 'x';
    expect_eq(FIRST_JOBS, job);
    expect_eq(TYPE(.name = "Job", .size = sizeof(Job)), job);
    expect_eq(kith_register(world, kith_type_info(world, job)), job);
    expect_eq(kith_type_info(world, job)->constant_count, 3);

    const kith_constant others[][3] = {{{"IDLE", 0}, {"HAUL", 2}, {"DIG", 1}},
                                       {{"IDLE", 0}, {"CARRY", 1}, {"DIG", 2}},
                                       {{"IDLE", 0}}};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        const kith_type_desc desc = {"Job", sizeof(Job), .constants = others[i],
                                     .constant_count = i < 2 ? 3 : 1};
        expect_refusal(kith_register(world, &desc), KITH_ERR_TYPE, "Job", "list of constants");
    }
}

WorldTest(enums, a_malformed_one_or_a_member_that_cannot_hold_one_is_refused, ONCE) {
    const kith_id job = FIRST_JOBS;
    const kith_type_desc descs[] = {
        {"Bad", .constant_count = 1},
        {"Bad", 3, KITH_CONSTANTS({"A", 0})},
        {"Bad", 16, KITH_CONSTANTS({"A", 0})},
        {"Bad", 4, KITH_CONSTANTS({"A", 0}), KITH_MEMBERS({"a", .kind = KITH_I32})},
        {"Bad", KITH_CONSTANTS({"A", 0}, {"A", 1})},
        {"Bad", KITH_CONSTANTS({"A", 0}, {NULL, 1})},
        {"Bad", KITH_CONSTANTS({"", 0})},
        {"Bad", 4, KITH_MEMBERS({"a", KITH_F32, .type = job})},
    };
    for (size_t i = 0; i < COUNT_OF(descs); i++) {
        note("descriptor %zu", i);
        expect_refusal(kith_register(world, &descs[i]), KITH_ERR_ARGUMENT, "\"Bad\"");
    }
}

WorldTest(enums, a_section_that_makes_no_sense_is_refused, ONCE) {
    const char *const forgeries[][2] = {
        {"1 2 #1 2 0 #0 #0", "counts more"},
        {"1 2 #1 8 0 1 1", "counts more"},
        {"1 2 #1 8 0 0 0", "no integer"},
        {"1 2 #1 8 0 2 0", "no integer"},
        {"1 2 #1 16 0 1 0 1 0", "out of order"},
        {"1 2 #1 21 0 1 1 0 #0 0 0", "name is empty"},
        {"1 2 #1 21 0 1 1 'AB #0 #0 #0 0 #0", "counts more"},
    };
    const kith_id type =
        TYPE(.name = "Hero", .size = 4, KITH_MEMBERS({"job", KITH_I32, .type = FIRST_JOBS}));
    Draft draft = {.types = "1 'Hero #0 #2 2 'lit #1 1 'job #2 1",
                   .lists = "(1) #0 #255 0 0",
                   .sections = "1 2 #1 23 0 1 1 'DIG 0xFFFFFFFF 0xFFFFFFFF"};
    expect_ok(load(forged(draft)));
    expect_eq(number_of(kith_entity_in_slot(world, 1), type), DIG);
    for (size_t i = 0; i < COUNT_OF(forgeries); i++) {
        note("forgery %zu", i);
        draft.sections = forgeries[i][0];
        expect_error(load_frugally(forged(draft)), KITH_ERR_FORMAT, forgeries[i][1]);
    }
}

/* The constants take more than a chunk of any arena. */
static bool attempt_large_enum(size_t grants, Outage outage) {
    enum { COUNT = 400 };
    static char names[COUNT][24];
    kith_constant constants[COUNT];
    for (int i = 0; i < COUNT; i++) {
        (void)snprintf(names[i], sizeof names[i], "CONSTANT_%d", i);
        constants[i] = (kith_constant){names[i], i};
    }
    kith_type_desc desc = {"Item", sizeof(Job), .constants = constants,
                           .constant_count = COUNT / 2};
    kith_buffer buffer = {0};
    heap_fail_after(grants, outage);
    const kith_id item = kith_register(world, &desc);
    desc.constant_count = COUNT;
    const bool has_grown = item && kith_register(world, &desc);
    const bool succeeded = has_grown &&
                           kith_add(world, KITH_GLOBAL, item, &(Job){COUNT - 1}) == KITH_OK &&
                           kith_save_memory(world, &buffer) == KITH_OK &&
                           kith_load_memory(world, buffer.bytes, buffer.size, NULL) == KITH_OK;
    const bool has_met = heap_recover();
    if (!succeeded) expect_report(KITH_ERR_MEMORY, "out of memory");
    if (item) expect_eq(kith_type_info(world, item)->constant_count, has_grown ? COUNT : COUNT / 2);
    if (buffer.size) expect(same_bytes((Bytes){buffer.bytes, buffer.size}, saved()));
    kith_buffer_free(&buffer);
    return has_met;
}

WorldTest(enums, they_are_registered_saved_and_loaded_whole_or_not_at_all, ONCE) {
    fail_each_allocation(attempt_large_enum);
}
