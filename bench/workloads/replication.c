/* A server's tick, with all that its peers send and receive, against a snapshot of the same world.
 * Every peer is sent everything. The clients are real, and are not timed. */
#include "layouts/kith.h"
#include "support/fail.h"
#include "support/memory.h"
#include "workloads/shared/scene.h"

#include <kith/replica.h>

#include <stdlib.h>

enum { SERVED_ENTITIES = 20000, PEERS = 8, ONE_IN = 50, WARM_UP_TICKS = 4, TICKS = 20 };

typedef struct packet {
    size_t size;
    char bytes[KITH_REPLICA_PACKET];
} packet;

typedef struct connection {
    kith_peer *peer;
    packet *sent;
    size_t count, capacity;
} connection;

/* The peers make the same packets, so one client answers for all, and does not flush the caches. */
typedef struct session {
    scene stage, copy;
    kith_server *server;
    kith_client *client;
    connection connections[PEERS];
    packet *acks;
    size_t ack_count;
} session;

static void serve(session *game) {
    for (connection *to = game->connections; to < game->connections + PEERS; to++)
        for (size_t i = 0; i < game->ack_count; i++)
            kith_peer_receive(to->peer, game->acks[i].bytes, game->acks[i].size);
    kith_server_tick(game->server);
    for (connection *to = game->connections; to < game->connections + PEERS; to++) {
        for (to->count = 0;; to->count++) {
            if (to->count == to->capacity) {
                to->capacity = grown_capacity(to->capacity, to->count + 1);
                to->sent = reallocate(to->sent, to->capacity, sizeof(packet));
            }
            packet *next = &to->sent[to->count];
            next->size = kith_peer_send(to->peer, next->bytes);
            if (!next->size) break;
        }
    }
}

/* Returns the bytes that the client has received. */
static size_t answer(session *game) {
    const connection *first = game->connections;
    size_t bytes = 0;
    for (size_t i = 0; i < first->count; i++) {
        const packet *taken = &first->sent[i];
        for (const connection *other = first + 1; other < first + PEERS; other++)
            if (other->count != first->count ||
                memcmp(other->sent[i].bytes, taken->bytes, taken->size) != 0)
                fail("two peers were sent different packets");
        kith_client_receive(game->client, taken->bytes, taken->size);
        bytes += taken->size;
    }
    for (game->ack_count = 0;; game->ack_count++) {
        game->acks = reallocate(game->acks, game->ack_count + 1, sizeof(packet));
        packet *next = &game->acks[game->ack_count];
        next->size = kith_client_send(game->client, next->bytes);
        if (!next->size) return bytes;
    }
}

/* Changes all three members of one Position in each fifty, and returns how many that are. */
static size_t move_a_few(scene *stage) {
    size_t moved = 0;
    for (size_t i = 0; i < stage->group.count; i += ONE_IN, moved++) {
        const size_t left = stage->group.count - i;
        const handle entity =
            stage->entities[i + random_below(&stage->random, left < ONE_IN ? left : ONE_IN)];
        vec3 *position = kith_get_mut(kith_world_of(stage->world), entity, kith_id_of(POSITION));
        *position = (vec3){position->x + 1, position->y + 1, position->z + 1};
    }
    return moved;
}

static session open_session(const trial *task) {
    const scene_plan plan = {.steady = BODY, .options.described = true};
    const kith_id types[] = {kith_id_of(POSITION), kith_id_of(VELOCITY), kith_id_of(ROTATION)};
    const kith_replica_desc desc = {
        .types = types, .type_count = COUNT_OF(types), .memory_limit = SIZE_MAX};
    session game = {.stage = scene_populated(task, plan), .copy = scene_open(task, plan)};
    game.server = kith_server_new(kith_world_of(game.stage.world), &desc);
    game.client = kith_client_new(kith_world_of(game.copy.world), &desc);
    for (size_t i = 0; i < PEERS; i++) game.connections[i].peer = kith_peer_new(game.server, NULL);
    do serve(&game);
    while (answer(&game));
    return game;
}

static outcome close_session(session *game, double figure) {
    for (size_t i = 0; i < game->stage.group.count; i++) {
        const handle entity = game->stage.entities[i];
        const void *copied =
            kith_get(kith_world_of(game->copy.world), kith_client_local(game->client, entity),
                     kith_id_of(POSITION));
        const void *own = kith_get(kith_world_of(game->stage.world), entity, kith_id_of(POSITION));
        if (!copied || memcmp(copied, own, sizeof(vec3)) != 0)
            fail("a client differs from its server");
    }
    kith_client_free(game->client);
    kith_server_free(game->server);
    for (size_t i = 0; i < PEERS; i++) free(game->connections[i].sent);
    free(game->acks);
    scene_close(&game->copy, 0);
    return scene_close(&game->stage, figure);
}

typedef enum measure { TICK, SNAPSHOT, BYTES_EACH, BYTES_IDLE } measure;

static outcome play(const trial *task) {
    session game = open_session(task);
    kith_snapshot *snapshot = kith_snapshot_new(kith_world_of(game.stage.world));
    size_t moved = 0;
    size_t bytes = 0;
    for (size_t tick = 0; tick < WARM_UP_TICKS + TICKS; tick++) {
        if (tick == WARM_UP_TICKS) game.stage.elapsed_ns = 0;
        if (task->variant != BYTES_IDLE) moved += move_a_few(&game.stage);
        scene_start_clock(&game.stage);
        if (task->variant == SNAPSHOT) {
            kith_snapshot_take(snapshot);
        } else {
            serve(&game);
        }
        scene_stop_clock(&game.stage);
        if (task->variant != SNAPSHOT) bytes += answer(&game);
    }
    do serve(&game);
    while (answer(&game));
    const double in_bytes = (double)bytes / (double)(moved ? moved : 1);
    return close_session(&game,
                         task->variant >= BYTES_EACH ? in_bytes : game.stage.elapsed_ns / TICKS);
}

const workload replication_workloads[] = {
    {.name = "server-tick",
     .summary = "a tick with 2% of the entities changed, and the packets of 8 peers",
     .run = play,
     .runs_on = is_kith_in_tables,
     .entities = SERVED_ENTITIES},
    {.name = "server-snapshot",
     .summary = "a snapshot of that world",
     .run = play,
     .runs_on = is_kith_in_tables,
     .entities = SERVED_ENTITIES,
     .variant = SNAPSHOT},
    {.name = "server-bytes",
     .summary = "what a peer sends for an entity in which 12 bytes have changed",
     .run = play,
     .runs_on = is_kith_in_tables,
     .measured_in = BYTES,
     .entities = SERVED_ENTITIES,
     .variant = BYTES_EACH},
    {.name = "server-idle",
     .summary = "all that it sends while nothing changes",
     .run = play,
     .runs_on = is_kith_in_tables,
     .measured_in = BYTES,
     .entities = SERVED_ENTITIES,
     .variant = BYTES_IDLE},
    {0},
};
