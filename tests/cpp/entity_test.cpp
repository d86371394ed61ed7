/* kith::world and kith::entity: every kind of class as a component, pairs, trees and objects. */
#include "typed.hpp"

#include <unordered_set>

namespace {

/* It can be neither copied nor made of nothing, and its token counts those that live. */
class Texture {
  public:
    explicit Texture(std::shared_ptr<int> given)
        : token(std::make_unique<std::shared_ptr<int>>(std::move(given))) {
    }
    int number() const {
        return **token;
    }

  private:
    std::unique_ptr<std::shared_ptr<int>> token;
};

struct SharedTexture : Texture {
    using Texture::Texture;
    friend void kith_traits(kith::traits<SharedTexture> &type) {
        type.shared();
    }
};

struct alignas(256) Wide {
    std::string text;
};

struct Inside {};
void kith_traits(kith::traits<Inside> &type) {
    type.exclusive().acyclic().dies_with_target();
}

struct Motto {
    std::string text;
    friend void kith_traits(kith::traits<Motto> &type) {
        type.inheritable();
    }
};

struct Under {};
void kith_traits(kith::traits<Under> &type) {
    type.transitive();
}

struct Beside {};
void kith_traits(kith::traits<Beside> &type) {
    type.symmetric();
}

} // namespace

CppTest(entity, components_are_added_read_written_and_removed) {
    const Game world;
    const kith::entity ship = world.spawn(Position{1, 2}, Frozen{});
    ship.set(Label{"Ada"}).add<Health>().add(Shield{3}).remove<Frozen>();
    ship.get_mut<Position>()->x = 5;
    ship.ensure<Velocity>()->y = 7;
    expect(ship.get<Position>()->x == 5 && ship.get<Velocity>()->y == 7);
    expect(ship.get<Label>()->text == "Ada" && ship.get<Health>()->points == 100);
    expect(ship.has<Shield>() && !ship.has<Frozen>());
    expect(ship.add(Shield{4}).get<Shield>()->strength == 3 &&
           world.failed(KITH_ERR_EXISTS, "game::Shield"));
    expect(ship.destroy() == KITH_OK && !ship.alive() && !ship.get<Position>());
    expect(!kith::entity().alive() && !kith::entity().set(Label{"none"}).get<Label>());
}

CppTest(entity, a_number_and_an_enum_are_components_too) {
    enum class Side { left, right };
    const Game world;
    const kith::entity entity = world.spawn(7, Side::left);
    world.each([](int number, Side &side) { side = number == 7 ? Side::right : side; });
    expect(*entity.get<Side>() == Side::right && *entity.get<int>() == 7);
}

CppTest(entity, asking_about_a_class_does_not_register_it) {
    const Game world;
    const kith::entity bare = world.spawn();
    expect(!bare.has<Frozen>() && !bare.get<Health>() && !bare.get_mut<Label>());
    expect(!bare.target<Likes>() && bare.sources<Likes>().empty() && !bare.shared<Mesh>());
    expect(kith_world_stats(world).types == 0);
}

CppTest(entity, each_world_has_ids_of_its_own) {
    const Game first;
    const Game second;
    expect(first.use<Position, Health>() && second.use<Health, Position>());
    expect(first.id<Position>() == second.id<Health>() &&
           first.id<Position>() != first.id<Health>());
    expect(second.spawn(Health{3}).get<Health>()->points == 3);
}

CppTest(entity, a_spawn_registers_its_classes_from_left_to_right) {
    const Game world;
    world.spawn(Label{}, Position{}, Health{});
    expect(world.id<Label>() < world.id<Position>() && world.id<Position>() < world.id<Health>());
}

CppTest(entity, a_class_without_copies_or_a_default_is_moved_in_and_destroyed_once) {
    const auto token = std::make_shared<int>(7);
    {
        const Game world;
        const kith::entity first = world.spawn(Texture(token), Position{});
        world.defer([&] {
            for (int i = 0; i < 100; i++) world.spawn(Texture(token)).set(first, Texture(token));
        });
        first.set(Texture(token)).add(Texture(token));
        expect(world.failed(KITH_ERR_EXISTS, "Texture"));
        expect(!world.spawn(Texture(token), Texture(token)) &&
               world.failed(KITH_ERR_EXISTS, "twice"));
        const kith::entity object = world.object(SharedTexture(token));
        expect(first.share(object).get<SharedTexture>()->number() == 7);
        expect(first.get<Texture>()->number() == 7 && token.use_count() == 1 + 202);

        expect(!kith_ensure(world, KITH_GLOBAL, world.id<Texture>()));
        expect(world.failed(KITH_ERR_TYPE, "no initial value"));
    }
    expect(token.use_count() == 1);
}

