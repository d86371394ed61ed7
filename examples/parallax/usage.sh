#!/bin/sh
# Usage: usage.sh PARALLAX
# A build without SDL2 explains each mistake, and exits with status 2.
. "$(dirname "$0")/../common/answers.sh"

answers 0 'Usage: parallax' --help
answers 2 'built without SDL2'
answers 2 "unknown option '--fast'" --headless --frames 1 --fast
answers 2 '--headless needs' --headless
answers 2 '--frames needs' --frames 1
answers 2 'a number must follow' --headless --frames
for number in 0 -1 '' ' 7' 1.5 ten 99999999999999999999; do
    answers 2 "not '$number'" --headless --frames "$number"
done
