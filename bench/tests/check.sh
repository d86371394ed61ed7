#!/bin/sh
# --check: its rows and exit statuses, by the targets whose verdicts do not depend on a clock.
. "$(dirname "$0")/common.sh"

run 0 --check --workload frame-allocations --entities 100
has_exactly 2 "$out" '^  met +frame-allocations +(archetype|sparse) +0.00 +allocations '
has "$out" '^missed: 0$'

# A whole world is too much memory for one entity.
run 1 --check --workload frame-allocations,resident --entities 1 --format csv
has "$out" '^(missed|not run),resident,archetype,'
has_exactly 2 "$out" '^met,'

run 1 --check --workload frame-allocations --layout archetype --entities 100 --format json
python3 -m json.tool "$out" >/dev/null || fail 'it is not JSON'
has "$out" '"verdict": "not run", .* "layout": "sparse", "figure": null,'
has "$out" '"not run": 1$'

# Without the peers and valgrind, kith's own figures are still taken.
program=$bench
bench='env'
run 1 PATH=/nowhere "$program" --check --layout archetype,sparse,arrays --entities 100 --rounds 1 \
    --format csv
is_empty "$err"
has "$out" '^not run,spawn,archetype,[0-9.e+]+,ns,flecs,,,0.75$'
has "$out" '^not run,spawn,archetype,,instructions,'
has "$out" '^(met|missed),iterate-small,archetype,[0-9.e+]+,ns,arrays,[0-9.e+]+,[0-9.e+-]+,1.2$'
has_exactly 0 "$out" '^not run,[^,]*,[^,]*,,(ns|allocations),'
has "$out" '^not run,transforms-churn,sparse,[0-9.e+]+,ns,flecs,,,2$'
has "$out" '^(met|missed),once-many-tables,archetype,[0-9.e+]+,ns,once-few-tables,[0-9.e+]+,'
has "$out" '^(met|missed),pause-names,archetype,[0-9.e+]+,ns,'
has "$out" '^(met|missed),load-peak,archetype,[0-9.]+,times,'
