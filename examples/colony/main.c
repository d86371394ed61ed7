/* A colony that answers questions: alliances, cargo, jobs and unit variants, with queries as text.
 * Give it one of your own: colony '(MemberOf, $faction), Allied($faction, hill)' */
#include <kith/kith.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    int points;
} Health, Attack;

static kith_id Health_id, Attack_id, Food_id;
static kith_id Allied_id, MemberOf_id, OwnedBy_id, In_id, WorksOn_id, At_id;

static void register_types(kith_world *world) {
    Health_id = KITH_COMPONENT_WITH(world, Health, .inheritable = true);
    Attack_id = KITH_COMPONENT_WITH(world, Attack, .inheritable = true);
    Food_id = KITH_TAG(world, Food);
    Allied_id = KITH_TAG_WITH(world, Allied, .symmetric = true);
    In_id = KITH_TAG_WITH(world, In, .exclusive = true, .acyclic = true, .transitive = true);
    MemberOf_id = KITH_TAG_WITH(world, MemberOf, .exclusive = true);
    OwnedBy_id = KITH_TAG_WITH(world, OwnedBy, .exclusive = true);
    WorksOn_id = KITH_TAG(world, WorksOn);
    At_id = KITH_TAG(world, At);
}

/* ---- The colony ---- */

/* The entity with this name, which is made when it is first mentioned. */
static kith_entity the(kith_world *world, const char *name) {
    kith_entity entity = kith_find(world, name);
    if (!entity) kith_set_name(world, entity = kith_create(world), name);
    return entity;
}

static void relate(kith_world *world, const char *source, kith_id relation, const char *target) {
    const kith_id pair = kith_pair(relation, the(world, target));
    kith_add(world, the(world, source), pair, NULL);
}

/* A kind of unit that has what its base has, until it is given its own. */
static kith_entity new_variant(kith_world *world, const char *name, const char *base) {
    const kith_entity variant = kith_instantiate(world, the(world, base), KITH_NULL);
    kith_set_name(world, variant, name);
    kith_make_prefab(world, variant);
    return variant;
}

static void design_units(kith_world *world) {
    const kith_entity settler = the(world, "settler");
    KITH_SET(world, settler, Health, {10});
    KITH_SET(world, settler, Attack, {1});
    kith_make_prefab(world, settler);
    KITH_SET(world, new_variant(world, "guard", "settler"), Attack, {4});
    KITH_SET(world, new_variant(world, "captain", "guard"), Health, {30});
}

static void enlist(kith_world *world, const char *name, const char *kind, const char *faction) {
    kith_set_name(world, kith_instantiate(world, the(world, kind), KITH_NULL), name);
    relate(world, name, MemberOf_id, faction);
}

static void settle(kith_world *world) {
    enlist(world, "ann", "settler", "hill");
    enlist(world, "bob", "guard", "hill");
    enlist(world, "cyd", "guard", "river");
    enlist(world, "dee", "captain", "marsh");
    relate(world, "hill", Allied_id, "river"); /* and so the river is allied with the hill */
    relate(world, "mill", OwnedBy_id, "river");
    relate(world, "mine", OwnedBy_id, "marsh");

    relate(world, "grinding", At_id, "mill");
    relate(world, "digging", At_id, "mine");
    relate(world, "ann", WorksOn_id, "grinding");
    relate(world, "bob", WorksOn_id, "digging");
    relate(world, "cyd", WorksOn_id, "grinding");
    relate(world, "dee", WorksOn_id, "digging");
}

static void load_carts(kith_world *world) {
    relate(world, "crate", In_id, "wagon");
    relate(world, "flour", In_id, "crate");
    relate(world, "nails", In_id, "crate");
    relate(world, "apples", In_id, "barrow");
    relate(world, "wagon", OwnedBy_id, "hill");
    relate(world, "barrow", OwnedBy_id, "marsh");
    kith_add(world, the(world, "flour"), Food_id, NULL);
    kith_add(world, the(world, "apples"), Food_id, NULL);
}

/* ---- Questions ---- */

/* Prints one answer: the entity, and each variable where the text first has it. */
static void print_answer(const kith_iter *it, size_t row, const kith_query *query,
                         const char *text) {
    printf("  %s", kith_name(it->world, it->entities[row]));
    bool is_printed[KITH_MAX_VARS] = {false};
    for (const char *sign = strchr(text, '$'); sign; sign = strchr(sign + 1, '$')) {
        char name[64];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(sign + 1, " \t\r\n,)|=!/"), sign + 1);
        const size_t var = kith_query_var(query, name);
        if (var == KITH_MAX_VARS || is_printed[var]) continue;
        is_printed[var] = true;
        const char *value = kith_name(it->world, kith_var(it, var, row));
        printf(", %s: %s", name, value ? value : "(no name)");
    }
    putchar('\n');
}

/* False if the text has a mistake, which kith explains on stderr. */
static bool ask(kith_world *world, const char *question, const char *text) {
    kith_query *query = kith_query_new(world, &(kith_query_desc){.text = text});
    if (!query) return false;
    printf("%s\n  ? %s\n", question, text);
    size_t answers = 0;
    for (kith_iter it = kith_query_iter(world, query); kith_next(&it);) {
        for (size_t i = 0; i < it.count; i++) print_answer(&it, i, query, text);
        answers += it.count;
    }
    if (answers == 0) puts("  (none)");
    kith_query_free(query);
    return true;
}

static void print_units(kith_world *world, const char *heading) {
    puts(heading);
    const char *const names[] = {"ann", "bob", "cyd", "dee"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const kith_entity unit = the(world, names[i]);
        printf("  %s: health %d, attack %d\n", names[i], KITH_GET(world, unit, Health)->points,
               KITH_GET(world, unit, Attack)->points);
    }
}

static void show_around(kith_world *world) {
    ask(world, "Who is allied with whom?", "(Allied, $ally)");
    ask(world, "What is in the wagon, however deep?", "(In, wagon)");
    ask(world, "Who has food on the road?", "Food, (In, $cart), OwnedBy($cart, $owner)");
    ask(world, "Who works for a faction that is neither theirs nor an ally?",
        "(MemberOf, $own), (WorksOn, $job), At($job, $place), OwnedBy($place, $boss), "
        "$boss != $own, !Allied($own, $boss)");

    print_units(world, "Units inherit from their kinds:");
    KITH_SET(world, the(world, "cyd"), Attack, {9});
    KITH_SET(world, the(world, "guard"), Attack, {5});
    KITH_SET(world, the(world, "settler"), Health, {12});
    print_units(world, "After cyd finds a sword, guards are trained and settlers are fed:");
    ask(world, "Who has an attack of their own?", "Attack(self)");
}

int main(int argc, char **argv) {
    if (argc > 2 || (argc == 2 && argv[1][0] == '-')) {
        fputs("Usage: colony ['QUERY']\nSee docs/query-text.md. Keep the quotes round it.\n",
              stderr);
        return argc == 2 && strcmp(argv[1], "--help") == 0 ? 0 : 2;
    }
    kith_world *world = kith_world_new(&(kith_world_desc){.name = "colony"});
    register_types(world);
    design_units(world);
    settle(world);
    load_carts(world);

    show_around(world);
    fflush(stdout); /* so that a mistake's message comes last */
    const bool is_answered = argc < 2 || ask(world, "And your question:", argv[1]);
    kith_world_free(world);
    return is_answered ? 0 : 1;
}
