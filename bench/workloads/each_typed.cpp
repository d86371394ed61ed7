#include "model/components.h"
#include "workloads/each.h"

#include <kith/kith.hpp>

namespace {

struct position : vec3 {};
struct velocity : vec3 {};

/* The names that layouts/kith.c gives POSITION and VELOCITY. */
void kith_traits(kith::traits<position> &type) {
    type.name("type0");
}
void kith_traits(kith::traits<velocity> &type) {
    type.name("type1");
}

} // namespace

struct typed_query {
    kith::query<position, const velocity> query;
};

typed_query *open_typed_query(kith_world *world) {
    return new typed_query{kith::query<position, const velocity>(world)};
}

void run_typed_query(const typed_query *movers) {
    movers->query.each([](position &at, const velocity &step) {
        at.x += step.x;
        at.y += step.y;
        at.z += step.z;
    });
}

void close_typed_query(typed_query *movers) {
    delete movers;
}
