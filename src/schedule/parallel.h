/* Runs tasks on several threads: one query or system, or a group of concurrent systems.
 *
 * The entities of each task's driver are cut into work items by their count alone, never by the
 * threads, and each item resolves its own part on the thread that takes it. The items are in the
 * order of the tasks, and run in rounds: a new one begins where a task goes on to its next depth.
 */
#ifndef KITHI_SCHEDULE_PARALLEL_H
#define KITHI_SCHEDULE_PARALLEL_H

#include "schedule/system.h"

/* Runs a chain of tasks that do not conflict, leaves their loops open, and reports their errors.
 * A task for which memory runs out is reported too, and its status returned; the others run. */
kith_status kithi_run_tasks(kith_world *world, kithi_task *tasks, const char *call);

#endif
