/* Where a world's memory is: in all, by type and by table. */
#include "base/arithmetic.h"
#include "inspect/methods/methods.h"

static json_t *describe_rows(kith_rows_stats rows) {
    return json_pack("{sI sI sb}", "count", (json_int_t)rows.count, "bytes", (json_int_t)rows.bytes,
                     "watched", rows.is_watched);
}

static json_t *show_memory(kithi_rpc *rpc) {
    const kith_stats stats = kith_world_stats(rpc->world);
    return json_pack("{sI sI sI sI sI sI}", "entities", (json_int_t)stats.entities, "tables",
                     (json_int_t)stats.tables, "empty_tables", (json_int_t)stats.empty_tables,
                     "queries", (json_int_t)stats.queries, "bytes_used",
                     (json_int_t)stats.bytes_used, "bytes_reserved",
                     (json_int_t)stats.bytes_reserved);
}

static json_t *describe_usage(kithi_rpc *rpc, kith_id type) {
    const kith_type_stats usage = kith_type_usage(rpc->world, type);
    json_t *json = kithi_rpc_label(rpc, type);
    kithi_rpc_put(&json, "tables", json_integer((json_int_t)usage.tables));
    kithi_rpc_put(&json, "pair_tables", json_integer((json_int_t)usage.pair_tables));
    kithi_rpc_put(&json, "values", describe_rows(usage.values));
    kithi_rpc_put(&json, "pairs", describe_rows(usage.pairs));
    return json;
}

static json_t *list_usage(kithi_rpc *rpc) {
    return kithi_rpc_list_types(rpc, describe_usage);
}

static json_t *describe_table(kithi_rpc *rpc, uint32_t table, kith_rows_stats rows) {
    enum { MOST_IDS = 64 };
    kith_id ids[MOST_IDS];
    const size_t count = kith_table_ids(rpc->world, table, ids, MOST_IDS);
    json_t *labels = json_array();
    for (size_t i = 0; i < kithi_min(count, MOST_IDS); i++)
        kithi_rpc_append(&labels, kithi_rpc_label(rpc, ids[i]));
    json_t *json = describe_rows(rows);
    kithi_rpc_put(&json, "table", json_integer(table));
    kithi_rpc_put(&json, "ids", labels);
    kithi_rpc_put(&json, "left_out",
                  json_integer((json_int_t)(count - kithi_min(count, MOST_IDS))));
    return json;
}

/* `from` is a table's number. */
static json_t *list_tables(kithi_rpc *rpc) {
    kithi_rpc_page page;
    if (!kithi_rpc_begin_page(rpc, &page)) return NULL;
    kith_rows_stats rows;
    uint32_t table =
        page.from > UINT32_MAX
            ? 0
            : kith_next_table(rpc->world, (uint32_t)page.from - (page.from > 0), &rows);
    for (; table && kithi_rpc_has_room(rpc, &page);
         table = kith_next_table(rpc->world, table, &rows))
        kithi_rpc_append(&page.items, describe_table(rpc, table, rows));
    return kithi_rpc_end_page(&page, table);
}

static json_t *collect(kithi_rpc *rpc) {
    return kithi_rpc_done(kith_gc(rpc->world));
}

const kithi_method kithi_memory_methods[] = {
    {"memory", .answer = show_memory},
    {"usage", list_usage, .params = {"from", "limit"}},
    {"tables", list_tables, .params = {"from", "limit"}},
    {"collect", collect, .changes = true},
    {0},
};
