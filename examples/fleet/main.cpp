/* A fleet in C++: classes as components, systems with captures, a hierarchy, a prefab and a save.
 */
#include <kith/kith.hpp>

#include <cstdio>

struct Position {
    int x, y;
};

struct Velocity {
    int x, y;
};

struct Fuel {
    int left = 3;
};

struct Adrift {};

struct Crew {
    std::vector<std::string> names;
    kith::handle lookout;
};

void kith_traits(kith::traits<Crew> &type) {
    type.member("names", &Crew::names).member("lookout", &Crew::lookout);
}

namespace {

void add_rules(const kith::world &world, int &burned) {
    world.system("move").without<Adrift>().each([](Position &at, const Velocity &speed) {
        at.x += speed.x;
        at.y += speed.y;
    });
    world.system("burn").without<Adrift>().each([&burned](kith::entity ship, Fuel &fuel) {
        burned++;
        if (--fuel.left == 0) ship.add<Adrift>();
    });
    world.observer().on_add().each(
        [](kith::entity ship, Adrift /*tag*/) { std::printf("%s is adrift\n", ship.name()); });
}

void launch_fleet(const kith::world &world) {
    const kith::entity design = world.spawn(Position{0, 0}, Fuel{});
    const kith::entity mast = world.spawn().set_parent(design);
    design.set(Crew{{"cook"}, mast}).make_prefab();

    design.clone().set_name("Tern").set(Velocity{1, 0});
    const kith::entity heron = design.clone().set_name("Heron").set(Velocity{0, 2}).set(Fuel{9});
    heron.get_mut<Crew>()->names.emplace_back("pilot");
}

void report(const kith::world &world) {
    world.query<const Position, const Crew>()
        .sort<Position>([](const Position &a, const Position &b) { return a.y < b.y; })
        .each([](kith::entity ship, const Position &at, const Crew &crew) {
            std::printf("%s is at (%d, %d) with a crew of %zu, who look out from %s\n", ship.name(),
                        at.x, at.y, crew.names.size(), ship.at(crew.lookout).parent().name());
        });
}

} // namespace

int main() {
    const kith::world world;
    int burned = 0;
    add_rules(world, burned);
    launch_fleet(world);
    for (int frame = 0; frame < 5; frame++) world.step(1);
    std::printf("%d units of fuel were burned\n", burned);

    std::vector<unsigned char> saved;
    const kith::world next_day;
    next_day.use<Position, Velocity, Fuel, Adrift, Crew>();
    if (world.save(saved) != KITH_OK || next_day.load(saved) != KITH_OK) return 1;
    report(next_day);
}
