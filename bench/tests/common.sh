# shellcheck shell=sh
# What the test scripts share. Each is given the program to test.
set -eu
bench=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
out=$scratch/stdout
err=$scratch/stderr

fail() {
    echo "FAIL: $last_run: $1"
    cat "$out" "$err"
    exit 1
}

# run STATUS ARGUMENT...: runs the program, which must exit with that status.
run() {
    expected=$1
    shift
    last_run="kith-bench $*"
    status=0
    "$bench" "$@" >"$out" 2>"$err" || status=$?
    [ "$status" = "$expected" ] || fail "exit status $status, not $expected"
}

# has FILE PATTERN
has() {
    grep -Eq -e "$2" "$1" || fail "no line matches: $2"
}

# has_exactly COUNT FILE PATTERN
has_exactly() {
    found=$(grep -Ec -e "$3" "$2") || true
    [ "$found" = "$1" ] || fail "$found lines, not $1, match: $3"
}

is_empty() {
    [ ! -s "$1" ] || fail "$(basename "$1") is not empty"
}
