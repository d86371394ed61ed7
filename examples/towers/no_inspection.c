/* Stands in for inspection.c in a build without kith-inspect. */
#include "inspection.h"

#include <stdio.h>

bool inspection_begin(kith_world *world, Settings *settings) {
    (void)world, (void)settings;
    fputs("towers: built without kith-inspect, which needs libmicrohttpd and jansson\n", stderr);
    return false;
}

bool inspection_allows_tick(const Settings *settings) {
    (void)settings;
    return true;
}

void inspection_end(const Settings *settings) {
    (void)settings;
}
