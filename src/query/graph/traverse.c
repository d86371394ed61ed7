#include "query/graph/traverse.h"

static const kithi_answer absent = {0};
static const kithi_answer present = {.id = KITH_ANY};

/* The searches that one term can make inside one another. Each has its own keys in the memo. */
typedef enum search_kind { UP_A_TREE = 1, THROUGH_BASES, TO_A_TARGET, FROM_A_SOURCE } search_kind;

/* `fixed` is the entity that all the search's answers are about. */
static uint64_t key_of(const kithi_question *question, search_kind kind, kith_entity fixed) {
    return ((uint64_t)question->term->index << 3 | kind) << KITHI_SLOT_BITS |
           kith_entity_slot(fixed);
}

/* A copy that lasts as long as the memo. */
static const kithi_answer *keep(kithi_walker *walker, kithi_answer answer) {
    kithi_answer *kept = kithi_walker_take(walker, &walker->memo, sizeof *kept);
    if (!kept) return &absent;
    *kept = answer;
    return kept;
}

typedef kithi_answer look_fn(const kithi_question *question, kith_entity entity);

/* The first that `look` finds, from `start` upwards along an exclusive, acyclic relation. It climbs
 * to an answer, and then again to leave that on the way, so a chain of any length needs no stack.
 */
static kithi_answer climb(const kithi_question *question, kith_entity start,
                          const kithi_type *relation, search_kind kind, look_fn *look) {
    kithi_walker *walker = question->walker;
    const uint64_t key = key_of(question, kind, kith_id_target(question->id));
    const kithi_answer *found = &absent;
    size_t passed = 0;
    for (kith_entity entity = start; entity; passed++) {
        kithi_memo_cell *cell = kithi_memo_cell_of(walker, key, entity);
        if (!cell) return absent;
        if (!cell->answer) {
            const kithi_answer here = look(question, entity);
            if (here.id) cell->answer = keep(walker, here);
        }
        if (cell->answer) {
            found = cell->answer;
            break;
        }
        entity = kithi_target_of(walker->store, entity, relation);
    }
    for (kith_entity entity = start; passed--;) {
        kithi_memo_cell_of(walker, key, entity)->answer = found;
        if (passed) entity = kithi_target_of(walker->store, entity, relation);
    }
    return *found;
}

/* climb(), which spares the memo the entity itself: most are leaves. */
static kithi_answer nearest(const kithi_question *question, kith_entity entity,
                            const kithi_type *relation, search_kind kind, look_fn *look) {
    const kithi_answer own = look(question, entity);
    if (own.id) return own;
    return climb(question, kithi_target_of(question->walker->store, entity, relation), relation,
                 kind, look);
}

static kithi_answer owned_by(const kithi_question *question, kith_entity entity) {
    const kithi_place place = kithi_find(question->walker->store, entity, question->id);
    return (kithi_answer){kithi_id_at(place), kithi_value_of(place), kithi_owner_of(place, entity)};
}

/* An entity on the path of a depth-first search, and the pair by which the search has left it. */
typedef struct frame {
    struct frame *below, *above; /* those above are kept for the next descent */
    kith_entity entity;
    kithi_place pair;
} frame;

/* Whether an entity reaches the question's target, where each may have several. The relation is
 * acyclic, so all on the path reach the target once one does, and none is met twice on it. */
static bool reaches(const kithi_question *question, kith_entity start) {
    kithi_walker *walker = question->walker;
    const kithi_store *store = walker->store;
    const kith_id pairs = KITH_PAIR(kith_id_type(question->id), KITH_ANY_TARGET);
    const uint64_t key = key_of(question, TO_A_TARGET, kith_id_target(question->id));
    const kithi_arena_mark mark = walker->arena.at;
    frame first = {.entity = start, .pair = kithi_find(store, start, pairs)};
    bool is_found = false;
    for (frame *top = &first; top != &first || (top->pair.column && !is_found);) {
        if (is_found || !top->pair.column) {
            kithi_memo_cell_of(walker, key, top->entity)->answer = is_found ? &present : &absent;
            top = top->below;
            continue;
        }
        const kith_id pair = kithi_id_at(top->pair);
        const kith_entity next = kith_id_target(pair);
        top->pair = kithi_find_next(store, top->entity, pairs, top->pair);
        const kithi_memo_cell *cell = kithi_memo_cell_of(walker, key, next);
        if (!cell) break;
        is_found = pair == question->id || cell->answer == &present;
        if (is_found || cell->answer) continue;
        if (!top->above) {
            top->above = kithi_walker_take(walker, &walker->arena, sizeof(frame));
            if (!top->above) break;
            *top->above = (frame){.below = top};
        }
        top = top->above;
        top->entity = next;
        top->pair = kithi_find(store, next, pairs);
    }
    kithi_arena_rewind(&walker->arena, mark);
    return is_found;
}

