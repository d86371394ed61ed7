/* What the host and its modules agree on. */
#ifndef MODULE_H
#define MODULE_H

#include <kith/kith.h>

#include <stdio.h>
#include <string.h>

/* The host's memory, where a module writes what it does. */
typedef struct {
    char notes[256];
    int texts; /* how many labels own a text */
} Journal;

/* Its hooks are the game's. */
typedef struct {
    char *text;
} Label;

KITH_BEGIN_DECLS
typedef void module_load_fn(kith_world *world, Journal *journal);
module_load_fn module_load;
KITH_END_DECLS

static inline void note(Journal *journal, const char *what, int number) {
    const size_t used = strlen(journal->notes);
    snprintf(journal->notes + used, sizeof journal->notes - used, "%s%s:%d", used > 0 ? " " : "",
             what, number);
}

#endif
