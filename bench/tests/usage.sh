#!/bin/sh
# The command line: help, the list, and a message that names each mistake.
. "$(dirname "$0")/common.sh"

# refuses PATTERN ARGUMENT...
refuses() {
    pattern=$1
    shift
    run 2 "$@"
    has "$err" "$pattern"
    is_empty "$out"
}

run 0 --help
for word in crossover cliffs trial --check --list --layout --workload --entities --rounds --seed --format --components --size; do
    has "$out" " $word "
done

run 0 --list
for name in archetype sparse sparse-set hash-map optional-array objects arrays spawn query-8 particles; do
    has "$out" "^  $name +[a-z]"
done

refuses "unknown option '--entitys'" --entitys 5
refuses "unknown command 'sweep'" sweep
refuses "'crossover' must come first" --rounds 1 crossover
refuses '--rounds needs a value' --rounds
for number in 0 -1 '' ' 7' 1e5 10k 1.5 250000001; do
    refuses "--entities .* not '$number'" --entities "$number"
done
refuses "--rounds .* not '0'" --rounds=0
refuses "--seed .* not '18446744073709551616'" --seed 18446744073709551616
refuses "--format .* not 'xml'" --format xml
refuses "no layout 'spars'" --layout archetype,spars
refuses "no layout ''" --layout archetype,
refuses "no workload 'query-9'" --workload query-9
refuses 'crossover takes no --check' crossover --check
refuses 'no target is about' --check --workload query-1
refuses 'trial needs one --workload and one --layout' trial --workload get
refuses 'destroy does not run on arrays' trial --workload destroy --layout arrays
refuses "'get' is no cliff" cliffs --workload get
refuses 'only crossover takes --size' --size 8
refuses 'crossover takes no --layout' crossover --layout sparse
refuses "--entities .* not '1'" crossover --entities 1
refuses "--components .* not '33'" crossover --components 33
refuses "--size .* not '0'" crossover --size 0
