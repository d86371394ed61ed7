/* Classes over replication, which C++ uses by its C calls. */
#include "typed.hpp"

#include <kith/replica.h>

namespace guild {

struct Party {
    std::string motto;
    kith::handle leader; /* which the C interface maps; a hook maps the vectors */
    std::vector<kith::handle> members;
    std::vector<kith::entity> foes;
};
void kith_traits(kith::traits<Party> &type) {
    type.member("motto", &Party::motto).member("leader", &Party::leader);
    type.member("members", &Party::members).member("foes", &Party::foes);
}

struct Aim {
    kith::entity at;
    int blinks = 7; /* not described */
};
void kith_traits(kith::traits<Aim> &type) {
    type.member("at", &Aim::at);
}

struct Banner {
    std::string image;
    std::unique_ptr<int> texture;
};
void kith_traits(kith::traits<Banner> &type) {
    type.shared().member("image", &Banner::image);
}

struct Diary {
    std::string text;
};

} // namespace guild

namespace {

using game::Position;
using guild::Aim;
using guild::Banner;
using guild::Party;

template <class... Types, class Side>
Side *make(Side *(*side_new)(kith_world *, const kith_replica_desc *), kith::world &world) {
    const kith_id types[] = {world.id<Types>()...};
    kith_replica_desc desc{};
    desc.types = types;
    desc.type_count = sizeof...(Types);
    return side_new(world, &desc);
}

struct Line {
    Game origin, copy;
    std::unique_ptr<kith_server, decltype(&kith_server_free)> server{
        make<Position, Party, Aim, Banner>(kith_server_new, origin), kith_server_free};
    std::unique_ptr<kith_client, decltype(&kith_client_free)> client{
        make<Banner, Aim, Party, Position>(kith_client_new, copy), kith_client_free};
    kith_peer *peer = kith_peer_new(server.get(), nullptr);
};

/* Returns how many packets the peer has sent. */
size_t exchange(const Line &line) {
    char packet[KITH_REPLICA_PACKET];
    size_t count = 0;
    expect(kith_server_tick(line.server.get()) == KITH_OK);
    for (size_t size = 0; (size = kith_peer_send(line.peer, packet)) != 0; count++)
        expect(kith_client_receive(line.client.get(), packet, size) == KITH_OK);
    while (const size_t size = kith_client_send(line.client.get(), packet))
        expect(kith_peer_receive(line.peer, packet, size) == KITH_OK);
    return count;
}

kith::entity local_of(Line &line, kith::handle remote) {
    return line.copy.entity(kith::handle(kith_client_local(line.client.get(), remote.id())));
}

} // namespace

CppTest(replica, a_class_travels_with_its_strings_and_its_handles_follow_their_targets) {
    Line line;
    line.copy.spawn();
    const kith::entity ann = line.origin.spawn(Position{1, 0});
    const kith::entity bob = line.origin.spawn();
    const kith::entity camp =
        line.origin.spawn(Party{std::string(5000, 'a'), bob, {ann, bob}, {bob}}, Aim{bob, 1});
    expect(exchange(line) > 1);
    const Party *party = local_of(line, camp).get<Party>();
    expect(party->motto == std::string(5000, 'a') && !party->leader);
    expect(party->members == std::vector<kith::handle>{local_of(line, ann), kith::handle()});

    bob.add(Position{2, 0});
    expect(exchange(line) == 1);
    party = local_of(line, camp).get<Party>();
    expect(party->leader == local_of(line, bob) && party->members[1] == local_of(line, bob));
    expect(kith::handle(party->foes[0]) == local_of(line, bob) && party->foes[0].has<Position>());
    const Aim *aim = local_of(line, camp).get<Aim>();
    expect(aim->at == local_of(line, bob) && aim->at.has<Position>() && aim->blinks == 7);

    camp.get_mut<Party>()->motto[9] = 'b';
    ann.destroy();
    exchange(line);
    party = local_of(line, camp).get<Party>();
    expect(party->motto[9] == 'b' && !party->members[0]);
    expect(exchange(line) == 0);
}

CppTest(replica, a_shared_class_that_cannot_be_copied_travels) {
    Line line;
    const kith::entity banner = line.origin.object(Banner{"a lion on a field of gold", nullptr});
    const kith::entity camp = line.origin.spawn().share(banner);
    exchange(line);
    banner.get_mut<Banner>()->image += " and red";
    exchange(line);
    expect(local_of(line, camp).get<Banner>()->image == "a lion on a field of gold and red");
}

CppTest(replica, a_class_that_owns_memory_and_has_no_members_is_refused) {
    Game world;
    expect(make<guild::Diary>(kith_server_new, world) == nullptr);
    expect(world.failed(KITH_ERR_TYPE, "guild::Diary"));
}
