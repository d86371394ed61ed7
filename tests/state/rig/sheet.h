/* A component with described members of every kind, with padding between them. */
#ifndef KITH_TESTS_STATE_SHEET_H
#define KITH_TESTS_STATE_SHEET_H

#include <kith/kith.h>

typedef struct Bone {
    int32_t x;
    uint8_t bend;
} Bone;

typedef struct Sheet {
    int32_t i32;
    bool flag;
    int64_t i64;
    int8_t i8;
    int16_t i16;
    uint8_t u8;
    uint16_t u16[2];
    uint32_t u32;
    uint64_t u64;
    float f32;
    double f64;
    char title[8];
    kith_entity rival;
    Bone bones[3];
} Sheet;

extern kith_id Bone_id, Sheet_id;

void register_sheet(void);

/* Gives an entity a Sheet whose members are all zero, and whose other bytes are all `filler`. */
Sheet *blank_sheet(kith_entity entity, uint8_t filler);

#endif
