/** @file
 * kith::query, and the conditions that it shares with systems. */
#ifndef KITH_CPP_QUERY_HPP
#define KITH_CPP_QUERY_HPP

#include <kith/cpp/parameter.hpp>

namespace kith {

/** @cond PRIVATE */
namespace detail {

inline bool is_sorted(const kith_query_desc &desc) {
    return desc.sort.member != nullptr || desc.sort.compare != nullptr;
}

inline bool has_variable(const kith_term &term) {
    return term.from - KITH_VAR(0) < KITH_MAX_VARS ||
           kith_id_target(term.id) - KITH_VAR(0) < KITH_MAX_VARS;
}

inline bool reads_inheritable_column(kith_world *world, const kith_term &term) {
    const bool is_column = (term.from | term.via | kith_id_target(term.id)) == KITH_NULL;
    return is_column && term.access == KITH_READ && kith_type_info(world, term.id)->inheritable;
}

/* Whether columns would come in short runs: with variables, for shared objects, in an order, for
 * exact changes, through a sparse relation, or where a sparse type is joined with another. */
inline bool should_gather(kith_world *world, const kith_query_desc &desc, size_t term_count) {
    bool has_sparse = false;
    size_t own_terms = 0;
    for (const kith_term *term = desc.terms; term != desc.terms + term_count; term++) {
        if (has_variable(*term)) return true;
        const kith_id its_type = kith_id_type(term->id);
        if (term->from || its_type == KITH_ANY_TYPE || its_type == KITH_EQUALS) continue;
        const kith_type_desc *type =
            kith_type_info(world, term->via ? kith_id_type(term->via) : its_type);
        const bool is_sparse = type != nullptr && type->storage == KITH_STORAGE_SPARSE;
        if (is_sparse && (term->via || kith_id_target(term->id) || type->shared)) return true;
        has_sparse = has_sparse || is_sparse;
        own_terms++;
    }
    return (has_sparse && own_terms > 1) || desc.order_by_depth != KITH_NULL || is_sorted(desc) ||
           desc.exact;
}

/* The terms and the order that were asked for beside a function's own terms. */
class conditions {
  public:
    explicit conditions(kith_world *of) : home(of) {
    }
    kith_world *world() const {
        return home;
    }

    bool is_empty() const {
        return count == 0 && !has_text && asked.order_by_depth == KITH_NULL;
    }

    /* A null id is a type that could not be had, which has been reported. */
    void add(kith_term term) {
        has_failed = has_failed || term.id == KITH_NULL;
        if (count < KITH_MAX_TERMS) asked.terms[count] = term;
        count++;
    }
    void add(kith_id id, kith_match match, kith_access access = KITH_FILTER, bool changed = false) {
        add({id, match, match == KITH_WITHOUT ? KITH_ACCESS_DEFAULT : access, KITH_NULL, KITH_NULL,
             changed});
    }
    /* A null source would mean the visited entity. */
    void set_source(kith_entity source) {
        if (!source) refuse("the source of a term is the null entity");
        last_term().from = source;
    }
    void climb(kith_id relation, kith_id via) {
        has_failed = has_failed || relation == KITH_NULL;
        last_term().via = via;
    }
    void set_text(std::string given) {
        text = std::move(given);
        has_text = true;
    }
    /* Adjacent groups would be one, so a term that says nothing parts them. */
    void begin_group() {
        if (count && count <= KITH_MAX_TERMS && asked.terms[count - 1].match == KITH_ANY_OF)
            add(asked.terms[count - 1].id, KITH_OPTIONAL);
    }
    void order_by_depth(kith_id relation) {
        has_failed = has_failed || relation == KITH_NULL;
        asked.order_by_depth = relation;
    }
    void make_exact() {
        asked.exact = true;
    }
    void sort(kith_id key, kith_sort by) {
        asked.sort = by;
        asked.sort.term = count;
        add(key, KITH_WITH, KITH_READ);
    }

