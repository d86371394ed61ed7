/** @file
 * Saved games: what a snapshot holds (see snapshot.h), as bytes that later builds can load.
 *
 * A value is written through its `save` hook if it has one, else by its members, else as bytes.
 * Only the first two are the same on every platform, and members only if their width is: use
 * `int64_t`, not `long` or `size_t`. Saving and loading are KITH_ERR_BUSY while changes are queued.
 * A stream's functions may not call the world. */
#ifndef KITH_SAVE_H
#define KITH_SAVE_H

#include <kith/error.h>
#include <kith/type.h>

KITH_BEGIN_DECLS

/** The latest format. It and all earlier ones are read. A world is written in the earliest that can
 * hold it, which is 1 unless it has the timer of a system. */
#define KITH_SAVE_VERSION 2

/** Writes the world, in pieces. Only what the `save` hooks write is gathered in memory first.
 * KITH_ERR_TYPE if it has a value with a `drop` hook and no `save`, or a `save` and no `load`;
 * KITH_ERR_IO if the stream or a `save` hook fails. Only a failure of the stream leaves anything
 * written. The stream must not change the world, which is still being read between its writes. */
KITH_API kith_status kith_save(const kith_world *world, const kith_stream *out);

/** Replaces the world's state by a saved one, all or nothing, as kith_snapshot_restore() does,
 * except that it drops every transient value. It too raises KITH_ON_RESET. It reads nothing beyond
 * the end of the save.
 *
 * Types are matched by name, and may have changed their id or storage; one that has become
 * transient is skipped. Members are matched by name: a new one keeps its initial value, a lost one
 * is skipped, and a number may have become one that holds all its values. A type that was saved as
 * bytes needs the same size, and no `drop` hook. Any other difference is KITH_ERR_TYPE, and so is a
 * type in use that the world lacks, or whose new rules the save breaks.
 *
 * A save that is cut short, corrupt, inconsistent or of a later version is KITH_ERR_FORMAT, and so
 * is a value whose `load` hook fails or leaves bytes unread. */
KITH_API kith_status kith_load(kith_world *world, const kith_stream *in);

/** kith_save() through kith_replace_file(). */
KITH_API kith_status kith_save_file(const kith_world *world, const char *path);

/** kith_load() from a file that holds one save and nothing else. KITH_ERR_IO if it cannot be read.
 */
KITH_API kith_status kith_load_file(kith_world *world, const char *path);

/** Writes the bytes beside the file, syncs them, and renames them over it. So a crash or a full
 * disk leaves the old file whole. On POSIX the file keeps its permissions, and its owner and group
 * where the caller may set them. On Windows the path is UTF-8, and the call waits up to half a
 * second for a file that is open elsewhere. A failure is KITH_ERR_IO, and is reported to the world,
 * which is not otherwise used. */
KITH_API kith_status kith_replace_file(const kith_world *world, const char *path, const void *bytes,
                                       size_t size);

KITH_END_DECLS

#endif
