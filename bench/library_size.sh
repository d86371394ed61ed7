#!/bin/sh
# Prints a header with the bytes in a library's .text sections. They are 0 where that cannot be
# known: without binutils' size, or when link-time optimisation has not made the code yet.
size -A "$1" 2>/dev/null |
    awk '$1 ~ /^\.text/ { bytes += $2 } END { printf "#define LIBRARY_CODE_BYTES %d\n", bytes }'
