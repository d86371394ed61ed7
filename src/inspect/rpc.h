/* JSON-RPC 2.0. A post holds one call or a batch, and is answered a call at a time, so that a batch
 * can be spread over several polls. */
#ifndef KITHI_INSPECT_RPC_H
#define KITHI_INSPECT_RPC_H

#include "inspect/call.h"
#include "inspect/http.h"

/* The oldest post, once it has been begun. All zero before. */
typedef struct kithi_exchange {
    json_t *calls; /* an array */
    size_t next;
    char *text; /* the replies so far: each is written out in the poll that has made it */
    size_t size, capacity;
    bool is_batch, is_out_of_memory;
} kithi_exchange;

/* Makes the next call of the oldest post, of which there is one, and answers after its last. */
void kithi_exchange_advance(kithi_exchange *exchange, kithi_http *http, kithi_rpc *rpc);

void kithi_exchange_end(kithi_exchange *exchange);

#endif
