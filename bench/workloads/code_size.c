/* The machine code of the library that this program was linked with, as the build measured it. */
#include "layouts/kith.h"
#include "library_size.h"
#include "model/workload.h"

#include <math.h>

static outcome code_size(const trial *task) {
    (void)task;
    return (outcome){.figure = LIBRARY_CODE_BYTES > 0 ? LIBRARY_CODE_BYTES : (double)NAN,
                     .resident = (double)NAN};
}

const workload code_size_workloads[] = {
    {.name = "code-size",
     .summary = "machine code of the core library",
     .run = code_size,
     .runs_on = is_kith,
     .measured_in = BYTES,
     .entities = NO_ENTITIES},
    {0},
};
