/* What the calls of calls.h pass and need, beside the cast. */
#ifndef KITH_TESTS_ROBUST_PROPS_H
#define KITH_TESTS_ROBUST_PROPS_H

#include "state/rig/bytes.h"

#include <kith/kith.h>

/* An iteration before its first batch, and on it. Neither passes through arguments.h. The
 * memory for getting to the batch is always granted, and is not counted as the call's. */
kith_iter *prepared(kith_world *view, kith_query *query);
kith_iter *started(kith_world *view, kith_query *query);

/* A stream that yields these bytes, and takes any. */
const kith_stream *stream_of(Bytes bytes);

/* The path of a file that holds these bytes. */
const char *file_of(Bytes bytes);

/* A scene with a singleton, a tree, an instance and a pair. */
Bytes scene_text(void);

/* Ends the iteration, and removes the file. */
void put_props_away(void);

void do_nothing(kith_iter *it);
void ignore_data(kith_world *view, void *data);

kith_status save_and_free(kith_world *view, kith_buffer *buffer);
kith_status defer_and_end(kith_world *view);
kith_status mute_and_end(kith_world *view, const kith_addition *addition);
kith_status load_nothing(kith_world *view, const char *module);
kith_status end_a_load(kith_world *view);

typedef kith_status Mover(kith_world *view, kith_entity entity, kith_id id, void *value);
kith_status move_a_value(Mover *move, kith_world *view, kith_entity entity, kith_id id);
kith_entity spawn_with_a_move(kith_world *view, kith_id id);
kith_entity object_by_a_move(kith_world *view, kith_id type);
bool make_a_world(void);

#endif
