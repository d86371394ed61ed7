#!/bin/sh
# The sweep, in each format and at the limits of its options. Which storage wins is not tested.
. "$(dirname "$0")/common.sh"

run 0 crossover --entities 100 --components 5 --size 24 --rounds 1
has_exactly 11 "$out" '^ +[0-9.]+ .* (archetype|sparse)$'
has_exactly 1 "$out" '^(Sparse|Table) storage wins '
has "$out" '^components: 5$'
has "$out" '^size: 24$'

run 0 crossover --entities 2 --components 1 --size 1 --rounds 1 --format csv
has_exactly 12 "$out" '^([^,]*,){6}[a-z]+$'
has "$out" '^0,'
has "$out" '^100,'

run 0 crossover --entities 3 --components 32 --size 1001 --rounds 1 --format json
python3 -m json.tool "$out" >/dev/null || fail 'it is not JSON'
has "$out" '"sparse_wins_above_percent": (null|[0-9])'
