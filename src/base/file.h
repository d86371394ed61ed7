/* Files, by paths that are UTF-8 on Windows. */
#ifndef KITHI_BASE_FILE_H
#define KITHI_BASE_FILE_H

#include <kith/type.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/* NULL, with errno, on failure. */
FILE *kithi_open_to_read(const char *path);

/* Writes all that a file is to hold. False only if the stream has failed. */
typedef bool kithi_fill_fn(const kith_stream *file, void *ctx);

/* Writes beside the file, syncs, and renames over it. Returns NULL, or why it failed; the file is
 * then as it was, and nothing is left beside it. */
const char *kithi_replace_file(const char *path, kithi_fill_fn *fill, void *ctx);

#endif