/* reaches(), for a source that is asked about many targets: it notes all that it reaches, once. */
static bool has_above(const kithi_question *question, kith_entity source) {
    kithi_walker *walker = question->walker;
    const uint64_t key = key_of(question, FROM_A_SOURCE, source);
    const kith_entity target = kith_id_target(question->id);
    kithi_memo_cell *cell = kithi_memo_cell_of(walker, key, source);
    if (cell && !cell->answer) {
        const kithi_arena_mark mark = walker->arena.at;
        kithi_found above = {0};
        if (kithi_start_list(walker, &above, &source, 1))
            kithi_walk_relation(walker, &above, kith_id_type(question->id), KITHI_TO_TARGETS,
                                KITHI_ANY_HOPS);
        for (size_t i = 0;
             i < above.count && (cell = kithi_memo_cell_of(walker, key, above.items[i])); i++)
            cell->answer = &present;
        kithi_arena_rewind(&walker->arena, mark);
    }
    cell = kithi_memo_cell_of(walker, key, target);
    return cell && cell->answer && target != source;
}

/* What an entity has, as the term sees it. */
static kithi_answer held_by(const kithi_question *question, kith_entity entity) {
    const kithi_term *term = question->term;
    const kithi_types *types = &question->walker->store->types;
    if (term->inherits)
        return nearest(question, entity, kithi_known_type(types, KITH_IS_A), THROUGH_BASES,
                       owned_by);
    bool holds = false;
    if (kithi_is_equality(term)) {
        holds = entity == kith_id_target(question->id);
    } else if (!term->is_transitive) {
        return owned_by(question, entity);
    } else if (question->has_few_sources && !term->via) {
        holds = has_above(question, entity);
    } else if (term->type->desc.exclusive) {
        holds = nearest(question, entity, term->type, TO_A_TARGET, owned_by).id != KITH_NULL;
    } else {
        holds = reaches(question, entity);
    }
    return holds ? (kithi_answer){question->id, NULL, entity} : absent;
}

kithi_answer kithi_answer_from(const kithi_question *question, kith_entity start) {
    const kithi_term *term = question->term;
    if (!start) return absent;
    kithi_bound_memo(question->walker);
    switch (term->reach) {
    case KITHI_SOME_HOPS: return climb(question, start, term->via, UP_A_TREE, held_by);
    case KITHI_ANY_HOPS: return nearest(question, start, term->via, UP_A_TREE, held_by);
    default: return held_by(question, start);
    }
}

kithi_answer kithi_answer_for(const kithi_question *question, kith_entity source) {
    const kithi_term *term = question->term;
    return kithi_answer_from(question,
                             kithi_skips_source(term)
                                 ? kithi_target_of(question->walker->store, source, term->via)
                                 : source);
}

/* ---- For which entities a term holds ---- */

static bool walk_pairs(kithi_walker *walker, kithi_found *list, const kithi_term *term,
                       kithi_direction direction) {
    return kithi_is_equality(term) ||
           kithi_walk_relation(walker, list, kith_id_type(term->id), direction,
                               term->is_transitive ? KITHI_SOME_HOPS : KITHI_ONE_HOP);
}

static bool walk_via(kithi_walker *walker, kithi_found *list, const kithi_term *term,
                     kithi_direction direction) {
    return !term->via ||
           kithi_walk_relation(walker, list, term->via->desc.id, direction, term->reach);
}

bool kithi_cross_term(kithi_walker *walker, kithi_found *list, const kithi_term *term,
                      kithi_direction direction) {
    if (direction == KITHI_TO_TARGETS)
        return walk_via(walker, list, term, direction) && walk_pairs(walker, list, term, direction);
    return walk_pairs(walker, list, term, direction) && walk_via(walker, list, term, direction);
}

bool kithi_scan_term(kithi_walker *walker, kithi_found *list, const kithi_term *term) {
    return kithi_list_holders(walker, list, term->id) &&
           (!term->inherits ||
            kithi_walk_relation(walker, list, KITH_IS_A, KITHI_TO_SOURCES, KITHI_ANY_HOPS)) &&
           walk_via(walker, list, term, KITHI_TO_SOURCES);
}
