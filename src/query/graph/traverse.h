/* What a term means, however far it looks: `via`, up a tree, through bases, along a transitive
 * relation. It can be asked both ways: whether it holds for one entity, and for which it does.
 *
 * A search leaves its answer in the memo at each entity that it has passed, so all the searches of
 * a run together take no longer than one through the whole graph. */
#ifndef KITHI_QUERY_GRAPH_TRAVERSE_H
#define KITHI_QUERY_GRAPH_TRAVERSE_H

#include "query/graph/walker.h"

/* All zero where the term is absent. */
typedef struct kithi_answer {
    kith_id id;
    void *value;
    kith_entity owner; /* the entity or the object that has the value */
} kithi_answer;

/* The object that a place refers to, or else the entity that it was found on. An absent term has no
 * owner, so that it does not end a batch. */
KITHI_HOT kith_entity kithi_owner_of(kithi_place place, kith_entity holder) {
    if (!place.column) return KITH_NULL;
    const kith_entity object = kithi_object_at(place);
    return object ? object : holder;
}

/* A term, with entities in place of the variables of its id. */
typedef struct kithi_question {
    kithi_walker *walker;
    const kithi_term *term;
    kith_id id;
    bool has_few_sources; /* in this run, and perhaps many targets */
} kithi_question;

/* The answer for a living source. */
kithi_answer kithi_answer_for(const kithi_question *question, kith_entity source);

/* The same from where the term starts to look, which may be KITH_NULL. That is the source's target
 * if the term has kithi_skips_source(). */
kithi_answer kithi_answer_from(const kithi_question *question, kith_entity start);

/* These are false if memory or the walker's budget runs out. The first replaces sources by the
 * targets for which a pair's term holds, or the reverse. */
bool kithi_cross_term(kithi_walker *walker, kithi_found *list, const kithi_term *term,
                      kithi_direction direction);

/* Lists all the sources for which a term holds with any target, and perhaps others. */
bool kithi_scan_term(kithi_walker *walker, kithi_found *list, const kithi_term *term);

#endif
