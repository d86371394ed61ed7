/* A server and two players in one process, who talk over ENet on 127.0.0.1. The first walks east
 * into a fence that only the server knows of. The second joins late, and walks north. */
#include "common/options.h"
#include "host.h"
#include "player.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOVES = 30, PATROL_TICKS = 150, TICKS = 300 };

static const struct {
    uint32_t joins_at;
    Spot start;
    Move heading;
} scripts[PLAYERS] = {{0, {20, 16}, EAST}, {60, {60, 2}, NORTH}};

/* Whether the player has exactly what is in its sight, and where the server has it. */
static bool agrees(const Seat *seat, const Player *player) {
    kith_entity locals[GUARDS + PLAYERS];
    const size_t count = kith_entities(player->world, locals, GUARDS + PLAYERS);
    bool same = count == kith_query_count(seat->world, seat->in_sight);
    for (size_t i = 0; same && i < count; i++) {
        const kith_entity remote = kith_client_remote(player->client, locals[i]);
        const kith_id shown_id = locals[i] == player->unit ? player->Predicted_id : Spot_id;
        const Spot *shown = kith_get(player->world, locals[i], shown_id);
        const Spot *truth = kith_get(seat->world, remote, Spot_id);
        same = kith_query_matches(seat->world, seat->in_sight, remote) && shown->x == truth->x &&
               shown->y == truth->y;
    }
    return same && !kith_last_error(seat->world) && !kith_last_error(player->world);
}

static void describe(const Player *player) {
    const Spot *spot = kith_get(player->world, player->unit, player->Predicted_id);
    printf("player %u joined at tick %u, ends at (%d, %d) and sees %zu others; its prediction %s\n",
           player->number + 1, scripts[player->number].joins_at, spot->x, spot->y,
           kith_entities(player->world, NULL, 0) - 1,
           player->corrections ? "was corrected" : "held");
}

static void join(ENetHost *socket, Host *host, Player *player, uint64_t seed, uint32_t loss) {
    const uint32_t number = host->seat_count;
    Seat *seat = host_admit(host, scripts[number].start);
    player_open(player, number);
    seat->link.loss = player->link.loss = loss;
    seat->link.dice = seed << 8 | number;
    player->link.dice = ~seat->link.dice;
    net_connect(socket, &seat->link, &player->link);
}

static bool play(uint64_t seed, uint32_t loss, bool is_told) {
    static Host host;
    static Player players[PLAYERS];
    ENetHost *socket = net_listen(PLAYERS);
    host_open(&host);
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        if (host.seat_count < PLAYERS && tick == scripts[host.seat_count].joins_at)
            join(socket, &host, &players[host.seat_count], seed, loss);
        if (tick < PATROL_TICKS) host_move_guards(&host, tick);
        host_send(&host);
        for (uint32_t i = 0; i < host.seat_count; i++) {
            net_tick(&host.seats[i].link, &players[i].link);
            if (players[i].moves_made < MOVES) player_move(&players[i], scripts[i].heading);
            player_send(&players[i]);
            net_tick(&players[i].link, &host.seats[i].link);
        }
    }
    bool all_agree = true;
    for (size_t i = 0; i < PLAYERS; i++) {
        all_agree = all_agree && agrees(&host.seats[i], &players[i]);
        if (all_agree && is_told) describe(&players[i]);
        net_close(&host.seats[i].link, &players[i].link);
        player_close(&players[i]);
    }
    host_close(&host);
    enet_host_destroy(socket);
    return all_agree;
}

int main(int argc, char **argv) {
    uint64_t seeds = 1;
    uint64_t loss = 30;
    const Option options[] = {{"--seeds", .number = &seeds, .least = 1, .most = 1000000},
                              {"--loss", .number = &loss, .most = 100},
                              {0}};
    parse_options(&(Command){"patrol", "Usage: patrol [--seeds N] [--loss PERCENT]\n", options},
                  argc, argv);
    if (enet_initialize() != 0) return EXIT_FAILURE;
    uint64_t agreed = 0;
    for (uint64_t seed = 1; seed <= seeds; seed++) agreed += play(seed, (uint32_t)loss, seed == 1);
    enet_deinitialize();
    printf("with %u%% of the packets lost, the players agree with the server in %u of %u matches\n",
           (unsigned)loss, (unsigned)agreed, (unsigned)seeds);
    return agreed == seeds ? EXIT_SUCCESS : EXIT_FAILURE;
}
