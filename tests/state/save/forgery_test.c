/* Saves that have a correct checksum, and make no sense. */
#include "state/rig/forge.h"
#include "state/rig/rig.h"

#include <stdio.h>

/* The world's types, as a save lists them. */
#define HEALTH "'Health #0 #1 4 "
#define LIKES "'Likes #0 #0 "
#define NEEDS "'Needs #4 #0 "
#define FOLLOWS "'Follows #2 #1 4 "
#define PART_OF "'PartOf #8 #3 "
#define MESH "'Mesh #1 #3 "
#define SKIN "'Skin #3 #1 4 "
#define CHILD_OF "'KITH_CHILD_OF #14 #0 "
#define BONE "'Bone #0 #2 "

#define OWNED "4 0 42 " /* what the ledger's hook writes, after its length */
#define PAIR_OF(source, target) "(" #source ") " #target " 0 0 "
#define TWO_PAIRS(s1, t1, s2, t2) "(" #s1 " " #s2 ") " #t1 " " #t2 " 0 1 0 1 "
#define MESH_3 "(3) " OWNED
#define HUGE_COUNT "0xFFFFFFF "

typedef struct Forgery {
    const char *cause;
    Draft draft;
} Forgery;

/* Each is refused for its cause, and changes nothing. */
#define expect_refused(...) expect_all_refused((const Forgery[]){__VA_ARGS__, {NULL, {0}}})

static void expect_all_refused(const Forgery *forgeries) {
    register_sheet();
    build_town();
    const Portrait town = portrait();
    const size_t values = ledger.live;
    for (size_t i = 0; forgeries[i].cause; i++) {
        note("forgery %zu", i);
        expect_error(load_frugally(forged(forgeries[i].draft)), KITH_ERR_FORMAT, "kith_load",
                     forgeries[i].cause);
        expect_portrait(town);
        expect_eq(ledger.live, values);
    }
}

/* Each case below is a few lines of a table, which read best as they are set out. */
// clang-format off

RelationTest(forgery, one_that_keeps_to_the_format_loads, EACH_STORAGE) {
    expect_ok(load(forged((Draft){
        .generations = "(1 1 1 1 2 0xFFFFF)",
        .types = "3 " MESH HEALTH CHILD_OF,
        .lists = MESH_3 PAIR_OF(1, 3) PAIR_OF(2, 3)  "(2) 0x7000007 () () "  "() " PAIR_OF(2, 1) "()",
        .names = "(1 2) 'ash 'ash"})));
    const kith_entity child = kith_find(world, "ash/ash");
    expect_eq(number_of(child, Health_id), 0x7000007); /* as bytes, the same either way round */
    expect_eq(number_of(child, Mesh_id), 42);
    expect_eq(kith_create(world), 2 * KITH_GLOBAL + 4);
}

RelationTest(forgery, slots_that_do_not_add_up_are_refused, ONCE) {
    expect_refused(
        {"twice",       {.living = "(0 1 2 2 3)"}},
        {"twice",       {.free = "(4 3)"}},
        {"twice",       {.free = "(4 4)"}},
        {"not exist",   {.living = "(0 1 2 3 5)"}},
        {"not exist",   {.generations = "(1 1 1 1 0xFFFFF)"}},
        {"not exist",   {.generations = "(1 1 1 0xFFFFF 1)"}},
        {"neither",     {.free = "()"}},
        {"generation",  {.generations = "(1 1 0 1 2)"}},
        {"generation",  {.generations = "(1 1 0x100000 1 2)"}},
        {"KITH_GLOBAL", {.generations = "(2 1 1 1 2)"}},
        {"KITH_GLOBAL", {.free = "(4 0)", .living = "(1 2 3)"}},
        {"no slots",    {.generations = "()", .free = "()", .living = "()"}},
        {"clock",       {.clock = "0 0x7FF00000"}},
        {"clock",       {.clock = "1 0x7FF80000"}});
}

