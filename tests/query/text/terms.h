/* What the tests and the fuzzer of query text ask of a query's insides. */
#ifndef KITH_TESTS_QUERY_TEXT_TERMS_H
#define KITH_TESTS_QUERY_TEXT_TERMS_H

#include "query/query.h"

/* Whether two queries have the same terms, in the same groups. */
static inline bool have_same_terms(const kith_query *one, const kith_query *other) {
    const kithi_plan *a = &one->plan;
    const kithi_plan *b = &other->plan;
    if (a->term_count != b->term_count || a->group_count != b->group_count) return false;
    for (uint32_t i = 0; i < a->term_count; i++) {
        const kith_term x = kithi_given_term(a, i);
        const kith_term y = kithi_given_term(b, i);
        if (x.id != y.id || x.match != y.match || x.access != y.access || x.via != y.via ||
            x.from != y.from || x.changed != y.changed)
            return false;
    }
    return memcmp(a->groups, b->groups, a->group_count * sizeof *a->groups) == 0;
}

#endif
