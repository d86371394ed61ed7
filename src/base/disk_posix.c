#if !defined(_WIN32) && !defined(_XOPEN_SOURCE)
#define _XOPEN_SOURCE 700
#endif
#ifndef _DARWIN_C_SOURCE
#define _DARWIN_C_SOURCE /* F_FULLFSYNC, which _XOPEN_SOURCE hides */
#endif

#include "base/disk.h"
#include "base/file.h"

#ifndef _WIN32

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

FILE *kithi_open_to_read(const char *path) {
    return fopen(path, "rb");
}

/* Follows the path's links, so that a link stays a link, even if what it names is not there yet. A
 * loop is left to stat(). */
static bool follow_links(kithi_old_file *old, const char *path) {
    enum { MOST_LINKS = 64 };
    char target[KITHI_LONGEST_PATH + 1];
    for (int links = 0; kithi_set_path(old, links && *path != '/' ? old->folder_length : 0, path);
         links++) {
        const ssize_t length = readlink(old->path, target, KITHI_LONGEST_PATH);
        if (length < 0 || links == MOST_LINKS) return true;
        target[length] = '\0';
        path = target;
    }
    return false;
}

/* A rename would silently replace a device, or a file that is read-only. */
const char *kithi_check_old_file(kithi_old_file *old, const char *path) {
    struct stat status;
    old->permissions = KITHI_USUAL_PERMISSIONS;
    if (follow_links(old, path) && stat(old->path, &status) == 0) {
        old->permissions = (int)(status.st_mode & 0777);
        old->owner = status.st_uid;
        old->group = status.st_gid;
        if (!S_ISREG(status.st_mode)) return KITHI_NOT_A_FILE;
        if (access(old->path, W_OK) == 0) return NULL;
    }
    return errno == ENOENT ? NULL : strerror(errno);
}

/* Only root may give a file away, but any member of the old group may keep that. */
static bool keep_ownership(int file, const kithi_old_file *old) {
    return fchown(file, (uid_t)old->owner, (gid_t)old->group) == 0 ||
           fchown(file, (uid_t)-1, (gid_t)old->group) == 0;
}

int kithi_create_file(const char *path, const kithi_old_file *old) {
    const bool is_new = old->permissions == KITHI_USUAL_PERMISSIONS;
    const mode_t mode = (mode_t)(is_new ? 0666 : old->permissions);
    const int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (file < 0 || is_new) return file;
    fchmod(file, mode); /* past the umask */
    keep_ownership(file, old);
    return file;
}

ptrdiff_t kithi_write_some(int file, const void *bytes, unsigned size) {
    return write(file, bytes, size);
}

bool kithi_sync_file(int file) {
#ifdef __APPLE__
    /* Apple's fsync() leaves the bytes in the drive's cache, but is all that network volumes have.
     */
    if (fcntl(file, F_FULLFSYNC) == 0) return true;
    if (errno != ENOTSUP && errno != ENOTTY && errno != EINVAL) return false;
#endif
    return fsync(file) == 0;
}

bool kithi_close_file(int file) {
    return close(file) == 0;
}

void kithi_remove_file(const char *path) {
    unlink(path);
}

/* Syncing the folder makes the rename last. Not every file system can, and the file is whole
 * either way. */
bool kithi_rename_over(const char *name, kithi_old_file *old) {
    if (rename(name, old->path) != 0) return false;
    memcpy(old->path + old->folder_length, ".", sizeof ".");
    const int folder = open(old->path, O_RDONLY | O_CLOEXEC);
    if (folder < 0) return true;
    kithi_sync_file(folder);
    close(folder);
    return true;
}

#endif
