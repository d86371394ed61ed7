#include "base/file.h"

#include "base/arithmetic.h"
#include "base/disk.h"
#include "base/thread.h"

#include <errno.h>
#include <string.h>

enum { MOST_TRIES = 1000, LARGEST_WRITE = 1 << 30 };

/* Makes a file of a new name, which it writes to `name`. Negative, with errno, on failure. */
static int create_beside(const kithi_old_file *old, char *name) {
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        errno = ENAMETOOLONG;
        if (snprintf(name, KITHI_LONGEST_PATH, "%.*s.kith-%ld-%d.tmp", (int)old->folder_length,
                     old->path, kithi_process_id(), tries) >= KITHI_LONGEST_PATH)
            break;
        const int file = kithi_create_file(name, old);
        if (file >= 0 || errno != EEXIST) return file;
    }
    return -1;
}

/* If it writes fewer than all, errno says why. */
static size_t write_to_file(const void *bytes, size_t size, void *file) {
    size_t done = 0;
    while (done < size) {
        errno = EIO;
        const ptrdiff_t written = kithi_write_some(*(const int *)file, (const char *)bytes + done,
                                                   (unsigned)kithi_min(size - done, LARGEST_WRITE));
        if (written <= 0 && errno != EINTR) break;
        if (written > 0) done += (size_t)written;
    }
    return done;
}

const char *kithi_replace_file(const char *path, kithi_fill_fn *fill, void *ctx) {
    kithi_old_file old;
    const char *flaw = kithi_check_old_file(&old, path);
    if (flaw) return flaw;

    char name[KITHI_LONGEST_PATH];
    int file = create_beside(&old, name);
    if (file < 0) return strerror(errno);
    const kith_stream stream = {.write = write_to_file, .ctx = &file};
    int error = fill(&stream, ctx) && kithi_sync_file(file) ? 0 : errno;
    if (!kithi_close_file(file) && !error) error = errno;
    if (!error && kithi_rename_over(name, &old)) return NULL;
    if (!error) error = errno;
    kithi_remove_file(name);
    return strerror(error);
}
