/* Random joins and traversals in random graphs, held against brute force. The queries are kept
 * while the graph changes, and are run in every way that there is. */
#include "model/brute_force.h"
#include "model/dice.h"
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

enum { KEPT = 12, ROUNDS = 4, MOST_TERMS = 5, HUBS = 5, LOOKS = 2 };

static kith_id Within_id, Requires_id, Armor_id, Flying_id, Rare_id, Marked_id;
static kith_entity looks[LOOKS];
static size_t population;
static Rows expected, actual, again;
static size_t answered; /* comparisons in which something matched */

/* ---- Graphs ---- */

static kith_entity anyone(void) {
    for (;;) {
        const uint32_t slot = one_in(2) ? below(HUBS) : below(population);
        const kith_entity entity = kith_entity_in_slot(world, 1 + LOOKS + slot);
        if (entity) return entity;
    }
}

static kith_id any_plain(void) {
    const kith_id ids[] = {Position_id, Position_id, Frozen_id, Armor_id,      Armor_id,
                           Flying_id,   Rare_id,     Skin_id,   KITH_DISABLED, KITH_PREFAB};
    return ONE_OF(ids);
}

static kith_id any_tree(void) {
    const kith_id ids[] = {ChildOf_id, Within_id, KITH_IS_A};
    return ONE_OF(ids);
}

static kith_id any_relation(void) {
    const kith_id ids[] = {Likes_id, Owes_id, Follows_id, Requires_id, Within_id, any_tree()};
    return ONE_OF(ids);
}

static void change(kith_entity entity) {
    const kith_id plain = any_plain();
    const kith_id relation = any_relation();
    const kith_entity target = anyone();
    if (one_in(8)) {
        const kith_id id = one_in(2) ? plain : KITH_PAIR(relation, KITH_ANY_TARGET);
        if (kith_remove(world, entity, id) != KITH_OK)
            expect_report(KITH_ERR_MISSING, "kith_remove");
    } else if (!one_in(3)) {
        /* Pairs lead to lower slots, so no cycle closes where none may. */
        if (!kith_type_info(world, relation)->acyclic ||
            kith_entity_slot(target) < kith_entity_slot(entity))
            expect_ok(kith_set(world, entity, kith_pair(relation, target),
                               is_tag(relation) ? NULL : NUMBER(1)));
    } else if (plain == Skin_id) {
        if (!kith_has(world, entity, KITH_PAIR(Skin_id, KITH_ANY)))
            expect_ok((one_in(2) ? kith_share : kith_link)(world, entity, ONE_OF(looks)));
    } else if ((plain != Rare_id && plain < KITH_DISABLED) || one_in(5)) {
        expect_ok(kith_set(world, entity, plain, is_tag(plain) ? NULL : NUMBER(below(9))));
    }
}

/* Twins get the same changes, which makes batches of more than one. */
static void grow_graph(void) {
    for (size_t i = 0; i < LOOKS; i++) looks[i] = object_of(Skin_id, (int32_t)i);
    const kith_entity *crowd = create_crowd(population);
    for (size_t i = 0; i < population;) {
        const uint64_t seed = below(UINT32_MAX);
        for (size_t twins = i > HUBS && one_in(3) ? 1 + below(population / 6) : 1;
             twins > 0 && i < population; twins--) {
            dice_start(seed, WITH_RELATIONS);
            for (uint32_t n = below(9); n > 0; n--) change(crowd[i]);
            i++;
        }
    }
    expect_ok(kith_set(world, KITH_GLOBAL, kith_pair(Likes_id, anyone()), NULL));
}

static void churn(void) {
    for (uint32_t n = 1 + below(6); n > 0; n--) change(anyone());
    if (one_in(2)) expect_ok(kith_destroy(world, anyone()));
    for (uint32_t slot = 1; slot < 1 + LOOKS + population; slot++) {
        while (!kith_entity_in_slot(world, slot)) kith_create(world);
    }
    if (one_in(3)) expect_ok(kith_gc(world));
}

/* ---- Queries ---- */

/* Later variables are rarer, and their numbers have a gap. */
static kith_entity any_var(void) {
    const kith_entity vars[] = {KITH_VAR(0), KITH_VAR(0), KITH_VAR(0),
                                KITH_VAR(1), KITH_VAR(1), KITH_VAR(7)};
    return ONE_OF(vars);
}

static kith_id any_pair(bool has_vars) {
    const kith_id types[] = {Skin_id, KITH_EQUALS, KITH_EQUALS, KITH_ANY_TYPE};
    const kith_id type = one_in(6) ? ONE_OF(types) : any_relation();
    const kith_entity others[] = {anyone(), anyone(), KITH_THIS,
                                  type == KITH_EQUALS ? anyone() : KITH_ANY_TARGET};
    return KITH_PAIR(type, has_vars && !one_in(4) ? any_var() : ONE_OF(others));
}

