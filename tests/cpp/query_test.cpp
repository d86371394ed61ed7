/* Queries, systems and observers, whose terms are the parameters of a function. */
#include "typed.hpp"

#include <stdexcept>

namespace {

template <class F> bool throws(F function, const std::string &text) {
    try {
        function();
    } catch (const std::runtime_error &error) {
        return error.what() == text;
    }
    return false;
}

void heal(Health &health) noexcept {
    health.points++;
}

} // namespace

/* ---- Queries ---- */

CppTest(query, parameters_give_the_terms_by_columns_and_gathered) {
    const Game world;
    for (int i = 0; i < 1000; i++) {
        const kith::entity entity = world.spawn(Position{0, 0}, Health{i});
        if (i % 2 == 0) entity.add(Velocity{1, 0});
        if (i % 4 == 0) entity.add(Shield{10});
        if (i % 5 == 0) entity.add<Frozen>();
    }
    world.each([](Position &at, const Velocity &speed) { at.x += speed.x; });
    world.each([](Position &at, Shield shield) { at.x += static_cast<float>(shield.strength); });
    world.each([](Position &at, const Frozen &) { at.x += 100; });
    world.each(heal);

    int checked = 0;
    const auto check = [&](int i, const Position &at, const Velocity *speed, const Frozen *frozen) {
        expect((speed != nullptr && speed->x == 1) == (i % 2 == 0) &&
               (frozen != nullptr) == (i % 5 == 0));
        expect(static_cast<int>(at.x) ==
               (speed ? 1 : 0) + (i % 4 == 0 ? 10 : 0) + (frozen ? 100 : 0));
        checked++;
    };
    world.each(
        [&](const Velocity *speed, kith::entity entity, const Position &at, const Frozen *frozen) {
            check(entity.get<Health>()->points - 1, at, speed, frozen);
        });
    world.each(
        [&](Shield *shield, const Position &at, Velocity *speed, Frozen *frozen, Health health) {
            expect((shield != nullptr) == (health.points % 4 == 1));
            check(health.points - 1, at, speed, frozen);
        });
    expect(checked == 2000);
}

CppTest(query, it_gathers_only_where_columns_would_be_short) {
    const Game world;
    world.spawn(Position{}, Shield{}, kith::pair_of<kith::child_of>(world.spawn(Position{})));
    const auto gathers = [&](const auto &query) {
        kith::batches loop(world, query.get());
        for (kith_iter &it : loop) kith_matched(&it, 0);
        return world.failed(KITH_ERR_TYPE, "gather");
    };
    expect(!gathers(world.query<Position, const Velocity *>().without<Frozen>()));
    expect(!gathers(world.query<Shield>()));
    expect(gathers(world.query<Position, Shield>()));
    expect(gathers(world.query<Position>().without<Shield>()));
    expect(gathers(world.query<Position, kith::via<const Position>>()));
    expect(gathers(world.query<Position>().by_depth()));
}

CppTest(query, filters_narrow_it_and_a_kept_one_follows_the_world) {
    const Game world;
    const kith::entity eve = world.spawn(Health{1}, Position{});
    const kith::entity bob = world.spawn(Health{2}, Frozen{}, kith::pair_of<Likes>(eve));
    world.spawn(Health{4}, Velocity{}, Shield{});
    world.spawn(Health{8}).enable(false);
    const auto sum = [](const auto &query) {
        int total = 0;
        query.each([&](const auto &health) { total += health.points; });
        return total;
    };
    const auto all = world.query<const Health>();
    expect(sum(all) == 7 && sum(world.query<Frozen, const Health>()) == 2);
    expect(sum(kith::query(all).without<Frozen>()) == 5 &&
           sum(kith::query(all).with<Likes>(eve)) == 2);
    expect(sum(kith::query(all).without<Likes>(kith::any).including<kith::disabled>()) == 13);
    expect(sum(kith::query(all).any_of<Position, Velocity>().any_of<Shield, Frozen>()) == 4);

    auto thawed = world.query<const Health>().without<Frozen>();
    expect(thawed.explain(bob) == "2v1 has game::Frozen" && !thawed.matches(bob));
    bob.remove<Frozen>();
    expect(thawed.count() == 3 && sum(thawed.with<Position>()) == 1);
    expect(kith_world_stats(world).queries == 2);

    int visited = 0;
    world.query<>().with<Velocity>().each([&](const Health &health) { visited += health.points; });
    world.query<Position>().each(
        [&](kith::entity entity, Position &) { visited += entity == eve ? 10 : 0; });
    world.each([&](kith::handle) { visited++; });
    expect(visited == 4 + 10 + 3);
}

