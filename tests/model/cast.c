#include "model/model.h"
#include "model/player.h"
#include "support/support.h"

#include <string.h>

struct Bookmark {
    Model model;
    kith_entity handles[MAX_BIRTHS];
    size_t editions[SCRIPT_QUERIES];
};

static kith_entity handles[MAX_BIRTHS];
static kith_entity first_unknown;
static kith_query *queries[SCRIPT_QUERIES];
static size_t editions[SCRIPT_QUERIES], last_edition; /* they tell a query from its replacement */

kith_entity *handle_of(kith_entity alias) {
    return &handles[kith_entity_slot(alias)];
}

void learn_copies(void) {
    for (; first_unknown < model.end; first_unknown++) {
        const Being *copy = being(first_unknown);
        if (!copy->original) continue;
        study_clones(KITH_NULL);
        *handle_of(first_unknown) = copy_in(*handle_of(copy->clone), *handle_of(copy->original));
    }
}

uint64_t real(uint64_t alias) {
    learn_copies();
    return names_an_entity(alias) ? KITH_PAIR(kith_id_type(alias), *handle_of(alias)) : alias;
}

uint64_t alias_of(uint64_t handle) {
    static kith_entity last_seen_in_slot[MAX_BIRTHS];
    if (!names_an_entity(handle)) return handle;
    const kith_entity entity = kith_id_target(handle);
    kith_entity *alias = &last_seen_in_slot[kith_entity_slot(entity) % MAX_BIRTHS];
    if (*alias >= model.end || real(*alias) != entity) {
        for (*alias = KITH_GLOBAL; *alias < model.end && real(*alias) != entity;) ++*alias;
        if (*alias == model.end) fail_at(HERE, "%s was never born", LABEL(entity));
    }
    return KITH_PAIR(kith_id_type(handle), *alias);
}

kith_query_desc real_query(kith_query_desc desc) {
    for (kith_term *term = desc.terms; term->id; term++) {
        term->id = real(term->id);
        term->from = real(term->from);
    }
    return desc;
}

size_t edition_of(size_t query) {
    return editions[query];
}

kith_status replace_query(size_t index, const kith_query_desc *desc) {
    const kith_query_desc made = real_query(*desc);
    kith_query *query = kith_query_new(world, &made);
    if (!query) return kith_last_error(world);
    kith_query_free(queries[index]);
    queries[index] = query;
    editions[index] = ++last_edition;
    return KITH_OK;
}

void renew_queries(void) {
    for (size_t i = 0; i < SCRIPT_QUERIES; i++) expect_ok(replace_query(i, &model.queries[i]));
}

void cast_start(void) {
    forget_clones();
    handles[0] = first_unknown = KITH_GLOBAL;
    for (size_t i = 0; i < SCRIPT_QUERIES; i++) queries[i] = NULL;
    renew_queries();
}

kith_query *played_query(size_t index) {
    return queries[index];
}

const Bookmark *bookmark(void) {
    learn_copies();
    Bookmark *mark = scratch(1, sizeof *mark);
    model_copy(&mark->model, &model);
    memcpy(mark->handles, handles, sizeof handles);
    memcpy(mark->editions, editions, sizeof editions);
    return mark;
}

void return_to(const Bookmark *mark) {
    model_copy(&model, &mark->model);
    memcpy(handles, mark->handles, sizeof handles);
    first_unknown = model.end;
    forget_clones();
    for (size_t i = 0; i < SCRIPT_QUERIES; i++) {
        if (editions[i] != mark->editions[i]) expect_ok(replace_query(i, &model.queries[i]));
        editions[i] = mark->editions[i];
    }
}
