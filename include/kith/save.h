/** @file
 * Saved games: what a snapshot holds (see snapshot.h), as bytes that later builds can load.
 *
 * A value is written through its `save` hook if it has one, else by its members, else as bytes.
 * Only the first two are the same on every platform, and members only if their width is: use
 * `int64_t`, not `long` or `size_t`. Saving and loading are KITH_ERR_BUSY while changes are queued.
 * A stream's functions may not call the world. */
#ifndef KITH_SAVE_H
#define KITH_SAVE_H

#include <kith/allocator.h>
#include <kith/error.h>
#include <kith/type.h>

KITH_BEGIN_DECLS

/** The latest format. It and all earlier ones are read. A world is written in the earliest that can
 * hold it, which is 1 unless it has the timer of a system, or a member that names an enum. */
#define KITH_SAVE_VERSION 2

/** What a load does about saved data that today's types have no place for. A zero field means the
 * default. */
typedef struct kith_load_desc {
    bool skip_unknown_types; /**< Drops a type that the world lacks, which is else refused. */
    bool refuse_loss;        /**< Whatever would be noted is KITH_ERR_TYPE instead. */
    /** Gets one line for each type or member whose saved data is dropped. It is called only once
     * the load is sure to succeed, before any observer, and may not call the world. */
    void (*on_loss)(const char *note, void *ctx);
    void *ctx; /**< Passed to `on_loss`. */
} kith_load_desc;

/** A save in memory. Start with one that is all zero, and end it with kith_buffer_free(). It may
 * outlive the world, but not that world's allocator. */
typedef struct kith_buffer {
    void *bytes;              /**< The save. */
    size_t size;              /**< Its length. */
    size_t capacity;          /**< The room at `bytes`. */
    kith_allocator allocator; /**< That of the world which gave the room. */
} kith_buffer;

/** Writes the world, in pieces. Only what the `save` hooks write is gathered in memory first.
 * KITH_ERR_TYPE if it has a value with a `drop` hook and no `save`, or a `save` and no `load`;
 * KITH_ERR_IO if the stream or a `save` hook fails. Only a failure of the stream leaves anything
 * written. The stream must not change the world, which is still being read between its writes. */
KITH_API kith_status kith_save(const kith_world *world, const kith_stream *out);

/** Replaces the world's state by a saved one, all or nothing, as kith_snapshot_restore() does,
 * except that it drops every transient value. It too raises KITH_ON_RESET. It reads nothing beyond
 * the end of the save.
 *
 * Types, members and the constants of enums are matched by name, or by a kith_alias(). A type may
 * have changed its id or storage; one that has become transient is dropped. A new member or element
 * keeps its initial value, and a lost member is dropped. A number may have changed its kind, and an
 * array or a text its length, if every saved value fits exactly: the elements that are cut off are
 * zero, and a text keeps its NUL. A type that was saved as bytes needs the same size, and no `drop`
 * hook. Any other difference is KITH_ERR_TYPE, and so is a constant or a type in use that the world
 * lacks, or a type whose new rules the save breaks.
 *
 * A save that is cut short, corrupt, inconsistent or of a later version is KITH_ERR_FORMAT, and so
 * is a value whose `load` hook fails or leaves bytes unread. */
KITH_API kith_status kith_load(kith_world *world, const kith_stream *in);

/** kith_load() with options. `desc` may be NULL, here and below. */
KITH_API kith_status kith_load_with(kith_world *world, const kith_stream *in,
                                    const kith_load_desc *desc);

/** kith_save() into a buffer, in place of what that held. It keeps the buffer's room if that is
 * enough, and else takes more from the world's allocator. A failure leaves the buffer as it was. */
KITH_API kith_status kith_save_memory(const kith_world *world, kith_buffer *buffer);

/** Frees a buffer's room, and leaves it all zero. Ignores NULL. */
KITH_API void kith_buffer_free(kith_buffer *buffer);

/** kith_load_with() from bytes that begin with a save. It does not copy them. */
KITH_API kith_status kith_load_memory(kith_world *world, const void *bytes, size_t size,
                                      const kith_load_desc *desc);

/** kith_save() through kith_replace_file(). */
KITH_API kith_status kith_save_file(const kith_world *world, const char *path);

/** kith_load() from a file that holds one save and nothing else. KITH_ERR_IO if it cannot be read.
 */
KITH_API kith_status kith_load_file(kith_world *world, const char *path);

/** kith_load_file() with options. */
KITH_API kith_status kith_load_file_with(kith_world *world, const char *path,
                                         const kith_load_desc *desc);

/** Writes the bytes beside the file, syncs them, and renames them over it. So a crash or a full
 * disk leaves the old file whole. On POSIX the file keeps its permissions, and its owner and group
 * where the caller may set them. On Windows the path is UTF-8, and the call waits up to half a
 * second for a file that is open elsewhere. A failure is KITH_ERR_IO, and is reported to the world,
 * which is not otherwise used. */
KITH_API kith_status kith_replace_file(const kith_world *world, const char *path, const void *bytes,
                                       size_t size);

/** For a `load` hook, with the stream that it was given: tells the load that the hook drops a saved
 * member. That is noted once, or refused, as kith_load_desc says. Outside a load, or with a NULL,
 * it does nothing. */
KITH_API void kith_note_loss(const kith_stream *in, const char *member);

/** Likewise, but fails the load with KITH_ERR_TYPE, whatever the hook returns: today's member
 * cannot hold the saved value, which is given as text. The message names the entity too. */
KITH_API void kith_note_misfit(const kith_stream *in, const char *member, const char *value);

/** Writes one value as a save holds it, with nothing about its type: its members in their order,
 * little-endian and without padding; or its bytes; or a length of 8 bytes and what its `save` hook
 * writes. A tag writes nothing, and its `value` may be NULL. Only a hooked value varies in size,
 * and the hook runs twice for one of over 1,000 bytes. It fails as kith_save() does, but takes no
 * memory, and works at any time, in a work item too. */
KITH_API kith_status kith_encode(const kith_world *world, kith_id type, const void *value,
                                 const kith_stream *out);

/** Makes a value in raw memory from what kith_encode() wrote for a type of the same layout, and
 * reads nothing beyond it. The caller owns the value: see kith_set_move().
 *
 * The bytes may be anything. If they are cut short, or the `load` hook refuses them or leaves some
 * unread, it is KITH_ERR_FORMAT. After any failure `raw` holds nothing to drop. A bool is 0 or 1,
 * but a handle or an enum may be any number, and text may fill its array, with no NUL.
 *
 * The call allocates nothing, whatever length the bytes claim. A `load` hook gets no more than the
 * stream has, and must bound its own memory by what it has read, as those of the C++ interface do.
 */
KITH_API kith_status kith_decode(const kith_world *world, kith_id type, void *raw,
                                 const kith_stream *in);

KITH_END_DECLS

#endif
