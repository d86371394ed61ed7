/* Saves that kith did not write, made as docs/save-format.md says. */
#ifndef KITH_TESTS_STATE_FORGE_H
#define KITH_TESTS_STATE_FORGE_H

#include "bytes.h"

/* The sections of a save, in words that each end at a space:
 *
 *     7      a u32            'bob     a text
 *     #7     a u8             (4 5)    a u32 count, and as many u32s
 *
 * One that is left out is as in a world where slots 1 to 3 live, with nothing, and 4 is free.
 * With `sections` it is of version 2. */
typedef struct Draft {
    const char *clock, *generations, *free, *living, *types, *lists, *unreleased, *names, *sections;
} Draft;

enum { VERSION_AT = 8, SIZE_AT = 12, HEADER_SIZE = 20, CHECKSUM_SIZE = 8 };

Bytes forged(Draft draft);

/* Overwrites `size` bytes with a number, the lowest first. */
void poke(Bytes save, size_t at, uint64_t number, size_t size);

void repair_checksum(Bytes save);

/* Loads a save of a few kilobytes at most, and expects that it took little memory. */
kith_status load_frugally(Bytes save);

#endif
