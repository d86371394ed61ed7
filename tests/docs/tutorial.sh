#!/usr/bin/env bash
# The tutorial's meson.build finds kith, and compiles the tutorial's program against it. samples.sh
# links and runs that program, so the library is not built again here.
source "$(dirname "$0")/common.sh"

extract docs/tutorial.md
unpack_files
programs=(docs-tutorial.md-*.c)
cp "$(grep -l kith_step "${programs[@]}")" main.c
copy_kith subprojects/kith
quietly meson setup build --force-fallback-for=kith
build_folder build lane.p/main.c.o
