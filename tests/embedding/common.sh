# shellcheck shell=bash
# What the embedding tests share. Each runs in a temporary folder, with the compiler in $CC.
source "$(dirname "${BASH_SOURCE[0]}")/../../scripts/common.sh"

read -ra compiler <<<"${CC:-cc}"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit

skip() {
    say "skipped: $*"
    exit 77 # meson's status for a skipped test
}

run_cc() {
    "${compiler[@]}" "$@"
}

# quietly COMMAND...: shows the output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || die "failed: $*"$'\n'"$output"
}

# same WHAT EXPECTED ACTUAL
same() {
    diff -u --label expected --label actual <(echo "$2") <(echo "$3") || die "wrong: $1"
}

# copy_kith FOLDER: the checkout as it is now, committed or not, without what was built or fetched.
copy_kith() {
    mkdir -p "$1/subprojects"
    tar -C "$root" -c --anchored --exclude={./.git,./.cache,'./build*',./subprojects} . | tar -C "$1" -x
    cp -R "$root"/subprojects/{*.wrap,packagefiles} "$1/subprojects"
}

# commit_folder FOLDER: makes it a repository with one commit.
commit_folder() {
    have git || skip 'no git'
    quietly git -C "$1" init
    quietly git -C "$1" add .
    quietly git -C "$1" -c user.name=test -c user.email= -c commit.gpgsign=false commit -m "$1"
}

# build_folder FOLDER [TARGET...]: two jobs, since meson runs a test on each core.
build_folder() {
    quietly ninja -j2 -C "$@"
}

# give_xxhash_archive PROJECT: the archive is not in the repository, and a test downloads nothing.
give_xxhash_archive() {
    local archive
    archive=$(sed -n 's/^source_filename = //p' "$root/subprojects/kith-xxhash.wrap")
    archive=$root/subprojects/packagecache/$archive
    [[ -f $archive ]] || skip "$archive is missing: run \`meson subprojects download\`"
    mkdir "$1/subprojects/packagecache"
    cp "$archive" "$1/subprojects/packagecache"
}