CppTest(query, values_come_from_parents_singletons_pairs_and_objects) {
    const Game world;
    world.global().set(Velocity{100, 0});
    const kith::entity leaf = world.spawn(Position{1, 0});
    const kith::entity root = world.spawn(Position{2, 0});
    leaf.set_parent(world.spawn(Position{4, 0}).set_parent(root));
    world.query<>().by_depth().each([](Position &at, kith::via<const Position *> parent) {
        if (parent) at.x += parent->x;
    });
    world.each([](Position &at, kith::singleton<const Velocity> wind) { at.x += wind->x; });
    expect(leaf.get<Position>()->x == 107);

    leaf.add(root, Owes{1}).add(leaf, Owes{2}).add<Likes>(root).share(world.object(Mesh{5}));
    world.each([&](kith::pair<Owes> debt) { debt->coins *= debt.target() == root ? 10 : 100; });
    world.each(
        [](kith::pair<Likes> liking, Mesh &mesh) { liking.target().set(Health{mesh.faces++}); });
    expect(leaf.get<Owes>(root)->coins == 10 && leaf.get<Owes>(leaf)->coins == 200);
    expect(root.get<Health>()->points == 5 && leaf.get<Mesh>()->faces == 6);
}

CppTest(query, it_sorts_by_a_member_or_a_function) {
    const Game world;
    for (const float y : {2.0f, 3.0f, 1.0f})
        world.spawn(Position{0, y}, Label{std::string(1, static_cast<char>('d' - y))});
    std::string order;
    const auto note = [&](const Label &label, Position &) { order += label.text; };
    world.query<>().sort<Position>("y").each(note);
    world.query<>().without<Frozen>().sort<Position>("y", true).each(note);
    world.query<>()
        .sort<Label>([](const Label &a, const Label &b) { return a.text > b.text; })
        .each(note);
    expect(order == "cbaabccba");
}

CppTest(query, only_a_parameter_that_writes_marks_a_change) {
    const Game world;
    world.spawn(Health{});
    const auto changed = world.query<>().changed<Health>();
    int visits = 0;
    const auto look = [&] { changed.each([&](kith::entity) { visits++; }); };
    look();
    world.each([](const Health &) {});
    look();
    expect(visits == 1);
    world.each([](Health &) {});
    look();
    expect(visits == 2);
}

CppTest(query, an_exact_one_follows_a_change_down_a_tree) {
    const Game world;
    const kith::entity root = world.spawn(Health{1});
    const kith::entity child = world.spawn(Health{1}).set_parent(root);
    world.spawn(Health{1}).set_parent(child);
    const auto changed = world.query<Health>().changed<Health>().changed_via<Health>().exact();
    int visits = 0;
    const auto look = [&] { changed.each([&](Health &) { visits++; }); };
    look();
    world.each([](Health &) {});
    look();
    expect(visits == 3);
    root.set(Health{2});
    look();
    expect(visits == 5);
}

CppTest(query, all_its_matches_change_at_once) {
    const Game world;
    const kith::entity other = world.spawn(Label{"kept"});
    world.spawn_many(3, Position{});
    const auto placed = world.query<const Position>();
    expect(placed.add_all<Frozen>() == KITH_OK && placed.set_all(Label{"same"}) == KITH_OK);
    expect(placed.add_all(Owes{1}, other) == KITH_OK && other.sources<Owes>().size() == 3);
    expect(placed.remove_all<Frozen>() == KITH_OK && world.query<Frozen>().count() == 0);
    expect(world.query<Label>().count() == 4 && placed.destroy_all() == KITH_OK);
    expect(world.query<Label>().count() == 1);
}

CppTest(query, one_may_be_kept_in_a_component) {
    struct Radar {
        kith::query<Position> blips;
    };
    const Game world;
    const kith::entity tower = world.spawn(Radar{world.query<Position>()}, Position{});
    world.global().set(Radar{world.query<Position>()});
    expect(tower.get<Radar>()->blips.count() == 1 &&
           world.global().get<Radar>()->blips.count() == 1);
    expect(tower.destroy() == KITH_OK && kith_world_stats(world).queries == 1);
}