CppTest(entity, its_handle_is_issued_again_after_a_reset) {
    const Game world;
    const kith::handle first = world.spawn(Position{});
    expect(world.reset() == KITH_OK && world.spawn() == first);
}

CppTest(entity, an_over_aligned_class_is_aligned_wherever_it_goes) {
    const Game world;
    const kith::entity first = world.spawn(Wide{"first"});
    world.defer([&] { world.spawn().set(Wide{"second"}).add<Frozen>(); });
    size_t aligned = 0;
    world.each([&](const Wide &wide) {
        if (reinterpret_cast<uintptr_t>(&wide) % alignof(Wide) == 0) aligned++;
    });
    expect(aligned == 2 && first.get<Wide>()->text == "first");
}

CppTest(entity, pairs_have_values_targets_and_sources) {
    const Game world;
    const kith::entity eve = world.spawn();
    const kith::entity ann = world.spawn();
    const kith::entity bob = world.spawn(kith::pair_of(eve, Owes{23}), kith::pair_of<Likes>(ann));
    bob.add(ann, Owes{1}).set(eve, Owes{24}).add<Likes>(eve);
    expect(bob.get<Owes>(eve)->coins == 24 && !bob.get<Owes>() && !bob.has<Likes>(kith::handle()));
    expect(bob.targets<Owes>().size() == 2 &&
           eve.sources<Likes>() == std::vector<kith::entity>{bob});
    expect(bob.remove<Likes>(ann).target<Likes>() == eve);
    expect(!bob.remove<Owes>(kith::any).has<Owes>(kith::any));
    bob.add<Likes>(kith::handle());
    expect(!bob.has<Likes>() && world.failed(KITH_ERR_ARGUMENT, "pair"));

    expect(bob.set<Inside>(eve).set<Inside>(ann).targets<Inside>().size() == 1);
    eve.set<Inside>(bob);
    expect(ann.descendants<Inside>() == (std::vector<kith::entity>{bob, eve}));
    expect(ann.descendants().empty());
    ann.add<Inside>(bob);
    expect(world.failed(KITH_ERR_CYCLE, "Inside"));
    expect(ann.destroy() == KITH_OK && !bob.alive());
}

CppTest(entity, a_handle_in_braces_is_a_value_and_not_a_target) {
    struct Aim {
        kith::handle at;
    };
    const Game world;
    const kith::entity eve = world.spawn();
    const kith::entity bob = world.spawn().add<Aim>({eve});
    eve.set<Aim>({bob});
    expect(!bob.has<Aim>(kith::any) && !eve.has<Aim>(kith::any));
    expect(bob.get<Aim>()->at == eve && eve.get<Aim>()->at == bob);
}

CppTest(entity, trees_have_names_and_are_cloned_from_prefabs) {
    const Game world;
    const kith::entity ship = world.spawn(Health{}).set_name("ship");
    const kith::entity gun =
        world.spawn(Label{"gun"}, kith::pair_of<kith::child_of>(ship)).set_name("gun");
    expect(world.find("ship/gun") == gun && gun.parent() == ship &&
           std::string(gun.name()) == "gun");
    expect(gun.describe().find("game::Label") != std::string::npos);

    const kith::entity copy = ship.make_prefab().clone();
    expect(gun.has<kith::prefab>() && copy.children().size() == 1);
    expect(copy.find("gun").get<Label>()->text == "gun" && copy.find("gun") != gun);
    expect(copy.enable(false).find("gun").has<kith::disabled>());
    expect(!copy.find("gun").set_parent({}).parent() && copy.children().empty());
    expect(std::unordered_set<kith::entity>{ship, gun, ship}.size() == 2);
}

