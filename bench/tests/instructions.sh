#!/bin/sh
# Instructions are counted only while the clock runs, and the count repeats.
. "$(dirname "$0")/common.sh"

count() {
    run 1 --check --workload get --layout archetype --entities 2000 --rounds 1 --format csv
    is_empty "$err"
    if grep -q '^not run,.*,instructions,' "$out"; then exit 77; fi # no valgrind: skipped
    has "$out" '^met,get,archetype,[0-9]{1,3}(\.[0-9]*)?,instructions,'
    grep ',instructions,' "$out" | cut -d, -f4 | cut -d. -f1 >"$1"
}

count "$scratch/first"
count "$scratch/again"
cmp "$scratch/first" "$scratch/again" || fail 'two runs gave two counts'
