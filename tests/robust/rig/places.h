/* The places from which a call can be made. Getting there leaves the hash as it was. */
#ifndef KITH_TESTS_ROBUST_PLACES_H
#define KITH_TESTS_ROBUST_PLACES_H

#include "robust/rig/calls.h"

typedef struct Place {
    const char *name;
    unsigned refuses; /* the traits that make a call KITH_ERR_BUSY here */
    bool trespasses;  /* it is a work item that uses the world itself */
    void (*visit)(void);
} Place;

/* The first is outside everything. */
extern const Place places[];
extern const size_t place_count;

Result call_from(const Place *place, const Call *call);

#endif
