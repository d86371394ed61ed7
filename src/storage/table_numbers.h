/* The tables by number, which is what a record has room for.
 *
 * A table keeps its number, so the array can only shrink from its end. The free numbers are in a
 * list with the low ones in front, from which any can be taken out as the end passes it. */
#ifndef KITHI_STORAGE_TABLE_NUMBERS_H
#define KITHI_STORAGE_TABLE_NUMBERS_H

#include "base/array.h"
#include "storage/fault.h"

typedef struct kithi_number_link {
    uint32_t prev, next;
} kithi_number_link;

typedef struct kithi_table_numbers {
    KITHI_ARRAY(struct kithi_table *) tables; /* NULL where there is none */
    KITHI_ARRAY(kithi_number_link) links;     /* of the free ones; number 0 is the list's head */
    size_t used_count, free_count;
} kithi_table_numbers;

/* For numbers that are all zero. False if memory runs out. */
bool kithi_table_numbers_init(kithi_heap *heap, kithi_table_numbers *numbers);
void kithi_table_numbers_free(kithi_heap *heap, kithi_table_numbers *numbers);

/* Makes sure that `count` can be taken. */
bool kithi_reserve_numbers(kithi_heap *heap, kithi_table_numbers *numbers, size_t count,
                           kithi_fault *fault);
uint32_t kithi_take_number(kithi_table_numbers *numbers, struct kithi_table *table);
void kithi_return_number(kithi_table_numbers *numbers, uint32_t number);

/* Whether the arrays could become much shorter. */
bool kithi_numbers_are_loose(const kithi_table_numbers *numbers);

/* Shortens them, as far as the budget, in bytes, goes. False if memory runs out. */
bool kithi_trim_numbers(kithi_heap *heap, kithi_table_numbers *numbers, size_t *budget);

#endif
