/* Names that look like formats, break lines or never end stay text, in messages and in files. */
#include "robust/rig/cast.h"

#include <kith/scene.h>

#include <string.h>

static void with_each_prefix(void (*body)(const char *spelling)) {
    static char endless[10001];
    const char *const prefixes[][2] = {
        {"%s%n%999999d", "%s%n%999999d"},
        {"a\nb\r\x1B[2J\"\\", "a\\x0ab\\x0d\\x1b[2J\"\\"},
        {"{entity}{name}{text}", "{entity}{name}{text}"},
        {memset(endless, 'x', sizeof endless - 1), "xxxxxxxxxxxxxxxx"},
    };
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        assemble_cast(prefixes[i][0]);
        note("prefix %zu", i);
        body(prefixes[i][1]);
    }
}

/* The report has its cause, and spells a name after that of the world. */
static void expect_told(kith_status status, const char *spelling, const char *cause) {
    const Heard heard = take_heard();
    expect_eq(heard.count, 1);
    expect_eq(heard.status, status);
    const char *rest = strstr(heard.message, ": kith_");
    if (!rest || !strstr(rest, spelling) || !strstr(rest, cause))
        fail_at(HERE, "no \"%s\" or \"%s\" in: %s", spelling, cause, heard.message);
}

static void break_rules(const char *spelling) {
    expect_told(kith_add(world, cast.hero, kith_pair(cast.tie, cast.shed), NULL), spelling,
                "is exclusive");
    expect_told(kith_add(world, cast.home, kith_pair(cast.tie, cast.hero), NULL), spelling,
                "is acyclic");
    expect_told(kith_remove(world, cast.shed, cast.load), spelling, "does not have");
    expect_told(kith_share(world, cast.hero, cast.object), spelling, "already holds");
    expect_told(kith_set_name(world, cast.shed, named("home")), spelling, "as its sibling");
    expect_told(kith_set_name(world, cast.shed, named("/")), spelling, "cannot be a name");
    expect_told(failure_if(!kith_register(world, &(kith_type_desc){.name = named("Spot")})),
                spelling, "another size");
    expect_told(kith_load_file(world, named("no such file")), spelling, "kith_load_file");
    expect_told(kith_scene_read_file(world, KITH_NULL, named("no such file")), spelling, "read");
    expect_told(kith_scene_write(world, cast.hero, &(kith_stream){.write = stream_on(NULL).write}),
                spelling, "hook");

    kith_iter it;
    start_loop(&it, cast.readers);
    expect_told(kith_gc(world), spelling, "kith_iter_stop");
    expect_told(failure_if(!kith_column(&it, 0, cast.load)), spelling, ", not ");
    kith_iter_stop(&it);
}

WorldTest(text, a_message_spells_the_names_in_one_line_and_keeps_its_cause, ONCE) {
    with_each_prefix(break_rules);
}

static void describe_and_compare(const char *spelling) {
    const size_t size = kith_describe(world, cast.hero, NULL, 0) + 1;
    char *line = scratch(size, 1);
    expect_eq(kith_describe(world, cast.hero, line, size), size - 1);
    expect(strstr(line, spelling) == line && !strchr(line, '\n') && line[size - 2] == ']');

    expect_ok(kith_snapshot_take(cast.snapshot));
    expect_ok(kith_set(world, cast.shed, cast.spot, &(Position){8, 1}));
    expect_ok(kith_set_name(world, cast.extra, named("star")));
    kith_difference differences[2];
    size_t count = 0;
    expect_ok(kith_snapshot_diff(world, cast.snapshot, differences, 2, &count));
    expect_eq(count, 2);
    expect_text(differences[0].type, named("Spot"));
    for (size_t i = 0; i < count; i++)
        expect(strstr(differences[i].text, spelling) && !strchr(differences[i].text, '\n'));
}

WorldTest(text, descriptions_and_differences_are_one_line, ONCE) {
    with_each_prefix(describe_and_compare);
}

static void save_and_load(const char *spelling) {
    const uint64_t hash = kith_world_hash(world);
    const Bytes save = saved();
    expect_ok(kith_world_clear(world));
    expect_ok(load(save));
    expect_eq(kith_world_hash(world), hash);
    expect_eq(kith_find_in(world, cast.home, named("hero")), cast.hero);

    kith_world *own = world;
    world = kith_world_new(&(kith_world_desc){.on_error = hear});
    register_standard_types();
    expect_told(load(save), spelling, "not registered");
    kith_world_free(world);
    world = own;
}

WorldTest(text, a_save_keeps_every_name_whole, ONCE) {
    with_each_prefix(save_and_load);
}

static void write_and_read(const char *spelling) {
    Tape tape = {0};
    const kith_stream out = stream_on(&tape);
    expect_ok(kith_scene_write(world, cast.shed, &out));
    expect_told(kith_scene_read(world, KITH_NULL, tape.bytes.data, tape.bytes.size), spelling, "");
    expect_ok(kith_scene_read(world, cast.extra, tape.bytes.data, tape.bytes.size));
    const kith_entity shed = kith_find_in(world, cast.extra, named("shed"));
    const kith_entity rake = kith_find_in(world, shed, named("rake"));
    expect_eq(number_of(rake, cast.spot), 9);
    expect_eq(kith_target(world, rake, Likes_id), shed);
}

WorldTest(text, a_scene_keeps_every_name_whole, ONCE) {
    with_each_prefix(write_and_read);
}
