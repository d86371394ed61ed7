/* A plan: a query's descriptor, checked, and compiled to steps over registers.
 *
 * A register holds an entity for each position of a block. The first holds the visited entities,
 * the next eight the variables, and each of the others the targets of one of those in a relation. A
 * step fills such a register, answers one term on a register, or drops positions. run/resolver.h
 * carries the steps out. The variables are filled by moves, which run/join.h chooses for each run.
 */
#ifndef KITHI_QUERY_COMPILE_PLAN_H
#define KITHI_QUERY_COMPILE_PLAN_H

#include "base/arithmetic.h"
#include "query/compile/sort_key.h"
#include "storage/access.h"
#include "storage/tables/table.h"

#include <kith/iter.h>

/* A set of terms has a bit for each. These two stand for conditions that no term states. */
enum {
    KITHI_VISIBLE = 1 << KITH_MAX_TERMS, /* the entity is not disabled, a prefab or hidden */
    KITHI_DUE = KITHI_VISIBLE << 1,      /* its table has changed: see changes/by_table.h */
    KITHI_ALL_TERMS = KITHI_VISIBLE - 1
};

/* The uses that a term allows, as bits. */
enum {
    KITHI_READS_COLUMN = 1 << KITH_USE_COLUMN,
    KITHI_WRITES_COLUMN = 1 << KITH_USE_COLUMN_MUT,
    KITHI_READS_SINGLE = 1 << KITH_USE_SINGLE,
    KITHI_WRITES_SINGLE = 1 << KITH_USE_SINGLE_MUT,
    KITHI_WRITES = KITHI_WRITES_COLUMN | KITHI_WRITES_SINGLE
};

typedef enum kithi_op {
    KITHI_FOLLOW,     /* fills the register with the targets of those in another */
    KITHI_LOCATE,     /* finds the table and row of each entity in the register */
    KITHI_IN_TABLE,   /* answers a term from those tables */
    KITHI_IN_SET,     /* answers a plain component from its sparse set */
    KITHI_SEARCH,     /* answers any other term, from all that each entity has */
    KITHI_TRAVERSE,   /* answers one that may look further than that: see graph/traverse.h */
    KITHI_CONSTANT,   /* repeats the one answer of a `from` term */
    KITHI_TEST_TABLE, /* drops the positions that are not KITHI_VISIBLE, or not KITHI_DUE */
    KITHI_TEST_GROUP  /* drops those that have none of a group of KITH_ANY_OF terms */
} kithi_op;

typedef struct kithi_step {
    uint32_t terms; /* those that it serves: a run leaves it out unless it asks for one of them */
    uint8_t op;     /* a kithi_op */
    uint8_t reg;
} kithi_step;

/* How a register's entities are reached from an operand's. */
typedef struct kithi_hop {
    const kithi_type *relation;
    const kithi_pair_pool *pool; /* of its pairs or shares; NULL if they are in tables */
    uint32_t operand;
} kithi_hop;

/* How far a relation is followed. */
typedef enum kithi_reach { KITHI_ONE_HOP, KITHI_SOME_HOPS, KITHI_ANY_HOPS } kithi_reach;

typedef struct kithi_term {
    kith_id id;
    const kithi_type *type; /* NULL for KITH_ANY_TYPE */
    const kithi_type *via;
    kith_entity from;
    uint32_t types[KITH_USES]; /* for its binding */
    uint16_t uses;             /* as they would be in batches of columns */
    uint8_t index;             /* among the terms */
    uint8_t reg;               /* that it is answered on */
    uint8_t match, access;     /* as given */
    uint8_t reach;             /* of `via`: a kithi_reach */
    bool inherits, is_transitive;
} kithi_term;

static inline bool kithi_is_equality(const kithi_term *term) {
    return kith_id_type(term->id) == KITH_EQUALS;
}

static inline bool kithi_targets_this(const kithi_term *term) {
    return kith_id_target(term->id) == KITH_THIS;
}

/* Whether the term starts to look on its source's target. */
static inline bool kithi_skips_source(const kithi_term *term) {
    return term->via && term->reach != KITHI_ANY_HOPS;
}

