/* The calls that read a scene. Every step but the last works on a draft, and not on the world. */
#include "scene/read/build.h"
#include "scene/read/cycles.h"
#include "scene/read/encoding.h"
#include "scene/read/expand.h"
#include "scene/read/file.h"
#include "scene/read/fill.h"
#include "scene/read/outline.h"
#include "scene/read/partners.h"

#include <kith/queue.h>
#include <kith/scene.h>

/* The draft could not be checked against calls that are still to come. */
static bool check_not_queueing(kithi_mistake *mistake, const kith_world *world) {
    return !kith_is_queueing(world) ||
           KITHI_MISTAKE(mistake, BUSY, NULL, "a scene cannot be read while changes are queued");
}

/* Cuts the file if there is one, and else the text that `source` has. */
static bool cut(kithi_scene_pool *pool, const char *file, kithi_fragments *source) {
    kithi_scene_text *text = &source->text;
    return (!file || kithi_read_scene_text(pool, file, text)) &&
           kithi_check_text_size(pool->mistake, text->size) && kithi_make_utf8(pool, text) &&
           kithi_check_value_count(pool->mistake, text->bytes, text->size) &&
           kithi_cut_text(pool, source);
}

/* An outline that succeeds has parsed every fragment, so no later step meets bad syntax. */
static bool work_out(kithi_draft *draft) {
    if (kithi_outline_scene(draft))
        return kithi_expand_instances(draft) && kithi_fill_draft(draft) &&
               kithi_check_partners(draft) && kithi_check_draft_cycles(draft);
    kithi_check_syntax(draft->mistake, &draft->source);
    return false;
}

static kith_status read_scene(kith_world *world, const char *call, kith_entity parent,
                              const char *file, kithi_scene_text text) {
    kithi_mistake mistake = {0};
    kithi_scene_pool text_pool = {.mistake = &mistake};
    kithi_scene_pool pool = {.mistake = &mistake};
    kithi_draft draft = {.world = world,
                         .mistake = &mistake,
                         .pool = &pool,
                         .source.text = text,
                         .top.entity = parent,
                         .global.entity = KITH_GLOBAL};
    const bool is_sound = check_not_queueing(&mistake, world) &&
                          kithi_check_anchor(&mistake, world, parent, "parent") &&
                          cut(&text_pool, file, &draft.source) && work_out(&draft);
    kithi_scene_pool_free(&text_pool); /* before the world grows */
    if (is_sound) kithi_build_draft(&draft);
    kithi_draft_free(&draft);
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
