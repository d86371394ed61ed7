#include "model/model.h"

#include "support/expect.h"

#include <string.h>

Model model;

void model_start(void) {
    model.end = model.latest_target = KITH_GLOBAL;
    model.omen = model.calls = model.ticks_owed = 0;
    model_conceive(KITH_GLOBAL)->alive = true;
}

void model_copy(Model *to, const Model *from) {
    memcpy(to, from, offsetof(Model, beings));
    for (size_t i = 0; i < kith_entity_slot(from->end); i++) {
        const Being *source = &from->beings[i];
        memcpy(&to->beings[i], source, offsetof(Being, facts) + source->fact_count * sizeof(Fact));
    }
}

Being *model_conceive(kith_entity alias) {
    expect(alias <= model.end && kith_entity_slot(alias) < MAX_BIRTHS);
    if (alias == model.end) {
        model.end++;
        model.omen = mix(model.omen, 1);
        *being(alias) = (Being){.omen = model.omen};
    }
    being(alias)->awaited = false;
    return being(alias);
}

void model_bury(kith_entity alias) {
    being(alias)->alive = false;
    being(alias)->name = NULL;
    being(alias)->fact_count = 0;
}

void model_erase(kith_entity alias, Fact *fact) {
    Being *holder = being(alias);
    const Fact *last = &holder->facts[--holder->fact_count];
    memmove(fact, fact + 1, (size_t)(last - fact) * sizeof *fact);
}

/* Takes away the facts that name the dead. Returns whether the entity died of one. */
static bool mourn(kith_entity alias) {
    for (size_t i = being(alias)->fact_count; i-- > 0;) {
        Fact *fact = &being(alias)->facts[i];
        const kith_entity other = fact->object ? fact->object : kith_id_target(fact->id);
        if (!other || being(other)->alive) continue;
        if (cascades(fact->id)) {
            model_bury(alias);
            return true;
        }
        model_erase(alias, fact);
    }
    return false;
}

void model_settle(void) {
    for (bool deaths = true; deaths;) {
        deaths = false;
        for (kith_entity alias = KITH_GLOBAL; alias < model.end; alias++) deaths |= mourn(alias);
    }
    bool held[MAX_BIRTHS] = {false};
    for (kith_entity alias = KITH_GLOBAL; alias < model.end; alias++) {
        for (size_t i = 0; i < being(alias)->fact_count; i++) {
            held[kith_entity_slot(being(alias)->facts[i].object)] = true;
        }
    }
    for (kith_entity alias = KITH_GLOBAL; alias < model.end; alias++) {
        if (being(alias)->released && !held[kith_entity_slot(alias)]) model_bury(alias);
    }
}
