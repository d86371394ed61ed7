/* Says why one of the inline accessors of kith/iter.h has refused. */
#include "world/hold.h"
#include "world/iterate.h"

/* Why a term that has these uses refuses another. */
static const char *refusal(unsigned uses, unsigned use) {
    const bool wants_column = use & (KITH_USE_COLUMN | KITH_USE_COLUMN_MUT);
    if (wants_column && (uses & KITH_USE_SINGLE)) return "is a single value; use kith_single";
    if (!wants_column && (uses & KITH_USE_COLUMN)) return "is a column; use kith_column";
    return uses ? "only reads; give it KITH_WRITE" : "only selects, and has no data";
}

void kith_iter_refuse(const kith_iter *it, size_t term, kith_id type, unsigned use,
                      const char *call) {
    if (!it || !kithi_admits(it->world, call)) return;
    kithi_fault *fault = &it->world->fault;
    const kith_query *query = it->priv.query;
    const bool is_open =
        it->priv.stage == KITHI_RUNNING && kithi_loop_is_open(it->world, it->priv.ticket);
    if (!is_open && it->priv.stage != KITHI_IN_WORK_ITEM) {
        KITHI_FAIL(fault, KITHI_FAULT_BAD_ARGUMENT,
                   .text = "there is no batch; call it after kith_next has returned true");
    } else if (term >= it->priv.term_count) {
        KITHI_FAIL(fault, KITHI_FAULT_NO_SUCH_TERM, .name = query->name, .number = term);
    } else if (it->priv.bindings[term].type != kithi_type_number(type)) {
        KITHI_FAIL(fault, KITHI_FAULT_WRONG_TERM_TYPE, .name = query->name, .number = term,
                   .id = type, .other = query->plan.terms[term].id);
    } else {
        KITHI_FAIL(fault, KITHI_FAULT_WRONG_TERM_USE, .name = query->name, .number = term,
                   .id = query->plan.terms[term].id,
                   .text = refusal(it->priv.bindings[term].uses, use));
    }
    kithi_report(it->world, call);
}