static kith_term any_term(bool has_vars) {
    const kith_match matches[] = {KITH_WITHOUT, KITH_OPTIONAL, KITH_ANY_OF, KITH_ANY_OF};
    kith_term term = {.id = one_in(3) ? any_plain() : any_pair(has_vars),
                      .match = one_in(3) ? ONE_OF(matches) : KITH_WITH,
                      .access = one_in(2) ? KITH_READ : (kith_access)below(4)};
    if (has_vars && one_in(2)) term.from = any_var();
    if (one_in(has_vars ? 7 : 2)) {
        const kith_id vias[] = {Follows_id, any_tree(), KITH_UP(any_tree()),
                                KITH_SELF_OR_UP(any_tree())};
        term.via = ONE_OF(vias);
    } else if (one_in(10)) {
        term.from = anyone();
    }
    const bool is_indirect = term.via || term.from || term.match == KITH_ANY_OF;
    if (kith_id_type(term.id) == KITH_ANY_TYPE ||
        (kith_id_target(term.id) == KITH_ANY_TARGET && is_indirect))
        term.access = KITH_FILTER;
    return term;
}

static bool writes(const kith_query_desc *desc) {
    for (const kith_term *term = desc->terms; term->id; term++) {
        if (gives_values(term) && term->access != KITH_READ) return true;
    }
    return false;
}

static int compare_numbers(const void *a, const void *b, void *ctx) {
    (void)ctx;
    return *(const int32_t *)a - *(const int32_t *)b;
}

static bool can_sort_by(const kith_term *term) {
    return term->match == KITH_WITH && (term->id == Position_id || term->id == Armor_id) &&
           gives_values(term) && term->from < KITH_THIS;
}

/* One that binds its variables, and mostly has answers. Those that do not bind them are refused on
 * the way. */
static kith_query_desc any_query(void) {
    for (;;) {
        kith_query_desc desc = {.gather = one_in(2), .order_by_depth = one_in(4) ? any_tree() : 0};
        const bool has_vars = !one_in(3);
        for (size_t i = 0, count = 1 + below(has_vars ? MOST_TERMS : 3); i < count; i++)
            desc.terms[i] = any_term(has_vars);
        if (can_sort_by(desc.terms) && one_in(2)) desc.sort.compare = compare_numbers;
        if (!binds_its_vars(&desc)) {
            expect_refusal(kith_query_new(world, &desc), KITH_ERR_ARGUMENT,
                           "no required term binds");
        } else if (solve(&desc, &expected) && (expected.count > 0 || one_in(8))) {
            return desc;
        }
    }
}

/* ---- Running ---- */

typedef struct Run {
    const kith_query_desc *desc;
    Rows *rows;
    size_t depth;
    int32_t key;
    size_t sizes[KITH_MAX_TERMS]; /* of the values that the terms give */
} Run;

static Run begin_run(const kith_query_desc *desc, Rows *rows) {
    Run run = {.desc = desc, .rows = rows};
    rows->count = 0;
    for (size_t i = 0; i < count_terms(desc); i++) {
        if (gives_values(&desc->terms[i]))
            run.sizes[i] = kith_type_info(world, desc->terms[i].id)->size;
    }
    return run;
}

static const void *value_at(const kith_iter *it, const kith_term *term, size_t index, size_t row) {
    const kith_id type = kith_id_type(term->id);
    const Run *run = it->ctx;
    if (!run->sizes[index]) return NULL;
    if (run->desc->gather) return kith_gathered(it, index, type)[row];
    if (kith_is_single(it, index)) return kith_single(it, index, type);
    const char *column = kith_column(it, index, type);
    return column ? column + row * run->sizes[index] : NULL;
}

static void expect_in_order(Run *run, const kith_iter *it, size_t row) {
    size_t depth = 0;
    for (kith_entity above = it->entities[row]; run->desc->order_by_depth && above; depth++)
        above = kith_target(it->world, above, run->desc->order_by_depth);
    const int32_t *key =
        run->desc->sort.compare ? value_at(it, run->desc->terms, 0, row) : &run->key;
    expect(depth > run->depth || (depth == run->depth && *key >= run->key));
    run->depth = depth;
    run->key = *key;
}

