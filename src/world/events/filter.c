#include "world/events/filter.h"

#include "query/compile/plan.h"
#include "storage/access.h"
#include "storage/check_ids.h"

/* What keeps a term from being an observer's; NULL if nothing does. */
static const char *flaw_of(const kith_term *term) {
    if (!term->id) return "its id is null; was its type registered?";
    if ((unsigned)term->match > KITH_ANY_OF) return "its match is not a kith_match";
    if ((unsigned)term->access > KITH_FILTER) return "its access is not a kith_access";
    if (term->changed) return "an observer's term cannot be `changed`; observe KITH_ON_SET";
    const bool looks_elsewhere = term->via || (term->from && term->from != KITH_THIS) ||
                                 kithi_is_operand(kith_id_target(term->id)) ||
                                 kith_id_type(term->id) == KITH_EQUALS;
    return looks_elsewhere ? "an observer's term is about the entity itself, so it cannot have "
                             "`via`, `from`, a variable or KITH_EQUALS"
                           : NULL;
}

static void add_id(kithi_filter *filter, kith_id id, bool is_excluded, bool ends_clause) {
    filter->excluded |= (uint32_t)is_excluded << filter->count;
    filter->clause_ends |= (uint32_t)ends_clause << filter->count;
    filter->requires_an_id |= !is_excluded;
    filter->types |= kithi_type_bits(id);
    filter->ids[filter->count++] = id;
}

KITHI_COLD bool kithi_compile_filter(const kithi_store *store, const kith_term *terms, size_t count,
                                     kithi_filter *filter, kithi_fault *fault) {
    *filter = (kithi_filter){.is_given = count > 0};
    if (count > KITH_MAX_TERMS)
        return KITHI_FAIL(fault, KITHI_FAULT_LIMIT, .text = "an observer's terms",
                          .number = KITH_MAX_TERMS);
    unsigned skips = count ? KITHI_HIDE_DISABLED | KITHI_HIDE_PREFAB : 0;
    for (size_t i = 0; i < count; i++) {
        const kith_term *term = &terms[i];
        const char *flaw = flaw_of(term);
        if (flaw) return KITHI_FAIL(fault, KITHI_FAULT_BAD_TERM, .number = i, .text = flaw);
        if (!kithi_check_id(store, term->id, KITHI_PATTERNS, fault)) return false;
        skips &= ~(unsigned)kithi_hiding_of(
            kith_id_target(term->id) == KITH_ANY ? kith_id_type(term->id) : term->id);
        const bool group_goes_on =
            term->match == KITH_ANY_OF && i + 1 < count && terms[i + 1].match == KITH_ANY_OF;
        if (term->match != KITH_OPTIONAL)
            add_id(filter, term->id, term->match == KITH_WITHOUT, !group_goes_on);
    }
    if (skips & KITHI_HIDE_DISABLED) add_id(filter, KITH_DISABLED, true, true);
    if (skips & KITHI_HIDE_PREFAB) add_id(filter, KITH_PREFAB, true, true);
    return true;
}

bool kithi_filter_holds(const kithi_filter *filter, const kithi_aspect *aspect) {
    const kithi_store *store = aspect->store;
    const kithi_record *record = kithi_record_of(&store->entities, aspect->entity);
    const unsigned hidden = kithi_table_of(store, record)->hidden;
    for (uint32_t i = 0; i < filter->count; i++) {
        const kith_id id = filter->ids[i];
        const kithi_type *type = kithi_simple_type(store, id);
        bool has = false;
        if (kithi_type_bits(id) & aspect->types) {
            has = aspect->has(aspect, id);
        } else if (id == KITH_DISABLED || id == KITH_PREFAB) {
            has = hidden & kithi_hiding_of(id);
        } else {
            has = (type ? kithi_locate(store, record, aspect->entity, type, id)
                        : kithi_find(store, aspect->entity, id))
                      .column != NULL;
        }
        if (has != (filter->excluded >> i & 1)) {
            while (!(filter->clause_ends >> i & 1)) i++;
        } else if (filter->clause_ends >> i & 1) {
            return false;
        }
    }
    return !(hidden & KITHI_HIDE_ALWAYS);
}
