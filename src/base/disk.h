/* What file.c needs of the system, from disk_posix.c or disk_windows.c. A failure sets errno. */
#ifndef KITHI_BASE_DISK_H
#define KITHI_BASE_DISK_H

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>

enum { KITHI_LONGEST_PATH = 4096, KITHI_USUAL_PERMISSIONS = -1 };

#define KITHI_NOT_A_FILE "it is not a regular file"

#ifdef _WIN32
#define KITHI_IS_SEPARATOR(c) ((c) == '/' || (c) == '\\' || (c) == ':')
#else
#define KITHI_IS_SEPARATOR(c) ((c) == '/')
#endif

/* A file that is to be replaced. It need not exist. */
typedef struct kithi_old_file {
    int permissions;            /* KITHI_USUAL_PERMISSIONS if there is no file to take after */
    unsigned long owner, group; /* only beside other permissions */
    size_t folder_length;       /* how much of the path comes before the file's own name */
    char path[KITHI_LONGEST_PATH];
} kithi_old_file;

/* Keeps `kept` bytes of the path, its folder or none, and appends `rest`. False if that is too
 * long. */
static inline bool kithi_set_path(kithi_old_file *old, size_t kept, const char *rest) {
    errno = ENAMETOOLONG;
    old->folder_length = kept;
    for (; kept < sizeof old->path; rest++) {
        old->path[kept++] = *rest;
        if (!*rest) return true;
        if (KITHI_IS_SEPARATOR(*rest)) old->folder_length = kept;
    }
    return false;
}

/* Fills in `old`, with the path that any links lead to. Returns NULL, or why the file must not be
 * replaced. */
const char *kithi_check_old_file(kithi_old_file *old, const char *path);

/* Creates a file and opens it to write. It gets the permissions, owner and group of `old`, as far
 * as the system allows. Negative on failure, which is EEXIST if the name is taken. */
int kithi_create_file(const char *path, const kithi_old_file *old);

/* Returns how many bytes it wrote. */
ptrdiff_t kithi_write_some(int file, const void *bytes, unsigned size);

bool kithi_sync_file(int file);
bool kithi_close_file(int file);
void kithi_remove_file(const char *path);

/* Renames the file `name` over the old one. Once that has succeeded, `old` is spent. */
bool kithi_rename_over(const char *name, kithi_old_file *old);

#endif
