#include "query/replay.h"

#include "base/arithmetic.h"
#include "query/cache.h"
#include "query/cursor.h"

static uint32_t identified_terms(const kithi_plan *plan) {
    uint32_t terms = 0;
    for (uint32_t i = 0; i < plan->term_count; i++) {
        const kithi_term *term = &plan->terms[i];
        if (!(plan->required >> i & 1) || kithi_is_wildcard(term->id) ||
            (term->uses & KITH_USE_SINGLE))
            terms |= 1U << i;
    }
    return terms;
}

static bool write_batch(kithi_heap *heap, kithi_replay *replay, const kith_iter *it) {
    const kith_cursor *cursor = &it->priv;
    if (!KITHI_ARRAY_RESERVE(heap, &replay->words,
                             replay->words.count + 2 + 3 * (size_t)cursor->term_count))
        return false;
    kithi_word *word = replay->words.items + replay->words.count;
    word++->entities = it->entities;
    *word++ = (kithi_word){.batch = {(uint32_t)it->count, cursor->position}};
    for (uint32_t i = 0; i < cursor->term_count; i++) word++->pointer = cursor->bindings[i].data;
    for (uint32_t terms = replay->identified; terms;) {
        const kith_binding *binding = &cursor->bindings[kithi_take_bit(&terms)];
        word++->number = binding->matched;
        word++->number = binding->owner;
    }
    replay->words.count = (size_t)(word - replay->words.items);
    return true;
}

void kithi_write_replay(kithi_store *store, kith_query *query) {
    kithi_replay *replay = &query->order.replay;
    if (query->plan.changed || replay->version == kithi_replay_version(store)) return;
    replay->words.count = 0;
    replay->is_whole = false;
    replay->identified = identified_terms(&query->plan);

    /* Wildcards can make it any length. */
    size_t batches_left = 2 * query->order.entities.count;
    bool is_whole = true;
    kith_iter it;
    kithi_cursor_init(&it, query);
    for (kithi_cursor_start(&it, store, KITHI_VISIT_UNNOTICED); is_whole && kithi_cursor_next(&it);)
        is_whole = batches_left-- > 0 && write_batch(&store->heap, replay, &it);
    replay->version = kithi_replay_version(store);
    replay->is_whole = is_whole;
}

bool kithi_next_replayed(kith_iter *it) {
    kith_cursor *cursor = &it->priv;
    const kithi_replay *replay = &cursor->query->order.replay;
    if (cursor->replayed == replay->words.count) return false;

    const kithi_word *word = replay->words.items + cursor->replayed;
    it->entities = word++->entities;
    it->count = word->batch.count;
    cursor->position = word++->batch.position;
    for (kith_binding *binding = cursor->bindings, *end = binding + cursor->term_count;
         binding != end; binding++)
        binding->data = word++->pointer;
    for (uint32_t terms = replay->identified; terms;) {
        kith_binding *binding = &cursor->bindings[kithi_take_bit(&terms)];
        binding->matched = word++->number;
        binding->owner = word++->number;
    }
    cursor->replayed = (size_t)(word - replay->words.items);
    return true;
}
