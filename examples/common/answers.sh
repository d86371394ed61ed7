# shellcheck shell=sh
# For a test of the example whose path is its first argument.
set -eu
program=$1

fail() {
    echo "FAIL: $*" >&2
    exit 1
}

# answers STATUS TEXT ARGUMENT...
answers() {
    expected=$1
    text=$2
    shift 2
    status=0
    output=$("$program" "$@" 2>&1) || status=$?
    case $status:$output in
    "$expected":*"$text"*) return ;;
    esac
    fail "$program $*: wanted status $expected and \"$text\", but got $status and: $output"
}