CppTest(query, too_many_terms_are_reported) {
    const Game world;
    auto query = world.query<Position>();
    for (int i = 0; i < KITH_MAX_TERMS; i++) query.with<Likes>(world.spawn());
    expect(query.each([](Position &) {}) == KITH_ERR_LIMIT &&
           world.failed(KITH_ERR_LIMIT, "terms"));
}

/* ---- Systems and observers ---- */

CppTest(system, it_runs_by_phase_with_its_captures_and_the_time_step) {
    const Game world;
    world.spawn(Position{0, 0}, Velocity{2, 0});
    world.spawn(Position{9, 0}, Velocity{2, 0}, Frozen{});
    std::string trace;
    world.system().phase(KITH_PHASE_LATE).sort<Position>("x").each([&](const Position &at) {
        trace += std::to_string(static_cast<int>(at.x));
    });
    world.system("move").without<Frozen>().each(
        [](Position &at, kith::delta_time dt, const Velocity &speed) { at.x += speed.x * dt; });
    world.system().each([&](kith::entity) { trace += 'e'; });
    world.system().immediate().run([&, runs = 0](kith::world &view, kith::delta_time) mutable {
        trace += static_cast<char>(view.global().set(Health{'a' + runs++}).get<Health>()->points);
    });
    world.step(1);
    world.step(2);
    expect(trace == "eea29eeb69");
    expect(!world.system().with<Frozen>().run([] {}) &&
           world.failed(KITH_ERR_ARGUMENT, "use each()"));
}

CppTest(system, captures_are_destroyed_with_it_but_not_while_it_runs) {
    const auto token = std::make_shared<int>();
    {
        const Game world;
        world.spawn(Health{});
        const auto others = world.query<Health>();
        world.system("replaced").run([token] {});
        world.system("replaced").run([token, others] {
            *token += static_cast<int>(others.count());
        });
        world.system("leaver").each([token](kith::world &view, Health &) {
            kith_system_free(kith_find_system(view, "leaver"));
            *token += 10;
        });
        world.observer().on_add().each([token](Frozen) {});
        expect(!world.system().immediate().each([token](Health &) {}) &&
               world.failed(KITH_ERR_ARGUMENT, "immediate"));
        expect(token.use_count() == 4);
        world.step(0);
        expect(*token == 11 && token.use_count() == 3);
    }
    expect(token.use_count() == 1);
}

CppTest(system, a_parallel_one_gives_the_same_world_on_any_number_of_threads) {
    const auto hash_on = [](uint32_t threads) {
        const Game world(threads);
        world.use<Frozen, Label>();
        for (int i = 0; i < 20000; i++) world.spawn(Health{i});
        world.system().parallel().each([](kith::entity entity, Health &health) {
            if (health.points++ % 7 == 0) entity.add<Frozen>().world().spawn(Label{"spark"});
        });
        world.step(0);
        world.query<Health>().each_parallel([](Health &health) { health.points *= 2; });
        expect(world.query<Frozen>().count() == 2858 &&
               world.entity(kith::handle(kith_entity_in_slot(world, 3))).get<Health>()->points ==
                   6);
        return world.hash();
    };
    expect(hash_on(1) == hash_on(4));
}

CppTest(system, a_work_item_cannot_register_a_class_nor_be_used_later) {
    const Game world;
    world.spawn(Health{});
    kith::entity kept;
    world.query<Health>().each_parallel(
        [&](kith::entity entity, Health &) { kept = entity.add<Frozen>(); });
    expect(world.failed(KITH_ERR_BUSY, "\"game::Frozen\" is first used in a work item"));
    expect(kept.destroy() == KITH_ERR_BUSY && world.entity(kept).alive());
}

