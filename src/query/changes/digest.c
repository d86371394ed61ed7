#include "query/changes/digest.h"

#include "base/hash.h"

/* A restore writes every value, which only bytes can show to be the same. */
static uint64_t add_answer(const kithi_store *store, const kithi_watcher *watcher, uint64_t sum,
                           kithi_answer answer) {
    sum = kithi_mix(sum ^ answer.id) + watcher->term->index;
    if (!answer.id || watcher->test == KITHI_NO_TEST) return sum;
    if (watcher->test == KITHI_BY_BYTES)
        return sum ^ kithi_hash_key(answer.value, watcher->term->type->desc.size);
    const uint64_t *version = kithi_paged_find(&watcher->versions, kith_entity_slot(answer.owner));
    return kithi_mix(kithi_mix(sum ^ answer.owner) ^ (version ? *version : 0)) + store->restores;
}

uint64_t kithi_digest_own_values(const kithi_store *store, const kithi_watcher *watchers,
                                 kith_entity entity, uint32_t terms) {
    uint64_t sum = 0;
    while (terms) {
        const kithi_watcher *watcher = &watchers[kithi_take_bit(&terms)];
        KITHI_EACH_PLACE (place, store, entity, kithi_own_pattern(watcher->term)) {
            const kithi_answer answer = {kithi_id_at(place), kithi_value_of(place),
                                         kithi_owner_of(place, entity)};
            sum += kithi_mix(add_answer(store, watcher, entity, answer));
        }
    }
    return sum;
}

/* A number that changes when all that the query has seen is void. A restore takes back what it has
 * written, which only a `changed` term would show. */
static uint64_t era_of(const kithi_block *block) {
    const kithi_plan *plan = block->plan;
    return block->store->resets + (plan->writes & ~plan->changed ? block->store->restores : 0);
}

static uint64_t digest_visit(const kithi_block *block, const kithi_watcher *watchers,
                             uint32_t terms, kith_entity entity, size_t at) {
    const struct kith_block *shown = &block->shown;
    uint64_t sum = entity + (era_of(block) << KITHI_TYPE_SHIFT);
    for (uint32_t vars = shown->var_set; vars;)
        sum = kithi_mix(sum) ^ shown->vars[kithi_take_bit(&vars)][at];
    while (terms) {
        const uint32_t term = kithi_take_bit(&terms);
        const struct kith_binding *binding = &shown->bindings[term];
        const kith_entity owner = binding->owners ? binding->owners[at] : KITH_NULL;
        const kithi_answer answer = {binding->ids ? binding->ids[at] : binding->id,
                                     binding->values[at], owner ? owner : entity};
        sum = add_answer(block->store, &watchers[term], sum, answer);
    }
    return kithi_hash_both(0, sum);
}

void kithi_digest_visits(kithi_cursor *cursor, const kithi_watcher *watchers, uint32_t terms,
                         const kith_entity *entities, kithi_digest *digests) {
    const kithi_block *block = &cursor->block;
    size_t place = 0;
    for (const struct kith_batch *batch; (batch = kithi_next_batch(cursor));) {
        const size_t first = block->shown.next - 1;
        for (uint32_t valued = terms & block->valued; valued;) {
            void *const *values = block->shown.bindings[kithi_take_bit(&valued)].values;
            for (size_t i = 0; i < batch->count; i++) KITHI_PREFETCH(values[first + i]);
        }
        for (size_t i = 0; i < batch->count; i++) {
            while (entities[place] != batch->entities[i]) place++;
            digests[place].read += digest_visit(block, watchers, terms, entities[place], first + i);
        }
    }
}
