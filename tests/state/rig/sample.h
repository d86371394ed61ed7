/* The world of saves/version-1.kith, which uses every feature of the format and is the same on
 * every platform. Neither that file nor this world may change. */
#ifndef KITH_TESTS_STATE_SAMPLE_H
#define KITH_TESTS_STATE_SAMPLE_H

#include "bytes.h"
#include "sheet.h"

#define SAMPLE_PATH SAVES_FOLDER "/version-1.kith"

extern kith_id Dye_id;     /* three bytes, without members */
extern kith_id Purse_id;   /* an Owned, with a `save` hook; sparse */
extern kith_id Asleep_id;  /* a tag */
extern kith_id Admires_id; /* a tag, for pairs in tables */
extern kith_id Guards_id;  /* a Bone, for sparse pairs; exclusive, acyclic and cascading */
extern kith_id Banner_id;  /* an Owned; shared */
extern kith_id Glow_id;    /* transient */

extern const Sheet sample_sheet;

/* In a variant whose first type is sparse, each has the other storage. */
void register_sample(void);

void build_sample(void);

#endif