/* The KITHI_HIDE_ bit of the tag that a term names, if it does. */
uint8_t kithi_hiding_named_by(const kithi_term *term);

/* As kith_term::via has it. */
kith_id kithi_via_of(const kithi_term *term);

/* The operands are the visited entity, which is number 0, and the variables. Each has the
 * register of its number. */
enum { KITHI_OPERANDS = 1 + KITH_MAX_VARS };

static inline uint32_t kithi_operand_number(kith_entity operand) {
    return (uint32_t)(operand - KITH_THIS);
}

static inline bool kithi_is_operand(kith_entity entity) {
    return entity - KITH_THIS < KITHI_OPERANDS;
}

/* As a set of one; empty for anything else. */
static inline uint32_t kithi_operand_bit(kith_entity entity) {
    return kithi_is_operand(entity) ? 1U << kithi_operand_number(entity) : 0;
}

static inline kith_entity kithi_source_of(const kithi_term *term) {
    return term->from ? term->from : KITH_THIS;
}

static inline uint32_t kithi_operands_of(const kithi_term *term) {
    return kithi_operand_bit(kithi_source_of(term)) | kithi_operand_bit(kith_id_target(term->id));
}

static inline bool kithi_has_wildcard(kith_id id) {
    return kithi_spans_types(id) || kith_id_target(id) >= KITH_ANY_OBJECT;
}

/* What an entity needs among its own ids to have the term's. */
static inline kith_id kithi_own_pattern(const kithi_term *term) {
    return term->is_transitive || kithi_is_operand(kith_id_target(term->id))
               ? KITH_PAIR(kith_id_type(term->id), KITH_ANY_TARGET)
               : term->id;
}

typedef enum kithi_direction {
    KITHI_TO_TARGETS,
    KITHI_TO_SOURCES,
    KITHI_TO_TABLES /* to the numbers of the sources' tables, for a term without `via` */
} kithi_direction;

/* The inputs of a move that are no operand: the term's other end, and none, which makes a scan. */
enum { KITHI_FROM_CONSTANT = KITHI_OPERANDS, KITHI_FROM_ALL };

/* One way for a required term to list the values of an operand. */
typedef struct kithi_move {
    uint8_t term;
    uint8_t direction; /* a kithi_direction */
    uint8_t input, output;
} kithi_move;

enum {
    KITHI_MOST_REGISTERS = KITHI_OPERANDS + KITH_MAX_TERMS,
    KITHI_MOST_GROUPS = KITH_MAX_TERMS / 2,
    KITHI_MOST_MOVES = 3 * KITH_MAX_TERMS,
    /* Three for each term, two for the visited entity, and one for each variable and each group.
     * The terms that bind variables are in no group, which leaves at most 62. */
    KITHI_MOST_STEPS = 64,
    KITHI_ALL_HIDING = KITHI_HIDE_DISABLED | KITHI_HIDE_PREFAB | KITHI_HIDE_ALWAYS
};

