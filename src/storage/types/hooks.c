#include "storage/types/hooks.h"

typedef struct kithi_waiting_hooks {
    struct kithi_waiting_hooks *next; /* latest first */
    kith_hooks hooks;
    kithi_origin origin;
} waiting_hooks;

bool kithi_has_any_hook(const kith_hooks *hooks) {
    return hooks->init || hooks->copy || hooks->move || hooks->drop || hooks->save || hooks->load ||
           hooks->remap;
}

void kithi_set_hooks(kithi_type *type, const kith_hooks *hooks, kithi_origin origin) {
    type->desc.hooks = *hooks;
    type->origin_of_hooks = origin;
    type->has_hooks = hooks->copy || hooks->move || hooks->drop;
}

void kithi_suspend_hooks(kithi_type *type) {
    type->suspended_hooks = type->desc.hooks;
    kithi_set_hooks(type, &(kith_hooks){0}, type->origin_of_hooks);
}

void kithi_resume_hooks(kithi_type *type) {
    kithi_set_hooks(type, &type->suspended_hooks, type->origin_of_hooks);
}

static void free_first(kithi_heap *heap, waiting_hooks **list) {
    waiting_hooks *first = *list;
    *list = first->next;
    kithi_free(heap, first, sizeof *first, KITHI_ALIGN);
}

/* The link that leads to a module's waiting hooks, or else the end of the list. */
static waiting_hooks **link_to(kithi_type *type, uint64_t module) {
    waiting_hooks **link = &type->waiting_hooks;
    while (*link && (*link)->origin.module != module) link = &(*link)->next;
    return link;
}

bool kithi_give_hooks(kithi_heap *heap, kithi_type *type, const kith_hooks *hooks,
                      kithi_origin origin) {
    if (!kithi_has_any_hook(hooks)) return true;
    if (kithi_has_any_hook(&type->desc.hooks) && type->origin_of_hooks.module != origin.module) {
        waiting_hooks *ousted = kithi_alloc(heap, sizeof *ousted, KITHI_ALIGN);
        if (!ousted) return false;
        *ousted = (waiting_hooks){type->waiting_hooks, type->desc.hooks, type->origin_of_hooks};
        type->waiting_hooks = ousted;
    }
    waiting_hooks **own = link_to(type, origin.module);
    if (*own) free_first(heap, own);
    kithi_set_hooks(type, hooks, origin);
    return true;
}

void kithi_remove_outdated_hooks(kithi_heap *heap, kithi_type *type, kithi_origin load) {
    waiting_hooks **own = link_to(type, load.module);
    if (*own && kithi_is_outdated((*own)->origin, load)) free_first(heap, own);
    if (!kithi_is_outdated(type->origin_of_hooks, load)) return;

    const waiting_hooks next = type->waiting_hooks ? *type->waiting_hooks : (waiting_hooks){0};
    if (type->waiting_hooks) free_first(heap, &type->waiting_hooks);
    kithi_set_hooks(type, &next.hooks, next.origin);
}

void kithi_free_waiting_hooks(kithi_heap *heap, kithi_type *type) {
    while (type->waiting_hooks) free_first(heap, &type->waiting_hooks);
}
