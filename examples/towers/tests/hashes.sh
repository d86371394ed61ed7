#!/bin/sh
# Usage: hashes.sh TOWERS
# The seed alone decides a game: not the threads, nor a save and a load by another process.
. "$(dirname "$0")/../../common/answers.sh"

save=$(mktemp)
trap 'rm -f "$save"' EXIT

hash_of() {
    output=$("$program" --headless "$@") || fail "towers $* failed"
    echo "$output" | tail -n 1 | grep -x '[0-9a-f]\{16\}' || fail "towers $* printed no hash"
}

# agrees HALF_OF_THE_FRAMES [OPTION...]
agrees() {
    half=$1
    whole=$((2 * half))
    shift
    hash=$(hash_of --frames $whole --seed 7 "$@")
    other=$(hash_of --frames $whole --seed 8 "$@")
    [ "$other" != "$hash" ] || fail 'the seed changes nothing'
    for threads in 2 8; do
        answers 0 "$hash" --headless --frames $whole --seed 7 --threads $threads "$@"
    done
    answers 0 "at frame $half," --headless --frames "$half" --seed 7 --save "$save" "$@"
    answers 0 "$hash" --headless --frames "$half" --load "$save" --threads 2
}

agrees 1500
agrees 70 --enemies 2000
answers 0 'enemies 2000' --headless --frames 1 --load "$save"
