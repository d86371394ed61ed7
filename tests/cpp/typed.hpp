/* What the tests of kith.hpp share: a world that must end without a failure, and some components.
 */
#ifndef KITH_TESTS_CPP_TYPED_HPP
#define KITH_TESTS_CPP_TYPED_HPP

#include <kith/kith.hpp>

#include "fixture.hpp"

/* A test claims each failure with failed(). */
class Game : private World, public kith::world {
  public:
    explicit Game(uint32_t threads = 1) : World(make_world(threads)), kith::world(World::get()) {
    }

    using kith::world::reset;

    /* Whether the latest failure had this status and this word. */
    bool failed(kith_status status, const char *word) const {
        const bool has_word = std::strstr(kith_last_message(*this), word) != nullptr;
        return kith_take_error(*this) == status && has_word;
    }
};

namespace game {

struct Position {
    float x, y;
};
inline void kith_traits(kith::traits<Position> &type) {
    type.member("x", &Position::x).member("y", &Position::y);
}

struct Velocity {
    float x, y;
};

struct Health {
    int points = 100;
};

struct Label {
    std::string text;
};
inline void kith_traits(kith::traits<Label> &type) {
    type.member("text", &Label::text);
}

struct Shield {
    int strength;
};
inline void kith_traits(kith::traits<Shield> &type) {
    type.sparse();
}

struct Owes {
    int coins;
};

struct Mesh {
    int faces;
};
inline void kith_traits(kith::traits<Mesh> &type) {
    type.shared();
}

struct Frozen {};
struct Likes {};

} // namespace game

using namespace game;

#endif
