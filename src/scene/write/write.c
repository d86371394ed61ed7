/* The calls that write a scene. The whole text is made first, so a mistake writes nothing. */
#include "scene/write/compose.h"

#include <kith/save.h>
#include <kith/scene.h>

kith_status kith_scene_write(const kith_world *world, kith_entity root, const kith_stream *out) {
    if (!world || !out || !out->write)
        return kith_report(world, KITH_ERR_ARGUMENT, __func__, "the stream, or its write, is NULL");
    kithi_mistake mistake = {0};
    kithi_scene_pool pool = {.mistake = &mistake};
    kithi_scene_text text;
    if (kithi_compose_scene(&pool, world, root, &text) &&
        out->write(text.bytes, text.size, out->ctx) != text.size)
        kithi_note_mistake(&mistake, KITH_ERR_IO, NULL, "the stream did not take the whole scene");
    kithi_scene_pool_free(&pool);
    return kithi_report_mistake(world, __func__, NULL, &mistake);
}

kith_status kith_scene_write_file(const kith_world *world, kith_entity root, const char *path) {
    if (!world || !path) return kith_report(world, KITH_ERR_ARGUMENT, __func__, "the path is NULL");
    kithi_mistake mistake = {0};
    kithi_scene_pool pool = {.mistake = &mistake};
    kithi_scene_text text;
    const kith_status status = kithi_compose_scene(&pool, world, root, &text)
                                   ? kith_replace_file(world, path, text.bytes, text.size)
                                   : kithi_report_mistake(world, __func__, path, &mistake);
    kithi_scene_pool_free(&pool);
    return status;
}
