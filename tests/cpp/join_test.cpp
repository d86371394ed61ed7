/* Variables, searches upwards, inherited values and text, in the typed interface. */
#include "typed.hpp"

#include <algorithm>

namespace {

struct Armor {
    int plates;
};
void kith_traits(kith::traits<Armor> &type) {
    type.name("Armor").inheritable();
}

using friend_of = kith::var<0>;
using rival = kith::var<1>;

kith::entity liking_itself(kith::entity who) {
    return who.add<Likes>(who);
}

/* Ann likes herself and Bob, who likes Eve. */
struct People {
    const Game world;
    const kith::entity eve = world.spawn(Health{3}, Frozen{}).set_name("eve");
    const kith::entity bob = world.spawn(Health{2}).set_name("bob").add<Likes>(eve);
    const kith::entity ann = liking_itself(world.spawn(Health{1}).set_name("ann").add<Likes>(bob));
};

/* The answers of a query with one variable, in alphabetical order. */
template <class Query> std::string answers_of(const Query &query) {
    std::vector<std::string> lines;
    query.each([&](kith::entity who, friend_of other) {
        lines.push_back(std::string(who.name()) + '>' + other.name() + ' ');
    });
    std::sort(lines.begin(), lines.end());
    std::string all;
    for (const std::string &line : lines) all += line;
    return all;
}

} // namespace

CppTest(join, the_builder_takes_variables_as_targets_and_sources) {
    const People town{};
    const auto likes = [&] { return town.world.query<>().with<Likes>(friend_of()); };
    expect(answers_of(likes()) == "ann>ann ann>bob bob>eve ");
    expect(answers_of(likes().with<Frozen>().from(friend_of())) == "bob>eve ");
    expect(answers_of(likes().differ(friend_of(), kith::visited())) == "ann>bob bob>eve ");
    expect(answers_of(likes().equal(friend_of(), town.bob)) == "ann>bob ");
    expect(answers_of(likes().without<Likes>(kith::visited()).from(friend_of())) ==
           "ann>bob bob>eve ");
    expect(likes().with<Likes>(rival()).from(friend_of()).differ(rival(), town.ann).to_text() ==
           "[none] (game::Likes, $0), [none] game::Likes($0, $1), $1 != ann");
}

CppTest(join, a_parameter_reads_or_writes_the_value_of_a_variable) {
    const People town{};
    town.world.system()
        .with<Likes>(friend_of())
        .differ(friend_of(), town.ann)
        .each([](kith::from<Health, friend_of> health) { health->points += 10; });
    town.world.step(0);

    int sum = 0;
    town.world.query<const Health, friend_of, kith::from<const Health, friend_of>>()
        .with<Likes>(friend_of())
        .each([&](const Health &own, auto other, auto health) {
            expect(health.get() == other.template get<Health>());
            sum += own.points * health->points;
        });
    expect(sum == 1 * 1 + 1 * 12 + 12 * 13);
}

CppTest(join, up_finds_the_nearest_value_above) {
    const Game world;
    const kith::entity root = world.spawn(Health{1}, Frozen{});
    const kith::entity middle = world.spawn().set_parent(root);
    world.spawn(Health{10}).set_parent(middle);

    int above = 0;
    int nearest = 0;
    world.each([&](kith::up<const Health *> health) { above += health ? health->points : 100; });
    world.each([&](kith::self_or_up<const Health> health) { nearest += health->points; });
    expect(above == 102 && nearest == 12);
    expect(world.query<>().with<Frozen>().up().count() == 2);
    expect(world.query<>().with<Frozen>().self_or_up().count() == 3);
    expect(world.query<>().without<Frozen>().up().matches(root));
}

CppTest(join, an_inherited_value_is_read_for_every_entity_of_its_batch) {
    const Game world(2);
    const kith::entity base = world.spawn(Armor{7}, kith::prefab{});
    for (int i = 0; i < 900; i++) {
        const kith::entity unit = world.spawn(Health{i});
        if (i % 3) unit.add<kith::is_a>(base);
        if (i % 3 == 2) unit.add(Armor{i});
        if (i % 2) unit.add(Shield{0});
    }
    int checked = 0;
    const auto check = [&](const Health &health, const Armor *armor) {
        const int plates[] = {-1, 7, health.points};
        expect((armor ? armor->plates : -1) == plates[health.points % 3]);
        checked++;
    };
    world.each([&](Health &health, const Armor &armor) { check(health, &armor); });
    expect(std::exchange(checked, 0) == 600);
    world.each(check);
    expect(std::exchange(checked, 0) == 900);
    world.each([&](Shield, Health health, Armor armor) { check(health, &armor); });
    expect(std::exchange(checked, 0) == 300);
    world.query<const Health, const Armor *>().text("Armor").each(check);
    expect(std::exchange(checked, 0) == 600);
    world.each([&](Health health, Armor &own) { check(health, &own); });
    expect(checked == 300);

    world.system().parallel().each(
        [](Health &health, Armor armor) { health.points = armor.plates; });
    world.step(0);
    int sevens = 0;
    world.each([&](Health health) { sevens += health.points == 7 ? 1 : 0; });
    expect(sevens == 300);
}

CppTest(join, text_is_added_to_the_typed_terms) {
    const People town{};
    const auto fans = town.world.query<>().text("(game::Likes, $idol), $idol != $this");
    expect(answers_of(fans) == "ann>bob bob>eve ");
    expect(fans.find_var("idol") == 0 && fans.find_var("fan") == KITH_MAX_VARS);

    int sum = 0;
    town.world.system()
        .text("game::Likes($fan, $this) // the liked")
        .each([&](const Health &own, friend_of fan) {
            sum += own.points * fan.get<Health>()->points;
        });
    town.world.system().text("game::Frozen").each([&] { sum += 100; });
    town.world.step(0);
    expect(sum == 1 * 1 + 2 * 1 + 3 * 2 + 100);
}

CppTest(join, a_mistake_is_reported_and_makes_no_query) {
    const People town{};
    const Game &world = town.world;
    expect(!world.query<>().text("game::Frozn").get());
    expect(world.failed(KITH_ERR_TYPE, ": column 1, at `game::Frozn`"));
    expect(!world.query<Health>().text("game::Frozn").get());
    expect(world.failed(KITH_ERR_TYPE, "line 2, column 1"));
    expect(!world.query<>().with<Likes>(friend_of()).text("game::Frozen($x)").get());
    expect(world.failed(KITH_ERR_ARGUMENT, "only the terms of the text can have variables"));
    expect(!world.query<Health>().up().get());
    expect(world.failed(KITH_ERR_ARGUMENT, "follow a with()"));
    expect(!world.query<>().with<Health>().from(kith::handle()).get());
    expect(world.failed(KITH_ERR_ARGUMENT, "null entity"));
    expect(!world.system().text("game::Frozen").run([] {}));
    expect(world.failed(KITH_ERR_ARGUMENT, "takes no filters"));
}
