/* Calls at random, which make the seeds and put a world that was read to use. */
#include "fuzz/game.h"

enum { SLOTS = 12, MOST_TYPES = 32, CROWDED = 200 };

static kith_entity any_entity(const kith_world *world, unsigned *seed) {
    return kith_entity_in_slot(world, (uint32_t)draw(seed, SLOTS));
}

static kith_id any_type(const kith_world *world, unsigned *seed, bool is_plain) {
    kith_id types[MOST_TYPES];
    const size_t count = kith_types(world, types, MOST_TYPES);
    for (;;) {
        const kith_id id = types[draw(seed, count)];
        const kith_type_desc *type = kith_type_info(world, id);
        if (!is_plain || !type->size || (type->members && !type->hooks.drop)) return id;
    }
}

/* Fills each member that owns nothing. */
static void scribble(kith_world *world, kith_entity entity, kith_id id, unsigned *seed) {
    uint8_t *value = kith_get_mut(world, entity, id);
    const kith_type_desc *type = kith_type_info(world, kith_id_type(id));
    for (size_t i = 0; value && i < type->member_count; i++) {
        const kith_member *member = &type->members[i];
        void *field = value + member->offset;
        if (member->kind == KITH_ENTITY) {
            *(kith_entity *)field = any_entity(world, seed);
        } else {
            *(uint8_t *)field = (uint8_t)draw(seed, member->kind == KITH_BOOL ? 2 : 128);
        }
    }
}

static void hold_an_object(kith_world *world, kith_entity holder, kith_entity object) {
    if (holder % 2) kith_share(world, holder, object);
    if (holder % 3) kith_link(world, holder, object);
    if (object % 2) kith_object_release(world, object);
}

static void call_once(kith_world *world, unsigned *seed, bool is_plain) {
    static const char *const names[] = {"a", "b", "ship", "#a", "Åsa", "%s\n"};
    const kith_entity entity = any_entity(world, seed);
    const kith_entity other = any_entity(world, seed);
    const kith_id type = any_type(world, seed, is_plain);
    const kith_id id = draw(seed, 2) ? type : kith_pair(type, other);
    if (!entity) {
        kith_create(world);
        return;
    }
    switch (draw(seed, 20)) {
    case 0: kith_destroy(world, entity); break;
    case 1: kith_remove(world, entity, KITH_PAIR(type, KITH_ANY)); break;
    case 2:
        if (kith_entities(world, NULL, 0) >= CROWDED) break;
        draw(seed, 2) ? kith_clone(world, entity) : kith_instantiate(world, entity, other);
        break;
    case 3: kith_enable(world, entity, other % 2); break;
    case 4: other % 2 ? kith_make_prefab(world, entity) : kith_step(world, 0.01f); break;
    case 5: hold_an_object(world, entity, other); break;
    case 6:
    case 7: kith_set_parent(world, entity, other); break;
    case 8:
    case 9: kith_set_name(world, entity, names[draw(seed, COUNT_OF(names))]); break;
    default:
        if (kith_type_info(world, type)->shared) {
            hold_an_object(world, entity, kith_object_new(world, type, NULL));
        } else {
            kith_set(world, entity, id, NULL);
        }
        scribble(world, entity, id, seed);
    }
}

void stir(kith_world *world, unsigned seed, size_t calls, bool is_plain) {
    while (calls-- > 0) call_once(world, &seed, is_plain);
    take_reports();
}
