/* Every member is described, so hashes and saves do not depend on padding or byte order. */
#include "game/components.h"

kith_id Transform_id, Health_id, Render_id, Enemy_id, Slowed_id, HealthBar_id, Blast_id,
    Projectile_id, Tower_id, Weapon_id, Effect_id, Match_id, Wave_id, Board_id, Sightings_id;
kith_id Targets_id, Chases_id;
static kith_id Point_id, Shape_id;

static void register_looks(kith_world *world) {
    Point_id = KITH_COMPONENT_WITH(world, Point, KITH_MEMBERS(KITH_FIELDS(Point, x, y)));
    Transform_id = KITH_COMPONENT_WITH(world, Transform,
                                       KITH_MEMBERS(KITH_STRUCT_MEMBER(Transform, at, Point),
                                                    KITH_STRUCT_MEMBER(Transform, facing, Point)));
    Shape_id =
        KITH_TAG_WITH(world, Shape,
                      KITH_CONSTANTS(KITH_ENUMERATORS(ORB, DART, BLOCK, STAR, WALL, GUN, FROST,
                                                      CANNON, SHOT, BASE, RING, BURST)));
    Render_id = KITH_COMPONENT_WITH(
        world, Render,
        KITH_MEMBERS(KITH_ENUM_MEMBER(Render, shape, Shape), KITH_FIELDS(Render, radius, rgb)));
    Effect_id = KITH_COMPONENT_WITH(world, Effect, KITH_MEMBERS(KITH_FIELDS(Effect, age, span)));
}

static void register_enemies(kith_world *world) {
    Enemy_id = KITH_COMPONENT_WITH(world, Enemy,
                                   KITH_MEMBERS(KITH_FIELDS(Enemy, speed, pace, bounty, bite),
                                                KITH_STRUCT_MEMBER(Enemy, lane, Point)));
    Health_id = KITH_COMPONENT_WITH(world, Health, KITH_MEMBERS(KITH_FIELDS(Health, now, most)));
    HealthBar_id =
        KITH_COMPONENT_WITH(world, HealthBar, KITH_MEMBERS(KITH_FIELDS(HealthBar, lift, shown)));
    Slowed_id = KITH_COMPONENT_WITH(world, Slowed, .storage = KITH_STORAGE_SPARSE,
                                    KITH_MEMBERS(KITH_MEMBER(Slowed, ticks)));
}

static void register_towers(kith_world *world) {
    Tower_id = KITH_COMPONENT_WITH(world, Tower, KITH_MEMBERS(KITH_FIELDS(Tower, level, worth)));
    Blast_id =
        KITH_COMPONENT_WITH(world, Blast, KITH_MEMBERS(KITH_FIELDS(Blast, damage, radius, chill)));
    Projectile_id = KITH_COMPONENT_WITH(
        world, Projectile,
        KITH_MEMBERS(KITH_MEMBER(Projectile, speed), KITH_STRUCT_MEMBER(Projectile, blast, Blast)));
    Weapon_id = KITH_COMPONENT_WITH(world, Weapon,
                                    KITH_MEMBERS(KITH_FIELDS(Weapon, range, reload, wait),
                                                 KITH_STRUCT_MEMBER(Weapon, shot, Projectile)));

    /* Sparse, because in tables each enemy that is a target would need a table of its own. */
    Targets_id = KITH_TAG_WITH(world, Targets, .storage = KITH_STORAGE_SPARSE, .exclusive = true);
    Chases_id = KITH_TAG_WITH(world, Chases, .storage = KITH_STORAGE_SPARSE, .exclusive = true,
                              .on_target_destroyed = KITH_CLEANUP_DESTROY);
}

static void register_singletons(kith_world *world) {
    Match_id = KITH_COMPONENT_WITH(
        world, Match, KITH_MEMBERS(KITH_FIELDS(Match, dice, tick, gold, kills, swarm)));
    Wave_id = KITH_COMPONENT_WITH(world, Wave,
                                  KITH_MEMBERS(KITH_FIELDS(Wave, number, left, wait, gates)));
    Board_id = KITH_COMPONENT_WITH(world, Board,
                                   KITH_MEMBERS(KITH_MEMBER_AS(Board, tower, KITH_ENTITY),
                                                KITH_FIELDS(Board, distance, next)));
    Sightings_id = KITH_COMPONENT_WITH(world, Sightings, .transient = true);
}

void register_components(kith_world *world) {
    register_looks(world);
    register_enemies(world);
    register_towers(world);
    register_singletons(world);
}
