/* Fuzzes names and paths. An input is lines of a letter for a call, its text, and a NUL. After
 * each, kith_find() must agree with a walk that compares the name of every entity. */
#include "fuzz/game.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ENTITIES = 64, MOST_LINES = 48 };

static kith_entity child_named(const kith_world *world, kith_entity parent, const char *text,
                               size_t length) {
    kith_entity all[2 * MOST_ENTITIES + 1] = {KITH_GLOBAL};
    const size_t count = 1 + kith_entities(world, all + 1, COUNT_OF(all) - 1);
    expect(count <= COUNT_OF(all));
    kith_entity found = KITH_NULL;
    for (size_t i = 0; i < count; i++) {
        const char *name = kith_name(world, all[i]);
        if (!name || strlen(name) != length || memcmp(name, text, length) != 0) continue;
        if (kith_parent(world, all[i]) != parent) continue;
        expect(!found);
        found = all[i];
    }
    return found;
}

static kith_entity walk(const kith_world *world, kith_entity from, const char *path) {
    for (const char *slash; (slash = strchr(path, '/')); path = slash + 1) {
        from = child_named(world, from, path, (size_t)(slash - path));
        if (!from) return KITH_NULL;
    }
    return child_named(world, from, path, strlen(path));
}

static void name_it(kith_world *world, kith_entity entity, const char *name) {
    const kith_entity namesake = child_named(world, kith_parent(world, entity), name, strlen(name));
    kith_status expected = namesake && namesake != entity ? KITH_ERR_EXISTS : KITH_OK;
    if (!kith_alive(world, entity)) expected = KITH_ERR_DEAD;
    if (!*name || strchr(name, '/')) expected = KITH_ERR_ARGUMENT;
    expect_eq(kith_set_name(world, entity, name), expected);
    if (expected == KITH_OK) expect(strcmp(kith_name(world, entity), name) == 0);
}

static void expect_described_in_one_line(const kith_world *world, kith_entity entity, size_t room) {
    char *line = malloc(room);
    expect(line != NULL);
    const size_t length = kith_describe(world, entity, line, room);
    expect_eq(strlen(line), length < room ? length : room - 1);
    expect(!strpbrk(line, "\n\r\x1B"));
    free(line);
}

/* Makes a line's call on the current entity, and returns the next current one. */
static kith_entity obey(kith_world *world, kith_entity current, char letter, const char *text) {
    const bool has_room = kith_entities(world, NULL, 0) < MOST_ENTITIES;
    kith_entity made = KITH_NULL;
    switch (letter) {
    case 'f': return kith_find(world, text);
    case 'g': return KITH_GLOBAL;
    case 'n': name_it(world, current, text); return current;
    case 'u': kith_set_name(world, current, NULL); return current;
    case 'm': kith_set_parent(world, current, kith_find(world, text)); return current;
    case 'd': kith_destroy(world, kith_find(world, text)); return current;
    case 'c': made = has_room ? kith_clone(world, current) : KITH_NULL; break;
    default:
        made = has_room ? kith_create(world) : KITH_NULL;
        kith_set_parent(world, made, current);
    }
    name_it(world, made, text);
    return made;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    kith_world *world = open_game(0);
    kith_entity current = KITH_NULL;
    for (size_t at = 0, lines = 0; at < size && lines < MOST_LINES; lines++) {
        const char letter = (char)data[at++];
        char *text = strndup((const char *)data + at, size - at);
        expect(text != NULL);
        at += strlen(text) + 1;
        current = obey(world, current, letter, text);
        expect_eq(kith_find(world, text), walk(world, KITH_NULL, text));
        expect_eq(kith_find_in(world, current, text),
                  kith_alive(world, current) ? walk(world, current, text) : KITH_NULL);
        expect_described_in_one_line(world, current, 1 + at % 200);
        free(text);
    }
    expect_sound(world);
    close_game(world);
    return 0;
}

/* Lines that make each named entity again, under its parent if that has a path of one name. */
static void write_lines(const kith_world *world, kith_entity entity, const kith_stream *out) {
    const char *name = kith_name(world, entity);
    const char *parent = kith_name(world, kith_parent(world, entity));
    if (!name) return;
    if (!parent) parent = "";
    const char *const pieces[] = {"f", parent, NULL, "+", name, NULL, "c", parent, "/", name, NULL};
    for (size_t i = 0; i < COUNT_OF(pieces); i++)
        out->write(pieces[i] ? pieces[i] : "", pieces[i] ? strlen(pieces[i]) : 1, out->ctx);
}

void write_seeds(void) {
    for (unsigned seed = 0; seed < 16; seed++) {
        kith_world *world = open_game(0);
        stir(world, seed, 200, true);
        Tape lines = {0};
        const kith_stream out = stream_on(&lines);
        for (uint32_t slot = 0; slot < MOST_ENTITIES; slot++)
            write_lines(world, kith_entity_in_slot(world, slot), &out);
        if (lines.bytes.size > 0) sow(lines.bytes);
        close_game(world);
    }
}
