/* Enums by their constants' names, and the former names of types, members and constants. */
#include "stage.h"

#include <string.h>

enum { NONE = -1, IDLE, HAUL, MINE };

typedef int32_t Job;

typedef struct Worker {
    Job job;
    int8_t plan[3];
} Worker;

static kith_id Job_id, Worker_id;

static void register_jobs(void) {
    Job_id = TYPE(.name = "Job", .size = sizeof(Job),
                  KITH_CONSTANTS(KITH_ENUMERATORS(NONE, IDLE, HAUL, MINE), {"REST", IDLE},
                                 {"FAR", 300}));
    Worker_id =
        TYPE(.name = "Worker", .size = sizeof(Worker),
             KITH_MEMBERS(KITH_ENUM_MEMBER(Worker, job, Job), KITH_ENUM_MEMBER(Worker, plan, Job)));
    expect_ok(kith_alias(world, Worker_id, NULL, "Serf"));
    expect_ok(kith_alias(world, Worker_id, NULL, "name"));
    expect_ok(kith_alias(world, Worker_id, "job", "task"));
    expect_ok(kith_alias(world, Worker_id, "job", "duty"));
    expect_ok(kith_alias(world, Job_id, "MINE", "DIG"));
}

SceneTest(enums, they_are_read_and_written_by_name_and_a_number_without_one_survives,
          EACH_STORAGE) {
    register_jobs();
    expect_ok(read_scene(
        ENTITIES("{'name': 'bob', 'Job': 'HAUL', 'pairs': {'Job': {'bob': {'value': 2}}},"
                 " 'Worker': {'job': 'REST', 'plan': ['NONE', '9', 1]}}")));
    const Worker *bob = KITH_GET(world, at("bob"), Worker);
    expect(bob->job == IDLE && bob->plan[0] == NONE && bob->plan[1] == 9 && bob->plan[2] == HAUL);
    expect_eq(*KITH_GET(world, at("bob"), Job), HAUL);
    const char *text = written(KITH_NULL);
    expect(strstr(text, quoted("{'job': 'IDLE', 'plan': ['NONE', 9, 'HAUL']}")));
    expect(strstr(text, quoted("'Job': 'HAUL'")) && strstr(text, quoted("'bob': 'MINE'")));

    expect_ok(kith_world_clear(world));
    expect_ok(kith_scene_read(world, KITH_NULL, text, strlen(text)));
    expect_text(written(KITH_NULL), text);
}

SceneTest(enums, a_name_that_is_no_constant_is_a_mistake, ONCE) {
    register_jobs();
    expect_refused(
        ENTITIES("{'Worker': {'job': 'Haul'}}"), KITH_ERR_FORMAT,
        "entities[0].Worker.job: there is no constant \"Haul\"; the nearest is \"HAUL\"");
    expect_refused(ENTITIES("{'Job': 'MIME'}"), KITH_ERR_FORMAT, "entities[0].Job:", "\"MINE\"");
    expect_refused(ENTITIES("{'Job': true}"), KITH_ERR_FORMAT, "the name of a constant");
    expect_refused(ENTITIES("{'Worker': {'plan': ['FAR']}}"), KITH_ERR_FORMAT, "plan[0]", "range");
}

SceneTest(aliases, former_names_are_read_and_todays_are_written, EACH_STORAGE) {
    register_jobs();
    expect_ok(kith_alias(world, Paint_id, NULL, "Dye"));
    expect_ok(read_scene("{'objects': {'red': {'Dye': {'colour': 3}}}, 'entities': ["
                         "{'name': 'bob', 'Serf': {'task': 'DIG'}, 'Dye': '#red',"
                         " 'pairs': {'type:Serf': {'bob': {'duty': 'HAUL'}}}}]}"));
    expect_eq(KITH_GET(world, at("bob"), Worker)->job, MINE);
    expect_eq(number_of(at("bob"), KITH_PAIR(Worker_id, at("bob"))), HAUL);
    expect_eq(number_of(at("bob"), Paint_id), 3);
    expect(strstr(written(KITH_NULL), quoted("'Worker': {'job': 'MINE'")));
}

SceneTest(aliases, one_thing_cannot_be_given_under_two_names, ONCE) {
    register_jobs();
    expect_refused(ENTITIES("{'Worker': {}, 'Serf': {}}"), KITH_ERR_FORMAT,
                   "entities[0].Serf: this is a former name of Worker, which \"Worker\" gives too");
    expect_refused(ENTITIES("{'pairs': {'Serf': [], 'name': []}}"), KITH_ERR_FORMAT, "gives too");
    expect_refused(ENTITIES("{'Worker': {'task': 1, 'job': 2}}"), KITH_ERR_FORMAT, "\"job\" gives");
    expect_refused(ENTITIES("{'Worker': {'task': 1, 'duty': 2}}"), KITH_ERR_FORMAT,
                   "\"duty\" gives");
}
