/* The harbour's components. Their padding and their pointers differ between platforms. */
#ifndef KITH_TESTS_HARBOUR_TYPES_H
#define KITH_TESTS_HARBOUR_TYPES_H

#include <kith/kith.h>

typedef struct Place {
    int32_t x, y;
} Place;

typedef Place Offset;

/* 12 bytes on 32-bit x86, and 16 elsewhere. */
typedef struct Crate {
    uint8_t goods;
    int64_t worth;
} Crate;

typedef struct Ship {
    bool is_laden;
    uint64_t luck;
    int16_t hull;
    Crate hold[2];
    char motto[7];
    kith_entity mast;
} Ship;

/* On KITH_GLOBAL. */
typedef struct Ledger {
    uint16_t frame;
    uint64_t luck;
    int8_t tide;
    int64_t dues;
    uint32_t launched, lost, fires;
} Ledger;

/* It owns memory, and is saved by hooks. */
typedef struct Log {
    size_t length;
    uint8_t *entries;
} Log;

/* Place and Ship are in tables, and Offset, on a child, is its place from its parent.
 * Burning is a sparse uint16_t. Nation is a shared uint32_t. Sprite is transient.
 * As relations: Bound (exclusive, in tables) names a port, Owes has an int64_t, and what is in Tow
 * (sparse, acyclic) sinks with its tug. */
extern kith_id Place_id, Offset_id, Crate_id, Ship_id, Ledger_id, Log_id, Burning_id, Nation_id,
    Sprite_id, Bound_id, Owes_id, Tow_id;

void register_harbour_types(kith_world *world);

void append_to_log(Log *log, uint8_t entry);

#endif
