/* Files, by paths that are UTF-8 on Windows. */
#ifndef KITHI_BASE_FILE_H
#define KITHI_BASE_FILE_H

#include <stddef.h>
#include <stdio.h>

/* NULL, with errno, on failure. */
FILE *kithi_open_to_read(const char *path);

/* Writes beside the file, syncs, and renames over it. Returns NULL, or why it failed; the file is
 * then as it was, and nothing is left beside it. */
const char *kithi_replace_file(const char *path, const void *bytes, size_t size);

#endif
