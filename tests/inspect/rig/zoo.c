#include "inspect/rig/zoo.h"

static kith_id Spot_id, Secret_id, Animal_id, Armour_id, Owes_id, Coat_id, Age_id, Likes_id,
    Inside_id;

static void register_types(kith_world *world) {
    const kith_id Mood_id =
        KITH_TAG_WITH(world, Mood, KITH_CONSTANTS(KITH_ENUMERATORS(CALM, CROSS, SLEEPY)));
    Spot_id = KITH_COMPONENT_WITH(world, Spot, KITH_MEMBERS(KITH_FIELDS(Spot, x, y)));
    Secret_id = KITH_COMPONENT(world, Secret);
    Animal_id = KITH_COMPONENT_WITH(
        world, Animal,
        KITH_MEMBERS(KITH_FIELDS(Animal, tame, luck), KITH_ENUM_MEMBER(Animal, mood, Mood),
                     KITH_FIELDS(Animal, debt, serial, weight, motto),
                     KITH_MEMBER_AS(Animal, rival, KITH_ENTITY),
                     KITH_STRUCT_MEMBER(Animal, den, Spot), KITH_STRUCT_MEMBER(Animal, route, Spot),
                     KITH_MEMBER(Animal, meals), KITH_STRUCT_MEMBER(Animal, secret, Secret)));
    Armour_id = KITH_COMPONENT_WITH(world, Armour, .inheritable = true,
                                    KITH_MEMBERS(KITH_MEMBER(Armour, points)));
    Owes_id = KITH_COMPONENT_WITH(world, Owes, .storage = KITH_STORAGE_SPARSE,
                                  KITH_MEMBERS(KITH_MEMBER(Owes, points)));
    Coat_id =
        KITH_COMPONENT_WITH(world, Coat, .shared = true, KITH_MEMBERS(KITH_MEMBER(Coat, points)));
    Age_id = KITH_COMPONENT_WITH(world, Age, KITH_MEMBERS(KITH_MEMBER(Age, points)));
    Likes_id = KITH_TAG(world, Likes);
    Inside_id = KITH_TAG_WITH(world, Inside, .acyclic = true, .transitive = true);
    kith_register(world, &(kith_type_desc){.name = MARKUP});
}

static void age(kith_iter *it) {
    Age *ages = KITH_COLUMN_MUT(it, Age, 0);
    for (size_t i = 0; i < it->count; i++) ages[i].points++;
}

static void drift(kith_iter *it) {
    Spot *spots = KITH_COLUMN_MUT(it, Spot, 0);
    for (size_t i = 0; i < it->count; i++) spots[i].x += 0.5f;
}

static void idle(kith_iter *it) {
    (void)it;
}

static kith_entity named(kith_world *world, const char *name, kith_entity parent) {
    const kith_entity entity = kith_create(world);
    kith_set_parent(world, entity, parent);
    kith_set_name(world, entity, name);
    return entity;
}

void make_zoo(kith_world *world) {
    register_types(world);
    const kith_entity pen = named(world, "pen", KITH_NULL);
    const kith_entity rex = named(world, "rex", pen);
    const kith_entity tom = named(world, "tom", pen);
    const kith_entity beast = named(world, "beast", KITH_NULL);
    const kith_entity rogue = named(world, MARKUP, KITH_NULL);
    named(world, "caf\xE9", KITH_NULL);

    KITH_ADD(world, beast, Armour, {5});
    kith_make_prefab(world, beast);
    kith_add(world, rex, kith_pair(KITH_IS_A, beast), NULL);
    KITH_ADD(world, rex, Animal,
             {.luck = -3,
              .mood = SLEEPY,
              .debt = INT64_MIN,
              .serial = UINT64_MAX,
              .weight = 0.1,
              .motto = MARKUP,
              .rival = tom,
              .den = {0.1f, 2},
              .meals[99] = 9,
              .secret = {{0xAB}}});
    KITH_ADD(world, rex, Age, {0});
    KITH_ADD(world, rex, Secret, {{1, 2, [39] = 0xFF}});
    KITH_ADD(world, tom, Spot, {0, 0});
    kith_add(world, rex, kith_pair(Likes_id, tom), NULL);
    kith_add(world, tom, kith_pair(Owes_id, rex), &(Owes){12});
    kith_add(world, rogue, kith_pair(Likes_id, rex), NULL);
    kith_add(world, rogue, kith_find_type(world, MARKUP), NULL);
    kith_share(world, rex, kith_object_new(world, Coat_id, &(Coat){3}));

    kith_system_new(world, &(kith_system_desc){
                               "ageing", {.terms = {KITH_INOUT(Age)}}, age, .concurrent = true});
    kith_system_new(
        world,
        &(kith_system_desc){"drifting", {.text = "Spot, (Owes, $x)"}, drift, .concurrent = true});
    kith_system_new(world, &(kith_system_desc){"idling", .fn = idle, .phase = KITH_PHASE_LATE});
}

void make_herd(kith_world *world, size_t count) {
    const kith_entity herd = named(world, "herd", KITH_NULL);
    const kith_value values[] = {{.id = Spot_id}, {.id = kith_pair(KITH_CHILD_OF, herd)}};
    kith_spawn_many(world, values, 2, count - 1, NULL);
    kith_set_name(world, kith_spawn(world, values, 2), "straggler");
}
