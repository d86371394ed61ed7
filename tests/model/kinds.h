/* The types of a script's world, and values that are made from one number.
 *
 * Every byte of a plain value depends on its number, so a copy that is cut short shows. */
#ifndef KITH_TESTS_KINDS_H
#define KITH_TESTS_KINDS_H

#include <kith/kith.h>

/* Plain values of 1, 24 and 100 bytes. The first two describe their "number". */
extern kith_id Byte_id, Brick_id, Slab_id;
extern kith_id Late_id; /* plain until bring_late_hooks() */
extern kith_id Aura_id; /* a transient Owned */

/* Inheritable: an Owned, a tag, and a plain value that describes its "number". */
extern kith_id Armour_id, Flying_id, Speed_id;
#define IsA_id KITH_IS_A

void register_kinds(void);
void register_inheritables(void);

/* Notes the types that the world has. */
void learn_traits(void);

/* The descriptor of an id's type, without calling the world; NULL if there is none. */
const kith_type_desc *traits(kith_id id);

void bring_late_hooks(void);

/* How many values those hooks have made, less those that they have dropped. */
extern int64_t late_balance;

/* What a value reads as when it is made from `number`; 0 stands for the initial value. */
int32_t stored_number(kith_id id, int32_t number);

/* Changes a value, or makes a literal in zeroed memory. */
void write_value(void *value, kith_id id, int32_t number);

/* A value's number, once it is seen to be aligned and whole. A tag's is 0. */
int32_t read_value(const void *value, kith_id id);

/* A compare function for the values of an id. It goes by the rank of their numbers, of which there
 * are so few that many values tie. */
typedef int Comparison(const void *a, const void *b, void *ctx);
Comparison *comparison_for(kith_id id);

static inline int32_t rank_of(int32_t number) {
    return number % 5;
}

#endif
