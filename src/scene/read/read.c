/* The calls that read a scene. Every step but the last works on a draft, and not on the world. */
#include "scene/read/build.h"
#include "scene/read/cycles.h"
#include "scene/read/expand.h"
#include "scene/read/file.h"
#include "scene/read/fill.h"
#include "scene/read/outline.h"

#include <kith/queue.h>
#include <kith/scene.h>

/* The draft could not be checked against calls that are still to come. */
static bool check_not_queueing(kithi_mistake *mistake, const kith_world *world) {
    return !kith_is_queueing(world) ||
           KITHI_MISTAKE(mistake, BUSY, NULL, "a scene cannot be read while changes are queued");
}

static void read_text(kith_world *world, kith_entity parent, kithi_scene_pool *pool,
                      kithi_scene_text text) {
    kithi_draft draft = {.world = world,
                         .mistake = pool->mistake,
                         .pool = pool,
                         .top.entity = parent,
                         .global.entity = KITH_GLOBAL};
    json_t *scene = kithi_parse_json(pool, text);
    const bool is_sound = scene && kithi_outline_scene(&draft, scene) &&
                          kithi_expand_instances(&draft) && kithi_fill_draft(&draft) &&
                          kithi_check_draft_cycles(&draft);
    if (is_sound) kithi_build_draft(&draft);
    kithi_draft_free(&draft);
    json_decref(scene);
}

/* Reads the file if there is one, and else the text. */
static kith_status read_scene(kith_world *world, const char *call, kith_entity parent,
                              const char *file, kithi_scene_text text) {
    kithi_mistake mistake = {0};
    kithi_scene_pool pool = {.mistake = &mistake};
    if (check_not_queueing(&mistake, world) &&
        kithi_check_anchor(&mistake, world, parent, "parent") &&
        (!file || kithi_read_scene_text(&pool, file, &text)))
        read_text(world, parent, &pool, text);
    kithi_scene_pool_free(&pool);
    return kithi_report_mistake(world, call, file, &mistake);
}

kith_status kith_scene_read(kith_world *world, kith_entity parent, const void *text, size_t size) {
    if (!world || !text) return kith_report(world, KITH_ERR_ARGUMENT, __func__, "the text is NULL");
    return read_scene(world, __func__, parent, NULL, (kithi_scene_text){text, size});
}

kith_status kith_scene_read_file(kith_world *world, kith_entity parent, const char *path) {
    if (!world || !path) return kith_report(world, KITH_ERR_ARGUMENT, __func__, "the path is NULL");
    return read_scene(world, __func__, parent, path, (kithi_scene_text){0});
}
