#!/usr/bin/env bash
# A block that is marked as an excerpt stands in its file line for line, indentation aside.
source "$(dirname "$0")/common.sh"
shopt -s nullglob

unindent() {
    sed 's/^ *//'
}

for page in "${pages[@]}"; do
    extract "$page" || fault "$page has blocks that cannot be tested"
done

excerpts=(*.excerpt)
for excerpt in "${excerpts[@]}"; do
    path=$(head -n 1 "$excerpt")
    shown=$(tail -n +2 "$excerpt" | unindent)
    [[ -f $root/$path && $'\n'$(unindent <"$root/$path")$'\n' == *$'\n'"$shown"$'\n'* ]] ||
        fault "${excerpt%.*} is not in $path"
done
verdict excerpts "${#excerpts[@]}"
