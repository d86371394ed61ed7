/** @file
 * Scenes: entities as JSON, for files that people type. docs/scenes.md gives the format.
 *
 * This is the separate library kith-scene, which kith.h leaves out. It works in memory from malloc
 * and jansson, not from the world's allocator. A failure is reported to the world, with its place:
 * a line and a column for syntax, otherwise a path such as `entities[3].Position.z`.
 *
 * jansson 2.14 does not notice every failure of malloc: one that comes while it reads a string or a
 * number of 16 bytes or more can drop a character of it. */
#ifndef KITH_SCENE_H
#define KITH_SCENE_H

#include <kith/error.h>
#include <kith/type.h>

/** Marks what kith-scene exports. */
#if defined(_WIN32) && defined(KITH_SCENE_BUILDING) && !defined(KITH_STATIC)
#define KITH_SCENE_API __declspec(dllexport)
#else
#define KITH_SCENE_API KITH_API
#endif

KITH_BEGIN_DECLS

/** The format that is written. It and all earlier ones are read; a scene that names none is 1. */
#define KITH_SCENE_VERSION 1

#define KITH_SCENE_MAX_SIZE 0x4000000U  /**< The most bytes of a scene's text: 64 MiB. */
#define KITH_SCENE_MAX_VALUES 4000000U  /**< The most JSON values in it. */
#define KITH_SCENE_MAX_ENTITIES 500000U /**< The most entities, with objects and all copies. */
#define KITH_SCENE_MAX_DEPTH 256U       /**< How deep children, prefabs and bases nest. */
/** The most bytes that a scene expands to: 512 MiB. Each value counts its type's whole size, and
 * an instance also counts the names and ids that it copies. */
#define KITH_SCENE_MAX_MEMORY 0x20000000U

/** Adds a scene to the world, with its top entities as the last children of `parent`, or as roots
 * if that is KITH_NULL. The text is UTF-8 or UTF-16, and needs no NUL.
 *
 * The whole scene is checked first, so these leave the world as it was, and run no observer:
 * - KITH_ERR_FORMAT: bad syntax, an unknown member or constant, or a value of the wrong kind or
 * range.
 * - KITH_ERR_TYPE: an unknown type, or one that cannot be used that way.
 * - KITH_ERR_MISSING: a path that leads nowhere.
 * - KITH_ERR_EXISTS: a name or a singleton that is there already, or a target too many.
 * - KITH_ERR_CYCLE: a cycle of prefabs or bases, or in an acyclic relation.
 * - KITH_ERR_LIMIT: more than one of the limits above allows.
 * - KITH_ERR_BUSY: changes are queued, or the observers are muted.
 *
 * Observers get KITH_ON_ADD once the whole scene is in the world. As after kith_clone(), what they
 * change is applied after the last of those events.
 *
 * If the world runs out of memory, the call that met that reports it, and what was made is
 * destroyed unobserved; should that need memory and get none, it is reported too, and the rest
 * stays and is observed. */
KITH_SCENE_API kith_status kith_scene_read(kith_world *world, kith_entity parent, const void *text,
                                           size_t size);

/** kith_scene_read() of a file. KITH_ERR_IO if it cannot be read. The path is UTF-8 on Windows. */
KITH_SCENE_API kith_status kith_scene_read_file(kith_world *world, kith_entity parent,
                                                const char *path);

/** Writes `root` with its descendants and their objects, or the whole world with its singletons if
 * that is KITH_NULL, as UTF-8. It sees no queued change, and skips transient types.
 *
 * What could not be read back is refused before anything is written:
 * - KITH_ERR_TYPE: a value without described members, or with a `drop` or `save` hook.
 * - KITH_ERR_FORMAT: text that is not UTF-8, or that fills its array without a NUL.
 * - KITH_ERR_MISSING: a target outside the tree that no path of names leads to.
 * - KITH_ERR_LIMIT: more than one of the limits above allows.
 *
 * KITH_ERR_IO if the stream fails; KITH_ERR_BUSY in a work item whose run writes one of the types.
 */
KITH_SCENE_API kith_status kith_scene_write(const kith_world *world, kith_entity root,
                                            const kith_stream *out);

/** kith_scene_write() through kith_replace_file(), so a failure leaves the old file whole. */
KITH_SCENE_API kith_status kith_scene_write_file(const kith_world *world, kith_entity root,
                                                 const char *path);

KITH_END_DECLS

#endif
