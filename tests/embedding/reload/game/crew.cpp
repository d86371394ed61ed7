/* A module in C++, whose hooks are a class's own. std::to_string() has a static variable, of the
 * kind that keeps a library loaded unless it is hidden. */
#include "../module.h"

#include <string>

namespace {
struct Roster {
    std::string names = "a text too long to be kept in place";
};
} // namespace

void module_load(kith_world *world, Journal *journal) {
    const kith_id Roster_id = KITH_COMPONENT(world, Roster);
    auto *roster = static_cast<Roster *>(kith_ensure(world, KITH_GLOBAL, Roster_id));
    roster->names += std::to_string(journal->texts);
    note(journal, "roster", static_cast<int>(roster->names.size()));
}
