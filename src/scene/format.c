#include "scene/format.h"

#include <kith/entity.h>
#include <kith/object.h>
#include <kith/relation.h>
#include <kith/scene.h>

#include <string.h>

const char *kithi_spelling_of(kithi_keyword keyword) {
    static const char spellings[][sizeof "instance_of"] = {
        [KITHI_KEY_PAIRS] = "pairs",
        [KITHI_KEY_DISABLED] = "disabled",
        [KITHI_KEY_IS_A] = "is_a",
        [KITHI_KEY_PREFAB] = "prefab",
        [KITHI_KEY_NAME] = "name",
        [KITHI_KEY_ID] = "id",
        [KITHI_KEY_INSTANCE_OF] = "instance_of",
        [KITHI_KEY_OVERRIDES] = "overrides",
        [KITHI_KEY_CHILDREN] = "children",
    };
    return spellings[keyword];
}

kithi_keyword kithi_keyword_of(const char *key) {
    kithi_keyword keyword = 0;
    while (keyword < KITHI_NO_KEYWORD && strcmp(key, kithi_spelling_of(keyword)) != 0) keyword++;
    return keyword;
}

const char *kithi_without_prefix(const char *key) {
    const size_t length = strlen(KITHI_TYPE_PREFIX);
    return strncmp(key, KITHI_TYPE_PREFIX, length) == 0 ? key + length : key;
}

bool kithi_type_hides_is_a(const kith_world *world) {
    return kith_find_type(world, kithi_spelling_of(KITHI_KEY_IS_A)) != KITH_NULL;
}

bool kithi_departs_from_parent(const kith_world *world, kith_entity entity, kith_id tag) {
    return kith_has(world, entity, tag) != kith_has(world, kith_parent(world, entity), tag);
}

/* KITH_GLOBAL is the one living entity that a scene gives pairs to. With no acyclic ones, every
 * cycle lies wholly inside the scene. */
bool kithi_check_global_relation(kithi_mistake *mistake, const kithi_where *where,
                                 const kith_type_desc *type) {
    return (!type->acyclic && type->on_target_destroyed != KITH_CLEANUP_DESTROY) ||
           KITHI_MISTAKE(mistake, TYPE, where,
                         "a scene cannot give KITH_GLOBAL an acyclic or a cascading pair");
}

static bool check_limit(kithi_mistake *mistake, const kithi_where *where, size_t amount,
                        unsigned limit, const char *unit) {
    return amount <= limit ||
           KITHI_MISTAKE(mistake, LIMIT, where, "a scene can have at most %u %s", limit, unit);
}

bool kithi_check_text_size(kithi_mistake *mistake, size_t size) {
    return check_limit(mistake, NULL, size, KITH_SCENE_MAX_SIZE, "bytes of text");
}

/* A parsed value can take a hundred times the memory of its text, so they are counted first. */
bool kithi_check_value_count(kithi_mistake *mistake, const char *utf8, size_t size) {
    size_t count = 0;
    bool is_quoted = false;
    for (size_t i = 0; i < size && count <= KITH_SCENE_MAX_VALUES; i++) {
        if (utf8[i] == '"') is_quoted = !is_quoted;
        if (!is_quoted) count += utf8[i] == ',' || utf8[i] == '[' || utf8[i] == '{';
        if (utf8[i] == '\\') i++;
    }
    return check_limit(mistake, NULL, count, KITH_SCENE_MAX_VALUES, "JSON values");
}

bool kithi_check_entity_count(kithi_mistake *mistake, const kithi_where *where, size_t count) {
    return check_limit(mistake, where, count, KITH_SCENE_MAX_ENTITIES, "entities");
}

bool kithi_check_scene_depth(kithi_mistake *mistake, const kithi_where *where, size_t depth) {
    return check_limit(mistake, where, depth, KITH_SCENE_MAX_DEPTH,
                       "levels of children and prefabs, or of bases");
}

bool kithi_count_expansion(kithi_mistake *mistake, const kithi_where *where, size_t *expansion,
                           size_t size) {
    if (size > KITH_SCENE_MAX_MEMORY - *expansion) {
        return KITHI_MISTAKE(mistake, LIMIT, where,
                             "a scene can expand to at most %u bytes of values and copies",
                             KITH_SCENE_MAX_MEMORY);
    }
    *expansion += size;
    return true;
}

/* An object has one id, of a shared type, and has it without holding anything. */
bool kithi_is_shared_object(const kith_world *world, kith_entity entity) {
    kith_id id = KITH_NULL;
    return kith_ids(world, entity, &id, 1) == 1 && !kith_id_target(id) &&
           kith_type_info(world, id)->shared && !kith_shared_object(world, entity, id);
}

bool kithi_check_anchor(kithi_mistake *mistake, const kith_world *world, kith_entity anchor,
                        const char *role) {
    /* A world that refuses this thread answers every question with "no", and would pass for empty.
     */
    if (!kith_alive(world, KITH_GLOBAL)) return kithi_note_reported(mistake, KITH_ERR_BUSY);
    if (!anchor) return true;
    if (anchor >= KITH_ANY_OBJECT)
        return KITHI_MISTAKE(mistake, ARGUMENT, NULL, "the %s is not an entity", role);
    if (!kith_alive(world, anchor))
        return KITHI_MISTAKE(mistake, DEAD, NULL, "the %s is not alive", role);
    return !kithi_is_shared_object(world, anchor) ||
           KITHI_MISTAKE(mistake, TYPE, NULL, "the %s is an object", role);
}
