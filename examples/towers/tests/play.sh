#!/bin/sh
# Usage: xvfb-run -a -s '-screen 0 1050x720x24' play.sh TOWERS FOLDER
# Plays in a real window with xdotool, checks the game by saving it, and leaves screenshots in the
# folder, by ImageMagick. It waits by the clock, so it is no part of the tests.
. "$(dirname "$0")/../../common/answers.sh"

folder=$2
save=$folder/game.kith
mkdir -p "$folder"
rm -f "$save"

# point COLUMN ROW
point() {
    xdotool mousemove $(($1 * 24 + 12)) $(($2 * 24 + 12)) sleep 0.1
}

# click COLUMN ROW [BUTTON]
click() {
    point "$1" "$2"
    xdotool click "${3:-1}" sleep 0.1
}

# drag COLUMN ROW [COLUMN ROW]...
drag() {
    point "$1" "$2"
    xdotool mousedown 1
    while shift 2 && [ $# -gt 0 ]; do point "$1" "$2"; done
    xdotool mouseup 1
}

press() {
    xdotool key --delay 200 "$@" sleep 0.3
}

shoot() {
    import -window root "$folder/$1.png"
}

# shows TEXT: the report on the game as it stands has this in it.
shows() {
    rm -f "$save"
    press s
    answers 0 "$1" --headless --frames 0 --load "$save"
}

rewind() {
    xdotool keydown r sleep "$1"
    shoot rewinding
    xdotool keyup r
}

"$program" --seed 3 --save "$save" &
game=$!
trap 'kill $game 2>/dev/null || true' EXIT
timeout 20 xdotool search --sync --onlyvisible --name towers sleep 1 >/dev/null ||
    fail "$program opened no window"
point 11 12
shoot start
press space l
shoot no-save

click 10 10
shows 'gold 130,'
click 10 10
shoot upgraded
shows 'gold 105,'
click 10 10 3
shows 'gold 138,'

press 4
drag 12 12 17 12 17 17 12 17 12 14
shows 'gold 100,'
click 12 13
shoot refused
shows 'gold 100,'
walled=$output

click 12 12 3
press l
shoot loaded
shows "$walled"
echo 'not a save' >"$save"
press l
shoot damaged
shows "$walled"

# With no weapon, the game is soon lost. A lost game is not saved.
press space f
for _ in $(seq 90); do
    press w
    rm -f "$save"
    press s
    [ -f "$save" ] || break
done
shoot lost
[ ! -f "$save" ] || fail 'the game was not lost'
press space
rewind 2
shows 'at frame'

press n space
shoot restarted
shows 'base 20, gold 150, kills 0, enemies 0'
rewind 2
shows 'at frame'
case $output in *'in wave 0'*) fail 'the rewind did not undo the restart' ;; esac
press Escape
wait $game
echo "passed; the screenshots are in $folder"
