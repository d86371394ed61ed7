/* A second module, which stays loaded while the game comes and goes. */
#include "../module.h"

static kith_id Label_id;

static void scan(kith_iter *it) {
    const Label *label = KITH_COLUMN(it, Label, 0);
    for (size_t i = 0; i < it->count; i++) {
        note(it->ctx, label[i].text, (int)it->count);
    }
}

void module_load(kith_world *world, Journal *journal) {
    Label_id = KITH_COMPONENT(world, Label); /* without hooks, so the game's stay */
    kith_system_new(world, &(kith_system_desc){.name = "scan",
                                               .query.terms = {KITH_IN(Label)},
                                               .fn = scan,
                                               .ctx = journal,
                                               .phase = KITH_PHASE_RENDER});
}
