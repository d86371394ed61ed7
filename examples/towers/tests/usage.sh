#!/bin/sh
# Usage: usage.sh TOWERS
# A build without SDL2 plays headless, and explains each mistake.
. "$(dirname "$0")/../../common/answers.sh"

answers 0 'at frame 10, in wave 0' --headless --frames 10 --seed 18446744073709551615
answers 0 'Usage: towers' --help
answers 2 'built without SDL2'
answers 2 "unknown option '--fast'" --fast
answers 2 '--headless needs' --headless
answers 1 'built without kith-inspect' --headless --inspect
answers 2 'need --inspect' --port 8080
answers 2 '--frames needs' --frames 1
answers 2 '--enemies needs' --enemies 1
answers 2 "a name must follow '--save'" --save
answers 2 '--load takes the seed' --load game --seed 2
answers 2 "--threads takes a whole number from 1 to 64, not '0'" --threads 0
answers 2 "not '65'" --threads 65
answers 2 "not '-1'" --seed -1
answers 2 "not '18446744073709551616'" --seed 18446744073709551616
answers 2 "not '0'" --headless --frames 1 --enemies 0
answers 1 'kith_load_file' --headless --frames 1 --load "$0.absent"
answers 1 'kith_load_file' --headless --frames 1 --load "$0"
answers 1 'kith_save_file' --headless --frames 1 --save "$0/under-a-file"
