/* What each fuzz target defines, and what they all use. A broken expectation aborts, and the
 * bytes of a tape come from malloc. */
#ifndef KITH_TESTS_FUZZ_TARGET_H
#define KITH_TESTS_FUZZ_TARGET_H

#include "state/rig/tape.h"
#include "support/expect.h"

#include <kith/kith.h>

/* libFuzzer's interface, which has no C header. */
int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

/* A target defines this, to call sow() with each input that the search starts from. */
void write_seeds(void);

/* Puts an input in the corpus, and frees it. */
void sow(Bytes input);

/* Frees a mutant, after copying it to `data` if it fits. Returns its size, or else 0. */
size_t offer(Bytes mutant, uint8_t *data, size_t max_size);

/* A number under `bound`, which is not 0. */
size_t draw(unsigned *seed, size_t bound);

#endif
