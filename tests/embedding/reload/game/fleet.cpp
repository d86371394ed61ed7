/* A module on kith.hpp, whose classes register themselves and whose systems have captures. */
#include "../module.h"

#include <kith/kith.hpp>

struct Log {
    std::vector<std::string> lines;
};

void module_load(kith_world *borrowed, Journal *journal) {
    const kith::world world(borrowed);
    if (!world.find("ark")) world.spawn(Log{}).set_name("ark");
    const std::string line = "a text too long to be kept in place";
    world.system("write").each([line](Log &log) { log.lines.push_back(line); });
    world.system("read").each(
        [journal](const Log &log) { note(journal, "log", static_cast<int>(log.lines.size())); });
}
