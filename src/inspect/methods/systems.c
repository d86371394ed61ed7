/* The systems: what they are and cost, their switches, and why they pass an entity by. */
#include "base/arithmetic.h"
#include "inspect/methods/methods.h"
#include "inspect/timings.h"

#include <stdlib.h>

static bool watch(kithi_rpc *rpc) {
    return kithi_timings_watch(rpc->timings, rpc->world) ||
           KITHI_RPC_FAIL(rpc, MEMORY, "out of memory");
}

/* The parameter `system` is a name, or a place in the order of running. */
static kith_system *chosen_system(kithi_rpc *rpc) {
    if (!kithi_rpc_require(rpc, "system") || !watch(rpc)) return NULL;
    const char *name = json_string_value(kithi_rpc_param(rpc, "system"));
    uint64_t place = UINT32_MAX;
    if (!name && !kithi_rpc_number(rpc, "system", UINT32_MAX, &place)) return NULL;
    kith_system *system = name ? kith_find_system(rpc->world, name) : NULL;
    if (place < rpc->timings->count) system = rpc->timings->systems[place];
    return system || KITHI_RPC_FAIL(rpc, MISSING, "there is no such system") ? system : NULL;
}

/* ---- The list ---- */

static json_t *terms_of(kithi_rpc *rpc, const kith_system *system) {
    char text[KITHI_RPC_TEXT];
    return kith_query_text(kith_system_query(system), text, sizeof text) ? kithi_rpc_text(rpc, text)
                                                                         : json_null();
}

/* In nanoseconds, the latest last. */
static json_t *times_of(const kithi_timings *timings, size_t place, size_t frames) {
    json_t *times = json_array();
    for (uint64_t sample = timings->samples - frames; sample < timings->samples; sample++) {
        const double seconds = (double)timings->tracks[place].seconds[sample % KITHI_TIMED_FRAMES];
        kithi_rpc_append(&times, json_integer((json_int_t)(seconds * 1e9)));
    }
    return times;
}

/* The places of the systems that run together, which follow each other. */
typedef struct group {
    size_t first, end;
} group;

static group group_of(const kithi_timings *timings, size_t place) {
    kith_system *first = timings->systems[place];
    const size_t count = kith_system_group(first, &first, 1);
    while (place > 0 && timings->systems[place] != first) place--;
    return (group){place, place + count};
}

static json_t *describe_system(kithi_rpc *rpc, size_t place, group together, size_t frames) {
    const kith_system *system = rpc->timings->systems[place];
    const kith_system_stats stats = kith_system_info(system);
    return json_pack("{sI so so si sb sb sb sf sI sI so}", "system", (json_int_t)place, "name",
                     kithi_rpc_text(rpc, stats.name), "terms", terms_of(rpc, system), "phase",
                     stats.phase, "enabled", stats.enabled, "parallel", stats.parallel,
                     "concurrent", stats.concurrent, "interval", (double)stats.interval, "runs",
                     (json_int_t)stats.runs, "group", (json_int_t)together.first, "times",
                     times_of(rpc->timings, place, frames));
}

static json_t *list_systems(kithi_rpc *rpc) {
    kithi_rpc_page page;
    if (!watch(rpc) || !kithi_rpc_begin_page(rpc, &page)) return NULL;
    const kithi_timings *timings = rpc->timings;
    /* The more systems share a page's values, the fewer frames each shows. */
    size_t frames = KITHI_RPC_VALUES / kithi_max(kithi_min(timings->count, KITHI_RPC_ITEMS), 1);
    frames =
        kithi_min(frames, (size_t)(timings->samples < KITHI_TIMED_FRAMES ? timings->samples
                                                                         : KITHI_TIMED_FRAMES));
    uint64_t place = page.from;
    for (group together = {0}; place < timings->count && kithi_rpc_has_room(rpc, &page); place++) {
        if (place >= together.end) together = group_of(timings, (size_t)place);
        kithi_rpc_append(&page.items, describe_system(rpc, (size_t)place, together, frames));
    }
    return kithi_rpc_end_page(&page, place < timings->count ? place : 0);
}

/* ---- One system ---- */

static json_t *enable_system(kithi_rpc *rpc) {
    kith_system *system = chosen_system(rpc);
    bool enabled = true;
    if (!system || !kithi_rpc_flag(rpc, "enabled", &enabled)) return NULL;
    kith_system_enable(system, enabled);
    return json_true();
}

/* A query of the inspector's own, with the terms and the names of variables that another has. */
static kith_query *twin_of(kithi_rpc *rpc, const kith_query *query) {
    const size_t size = kith_query_text(query, NULL, 0) + 1;
    char *text = kithi_rpc_alloc(rpc, size, 1);
    if (!text) return NULL;
    kith_query_text(query, text, size);
    kith_query *twin = kith_query_new(rpc->world, &(kith_query_desc){.text = text});
    free(text);
    return twin;
}

static json_t *explain(kithi_rpc *rpc) {
    const kith_entity entity = kithi_rpc_entity(rpc, "entity");
    const kith_system *system = entity ? chosen_system(rpc) : NULL;
    if (!system) return NULL;
    if (!kith_system_query(system))
        return json_pack("{sb ss}", "matches", false, "text",
                         "the system has no terms, so it visits no entity");
    kith_query *query = twin_of(rpc, kith_system_query(system));
    char text[KITHI_RPC_TEXT];
    json_t *result =
        query && kith_query_explain(rpc->world, query, entity, text, sizeof text)
            ? json_pack("{sb so}", "matches", kith_query_matches(rpc->world, query, entity), "text",
                        kithi_rpc_text(rpc, text))
            : NULL;
    kith_query_free(query);
    return result;
}

const kithi_method kithi_system_methods[] = {
    {"systems", list_systems, .params = {"from", "limit"}},
    {"explain", explain, .params = {"entity", "system"}},
    {"enable", enable_system, {"system", "enabled"}, .changes = true},
    {0},
};
