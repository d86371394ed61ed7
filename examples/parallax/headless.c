#include "components.h"
#include "run.h"

#include <stdio.h>
#include <stdlib.h>

static void print_layers(kith_iter *it) {
    const Position *position = KITH_COLUMN(it, Position, 0);
    for (size_t i = 0; i < it->count; i++)
        printf("%s at %.0f\n", kith_name(it->world, it->entities[i]), (double)position[i].x);
}

int run_headless(kith_world *world, long frames) {
    for (long frame = 0; frame < frames; frame++)
        if (kith_step(world, 1.0f / (float)FRAMES_A_SECOND) != KITH_OK) return EXIT_FAILURE;

    const kith_query_desc back_to_front = {.terms = {KITH_IN(Position)},
                                           .order_by_depth = InFrontOf_id};
    kith_query *layers = kith_query_new(world, &back_to_front);
    const kith_status status = kith_query_run(world, layers, print_layers, NULL);
    kith_query_free(layers);
    return status == KITH_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
