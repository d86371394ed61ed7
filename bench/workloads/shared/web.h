/* A scene whose entities are the sources of one relation, with targets for them to point at. */
#ifndef BENCH_WEB_H
#define BENCH_WEB_H

#include "model/relations.h"
#include "workloads/shared/scene.h"

typedef struct web {
    scene stage;
    const relation_ops *ops;
    relation type;

    cohort target_group; /* they have only a POSITION, by which checksums know them */
    handle *targets;

    /* The pair for each of scene::entities, which web_aim() chooses. */
    handle *aims;
    offset *offsets;
} web;

/* Opens a store with the sources and the targets, and no pairs. */
web web_open(const trial *task, relation_kind kind, size_t target_count);

/* Digests the pairs, and goes on as scene_close(). */
outcome web_close(web *net, double figure);

/* Chooses a pair for each source. The targets take turns, starting with number `first`. */
pair_list web_aim(web *net, size_t first);

/* Adds the pairs of web_aim(), starting with the first target, and times only that. */
void web_add_pairs(web *net);

/* Runs a system over all pairs, once to warm the caches and then passes_over() them. Returns the
 * time for each visit of those. */
double web_time_system(web *net, pair_system_id system, type_list terms, void *context);

/* Adds to the checksum which sources point at which targets, and with what values. */
void web_digest(web *net);

#endif
