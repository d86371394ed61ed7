/* An intrusive circular list. Its head is a link of its own, and a link in no list is zero. */
#ifndef KITHI_BASE_LIST_H
#define KITHI_BASE_LIST_H

#include <stdbool.h>
#include <stddef.h>

typedef struct kithi_link {
    struct kithi_link *prev, *next;
} kithi_link;

/* The body may not unlink `link`. */
#define KITHI_EACH_LINK(link, list) \
    for ((link) = (list)->next; (link) != (list); (link) = (link)->next)

static inline void kithi_list_init(kithi_link *list) {
    list->prev = list->next = list;
}

static inline bool kithi_list_is_empty(const kithi_link *list) {
    return list->next == list;
}

static inline bool kithi_is_linked(const kithi_link *link) {
    return link->next != NULL;
}

/* Harmless on a link that is in no list. */
static inline void kithi_unlink(kithi_link *link) {
    if (!kithi_is_linked(link)) return;
    link->prev->next = link->next;
    link->next->prev = link->prev;
    *link = (kithi_link){0};
}

/* Puts a link that is in no list at the back of this one. */
static inline void kithi_list_push(kithi_link *list, kithi_link *link) {
    *link = (kithi_link){.prev = list->prev, .next = list};
    list->prev->next = link;
    list->prev = link;
}

/* Takes the link out of any list that it is in, and puts it at the back of this one. */
void kithi_list_append(kithi_link *list, kithi_link *link);

void kithi_list_sort(kithi_link *list,
                     bool (*comes_before)(const kithi_link *, const kithi_link *));

#endif