    /* Makes the descriptor, with the terms of a row first, and any text of its in `whole_text`.
     * False on failure, which is reported. */
    template <class Row>
    bool describe(kith_query_desc &desc, layout &terms, std::string &whole_text) const {
        Row::make_terms(home, desc.terms);
        return append_to(desc, Row::term_count, terms) &&
               (!has_text || turn_into_text(desc, terms, whole_text));
    }

  private:
    void refuse(const char *reason) {
        has_failed = true;
        kith_report(home, KITH_ERR_ARGUMENT, "kith::query", reason);
    }

    /* Without one, the query fails, so it does not matter which is changed. */
    kith_term &last_term() {
        if (count == 0) refuse("from(), up() and self_or_up() follow a with() or a without()");
        return asked.terms[count && count <= KITH_MAX_TERMS ? count - 1 : 0];
    }

    /* A descriptor has either terms or text, so the terms become the text's first line. */
    bool turn_into_text(kith_query_desc &desc, layout &terms, std::string &whole_text) const {
        if (desc.terms[0].id) {
            for (const kith_term &term : desc.terms) {
                if (!has_variable(term)) continue;
                kith_report(home, KITH_ERR_ARGUMENT, "kith::query",
                            "with text(), only the terms of the text can have variables");
                return false;
            }
            kith_query *const typed = kith_query_new(home, &desc);
            if (!typed) return false;
            whole_text =
                text_of([&](char *out, size_t room) { return kith_query_text(typed, out, room); }) +
                ",\n";
            kith_query_free(typed);
            for (kith_term &term : desc.terms) term = {};
        }
        desc.text = whole_text.append(text).c_str();
        if (text.find('$') != std::string::npos) terms.is_gathered = desc.gather = true;
        if (desc.gather) terms.inheriting = 0;
        return true;
    }
    bool append_to(kith_query_desc &desc, size_t first, layout &terms) const {
        if (first + count > KITH_MAX_TERMS) {
            kith_report(home, KITH_ERR_LIMIT, "kith::query",
                        "it has more than KITH_MAX_TERMS terms");
            return false;
        }
        for (size_t i = 0; i < first; i++) {
            terms.ids[i] = desc.terms[i].id;
            if (!terms.ids[i]) return false;
        }
        if (has_failed) return false;
        for (size_t i = 0; i < count; i++) desc.terms[first + i] = asked.terms[i];
        desc.order_by_depth = asked.order_by_depth;
        desc.sort = asked.sort;
        desc.exact = asked.exact;
        if (is_sorted(desc)) desc.sort.term += first;
        terms.is_gathered = desc.gather = should_gather(home, desc, first + count);
        terms.inheriting = 0;
        for (size_t i = 0; i < first && !desc.gather; i++) {
            if (reads_inheritable_column(home, desc.terms[i])) terms.inheriting |= 1U << i;
        }
        return true;
    }

