/* A server: its tick, the interest of each peer, and the making and freeing of both. */
#include "replica/peer.h"

#include <kith/iter.h>

/* ---- The tick ---- */

static void want(kith_server *server, kith_entity entity) {
    const size_t slot = kith_entity_slot(entity);
    uint64_t *wanted = server->wanted.data;
    if (slot / KITHI_GROUP_SLOTS < server->wanted.size / sizeof *wanted)
        wanted[slot / KITHI_GROUP_SLOTS] |= UINT64_C(1) << slot % KITHI_GROUP_SLOTS;
}

static void want_objects(kith_server *server) {
    const kithi_census *census = &server->census;
    const kithi_slot_group *groups = census->groups.data;
    for (size_t i = 0; i < kithi_census_group_count(census); i++) {
        for (uint64_t mask = ((uint64_t *)server->wanted.data)[i] & groups[i].holders; mask;) {
            const kithi_replica *holder =
                kithi_census_entry(census, kithi_take_slot(i, &mask))->replica;
            for (const kithi_part *part = holder->parts; part < holder->parts + holder->part_count;
                 part++)
                if (kithi_type_of_part(&census->schema, part)->desc->shared)
                    want(server, part->target);
        }
    }
}

/* Fills and returns the server's `wanted`; NULL if the query fails. */
static const uint64_t *find_interest(const kith_peer *peer) {
    kith_server *server = peer->server;
    memset(server->wanted.data, peer->interest ? 0 : 0xFF, server->wanted.size);
    if (!peer->interest) return server->wanted.data;
    want(server, KITH_GLOBAL);
    kith_iter it = kith_query_iter(server->host.world, peer->interest);
    while (kith_next(&it))
        for (size_t i = 0; i < it.count; i++) want(server, it.entities[i]);
    want_objects(server);
    return kithi_host_check(&server->host, it.status) ? server->wanted.data : NULL;
}

static bool reserve_views(kith_server *server) {
    kithi_host *host = &server->host;
    const size_t groups = kithi_census_group_count(&server->census);
    for (kith_peer *peer = server->peers; peer; peer = peer->next)
        if (!kithi_peer_reserve(peer)) return false;
    return kithi_buffer_cover(host, &server->wanted, groups, sizeof(uint64_t));
}

kith_status kith_server_tick(kith_server *server) {
    if (!server) return KITH_ERR_ARGUMENT;
    /* Once a replica has changed, every peer must hear of it, so their memory comes first. */
    if (kithi_census_sweep(&server->host, &server->census) && reserve_views(server)) {
        kithi_census_update(&server->host, &server->census);
        for (kith_peer *peer = server->peers; peer; peer = peer->next)
            kithi_peer_update(peer, find_interest(peer));
    }
    return kithi_host_finish(&server->host, __func__);
}

/* ---- Making and freeing ---- */

kith_peer *kith_peer_new(kith_server *server, kith_query *interest) {
    if (!server) return NULL;
    kith_peer *peer = NULL;
    /* Beginning an iteration checks that the query is this world's, and holds nothing yet. */
    if (!interest ||
        kithi_host_check(&server->host, kith_query_iter(server->host.world, interest).status))
        peer = kithi_host_alloc(&server->host, sizeof *peer);
    if (peer) {
        kithi_peer_init(peer, server);
        peer->interest = interest;
        peer->next = server->peers;
        server->peers = peer;
    }
    kithi_host_finish(&server->host, __func__);
    return peer;
}

void kith_peer_free(kith_peer *peer) {
    if (!peer) return;
    kithi_host *host = &peer->server->host;
    kith_peer **link = &peer->server->peers;
    while (*link != peer) link = &(*link)->next;
    *link = peer->next;
    kithi_peer_clear(peer);
    kithi_host_free(host, peer, sizeof *peer);
}

kith_server *kith_server_new(kith_world *world, const kith_replica_desc *desc) {
    if (!world) return NULL;
    kithi_host host = kithi_host_of(world);
    kith_server *server = kithi_host_alloc(&host, sizeof *server);
    if (server) {
        *server = (kith_server){.host = host};
        if (kithi_census_init(&server->host, &server->census, desc)) return server;
        host = server->host;
        kith_server_free(server);
    }
    kithi_host_finish(&host, __func__);
    return NULL;
}

void kith_server_free(kith_server *server) {
    if (!server) return;
    for (kith_peer *peer = server->peers, *next; peer; peer = next) {
        next = peer->next;
        kith_peer_free(peer);
    }
    kithi_host host = server->host;
    kithi_census_free(&host, &server->census);
    kithi_buffer_free(&host, &server->wanted);
    kithi_buffer_free(&host, &server->slots);
    kithi_host_free(&host, server, sizeof *server);
}
