/* Mutates a scene as a tree. Changes to its bytes alone would seldom get past the syntax. */
#include "fuzz/target.h"

#include <jansson.h>

#include <stdio.h>
#include <string.h>

enum { MOST_NODES = 512, LONGEST_TEXT = 64 };

static const char *const keys[] = {
    "version",  "global",      "objects",   "entities",      "name",
    "id",       "children",    "pairs",     "prefab",        "a",
    "disabled", "instance_of", "overrides", "Spot",          "Gun",
    "Numbers",  "Likes",       "In",        "Follows",       "type:name",
    "Needs",    "PartOf",      "Paint",     "Skin",          "Glow",
    "Dye",      "Ink",         "up",        "CALM",          "MAD",
    "Purse",    "Mesh",        "b",         "a/b",           "#1",
    "1",        "x",           "y",         "label",         "target",
    "mounts",   "maker",       "u8",        "KITH_CHILD_OF", "is_a",
};

static const char values[] =
    "[null, true, false, {}, [], [{}], 0, -1, 255, 256, 0.5, -0.0, 3e2, 1e-50, 1e39, 1e308,"
    " 2147483648, 9007199254740993, -9223372036854775808, \"18446744073709551615\", \"NaN\","
    " \"-Infinity\", \"\", \"a\", \"b\", \"a/b\", \"ship\", \"/ship\", \"/ship/b\", \"#1\", \"#2\","
    " \"#1/b\", \"#global\", \"1\", [\"a\", \"b\"], {\"a\": {}}, {\"name\": \"a\"},"
    " {\"instance_of\": \"a\"}, {\"instance_of\": \"/ship\"}, {\"b\": {\"pairs\": {\"In\": "
    "null}}}]";

typedef struct Nodes {
    json_t *items[MOST_NODES];
    size_t count;
} Nodes;

static void list_nodes(Nodes *nodes, json_t *root) {
    nodes->items[0] = root;
    nodes->count = 1;
    for (size_t i = 0; i < nodes->count; i++) {
        json_t *node = nodes->items[i];
        void *at = json_object_iter(node);
        for (; at && nodes->count < MOST_NODES; at = json_object_iter_next(node, at))
            nodes->items[nodes->count++] = json_object_iter_value(at);
        for (size_t k = 0; k < json_array_size(node) && nodes->count < MOST_NODES; k++)
            nodes->items[nodes->count++] = json_array_get(node, k);
    }
}

/* A copy of a part of the scene, or a value from the list. */
static json_t *any_value(const Nodes *nodes, unsigned *seed) {
    static json_t *listed;
    if (!listed) listed = json_loads(values, 0, NULL);
    return json_deep_copy(draw(seed, 2)
                              ? nodes->items[draw(seed, nodes->count)]
                              : json_array_get(listed, draw(seed, json_array_size(listed))));
}

static void mutate_object(json_t *object, const Nodes *nodes, unsigned *seed) {
    const char *key = keys[draw(seed, COUNT_OF(keys))];
    json_t *donor = draw(seed, 2) ? object : nodes->items[draw(seed, nodes->count)];
    void *at = draw(seed, 3) ? json_object_iter(donor) : NULL;
    if (!at) {
        json_object_set_new(object, key, any_value(nodes, seed));
        return;
    }
    for (size_t i = draw(seed, json_object_size(donor)); i > 0; i--)
        at = json_object_iter_next(donor, at);
    if (donor != object) {
        json_object_set_new(object, json_object_iter_key(at),
                            json_deep_copy(json_object_iter_value(at)));
    } else if (draw(seed, 3)) {
        json_object_iter_set_new(object, at, any_value(nodes, seed));
    } else {
        json_object_del(object, json_object_iter_key(at));
    }
}

static void mutate_node(json_t *node, const Nodes *nodes, unsigned *seed) {
    if (json_is_object(node)) {
        mutate_object(node, nodes, seed);
    } else if (json_is_array(node)) {
        const size_t index = draw(seed, json_array_size(node) + 1);
        if (draw(seed, 3) || json_array_remove(node, index) != 0)
            json_array_insert_new(node, index, any_value(nodes, seed));
    } else if (json_is_string(node)) {
        char text[LONGEST_TEXT];
        snprintf(text, sizeof text, "%s", json_string_value(node));
        json_string_setn(node, text, LLVMFuzzerMutate((uint8_t *)text, strlen(text), sizeof text));
    } else {
        json_integer_set(node, (json_int_t)(UINT64_MAX >> draw(seed, 64) ^ draw(seed, 2)));
    }
}

static int append_json(const char *text, size_t size, void *ctx) {
    const kith_stream *out = ctx;
    return out->write(text, size, out->ctx) != size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    json_t *root = draw(&seed, 5) ? json_loadb((const char *)data, size, 0, NULL) : NULL;
    if (!root) return LLVMFuzzerMutate(data, size, max_size);
    Nodes nodes;
    list_nodes(&nodes, root);
    mutate_node(nodes.items[draw(&seed, nodes.count)], &nodes, &seed);

    Tape text = {0};
    kith_stream out = stream_on(&text);
    json_dump_callback(root, append_json, &out, JSON_COMPACT);
    json_decref(root);
    const size_t mutant_size = offer(text.bytes, data, max_size);
    return mutant_size ? mutant_size : size;
}