RelationTest(forgery, impossible_components_and_pairs_are_refused, EACH_STORAGE) {
    expect_refused(
        {"twice",         {.types = "1 " HEALTH, .lists = "(1 1) 7 8 () ()"}},
        {"does not have", {.types = "1 " HEALTH, .lists = "(4) 7 () ()"}},
        {"does not have", {.types = "1 " LIKES, .lists = "() " PAIR_OF(1, 4) "()"}},
        {"does not have", {.types = "1 " LIKES, .lists = "() " PAIR_OF(1, 99) "()"}},
        {"does not have", {.types = "1 " LIKES, .lists = "() " PAIR_OF(99, 1) "()"}},
        {"pair twice",    {.types = "1 " LIKES, .lists = "() " TWO_PAIRS(1, 2, 1, 2) "()"}},
        {"order",         {.types = "1 " LIKES, .lists = "() (1 2) 3 3  0 0  0 1 ()"}},
        {"order",         {.types = "1 " LIKES, .lists = "() (1 2) 3 3  0 1  0 2 ()"}},
        {"has shares",    {.types = "1 " LIKES, .lists = "() () " PAIR_OF(1, 2)}},
        {"cycle",         {.types = "1 " NEEDS, .lists = "() " PAIR_OF(1, 1) "()"}},
        {"cycle",         {.types = "1 " NEEDS, .lists = "() (1 2 3) 2 3 2  0 1 2  0 1 2 ()"}},
        {"cycle",         {.types = "1 " CHILD_OF, .lists = "() " TWO_PAIRS(1, 2, 2, 1) "()"}},
        {"exclusive",     {.types = "1 " CHILD_OF, .lists = "() " TWO_PAIRS(1, 2, 1, 3) "()"}},
        {"exclusive",     {.types = "1 " FOLLOWS, .lists = "() " TWO_PAIRS(1, 2, 1, 3) "7 8 ()"}},
        {"KITH_GLOBAL",   {.types = "1 " PART_OF, .lists = "() " PAIR_OF(0, 1) OWNED "()"}});
}

RelationTest(forgery, impossible_objects_are_refused, EACH_STORAGE) {
    expect_refused(
        {"nothing holds", {.types = "1 " MESH, .lists = MESH_3 "() ()"}},
        {"object",        {.unreleased = "(1)"}},
        {"twice",         {.types = "1 " MESH, .lists = MESH_3 "() ()", .unreleased = "(3 3)"}},
        {"object",        {.types = "1 " MESH, .lists = "(0) " OWNED "() ()", .unreleased = "(0)"}},
        {"object",        {.types = "2 " MESH SKIN, .lists = MESH_3 "() () (3) 7 () ()",
                           .unreleased = "(3)"}},
        {"object",        {.types = "2 " MESH HEALTH, .lists = MESH_3 "() () (3) 7 () ()",
                           .unreleased = "(3)"}},
        {"object",        {.types = "1 " MESH, .lists = MESH_3 "() ()", .unreleased = "(3)",
                           .names = "(3) 'ash"}},
        {"wrong kind",    {.types = "2 " MESH LIKES, .lists = MESH_3 "() () () " PAIR_OF(1, 3) "()",
                           .unreleased = "(3)"}},
        {"wrong kind",    {.types = "1 " MESH, .lists = "() " PAIR_OF(1, 2) "()"}},
        {"wrong kind",    {.types = "1 " MESH, .lists = MESH_3 "() " PAIR_OF(3, 3)}},
        {"wrong kind",    {.types = "2 " MESH SKIN, .lists = MESH_3 "() () () () " PAIR_OF(1, 3)}},
        {"shared twice",  {.types = "1 " MESH,
                           .lists = "(2 3) " OWNED OWNED "() " TWO_PAIRS(1, 2, 1, 3)}});
}

