#!/usr/bin/env bash
# Every name of kith's in the manual's prose is in the code, and so is every path in backticks.
source "$(dirname "$0")/common.sh"

name_pattern='\b(kithi?|KITHI?)_[A-Za-z0-9_]+'

# Comments do not count, or a name could live on in one.
without_comments() {
    tr '\n' ' ' | sed -E 's#/\*([^*]|\*+[^*/])*\*+/##g'
}

(
    cd "$root" || exit
    find "${code_folders[@]}" -name '*.[ch]*' -exec cat {} + | without_comments
    find meson.build src/meson.build CMakeLists.txt cmake scripts -type f -exec cat {} +
) >code.txt
known=$'\n'$(grep -oE "$name_pattern" code.txt | sort -u)$'\n'

# A name that ends in _ stands for all that start so.
is_known() {
    [[ $known == *$'\n'$1$'\n'* || ($1 == *_ && $known == *$'\n'$1*) ]]
}

# A path starts at the root, or in src/, tests/ or bench/; any other is the reader's own.
is_lost() {
    local base ours=false
    for base in "$root" "$root"/{src,tests,bench}; do
        [[ ! -e $base/$1 ]] || return 1
        [[ ! -d $base/${1%%/*} ]] || ours=true
    done
    $ours
}

names=0
for page in "${pages[@]}"; do
    while read -r name; do
        names=$((names + 1))
        is_known "$name" || fault "$page: there is no $name"
    done < <(prose "$page" | grep -oE "$name_pattern" | sort -u)

    while read -r path; do
        [[ $path != build* && $path != subprojects/* ]] || continue # made by a build
        names=$((names + 1))
        ! is_lost "$path" || fault "$page: there is no $path"
    done < <(prose "$page" | grep -oE $'`[a-z.][a-z]*/[A-Za-z0-9_./-]*[` ]' | tr -d '` ' | sort -u)
done
verdict 'names and paths' "$names"
