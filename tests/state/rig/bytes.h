/* Saves in memory, and whole files. All bytes here are good until the world ends. */
#ifndef KITH_TESTS_STATE_BYTES_H
#define KITH_TESTS_STATE_BYTES_H

#include <kith/save.h>

typedef struct Bytes {
    uint8_t *data;
    size_t size;
} Bytes;

/* What a stream appends to, and reads from the start. */
typedef struct Tape {
    Bytes bytes;
    size_t capacity;
    size_t read;
    size_t limit; /* on what it takes; 0 means none */
} Tape;

kith_stream stream_on(Tape *tape);

kith_status save_to(Tape *tape);
kith_status load_from(Tape *tape);

Bytes saved(void);
kith_status load(Bytes save);

/* Saves the world and restarts it, as the next version of a game would find things. */
Bytes saved_before_restart(void);

Bytes copy_of(Bytes bytes);
bool same_bytes(Bytes a, Bytes b);
Bytes contents_of(const char *path);

#endif
