#include "scene/read/file.h"

#include "scene/format.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { CHUNK_SIZE = 1 << 16 };

#ifdef _WIN32
#include <windows.h>

static FILE *open_file(const char *path) {
    wchar_t wide[4096];
    if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, ARRAYSIZE(wide)))
        return _wfopen(wide, L"rb");
    errno = EINVAL;
    return NULL;
}
#else
static FILE *open_file(const char *path) {
    return fopen(path, "rb");
}
#endif

static bool fail_to_read(kithi_mistake *mistake) {
    return KITHI_MISTAKE(mistake, IO, NULL, "cannot be read: %s", strerror(errno));
}

static bool read_all(kithi_scene_pool *pool, FILE *file, kithi_scene_text *text) {
    char *bytes = NULL;
    size_t capacity = 0;
    size_t size = 0;
    do {
        kithi_scene_pool larger = {.mistake = pool->mistake};
        bytes = kithi_scene_grow(&larger, bytes, &capacity, size + CHUNK_SIZE, 1);
        if (!bytes) return false;
        if (larger.blocks) {
            kithi_scene_pool_free(pool);
            *pool = larger;
        }
        size += fread(bytes + size, 1, CHUNK_SIZE, file);
        if (ferror(file)) return fail_to_read(pool->mistake);
        if (!kithi_check_text_size(pool->mistake, size)) return false;
    } while (!feof(file));
    *text = (kithi_scene_text){bytes, size};
    return true;
}

bool kithi_read_scene_text(kithi_scene_pool *pool, const char *path, kithi_scene_text *text) {
    FILE *file = open_file(path);
    if (!file) return fail_to_read(pool->mistake);
    const bool succeeded = read_all(pool, file, text);
    fclose(file);
    return succeeded;
}