static void list_rows(kith_iter *it) {
    Run *run = it->ctx;
    expect(it->count > 0 && run->rows->count + it->count <= MOST_ROWS);
    for (size_t i = 0; i < it->count; i++) {
        Row *row = &run->rows->items[run->rows->count++];
        *row = (Row){.entity = it->entities[i]};
        for (size_t var = 0; var < KITH_MAX_VARS; var++) {
            if (vars_of(run->desc) >> var & 1) row->vars[var] = kith_var(it, var, i);
        }
        for (size_t t = 0; run->desc->terms[t].id; t++) {
            const kith_term *term = &run->desc->terms[t];
            Given given = {kith_matched_at(it, t, i), kith_owner_at(it, t, i),
                           value_at(it, term, t, i)};
            /* Which of its matches a wildcard that only selects has found is not told. */
            if (term->access == KITH_FILTER && (kith_id_type(term->id) == KITH_ANY_TYPE ||
                                                kith_id_target(term->id) == KITH_ANY_TARGET))
                given.id = given.id != KITH_NULL;
            row->digest += digest_of_given(given);
        }
        expect_in_order(run, it, i);
    }
}

/* Unless `value` is null, the variable has that. */
static void run_into(Rows *rows, kith_query *query, const kith_query_desc *desc, size_t var,
                     kith_entity value) {
    Run run = begin_run(desc, rows);
    kith_iter it = kith_query_iter(world, query);
    it.ctx = &run;
    if (value) expect_ok(kith_iter_set_var(&it, var, value));
    while (kith_next(&it)) list_rows(&it);
    expect_ok(it.status);
}

static int compare_rows(const void *a, const void *b) {
    return memcmp(a, b, sizeof(Row));
}

static void expect_same_sequence(const Rows *a, const Rows *b) {
    expect_eq(a->count, b->count);
    expect(memcmp(a->items, b->items, a->count * sizeof(Row)) == 0);
}

static void expect_the_solutions(Rows *rows) {
    qsort(rows->items, rows->count, sizeof(Row), compare_rows);
    expect_same_sequence(rows, &expected);
}

static void expect_side_by_side(const Rows *rows) {
    bool was_visited[MOST_SLOTS_IN_A_GRAPH] = {0};
    for (size_t i = 0; i < rows->count; i++) {
        const kith_entity entity = rows->items[i].entity;
        expect(!was_visited[kith_entity_slot(entity)] || rows->items[i - 1].entity == entity);
        was_visited[kith_entity_slot(entity)] = true;
    }
}

/* ---- Comparing ---- */

typedef struct Kept {
    kith_query_desc desc;
    kith_query *query, *watcher; /* the same with a `changed` term */
    kith_entity matched[MOST_SLOTS_IN_A_GRAPH];
} Kept;

static void mark_batch(kith_iter *it) {
    for (size_t i = 0; i < it->count; i++)
        ((bool *)it->ctx)[kith_entity_slot(it->entities[i])] = true;
}

/* The calls that take each entity once. */
static void compare_entities(Kept *kept) {
    bool matches[MOST_SLOTS_IN_A_GRAPH] = {0};
    bool was_due[MOST_SLOTS_IN_A_GRAPH] = {0};
    size_t count = 0;
    for (size_t i = 0; i < expected.count; i++) {
        count += !matches[kith_entity_slot(expected.items[i].entity)];
        matches[kith_entity_slot(expected.items[i].entity)] = true;
    }
    expect_eq(kith_query_count(world, kept->query), count);
    expect_ok(kith_query_run(world, kept->watcher, mark_batch, was_due));
    expect_ok(kith_add_all(world, kept->query, Marked_id, NULL));
    for (uint32_t slot = 0; slot < 1 + LOOKS + population; slot++) {
        const kith_entity entity = kith_entity_in_slot(world, slot);
        expect_eq(kith_has(world, entity, Marked_id), matches[slot]);
        expect(matches[slot] ? was_due[slot] || kept->matched[slot] == entity : !was_due[slot]);
        kept->matched[slot] = matches[slot] ? entity : KITH_NULL;
        if (matches[slot]) expect_ok(kith_remove(world, entity, Marked_id));
    }
    for (int i = 0; i < 10; i++) {
        const kith_entity entity = anyone();
        char why[400];
        const size_t length = kith_query_explain(world, kept->query, entity, why, sizeof why);
        expect_eq(kith_query_matches(world, kept->query, entity),
                  matches[kith_entity_slot(entity)]);
        expect(length > strlen(LABEL(entity)));
        expect_eq(strstr(why, " matches") != NULL, matches[kith_entity_slot(entity)]);
    }
}

/* Groups stay as they are, and so does a sort's term. */
static kith_query_desc shuffled(kith_query_desc desc) {
    for (size_t i = 0, count = count_terms(&desc); i < count && !desc.sort.compare; i++) {
        kith_term *a = &desc.terms[below(count)];
        kith_term *b = &desc.terms[i];
        const kith_term spare = *a;
        if (a->match == KITH_ANY_OF || b->match == KITH_ANY_OF) continue;
        *a = *b;
        *b = spare;
    }
    return desc;
}

