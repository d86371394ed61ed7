/* The fixture's world, with types for scenes. A test's JSON has ' where a file has ". */
#ifndef KITH_TESTS_SCENE_STAGE_H
#define KITH_TESTS_SCENE_STAGE_H

#include "support/support.h"

#include <kith/scene.h>

#define SceneTest(suite, name, variants) \
    static void suite##_##name##_on_stage(void); \
    WorldTest(suite, name, variants) { \
        set_stage(); \
        suite##_##name##_on_stage(); \
    } \
    static void suite##_##name##_on_stage(void)

typedef struct Numbers {
    int8_t i8;
    uint8_t u8;
    int16_t i16;
    uint16_t u16;
    int32_t i32;
    uint32_t u32;
    int64_t i64;
    uint64_t u64;
    float f32;
    double f64;
} Numbers;

typedef struct Gun {
    bool is_loaded;
    char label[8];
    kith_entity target;
    Position mounts[2];
} Gun;

typedef struct Paint {
    int32_t colour;
    kith_entity maker;
} Paint;

/* Position, Health, Owned and Unique get members; Velocity stays without. Paint is shared. The
 * rest are relations without values: In is exclusive, After acyclic, and Aboard cascading. */
extern kith_id Numbers_id, Gun_id, Paint_id, In_id, After_id, Aboard_id;

/* A scene of these entities. */
#define ENTITIES(list) "{'entities': [" list "]}"

/* The scene is refused with these words, the world's hash stays, and no observer runs. */
#define expect_refused(json, status, ...) \
    expect_refused_at(HERE, json, status, LIST_OF(const char *, __VA_ARGS__))

void set_stage(void);
void restart_stage(void);

/* Both results are good until the world ends. */
char *quoted(const char *json);
char *written(kith_entity root);

kith_status read_under(kith_entity parent, const char *json);
kith_status read_scene(const char *json);

/* A stream's `write`, which points the `char *` at `text` to a copy. */
size_t keep_text(const void *bytes, size_t size, void *text);

/* Writes to a stream that must not be used. */
kith_status write_nothing(kith_entity root);

/* The entity at a path, which must be there. */
kith_entity at(const char *path);

kith_entity child_of(kith_entity parent, size_t index);

/* Writes the world and reads that into a new one, which must give the same text. */
void expect_round_trip(void);

void expect_refused_at(const char *place, const char *json, kith_status status,
                       const char *const *words);

#endif
