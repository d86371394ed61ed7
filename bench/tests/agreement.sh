#!/bin/sh
# Every layout agrees on every workload, and the seed alone decides the checksums.
. "$(dirname "$0")/common.sh"

checksums() {
    run 0 --layout archetype --entities 50 --rounds 1 --format csv --seed "$1"
    sed '1d; /^code-size,/d' "$out" | cut -d, -f1,10
}

for entities in 1 120; do
    run 0 --entities "$entities" --rounds 1 --format csv
    is_empty "$err"
    has_exactly 0 "$out" ',archetype,n/a,'
    has "$out" '^particles,.*,arrays,ok,'
    has "$out" '^add-remove,.*,sparse,ok,'
    has_exactly 10 "$out" '^(pair|few|tree)-.*,sparse,ok,'
    has_exactly 10 "$out" '^(pair|few|tree)-.*,sparse-set,n/a,'
    has_exactly 2 "$out" '^(snapshot|restore),.*,arrays,ok,'
    has_exactly 4 "$out" '^(restore-churn|save|load|hash),.*,sparse,ok,'
    has_exactly 2 "$out" '^(load|save)-peak,.*,sparse,ok,[1-9]'
    has "$out" '^collector-step,.*,sparse-set,n/a,'
    has_exactly 3 "$out" '^(threads-[12]|idle-systems),.*,sparse,ok,'
    has_exactly 3 "$out" '^(threads-[12]|idle-systems),.*,arrays,n/a,'
    has_exactly 1 "$out" '^towers,.*,ok,'
    has_exactly 22 "$out" '^((transforms|matrices|join|once)-.*|sorted),[0-9]+,sparse,ok,'
    has_exactly 0 "$out" '^(transforms|matrices|join|shared|once)-.*,sparse-set,ok,'
    has_exactly 20 "$out" '^(has|get|tags|prefab|parent|observed|queued|mix)-.*,sparse,ok,'
    has_exactly 10 "$out" '^(graph|inherited|instance)-.*,sparse,ok,'
done

# With enough entities for both threads to have work.
run 0 --entities 20000 --rounds 1 --workload threads-1,threads-2 --format csv
has_exactly 4 "$out" ",ok,.*,$(sed -n 2p "$out" | cut -d, -f10),"

run 0 --entities 20000 --rounds 1 --format csv \
    --workload matrices-serial,matrices-parallel,matrices-serial-gathered,matrices-parallel-gathered
has_exactly 8 "$out" ",ok,.*,$(sed -n 2p "$out" | cut -d, -f10),"

# With enough nodes for whole subtrees to die.
run 0 --entities 6000 --rounds 1 --workload transforms-churn,transforms-churn-gathered --format csv
has_exactly 2 "$out" ',sparse,ok,'

checksums 1 >"$scratch/first"
checksums 1 >"$scratch/again"
checksums 2 >"$scratch/other"
cmp "$scratch/first" "$scratch/again" || fail 'one seed gave two checksums'
if grep -Fx -f "$scratch/first" "$scratch/other"; then fail 'these ignore the seed'; fi

# The count of allocations sees a layout that does allocate.
run 0 --entities 100 --workload frame-allocations --layout objects,sparse-set --format csv
has "$out" ',objects,ok,[1-9]'
has "$out" ',sparse-set,ok,0,'
