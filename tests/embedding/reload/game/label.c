#include "label.h"

#include <stdlib.h>

enum { TEXT_SIZE = 16 };

typedef struct {
    Journal *journal;
    int edition;
} Author;

static Label new_label(const Author *author) {
    const Label label = {calloc(1, TEXT_SIZE)};
    if (!label.text) abort();
    author->journal->texts++;
    return label;
}

static void copy(void *dst, const void *src, size_t count, void *ctx) {
    const Author *author = ctx;
    for (size_t i = 0; i < count; i++) {
        const Label label = new_label(author);
        snprintf(label.text, TEXT_SIZE, "%s", ((const Label *)src)[i].text);
        ((Label *)dst)[i] = label;
        note(author->journal, "copy", author->edition);
    }
}

static void drop(void *values, size_t count, void *ctx) {
    const Author *author = ctx;
    for (size_t i = 0; i < count; i++) {
        free(((Label *)values)[i].text);
        author->journal->texts--;
        note(author->journal, "drop", author->edition);
    }
}

static bool save(const void *value, const kith_stream *out, void *ctx) {
    (void)ctx;
    return out->write(((const Label *)value)->text, TEXT_SIZE, out->ctx) == TEXT_SIZE;
}

static bool load(void *dst, const kith_stream *in, void *ctx) {
    char text[TEXT_SIZE];
    if (in->read(text, TEXT_SIZE, in->ctx) != TEXT_SIZE || text[TEXT_SIZE - 1]) return false;
    copy(dst, &(Label){text}, 1, ctx);
    return true;
}

kith_id register_label(kith_world *world, Journal *journal, int edition) {
    static Author author;
    author = (Author){journal, edition};
    return KITH_COMPONENT_WITH(
        world, Label,
        .hooks = {.copy = copy, .drop = drop, .save = save, .load = load, .ctx = &author});
}
