/* Files, as each system has them. */
#include "platforms/rig.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Characters of two, three and four bytes, which no one code page of Windows has. */
#define FOLDER "sp\xC3\xA4ter"
#define GAME FOLDER "/\xE4\xBF\x9D\xF0\x9F\x8F\xB0.kith"

static kith_status put(const char *path, const char *text) {
    return kith_replace_file(world, path, text, strlen(text));
}

static void expect_file(const char *path, const char *expected) {
    char text[64] = "";
    FILE *file = open_to_read(path);
    expect(file != NULL);
    expect_eq(fread(text, 1, sizeof text - 1, file), strlen(expected));
    fclose(file);
    expect_text(text, expected);
}

PlatformTest(a_path_is_utf8_and_a_file_is_replaced_byte_for_byte) {
    enter_new_folder();
    make_folder(FOLDER);
    const kith_entity saved = kith_create(world);
    expect_ok(kith_save_file(world, GAME));
    expect_ok(kith_destroy(world, saved));
    expect_ok(kith_load_file(world, GAME));
    expect(kith_alive(world, saved));
    expect_ok(put(GAME, "\n\r\n\x1A."));
    expect_file(GAME, "\n\r\n\x1A.");
    expect_ok(put(GAME, ""));
    expect_file(GAME, "");
    leave_folder_with(GAME, FOLDER);
}

PlatformTest(a_path_that_can_name_no_file_is_an_error_and_leaves_nothing) {
    static char endless[5000];
    memset(endless, 'x', sizeof endless - 1);
    enter_new_folder();
    make_folder("folder");
    const char *const paths[] = {"absent/game", "folder", "folder/", "", endless, endless + 4000};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        note("path %d", (int)i);
        expect_eq(kith_save_file(world, paths[i]), KITH_ERR_IO);
        expect_eq(kith_load_file(world, paths[i]), KITH_ERR_IO);
    }
    leave_folder_with("folder");
}

#ifdef _WIN32

PlatformTest(backslashes_part_folders_and_other_encodings_are_refused) {
    enter_new_folder();
    make_folder("folder");
    expect_ok(put(".\\folder\\game", "new"));
    expect_file("folder/game", "new");
    expect_eq(put("sp\xE4ter", "new"), KITH_ERR_IO);
    leave_folder_with("folder/game", "folder");
}

PlatformTest(a_file_that_is_open_or_read_only_stays_as_it_was) {
    enter_new_folder();
    expect_ok(put("game", "old"));
    FILE *open_elsewhere = open_to_read("game");
    expect_eq(put("game", "new"), KITH_ERR_IO);
    fclose(open_elsewhere);
    set_read_only("game", true);
    expect_eq(put("game", "new"), KITH_ERR_IO);
    set_read_only("game", false);
    expect_file("game", "old");
    leave_folder_with("game");
}

#else

static mode_t mode_of(const char *path) {
    struct stat status;
    expect_eq(lstat(path, &status), 0);
    return status.st_mode;
}

PlatformTest(links_stay_links_whether_or_not_their_file_exists) {
    char whole[4096] = "";
    enter_new_folder();
    make_folder("saves");
    expect(getcwd(whole, sizeof whole / 2) != NULL);
    memcpy(whole + strlen(whole), "/saves/latest", sizeof "/saves/latest");
    expect(symlink("game", "saves/latest") == 0 && symlink(whole, "saves/whole") == 0);
    expect_eq(symlink("saves/whole", "link"), 0);
    const char *const texts[] = {"made", "replaced"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        expect_ok(put("link", texts[i]));
        expect_file("saves/game", texts[i]);
        expect(S_ISLNK(mode_of("link")) && S_ISLNK(mode_of("saves/latest")));
    }
    leave_folder_with("link", "saves/whole", "saves/latest", "saves/game", "saves");
}

PlatformTest(a_link_that_leads_nowhere_is_an_error_and_stays) {
    enter_new_folder();
    expect(symlink("loop", "loop") == 0 && symlink("absent/game", "astray") == 0);
    expect_eq(put("loop", "new"), KITH_ERR_IO);
    expect_eq(put("astray", "new"), KITH_ERR_IO);
    expect(S_ISLNK(mode_of("loop")) && S_ISLNK(mode_of("astray")));
    leave_folder_with("loop", "astray");
}

PlatformTest(a_file_keeps_its_permissions) {
    enter_new_folder();
    expect_ok(put("game", "old"));
    expect_eq(chmod("game", 0662), 0);
    expect_ok(put("game", "new"));
    expect_eq(mode_of("game") & 0777, 0662);
    leave_folder_with("game");
}

#ifndef __EMSCRIPTEN__ /* it has no users */

enum { OWNER = 4001, COLLEAGUE, TEAM, OTHER_TEAM };

static void expect_ownership(const char *path, uid_t owner, gid_t group) {
    struct stat status;
    expect_eq(stat(path, &status), 0);
    expect_eq(status.st_uid, owner);
    expect_eq(status.st_gid, group);
}

PlatformTestIf(geteuid() == 0, a_file_that_root_replaces_keeps_its_owner_and_group) {
    enter_new_folder();
    expect_ok(put("game", "old"));
    expect_eq(chown("game", OWNER, TEAM), 0);
    expect_ok(put("game", "new"));
    expect_ownership("game", OWNER, TEAM);
    leave_folder_with("game");
}

static void put_as_colleague(gid_t group) {
    expect(setegid(group) == 0 && seteuid(COLLEAGUE) == 0);
    expect_ok(put("game", "new"));
    expect_eq(seteuid(0), 0);
}

/* The folder gives each new file its own group, which is not the old file's. */
PlatformTestIf(geteuid() == 0, another_user_replaces_a_file_and_keeps_its_group_if_a_member) {
    enter_new_folder();
    expect(chown(".", 0, OTHER_TEAM) == 0 && chmod(".", 02777) == 0);
    expect_ok(put("game", "old"));
    expect(chown("game", OWNER, TEAM) == 0 && chmod("game", 0666) == 0);
    put_as_colleague(TEAM);
    expect_ownership("game", COLLEAGUE, TEAM);
    put_as_colleague(OTHER_TEAM);
    expect_ownership("game", COLLEAGUE, OTHER_TEAM);
    leave_folder_with("game");
}

#endif

#endif
