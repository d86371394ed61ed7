#include "workloads/churn.h"

#include "workloads/shared/scene.h"

enum { CHANGING = FIRST_PAYLOAD + MAX_PAYLOADS };

/* The first half of scene::entities has the component, before a frame and after it. */
static void time_frame(scene *stage, const query *holding, size_t swaps) {
    const size_t half = stage->group.count / 2;
    const change what = {CHANGING, stage->spare};
    handle *losers = stage->entities;
    handle *gainers = stage->entities + half;
    shuffle(&stage->random, losers, half, swaps);
    shuffle(&stage->random, gainers, stage->group.count - half, swaps);

    scene_start_clock(stage);
    stage->ops->remove(stage->world, losers, swaps, what);
    stage->ops->add(stage->world, gainers, swaps, what);
    stage->ops->run(stage->world, holding, SYSTEM_TOUCH, &stage->payload_size);
    scene_stop_clock(stage);

    for (size_t i = 0; i < swaps; i++) {
        const handle gainer = gainers[i];
        gainers[i] = losers[i];
        losers[i] = gainer;
    }
}

outcome churn_frame(const trial *task) {
    const type_list steady = with_types((type_list){0}, FIRST_PAYLOAD, task->chosen.payloads);
    scene stage =
        scene_populated(task, (scene_plan){.steady = steady, .changing = TYPES(CHANGING)});
    const size_t half = stage.group.count / 2;
    scene_shuffle(&stage);
    stage.ops->add(stage.world, stage.entities, half, (change){CHANGING, stage.spare});
    const query holding = open_query(stage.ops, stage.world, TYPES(FIRST_PAYLOAD, CHANGING));
    time_frame(&stage, &holding, 0);
    stage.elapsed_ns = 0; /* that one warmed the caches */

    const size_t frames = passes_over(stage.group.count);
    uint64_t thousandths_owed = 0;
    for (size_t frame = 0; frame < frames; frame++) {
        thousandths_owed += (uint64_t)half * task->variant;
        time_frame(&stage, &holding, (size_t)(thousandths_owed / 1000));
        thousandths_owed %= 1000;
    }
    scene_digest(&stage, CHANGING);
    return scene_close(&stage, stage.elapsed_ns / (double)frames);
}