static void compare_with_a_variable_set(const Kept *kept) {
    const size_t var = (size_t)(any_var() - KITH_VAR(0));
    if (!(vars_of(&kept->desc) >> var & 1)) return;
    const kith_entity value =
        expected.count && !one_in(4) ? expected.items[below(expected.count)].vars[var] : anyone();
    run_into(&actual, kept->query, &kept->desc, var, value);
    qsort(actual.items, actual.count, sizeof(Row), compare_rows);
    again.count = 0;
    for (size_t i = 0; i < expected.count; i++) {
        if (expected.items[i].vars[var] == value) again.items[again.count++] = expected.items[i];
    }
    expect_same_sequence(&actual, &again);
}

/* A peek gives the start of what a run does, and all of it unless it says otherwise. */
static void compare_peek(const Kept *kept) {
    Run run = begin_run(&kept->desc, &actual);
    kith_iter it = kith_query_iter(world, kept->query);
    it.ctx = &run;
    expect_ok(kith_iter_peek(&it, (size_t)1 << below(14)));
    while (kith_next(&it)) list_rows(&it);
    if (it.status != KITH_OK) expect_report(KITH_ERR_LIMIT, "effort");
    if (it.status != KITH_OK && actual.count < again.count) again.count = actual.count;
    expect_same_sequence(&actual, &again);
}

static void compare(Kept *kept) {
    const kith_query_desc *desc = &kept->desc;
    if (!solve(desc, &expected)) return;
    qsort(expected.items, expected.count, sizeof(Row), compare_rows);
    answered += expected.count > 0;

    /* A query that has a past visits in the same order as a new one. */
    kith_query *twin = query_through_text(desc);
    run_into(&actual, kept->query, desc, 0, KITH_NULL);
    run_into(&again, twin, desc, 0, KITH_NULL);
    kith_query_free(twin);
    expect_same_sequence(&actual, &again);
    if (desc->gather) expect_side_by_side(&actual);
    expect_the_solutions(&actual);
    if (!desc->order_by_depth && !desc->sort.compare) compare_peek(kept);

    kith_query_desc other = shuffled(*desc);
    other.gather = !other.gather;
    twin = query_from(&other);
    run_into(&actual, twin, &other, 0, KITH_NULL);
    kith_query_free(twin);
    expect_the_solutions(&actual);

    if (!writes(desc)) {
        Run run = begin_run(desc, &actual);
        expect_ok(kith_query_run_parallel(world, kept->query, list_rows, &run));
        expect_the_solutions(&actual);
    }
    compare_with_a_variable_set(kept);
    compare_entities(kept);
}

static void play(uint64_t seed, size_t size) {
    Within_id = TYPE("Within", .exclusive = true, .acyclic = true, .transitive = true);
    Requires_id = TYPE("Requires", .acyclic = true, .transitive = true);
    Armor_id = TYPE("Armor", sizeof(int32_t), .inheritable = true);
    Flying_id = TYPE("Flying", .inheritable = true);
    Rare_id = TYPE(.name = "Rare");
    Marked_id = sparse_tag("Marked");
    population = size;
    dice_start(seed, WITH_RELATIONS);
    grow_graph();
    survey_world();

    Kept *kept = scratch(KEPT, sizeof *kept);
    for (size_t i = 0; i < KEPT; i++) {
        kith_query_desc desc = kept[i].desc = any_query();
        kept[i].query = query_from(&desc);
        desc.terms[count_terms(&desc)] =
            (kith_term){Velocity_id, KITH_OPTIONAL, KITH_READ, .changed = true};
        kept[i].watcher = query_from(&desc);
    }
    for (int round = 0; round < ROUNDS; round++) {
        survey_world();
        for (size_t i = 0; i < KEPT; i++) {
            note("seed %d, round %d, query %zu", (int)seed, round, i);
            compare(&kept[i]);
        }
        expect_ok(kith_world_validate(world));
        churn();
    }
}

/* KITH_JOIN_SEEDS=n plays n times as many. */
static void play_seeds(uint64_t *seed, size_t count, size_t size) {
    const char *factor = getenv("KITH_JOIN_SEEDS");
    if (factor) count *= strtoul(factor, NULL, 10);
    answered = 0;
    for (size_t i = 0; i < count; i++) {
        restart_world();
        register_relations();
        play(++*seed, size);
    }
    expect(answered > count * KEPT * ROUNDS / 3);
}

WorldTest(joins, agree_with_brute_force_in_small_graphs, EACH_STORAGE) {
    static uint64_t seed;
    play_seeds(&seed, 12, 16);
}

WorldTest(joins, agree_with_brute_force_where_a_rare_term_can_drive, EACH_STORAGE) {
    static uint64_t seed = 1000000;
    play_seeds(&seed, 2, 120);
}

WorldTest(joins, agree_with_brute_force_over_several_blocks, EACH_STORAGE) {
    static uint64_t seed = 2000000;
    play_seeds(&seed, 1, 600);
}
