#!/bin/sh
# The three formats, and the options that choose their rows.
. "$(dirname "$0")/common.sh"

number='-?[0-9][0-9.e+-]*'

report() {
    run 0 --entities 100 --rounds=2 --workload get,destroy --layout archetype --layout arrays "$@"
    is_empty "$err" # no progress where stderr is not a terminal
}

report
has "$out" '^get: .* \(100 entities\)$'
has_exactly 1 "$out" '^  layout +best +spread % +memory KiB +x archetype +rounds$'
has_exactly 2 "$out" "^  archetype +$number +[num]s +$number +($number|-) +1.00 +2\$"
has_exactly 1 "$out" "^  arrays +$number "
has_exactly 1 "$out" '^  n/a: arrays$'

run 0 --entities 10 --rounds 1 --workload tree-build --layout objects,sparse,arrays
has_exactly 1 "$out" '^  n/a: objects, arrays$'

report --format csv
has_exactly 5 "$out" ''
has "$out" '^workload,entities,layout,status,best,unit,spread_percent,resident_kib,ratio,checksum,rounds$'
has "$out" "^get,100,archetype,ok,$number,ns,$number,($number)?,1,[0-9a-f]{16},2\$"
has "$out" '^destroy,100,arrays,n/a,,ns,,,,,$'

report --format json --seed 18446744073709551615
python3 -m json.tool "$out" >/dev/null || fail 'it is not JSON' # meson brings Python
has_exactly 4 "$out" '"workload": '
has "$out" '"layout": "arrays", "status": "n/a", "best": null,'
has "$out" '"seed": "18446744073709551615"'

# One round has no spread, a ratio needs archetype, and a repeated name counts once.
run 0 --entities 100 --rounds 1 --workload get,get --layout arrays,arrays --format csv
has_exactly 1 "$out" "^get,100,arrays,ok,$number,ns,,($number)?,,"

if [ -w /dev/full ]; then
    "$bench" --list >/dev/full 2>"$err" && fail 'a report that cannot be written is a success'
    has "$err" 'cannot write'
fi
