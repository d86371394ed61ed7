#!/bin/sh
# Every cliff runs at both sizes and agrees between the storages, and none is in the usual run.
. "$(dirname "$0")/common.sh"

run 0 cliffs --entities 20 --rounds 1 --format csv
is_empty "$err"
has_exactly 9 "$out" '^[a-z-]+,archetype,2,[0-9.e+]+,20(,[0-9.e+-]+){4}$'
has_exactly 5 "$out" ',sparse,'

run 0 cliffs --workload many-components --layout archetype --rounds 1
has "$out" '^  many-components +archetype +7 +[0-9.]+ +64 '

run 0 --layout arrays --entities 1 --rounds 1 --format csv
has_exactly 0 "$out" '^(many|pause)-'
