#include "schedule/work.h"

#include "world/queue/defer.h"

/* An item must be worth waking a thread for, even when each entity is heavy work. */
enum { FEWEST_ENTITIES_IN_AN_ITEM = 16 };

/* The lists that are being made, each with its last node. */
typedef struct notes {
    kithi_level *first_level, *level;
    kithi_batch *batch;
    kithi_visit *visit;
    uint32_t depth_position;
} notes;

static void *take_zeroed(kith_world *world, size_t size) {
    void *node = kithi_take(world, &world->scratch, size, KITHI_ALIGN);
    return node ? memset(node, 0, size) : NULL;
}

static bool note_level(notes *noted, const kith_iter *it) {
    const uint32_t position = it->priv.query->plan.ordered_by ? it->priv.position : 0;
    if (noted->level && position == noted->depth_position) return true;
    kithi_level *level = take_zeroed(it->world, sizeof *level);
    *(noted->level ? &noted->level->next : &noted->first_level) = level;
    *noted = (notes){.first_level = noted->first_level, .level = level, .depth_position = position};
    return level != NULL;
}

static bool note_batch(notes *noted, const kith_iter *it) {
    if (noted->batch && noted->batch->entities == it->entities) return true;
    kithi_batch *batch = take_zeroed(it->world, sizeof *batch);
    if (!batch) return false;
    batch->entities = it->entities;
    batch->count = it->count;
    *(noted->batch ? &noted->batch->next : &noted->level->batches) = batch;
    noted->level->entity_count += it->count;
    noted->batch = batch;
    noted->visit = NULL;
    return true;
}

static bool note_visit(notes *noted, const kith_iter *it) {
    kithi_visit *visit =
        take_zeroed(it->world, sizeof *visit + it->priv.term_count * sizeof *visit->terms);
    if (!visit) return false;
    for (uint32_t i = 0; i < it->priv.term_count; i++) {
        visit->terms[i].data = it->priv.bindings[i].data;
        visit->terms[i].matched = it->priv.bindings[i].matched;
        visit->terms[i].owner = it->priv.bindings[i].owner;
    }
    *(noted->visit ? &noted->visit->next : &noted->batch->visits) = visit;
    noted->visit = visit;
    return true;
}

const kithi_level *kithi_gather_work(kith_iter *it, const char *call) {
    notes noted = {0};
    do {
        if (!note_level(&noted, it) || !note_batch(&noted, it) || !note_visit(&noted, it))
            return NULL;
    } while (kithi_advance(it, call));
    return noted.first_level;
}

size_t kithi_item_count(const kithi_level *level) {
    return kithi_max(1,
                     kithi_min(level->entity_count / FEWEST_ENTITIES_IN_AN_ITEM, KITHI_MOST_ITEMS));
}

void kithi_cut_level(const kithi_level *level, kithi_item *items) {
    const size_t item_count = kithi_item_count(level);
    kithi_item item = {.batch = level->batches};
    for (size_t i = 0; i < item_count; i++) {
        for (item.first += item.count; item.first >= item.batch->count;
             item.batch = item.batch->next)
            item.first -= item.batch->count;
        item.count = level->entity_count / item_count + (i < level->entity_count % item_count);
        items[i] = item;
    }
}

/* Shows an iterator part of one visit. The body may have written to any of it since the last. */
static void show(kith_iter *it, const kithi_plan *plan, const kithi_visit *visit, kithi_item part) {
    it->entities = part.batch->entities + part.first;
    it->count = part.count;
    it->status = KITH_OK;
    it->priv.stage = KITHI_IN_WORK_ITEM;
    it->priv.term_count = plan->term_count;
    for (uint32_t i = 0; i < plan->term_count; i++) {
        const kithi_term *term = &plan->terms[i];
        char *data = visit->terms[i].data;
        it->priv.bindings[i] = (kith_binding){
            .data = data && term->has_column ? data + part.first * term->type->desc.size : data,
            .matched = visit->terms[i].matched,
            .owner = visit->terms[i].owner,
            .type = kithi_type_number(term->id),
            .uses = term->uses};
    }
}

void kithi_run_item(kithi_item item, kith_world *view, kith_query *query, kithi_body body) {
    const kithi_defer_mark mark = kithi_mark_defers(view);
    kith_iter it;
    it.world = view;
    it.ctx = body.ctx;
    it.dt = body.dt;
    it.priv.query = query;
    for (; item.count > 0; item.batch = item.batch->next, item.first = 0) {
        const kithi_item part = {item.batch, item.first,
                                 kithi_min(item.count, item.batch->count - item.first)};
        for (const kithi_visit *visit = item.batch->visits; visit; visit = visit->next) {
            show(&it, &query->plan, visit, part);
            body.fn(&it);
        }
        item.count -= part.count;
    }
    kithi_rewind_defers(view, mark);
}