CppTest(observer, it_hears_components_tags_and_pairs) {
    const Game world;
    std::string trace;
    world.observer().on_add().on_set().each([&](const Label &label, kith_event event) {
        trace += (event == KITH_ON_ADD ? "+" : "=") + label.text;
    });
    world.observer().on_add().each([](Health &health) { health.points /= 2; });
    world.observer().on_remove().each([&](kith::entity entity, Frozen) { trace += entity.name(); });
    world.observer().on_add().each([&](kith::world &view, kith::pair<const Owes> debt) {
        view.global().set(Health{debt->coins});
        trace += debt.target().name();
    });
    const kith::entity bob = world.spawn(Label{"a"}, Frozen{}, Health{}).set_name("bob");
    bob.set(Label{"b"}).remove<Frozen>().add(world.spawn().set_name("eve"), Owes{8});
    expect(trace == "+a=bbobeve" && bob.get<Health>()->points == 50);
    expect(world.global().get<Health>()->points == 4);
}

/* ---- Exceptions ---- */

CppTest(exception, one_from_a_loop_or_a_defer_ends_it_and_applies_its_queue) {
    const Game world;
    world.spawn_many(3, Health{});
    const auto freeze_and_throw = [](kith::entity entity, Health &) {
        entity.set<Frozen>();
        throw std::runtime_error("loop");
    };
    expect(throws([&] { world.each(freeze_and_throw); }, "loop"));
    expect(!kith_is_queueing(world) && world.query<Frozen>().count() == 1);
    expect(throws([&] { world.query<Health>().each_parallel(freeze_and_throw); }, "loop"));
    expect(throws([&] { world.defer([&] { world.each(freeze_and_throw); }); }, "loop"));
    expect(!kith_is_queueing(world));
}

CppTest(exception, one_from_a_system_ends_the_step_and_the_next_is_whole) {
    for (const bool is_parallel : {false, true}) {
        const Game world(4);
        world.spawn_many(20000, Health{});
        world.use<Frozen>();
        bool is_armed = true;
        int later_runs = 0;
        kith::system_builder thrower = world.system();
        if (is_parallel) thrower.parallel();
        thrower.each([&](kith::entity entity, const Health &) {
            entity.set<Frozen>();
            if (is_armed) throw std::runtime_error("system");
        });
        world.system().run([&] { later_runs++; });
        expect(throws([&] { world.step(0); }, "system") && later_runs == 0);
        expect((world.query<Frozen>().count() > 1) == is_parallel);
        expect(throws([&] { world.play(0); }, "system"));
        is_armed = false;
        expect(world.step(0) == KITH_OK && later_runs == 1 &&
               world.query<Frozen>().count() == 20000);
    }
}

CppTest(exception, one_from_an_observer_comes_after_its_call_has_ended) {
    const Game world;
    int heard = 0;
    world.observer().on_add().on_remove().each(
        [](const Label &label) { throw std::runtime_error(label.text); });
    world.observer().on_add().on_remove().each([&](const Label &) { heard++; });
    const kith::entity entity = world.spawn(Health{});
    expect(throws([&] { entity.set(Label{"set"}); }, "set") && entity.has<Label>());
    expect(throws([&] { entity.clone(); }, "set"));
    expect(throws([&] { entity.destroy(); }, "set") && !entity.alive());
    expect(throws([&] { world.spawn(Label{"spawn"}); }, "spawn"));
    expect(throws([&] { world.each([](kith::entity each, Health &) { each.remove<Label>(); }); },
                  "set"));
    expect(throws([&] { world.call(kith_world_clear); }, "spawn") && heard == 6);
}

CppTest(exception, one_that_no_cpp_caller_waits_for_is_reported) {
    const Game world;
    int runs = 0;
    world.system().run([] { throw std::runtime_error("no fuel"); });
    world.system().run([&] { runs++; });
    kith_step(world, 0);
    expect(world.failed(KITH_ERR_ARGUMENT, "no fuel") && runs == 1);
    expect(throws([&] { world.step(0); }, "no fuel"));
}

CppTest(exception, a_second_one_in_a_call_is_reported) {
    const Game world;
    world.spawn_many(2, Health{});
    int thrown = 0;
    world.observer().on_set().each(
        [&](const Health &) { throw std::runtime_error(std::to_string(++thrown) + "!"); });
    expect(throws([&] { world.query<Health>().set_all(Health{}); }, "1!") &&
           world.failed(KITH_ERR_ARGUMENT, "2!"));
    const auto set_and_throw = [](kith::entity entity, Health &) {
        entity.set(Health{});
        throw std::runtime_error("loop");
    };
    expect(throws([&] { world.each(set_and_throw); }, "loop") &&
           world.failed(KITH_ERR_ARGUMENT, "3!"));
}
