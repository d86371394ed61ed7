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

/* Parses the file if there is one, and else the text. NULL on failure. */
static json_t *parse(kithi_mistake *mistake, const char *file, kithi_scene_text text) {
    kithi_scene_pool pool = {.mistake = mistake};
    json_t *scene =
        !file || kithi_read_scene_text(&pool, file, &text) ? kithi_parse_json(&pool, text) : NULL;
    kithi_scene_pool_free(&pool);
    return scene;
}

/* The parsed text is by far the largest thing in memory. So the steps take out of it what they have
 * read, and the draft grows into the room that this leaves. */
static void read_json(kith_world *world, kith_entity parent, kithi_mistake *mistake,
                      json_t *scene) {
    kithi_scene_pool pool = {.mistake = mistake};
    kithi_draft draft = {.world = world,
                         .mistake = mistake,
                         .pool = &pool,
                         .top.entity = parent,
                         .global.entity = KITH_GLOBAL};
    const bool is_sound = kithi_outline_scene(&draft, scene) && kithi_expand_instances(&draft) &&
                          kithi_fill_draft(&draft) && kithi_check_draft_cycles(&draft);
    if (is_sound) kithi_build_draft(&draft);
    kithi_draft_free(&draft);
    kithi_scene_pool_free(&pool);
}

static kith_status read_scene(kith_world *world, const char *call, kith_entity parent,
                              const char *file, kithi_scene_text text) {
    kithi_mistake mistake = {0};
    const bool can_read = check_not_queueing(&mistake, world) &&
                          kithi_check_anchor(&mistake, world, parent, "parent");
    json_t *scene = can_read ? parse(&mistake, file, text) : NULL;
    if (scene) read_json(world, parent, &mistake, scene);
    json_decref(scene);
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