    kith_world *home;
    kith_query_desc asked{};
    size_t count = 0;
    std::string text;
    bool has_text = false, has_failed = false;
};

template <class T> int compare_by(const void *a, const void *b, void *ctx) noexcept {
    const auto less = reinterpret_cast<bool (*)(const T &, const T &)>(ctx);
    if (less(*static_cast<const T *>(a), *static_cast<const T *>(b))) return -1;
    return less(*static_cast<const T *>(b), *static_cast<const T *>(a));
}

} // namespace detail
/** @endcond */

/** What narrows and orders a query or a system. Each call returns its `Builder`, so they chain.
 * None gives the function an argument. */
template <class Builder> class filters {
  public:
    /** Needs a component, or a pair: `with<Enemy>()`, `with<Likes>(bob)`. */
    template <class T> Builder &with(pair_target target = {}) {
        edit().add(target.of(id<T>()), KITH_WITH);
        return self();
    }
    /** Excludes a component, or a pair. */
    template <class T> Builder &without(pair_target target = {}) {
        edit().add(target.of(id<T>()), KITH_WITHOUT);
        return self();
    }
    /** Makes the term before it one about a kith::var or another entity: `with<Enemy>().from(x)`.
     */
    Builder &from(handle source) {
        edit().set_source(source.id());
        return self();
    }
    /** Makes the term before it one about the entities above, by an exclusive, acyclic relation. */
    template <class Relation = child_of> Builder &up() {
        edit().climb(id<Relation>(), KITH_UP(id<Relation>()));
        return self();
    }
    /** up(), starting with the entity itself. */
    template <class Relation = child_of> Builder &self_or_up() {
        edit().climb(id<Relation>(), KITH_SELF_OR_UP(id<Relation>()));
        return self();
    }
    /** Needs two to be the same entity. Each is a kith::var, kith::visited() or an entity. */
    Builder &equal(handle one, handle other) {
        edit().add(kith_pair(KITH_EQUALS, other.id()), KITH_WITH);
        return from(one);
    }
    /** Needs them to be different entities. */
    Builder &differ(handle one, handle other) {
        edit().add(kith_pair(KITH_EQUALS, other.id()), KITH_WITHOUT);
        return from(one);
    }
    /** Adds terms as text, in place of any earlier text: see kith_query_desc::text. Its types must
     * be registered by then. The other terms come before it, as a line of their own, and can have
     * no variables. Its first variable is `kith::var<0>`, and so on. */
    Builder &text(std::string terms) {
        edit().set_text(std::move(terms));
        return self();
    }
    /** Needs at least one of these components. */
    template <class... Types> Builder &any_of() {
        edit().begin_group();
        (edit().add(id<Types>(), KITH_ANY_OF), ...);
        return self();
    }
    /** Also visits entities with kith::disabled or kith::prefab, which are otherwise skipped. */
    template <class Tag> Builder &including() {
        edit().add(id<Tag>(), KITH_OPTIONAL);
        return self();
    }
    /** Visits only where `T` may have changed since the last run: see kith_term::changed. So it is
     * for a system, or a query that is kept. */
    template <class T> Builder &changed() {
        edit().add(id<T>(), KITH_WITH, KITH_READ, true);
        return self();
    }
    /** Also visits where the `T` of the parent, or of another relation's target, may have changed.
     * The entity need not have a target. */
    template <class T, class Relation = child_of> Builder &changed_via() {
        edit().add(id<T>(), KITH_OPTIONAL, KITH_READ, true);
        edit().climb(id<Relation>(), id<Relation>());
        return self();
    }
    /** Narrows those two to the values that really differ: see kith_query_desc::exact. */
    Builder &exact() {
        edit().make_exact();
        return self();
    }
    /** Any term of the C interface. */
    Builder &term(const kith_term &given) {
        edit().add(given);
        return self();
    }

    /** Visits parents before their children, or the targets of another relation before its sources.
     */
    template <class Relation = child_of> Builder &by_depth() {
        edit().order_by_depth(id<Relation>());
        return self();
    }
    /** Sorts by a described number of `T`, such as "z" or "at.z". The text must outlast the
     * builder. */
    template <class T> Builder &sort(const char *member, bool descending = false) {
        edit().sort(id<T>(), {0, member, nullptr, nullptr, descending});
        return self();
    }
    /** Sorts by a function, or a lambda without captures, that neither throws nor calls the world.
     */
    template <class T> Builder &sort(detail::named<bool (*)(const T &, const T &)> less) {
        edit().sort(id<T>(),
                    {0, nullptr, detail::compare_by<T>, reinterpret_cast<void *>(less), false});
        return self();
    }

    /** @cond PRIVATE */
  protected:
    explicit filters(kith_world *world) : own(world) {
    }
    const detail::conditions &asked() const {
        return own;
    }

  private:
    template <class T> kith_id id() const {
        return detail::id_of<T>(own.world());
    }
    Builder &self() {
        return static_cast<Builder &>(*this);
    }
    detail::conditions &edit() {
        self().forget();
        return own;
    }

    detail::conditions own;
    /** @endcond */
};

/** @cond PRIVATE */
namespace detail {

/* The items that give the function an argument, and then the required tags, which give none. */
template <class Valued, class Tags, class... Rest> struct split_tags {
    using valued = Valued;
    using tags = Tags;
};
template <class... Valued, class... Tags, class Next, class... Rest>
struct split_tags<types<Valued...>, types<Tags...>, Next, Rest...>
    : std::conditional_t<is_tag<Next>(),
                         split_tags<types<Valued...>, types<Tags..., Next>, Rest...>,
                         split_tags<types<Valued..., Next>, types<Tags...>, Rest...>> {};

/* A query of the C interface, which is made when it is first needed. A copy makes its own. */
class lazy_query {
  public:
    lazy_query() = default;
    lazy_query(const lazy_query & /*other*/) {
    }
    lazy_query(lazy_query &&other) noexcept
        : query(std::exchange(other.query, nullptr)), terms(other.terms) {
    }
    lazy_query &operator=(lazy_query other) noexcept {
        std::swap(query, other.query);
        terms = other.terms;
        return *this;
    }
    ~lazy_query() {
        kith_query_free(query);
    }