RelationTest(forgery, impossible_names_are_refused, ONCE) {
    expect_refused(
        {"same name",     {.names = "(1 2) 'ash 'ash"}},
        {"same name",     {.types = "1 " CHILD_OF, .lists = "() " TWO_PAIRS(1, 3, 2, 3) "()",
                           .names = "(1 2) 'ash 'ash"}},
        {"twice",         {.names = "(1 1) 'ash 'elm"}},
        {"/",             {.names = "(1) 'a/b"}},
        {"does not have", {.names = "(4) 'ash"}},
        {"",              {.names = "(1 2) ' 'birch"}},
        {"",              {.names = "(1) 3 #97 #0 #98"}});
}

RelationTest(forgery, malformed_types_are_refused, ONCE) {
    expect_refused(
        {"type is listed twice",   {.types = "2 " LIKES LIKES, .lists = "() () () () () ()"}},
        {"member is listed twice", {.types = "1 " BONE "2 'x #4 1 'x #4 1", .lists = "() () ()"}},
        {"rules",                  {.types = "1 'Likes #16 #0", .lists = "() () ()"}},
        {"form",                   {.types = "1 'Likes #0 #4", .lists = "() () ()"}},
        {"form",                   {.types = "1 " BONE "1 'lost #14 1 #3", .lists = "() () ()"}},
        {"no size",                {.types = "1 'Health #0 #1 0", .lists = "() () ()"}},
        {"empty",                  {.types = "1 " BONE "0", .lists = "() () ()"}},
        {"member",                 {.types = "1 " BONE "1 'x #15 1", .lists = "() () ()"}},
        {"member",                 {.types = "1 " BONE "1 'x #4 0", .lists = "() () ()"}},
        {"more than it counts",    {.names = "() #0"}});
}

RelationTest(forgery, a_huge_count_is_refused_before_anything_is_allocated_for_it, EACH_STORAGE) {
    expect_refused(
        {"", {.generations = HUGE_COUNT "1 1 1 1 2"}},
        {"", {.free = HUGE_COUNT "4"}},
        {"", {.living = "0xFFFFFFFF 0 1 2 3"}},
        {"", {.types = HUGE_COUNT HEALTH}},
        {"", {.types = "1 " BONE HUGE_COUNT "'x #4 1", .lists = "() () ()"}},
        {"", {.types = "1 " BONE "1 'lost #5 0xFFFFFFFF", .lists = "(1) 7 () ()"}},
        {"", {.types = "1 " BONE "1 'a #14 0x80000000 #2 1 'b #14 0x80000000 #1 4",
              .lists = "(1) 7 () ()"}},
        {"", {.types = "1 " HEALTH, .lists = HUGE_COUNT "1 7 () ()"}},
        {"", {.types = "1 " LIKES, .lists = "() 0x10000001 1 2 0 0 ()"}},
        {"", {.types = "1 " MESH, .lists = "(3) 4 1 42 () ()", .unreleased = "(3)"}},
        {"", {.unreleased = HUGE_COUNT}},
        {"", {.names = "(1) 0xFFFFFFFF #97"}});
}

// clang-format on

/* A Bone whose one member, which today's lacks, is a struct in a struct, and so on. */
static Bytes nested(int depth) {
    char types[1024] = "1 'Bone #0 ";
    size_t length = sizeof "1 'Bone #0 " - 1;
    for (int i = 0; i <= depth; i++) {
        length += (size_t)snprintf(types + length, sizeof types - length, "%s",
                                   i < depth ? "#2 1 'in #14 1 " : "#1 4");
    }
    return forged((Draft){.types = types, .lists = "(1) 7 () ()"});
}

WorldTest(forgery, structs_may_lie_as_deep_as_a_types_can_and_no_deeper, ONCE) {
    register_sheet();
    expect_ok(load(nested(KITH_MAX_NESTING)));
    expect_error(load(nested(KITH_MAX_NESTING + 1)), KITH_ERR_FORMAT, "deep");
}

WorldTest(forgery, any_byte_but_zero_is_true, ONCE) {
    register_sheet();
    expect_ok(
        load(forged((Draft){.types = "1 'Sheet #0 #2 1 'flag #1 1", .lists = "(0) #7 () ()"})));
    expect_eq(*(const uint8_t *)&KITH_GET(world, KITH_GLOBAL, Sheet)->flag, 1);
}
