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
        if (!cell || !kithi_spend_effort(walker, 1)) return absent;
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

static kithi_answer owned_by(const kithi_question *question, kith_entity entity) {
    const kithi_store *store = question->walker->store;
    const kithi_place place = kithi_find(store, entity, question->id);
    return (kithi_answer){kithi_id_at_inline(place), kithi_value_of_inline(place),
                          kithi_owner_of(place, entity)};
}

/* Most values are the entity's own or its base's, where a look costs less than the memo would. */
static kithi_answer inherited_by(const kithi_question *question, kith_entity entity) {
    enum { DIRECT_LOOKS = 2 };
    const kithi_store *store = question->walker->store;
    for (int i = 0; i < DIRECT_LOOKS && entity; i++) {
        const kithi_record *record = kithi_record_of(&store->entities, entity);
        const kithi_place place =
            kithi_locate(store, record, entity, question->term->type, question->id);
        if (place.column) return (kithi_answer){question->id, kithi_value_at(place), entity};
        entity = kithi_table_base(kithi_table_of(store, record));
    }
    return entity ? climb(question, entity, kithi_known_type(&store->types, KITH_IS_A),
                          THROUGH_BASES, owned_by)
                  : absent;
}

/* An entity on the path of a depth-first search. */
typedef struct kithi_frame {
    struct kithi_frame *below, *above; /* those above are kept for the next descent */
    kithi_memo_cell *cell;
    kithi_pairs pairs; /* that the entity before it has yet to try */
} kithi_frame;

/* Whether an entity reaches the question's target. The relation is acyclic, so none is on the path
 * twice, and all on it reach the target once one does. */
static bool reaches(const kithi_question *question, kith_entity entity) {
    kithi_walker *walker = question->walker;
    const kithi_type *relation = question->term->type;
    const kith_entity goal = kith_id_target(question->id);
    const uint64_t key = key_of(question, TO_A_TARGET, goal);
    kithi_frame *top = NULL; /* the start needs none */
    kithi_pairs pairs = kithi_pairs_of(walker->store, relation, entity);
    for (bool is_found = false;;) {
        entity = is_found ? KITH_NULL : kithi_next_target(relation, &pairs);
        if (!entity) {
            if (!top) return is_found;
            top->cell->answer = is_found ? &present : &absent;
            pairs = top->pairs;
            top = top->below;
            continue;
        }
        kithi_memo_cell *cell = kithi_memo_cell_of(walker, key, entity);
        if (!cell || !kithi_spend_effort(walker, 1)) return false;
        is_found = entity == goal || cell->answer == &present;
        if (is_found || cell->answer) continue;
        kithi_frame **above = top ? &top->above : &walker->frames;
        if (!*above) {
            *above = kithi_walker_take(walker, &walker->arena, sizeof **above);
            if (!*above) return false;
            **above = (kithi_frame){.below = top};
        }
        top = *above;
        top->cell = cell;
        top->pairs = pairs;
        pairs = kithi_pairs_of(walker->store, relation, entity);
    }
}

/* reaches(), for a source that is asked about many targets: it notes all that it reaches, once. */
static KITHI_NOINLINE bool has_above(const kithi_question *question, kith_entity source) {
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
    if (term->inherits) return inherited_by(question, entity);
    bool holds = false;
    if (kithi_is_equality(term)) {
        holds = entity == kith_id_target(question->id);
    } else if (!term->is_transitive) {
        return owned_by(question, entity);
    } else if (question->has_few_sources && !term->via) {
        holds = has_above(question, entity);
    } else {
        holds = reaches(question, entity);
    }
    return holds ? (kithi_answer){question->id, NULL, entity} : absent;
}

kithi_answer kithi_answer_from(const kithi_question *question, kith_entity start) {
    const kithi_term *term = question->term;
    if (!start) return absent;
    kithi_bound_memo(question->walker);
    if (term->reach != KITHI_SOME_HOPS) { /* the start may be a leaf, which the memo is spared */
        const kithi_answer here = held_by(question, start);
        if (here.id || term->reach == KITHI_ONE_HOP) return here;
        start = kithi_target_of(question->walker->store, start, term->via);
    }
    return climb(question, start, term->via, UP_A_TREE, held_by);
}

kithi_answer kithi_answer_for(const kithi_question *question, kith_entity source) {
    const kithi_term *term = question->term;
    return kithi_answer_from(question,
                             kithi_skips_source(term)
                                 ? kithi_target_of(question->walker->store, source, term->via)
                                 : source);
}

/* ---- For which entities a term holds ---- */

static bool walk_via(kithi_walker *walker, kithi_found *list, const kithi_term *term,
                     kithi_direction direction) {
    return !term->via ||
           kithi_walk_relation(walker, list, term->via->desc.id, direction, term->reach);
}

/* walk_via() to the targets. From one source it lists only the entities above that have pairs of
 * the term's type: the memo leads from each to the next, so no source climbs where another has. A
 * shared type's answers name objects, and so cannot lead on. */
static KITHI_NOINLINE bool walk_up(kithi_walker *walker, kithi_found *list,
                                   const kithi_term *term) {
    if (term->reach == KITHI_ONE_HOP || list->count != 1 || !term->type ||
        term->type->desc.shared || kithi_is_equality(term))
        return walk_via(walker, list, term, KITHI_TO_TARGETS);
    const kithi_term any_pair = {.id = KITH_PAIR(kith_id_type(term->id), KITH_ANY_TARGET),
                                 .via = term->via,
                                 .index = term->index + KITH_MAX_TERMS, /* for keys of its own */
                                 .reach = KITHI_SOME_HOPS};
    const kithi_question question = {walker, &any_pair, .id = any_pair.id};
    list->count = !kithi_skips_source(term);
    for (kith_entity holder = list->items[0];
         (holder = kithi_answer_for(&question, holder).owner);) {
        if (!kithi_extend_list(walker, list, &holder, 1)) return false;
    }
    return !walker->has_failed;
}

bool kithi_make_move(kithi_walker *walker, kithi_found *list, const kithi_plan *plan,
                     kithi_move move, const kith_entity *inputs, size_t count) {
    const kithi_term *term = &plan->terms[move.term];
    const bool is_forward = move.direction == KITHI_TO_TARGETS;
    const kith_entity constant = is_forward ? term->from : kith_id_target(term->id);
    if (move.input == KITHI_FROM_ALL)
        return kithi_list_holders(walker, list, term->id) &&
               (!term->inherits ||
                kithi_walk_relation(walker, list, KITH_IS_A, KITHI_TO_SOURCES, KITHI_ANY_HOPS)) &&
               walk_via(walker, list, term, KITHI_TO_SOURCES);
    if (move.input == KITHI_FROM_CONSTANT) {
        inputs = &constant;
        count = kithi_is_alive(walker->store, constant);
    }
    const kithi_reach reach = term->is_transitive ? KITHI_SOME_HOPS : KITHI_ONE_HOP;
    if (!kithi_start_list(walker, list, inputs, count)) return false;
    if (move.direction == KITHI_TO_TABLES)
        return kithi_walk_to_tables(walker, list, term->type, reach);
    return (!is_forward || walk_up(walker, list, term)) &&
           (kithi_is_equality(term) ||
            kithi_walk_relation(walker, list, kith_id_type(term->id), move.direction, reach)) &&
           (is_forward || walk_via(walker, list, term, KITHI_TO_SOURCES));
}
