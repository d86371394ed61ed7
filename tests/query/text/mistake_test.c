/* What is said of text that is wrong, or that only flecs could run. */
#include "support/support.h"

#include <stdio.h>
#include <string.h>

typedef struct Mistake {
    const char *text, *message;
} Mistake;

static kith_query *parsed(const char *text) {
    return kith_query_new(world, &(kith_query_desc){.text = text});
}

#define expect_mistakes(status, ...) refuse_each(status, (const Mistake[]){__VA_ARGS__, {0}})

static void refuse_each(kith_status status, const Mistake *mistakes) {
    for (const Mistake *mistake = mistakes; mistake->text; mistake++) {
        note("%.60s", mistake->text);
        expect_refusal(parsed(mistake->text), status, "kith_query_new: ", mistake->message);
    }
}

/* `middle` so many times, between a start and an end. */
static char *repeated(const char *start, const char *middle, size_t count, const char *end) {
    char *text = scratch(strlen(start) + count * strlen(middle) + strlen(end) + 1, 1);
    char *at = text + sprintf(text, "%s", start);
    while (count--) at += sprintf(at, "%s", middle);
    sprintf(at, "%s", end);
    return text;
}

RelationTest(text_mistake, an_unknown_name_comes_with_the_nearest, ONCE) {
    expect_refusal(parsed("(Likes, bob)"), KITH_ERR_MISSING, "no such entity");
    expect(!strstr(kith_last_message(world), "nearest"));
    node(node(KITH_NULL, "boat"), "gun 1");
    node(node(KITH_NULL, "ship"), "gun 1");
    node(kith_find(world, "ship"), "turret");
    expect_mistakes(
        KITH_ERR_TYPE,
        {"Health, Postion",
         "column 9, at `Postion`: there is no such type; the nearest is Position"},
        {"(childof, ship)",
         "column 2, at `childof`: there is no such type; the nearest is ChildOf"},
        {"Health(via Insid)",
         "column 12, at `Insid`: there is no such type; the nearest is Inside"},
        {"Health,\r\n  /* Åsa */ frozen", "line 2, column 13, at `frozen`"},
        {"Health,\r\rfrozen", "line 3, column 1, at `frozen`"},
        {"\xEF\xBB\xBFhealth", ": column 1, at `health`"}, {"\"(name)\"", "no such type"},
        {"#t999", "no such type"}, {"#t65523", "no such type"},
        {"Health(via Likes)", "column 12, at `Likes`: via needs an exclusive relation"},
        {"Health(via Follows), Health(up Follows)", "column 32, at `Follows`: via needs"});
    expect_mistakes(
        KITH_ERR_MISSING,
        {"(Likes, shp)", "column 9, at `shp`: there is no such entity; the nearest is ship"},
        {"(Likes, turret)", "the nearest is ship/turret"},
        {"(Likes, ship/gun1)", "the nearest is \"ship/gun 1\""},
        {"(Likes, boat/gun1)", "the nearest is \"boat/gun 1\""},
        {"(Likes, ship/)", "no such entity"}, {"(Likes, \"\")", "no such entity"});
}

