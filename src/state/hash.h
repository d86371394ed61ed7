/* The hash of an image. It is a sum over facts, such as "this entity has this id, with a value of
 * this XXH3". So it owes nothing to the order of rows, and needs no memory to sort them in.
 *
 * Games store hashes, in replays and in tests, so it must not change. That binds every constant in
 * hash.c, the numbers of kithi_content, and the names of the built-in and hidden types. */
#ifndef KITHI_STATE_HASH_H
#define KITHI_STATE_HASH_H

#include "state/image.h"

/* The hash of a value of a type that is not a tag. It is 0 exactly if its `save` hook fails. */
uint64_t kithi_hash_value(const kithi_types *types, const kithi_type *type, const void *value);

/* The hash of the slots that nobody lives in: their generations, and the order in which they are
 * issued. */
uint64_t kithi_hash_free_slots(const kithi_entity_index *index);

uint64_t kithi_hash_timer(const kithi_timer *timer);

/* The hash of a whole image. 0 stands for a failure that has been reported as one of `call`. */
uint64_t kithi_hash_image(const kith_world *world, const kithi_image *image, const char *call);

#endif
