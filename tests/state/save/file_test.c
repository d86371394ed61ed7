/* Saves on disk. Each test works in a temporary folder, which it leaves empty. */
#include "state/rig/rig.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define GAME "spiel-ü.kith"

static char folder[1024];

static void enter_folder(void) {
    const char *base = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/kith-XXXXXX", base && *base ? base : "/tmp");
    expect(mkdtemp(folder) != NULL && chdir(folder) == 0);
}

/* The folder can only be removed if GAME was all that it held. */
static void leave_folder(void) {
    expect(remove(GAME) == 0);
    expect(chdir("..") == 0 && rmdir(folder) == 0);
}

#define FileTest(name) \
    static void name(void); \
    RelationTest(file, name, ONCE) { \
        enter_folder(); \
        build_town(); \
        name(); \
        leave_folder(); \
    } \
    static void name(void)

FileTest(it_holds_the_bytes_of_a_save_and_replaces_a_longer_one) {
    const Portrait town = portrait();
    const Moment then = {.snapshot = taken()};
    shake_town();
    expect_ok(kith_save_file(world, GAME));
    go_back_to(then);
    expect_ok(kith_save_file(world, GAME));
    expect(same_bytes(contents_of(GAME), saved()));
    shake_town();
    expect_ok(kith_load_file(world, GAME));
    expect_portrait(town);
}

/* Saves as if the disk were full after `room` bytes. */
static kith_status save_with_room(size_t room) {
    struct rlimit usual;
    expect(getrlimit(RLIMIT_FSIZE, &usual) == 0 && signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    expect(setrlimit(RLIMIT_FSIZE, &(struct rlimit){room, usual.rlim_max}) == 0);
    const kith_status status = kith_save_file(world, GAME);
    expect(setrlimit(RLIMIT_FSIZE, &usual) == 0);
    return status;
}

FileTest(a_full_disk_leaves_the_old_save_whole) {
    expect_error(save_with_room(10), KITH_ERR_IO, "kith_save_file", GAME);
    expect(access(GAME, F_OK) != 0);
    expect_ok(kith_save_file(world, GAME));
    const Bytes old = saved();
    SPAWN_CROWD(3000, Position_id);
    const size_t rooms[] = {0, 100, saved().size - 1};
    for (size_t i = 0; i < COUNT_OF(rooms); i++) {
        expect_error(save_with_room(rooms[i]), KITH_ERR_IO, "kith_save_file", GAME);
        expect(same_bytes(contents_of(GAME), old));
    }
}

FileTest(the_old_file_is_never_written_to) {
    expect_ok(kith_replace_file(world, GAME, "old", 3));
    expect(link(GAME, "old") == 0);
    expect_ok(kith_save_file(world, GAME));
    expect_eq(contents_of("old").size, 3);
    expect(remove("old") == 0);
}

FileTest(a_world_that_cannot_be_saved_leaves_the_old_save_whole) {
    expect_ok(kith_save_file(world, GAME));
    const Bytes old = saved();
    const kith_hooks *hooks = &kith_type_info(world, Owned_id)->hooks;
    const kith_id socket =
        TYPE(.name = "Socket", .size = sizeof(Owned),
             .hooks = {
                 .init = hooks->init, .move = hooks->move, .drop = hooks->drop, .ctx = hooks->ctx});
    expect_ok(kith_add(world, KITH_GLOBAL, socket, NULL));
    expect_error(kith_save_file(world, GAME), KITH_ERR_TYPE, "kith_save_file", "Socket");
    expect(same_bytes(contents_of(GAME), old));
}

FileTest(running_out_of_memory_leaves_the_file_and_the_world_whole) {
    expect_ok(kith_replace_file(world, GAME, "old", 3));
    const Portrait town = portrait();
    size_t grants = 0;
    for (heap_fail_after(0, FAIL_FOR_GOOD); kith_save_file(world, GAME) != KITH_OK;) {
        expect_report(KITH_ERR_MEMORY, "kith_save_file");
        expect_eq(contents_of(GAME).size, 3);
        heap_fail_after(++grants, FAIL_FOR_GOOD);
    }
    expect(grants > 0);
    for (heap_fail_after(grants = 0, FAIL_FOR_GOOD); kith_load_file(world, GAME) != KITH_OK;) {
        expect_report(KITH_ERR_MEMORY, "kith_load_file");
        expect_eq(hash(), town.hash);
        heap_fail_after(++grants, FAIL_FOR_GOOD);
    }
    heap_recover();
    expect_portrait(town);
}

FileTest(a_path_that_cannot_be_written_or_read_is_named) {
    const Portrait town = portrait();
    expect(mkdir(GAME, 0700) == 0);
    const char *const paths[] = {"absent/game", GAME};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        expect_error(kith_save_file(world, paths[i]), KITH_ERR_IO, "kith_save_file", paths[i]);
        expect_error(kith_replace_file(world, paths[i], "x", 1), KITH_ERR_IO, "kith_replace_file");
        expect_error(kith_load_file(world, paths[i]), KITH_ERR_IO, "kith_load_file", paths[i]);
    }
    expect_portrait(town);
}

FileTest(a_file_holds_one_save_and_nothing_else) {
    Tape tape = {0};
    expect_ok(save_to(&tape));
    const size_t size = tape.bytes.size;
    expect_ok(save_to(&tape));
    shake_town();
    const Portrait shaken = portrait();
    const size_t sizes[] = {0, size - 1, size + 1, 2 * size};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        expect_ok(kith_replace_file(world, GAME, tape.bytes.data, sizes[i]));
        expect_eq(contents_of(GAME).size, sizes[i]);
        expect_error(kith_load_file(world, GAME), KITH_ERR_FORMAT, "kith_load_file");
        expect_portrait(shaken);
    }
}

FileTest(any_bytes_can_replace_a_file_even_while_changes_are_queued) {
    char path[sizeof folder + sizeof GAME];
    snprintf(path, sizeof path, "..%s/" GAME, strrchr(folder, '/'));
    uint8_t bytes[] = {'\r', '\n', 0, '\n', 0x1A};
    kith_defer_begin(world);
    expect_ok(kith_replace_file(world, path, bytes, sizeof bytes));
    expect_ok(kith_defer_end(world));
    expect(same_bytes(contents_of(GAME), (Bytes){bytes, sizeof bytes}));
}
