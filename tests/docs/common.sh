# shellcheck shell=bash
# What the tests of the manual share.
source "$(dirname "${BASH_SOURCE[0]}")/../embedding/common.sh"

# The pages, from the root. PAGES='docs/queries.md' in the environment checks that one alone.
# shellcheck disable=SC2034 # used by the scripts that source this one
read -ra pages <<<"${PAGES:-$(cd "$root" && find README.md bench docs examples -name '*.md' | sort | xargs)}"

faults=0

# Says what is wrong and goes on, so that one run shows every fault.
fault() {
    say "$@"
    faults=$((faults + 1))
}

# verdict WHAT COUNT: ends the test, which fails if it found a fault, or nothing to check.
verdict() {
    ((faults == 0)) || die "$faults faults in $2 $1"
    [[ $2 != 0 || -n ${PAGES:-} ]] || die "found no $1"
    say "$2 $1 are right"
}

# prose PAGE: the page without its code blocks, whose lines are left empty.
prose() {
    awk '/^ *```/ { inside = !inside; $0 = "" } { print inside ? "" : $0 }' "$root/$1"
}

# extract PAGE: writes the page's samples into the current folder, as extract.awk describes.
extract() {
    awk -v page="$1" -f "$root/tests/docs/extract.awk" "$root/$1"
}

# Gives the extracted blocks that are marked as files their names.
unpack_files() {
    local file
    for file in *.file; do
        [[ ! -f $file ]] || tail -n +2 "$file" >"$(head -n 1 "$file")"
    done
}
