#include "fuzz/target.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char *corpus;

void fail_at(const char *place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s: ", place);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    abort();
}

uint8_t *with_room(Bytes bytes, size_t capacity) {
    uint8_t *room = realloc(bytes.data, capacity);
    expect(room != NULL);
    return room;
}

void sow(Bytes input) {
    static unsigned sown;
    char path[4096];
    snprintf(path, sizeof path, "%s/seed-%u", corpus, sown++);
    FILE *file = fopen(path, "wb");
    expect(file != NULL);
    expect_eq(fwrite(input.data, 1, input.size, file), input.size);
    expect_eq(fclose(file), 0);
    free(input.data);
}

size_t offer(Bytes mutant, uint8_t *data, size_t max_size) {
    const size_t size = mutant.size <= max_size ? mutant.size : 0;
    if (size > 0) memcpy(data, mutant.data, size);
    free(mutant.data);
    return size;
}

size_t draw(unsigned *seed, size_t bound) {
    return (size_t)rand_r(seed) % bound;
}

/* The first argument that is no option is the corpus, or else a file to run again.
 * NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer's signature */
int LLVMFuzzerInitialize(int *argc, char ***argv) {
    for (int i = 1; i < *argc && !corpus; i++) {
        if ((*argv)[i][0] != '-') corpus = (*argv)[i];
    }
    if (!corpus) return 0;
    mkdir(corpus, 0777);
    struct stat found;
    if (stat(corpus, &found) == 0 && S_ISDIR(found.st_mode)) write_seeds();
    return 0;
}
