/* Who owes whom, and where they bank: pairs with values, wildcards, shared objects, bulk calls. */
#include <kith/kith.h>
#include <stdio.h>

typedef struct {
    double amount;
} Cash, Owes;

typedef struct {
    double metres;
} Height;

typedef struct {
    char name[32];
} Bank;

static kith_id Cash_id, Height_id, Owes_id, Bank_id, Debtor_id;

static void register_types(kith_world *world) {
    Cash_id = KITH_COMPONENT(world, Cash);
    Height_id = KITH_COMPONENT(world, Height);
    Owes_id = KITH_COMPONENT(world, Owes); /* any type can be a relation */
    Debtor_id = KITH_TAG(world, Debtor);
    Bank_id = kith_register(
        world, &(kith_type_desc){.name = "Bank", .size = sizeof(Bank), .shared = true});
}

/* A call that fails changes nothing, and explains itself here. */
static void print_refusal(kith_status status, const char *message, void *ctx) {
    (void)ctx;
    printf("  %s: %s\n", kith_status_name(status), message);
}

static void print_entity(const kith_world *world, kith_entity entity) {
    char line[128];
    kith_describe(world, entity, line, sizeof line);
    printf("  %s\n", line);
}

static kith_entity new_person(kith_world *world, const char *name) {
    const kith_entity person = kith_create(world);
    kith_set_name(world, person, name);
    return person;
}

/* Matches each debt, whoever it is owed to. */
static kith_query *new_debt_query(kith_world *world) {
    const kith_term any_debt = {.id = kith_pair(Owes_id, KITH_ANY_ENTITY), .access = KITH_READ};
    return kith_query_new(world, &(kith_query_desc){.terms = {any_debt}});
}

static void print_debts(kith_world *world, kith_query *debts) {
    for (kith_iter it = kith_query_iter(world, debts); kith_next(&it);) {
        const Owes *owes = KITH_COLUMN(&it, Owes, 0);
        const kith_entity creditor = kith_matched_target(&it, 0); /* one for a batch */
        for (size_t i = 0; i < it.count; i++) {
            printf("  %s owes %s %g\n", kith_name(world, it.entities[i]),
                   kith_name(world, creditor), owes[i].amount);
        }
    }
}

static void borrow(kith_world *world, kith_entity debtor, kith_entity creditor, double amount) {
    Owes *owes = kith_ensure(world, debtor, kith_pair(Owes_id, creditor)); /* zero if it is new */
    owes->amount += amount;
}

static void print_links(const kith_world *world, kith_entity person) {
    enum { ROOM = 8 };
    kith_entity banks[ROOM];
    const size_t count = kith_targets(world, person, Bank_id, banks, ROOM);
    for (size_t i = 0; i < count && i < ROOM; i++) {
        printf("  %s is linked to %s\n", kith_name(world, person),
               KITH_GET(world, banks[i], Bank)->name);
    }
}

static void open_accounts(kith_world *world, kith_entity bob, kith_entity alice) {
    const kith_entity chase = kith_object_new(world, Bank_id, &(Bank){"chase"});
    const kith_entity targo = kith_object_new(world, Bank_id, &(Bank){"targo"});

    puts("bob and alice share a bank, and nobody can share two:");
    kith_share(world, bob, chase);
    kith_share(world, alice, chase);
    kith_share(world, bob, targo);

    puts("But bob can link to both:");
    kith_link(world, bob, chase);
    kith_link(world, bob, targo);
    print_links(world, bob);

    /* From here on a bank lives as long as somebody holds it. */
    kith_object_release(world, chase);
    kith_object_release(world, targo);

    puts("chase takes a new name, which every holder sees:");
    KITH_SET(world, chase, Bank, {"jpmorgan"});
    printf("  bob's bank is %s\n", KITH_GET(world, bob, Bank)->name);
    printf("  alice's bank is %s\n", KITH_GET(world, alice, Bank)->name);
    print_links(world, bob);
}

static void tag_debtors(kith_world *world, kith_query *debts) {
    kith_query *tagged = kith_query_new(world, &(kith_query_desc){.terms = {KITH_HAS(Debtor)}});

    puts("One call tags every debtor, and another takes the tag off:");
    kith_add_all(world, debts, Debtor_id, NULL);
    printf("  tagged: %zu\n", kith_query_count(world, tagged));
    kith_remove_all(world, tagged, Debtor_id);
    printf("  tagged: %zu\n", kith_query_count(world, tagged));

    kith_query_free(tagged);
}

int main(void) {
    kith_world *world =
        kith_world_new(&(kith_world_desc){.name = "town", .on_error = print_refusal});
    register_types(world);
    kith_query *debts = new_debt_query(world);
    const kith_entity bob = new_person(world, "bob");
    const kith_entity alice = new_person(world, "alice");
    const kith_entity eve = new_person(world, "eve");

    puts("bob has two components and two pairs:");
    KITH_ADD(world, bob, Cash, {3.25});
    KITH_ADD(world, bob, Height, {1.85});
    KITH_ADD_PAIR(world, bob, Owes, alice, {10});
    KITH_ADD_PAIR(world, bob, Owes, eve, {23});
    print_entity(world, bob);
    printf("  cash %g, height %g\n", KITH_GET(world, bob, Cash)->amount,
           KITH_GET(world, bob, Height)->metres);
    print_debts(world, debts);

    puts("He cannot owe eve twice:");
    KITH_ADD_PAIR(world, bob, Owes, eve, {7});

    puts("But he can owe her more:");
    borrow(world, bob, eve, 7);
    print_debts(world, debts);

    open_accounts(world, bob, alice);
    tag_debtors(world, debts);

    puts("eve is destroyed. The debt to her goes, and so do the tables that named her:");
    printf("  tables before: %zu\n", kith_world_stats(world).tables);
    kith_destroy(world, eve);
    printf("  tables after: %zu\n", kith_world_stats(world).tables);
    print_debts(world, debts);

    kith_world_free(world);
}