    template <class Row> kith_query *get(const conditions &asked) {
        if (query) return query;
        kith_query_desc desc{};
        std::string text;
        if (asked.describe<Row>(desc, terms, text)) query = kith_query_new(asked.world(), &desc);
        return query;
    }
    const layout &its_terms() const {
        return terms;
    }

  private:
    kith_query *query = nullptr;
    layout terms{};
};

} // namespace detail
/** @endcond */

/** A query, from world::query(). `Items` are what it visits: `T` to write, `const T` to read, a
 * pointer to either for one that may be absent, or one of the classes of parameter.hpp.
 *
 * It is made in the world when it is first used, and freed with this object, which must not outlast
 * the world. One that is kept is quicker from its second run on. A copy starts afresh. */
template <class... Items> class query : public filters<query<Items...>> {
    /** @cond PRIVATE */
    using split = detail::split_tags<detail::types<>, detail::types<>, Items...>;
    using items = typename split::valued;
    /** @endcond */

  public:
    /** A query of a C world. */
    explicit query(kith_world *of) : filters<query>(of) {
        require(typename split::tags());
    }

    /** Calls `function` for each match, with an argument for each of the items but the tags, and
     * the entity first if it takes that. With no items, its parameters give them. Changes are
     * queued until the loop ends, which it does in order if `function` throws. Returns as
     * kith_query_run() does. */
    template <class F> kith_status each(F function) const {
        return dispatch<false>(function, items());
    }
    /** each(), on the world's threads, by the rules of parallel.h. After an exception the other
     * batches still run, and then one of the exceptions is thrown. */
    template <class F> kith_status each_parallel(F function) const {
        return dispatch<true>(function, items());
    }

    /** How many entities match. */
    size_t count() const {
        return get() ? kith_query_count(world(), get()) : 0;
    }
    /** Whether an entity matches. */
    bool matches(handle entity) const {
        return get() && kith_query_matches(world(), get(), entity.id());
    }
    /** Why an entity does not match, for people. */
    std::string explain(handle entity) const {
        return detail::text_of([&](char *out, size_t room) {
            return get() ? kith_query_explain(world(), get(), entity.id(), out, room) : 0;
        });
    }

    /** Its terms, as text that makes them again. */
    std::string to_text() const {
        return detail::text_of(
            [&](char *out, size_t room) { return kith_query_text(get(), out, room); });
    }
    /** The number of the variable that its text calls `name`, or KITH_MAX_VARS. */
    size_t find_var(const char *name) const {
        return kith_query_var(get(), name);
    }

    /** Adds a tag, or a copy of a value, to every match that lacks it. */
    template <class T> kith_status add_all(const T &value = T(), pair_target target = {}) const {
        return change_all<T>(kith_add_all, target,
                             static_cast<const void *>(std::addressof(value)));
    }
    /** Adds or overwrites it on every match. */
    template <class T> kith_status set_all(const T &value = T(), pair_target target = {}) const {
        return change_all<T>(kith_set_all, target,
                             static_cast<const void *>(std::addressof(value)));
    }
    /** Removes a component or a pair from every match that has it. */
    template <class T> kith_status remove_all(pair_target target = {}) const {
        return change_all<T>(kith_remove_all, target);
    }
    /** Destroys every match. */
    kith_status destroy_all() const {
        return get() ? detail::call(kith_destroy_all, world(), get()) : failure();
    }

    /** For the C interface; null on failure. It also makes the query now, which a work item cannot.
     */
    kith_query *get() const {
        return made.get<detail::row<items>>(this->asked());
    }

    /** @cond PRIVATE */
    void forget() {
        made = detail::lazy_query(); /* given {}, clang 14 does not destroy the parameter */
    }

  private:
    template <class... Tags> void require(detail::types<Tags...> /*tags*/) {
        (this->template with<Tags>(), ...);
    }
    kith_world *world() const {
        return this->asked().world();
    }
    kith_status failure() const {
        return kith_last_error(world());
    }

    template <class T, class Function, class... Arguments>
    kith_status change_all(Function function, pair_target target, Arguments... arguments) const {
        const kith_id id = target.of(detail::id_of<T>(world()));
        return id && get() ? detail::call(function, world(), get(), id, arguments...) : failure();
    }

    template <bool is_parallel, class F, class... Valued>
    kith_status dispatch(F &function, detail::types<Valued...> /*items*/) const {
        if constexpr (sizeof...(Valued) == 0) {
            return by_parameters<is_parallel>(function);
        } else if constexpr (std::is_invocable_v<F &, detail::argument_type<Valued>...>) {
            return run<is_parallel, detail::row<items>>(function, made);
        } else if constexpr (std::is_invocable_v<F &, entity, detail::argument_type<Valued>...>) {
            return run<is_parallel, detail::row<detail::types<entity, Valued...>>>(function, made);
        } else {
            static_assert(
                sizeof...(Valued) == 0,
                "the function takes the query's items in their order, without the tags, and "
                "may take a kith::entity first; a const item is a const reference");
            return KITH_ERR_ARGUMENT;
        }
    }

    /* Another function may bring other terms, so a query with its terms is not kept. */
    template <bool is_parallel, class F>
    kith_status by_parameters([[maybe_unused]] F &function) const {
        detail::function<F>::check();
        if constexpr (detail::function<F>::is_valid) {
            using row = detail::row<typename detail::function<F>::items>;
            detail::lazy_query once;
            return run<is_parallel, row>(function, row::term_count ? once : made);
        } else {
            return KITH_ERR_ARGUMENT;
        }
    }

    template <bool is_parallel, class Row, class F>
    kith_status run(F &function, detail::lazy_query &lazy) const {
        kith_query *const handle = lazy.get<Row>(this->asked());
        if (!handle) return failure();
        const detail::layout terms = lazy.its_terms();
        detail::catcher waiting(world());
        kith_status status = KITH_OK;
        if constexpr (is_parallel) {
            void **const slot = kith_binding_slot(world());
            auto body = [&](kith_iter &it) {
                detail::catcher::run(it.world, slot, slot,
                                     [&] { Row::visit(function, it, it.count, terms); });
            };
            status = kith_query_run_parallel(
                world(), handle,
                [](kith_iter *it) { (*static_cast<decltype(body) *>(it->ctx))(*it); }, &body);
        } else {
            batches loop(world(), handle);
            for (kith_iter &it : loop) Row::visit(function, it, it.count, terms);
            status = loop.iter().status;
        }
        waiting.rethrow();
        return status;
    }

    mutable detail::lazy_query made;
    /** @endcond */
};

} // namespace kith

#endif