CppTest(entity, an_instance_inherits_until_it_has_its_own) {
    const Game world;
    const kith::entity camp = world.spawn();
    const kith::entity orc = world.spawn(Motto{"more"}, Label{"orc"}).make_prefab();
    const kith::entity grok = orc.instantiate(camp);
    expect(grok.parent() == camp && !orc.instantiate().parent());
    expect(grok.target<kith::is_a>() == orc && grok.owns<kith::is_a>(orc) && grok.owns<Label>());
    expect(grok.has<Motto>() && grok.get<Motto>() == orc.get<Motto>());
    expect(!grok.owns<Motto>() && !grok.get_mut<Motto>());

    grok.ensure<Motto>()->text += " gold";
    expect(grok.get<Motto>()->text == "more gold" && grok.owns<Motto>());
    expect(grok.remove<Motto>().get<Motto>()->text == "more");
    expect(camp.set<kith::is_a>(grok).has<Motto>());
}

CppTest(entity, traits_make_a_relation_transitive_or_symmetric) {
    const Game world;
    const kith_type_desc *under = kith_type_info(world, world.id<Under>());
    const kith_type_desc *beside = kith_type_info(world, world.id<Beside>());
    expect(under->transitive && under->acyclic && !under->symmetric);
    expect(beside->symmetric && !beside->transitive);
}

CppTest(entity, an_object_lives_as_long_as_its_holders) {
    const Game world;
    const kith::entity mesh = world.object(Mesh{12});
    const kith::entity rock = world.spawn().share(mesh);
    const kith::entity tree = world.spawn().link(mesh);
    expect(mesh.release() == KITH_OK && rock.shared<Mesh>() == mesh &&
           tree.get<Mesh>(mesh)->faces == 12);
    rock.destroy();
    tree.destroy();
    expect(!mesh.alive());
}

CppTest(world, c_and_cpp_share_a_world_and_its_types) {
    const Game world;
    kith_type_desc in_c{};
    in_c.name = "game::Velocity";
    in_c.size = sizeof(Velocity);
    in_c.align = alignof(Velocity);
    in_c.storage = KITH_STORAGE_SPARSE;
    const kith_id Velocity_id = kith_register(world, &in_c);
    const kith_entity made_in_c = KITH_SPAWN(world, KITH_VALUE(Velocity, {1, 2}));

    const kith::world borrowed(static_cast<kith_world *>(world));
    expect(borrowed.entity(kith::handle(made_in_c)).get<Velocity>()->y == 2);
    const kith_id Label_id = borrowed.id<Label>();
    expect(KITH_GET(world, borrowed.spawn(Label{"Ada"}).id(), Label)->text == "Ada");
    expect(KITH_SET(world, made_in_c, Label, {"Bob"}) == KITH_OK);
}

CppTest(world, an_owner_is_moved_and_frees_its_world_once) {
    const auto token = std::make_shared<int>();
    kith::world first;
    const kith::entity entity = first.spawn(Texture(token));
    kith::world second = std::move(first);
    expect(entity.world().global().set(Health{1}).get<Health>()->points == 1);
    expect(second.spawn_many(3, Health{2}, Frozen{}).size() == 3 && token.use_count() == 2);
    second = kith::world();
    expect(token.use_count() == 1);
}

CppTest(entity, a_tree_is_copied_to_another_world_with_what_it_owns) {
    const Game from;
    const Game to;
    const kith::entity bank = from.spawn();
    const kith::entity ship = from.spawn(Label{"a label that is too long to lie in its string"});
    from.spawn().set_parent(ship).set(bank, Owes{3});
    to.use<Label, Owes>();
    const kith::entity port = to.spawn();
    expect(to.copy(from, std::vector<kith::entity>{}).empty());

    const auto copies = to.copy(from, {ship}, port, [&](kith::entity left) {
        return left == bank ? port : kith::entity();
    });
    expect(copies.size() == 1 && copies[0].parent() == port);
    expect(copies[0].get<Label>()->text == ship.get<Label>()->text);
    expect(port.sources<Owes>().size() == 1);
    expect(to.copy_all(from) == KITH_OK && to.query<Label>().count() == 2);
    expect(to.copy(from, {bank}).size() == 1 && to.query<Label>().count() == 2);
}
