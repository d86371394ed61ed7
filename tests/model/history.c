/* Snapshots, saves and reloaded hooks in the middle of a run. */
#include "model/dice.h"
#include "model/journal.h"
#include "model/narrate.h"
#include "model/player.h"
#include "model/referee.h"
#include "model/steps.h"
#include "state/rig/bytes.h"
#include "support/support.h"

#include <string.h>

enum { SNAPSHOTS = 2, SAVE = SNAPSHOTS };

typedef struct Past {
    const Bookmark *mark; /* NULL if there is nothing to go back to */
    uint64_t hash;
    kith_snapshot *snapshot;
    Bytes save;
} Past;

static Past pasts[SNAPSHOTS + 1];

/* The values of Late that are not in the hooks' balance, or that snapshots hold. */
static int64_t late_surplus;

static void rebalance(void) {
    late_surplus = (int64_t)model_values(Late_id) - late_balance;
}

void compare_late_values(void) {
    if (!traits(Late_id)->hooks.drop || queue_is_held()) return;
    expect_eq(late_balance + late_surplus, model_values(Late_id));
}

void reload_hooks(void) {
    if (queue_is_held() || traits(Late_id)->hooks.drop) return;
    NARRATE("register Late with hooks");
    bring_late_hooks();
    rebalance();
    /* A `save` hook changes both how a value is saved and how it is hashed. */
    pasts[SAVE].mark = NULL;
    for (size_t i = 0; i < SNAPSHOTS; i++) pasts[i].hash = 0;
}

void history_start(void) {
    memset(pasts, 0, sizeof pasts);
    for (size_t i = 0; i < SNAPSHOTS; i++) pasts[i].snapshot = kith_snapshot_new(world);
}

/* Each value that an entity owns is the same after kith_encode() and kith_decode(). */
static void recode_values(kith_entity alias) {
    for (size_t i = 0; i < being(alias)->fact_count; i++) {
        const Fact *fact = &being(alias)->facts[i];
        const kith_type_desc *type = traits(fact->id);
        if (!type->size || type->shared || type->align > sizeof(uint64_t)) continue;
        void *copy = scratch(type->size, sizeof(uint64_t));
        const kith_stream stream = stream_on(&(Tape){0});
        expect_ok(
            kith_encode(world, type->id, kith_get(world, real(alias), real(fact->id)), &stream));
        expect_ok(kith_decode(world, type->id, copy, &stream));
        expect_eq(read_value(copy, type->id), model_number(fact));
        if (type->hooks.drop) type->hooks.drop(copy, 1, type->hooks.ctx);
    }
}

void take_or_save(void) {
    Past *past = &pasts[below(COUNT_OF(pasts))];
    NARRATE("%s %d", past->snapshot ? "snapshot_take" : "save", (int)(past - pasts));
    kith_status due = past->snapshot && model_values(Unique_id) > 0 ? KITH_ERR_TYPE : KITH_OK;
    if (queue_is_held()) due = KITH_ERR_BUSY;
    Tape tape = {0};
    expect_answer(past->snapshot ? kith_snapshot_take(past->snapshot) : save_to(&tape), due);
    if (due != KITH_OK) return;
    *past = (Past){bookmark(), kith_world_hash(world), past->snapshot, tape.bytes};
    if (past->snapshot) expect_eq(kith_snapshot_hash(past->snapshot), past->hash);
    EACH_ALIAS(alias) {
        if (!past->snapshot && being(alias)->alive) recode_values(alias);
    }
    rebalance();
}

/* A transient value, in handles, which outlast a restore where aliases do not. */
typedef struct Keepsake {
    kith_entity holder;
    Fact fact;
} Keepsake;

/* Takes the transient values out of the model, and lists them up to one without a holder. */
static const Keepsake *strip_transients(void) {
    Keepsake *list = scratch(model_values(Aura_id) + 1, sizeof *list);
    Keepsake *next = list;
    EACH_ALIAS(alias) {
        for (Fact *fact; (fact = model_find(alias, PAIR(Aura, KITH_ANY))); next++) {
            *next = (Keepsake){real(alias), *fact};
            next->fact.id = real(fact->id);
            model_erase(alias, fact);
        }
    }
    return list;
}

/* The living entity that has this handle now, or KITH_NULL. */
static kith_entity bearer_of(kith_entity handle) {
    EACH_ALIAS(alias) {
        if (being(alias)->alive && !is_object(alias) && real(alias) == handle) return alias;
    }
    return KITH_NULL;
}

static void keep(const Keepsake *keepsake) {
    const kith_entity holder = bearer_of(keepsake->holder);
    const kith_entity target = bearer_of(kith_id_target(keepsake->fact.id));
    if (!holder || (kith_id_target(keepsake->fact.id) && !target)) return;
    model_follow(&(Call){DO_ADD, ON_ENTITY(holder), .id = PAIR(Aura, target),
                         .number = keepsake->fact.number});
}

void restore_or_load(void) {
    const Past *past = &pasts[below(COUNT_OF(pasts))];
    if (!past->mark && (!past->snapshot || queue_is_held())) return;
    NARRATE("%s %d", past->snapshot ? "snapshot_restore" : "load", (int)(past - pasts));
    kith_status due = past->mark ? KITH_OK : KITH_ERR_MISSING;
    if (queue_is_held()) due = KITH_ERR_BUSY;
    const kith_status status = past->snapshot
                                   ? kith_snapshot_restore(past->snapshot)
                                   : kith_load_memory(world, past->save.data, past->save.size,
                                                      &(kith_load_desc){.refuse_loss = true});
    if (due == KITH_OK) hear_reset();
    expect_answer(status, due);
    if (due != KITH_OK) return;

    /* They may name entities that have no alias there. */
    free_listeners();
    free_systems();
    const Keepsake *keepsake = strip_transients();
    return_to(past->mark);
    strip_transients();
    for (; past->snapshot && keepsake->holder; keepsake++) keep(keepsake);
    if (past->hash) expect_eq(kith_world_hash(world), past->hash);
    forget_news();
    rebalance();
}

void take_detour(void) {
    /* A wreck would take transient values for good, and a snapshot takes no move-only ones. */
    if (queue_is_held() || model_values(Unique_id) > 0) return;
    kith_snapshot *snapshot = kith_snapshot_new(world);
    expect_ok(kith_snapshot_take(snapshot));
    if (!has_listeners() && model_values(Aura_id) == 0)
        expect_ok((one_in(2) ? kith_world_clear : kith_world_reset)(world));
    create_crowd(40);
    expect_ok(kith_gc(world));
    expect_ok(kith_snapshot_restore(snapshot));
    hear_reset();
    kith_snapshot_free(snapshot);
}
