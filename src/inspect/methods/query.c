/* A query that is typed as text, as a table: a row for each match, a column for each variable and
 * for each term that has something to show. */
#include "inspect/history.h"
#include "inspect/methods/methods.h"
#include "inspect/value.h"

enum {
    MOST_ELEMENTS = 4, /* of each array in a cell */
    EFFORT = 2 * KITHI_RPC_CANDIDATES,
    PAUSED_EFFORT = 64 * EFFORT /* then there is no frame to be late for */
};

typedef struct table {
    kith_query *query;
    kith_term terms[KITH_MAX_TERMS];
    size_t term_count;
} table;

/* A required tag or pair would be the same in every row, or repeat a variable. */
static bool is_shown(const kith_world *world, const kith_term *term) {
    const kith_id type = kith_id_type(term->id);
    if (term->match == KITH_WITHOUT || term->access == KITH_FILTER || type == KITH_EQUALS)
        return false;
    return term->match != KITH_WITH || term->via || kith_id_target(term->id) >= KITH_ANY_OBJECT ||
           kith_type_info(world, type)->size;
}

static json_t *columns_of(kithi_rpc *rpc, const table *shape) {
    json_t *columns = json_array();
    for (size_t i = 0; i < shape->term_count; i++) {
        const kith_term *term = &shape->terms[i];
        if (!is_shown(rpc->world, term)) continue;
        json_t *column = kithi_rpc_label(rpc, kith_id_type(term->id));
        const char *source = kith_query_var_name(shape->query, (size_t)(term->from - KITH_VAR(0)));
        if (term->from >= KITH_VAR(0)) kithi_rpc_put(&column, "of", kithi_rpc_text(rpc, source));
        kithi_rpc_append(&columns, column);
    }
    return columns;
}

static json_t *cell_of(kithi_rpc *rpc, const kith_iter *it, size_t term, size_t row) {
    const kith_id id = kith_matched_at(it, term, row);
    if (!id) return json_null();
    const kith_entity entity = it->entities[row];
    const kith_entity owner = kith_owner_at(it, term, row);
    json_t *cell = json_object();
    if (kith_alive(rpc->world, kith_id_target(id)))
        kithi_rpc_put(&cell, "target", kithi_rpc_ref(rpc, kith_id_target(id)));
    if (owner && owner != entity) kithi_rpc_put(&cell, "owner", kithi_rpc_ref(rpc, owner));
    const size_t size = kith_type_info(rpc->world, id)->size;
    if (!size) return cell;
    const char *value = kith_is_single(it, term)
                            ? kith_single(it, term, id)
                            : (const char *)kith_column(it, term, id) + row * size;
    kithi_rpc_put(&cell, "value",
                  kithi_rpc_show(rpc, kithi_rpc_whole(rpc->world, id), value, 0, MOST_ELEMENTS));
    return cell;
}

static json_t *row_of(kithi_rpc *rpc, const table *shape, const kith_iter *it, size_t row) {
    json_t *vars = json_array();
    json_t *cells = json_array();
    for (size_t var = 0; var < KITH_MAX_VARS; var++) {
        if (kith_query_var_name(shape->query, var))
            kithi_rpc_append(&vars, kithi_rpc_ref(rpc, kith_var(it, var, row)));
    }
    for (size_t i = 0; i < shape->term_count; i++) {
        if (is_shown(rpc->world, &shape->terms[i]))
            kithi_rpc_append(&cells, cell_of(rpc, it, i, row));
    }
    json_t *json = kithi_rpc_ref(rpc, it->entities[row]);
    kithi_rpc_put(&json, "vars", vars);
    kithi_rpc_put(&json, "cells", cells);
    return json;
}

static json_t *var_names_of(kithi_rpc *rpc, const kith_query *query) {
    json_t *names = json_array();
    for (size_t var = 0; var < KITH_MAX_VARS; var++) {
        const char *name = kith_query_var_name(query, var);
        if (name) kithi_rpc_append(&names, kithi_rpc_text(rpc, name));
    }
    return names;
}

/* `from` counts matches. Running out of effort is no failure: the result is then not `complete`. */
static json_t *tabulate(kithi_rpc *rpc, const table *shape) {
    kith_iter it = kith_query_iter(rpc->world, shape->query);
    kithi_rpc_page page;
    if (kith_iter_peek(&it, rpc->history->is_paused ? PAUSED_EFFORT : EFFORT) != KITH_OK ||
        !kithi_rpc_begin_page(rpc, &page))
        return NULL;
    uint64_t count = 0;
    uint64_t next = page.from;
    for (; kith_next(&it); count += it.count) {
        for (; next >= count && next - count < it.count && kithi_rpc_has_room(rpc, &page); next++)
            kithi_rpc_append(&page.items, row_of(rpc, shape, &it, (size_t)(next - count)));
    }
    if (it.status != KITH_OK && it.status != KITH_ERR_LIMIT) kithi_rpc_append(&page.items, NULL);

    json_t *result = kithi_rpc_end_page(&page, next < count ? next : 0);
    kithi_rpc_put(&result, "count", json_integer((json_int_t)count));
    kithi_rpc_put(&result, "complete", json_boolean(it.status == KITH_OK));
    kithi_rpc_put(&result, "vars", var_names_of(rpc, shape->query));
    kithi_rpc_put(&result, "columns", columns_of(rpc, shape));
    return result;
}

static json_t *run_query(kithi_rpc *rpc) {
    const char *text = NULL;
    if (!kithi_rpc_require(rpc, "text") || !kithi_rpc_string(rpc, "text", &text)) return NULL;
    table shape = {.query = kith_query_new(rpc->world, &(kith_query_desc){.text = text})};
    if (!shape.query) return NULL;
    shape.term_count = kith_query_terms(shape.query, shape.terms, KITH_MAX_TERMS);
    json_t *result = tabulate(rpc, &shape);
    kith_query_free(shape.query);
    return result;
}

const kithi_method kithi_query_methods[] = {
    {"query", run_query, .params = {"text", "from", "limit"}},
    {0},
};