typedef struct kithi_plan {
    /* Sets of terms: by what they ask, */
    uint32_t required, excluded;
    uint32_t grouped;    /* in a group of two or more KITH_ANY_OF terms */
    uint32_t enumerated; /* wildcards that visit an entity once for each match */
    uint32_t changed;
    /* by where they are answered, */
    uint32_t fixed;     /* once, on their `from` */
    uint32_t in_table;  /* in the entity's own table */
    uint32_t by_table;  /* alike for a whole table: all those, and `via` a relation in tables */
    uint32_t traversed; /* by a KITHI_TRAVERSE step */
    uint32_t joined;    /* once their variables have values */
    uint32_t remote;    /* those two's conditions, with their groups: no journal can follow them */
    uint32_t hinted;    /* remote and required, yet a table can be ruled out for them */
    uint32_t keyed;     /* required, and there only in tables with their kithi_own_pattern() */
    uint32_t drivers;   /* required and sparse, so that they can list their entities */
    /* and by what they give. */
    uint32_t columns, singles; /* values of the entity's own, and of another; tags give neither */
    uint32_t either;           /* columns that are single values where they are inherited */
    uint32_t writes;
    uint32_t owned;   /* an owner, even of a tag */
    uint32_t varying; /* an id that differs between matches, or is absent from some */

    uint32_t registers; /* those that it uses, a bit for each */
    uint8_t variable_skips[KITHI_OPERANDS];
    uint64_t inward_moves; /* a bit for each that leads towards the visited entity */

    uint64_t type_mask;     /* the bits that a table's mask needs, for the required terms in it */
    uint64_t cutting_steps; /* a bit for each step that can tell where a batch of columns ends */
    uint8_t skips;          /* KITHI_HIDE_ bits */
    bool gathers;
    bool is_exact;
    bool tracks_entities;         /* it has `changed` terms, and a tracker: see changes/tracker.h */
    const kithi_type *ordered_by; /* or NULL */
    kithi_sort_key sort;

    uint32_t term_count, group_count, hop_count, step_count, move_count;
    kithi_term terms[KITH_MAX_TERMS];
    uint32_t groups[KITHI_MOST_GROUPS];
    kithi_hop hops[KITH_MAX_TERMS];     /* of the registers after the operands' */
    kithi_step steps[KITHI_MOST_STEPS]; /* the cheaper ones first */
    kithi_move moves[KITHI_MOST_MOVES]; /* in an order that owes nothing to that of the terms */
} kithi_plan;

/* A term as the descriptor had it. */
kith_term kithi_given_term(const kithi_plan *plan, uint32_t index);

static inline const kithi_hop *kithi_hop_to(const kithi_plan *plan, uint32_t reg) {
    return &plan->hops[reg - KITHI_OPERANDS];
}

/* The variables, a bit for each, as KITH_VAR() numbers them. */
static inline uint8_t kithi_variables_of(const kithi_plan *plan) {
    return (uint8_t)(plan->registers >> 1);
}

static inline bool kithi_has_order(const kithi_plan *plan) {
    return plan->ordered_by || plan->sort.term;
}

/* Whether it has `changed` terms, and no tracker: see changes/by_table.h. */
static inline bool kithi_flags_tables(const kithi_plan *plan) {
    return plan->changed && !plan->tracks_entities;
}

/* The terms that can make an entity fail to match. */
static inline uint32_t kithi_conditions(const kithi_plan *plan) {
    return plan->required | plan->excluded | plan->grouped;
}

/* The conditions that all the entities in an ordered query's index meet. */
static inline uint32_t kithi_indexed_terms(const kithi_plan *plan) {
    return (kithi_conditions(plan) & ~plan->remote) | plan->sort.term;
}

/* With nothing required of an entity itself, any spawn may match. */
static inline bool kithi_may_match_any_spawn(const kithi_plan *plan) {
    return !(plan->required & ~(plan->fixed | plan->remote));
}

/* A term's group; else the term, as a set of one. */
static inline uint32_t kithi_group_of(const kithi_plan *plan, uint32_t index) {
    uint32_t i = 0;
    if (!(plan->grouped >> index & 1)) return 1U << index;
    while (!(plan->groups[i] >> index & 1)) i++;
    return plan->groups[i];
}

/* Whether a run by tables would have whole tables as its batches. */
static inline bool kithi_has_whole_tables(const kithi_plan *plan) {
    return plan->by_table == (1U << plan->term_count) - 1 && !plan->gathers;
}

/* The steps that serve any of these terms, a bit for each. */
uint64_t kithi_steps_for(const kithi_plan *plan, uint32_t terms);

/* Whether an entity could still match, when the terms in `known` have been answered and those in
 * `present` were found. */
bool kithi_plan_may_accept(const kithi_plan *plan, uint32_t present, uint32_t known);

/* Whether some entity of the table could match. */
bool kithi_plan_admits(const kithi_plan *plan, const kithi_table *table);

/* Whether the plan writes values of an id's type. */
bool kithi_plan_writes(const kithi_plan *plan, kith_id id);

#endif
