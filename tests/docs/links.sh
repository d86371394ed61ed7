#!/usr/bin/env bash
# Every relative link and image of the manual leads to a file, and its anchor to a heading there.
source "$(dirname "$0")/common.sh"

# anchors PAGE: as GitHub makes them of the headings.
anchors() {
    prose "$1" | sed -nE 's/^#+ //p' | tr '[:upper:] ' '[:lower:]-' | tr -cd '[:alnum:]_\n-'
}

links=0
for page in "${pages[@]}"; do
    while read -r link; do
        [[ $link != *://* ]] || continue
        links=$((links + 1))
        path=${link%%#*} target=$page
        [[ -z $path ]] || target=$(dirname "$page")/$path
        if [[ ! -e $root/$target ]]; then
            fault "$page: there is no $link"
        elif [[ $link == *'#'* ]] && ! grep -qxF -- "${link#*#}" <<<"$(anchors "$target")"; then
            fault "$page: there is no heading for $link"
        fi
    done < <(prose "$page" | grep -oE '\]\([^) ]+\)' | sed 's/^..//; s/.$//')
done
verdict links "$links"
