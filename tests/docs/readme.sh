#!/usr/bin/env bash
# Usage: readme.sh PROGRAM, which was compiled from the README.
# The README shows examples/hello as it is, and what it really prints.
source "$(dirname "$0")/../embedding/common.sh"

block=$root/tests/docs/readme-block
same "the README's program" "$(<"$root/examples/hello/main.c")" "$("$block" c)"
"$block" text >shown.txt
"$root/scripts/expect-output" shown.txt "$1"
