/* The call that copies between worlds. */
#include "storage/change/import.h"
#include "world/change/clone.h"
#include "world/errors/check_args.h"
#include "world/errors/report.h"
#include "world/queue/defer.h"

#include <kith/copy.h>

/* A message spells a handle as `to` knows it, so a root goes by its place in the list. */
static bool check_roots(kith_world *to, const kithi_store *from, const kith_entity *roots,
                        size_t count) {
    if (count && !kithi_check_given(to, roots, "the list of roots")) return false;
    for (size_t i = 0; i < count; i++) {
        if (!kithi_check_handle(roots[i], &to->fault)) return false;
        if (roots[i] == KITH_GLOBAL)
            return KITHI_FAIL(&to->fault, KITHI_FAULT_GLOBAL, .text = "copied");
        if (!kithi_is_alive(from, roots[i]))
            return KITHI_FAIL(&to->fault, KITHI_FAULT_DEAD_ROOT, .number = i);
        if (kithi_is_object(from, roots[i]))
            return KITHI_FAIL(&to->fault, KITHI_FAULT_OBJECT_ROOT, .number = i);
    }
    return true;
}

static bool check_worlds(kith_world *to, const kith_world *from) {
    if (!kithi_check_idle(to) || !kithi_check_given(to, from, "the world to copy from"))
        return false;
    if (from->role != KITHI_OWNER_VIEW) return KITHI_FAIL(&to->fault, KITHI_FAULT_IN_WORK_ITEM);
    return from != to || KITHI_FAIL(&to->fault, KITHI_FAULT_BAD_ARGUMENT,
                                    .text = "both worlds are the same; use kith_clone");
}

/* What `outside` changes is queued. If that makes the target of a pair, the queue is applied, and
 * since its observers may have changed anything, the copy is planned again. */
static bool plan(kith_world *to, kithi_import *import, const kith_entity *roots, size_t count,
                 kithi_defer_mark defers) {
    kithi_force_defer(to);
    if (!kithi_plan_import(import, roots, count, &to->fault)) return false;
    if (!import->needs_queue) return true;
    kithi_restart_import(import);
    kithi_rewind_defers(to, defers);
    kithi_apply_reactions(to);
    kithi_force_defer(to);
    return check_roots(to, import->tree.from, roots, count) &&
           kithi_plan_import(import, roots, count, &to->fault);
}

kith_status kith_copy(kith_world *to, const kith_world *from, const kith_entity *roots,
                      size_t count, const kith_copy_desc *desc, kith_entity *out) {
    if (!kithi_admits(to, __func__)) return kithi_refusal(to);
    const kith_copy_desc how = desc ? *desc : (kith_copy_desc){0};
    if (!check_worlds(to, from) || !check_roots(to, kithi_store_of(from), roots, count))
        return kithi_report(to, __func__);

    const kithi_arena_mark mark = kithi_arena_position(&to->scratch);
    kithi_import import = {.tree = {.from = kithi_store_of(from),
                                    .to = kithi_store_of(to),
                                    .arena = &to->scratch,
                                    .parent = how.parent},
                           .outside = how.outside,
                           .ctx = how.ctx};
    const kithi_edits *mirrors = NULL;
    const kithi_defer_mark defers = kithi_mark_defers(to);
    const bool succeeded = plan(to, &import, roots, count, defers) &&
                           kithi_make_copy(to, &import.tree, KITH_NULL, &mirrors);
    if (succeeded) kithi_remap_imported(&import);
    for (size_t i = 0; succeeded && out && i < count; i++)
        out[i] = kithi_copy_of_root(&import, roots[i], i);
    kithi_end_import(&import);
    kithi_rewind_defers(to, defers);
    if (succeeded) kithi_announce_copy(to, &import.tree, mirrors);
    kithi_arena_rewind(&to->scratch, mark);
    const kithi_fault fault = to->fault;
    kithi_apply_reactions(to);
    to->fault = fault;
    return kithi_conclude(to, __func__, succeeded);
}
