/* Saves in memory, and whole files. All bytes here are good until the world ends. */
#ifndef KITH_TESTS_STATE_BYTES_H
#define KITH_TESTS_STATE_BYTES_H

#include "tape.h"

#include <kith/save.h>

kith_status save_to(Tape *tape);
kith_status load_from(Tape *tape);

Bytes saved(void);
kith_status load(Bytes save);

/* Loads from a stream, and gives what `on_loss` heard, a line for each note. */
kith_status load_noting(Bytes save, kith_load_desc desc, const char **notes);

/* Saves the world and restarts it, as the next version of a game would find things. */
Bytes saved_before_restart(void);

Bytes copy_of(Bytes bytes);
Bytes contents_of(const char *path);

#endif