RelationTest(text_mistake, bad_syntax_names_its_place_and_its_cause, ONCE) {
    expect_mistakes(
        KITH_ERR_ARGUMENT, {"", "column 1, at the end: expected a term"},
        {" // nothing", "column 12, at the end: expected a term"},
        {"Position Health", "column 10, at `Health`: expected a comma or ||"},
        {"Position\nHealth", "line 2, column 1, at `Health`: expected a comma"},
        {"Position; Health", "column 9, at `;`: expected a comma"},
        {"Position,, Health", "column 10, at `,`: expected a term"},
        {"Position, || Health", "column 11, at `||`: expected a term"},
        {"Position ||", "column 12, at the end: expected a term"},
        {"!?Position", "column 2, at `?`: expected a type"},
        {"Health || !Position , Frozen", "column 11, at `!Position`: a term beside || takes no"},
        {"?Health || Position", "column 1, at `?Health`: a term beside ||"},
        {"!$a != $b", "column 5, at `!=`: != goes with no other operator"},
        {"[read] Position", "column 2, at `read`: expected one of in, out"},
        {"[out, in] Position", "column 7, at `in`: expected one of"},
        {"[in Position", "column 5, at `Position`: expected ]"},
        {"(Likes)", "column 7, at `)`: expected a comma and a target"},
        {"(Likes, )", "column 9, at `)`: expected an entity or a variable"},
        {"(Likes, *", "column 10, at the end: expected )"}, {"(Likes, #bob)", "expected an entity"},
        {"(Likes, #5v0)", "generations start at 1"},
        {"Health($this|down)", "column 14, at `down`: expected self, up or via"},
        {"Health(self|via Inside)", "via goes with no other flag"},
        {"Health(via)", "column 11, at `)`: expected a type"},
        {"[in] (Owes, _)", "`_` gives no value"}, {"#all Health", "expected a comma"},
        {"Health /* Frozen", "column 8, at `/*`: the comment is not closed"},
        {"\"Health\n\"", "the quote is not closed"}, {"\"Health\\\"", "the quote is not closed"},
        {"\"Health\xE2\x80\x9D", "not closed by a straight \""}, {"\"Health\\", "the escapes are"},
        {"\"a\\n\"", "the escapes are"}, {"\"a\\x00\"", "the escapes are"},
        {"\"a\\xg\"", "the escapes are"},
        {"(Likes, \xE2\x80\x9Cship\xE2\x80\x9D)", "column 9, at `\xE2\x80\x9C`: write UTF-8 with"},
        {"(Likes, 'ship')", "\" for a curly or single quote"},
        {"Health\xEF\xBC\x8C Frozen", "plain ASCII signs"}, {"\xFF\xFEH", "write UTF-8"});
    expect_refusal(kith_query_new(world, &(kith_query_desc){{KITH_IN(Health)}, .text = "Health"}),
                   KITH_ERR_ARGUMENT, "terms or text, not both");
}

RelationTest(text_mistake, a_term_that_the_engine_refuses_is_named_in_the_words_of_text, ONCE) {
    expect_mistakes(
        KITH_ERR_ARGUMENT,
        {"Health, [changed] !Frozen", "column 9, at `[changed] !Frozen`: `changed` is"},
        {"Health, !Likes($x, $this)",
         "column 9, at `!Likes($x, $this)`: it has a variable that no"},
        {"Health || (Likes, #any)", "column 11, at `(Likes, #any)`: a wildcard with `||`"});
    expect(!strstr(kith_last_message(world), "KITH_") && !strstr(kith_last_message(world), "from"));
}

