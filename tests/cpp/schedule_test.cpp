/* The order, conditions, intervals, moments and groups of systems, through kith.hpp. */
#include "typed.hpp"

#include <stdexcept>

namespace {

/* Steps, and gives what that threw. */
std::string thrown_by_step(const Game &world) {
    try {
        world.step(0);
    } catch (const std::runtime_error &error) {
        return error.what();
    }
    return "nothing";
}

} // namespace

CppTest(schedule, a_system_takes_an_order_a_condition_an_interval_and_moments) {
    const Game world;
    std::string log;
    world.system("draw")
        .after("heal")
        .begin([&] { log += '('; })
        .end([&](kith::world &view) { log += view.query<Frozen>().count() ? "*)" : ")"; })
        .each([&](const Position &) { log += 'd'; });
    world.system("heal")
        .interval(2)
        .when([](const kith::world &view) { return view.query<Frozen>().count() == 0; })
        .run([&](kith::delta_time dt) { log += std::to_string(static_cast<int>(dt)); });
    world.system().before("heal").run([&] { log += '.'; });

    world.step(1);
    world.spawn(Position{});
    world.step(2);
    world.spawn(Frozen{});
    world.step(2);
    expect(log == ".().3(d).(d*)");
    expect(!world.system().after("draw").before("heal").begin([] {}).run([] {}) &&
           world.failed(KITH_ERR_CYCLE, "before itself"));
}

CppTest(schedule, the_captures_of_moments_end_with_their_system) {
    const Game world;
    const auto token = std::make_shared<int>();
    world.system("kept").when([token] { return true; }).end([token] {}).run([token] {});
    expect(token.use_count() == 4);
    world.system("kept").run([] {});
    expect(token.use_count() == 1);

    const auto plain = [count = 0](Health &health) { health.points = count; };
    static_assert(
        std::is_trivially_copyable_v<kith::detail::routine<std::decay_t<decltype(plain)>>>,
        "a system without moments needs no release before a hot reload");
}

CppTest(schedule, concurrent_systems_conflict_by_their_parameters) {
    const Game world(4);
    const kith::entity ship = world.spawn(Position{}, Velocity{1, 0}, Health{});
    const kith_system *move = world.system().concurrent().each(
        [](Position &at, const Velocity &speed) { at.x += speed.x; });
    world.system().concurrent().each([](Health &health, Velocity) { health.points++; });
    const kith_system *tire =
        world.system().concurrent().parallel().each([](Velocity &speed) { speed.x = 0; });
    expect(world.step(0) == KITH_OK && kith_system_group(move, nullptr, 0) == 2);
    expect(kith_system_conflict(move, tire) == world.id<Velocity>());
    expect(ship.get<Position>()->x == 1 && ship.get<Health>()->points == 101);
}

CppTest(schedule, an_exception_in_a_group_ends_only_its_own_system_there_and_the_later_groups) {
    for (const uint32_t threads : {1U, 4U}) {
        const Game world(threads);
        world.spawn(Health{}, Position{});
        world.spawn(Health{});
        bool is_armed = true;
        int visits = 0;
        int neighbours = 0;
        int later = 0;
        world.system("first").concurrent().each([&](const Health &) {
            visits++;
            if (is_armed) throw std::runtime_error("group");
        });
        world.system().concurrent().each([&](const Health &) { neighbours++; });
        world.system().concurrent().after("first").run([&] { later++; });
        expect(thrown_by_step(world) == "group" && visits == 1 && neighbours == 2 && later == 0);
        is_armed = false;
        expect(world.step(0) == KITH_OK && visits == 3 && neighbours == 4 && later == 1);
    }
}

CppTest(schedule, an_exception_reaches_the_step_from_any_moment_and_a_begin_has_its_end) {
    const Game world;
    std::string log;
    char thrower = 0;
    const auto note = [&](char mark) {
        log += mark;
        if (mark == thrower) throw std::runtime_error(std::string(1, mark));
        return true;
    };
    for (int i = 0; i < 2; i++) {
        world.system()
            .when([&] { return note('?'); })
            .begin([&] { note('('); })
            .end([&] { note(')'); })
            .run([&] { note('x'); });
    }
    for (const char *expected : {"??", "(?(", "x?(x)", ")?(x)"}) {
        log.clear();
        thrower = expected[0];
        expect(thrown_by_step(world) == std::string(1, thrower) && log == expected + 1);
    }
    log.clear();
    thrower = 0;
    expect(world.step(0) == KITH_OK && log == "?(x)?(x)");
}
