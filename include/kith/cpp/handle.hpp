/** @file
 * kith::handle, and the built-in types. */
#ifndef KITH_CPP_HANDLE_HPP
#define KITH_CPP_HANDLE_HPP

#include <kith/kith.h>

#include <string> /* the lightest header that has std::hash */

namespace kith {

class entity;
class world;

/** An entity without its world: a kith_entity that cannot be taken for a number. It is the one to
 * keep in a component. world::entity() and entity::at() make it an entity again. */
class handle {
  public:
    constexpr handle() = default; /**< The null handle. */
    /** That of the C interface. */
    constexpr explicit handle(kith_entity id) : number(id) {
    }
    /** For the C interface. */
    constexpr kith_entity id() const {
        return number;
    }
    /** Whether it is not null. It may still be dead. */
    constexpr explicit operator bool() const {
        return number != KITH_NULL;
    }

  private:
    kith_entity number = KITH_NULL;
};

/** Whether two handles or entities are the same. Their worlds are not compared. */
constexpr bool operator==(handle a, handle b) {
    return a.id() == b.id();
}
/** Whether they differ. */
constexpr bool operator!=(handle a, handle b) {
    return a.id() != b.id();
}
/** An order, for sorted containers. */
constexpr bool operator<(handle a, handle b) {
    return a.id() < b.id();
}

/** The wildcard KITH_ANY_TARGET: `bob.has<Likes>(kith::any)`. */
constexpr handle any{KITH_ANY_TARGET};

struct child_of {}; /**< The relation KITH_CHILD_OF. */
struct is_a {};     /**< The relation KITH_IS_A. */
struct disabled {}; /**< The tag KITH_DISABLED. */
struct prefab {};   /**< The tag KITH_PREFAB. */

} // namespace kith

/** @cond PRIVATE */
template <> struct std::hash<kith::handle> {
    size_t operator()(kith::handle handle) const noexcept {
        return std::hash<kith_entity>()(handle.id());
    }
};
template <> struct std::hash<kith::entity> : std::hash<kith::handle> {};
/** @endcond */

#endif