RelationTest(text_mistake, what_only_flecs_has_is_said_not_to_be_supported, ONCE) {
    TYPE(.name = "Armor", .size = 4, .inheritable = true);
    node(node(KITH_NULL, "ship"), "turret");
    expect_mistakes(
        KITH_ERR_ARGUMENT, {"Health, !{ Frozen }", "column 10, at `{`: not supported: scopes"},
        {"{ Health }", "not supported: scopes"}, {"and|Health", "not supported: and|"},
        {"Health, or | ship", "not supported: and|, or|"}, {"not|ship", "not supported: and|"},
        {"toggle|Health", "not supported: and|"}, {"Health|self", "flags on a type"},
        {"(Likes|self, ship)", "flags on a type"},
        {"$this ~= \"sh\"", "column 7, at `~=`: not supported: matching part of a name"},
        {"Health(cascade)", "not supported: cascade"},
        {"Health(up|desc)", "not supported: cascade"},
        {"Position.x($this, ship)", "not supported: members"},
        {"(Position.x, *)", "not supported: members"},
        {"(Likes, ship.turret)", "not supported: members and dotted paths; write a/b"},
        {"$type($this)", "not supported: a variable as a type"},
        {"($relation, ship)", "not supported: a variable as a type"},
        {"$this", "not supported: a variable as a type"},
        {"Health($this.turret)", "not supported: looking up a name from a variable"},
        {"Health, Frozen(ship|up)", "column 21, at `up`: not supported: up or via from a fixed"},
        {"Health($)", "not supported: `$` for a singleton"},
        {"Health()", "not supported: a term without a source"},
        {"Health(0)", "not supported: ids as numbers"}, {"0", "not supported: ids as numbers"},
        {"(ChildOf, #0)", "not supported: ids as numbers"},
        {"#520", "not supported: ids as numbers"}, {"(Likes, @1)", "not supported: value pairs"},
        {"Likes(*, $this)", "not supported: a wildcard in this place"},
        {"$this == *", "not supported: a wildcard in this place"},
        {"(*, ship)", "not supported: `*` as a type"}, {"[none] *", "not supported: `*`"},
        {"(_, *)", "not supported: `*`"}, {"Health, Likes(ship, *)", "not supported: `*`"},
        {"(Likes, ship|self)", "not supported: flags on a target"},
        {"(Likes, up)", "not supported: flags on a target"},
        {"(Likes, ship || ship/turret)", "not supported: several targets"},
        {"Likes($this, $a, $b)", "not supported: several targets"},
        {"[in] Armor(self)", "not supported: self with"},
        {"!Armor(self)", "not supported: self with"},
        {"Health($x), Likes($x, $y)", "at `Health($x)`: not supported: a query without $this"},
        {"Health(ship)", "not supported: a query without $this"},
        {"?(Likes, $x), Health($x)", "column 1, at `?(Likes, $x)`: not supported: a variable that"},
        {"Frozen || (Likes, $x), Health($x)", "column 11, at `(Likes, $x)`: not supported"},
        {"(Likes, $x) || Frozen, Health($x)", "column 1, at `(Likes, $x)`: not supported"});
}

RelationTest(text_mistake, each_limit_can_be_reached_and_not_passed, ONCE) {
    TYPE(.name = repeated("", "n", 255, ""));
    expect(parsed(repeated("Health", " ", KITH_MAX_QUERY_TEXT - 6, "")) != NULL);
    expect(parsed(repeated("", "Health,", KITH_MAX_TERMS, "")) != NULL);
    expect(parsed(repeated("", "n", 255, "")) != NULL);
    expect_mistakes(
        KITH_ERR_LIMIT,
        {repeated("", "Health,", KITH_MAX_TERMS, "Frozen"),
         "column 113, at `Frozen`: the limit on terms is 16"},
        {repeated("", "n", 256, ""), "...`: the limit on the bytes of a name is 255"},
        {repeated("(Likes, $", "v", 64, ")"), "the limit on the bytes of a variable's name is 63"},
        {"Likes($a, $b), Likes($c, $d), Likes($e, $f), Likes($g, $h), (Likes, $i)",
         "column 69, at `$i`: the limit on variables is 8"});
}

WorldTest(text_mistake, a_null_name_or_buffer_is_reported, ONCE) {
    const kith_query *query = parsed("Health");
    expect_refusal(kith_query_var(query, NULL) != KITH_MAX_VARS, KITH_ERR_ARGUMENT,
                   "the name is NULL");
    expect_refusal(kith_query_text(query, NULL, 8), KITH_ERR_ARGUMENT, "out is NULL");
}

WorldTest(text_mistake, text_past_the_limit_is_not_read, ONCE) {
    char *unended = scratch(KITH_MAX_QUERY_TEXT + 1, 1);
    expect_refusal(parsed(memset(unended, '(', KITH_MAX_QUERY_TEXT + 1)), KITH_ERR_LIMIT,
                   "the limit on the bytes of a query's text is 32768");
}
