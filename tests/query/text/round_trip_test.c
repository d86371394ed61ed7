/* Every query prints as text that parses back to the same terms. */
#include "query/text/terms.h"
#include "support/support.h"

enum { ROUNDS = 20000, MOST_CHOICES = 64 };

typedef struct Choices {
    uint64_t of[MOST_CHOICES];
    size_t count;
} Choices;

static Choices types, entities;
static uint64_t state;

static size_t draw(size_t bound) {
    state = state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (size_t)((state >> 33) % bound);
}

static uint64_t offer(Choices *choices, uint64_t choice) {
    expect(choices->count < MOST_CHOICES);
    return choices->of[choices->count++] = choice;
}

static uint64_t pick(const Choices *choices) {
    return choices->of[draw(choices->count)];
}

#define ONE_OF(...) \
    ((const uint64_t[]){__VA_ARGS__})[draw(sizeof((const uint64_t[]){__VA_ARGS__}) / 8)]

static char *name_of_length(size_t length, char filling) {
    return memset(scratch(length + 1, 1), filling, length);
}

/* Each odd name is a type's, a root's and a child's. */
static void populate(void) {
    const char *const names[] = {"plain",
                                 "ChildOf",
                                 "Prefab",
                                 "self",
                                 "up",
                                 "via",
                                 "cascade",
                                 "in",
                                 "and",
                                 "any",
                                 "_",
                                 "*",
                                 "$this",
                                 "#all",
                                 "#3v1",
                                 "3D",
                                 "a.b",
                                 "a b",
                                 "a,b)",
                                 "\"\\",
                                 "\\x41",
                                 "\t\n\1771",
                                 "Åsa",
                                 "\xE2\x80\x9Cq",
                                 "\xFF",
                                 name_of_length(255, 'n'),
                                 name_of_length(256, 'n'),
                                 name_of_length(100, '\n')};
    types.count = entities.count = 0;
    kith_entity parent = KITH_NULL;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        offer(&types, TYPE(.name = names[i], .size = i % 3 ? 4 : 0, .exclusive = i % 2,
                           .acyclic = i % 2, .inheritable = i % 4 == 0));
        offer(&entities, node(parent, names[i]));
        parent = offer(&entities, node(KITH_NULL, parent ? names[i] : "first"));
    }
    const kith_id others[] = {
        KITH_CHILD_OF, KITH_DISABLED, KITH_PREFAB,          KITH_IS_A,          Mesh_id,
        Follows_id,    KITH_ANY_TYPE, TYPE(.name = "a//b"), TYPE(.name = "a/*")};
    for (size_t i = 0; i < COUNT_OF(others); i++) offer(&types, others[i]);
    offer(&entities, node(offer(&entities, kith_create(world)), "orphan"));
    offer(&entities, node(entities.of[2], "*grandchild"));
    offer(&entities, object_of(Mesh_id, 1));
    offer(&entities, dead_entity());
    offer(&entities, KITH_GLOBAL);
}

static kith_term random_term(void) {
    const kith_entity var = KITH_VAR(ONE_OF(1, 1, 4, 4, 7, 0));
    const kith_entity other_var = KITH_VAR(ONE_OF(1, 4, 7));
    const kith_entity wildcard =
        ONE_OF(KITH_ANY, KITH_ANY_TARGET, KITH_ANY_ENTITY, KITH_ANY_OBJECT);
    const kith_id relation = draw(4) ? pick(&types) : KITH_CHILD_OF;
    kith_term term = {0};
    term.id = draw(12) ? pick(&types) : KITH_EQUALS;
    term.id |= ONE_OF(0, 0, 0, pick(&entities), wildcard, var, KITH_THIS);
    term.match = (kith_match)ONE_OF(KITH_WITH, KITH_WITH, KITH_WITHOUT, KITH_OPTIONAL, KITH_ANY_OF);
    term.access = (kith_access)(draw(2) ? draw(4) : 0);
    if (!draw(3)) term.from = ONE_OF(pick(&entities), other_var, other_var, KITH_THIS);
    if (!draw(4)) term.via = ONE_OF(relation, KITH_UP(relation), KITH_SELF_OR_UP(relation));
    term.changed = !draw(8);
    return term;
}

static void expect_round_trip(const kith_query *query) {
    static char text[KITH_MAX_QUERY_TEXT + 1];
    expect(kith_query_text(query, text, sizeof text) <= KITH_MAX_QUERY_TEXT);
    note("%.200s", text);
    kith_query *again = query_from(&(kith_query_desc){.text = text});
    expect(have_same_terms(query, again));
    expect_eq(kith_query_text(again, NULL, 0), strlen(text));
    kith_query_free(again);
}

/* A descriptor grows by random terms, anywhere in it, and keeps each that the engine takes. */
RelationTest(text_round_trip, random_descriptors_come_back_the_same, ONCE) {
    populate();
    state = 17;
    kith_query_desc kept = {0};
    size_t count = 0;
    size_t accepted = 0;
    for (size_t round = 0; round < ROUNDS; round++) {
        if (count == KITH_MAX_TERMS || !draw(20)) {
            kept = (kith_query_desc){0};
            count = 0;
        }
        kith_query_desc desc = kept;
        const size_t place = draw(count + 1);
        memmove(desc.terms + place + 1, desc.terms + place, (count - place) * sizeof *desc.terms);
        desc.terms[place] = random_term();
        kith_query *query = kith_query_new(world, &desc);
        if (!query) {
            expect_report(kith_last_error(world), "kith_query_new");
            continue;
        }
        expect_round_trip(query);
        kith_query_free(query);
        kept = desc;
        count++;
        accepted++;
    }
    expect(accepted > ROUNDS / 8);
}

WorldTest(text_round_trip, the_longest_names_in_every_place_stay_within_the_limit, ONCE) {
    const kith_id type = TYPE(.name = name_of_length(255, 't'));
    const kith_entity entity = node(KITH_NULL, name_of_length(255, 'e'));
    kith_query_desc desc = {0};
    for (size_t i = 0; i < KITH_MAX_TERMS; i++)
        desc.terms[i] = (kith_term){KITH_PAIR(type, entity), .from = entity};
    expect_round_trip(query_from(&desc));
}
