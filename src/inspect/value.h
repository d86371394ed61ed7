/* Values as JSON, by their members, in both directions. */
#ifndef KITHI_INSPECT_VALUE_H
#define KITHI_INSPECT_VALUE_H

#include "inspect/call.h"

/* A part of a value: all of it, a member, or an element. */
typedef struct kithi_rpc_field {
    kith_member member; /* with its offset from the start of the whole value */
    bool is_raw;        /* bytes that no member describes, which cannot be edited */
} kithi_rpc_field;

/* All of a value of an id's type, which is no tag. */
kithi_rpc_field kithi_rpc_whole(const kith_world *world, kith_id id);

/* The field that the parameters `entity`, `type`, `target` and `path` name. A path is an array of
 * the names of members and the indexes of elements. */
typedef struct kithi_rpc_place {
    kith_entity entity;
    kith_id id;
    const char *value; /* the whole, which may be inherited */
    kithi_rpc_field field;
} kithi_rpc_place;

bool kithi_rpc_find_place(kithi_rpc *rpc, kithi_rpc_place *place);

/* A field of a value. If that is an array, it starts at the element `from`. Every array is cut to
 * `most` elements, and once the call's values are used up, all that is left is left out. */
json_t *kithi_rpc_show(kithi_rpc *rpc, kithi_rpc_field part, const char *value, size_t from,
                       size_t most);

/* Writes JSON to a field of a value. What an object or an array leaves out stays as it is. On
 * failure a part may have been written. */
bool kithi_rpc_store(kithi_rpc *rpc, kithi_rpc_field part, json_t *json, char *value);

#endif
