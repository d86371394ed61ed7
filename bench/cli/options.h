/* The command line. */
#ifndef BENCH_OPTIONS_H
#define BENCH_OPTIONS_H

#include "cli/sheet.h"
#include "run/contest.h"

typedef enum command { COMPARE, CHECK, CLIFFS, CROSSOVER, TRIAL, LIST, HELP } command;

typedef struct options {
    command action;
    sheet_format format;
    settings chosen;
    lineup entries;
} options;

/* Exits with EXIT_USAGE, naming the word at fault, if the command line is bad. */
options parse_options(int argc, char **argv);

void print_help(void);

#endif
