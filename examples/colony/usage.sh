#!/bin/sh
# Usage: usage.sh COLONY
# A question from the command line is answered, and a mistake in it is explained.
# shellcheck disable=SC2016 # the variables are the queries'
. "$(dirname "$0")/../common/answers.sh"

answers 0 'cyd, faction: river' '(MemberOf, $faction), Allied($faction, hill)'
answers 0 '(none)' 'Food, Health'
answers 1 'column 7, at `Helth`: there is no such type; the nearest is Health' 'Food, Helth'
answers 0 'Usage: colony' --help
answers 2 'Usage: colony' Food, Health
