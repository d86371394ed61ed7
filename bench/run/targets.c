#include "run/targets.h"

#include "support/memory.h"

#include <math.h>

#define AT_MOST(job, contestant, most) .subject = {job, contestant, AS_REPORTED}, .limit = (most)
#define VERSUS(job, contestant, most, other_job, rival) \
    AT_MOST(job, contestant, most), .yardstick = {other_job, rival, AS_REPORTED}
#define RATIO(job, contestant, most, rival) VERSUS(job, contestant, most, job, rival)
/* Ten times the entities take at most a fifth more instructions for each operation. */
#define FLAT(job, contestant) \
    .subject = {job, contestant, COUNTED_TENFOLD}, .limit = 1.2, \
    .yardstick = {job, contestant, COUNTED}

enum { KIB = 1024, MICROSECOND = 1000, MILLISECOND = 1000000 };

const target targets[] = {
    {RATIO("spawn", "archetype", 0.75, "flecs")},
    {RATIO("spawn-bulk", "archetype", 0.7, "flecs")},
    {RATIO("destroy", "archetype", 0.4, "flecs")},
    {RATIO("get", "archetype", 0.75, "flecs")},
    {RATIO("add-remove", "archetype", 0.4, "flecs")},
    {RATIO("add-remove", "sparse", 1.25, "entt")},
    {RATIO("add-remove-queued", "archetype", 0.2, "flecs")},
    {RATIO("add-remove-all", "archetype", 0.7, "entt")},
    {RATIO("iterate-small", "archetype", 1.05, "flecs")},
    {RATIO("iterate-small", "archetype", 1.2, "arrays")},
    {RATIO("iterate-large", "archetype", 1.05, "flecs")},
    {RATIO("iterate-large", "archetype", 1.2, "arrays")},
    {RATIO("iterate-tables", "archetype", 0.9, "flecs")},
    {RATIO("iterate-half", "sparse", 1.5, "entt")},

    {RATIO("pair-add", "archetype", 0.2, "flecs")},
    {RATIO("pair-iterate", "archetype", 0.5, "flecs")},
    {RATIO("pair-destroy", "archetype", 0.1, "flecs")},
    {AT_MOST("pair-bytes", "archetype", 600)},
    {RATIO("pair-add", "sparse", 0.02, "flecs")},
    {RATIO("pair-iterate", "sparse", 0.15, "flecs")},
    {RATIO("pair-destroy", "sparse", 0.03, "flecs")},
    {AT_MOST("pair-bytes", "sparse", 80)},
    /* KITH_CHILD_OF, which is sparse, against flecs' `Parent`. */
    {RATIO("tree-build", "sparse", 0.3, "flecs")},
    {RATIO("tree-propagate", "sparse", 1.0, "flecs")},
    {RATIO("tree-destroy", "sparse", 0.5, "flecs")},

    {RATIO("transforms-churn", "sparse", 2.0, "flecs")},
    {VERSUS("transforms-spawn", "sparse", 1.1, "transforms-still", "sparse")},
    {VERSUS("matrices-parallel", "sparse", 0.65, "matrices-serial", "sparse")},
    {RATIO("join-mixed", "sparse", 1.5, "entt")},
    {RATIO("join-two", "sparse", 2.0, "entt")},
    {RATIO("join-three", "sparse", 2.0, "entt")},
    {RATIO("join-optional", "sparse", 2.0, "entt")},
    {VERSUS("transforms-churn-gathered", "sparse", 1.2, "transforms-churn", "flecs")},
    {VERSUS("transforms-spawn-gathered", "sparse", 1.1, "transforms-still-gathered", "sparse")},
    {VERSUS("matrices-parallel-gathered", "sparse", 0.65, "matrices-serial-gathered", "sparse")},
    {VERSUS("join-mixed-gathered", "sparse", 1.0, "join-mixed", "entt")},
    {VERSUS("join-two-gathered", "sparse", 1.0, "join-two", "entt")},
    {VERSUS("join-three-gathered", "sparse", 1.0, "join-three", "entt")},
    {VERSUS("join-optional-gathered", "sparse", 1.0, "join-optional", "entt")},
    {VERSUS("shared-gathered", "archetype", 10, "shared-plain", "archetype")},
    /* Together, these two hold it against the better peer. */
    {RATIO("sorted", "archetype", 0.7, "flecs")},
    {RATIO("sorted", "archetype", 0.7, "entt")},
    {RATIO("once-4-of-10", "archetype", 1.0, "flecs")},
    {RATIO("once-8-of-10", "archetype", 1.0, "flecs")},
    {RATIO("once-4-of-16", "archetype", 1.0, "flecs")},
    {VERSUS("once-many-tables", "archetype", 1.5, "once-few-tables", "archetype")},

    {RATIO("has-present", "archetype", 1.0, "flecs")},
    {RATIO("has-absent", "archetype", 1.0, "flecs")},
    {RATIO("get-held", "archetype", 1.4, "entt")},
    {RATIO("has-held", "archetype", 1.4, "entt")},
    {RATIO("get-held", "sparse", 1.4, "entt")},
    {RATIO("has-held", "sparse", 1.4, "entt")},
    {RATIO("tags-1", "sparse", 1.4, "entt")},
    {RATIO("tags-16", "sparse", 1.4, "entt")},
    {RATIO("tags-32", "sparse", 1.4, "entt")},
    {VERSUS("tags-32", "sparse", 1.2, "tags-1", "sparse")},
    {RATIO("observed-set", "archetype", 0.5, "flecs")},
    {RATIO("observed-add-remove", "archetype", 0.5, "flecs")},
    {RATIO("observed-destroy", "archetype", 0.5, "flecs")},
    {RATIO("observed-emit", "archetype", 0.5, "flecs")},
    {RATIO("queued-tags", "archetype", 0.8, "flecs")},
    {RATIO("queued-values", "archetype", 0.8, "flecs")},
    {VERSUS("mix-queued", "archetype", 2, "mix-immediate", "archetype")},
    {VERSUS("mix-ensure", "archetype", 3, "mix-immediate", "archetype")},
    {RATIO("prefab-single", "archetype", 1.0, "flecs")},
    {RATIO("prefab-unlike", "archetype", 1.0, "flecs")},
    {RATIO("prefab-alike", "archetype", 1.0, "flecs")},
    {RATIO("parent-of-100", "archetype", 1.0, "flecs")},
    {VERSUS("small-step", "archetype", 1.3, "small-loops", "archetype")},
    {VERSUS("shots-parallel", "archetype", 5, "shots-queued", "archetype")},
    {AT_MOST("pause-names", "archetype", MILLISECOND)},
    {AT_MOST("pause-pairs", "archetype", MILLISECOND)},
    {AT_MOST("load-peak", "archetype", 2.5)},
    {AT_MOST("save-peak", "archetype", 1.5)},

    /* Each `graph-` row is in the storage that suits it. */
    {RATIO("graph-join-most", "archetype", 0.7, "flecs")},
    {RATIO("graph-join-few", "archetype", 0.7, "flecs")},
    {RATIO("graph-up", "sparse", 0.7, "flecs")},
    {RATIO("graph-up-parent", "sparse", 0.7, "flecs")},
    {RATIO("graph-transitive", "archetype", 0.7, "flecs")},
    {RATIO("inherited-query", "archetype", 1.0, "flecs")},
    {RATIO("inherited-get", "archetype", 1.0, "flecs")},
    {RATIO("instance-single", "archetype", 1.0, "flecs")},
    {RATIO("instance-unlike", "archetype", 1.0, "flecs")},
    {RATIO("instance-alike", "archetype", 1.0, "flecs")},

    {AT_MOST("exact-one", "archetype", 20 * MICROSECOND)},
    {VERSUS("exact-hundredth", "archetype", 1.5, "exact-memcmp", "archetype")},
    {VERSUS("exact-tree-still", "sparse", 0.01, "exact-tree-full", "sparse")},
    {VERSUS("exact-tree-moved", "sparse", 0.05, "exact-tree-full", "sparse")},

    {VERSUS("server-tick", "archetype", 10, "server-snapshot", "archetype")},
    {AT_MOST("server-bytes", "archetype", 12 + 8)},
    {AT_MOST("server-idle", "archetype", 0)},
    {AT_MOST("inspector-idle", "archetype", 5 * MICROSECOND)},

    {AT_MOST("level-copy", "archetype", 100)},
    {VERSUS("level-copy", "archetype", 2, "level-clone", "archetype")},
    {AT_MOST("level-copy-mixed", "archetype", 100)},
    {VERSUS("level-copy-mixed", "archetype", 2, "level-clone-mixed", "archetype")},

    {VERSUS("each", "archetype", 1.05, "each-by-hand", "archetype")},
    {VERSUS("each", "sparse", 1.05, "each-by-hand", "sparse")},

    /* The arrays' snapshot is a memcpy of 56 bytes an entity. */
    {RATIO("snapshot", "archetype", 1.5, "arrays")},
    {RATIO("restore", "archetype", 1.5, "arrays")},

    {AT_MOST("resident", "archetype", 64)},
    {AT_MOST("resident-after", "archetype", 16)},
    {AT_MOST("new-world", "archetype", 20 * MICROSECOND)},
    {AT_MOST("new-world-bytes", "archetype", 64 * KIB)},
    {AT_MOST("code-size", "archetype", 320 * KIB)},
    {VERSUS("threads-2", "archetype", 0.6, "threads-1", "archetype")},
    {VERSUS("concurrent-2", "archetype", 0.6, "concurrent-1", "archetype")},
    {AT_MOST("collector-step", "archetype", 200 * MICROSECOND)},
    {AT_MOST("frame-allocations", "archetype", 0)},
    {AT_MOST("frame-allocations", "sparse", 0)},

    {FLAT("spawn", "archetype")},
    {FLAT("spawn-bulk", "archetype")},
    {FLAT("destroy", "archetype")},
    {FLAT("get", "archetype")},
    {FLAT("add-remove", "archetype")},
    {FLAT("add-remove", "sparse")},
    {FLAT("add-remove-queued", "archetype")},
    {FLAT("add-remove-all", "archetype")},
    {FLAT("iterate-large", "archetype")},
    {FLAT("iterate-half", "sparse")},
    /* These three have a table for each entity. */
    {FLAT("pair-add", "archetype")},
    {FLAT("pair-iterate", "archetype")},
    {FLAT("pair-destroy", "archetype")},
    {FLAT("pair-add", "sparse")},
    {FLAT("pair-iterate", "sparse")},
    {FLAT("pair-destroy", "sparse")},
    {FLAT("tree-build", "sparse")},
    {FLAT("tree-propagate", "sparse")},
    {FLAT("tree-destroy", "sparse")},
    {FLAT("snapshot", "archetype")},
    {FLAT("restore", "archetype")},
};

const size_t target_count = COUNT_OF(targets);

verdict judge(const target *goal, double subject, double yardstick) {
    const double most = is_ratio(goal) ? goal->limit * yardstick : goal->limit;
    if (isnan(subject) || isnan(most)) return NOT_RUN;
    return subject <= most ? MET : MISSED;
}
