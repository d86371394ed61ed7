#include "query/text/parse.h"

#include "query/compile/compile.h"
#include "query/text/mistake.h"
#include "query/text/syntax.h"
#include "storage/check_ids.h"
#include "storage/relations/names.h"

typedef struct token {
    const char *start;
    size_t length; /* 0 at the end of the text */
} token;

typedef struct parser {
    token now;
    /* What the term that is being read has had. */
    bool has_star, has_blank, has_self;
    const kithi_store *store;
    kithi_fault *fault;
    const char *text;
    kithi_var_names *var_names;
    char name[KITHI_LONGEST_WORD + 1]; /* the latest, without its quotes and escapes */
} parser;

/* ---- Tokens ---- */

static bool begins(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* Steps over white space and comments. It stops at a comment that is not closed. */
static const char *skip_blanks(const char *at) {
    for (;;) {
        const char *comment_end = begins(at, "/*") ? strstr(at + 2, "*/") : NULL;
        if (*at == ' ' || (*at >= '\t' && *at <= '\r')) {
            at++;
        } else if (begins(at, "\xC2\xA0")) { /* a space that does not break */
            at += 2;
        } else if (begins(at, "\xEF\xBB\xBF")) { /* a BOM */
            at += 3;
        } else if (begins(at, "//")) {
            at += strcspn(at, "\r\n");
        } else if (comment_end) {
            at = comment_end + 2;
        } else {
            return at;
        }
    }
}

static bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

static void advance(parser *in) {
    const char *start = skip_blanks(in->now.start + in->now.length);
    const char *end = start + (*start != '\0');
    if (*start == '"') {
        while (*end && !strchr("\"\r\n", *end)) end += *end == '\\' && end[1] ? 2 : 1;
        end += *end == '"';
    } else if (kithi_begins_name(start) || is_digit(*start) || *start == '$' || *start == '#') {
        end += kithi_name_length(end);
    } else if (*start && kithi_find_word("|| == != ~= /* ", start, 2) >= 0) {
        end++;
    } else if (*start) {
        while ((*end & 0xC0) == 0x80) end++;
    }
    in->now = (token){start, (size_t)(end - start)};
}

/* The place of the token in a list of words; negative if it is not there. */
static int place_in(const parser *in, const char *list) {
    return kithi_find_word(list, in->now.start, in->now.length);
}

/* Steps over the token if it is in the list. */
static bool take(parser *in, const char *list) {
    if (place_in(in, list) < 0) return false;
    advance(in);
    return true;
}

/* Whether the token after this one is in the list. */
static bool comes_before(parser *in, const char *list) {
    const token first = in->now;
    advance(in);
    const bool is_there = place_in(in, list) >= 0;
    in->now = first;
    return is_there;
}

static bool is_at_name(const parser *in) {
    return *in->now.start == '"' || kithi_begins_name(in->now.start);
}

/* ---- Mistakes, which are all at the current token ---- */

static bool fail(const parser *in, kithi_fault_code code, const char *reason) {
    return KITHI_FAIL(in->fault, code, .name = in->text, .text = reason,
                      .other =
                          kithi_token_place((size_t)(in->now.start - in->text), in->now.length));
}

static bool refuse(const parser *in, const char *reason) {
    return fail(in, KITHI_FAULT_BAD_TEXT, reason);
}

static bool lacks(const parser *in, const char *construct) {
    return fail(in, KITHI_FAULT_NOT_SUPPORTED, construct);
}

static bool passes_limit(const parser *in, const char *what, size_t limit) {
    fail(in, KITHI_FAULT_TEXT_LIMIT, what);
    in->fault->number = limit;
    return false;
}

/* Fails for a token that is out of place. If that has a cause of its own, it names that. */
static bool expected(const parser *in, const char *expectation) {
    const char *at = in->now.start;
    if (place_in(in, "{ } ") >= 0) return lacks(in, "scopes");
    if (place_in(in, "~= ") >= 0) return lacks(in, "matching part of a name");
    if (*at == '@') return lacks(in, "value pairs");
    if (is_digit(at[*at == '#']))
        return lacks(in, "ids as numbers; write a name, in quotes if it begins with a digit");
    if (place_in(in, "/* ") >= 0) return refuse(in, "the comment is not closed");
    if (kithi_is_typographic(at) || place_in(in, "' ` ") >= 0)
        return refuse(in, "write UTF-8 with plain ASCII signs, and \" for a curly or single quote");
    return refuse(in, expectation);
}

/* ---- Names ---- */

/* Reads up to `most` digits of a number, and steps over them. UINT32_MAX if there are none. */
static uint32_t read_digits(const char **at, uint32_t base, size_t most) {
    uint32_t number = 0;
    const char *start = *at;
    for (; most; most--, ++*at) {
        const uint32_t digit =
            is_digit(**at) ? (uint32_t) * *at - '0' : (uint8_t)((**at | ' ') - 'a') + 10U;
        if (digit >= base) break;
        number = number * base + digit;
    }
    return *at == start ? UINT32_MAX : number;
}

/* Copies the token into `name`. */
static bool decode_name(parser *in) {
    if (in->now.length > KITHI_LONGEST_WORD)
        return passes_limit(in, "the bytes of a name", KITHI_LONGEST_WORD);
    const char *at = in->now.start;
    const char *end = at + in->now.length;
    const bool is_quoted = *at == '"';
    char *out = in->name;
    for (at += is_quoted; at < end && *at != '"';) {
        uint32_t byte = (unsigned char)*at++;
        if (byte == '.' && !is_quoted)
            return lacks(in, "members and dotted paths; write a/b, or put the name in quotes");
        if (byte == '\\') {
            byte = (unsigned char)*at++;
            if (byte != '"' && byte != '\\') byte = byte == 'x' ? read_digits(&at, 16, 2) : 0;
            if (!byte || byte > UINT8_MAX)
                return refuse(in, "the escapes are \\\", \\\\ and \\x01 to \\xff");
        }
        *out++ = (char)byte;
    }
    *out = '\0';
    return !is_quoted || at < end || refuse(in, "the quote is not closed by a straight \"");
}

/* These two leave the token for their callers to step over, and are null on failure. */
static kith_id look_up_type(parser *in) {
    const char *at = in->now.start;
    kith_id id = KITH_NULL;
    if (begins(at, "#t")) {
        at += 2;
        const uint32_t number = read_digits(&at, 10, 5);
        if (at == in->now.start + in->now.length && number < KITHI_FIRST_BUILT_IN &&
            kithi_type_of(&in->store->types, KITH_TYPE_ID(number)))
            return KITH_TYPE_ID(number);
    } else {
        if (*at == '$') return lacks(in, "a variable as a type or a relation");
        if (!is_at_name(in)) return expected(in, "expected a type");
        if (!decode_name(in)) return KITH_NULL;
        const kithi_type *type = kithi_type_named(&in->store->types, in->name);
        if (type) return type->desc.id;
        const int built_in = kithi_find_word(KITHI_BUILT_INS, in->name, strlen(in->name));
        if (built_in >= 0) return KITH_CHILD_OF + KITH_TYPE_ID(built_in);
        id = kithi_nearest_type(in->store, in->name);
    }
    fail(in, KITHI_FAULT_NO_SUCH_TYPE, NULL);
    in->fault->id = id;
    return KITH_NULL;
}

static kith_entity look_up_path(parser *in) {
    if (!decode_name(in)) return KITH_NULL;
    kith_entity parent = KITH_NULL;
    for (char *name = in->name;;) {
        const size_t length = strcspn(name, "/");
        const kith_entity child = kithi_child_named(in->store, parent, name, length);
        if (!child) {
            name[length] = '\0';
            fail(in, KITHI_FAULT_NO_SUCH_ENTITY, NULL);
            in->fault->entity = kithi_nearest_entity(in->store, parent, name);
        }
        if (!child || !name[length]) return child;
        parent = child;
        name += length + 1;
    }
}

/* A new variable gets the lowest free number, unless its name is a free number. */
static kith_entity look_up_var(parser *in) {
    const size_t length = in->now.length - 1;
    if (length > KITHI_LONGEST_VAR_NAME)
        return passes_limit(in, "the bytes of a variable's name", KITHI_LONGEST_VAR_NAME);
    char *name = memcpy(in->name, in->now.start + 1, length);
    name[length] = '\0';
    if (!length) return lacks(in, "`$` for a singleton; write #global");
    if (strpbrk(name, "./")) return lacks(in, "looking up a name from a variable");
    size_t var = kithi_var_named(in->var_names, name);
    if (var == KITH_MAX_VARS) {
        var = (size_t)(name[0] - '0');
        if (length > 1 || var >= KITH_MAX_VARS || in->var_names->of[var][0])
            var = kithi_var_named(in->var_names, "");
        if (var == KITH_MAX_VARS) return passes_limit(in, "variables", KITH_MAX_VARS);
        memcpy(in->var_names->of[var], name, length);
    }
    return KITH_VAR(var);
}

static kith_entity look_up_handle(const parser *in) {
    const char *at = in->now.start;
    const uint32_t slot = *at++ == '#' ? read_digits(&at, 10, 9) : UINT32_MAX;
    const uint32_t generation =
        slot < KITHI_MAX_SLOTS && *at++ == 'v' ? read_digits(&at, 10, 7) : UINT32_MAX;
    if (generation < KITHI_LAST_GENERATION && at == in->now.start + in->now.length &&
        (slot || generation))
        return kithi_entity(slot, generation);
    return expected(in, "expected an entity or a variable");
}

/* ---- The parts of a term ---- */

/* Reads an entity, a variable or $this. Null on failure. */
static kith_entity read_entity(parser *in) {
    if (place_in(in, "* _ ") >= 0) return lacks(in, "a wildcard in this place; write a variable");
    if (place_in(in, KITHI_FLAGS) >= 0) return lacks(in, "flags on a target");
    if (take(in, "$this ")) return KITH_THIS;
    if (take(in, "#global ")) return KITH_GLOBAL;
    const kith_entity entity = *in->now.start == '$' ? look_up_var(in)
                               : is_at_name(in)      ? look_up_path(in)
                                                     : look_up_handle(in);
    advance(in);
    return entity;
}

/* Reads `*` or `_`, if one is there. */
static bool take_wildcard(parser *in) {
    in->has_star |= place_in(in, "* ") >= 0;
    in->has_blank |= place_in(in, "_ ") >= 0;
    return take(in, "* _ ");
}

static bool read_type(parser *in, kith_term *term) {
    if (comes_before(in, "| "))
        return lacks(in, "and|, or|, not|, toggle|, auto_override|, and flags on a type");
    term->id = KITH_ANY_TYPE;
    if (take_wildcard(in)) return true;
    term->id = look_up_type(in);
    advance(in);
    return term->id != KITH_NULL;
}

/* Reads a pair's target, up to its parenthesis. */
static bool read_target(parser *in, kith_term *term) {
    const int wildcard = place_in(in, KITHI_WILDCARDS);
    const token written = in->now;
    const kith_entity target = take_wildcard(in)           ? KITH_ANY_TARGET
                               : take(in, KITHI_WILDCARDS) ? KITH_ANY_OBJECT + (unsigned)wildcard
                                                           : read_entity(in);
    if (!target) return false;
    if (target < KITH_GLOBAL) {
        in->now = written;
        return refuse(in, "generations start at 1");
    }
    term->id |= target;
    if (place_in(in, "| ") >= 0) return lacks(in, "flags on a target");
    return place_in(in, ", || ") < 0 || lacks(in, "several targets; write a term for each");
}

enum { SELF = 1, UP = 2, VIA = 4 }; /* a bit for each of KITHI_FLAGS */

/* Reads the relation after `up` or `via`, which `up` may leave out. */
static bool read_relation(parser *in, kith_term *term, unsigned flags) {
    term->via = KITH_CHILD_OF;
    if (flags == VIA || place_in(in, ", ) == != ") < 0) {
        term->via = look_up_type(in);
        if (!term->via) return false;
        const kith_type_desc *rules = &kithi_known_type(&in->store->types, term->via)->desc;
        if (!rules->exclusive || (flags != VIA && !rules->acyclic))
            return fail(in, KITHI_FAULT_TEXT_RELATION, NULL);
        advance(in);
    }
    if (flags != VIA) term->via = flags == UP ? KITH_UP(term->via) : KITH_SELF_OR_UP(term->via);
    return true;
}

/* Reads an entity, flags, or both: `$task|self|up LocatedIn`. */
static bool read_source(parser *in, kith_term *term) {
    if (place_in(in, ") ") >= 0) return lacks(in, "a term without a source");
    if (place_in(in, KITHI_FLAGS) < 0) {
        term->from = read_entity(in);
        if (!term->from) return false;
        if (term->from == KITH_THIS) term->from = KITH_NULL;
        if (!take(in, "| ")) return true;
    }
    unsigned flags = 0;
    do {
        const int flag = place_in(in, KITHI_FLAGS);
        if (flag < 0) return expected(in, "expected self, up or via");
        flags |= 1U << flag;
        if (1 << flag > VIA) return lacks(in, "cascade and desc; write up, and set order_by_depth");
        if (flags > SELF && term->from && !kithi_is_operand(term->from))
            return lacks(in, "up or via from a fixed entity; start from a variable that equals it");
        if (flags > VIA) return refuse(in, "via goes with no other flag");
        advance(in);
    } while (take(in, "| "));
    in->has_self = flags == SELF;
    return in->has_self || read_relation(in, term, flags);
}

/* Reads `T`, `T(source)`, `T(source, target)` or `(T, target)`. */
static bool read_id(parser *in, kith_term *term) {
    const bool is_pair = take(in, "( ");
    if (!read_type(in, term)) return false;
    if (!is_pair && !take(in, "( ")) return true;
    if (!is_pair && !read_source(in, term)) return false;
    if (take(in, ", ")) {
        if (!read_target(in, term)) return false;
    } else if (is_pair) {
        return expected(in, "expected a comma and a target");
    }
    return take(in, ") ") || expected(in, "expected )");
}

static bool read_comparison(parser *in, kith_term *term) {
    if (!read_source(in, term)) return false;
    if (place_in(in, "!= ") >= 0) {
        if (term->match) return refuse(in, "!= goes with no other operator");
        term->match = KITH_WITHOUT;
    }
    if (!take(in, "== != ")) return expected(in, "expected == or !=");
    const kith_entity right = read_entity(in);
    term->id = KITH_PAIR(KITH_EQUALS, right);
    return right != KITH_NULL;
}

/* Reads what follows a `[`. */
static bool read_brackets(parser *in, kith_term *term) {
    do {
        const int access = place_in(in, KITHI_ACCESSES);
        if (take(in, "changed ")) {
            term->changed = true;
        } else if (take(in, "any ")) {
            term->match = KITH_ANY_OF;
        } else if (access >= 0 && !term->access) {
            term->access = (kith_access)(access > KITH_FILTER ? access - 2 : access);
            advance(in);
        } else {
            return expected(in, "expected one of in, out, inout and none, or changed");
        }
    } while (take(in, ", "));
    return take(in, "] ") || expected(in, "expected ]");
}

/* ---- Terms ---- */

/* Gives a term the access with which it matches what it does in flecs. There `*` always gives each
 * of its matches, and a term sees inherited values unless it says `self`. */
static bool settle_access(const parser *in, kith_term *term) {
    const bool is_negated = term->match == KITH_WITHOUT;
    if (in->has_star && !is_negated) {
        if (kithi_spans_types(term->id) || term->from || term->via || term->match == KITH_ANY_OF)
            return lacks(in, "`*` as a type, with a source or with ||; write _ or a variable");
        if (term->access == KITH_FILTER) term->access = KITH_READ;
    }
    if (in->has_blank) {
        if (term->access && term->access != KITH_FILTER)
            return refuse(in, "`_` gives no value to read or write");
        term->access = KITH_FILTER;
    }
    const kithi_inheritance inheritance = kithi_inheritance_of(in->store, term);
    if (inheritance == KITHI_NOTHING_TO_INHERIT) return true;
    if (!in->has_self) {
        if (!term->access && inheritance == KITHI_WRITES_OWN) term->access = KITH_READ;
        return true;
    }
    if (is_negated || (term->access && term->access != KITH_WRITE))
        return lacks(in, "self with !, [in] or [none], for an inheritable type");
    if (inheritance == KITHI_SEES_INHERITED) term->access = KITH_WRITE;
    return true;
}

/* Reads a term, and leaves in `whole` where it stands, up to the token after it. */
static KITHI_NOINLINE bool read_term(parser *in, kith_term *term, bool is_joined, token *whole) {
    *whole = in->now;
    in->has_star = in->has_blank = in->has_self = false;
    if (take(in, "[ ") && !read_brackets(in, term)) return false;
    const bool is_grouped = is_joined || term->match == KITH_ANY_OF;
    term->match = take(in, "! ") ? KITH_WITHOUT : take(in, "? ") ? KITH_OPTIONAL : KITH_WITH;
    if (!in->now.length || place_in(in, ", || ") >= 0) return expected(in, "expected a term");
    const bool compares = comes_before(in, *in->now.start == '$' ? "== != ~= | " : "== != ~= ");
    if (!(compares ? read_comparison(in, term) : read_id(in, term))) return false;
    if (in->now.length && place_in(in, ", || ") < 0) return expected(in, "expected a comma or ||");

    const token next = in->now;
    const bool is_any_of = is_grouped || place_in(in, "|| ") >= 0;
    whole->length = (size_t)(next.start - whole->start);
    while ((unsigned char)whole->start[whole->length - 1] <= ' ') whole->length--;
    in->now = *whole;
    if (is_any_of && term->match) return refuse(in, "a term beside || takes no !, ? or !=");
    if (is_any_of) term->match = KITH_ANY_OF;
    const bool is_settled = settle_access(in, term);
    in->now = next;
    return is_settled;
}

/* Reads all the terms, and leaves in `joined` those that come after a `||`. */
static KITHI_NOINLINE bool read_terms(parser *in, kith_term *terms, token *places,
                                      uint32_t *joined) {
    advance(in);
    bool has_all = false;
    uint32_t count = 0;
    for (bool is_joined = false; in->now.length || is_joined || !(count || has_all);) {
        if (!is_joined && take(in, "#all ")) {
            has_all = true;
            if (in->now.length && !take(in, ", ")) return expected(in, "expected a comma");
            continue;
        }
        if (count == KITH_MAX_TERMS) return passes_limit(in, "terms", KITH_MAX_TERMS);
        if (!read_term(in, &terms[count], is_joined, &places[count])) return false;
        *joined |= (uint32_t)is_joined << count++;
        is_joined = place_in(in, "|| ") >= 0;
        advance(in);
    }
    const uint32_t term = has_all ? KITHI_NONE : kithi_find_disagreement(terms, count, *joined);
    if (term == KITHI_NONE) return true;
    in->now = places[term == count ? 0 : term];
    return lacks(in, term == count ? "a query without $this; begin with `#all,` to pair every "
                                     "entity with its answers"
                                   : "a variable that only some matches set; bind it in an "
                                     "earlier term");
}

bool kithi_compile_text(const kithi_store *store, const kith_query_desc *desc, kithi_plan *plan,
                        kithi_var_names *var_names, kithi_fault *fault) {
    if (kithi_count_terms(desc))
        return KITHI_FAIL(fault, KITHI_FAULT_BAD_ARGUMENT, .text = "give terms or text, not both");
    for (size_t length = 0; desc->text[length]; length++) {
        if (length == KITH_MAX_QUERY_TEXT)
            return KITHI_FAIL(fault, KITHI_FAULT_LIMIT, .text = "the bytes of a query's text",
                              .number = KITH_MAX_QUERY_TEXT);
    }
    memset(var_names, 0, sizeof *var_names);
    parser in = {.now = {desc->text, 0},
                 .store = store,
                 .fault = fault,
                 .text = desc->text,
                 .var_names = var_names};
    kith_query_desc parsed = *desc;
    token places[KITH_MAX_TERMS] = {0};
    uint32_t joined = 0;
    if (!read_terms(&in, parsed.terms, places, &joined)) return false;
    if (kithi_compile(store, &parsed, ~joined, plan, fault)) return true;

    if (fault->code != KITHI_FAULT_BAD_TERM) return false;
    in.now = places[fault->number];
    return refuse(&in, fault->text);
}
