#if !defined(_WIN32) && !defined(_XOPEN_SOURCE)
#define _XOPEN_SOURCE 700
#endif

#include "base/file.h"

#include "base/arithmetic.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { LONGEST_PATH = 4096, MOST_TRIES = 1000, LARGEST_WRITE = 1 << 30 };

static const char not_a_file[] = "it is not a regular file";

#ifdef _WIN32
#include <io.h>
#include <process.h>
#include <windows.h>

#define SEPARATORS "/\\:"
#define process_id _getpid
#define write_some(file, bytes, size) _write(file, bytes, (unsigned)(size))
#define sync_file _commit
#define close_file _close

typedef struct wide_path {
    wchar_t text[LONGEST_PATH];
} wide_path;

/* A path that cannot be converted becomes one that no call accepts. */
static const wchar_t *widen(wide_path *wide, const char *path) {
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide->text, LONGEST_PATH)
               ? wide->text
               : L"?";
}

FILE *kithi_open_to_read(const char *path) {
    wide_path wide;
    return _wfopen(widen(&wide, path), L"rb");
}

static const char *follow_links(const char *path, char *room) {
    (void)room;
    return path;
}

static const char *vet_old_file(const char *path, int *permissions) {
    wide_path wide;
    struct _stat64 old;
    *permissions = -1;
    return _wstat64(widen(&wide, path), &old) == 0 && !(old.st_mode & _S_IFREG) ? not_a_file : NULL;
}

static int create_file(const char *path, int permissions) {
    wide_path wide;
    (void)permissions;
    return _wopen(widen(&wide, path), _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY | _O_NOINHERIT,
                  _S_IREAD | _S_IWRITE);
}

static void remove_file(const char *path) {
    wide_path wide;
    _wremove(widen(&wide, path));
}

static bool rename_over(char *from, const char *to, size_t folder_length) {
    wide_path wide[2];
    (void)folder_length;
    errno = EACCES;
    return MoveFileExW(widen(&wide[0], from), widen(&wide[1], to),
                       MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH);
}

#else
#include <unistd.h>

#define SEPARATORS "/"
#define process_id getpid
#define write_some write
#define sync_file fsync
#define close_file close

FILE *kithi_open_to_read(const char *path) {
    return fopen(path, "rb");
}

/* So that a link to an existing save stays a link. */
static const char *follow_links(const char *path, char *room) {
    return realpath(path, room) ? room : path;
}

/* A rename would replace a device, or a file that is read-only, without a word. */
static const char *vet_old_file(const char *path, int *permissions) {
    struct stat old;
    *permissions = -1;
    if (stat(path, &old) != 0) return NULL;
    *permissions = (int)(old.st_mode & 0777);
    if (!S_ISREG(old.st_mode)) return not_a_file;
    return access(path, W_OK) == 0 ? NULL : strerror(errno);
}

static int create_file(const char *path, int permissions) {
    const int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                          (mode_t)(permissions < 0 ? 0666 : permissions));
    if (file >= 0 && permissions >= 0) fchmod(file, (mode_t)permissions); /* past the umask */
    return file;
}

static void remove_file(const char *path) {
    unlink(path);
}

/* Syncing the folder makes the rename last. Not every file system can, and the file is whole
 * either way. */
static bool rename_over(char *from, const char *to, size_t folder_length) {
    if (rename(from, to) != 0) return false;
    memcpy(from + folder_length, ".", sizeof ".");
    const int folder = open(from, O_RDONLY | O_CLOEXEC);
    if (folder < 0) return true;
    fsync(folder);
    close(folder);
    return true;
}

#endif

static size_t folder_length_of(const char *path) {
    size_t length = strlen(path);
    while (length > 0 && !strchr(SEPARATORS, path[length - 1])) length--;
    return length;
}

/* Makes a file of a new name, which it writes to `name`. Negative, with errno, on failure. */
static int create_beside(const char *path, int permissions, char *name) {
    const int folder_length = (int)kithi_min(folder_length_of(path), LONGEST_PATH);
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        errno = ENAMETOOLONG;
        if (snprintf(name, LONGEST_PATH, "%.*s.kith-%ld-%d.tmp", folder_length, path,
                     (long)process_id(), tries) >= LONGEST_PATH)
            break;
        const int file = create_file(name, permissions);
        if (file >= 0 || errno != EEXIST) return file;
    }
    return -1;
}

static bool write_all(int file, const char *bytes, size_t size) {
    while (size > 0) {
        errno = EIO;
        const ptrdiff_t written = write_some(file, bytes, kithi_min(size, LARGEST_WRITE));
        if (written <= 0 && errno != EINTR) return false;
        if (written <= 0) continue;
        bytes += written;
        size -= (size_t)written;
    }
    return true;
}

const char *kithi_replace_file(const char *path, const void *bytes, size_t size) {
    char real_path[LONGEST_PATH];
    char name[LONGEST_PATH];
    int permissions = 0;
    path = follow_links(path, real_path);
    const char *flaw = vet_old_file(path, &permissions);
    if (flaw) return flaw;

    const int file = create_beside(path, permissions, name);
    if (file < 0) return strerror(errno);
    int error = write_all(file, bytes, size) && sync_file(file) == 0 ? 0 : errno;
    if (close_file(file) != 0 && !error) error = errno;
    if (!error && rename_over(name, path, folder_length_of(path))) return NULL;
    if (!error) error = errno;
    remove_file(name);
    return strerror(error);
}
