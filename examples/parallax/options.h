/* The command line. */
#ifndef PARALLAX_OPTIONS_H
#define PARALLAX_OPTIONS_H

#include <stdbool.h>

enum { EXIT_USAGE = 2 };

typedef struct {
    bool headless;
    long frames; /* set if, and only if, it is headless */
} Options;

/* Exits after --help, and with EXIT_USAGE after a mistake. */
Options parse_options(int argc, char **argv);

#endif
