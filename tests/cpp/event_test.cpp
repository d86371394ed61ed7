/* Events, transitions, old values, resets and deferred calls, in the typed interface. */
#include "typed.hpp"

#include <stdexcept>

namespace {

struct Parcel {
    std::unique_ptr<int> content;
};

template <class F> bool throws(F function) {
    try {
        function();
    } catch (const std::runtime_error &) {
        return true;
    }
    return false;
}

} // namespace

CppTest(event, an_emitted_value_reaches_the_entities_that_have_the_other_components) {
    const Game world;
    world.observer().on_emit().without<Frozen>().each(
        [](const Parcel &parcel, Shield &shield, const Likes *likes) {
            shield.strength += likes ? 0 : *parcel.content;
        });
    const kith::entity bob = world.spawn(Shield{1});
    const kith::entity eve = world.spawn(Shield{1}, Frozen{});
    for (const kith::entity who : {bob, eve, world.spawn(Health{1})}) {
        who.emit(Parcel{std::make_unique<int>(2)});
        world.defer([&] { who.emit(Parcel{std::make_unique<int>(4)}); });
    }
    expect(bob.get<Shield>()->strength == 7 && eve.get<Shield>()->strength == 1);

    kith::entity liked;
    world.observer().on_emit().each([&](kith::pair<Likes> likes) { liked = likes.target(); });
    bob.emit<Likes>(eve);
    expect(liked == eve && !bob.has<Likes>(eve));
}

CppTest(event, all_the_components_of_a_function_are_the_terms_of_a_transition) {
    const Game world;
    const kith::entity eve = world.spawn(Frozen{});
    std::string log;
    world.observer().on_enter().on_exit().any_of<Health, Frozen>().any_of<Parcel, Health>().each(
        [&](kith_event event, const Shield &shield, kith::pair<Likes> likes) {
            expect(likes.target() == eve);
            log += (event == KITH_ON_ENTER ? "+" : "-") + std::to_string(shield.strength);
        });
    world.observer().on_exit().with<Shield>().including<kith::disabled>().each([&] { log += "!"; });
    const kith::entity bob = world.spawn(Shield{3}, Frozen{}).add<Likes>(eve);
    expect(log.empty());
    bob.add(Health{1}).add<kith::disabled>().destroy();
    expect(log == "+3-3!");
}

CppTest(event, an_old_value_is_there_for_a_set_alone) {
    const Game world;
    std::string log;
    world.observer().on_add().on_set().each(
        [&](kith::old<std::string> before, const std::string &now) {
            log += (before ? *before : "none") + ">" + now + " ";
        });
    const kith::entity bob = world.spawn(std::string("a"));
    bob.set(std::string("b"));
    world.defer([&] { bob.set(std::string("c")).set(std::string("d")); });
    expect(log == "none>a a>b b>c c>d ");
}

CppTest(event, a_restore_and_a_load_throw_what_an_observer_of_resets_threw) {
    const Game world;
    kith::snapshot start(world);
    std::vector<unsigned char> bytes;
    expect(start.take() == KITH_OK && world.save(bytes) == KITH_OK);
    world.observer().on_reset().each([](kith::world &) { throw std::runtime_error("reset"); });
    expect(throws([&] { start.restore(); }) && throws([&] { world.load(bytes); }));
    expect(!world.observer().on_reset().each([](const Shield &) {}));
    expect(kith_take_error(world) == KITH_ERR_ARGUMENT);
}

CppTest(event, a_deferred_function_runs_at_its_turn) {
    const Game world;
    int strength = 0;
    world.defer([&] {
        const kith::entity bob = world.spawn(Shield{4});
        world.defer_call(
            [&strength, bob](kith::world &) { strength = bob.get<Shield>()->strength; });
        expect(strength == 0);
    });
    expect(strength == 4);
    expect(throws([&] { world.defer_call([] { throw std::runtime_error("late"); }); }));
}
