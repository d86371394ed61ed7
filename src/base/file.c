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

static bool write_all(int file, const char *bytes, size_t size) {
    while (size > 0) {
        errno = EIO;
        const ptrdiff_t written =
            kithi_write_some(file, bytes, (unsigned)kithi_min(size, LARGEST_WRITE));
        if (written <= 0 && errno != EINTR) return false;
        if (written <= 0) continue;
        bytes += written;
        size -= (size_t)written;
    }
    return true;
}

const char *kithi_replace_file(const char *path, const void *bytes, size_t size) {
    kithi_old_file old;
    const char *flaw = kithi_check_old_file(&old, path);
    if (flaw) return flaw;

    char name[KITHI_LONGEST_PATH];
    const int file = create_beside(&old, name);
    if (file < 0) return strerror(errno);
    int error = write_all(file, bytes, size) && kithi_sync_file(file) ? 0 : errno;
    if (!kithi_close_file(file) && !error) error = errno;
    if (!error && kithi_rename_over(name, &old)) return NULL;
    if (!error) error = errno;
    kithi_remove_file(name);
    return strerror(error);
}
