#include "storage/table_numbers.h"

#include "base/arithmetic.h"
#include "storage/entity_index.h"

enum { FEWEST_KEPT = 8, LOOSE_RATIO = 4, COST_OF_A_NUMBER = 256 };

static bool extend(kithi_heap *heap, kithi_table_numbers *numbers, size_t count) {
    return KITHI_ARRAY_EXTEND(heap, &numbers->links, count) &&
           KITHI_ARRAY_EXTEND(heap, &numbers->tables, count);
}

bool kithi_table_numbers_init(kithi_heap *heap, kithi_table_numbers *numbers) {
    return extend(heap, numbers, KITHI_FIRST_TABLE);
}

void kithi_table_numbers_free(kithi_heap *heap, kithi_table_numbers *numbers) {
    KITHI_ARRAY_FREE(heap, &numbers->tables);
    KITHI_ARRAY_FREE(heap, &numbers->links);
}

static void list_as_free(kithi_table_numbers *numbers, uint32_t number) {
    kithi_number_link *links = numbers->links.items;
    const uint32_t prev = number < 2 * numbers->used_count ? 0 : links[0].prev;
    links[number] = (kithi_number_link){prev, links[prev].next};
    links[links[number].next].prev = links[prev].next = number;
    numbers->free_count++;
}

static void unlist(kithi_table_numbers *numbers, uint32_t number) {
    kithi_number_link *links = numbers->links.items;
    links[links[number].prev].next = links[number].next;
    links[links[number].next].prev = links[number].prev;
    numbers->free_count--;
}

bool kithi_reserve_numbers(kithi_heap *heap, kithi_table_numbers *numbers, size_t count,
                           kithi_fault *fault) {
    if (count > KITHI_TABLE_LIMIT - numbers->used_count)
        return KITHI_FAIL(fault, KITHI_FAULT_LIMIT, .text = "tables", .number = KITHI_TABLE_LIMIT);
    while (numbers->free_count < count) {
        const size_t number = numbers->tables.count;
        if (!kithi_allocated(fault, extend(heap, numbers, number + 1))) return false;
        list_as_free(numbers, (uint32_t)number);
    }
    return true;
}

uint32_t kithi_take_number(kithi_table_numbers *numbers, struct kithi_table *table) {
    const uint32_t number = numbers->links.items[0].next;
    unlist(numbers, number);
    numbers->tables.items[number] = table;
    numbers->used_count++;
    return number;
}

void kithi_return_number(kithi_table_numbers *numbers, uint32_t number) {
    numbers->tables.items[number] = NULL;
    numbers->used_count--;
    list_as_free(numbers, number);
}

static bool can_lose_the_last(const kithi_table_numbers *numbers) {
    return !numbers->tables.items[numbers->tables.count - 1];
}

static bool is_oversized(const kithi_table_numbers *numbers) {
    return numbers->tables.capacity > kithi_max(numbers->tables.count * LOOSE_RATIO, FEWEST_KEPT);
}

bool kithi_numbers_are_loose(const kithi_table_numbers *numbers) {
    return is_oversized(numbers) ||
           (can_lose_the_last(numbers) && numbers->free_count > numbers->used_count * LOOSE_RATIO);
}

bool kithi_trim_numbers(kithi_heap *heap, kithi_table_numbers *numbers, size_t *budget) {
    for (; *budget && can_lose_the_last(numbers); kithi_spend(budget, COST_OF_A_NUMBER)) {
        unlist(numbers, (uint32_t)--numbers->tables.count);
        numbers->links.count = numbers->tables.count;
    }
    if (!*budget || !is_oversized(numbers)) return true;

    const size_t excess =
        numbers->tables.capacity - kithi_max(numbers->tables.count * 2, FEWEST_KEPT);
    const size_t step =
        heap->shrinks_in_place ? kithi_min(excess, *budget / COST_OF_A_NUMBER * 4 + 1) : excess;
    const size_t capacity = numbers->tables.capacity - step;
    kithi_spend(budget, step * (COST_OF_A_NUMBER / 4));
    numbers->links.count = numbers->tables.count;
    return KITHI_ARRAY_RESIZE(heap, &numbers->links, capacity) &&
           KITHI_ARRAY_RESIZE(heap, &numbers->tables, capacity);
}
