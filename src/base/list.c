#include "base/list.h"

void kithi_list_append(kithi_link *list, kithi_link *link) {
    kithi_unlink(link);
    kithi_list_push(list, link);
}

typedef bool order_fn(const kithi_link *, const kithi_link *);

/* Here a run is sorted, linked by `next` alone, and ends in NULL. */
static kithi_link *merge(kithi_link *earlier, kithi_link *later, order_fn *comes_before) {
    kithi_link *merged = NULL;
    kithi_link **end = &merged;
    while (earlier && later) {
        kithi_link **least = comes_before(later, earlier) ? &later : &earlier;
        *end = *least;
        end = &(*least)->next;
        *least = *end;
    }
    *end = earlier ? earlier : later;
    return merged;
}

/* A merge sort, which needs no memory: runs[i] is empty or holds 2^i links. */
void kithi_list_sort(kithi_link *list, order_fn *comes_before) {
    kithi_link *runs[sizeof(size_t) * 8];
    size_t ranks = 0; /* that are in use, so that a short list costs little */
    for (kithi_link *next = list->next; next != list;) {
        kithi_link *run = next;
        next = run->next;
        run->next = NULL;
        size_t rank = 0;
        for (; rank < ranks && runs[rank]; runs[rank++] = NULL)
            run = merge(runs[rank], run, comes_before);
        runs[rank] = run;
        if (rank == ranks) ranks++;
    }
    kithi_link *sorted = NULL;
    for (size_t rank = 0; rank < ranks; rank++) sorted = merge(runs[rank], sorted, comes_before);

    kithi_list_init(list);
    while (sorted) {
        kithi_link *link = sorted;
        sorted = link->next;
        kithi_list_push(list, link);
    }
}
