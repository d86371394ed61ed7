#include "player.h"

/* The unit arrives whole, so it has its Spot here too. */
static void claim_unit(kith_world *world, kith_event event, kith_entity entity, kith_id id,
                       void *ctx) {
    (void)event;
    Player *player = ctx;
    if (((const Pilot *)kith_get(world, entity, id))->player != player->number) return;
    player->unit = entity;
    kith_add(world, entity, player->Predicted_id, kith_get(world, entity, Spot_id));
}

static uint32_t moves_done(const Player *player) {
    return KITH_GET(player->world, player->unit, Pilot)->moves_done;
}

/* Starts from where the server has the unit, and makes again the moves that it had not done. */
static void correct(Player *player) {
    Spot spot = *KITH_GET(player->world, player->unit, Spot);
    for (uint32_t i = moves_done(player); i < player->moves_made; i++)
        spot = moved(spot, (Move)player->moves[i % MOST_MOVES]);
    Spot *predicted = kith_get_mut(player->world, player->unit, player->Predicted_id);
    player->corrections += predicted->x != spot.x || predicted->y != spot.y;
    *predicted = spot;
}

static void receive(void *ctx, Channel channel, const uint8_t *bytes, size_t size) {
    Player *player = ctx;
    if (channel == CHANNEL_REPLICA) kith_client_receive(player->client, bytes, size);
    if (kith_alive(player->world, player->unit)) correct(player);
}

void player_open(Player *player, uint32_t number) {
    kith_world *world = open_world("client");
    *player = (Player){
        .link = {.receive = receive, .ctx = player},
        .number = number,
        .world = world,
        .client = kith_client_new(world, &replicated),
        .Predicted_id =
            kith_register(world, &(kith_type_desc){.name = "Predicted", .size = sizeof(Spot)}),
    };
    kith_observer_new(world,
                      &(kith_observer_desc){
                          .id = Pilot_id, .events = KITH_ON_ADD, .fn = claim_unit, .ctx = player});
}

void player_close(Player *player) {
    kith_client_free(player->client);
    kith_world_free(player->world);
}

bool player_move(Player *player, Move move) {
    Spot *predicted = kith_get_mut(player->world, player->unit, player->Predicted_id);
    if (!predicted || player->moves_made - moves_done(player) == MOST_MOVES) return false;
    player->moves[player->moves_made++ % MOST_MOVES] = (uint8_t)move;
    *predicted = moved(*predicted, move);
    return true;
}

void player_send(Player *player) {
    uint8_t packet[KITH_REPLICA_PACKET];
    size_t size;
    while ((size = kith_client_send(player->client, packet)))
        net_send(&player->link, CHANNEL_REPLICA, packet, size);

    if (!kith_alive(player->world, player->unit) || moves_done(player) == player->moves_made)
        return;
    packet[0] = (uint8_t)moves_done(player);
    size = MOVES_HEADER;
    for (uint32_t i = moves_done(player); i < player->moves_made; i++)
        packet[size++] = player->moves[i % MOST_MOVES];
    net_send(&player->link, CHANNEL_MOVES, packet, size);
}
