/* The public calls: an inspector's life, and its share of a frame. */
#ifdef _WIN32
#define _CRT_RAND_S
#else
#define _DEFAULT_SOURCE /* getentropy() */
#endif

#include "inspect/history.h"
#include "inspect/rpc.h"
#include "inspect/timings.h"

#include <kith/inspect.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#ifndef _WIN32
#include <sys/random.h>
#include <unistd.h>
#endif

struct kith_inspector {
    kithi_http http;
    kithi_exchange exchange;
    kithi_rpc rpc;
    kithi_history history;
    kithi_timings timings;
    bool has_stepped; /* the last poll has let the game go on */
    char url[sizeof "http://127.0.0.1:65535/?token=" + KITHI_LONGEST_TOKEN];
};

static bool refuse(const kith_world *world, kith_status status, const char *message) {
    kith_report(world, status, "kith_inspector_new", message);
    return false;
}

static bool check_desc(const kith_world *world, const kith_inspector_desc *desc) {
    static const char alphabet[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    if (desc->history > KITH_INSPECT_MAX_HISTORY)
        return refuse(world, KITH_ERR_LIMIT, "the limit on the history is 65536 frames");
    const size_t length = desc->token ? strspn(desc->token, alphabet) : 0;
    return !desc->token ||
           (!desc->token[length] && length >= KITHI_SHORTEST_TOKEN &&
            length <= KITHI_LONGEST_TOKEN) ||
           refuse(world, KITH_ERR_ARGUMENT, "a token has 16 to 64 ASCII letters, digits, - or _");
}

static bool get_random(unsigned *words, size_t count) {
#ifdef _WIN32
    while (count && rand_s(&words[count - 1]) == 0) count--;
    return count == 0;
#else
    return getentropy(words, count * sizeof *words) == 0;
#endif
}

static bool start(kith_inspector *inspector, kith_world *world, const kith_inspector_desc *desc) {
    kithi_http *http = &inspector->http;
    unsigned words[5];
    if (!get_random(words, sizeof words / sizeof *words))
        return refuse(world, KITH_ERR_IO, "the system gave no random bytes");
    inspector->rpc = (kithi_rpc){.world = world,
                                 .is_read_only = desc->read_only,
                                 .run = words[4],
                                 .history = &inspector->history,
                                 .timings = &inspector->timings};
    if (!kithi_history_init(&inspector->history, desc->history))
        return refuse(world, KITH_ERR_MEMORY, "out of memory");
    snprintf(http->token, sizeof http->token, "%08x%08x%08x%08x", words[0], words[1], words[2],
             words[3]);
    if (desc->token) snprintf(http->token, sizeof http->token, "%s", desc->token);

    http->port = desc->port;
    if (!kithi_http_start(http)) {
        char message[160];
        snprintf(message, sizeof message, "cannot listen on port %u of 127.0.0.1: %s",
                 (unsigned)desc->port, strerror(errno));
        return refuse(world, KITH_ERR_IO, message);
    }
    snprintf(inspector->url, sizeof inspector->url, "http://127.0.0.1:%u/?token=%s",
             (unsigned)http->port, http->token);
    return true;
}

kith_inspector *kith_inspector_new(kith_world *world, const kith_inspector_desc *desc) {
    const kith_inspector_desc given = desc ? *desc : (kith_inspector_desc){0};
    if (!world || !check_desc(world, &given)) return NULL;
    kith_inspector *inspector = calloc(1, sizeof *inspector);
    if (!inspector) refuse(world, KITH_ERR_MEMORY, "out of memory");
    if (inspector && start(inspector, world, &given)) return inspector;
    kith_inspector_free(inspector);
    return NULL;
}

void kith_inspector_free(kith_inspector *inspector) {
    if (!inspector) return;
    kithi_exchange_end(&inspector->exchange);
    kithi_http_stop(&inspector->http);
    kithi_history_free(&inspector->history);
    kithi_timings_free(&inspector->timings);
    free(inspector);
}

const char *kith_inspector_url(const kith_inspector *inspector) {
    return inspector ? inspector->url : "";
}

/* The calls after a step wait for it, so that they see what it did. */
static void answer_calls(kith_inspector *inspector) {
    kithi_http *http = &inspector->http;
    for (int i = 0; i < KITH_INSPECT_MAX_CALLS && http->waiting && !inspector->history.owes_step;
         i++)
        kithi_exchange_advance(&inspector->exchange, http, &inspector->rpc);
    kithi_http_run(http);
}

bool kith_inspector_poll(kith_inspector *inspector) {
    if (!inspector) return true;
    kith_world *world = inspector->rpc.world;
    if (kith_is_queueing(world)) {
        kith_report(world, KITH_ERR_BUSY, __func__, "changes are queued; poll between steps");
        return true;
    }
    if (inspector->has_stepped) kithi_timings_sample(&inspector->timings, world);
    kithi_http_run(&inspector->http);
    if (inspector->http.waiting) answer_calls(inspector);
    return inspector->has_stepped = kithi_history_go_on(&inspector->history, world);
}
