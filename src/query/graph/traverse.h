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

/* Lists the values of a move's output for which its term holds with any of some values of its
 * input; a constant is its own. A scan may list others too. False if memory or the walker's budget
 * runs out. */
bool kithi_make_move(kithi_walker *walker, kithi_found *list, const kithi_plan *plan,
                     kithi_move move, const kith_entity *inputs, size_t count);

#endif
