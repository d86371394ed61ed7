#include "world/change/destroy.h"

#include "storage/change/cascade.h"
#include "storage/change/commit.h"
#include "world/table_events.h"

static bool any_needs_care(const kith_world *world, const kith_entity *entities, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (kithi_death_needs_care(world, entities[i])) return true;
    }
    return false;
}

static bool doom_all(const kith_world *world, const kith_entity *entities, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!kithi_doom(kithi_store_of(world), entities[i], kithi_wants(world, KITH_ON_REMOVE)))
            return false;
    }
    return true;
}

/* The walk in the order of the events is dear, so it waits for proof that someone listens. */
static bool tell_observers(kith_world *world) {
    const kithi_marks *marks = &kithi_store_of(world)->marks;
    for (size_t i = 0; i < marks->order.count; i++) {
        if (kithi_would_be_missed(world, marks->order.items[i]))
            return kithi_raise_for_the_doomed(world, marks->order.items, marks->order.count);
    }
    return true;
}

/* `all_doomed` is false if memory ran out while they were being marked. */
static bool destroy_the_doomed(kith_world *world, bool all_doomed) {
    kithi_store *store = kithi_store_of(world);
    kithi_run *dying_tables = NULL;
    kithi_transition *transitions = NULL;
    const bool succeeded =
        kithi_allocated(&world->fault, all_doomed) &&
        kithi_finish_reserving(
            world, kithi_reserve_cascade(store, &world->scratch, &dying_tables, &world->fault)) &&
        kithi_foresee(world, world->core->observers.events, (kithi_change){0}, &transitions) &&
        kithi_raise_foreseen(world, KITH_ON_EXIT, transitions) && tell_observers(world);
    if (succeeded) {
        for (const kithi_run *run = dying_tables; run; run = run->next)
            kithi_queries_forget(&store->heap, run->table);
        kithi_commit_cascade(store, dying_tables);
    }
    kithi_clear_marks(&store->marks);
    if (succeeded) kithi_raise_foreseen(world, KITH_ON_ENTER, transitions);
    return succeeded;
}

static void destroy_each(kithi_store *store, const kith_entity *entities, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (kithi_is_alive_inline(store, entities[i])) kithi_commit_destroy(store, entities[i]);
    }
}

bool kithi_destroy_entities(kith_world *world, const kith_entity *entities, size_t count) {
    kithi_store *store = kithi_store_of(world);
    if (any_needs_care(world, entities, count))
        return destroy_the_doomed(world, doom_all(world, entities, count));
    destroy_each(store, entities, count);
    return true;
}

bool kithi_destroy_runs(kith_world *world, const kithi_run *runs) {
    kithi_store *store = kithi_store_of(world);
    const kithi_run *run = runs;
    while (run && !any_needs_care(world, kithi_run_entities(run), run->count)) run = run->next;
    if (run) {
        run = runs;
        while (run && doom_all(world, kithi_run_entities(run), run->count)) run = run->next;
        return destroy_the_doomed(world, run == NULL);
    }
    for (run = runs; run; run = run->next) {
        if (run->entities) {
            destroy_each(store, run->entities, run->count);
        } else {
            kithi_commit_destroy_table(store, run->table);
        }
    }
    return true;
}
