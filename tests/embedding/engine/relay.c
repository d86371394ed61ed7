/* The least of a networked game: one entity goes from a server's world to a client's. */
#include <kith/kith.h>
#include <kith/replica.h>

int main(void) {
    kith_world *here = kith_world_new(NULL);
    kith_world *there = kith_world_new(NULL);
    const kith_replica_desc desc = {.types = (kith_id[]){KITH_DISABLED}, .type_count = 1};
    kith_server *server = kith_server_new(here, &desc);
    kith_peer *peer = kith_peer_new(server, NULL);
    kith_client *client = kith_client_new(there, &desc);

    const kith_entity ship = kith_spawn(here, &(kith_value){.id = KITH_DISABLED}, 1);
    char packet[KITH_REPLICA_PACKET];
    kith_server_tick(server);
    kith_client_receive(client, packet, kith_peer_send(peer, packet));
    const bool has_arrived = kith_client_local(client, ship) != KITH_NULL;

    kith_client_free(client);
    kith_server_free(server);
    kith_world_free(there);
    kith_world_free(here);
    return !has_arrived;
}
