#!/bin/sh
# A layout that skips work, dies, runs out of memory or misuses kith fails the run.
. "$(dirname "$0")/common.sh"

# fails LAYOUT WORKLOAD STATUS PATTERN
fails() {
    run 1 --layout "archetype,$1" --workload "$2" --entities 100 --rounds 2 --format csv
    has "$err" "$4"
    has "$out" "^$2,100,archetype,ok,"
    has "$out" "^$2,100,$1,$3,,"
}

for workload in spawn spawn-bulk resident; do
    fails short "$workload" disagrees "checksums of $workload disagree: archetype .* short "
done
for workload in destroy get add-remove add-remove-queued add-remove-all iterate-small \
    iterate-large iterate-tables iterate-half query-1 query-8 particles frame-allocations \
    resident-after; do
    fails lazy "$workload" disagrees "checksums of $workload disagree: archetype .* lazy "
done

fails dying get failed 'get on dying died of signal 9'
fails greedy get failed 'out of memory'
fails misusing get failed 'KITH_ERR_DEAD: .*kith_destroy'
fails lazy collector-step failed 'freed 99 of 100 dead tables'
