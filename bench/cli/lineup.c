#include "cli/lineup.h"

#include "run/catalog.h"
#include "support/fail.h"

#include <string.h>

/* One half of the catalog. */
typedef struct shelf {
    const char *kind;
    const char *(*name_at)(size_t index); /* NULL past the last */
    void (*enter)(lineup *entries, size_t index);
} shelf;

static size_t index_of(const shelf *from, const char *name, size_t length) {
    for (size_t i = 0; from->name_at(i); i++) {
        const char *known = from->name_at(i);
        if (strlen(known) == length && strncmp(known, name, length) == 0) return i;
    }
    refuse("--%s: there is no %s '%.*s'; --list names them", from->kind, from->kind, (int)length,
           name);
}

static void enter_named(lineup *entries, const shelf *from, const char *names) {
    if (!names) {
        for (size_t i = 0; from->name_at(i); i++) from->enter(entries, i);
        return;
    }
    do {
        const size_t length = strcspn(names, ",");
        from->enter(entries, index_of(from, names, length));
        names += length;
    } while (*names++ == ',');
}

static const char *layout_name(size_t index) {
    return layout_at(index) ? layout_at(index)->name : NULL;
}

static void enter_layout(lineup *entries, size_t index) {
    for (size_t i = 0; i < entries->layout_count; i++)
        if (entries->layouts[i] == layout_at(index)) return;
    if (entries->layout_count == MAX_LAYOUTS) fail("there are more layouts than MAX_LAYOUTS");
    entries->layouts[entries->layout_count++] = layout_at(index);
}

void enter_layouts(lineup *entries, const char *names) {
    enter_named(entries, &(shelf){"layout", layout_name, enter_layout}, names);
}

static const char *workload_name(size_t index) {
    return workload_at(index) ? workload_at(index)->name : NULL;
}

static void enter_workload(lineup *entries, size_t index) {
    for (size_t i = 0; i < entries->workload_count; i++)
        if (entries->workloads[i] == workload_at(index)) return;
    if (entries->workload_count == MAX_WORKLOADS)
        fail("there are more workloads than MAX_WORKLOADS");
    entries->workloads[entries->workload_count++] = workload_at(index);
}

void enter_workloads(lineup *entries, const char *names) {
    enter_named(entries, &(shelf){"workload", workload_name, enter_workload}, names);
}
