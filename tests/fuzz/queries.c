/* Fuzzes the text of queries. An input is refused with one report that says where, or else it makes
 * a query that runs, and that prints as text with the same terms. */
#include "fuzz/game.h"
#include "query/text/terms.h"

#include <stdlib.h>

enum { MOST_BATCHES = 200 };

static kith_world *open_town(unsigned edition) {
    kith_world *world = open_game(edition);
    kith_register(world, &(kith_type_desc){.name = "Armor", .size = 4, .inheritable = true});
    kith_register(world, &(kith_type_desc){.name = "Near", .acyclic = true, .transitive = true});
    const kith_id Likes_id = kith_find_type(world, "Likes");
    const char *const names[] = {"ship", "turret", "gun \"1\""};
    kith_entity parent = KITH_NULL;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const kith_entity entity = kith_create(world);
        expect_success(kith_set_name(world, entity, names[i]));
        expect_success(kith_set_parent(world, entity, parent));
        expect_success(kith_add(world, entity, kith_find_type(world, i ? "Armor" : "Spot"), NULL));
        expect_success(kith_add(world, entity, KITH_PAIR(Likes_id, parent), NULL));
        parent = entity;
    }
    return world;
}

static void run_and_print(kith_world *world, kith_query *query) {
    kith_iter it = kith_query_iter(world, query);
    for (size_t batches = 0; batches < MOST_BATCHES && kith_next(&it);) batches++;
    kith_iter_stop(&it);

    const size_t size = kith_query_text(query, NULL, 0) + 1;
    char *text = malloc(size);
    expect(text != NULL && kith_query_text(query, text, size) == strlen(text));
    const kith_query *again = kith_query_new(world, &(kith_query_desc){.text = text});
    expect_success(kith_last_error(world));
    expect(have_same_terms(query, again));
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    kith_world *world = open_town(size & MIRRORED);
    char *text = strndup((const char *)data, size);
    expect(text != NULL);
    kith_query *query = kith_query_new(world, &(kith_query_desc){.text = text});
    free(text);
    expect_eq(take_reports(), !query);
    if (query) run_and_print(world, query);
    if (!query) expect(strstr(kith_last_message(world), "column ") || size > KITH_MAX_QUERY_TEXT);
    close_game(world);
    return 0;
}

void write_seeds(void) {
    const char *const seeds[] = {
        "Spot, [in] Gun, !name, ?Purse, Dye || Glow, Paint || [none] Mesh",
        "(Likes, ship), (Likes, *), (Likes, _), (ChildOf, ship/turret), !(*, #2v1), (_, #any)",
        "(Likes, $a), Likes($a, $b), Likes($7, $this), Armor($b), Spot(#global), $a != $b",
        "Spot(up), Spot(self|up), Armor(self), Near($x|up In, $y), (Near, $x), Gun(via Follows)",
        "#all, [in, changed] #t1, [any] Prefab, ?Disabled, (IsA, #entity), (Paint, #object)",
        "// a comment\r\n$this == \"ship/turret/gun \\\"\\x31\\\"\" || $this == ship, /* more */",
        "!{ Spot.x }, and|Gun, $this ~= \"sh\", Spot(cascade|desc), Spot($this.turret), Spot(#0)",
    };
    for (size_t i = 0; i < COUNT_OF(seeds); i++) {
        Tape tape = {0};
        const kith_stream out = stream_on(&tape);
        out.write(seeds[i], strlen(seeds[i]), out.ctx);
        sow(tape.bytes);
    }
}
