#include "query/check.h"

#include "storage/tables/table_index.h"
#include "storage/validate.h"

static const char *validate_matches(const kith_query *query, const kithi_link *list,
                                    size_t *count) {
    const bool should_be_filled = list == &query->filled;
    uint64_t last_filled_at = 0;
    const kithi_link *link = NULL;
    KITHI_EACH_LINK (link, list) {
        const kithi_query_table *match = kithi_query_table_at(link);
        const kithi_table *table = match->table;
        KITHI_INVARIANT(match->query == query && kithi_plan_admits(&query->plan, table),
                        "a query knows only tables that it admits");
        ++*count;
        if (kithi_is_linked(&table->event)) continue;
        KITHI_INVARIANT((table->rows.count > 0) == should_be_filled,
                        "a query knows which of its tables are empty");
        KITHI_INVARIANT(!should_be_filled || table->filled_at > last_filled_at,
                        "a query's tables are in the order of filling");
        last_filled_at = table->filled_at;
    }
    return NULL;
}

static const char *validate_query(const kithi_store *store, const kith_query *query,
                                  size_t *matches) {
    size_t known = 0;
    const char *broken = validate_matches(query, &query->filled, &known);
    if (!broken) broken = validate_matches(query, &query->empty, &known);
    if (broken) return broken;
    *matches += known;

    size_t admitted = 0;
    size_t number = 0;
    for (const kithi_table *table; query->key && (table = kithi_table_after(store, &number));)
        admitted += kithi_plan_admits(&query->plan, table);
    KITHI_INVARIANT(known == admitted, "a query knows every table that it admits");
    return NULL;
}

const char *kithi_validate_queries(const kithi_store *store, const kithi_queries *queries) {
    const kithi_link *const lists[] = {&queries->living, &queries->freed};
    size_t matches = 0;
    for (size_t i = 0; i < KITHI_COUNT_OF(lists); i++) {
        const kithi_link *link = NULL;
        KITHI_EACH_LINK (link, lists[i]) {
            const char *broken = validate_query(store, kithi_query_at(link), &matches);
            if (broken) return broken;
        }
    }
    size_t number = 0;
    for (const kithi_table *table; (table = kithi_table_after(store, &number));) {
        for (const kithi_query_table *match = table->matches; match; match = match->next_of_table) {
            KITHI_INVARIANT(match->table == table && matches-- > 0,
                            "a table's matches are its queries' too");
        }
    }
    KITHI_INVARIANT(matches == 0, "a query's matches are its tables' too");
    return NULL;
}
