/* Saves in memory, and whole files. All bytes here are good until the world ends. */
#ifndef KITH_TESTS_STATE_BYTES_H
#define KITH_TESTS_STATE_BYTES_H

#include "tape.h"

#include <kith/save.h>

kith_status save_to(Tape *tape);
kith_status load_from(Tape *tape);

Bytes saved(void);
kith_status load(Bytes save);

/* Saves the world and restarts it, as the next version of a game would find things. */
Bytes saved_before_restart(void);

Bytes copy_of(Bytes bytes);
Bytes contents_of(const char *path);

#endif
