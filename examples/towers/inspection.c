#include "inspection.h"

#include "game/components.h"

#include <kith/inspect.h>
#include <stdio.h>

bool inspection_begin(kith_world *world, Settings *settings) {
    /* A swarm makes each frame of the history larger. */
    const uint32_t history = KITH_GET(world, KITH_GLOBAL, Match)->swarm > 5000 ? 0 : 5 * SECOND;
    settings->inspector = kith_inspector_new(
        world, &(kith_inspector_desc){
                   .port = (uint16_t)settings->port, .history = history, .token = settings->token});
    if (!settings->inspector) return false;
    printf("Open %s\n", kith_inspector_url(settings->inspector));
    return fflush(stdout) == 0;
}

bool inspection_allows_tick(const Settings *settings) {
    return kith_inspector_poll(settings->inspector);
}

void inspection_end(const Settings *settings) {
    kith_inspector_free(settings->inspector);
}
