/** @file
 * Replication: a server's entities, kept up to date in the worlds of its clients.
 * docs/multiplayer.md is the guide, and docs/replica-format.md gives the packets.
 *
 * This is the separate library kith-replica, which kith.h leaves out. It makes and takes packets,
 * and opens no socket. They may be lost, repeated or reordered. They are not trusted, but nor are
 * they encrypted or signed: that is the transport's job.
 *
 * Memory comes from the world's allocator, and failures are reported to the world. A null server,
 * peer or client has nobody to report to, and only fails. Free each before its world. */
#ifndef KITH_REPLICA_H
#define KITH_REPLICA_H

#include <kith/error.h>
#include <kith/query.h>

/** Marks what kith-replica exports. */
#if defined(_WIN32) && defined(KITH_REPLICA_BUILDING) && !defined(KITH_STATIC)
#define KITH_REPLICA_API __declspec(dllexport)
#else
#define KITH_REPLICA_API KITH_API
#endif

KITH_BEGIN_DECLS

#define KITH_REPLICA_VERSION 1        /**< The format of the packets. No other is read. */
#define KITH_REPLICA_PACKET 1200      /**< The default of kith_replica_desc::packet_size. */
#define KITH_REPLICA_MIN_PACKET 128   /**< The least that it can be. */
#define KITH_REPLICA_MAX_PACKET 65536 /**< The most. */
/** The most bytes of one entity: 4 MiB. Each id and the name count 32, and their value's size. */
#define KITH_REPLICA_MAX_ENTITY 0x400000U
#define KITH_REPLICA_WINDOW 4096  /**< The most packets whose acknowledgement a peer waits for. */
#define KITH_REPLICA_PATIENCE 256 /**< The most ticks that it waits for one. */

/** Finds what changes in a world. */
typedef struct kith_server kith_server;
/** The server's record of one client. The two are made for one connection, and end with it. */
typedef struct kith_peer kith_peer;
/** Keeps a copy of a server's entities in another world. */
typedef struct kith_client kith_client;

/** What to replicate. A zero field means the default. */
typedef struct kith_replica_desc {
    /** Components, tags and relations, the built-in ones too; copied. Both sides list the same
     * names with the same members, in any order, and with any ids and storage.
     *
     * An entity that has one of them is replicated, with its name and the objects that it holds,
     * and so is KITH_GLOBAL. One with KITH_DISABLED or KITH_PREFAB is not, unless that is listed.
     * A value travels through its `save` and `load` hooks, else by its members, else as bytes. */
    const kith_id *types;
    size_t type_count;  /**< At least one. */
    size_t packet_size; /**< The most bytes of a packet that this side makes. Default: 1,200. */
    /** For a client: the most bytes that packets can make it allocate, together with the entities
     * that it keeps in the world, each counted as for KITH_REPLICA_MAX_ENTITY. Default: 256 MiB. */
    size_t memory_limit;
} kith_replica_desc;

/** Makes a server. NULL on failure: a type that is listed twice is KITH_ERR_EXISTS, and one with a
 * `drop` or `save` hook, but not both `save` and `load`, is KITH_ERR_TYPE. So are later ticks, and
 * a client's packets, if a type is registered again with members or hooks that change how it
 * travels. A server has queries, so do not make it during the load of a module. */
KITH_REPLICA_API kith_server *kith_server_new(kith_world *world, const kith_replica_desc *desc);

/** Frees a server, with the peers that are left. NULL is ignored. */
KITH_REPLICA_API void kith_server_free(kith_server *server);

/** Begins the next tick, the first being 1. It finds what differs from the last, once for all
 * peers, however that was written, restored or loaded, and runs each peer's interest query. It sees
 * no queued change. Packets then tell of the world as it was during this call.
 *
 * A failure leaves out some changes, which a later tick finds. An entity that is too large is
 * KITH_ERR_LIMIT, and a `save` hook that fails KITH_ERR_IO; those hold up no other entity. */
KITH_REPLICA_API kith_status kith_server_tick(kith_server *server);

/** Makes a peer, which from the next tick on is sent the entities that match `interest`, or all for
 * NULL, and always KITH_GLOBAL. One that stops matching is destroyed on the client. The query stays
 * yours, must outlive the peer, and should have no `changed` term. NULL on failure. */
KITH_REPLICA_API kith_peer *kith_peer_new(kith_server *server, kith_query *interest);

/** Frees a peer. NULL is ignored. */
KITH_REPLICA_API void kith_peer_free(kith_peer *peer);

/** Writes this tick's next packet, and returns its size; 0 if there is none, and on failure.
 * `packet` has room for kith_replica_desc::packet_size bytes. What the caller does not take goes
 * out in later ticks, the longest-waiting first. */
KITH_REPLICA_API size_t kith_peer_send(kith_peer *peer, void *packet);

/** Takes a packet of kith_client_send(). A bad one is KITH_ERR_FORMAT, and changes nothing. It
 * allocates nothing. */
KITH_REPLICA_API kith_status kith_peer_receive(kith_peer *peer, const void *packet, size_t size);

/** Makes a client. NULL on failure, as for kith_server_new(). It keeps handles, so do not load or
 * reset its world, and restore only a snapshot that was taken since its last packet. */
KITH_REPLICA_API kith_client *kith_client_new(kith_world *world, const kith_replica_desc *desc);

/** Frees a client. Its entities stay in the world, and its objects while they are held. Do not call
 * it from an observer that kith_client_receive() runs. NULL is ignored. */
KITH_REPLICA_API void kith_client_free(kith_client *client);

/** Takes a packet of kith_peer_send(). Each entity of which it has news gets the name and the
 * listed types that it had on the server at that tick, whatever the client did to them. Its other
 * types stay, as do its pairs with local entities. Observers see a new entity whole, and the
 * update of any other one id at a time.
 *
 * Handles in pairs, in KITH_ENTITY members and of `remap` hooks become local ones. While a target
 * is not here the handle is null, or the pair is left out. A name or a pair that cannot go with
 * older news of other entities waits for those.
 *
 * These change nothing:
 * - KITH_ERR_FORMAT: a bad packet.
 * - KITH_ERR_TYPE: the server lists other types, or lays one out otherwise. The message names it,
 *   once the first packet of a tick has shown that part of the list.
 * - KITH_ERR_LIMIT: it would pass kith_replica_desc::memory_limit.
 * - KITH_ERR_BUSY: changes are queued.
 *
 * After KITH_ERR_MEMORY a part of the packet may be in the world, and an entity that was there may
 * have a part of its update. The next call that succeeds adds the rest, and the server sends until
 * one has. */
KITH_REPLICA_API kith_status kith_client_receive(kith_client *client, const void *packet,
                                                 size_t size);

/** Writes the next packet of acknowledgements, as kith_peer_send() does; 0 if there is none. */
KITH_REPLICA_API size_t kith_client_send(kith_client *client, void *packet);

/** The client's entity for one of the server's; KITH_NULL, in silence, if it is not here. */
KITH_REPLICA_API kith_entity kith_client_local(const kith_client *client, kith_entity remote);

/** The server's entity for one of the client's; KITH_NULL, in silence, for a local or dead one. */
KITH_REPLICA_API kith_entity kith_client_remote(const kith_client *client, kith_entity local);

/** The server's tick of the latest news of an entity; 0, in silence, for a local or dead one. */
KITH_REPLICA_API uint64_t kith_client_tick(const kith_client *client, kith_entity local);

KITH_END_DECLS

#endif
