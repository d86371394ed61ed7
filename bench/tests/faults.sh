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
for workload in destroy add-remove add-remove-queued add-remove-all iterate-small \
    iterate-large iterate-tables iterate-half query-1 query-8 particles frame-allocations \
    resident-after pair-destroy pair-turnover few-retarget few-iterate \
    tree-propagate tree-destroy snapshot restore sorted; do
    fails lazy "$workload" disagrees "checksums of $workload disagree: archetype .* lazy "
done
for workload in pair-add pair-bytes few-iterate tree-build prefab-unlike prefab-alike \
    parent-of-100; do
    fails astray "$workload" disagrees "checksums of $workload disagree: archetype .* astray "
done
fails skimming get disagrees 'checksums of get disagree: archetype .* skimming '
fails lazy pair-iterate failed 'did not read each pair once'
fails astray pair-iterate failed 'did not read each pair once'
fails lazy restore-churn failed 'a restore left some churn'
fails hoarding pair-turnover failed 'dead targets left 1000 tables'

for workload in transforms-still transforms-spawn transforms-churn matrices-serial \
    matrices-parallel transforms-churn-gathered matrices-parallel-gathered; do
    fails astray "$workload" disagrees "checksums of $workload disagree: archetype .* astray "
done
fails rooted transforms-churn disagrees 'checksums of transforms-churn disagree: archetype .* rooted '
for workload in join-mixed join-two join-three join-optional once-4-of-10 once-8-of-10 \
    once-4-of-16 join-optional-gathered sorted observed-set observed-add-remove observed-destroy \
    has-absent get-held has-held tags-1 tags-32 queued-tags queued-values prefab-single \
    instance-single observed-emit; do
    fails sloppy "$workload" disagrees "checksums of $workload disagree: archetype .* sloppy "
done
for workload in graph-join-most graph-join-few graph-up graph-transitive inherited-query \
    inherited-get; do
    fails astray "$workload" disagrees "checksums of $workload disagree: archetype .* astray "
done

# Each family in a living world has its prefab, its disabled entity and its observer.
for workload in transforms-churn matrices-parallel join-two shared-single once-4-of-10 \
    once-many-tables sorted has-present observed-set queued-tags mix-queued prefab-alike \
    small-step graph-up; do
    fails nosy "$workload" disagrees "checksums of $workload disagree: archetype .* nosy "
    fails deaf "$workload" failed 'the observer saw 0 of [0-9]+ sparks'
done

for workload in threads-1 threads-2 small-step; do
    fails frozen "$workload" disagrees "checksums of $workload disagree: archetype .* frozen "
done
fails frozen idle-systems failed '0 of 100 systems'

# Frames end with a whole step, but collector-step times the collector alone.
for workload in particles frame-allocations pair-turnover resident-after; do
    fails backward "$workload" failed 'KITH_ERR_ARGUMENT: .*kith_step'
done
run 0 --layout backward --workload collector-step --entities 100 --rounds 1

fails dying get failed 'get on dying died of signal 9'
fails greedy get failed 'out of memory'
fails misusing get failed 'KITH_ERR_DEAD: .*kith_destroy'
fails lazy collector-step failed 'freed 99 of 100 dead tables'

# A result that depends on the number of threads is caught with no other layout to compare with.
run 1 --layout racy --workload threads-1,threads-2 --entities 100 --rounds 1 --format csv
has "$err" 'checksums of threads-1 and threads-2 disagree'
has "$out" '^threads-1,100,racy,ok,'
has "$out" '^threads-2,100,racy,disagrees,'

# A look-up pass of `slow` takes 20 ms. The table scales long times, and CSV does not.
run 0 --layout slow --workload get --rounds 1 --entities 1
has "$out" '^  slow +[0-9]{2,4}\.[0-9]+ +ms '
run 0 --layout slow --workload get --rounds 1 --entities 1000
has "$out" '^  slow +[0-9]{2,4}\.[0-9]+ +us '
run 0 --layout slow --workload get --rounds 1 --entities 1000 --format csv
has "$out" ',slow,ok,[0-9]{5,}[.0-9]*,ns,'

# A baseline that is as slow stops after two rounds, unless they were asked for. kith never does.
run 0 --layout archetype,slow,lagging --workload get --entities 1 --format csv
has "$out" ',slow,ok,.*,5$'
has "$out" ',lagging,ok,.*,2$'
run 0 --layout archetype,lagging --workload get --entities 1 --rounds 3 --format csv
has "$out" ',lagging,ok,.*,3$'
